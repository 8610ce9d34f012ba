// A picture of some lines of a PDF, so that a definition's formulas look as they are printed.

import type { PDFDocumentProxy } from "pdfjs-dist";
import type { Part, Place } from "../entries.js";

/** CSS pixels for a point: print of 10 points is then as large as a card's own text. */
const ZOOM = 1.5;
/** Around the lines, in points. */
const MARGIN = 2;
/** The hyphen of a broken word is no part of the text, and so lies outside. */
const HYPHEN = 3;
/** The most by which a list indents its lines. */
const INDENT = 30;
/** What a card and its distance from the screen's edges take, in CSS pixels. */
const CARD_FRAME = 56;
const CARD_WIDTH = 680;

/** One canvas for each column that the lines are in. They are painted later. */
export function crop(document: PDFDocumentProxy, lines: Place, term: Place): HTMLCanvasElement[] {
  const columns = new Map<string, Part[]>();
  for (const line of lines) {
    const key = [line[0], line[5]].join();
    if (!columns.get(key)?.push(line)) columns.set(key, [line]);
  }
  return [...columns.values()].map((own) => {
    const edge = (index: number) => own.map((line) => line[index] ?? 0);
    const [left, top] = [Math.min(...edge(1)) - MARGIN, Math.min(...edge(2)) - MARGIN];
    const [width, height] = [
      Math.max(...edge(3)) + MARGIN + HYPHEN - left,
      Math.max(...edge(4)) + MARGIN - top,
    ];
    const zoom = Math.min(ZOOM, Math.min(CARD_WIDTH, innerWidth - CARD_FRAME) / width);
    // Finer than the screen, for a reader who zooms in.
    const scale = zoom * Math.max(2, devicePixelRatio);
    const canvas = Object.assign(globalThis.document.createElement("canvas"), {
      width: Math.ceil(width * scale),
      height: Math.ceil(height * scale),
    });
    canvas.style.cssText = `display:block;width:${width * zoom}px;height:${height * zoom}px;background:#fff`;
    const paint = async () => {
      const [number = 1] = edge(0);
      const page = await document.getPage(number);
      const viewport = page.getViewport({ scale, offsetX: -left * scale, offsetY: -top * scale });
      await page.render({ canvas, viewport }).promise;
      const context = canvas.getContext("2d");
      context?.setTransform(scale, 0, 0, scale, -left * scale, -top * scale);
      if (context)
        decorate(
          context,
          own,
          term.filter((part) => part[0] === number),
        );
      canvas.dataset.painted = "";
    };
    // The document may be closed meanwhile.
    paint().catch(() => undefined);
    return canvas;
  });
}

/** Covers the other sentences on the first line and the last, and marks the term. */
function decorate(context: CanvasRenderingContext2D, lines: Part[], term: Part[]): void {
  const FAR = 10_000;
  const [, start = 0, firstTop = 0, firstEnd = 0, firstBottom = 0] = lines[0] ?? [];
  const [, lastStart = 0, lastTop = 0, end = 0] = lines.at(-1) ?? [];
  const isLevel = firstEnd - start > firstBottom - firstTop;
  // A display is indented, and has only its own number beside it.
  const endsInText = lines.every(([, left = 0]) => lastStart < left + INDENT);
  context.fillStyle = "#fff";
  if (isLevel) context.fillRect(start - 0.5, firstBottom, -FAR, -FAR);
  if (isLevel && endsInText) context.fillRect(end + 1, lastTop, FAR, FAR);
  context.fillStyle = "#ffc40047";
  for (const [, left = 0, top = 0, right = 0, bottom = 0] of term) {
    context.fillRect(left, top, right - left, bottom - top);
  }
}
