// Formulas as pages hold them: as TeX, as MathML, or rendered by MathJax or KaTeX.

import { inertCopy, parseInert } from "../cards/inert.js";

/** An element that is one formula, with all its hidden copies. */
export const FORMULA =
  "math,mjx-container,.katex,.katex-display,span.math,.mwe-math-element,img.math," +
  ".MathJax,.MathJax_CHTML,.MathJax_SVG";

/** TeX between delimiters. Dollar signs follow Pandoc's rule, which leaves prices alone. */
export const TEX =
  /\\\(.{1,999}?\\\)|\\\[.{1,4000}?\\\]|\$\$[^$]+\$\$|\\begin\{(?:align|equation|gather|multline).{1,4000}?\\end\{(?:align|equation|gather|multline)\*?\}|\$(?=\S)[^$]{1,200}(?<=\S)\$(?!\d)/gs;

interface MathJax {
  startup?: { document?: { math: Iterable<MathItem> }; toMML: (root: unknown) => string };
}

/** MathJax's record of a formula. */
interface MathItem {
  typesetRoot: Element | null;
  root: unknown;
  /** Its source: TeX without delimiters, or MathML. */
  math: string;
}

const mathItems = new WeakMap<Element, MathItem>();
const startupOf = () => (self as { MathJax?: MathJax }).MathJax?.startup;

/** A formula's characters, by which it is recognized. Renderers differ in their alphabets. */
export function spellFormula(formula: Element | string): string {
  const math = typeof formula === "string" ? null : mathOf(formula);
  const text = math
    ? (inertCopy(math).textContent ?? "").normalize("NFKC")
    : typeof formula === "string"
      ? formula
      : plainText(formula);
  return text.replace(/[\s\p{Cf}]/gu, "").replace(/^(\$+|\\[([])|(\$+|\\[)\]])$/g, "");
}

export function mathOf(formula: Element): Element | null {
  if (formula.localName === "math") return formula;
  return formula.querySelector("math") ?? askMathJax(formula);
}

/** MathJax keeps no MathML in the page when its assistive copy is off, as it is from version 4. */
function askMathJax(formula: Element): Element | null {
  const tree = mathItemOf(formula)?.root;
  return tree ? parseInert(startupOf()?.toMML(tree) ?? "").firstElementChild : null;
}

export function mathItemOf(formula: Element): MathItem | undefined {
  const output = formula.closest("mjx-container") ?? formula.querySelector("mjx-container");
  if (!output) return undefined;
  if (!mathItems.has(output)) {
    for (const item of startupOf()?.document?.math ?? []) {
      if (item.typesetRoot) mathItems.set(item.typesetRoot, item);
    }
  }
  return mathItems.get(output);
}

export function plainText(formula: Element): string {
  return formula.getAttribute("alt") ?? formula.textContent;
}
