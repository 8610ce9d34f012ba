// The glyphs that a page draws, from pdf.js's list of its operators. `getTextContent` would give
// neither each glyph's place nor its font's name. src/corpus/pdf/glyphs.rs does the same natively.

import { AnnotationMode, OPS, type PDFDocumentProxy, type PDFPageProxy, Util } from "pdfjs-dist";

type Matrix = readonly number[];

interface Font {
  name?: string;
  fontMatrix?: Matrix;
}

/** A glyph, or a kern in thousandths of the font's size. */
type Shown = { unicode: string; width: number; isSpace: boolean } | number | null;

const IDENTITY: Matrix = [1, 0, 0, 1, 0, 0];
const FIRST_STATE = {
  transform: IDENTITY,
  text: IDENTITY,
  line: IDENTITY,
  font: -1,
  size: 0,
  characterSpacing: 0,
  wordSpacing: 0,
  scaling: 1,
  leading: 0,
  rise: 0,
};
const times = (outer: Matrix, inner: Matrix) => Util.transform(outer, inner) as Matrix;

export class Glyphs {
  readonly pageCount: number;
  readonly #document: PDFDocumentProxy;

  constructor(document: PDFDocumentProxy) {
    this.#document = document;
    this.pageCount = document.numPages;
  }

  /** The names of a page's fonts, and nine numbers for each glyph, as `addPage` takes them. */
  async of(number: number): Promise<[fonts: string[], numbers: Float32Array]> {
    const page = await this.#document.getPage(number).catch(() => {
      throw new Error(`page ${number}: the PDF is broken, as this page is missing`);
    });
    const { fnArray, argsArray } = await page.getOperatorList({
      annotationMode: AnnotationMode.DISABLE,
    });
    const operands = argsArray as unknown[][];
    const used = fnArray.flatMap((operator, at) =>
      operator === OPS.setFont ? [operands[at]?.[0] as string] : [],
    );
    const ids = [...new Set(used)];
    const fonts = await Promise.all(ids.map((id) => fontOf(page, id)));
    const pen = new Pen(page.getViewport({ scale: 1 }), ids, fonts);
    fnArray.forEach((operator, at) => {
      pen.follow(operator, operands[at] ?? []);
    });
    page.cleanup();
    return [fonts.map(({ name }) => name ?? ""), Float32Array.from(pen.numbers)];
  }
}

/** For a font that failed, pdf.js gives a message, which has neither field. */
function fontOf(page: PDFPageProxy, id: string): Promise<Font> {
  return new Promise((resolve) => void page.commonObjs.get(id, resolve));
}

/** Follows the text operators of ISO 32000-1, section 9. */
class Pen {
  readonly numbers: number[] = [];
  readonly #bounds: { width: number; height: number };
  readonly #ids: string[];
  readonly #fonts: Font[];
  #state = { ...FIRST_STATE };
  readonly #saved: (typeof FIRST_STATE)[] = [];

  constructor(
    viewport: { width: number; height: number; transform: Matrix },
    ids: string[],
    fonts: Font[],
  ) {
    [this.#bounds, this.#ids, this.#fonts] = [viewport, ids, fonts];
    this.#state.transform = viewport.transform;
  }

  follow(operator: number, operands: unknown[]): void {
    const state = this.#state;
    const [first = 0, second = 0] = operands as number[];
    switch (operator) {
      case OPS.save:
        this.#saved.push({ ...state });
        break;
      case OPS.paintFormXObjectBegin:
        this.#saved.push({ ...state });
        state.transform = times(state.transform, (operands[0] as Matrix | null) ?? IDENTITY);
        break;
      case OPS.restore:
      case OPS.paintFormXObjectEnd:
        this.#state = this.#saved.pop() ?? state;
        break;
      case OPS.transform:
        state.transform = times(state.transform, operands as number[]);
        break;
      case OPS.beginText:
        state.text = state.line = IDENTITY;
        break;
      case OPS.setTextMatrix:
        state.text = state.line = operands[0] as Matrix;
        break;
      case OPS.setLeadingMoveText:
        state.leading = -second;
        this.#moveLine(first, second);
        break;
      case OPS.moveText:
        this.#moveLine(first, second);
        break;
      case OPS.nextLine:
        this.#moveLine(0, -state.leading);
        break;
      case OPS.setCharSpacing:
        state.characterSpacing = first;
        break;
      case OPS.setWordSpacing:
        state.wordSpacing = first;
        break;
      case OPS.setHScale:
        state.scaling = first / 100;
        break;
      case OPS.setLeading:
        state.leading = first;
        break;
      case OPS.setTextRise:
        state.rise = first;
        break;
      case OPS.setFont:
        [state.font, state.size] = [this.#ids.indexOf(operands[0] as string), second];
        break;
      case OPS.showText:
        for (const shown of operands[0] as Shown[]) this.#show(shown ?? 0);
    }
  }

  #moveLine(x: number, y: number): void {
    this.#state.text = this.#state.line = times(this.#state.line, [1, 0, 0, 1, x, y]);
  }

  #advance(distance: number): void {
    this.#state.text = times(this.#state.text, [1, 0, 0, 1, distance * this.#state.scaling, 0]);
  }

  #show(shown: NonNullable<Shown>): void {
    const { transform, font, size, scaling, rise, characterSpacing, wordSpacing } = this.#state;
    if (typeof shown === "number") {
      this.#advance((-shown / 1000) * size);
      return;
    }
    const characters = Array.from(shown.unicode || "\ufffd");
    const advance =
      (shown.width * (this.#fonts[font]?.fontMatrix?.[0] ?? 0.001)) / characters.length;
    for (const character of characters) {
      const matrix = times(times(transform, this.#state.text), [
        size * scaling,
        0,
        0,
        size,
        0,
        rise,
      ]);
      const [, , , , x = -1, y = -1] = matrix;
      // What lies outside the page is not shown.
      if (font >= 0 && x >= 0 && y >= 0 && x < this.#bounds.width && y < this.#bounds.height) {
        this.numbers.push(character.codePointAt(0) ?? 0, font, ...matrix, advance);
      }
      this.#advance(advance * size);
    }
    this.#advance(characterSpacing + (shown.isSpace ? wordSpacing : 0));
  }
}
