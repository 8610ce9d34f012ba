// The prose of a document that has no pages, such as LaTeX or Markdown.

import { parseInert } from "../../pkg/src/cards/inert.js";
import { element } from "../../pkg/src/cards/ui.js";
import { type Entry, keyOf, type Mark, type Place } from "./entries.js";
import type { Draw, View } from "./view.js";

type Range = [start: number, end: number];

export interface Paragraph {
  text: string;
  /** Of a heading, and otherwise 0. */
  level: number;
  isDefinition: boolean;
  emphasis: Range[];
  /** Formulas, which have `html`, and code. */
  insets: { range: Range; text: string; html?: string }[];
}

export class ArticleView implements View {
  readonly scroller = element("div", "scroller");
  readonly #paragraphs: Paragraph[];
  readonly #elements: HTMLElement[];
  readonly #draw: Draw;
  #marks = new Map<number, Mark[]>();

  constructor(paragraphs: Paragraph[], draw: Draw) {
    this.#paragraphs = paragraphs;
    this.#draw = draw;
    const article = this.scroller.appendChild(element("article", ""));
    this.#elements = paragraphs.map((paragraph) => {
      const { level, isDefinition } = paragraph;
      const made = element(level > 1 ? "h3" : level ? "h2" : "p", isDefinition ? "box" : "");
      made.append(this.#content(paragraph, []));
      return article.appendChild(made);
    });
  }

  visible(): number[] {
    let [first, after] = [0, this.#elements.length];
    while (after - first > 1) {
      const middle = (first + after) >> 1;
      const isAbove = (this.#elements[middle]?.offsetTop ?? 0) <= this.scroller.scrollTop;
      [first, after] = isAbove ? [middle, after] : [first, middle];
    }
    return [first];
  }

  mark(marks: Map<number, Mark[]>): void {
    for (const index of new Set([...marks.keys(), ...this.#marks.keys()])) {
      const [paragraph, own = []] = [this.#paragraphs[index], marks.get(index)];
      if (!paragraph || keyOf(own) === keyOf(this.#marks.get(index))) continue;
      this.#elements[index]?.replaceChildren(this.#content(paragraph, own));
    }
    this.#marks = marks;
  }

  reveal(place: Place): HTMLElement | undefined {
    const paragraph = this.#elements[place[0]?.[0] ?? -1];
    paragraph?.scrollIntoView({ block: "center" });
    return paragraph;
  }

  excerpt({ meaningHtml }: Entry): Node {
    return element("div", "", parseInert(meaningHtml));
  }

  /** Cuts the text wherever a mark, an emphasis or an inset starts or ends. */
  #content({ text, emphasis, insets }: Paragraph, marks: Mark[]): DocumentFragment {
    const rangeOf = ({ part: [, start = 0, end = 0] }: Mark): Range => [start, end];
    const ranges = [...marks.map(rangeOf), ...emphasis, ...insets.map(({ range }) => range)];
    const edges = [...new Set([text.length, ...ranges.flat()])].sort((one, other) => one - other);
    const insetAt = new Map(insets.map((inset) => [inset.range[0], inset]));
    const content = new DocumentFragment();
    let open: { mark?: Mark; parent: ParentNode } = { parent: content };
    let start = 0;
    for (const edge of edges) {
      if (edge <= start) continue;
      const holds = ([from, to]: Range) => from <= start && start < to;
      const mark = marks.find((own) => holds(rangeOf(own)));
      if (mark !== open.mark) {
        open = { mark, parent: mark ? content.appendChild(this.#draw(mark)) : content };
      }
      const inset = insetAt.get(start);
      const shown = inset?.html ? parseInert(inset.html) : inset && element("code", "", inset.text);
      const node = shown ?? text.slice(start, edge);
      open.parent.append(emphasis.some(holds) ? element("em", "", node) : node);
      start = inset?.range[1] ?? edge;
    }
    return content;
  }
}
