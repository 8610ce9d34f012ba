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
  startup?: {
    document?: { math: Iterable<{ typesetRoot: Element | null; root: unknown }> };
    toMML: (root: unknown) => string;
  };
}

const mathJaxTrees = new WeakMap<Element, unknown>();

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
  const { startup } = (self as { MathJax?: MathJax }).MathJax ?? {};
  const output = formula.closest("mjx-container") ?? formula.querySelector("mjx-container");
  if (!output || !startup?.document) return null;
  if (!mathJaxTrees.has(output)) {
    for (const { typesetRoot, root } of startup.document.math) {
      if (typesetRoot) mathJaxTrees.set(typesetRoot, root);
    }
  }
  const tree = mathJaxTrees.get(output);
  return tree ? parseInert(startup.toMML(tree)).firstElementChild : null;
}

export function plainText(formula: Element): string {
  return formula.getAttribute("alt") ?? formula.textContent;
}
