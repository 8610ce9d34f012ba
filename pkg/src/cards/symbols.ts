// The card of a formula, on a marked page and in the widget.

import { parseInert } from "./inert.js";
import { element } from "./ui.js";

/** A symbol and its meaning as HTML, and a link to where it is given. */
export type Row = [name: string, meaning: string, link: Element];

export function listSymbols(rows: Row[]): HTMLElement {
  const list = element("dl", "definition symbols");
  for (const [name, meaning, link] of rows) {
    link.replaceChildren(parseInert(meaning));
    list.append(element("dt", "", parseInert(name)), element("dd", "", link));
  }
  return list;
}

/** Of what is drawn. The element of a displayed formula is as wide as the page. */
export function boundsOf(formula: Element): DOMRect {
  const drawn =
    formula.querySelector(".katex-html,mjx-math,svg,img") ??
    formula.querySelector("math") ??
    formula;
  const range = new Range();
  range.selectNodeContents(drawn.querySelector(":scope > semantics") ?? drawn);
  const bounds = range.getBoundingClientRect();
  return bounds.width ? bounds : drawn.getBoundingClientRect();
}
