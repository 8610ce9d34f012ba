// A formula's TeX as `definienda site` read it in the page's file, whatever has become of it since.
// prose/src/read/html/formula.rs is the other side.

import { mathItemOf, plainText } from "./formulas.js";
import type { Piece } from "./passages.js";

const DELIMITED = /^(?:\$\$?|\\[([])(.*?)(?:\$\$?|\\[)\]])$/s;

/** With its comments and without, since a per cent sign may be either. Neither has white space. */
export function spellingsOf({ node, from, to }: Piece): string[] {
  const written = node instanceof Text ? node.data.slice(from, to) : sourceOf(node);
  const tex = written.trim().replace(DELIMITED, "$1");
  const printed = tex.replace(/(\\.)|%.*/g, "$1");
  return [tex, printed].map((text) => text.replace(/\p{White_Space}/gu, ""));
}

function sourceOf(formula: Element): string {
  const source = mathItemOf(formula)?.math;
  if (source !== undefined) {
    const template = document.createElement("template");
    if (/^\s*<math/.test(source)) template.innerHTML = source;
    const math = template.content.firstElementChild;
    return math ? sourceOf(math) : source;
  }
  // MathJax 2 keeps it in a script after the formula.
  const rendered =
    formula.closest(".MathJax_Display,.MathJax_SVG_Display,.MJXc-display") ?? formula;
  const script = [formula.querySelector("script"), rendered.nextElementSibling].find(
    (other) =>
      other?.matches("script[type^='math/tex']") &&
      other.previousElementSibling?.matches("[class*=MathJax],.MJXc-display"),
  );
  const math = formula.localName === "math" ? formula : formula.querySelector("math");
  return (
    script?.textContent ??
    formula.querySelector("annotation[encoding$=tex i]")?.textContent ??
    math?.getAttribute("alttext") ??
    plainText(formula.querySelector("img[alt]") ?? math ?? formula)
  );
}
