// Formulas as pages hold them: as TeX, as MathML, or rendered by MathJax or KaTeX.

import { inertCopy, parseInert } from "../cards/inert.js";
import rules from "./word-rules.json" with { type: "json" };

/** An element that is one formula, with all its hidden copies. */
export const FORMULA =
  "math,mjx-container,.katex,.katex-display,span.math,.mwe-math-element,img.math," +
  ".MathJax,.MathJax_CHTML,.MathJax_SVG";

/** TeX between delimiters. Dollar signs follow Pandoc's rule, which leaves prices alone. */
export const TEX =
  /\\\(.{1,999}?\\\)|\\\[.{1,4000}?\\\]|\$\$[^$]+\$\$|\\begin\{(?:align|equation|gather|multline).{1,4000}?\\end\{(?:align|equation|gather|multline)\*?\}|\$(?=\S)[^$]{1,200}(?<=\S)\$(?!\d)/gs;

const [STOP, NO_STOP] = [new RegExp(rules.texStop), new RegExp(rules.texNoStop)];

/** Where each of Unicode's mathematical alphabets starts, and its letters that lie elsewhere. */
const ALPHABETS: Record<string, [number, string] | undefined> = {
  bold: [0x1d400, ""],
  "bold-italic": [0x1d468, ""],
  script: [0x1d49c, "ℬℰℱℋℐℒℳℛℯℊℴ"],
  fraktur: [0x1d504, "ℭℌℑℜℨ"],
  "double-struck": [0x1d538, "ℂℍℕℙℚℝℤ"],
  "sans-serif": [0x1d5a0, ""],
  monospace: [0x1d670, ""],
};

interface MathJax {
  startup?: {
    document?: { math: Iterable<{ typesetRoot: Element | null; root: unknown }> };
    toMML: (root: unknown) => string;
  };
}

const mathJaxTrees = new WeakMap<Element, unknown>();

/** A formula as MathML, which needs none of the page's scripts or styles; failing that, as text. */
export function copyFormula(formula: Element): Node {
  const math = mathOf(formula);
  if (!math) return new Text(plainText(formula));
  return inertCopy(math, (part) => {
    const alphabet = ALPHABETS[part.getAttribute("mathvariant") ?? ""];
    if (!alphabet || part.firstElementChild) return undefined;
    // Renderers ask for these alphabets by an attribute that Chromium ignores.
    const copy = inertCopy(part);
    copy.textContent = part.textContent.replace(/[a-z]/gi, (letter) => styled(letter, ...alphabet));
    return copy;
  });
}

/** A formula's characters, by which it is recognized. */
export function spellFormula(formula: Element | string): string {
  const text = typeof formula === "string" ? formula : (copyFormula(formula).textContent ?? "");
  return text.replace(/[\s\p{Cf}]/gu, "").replace(/^(\$+|\\[([])|(\$+|\\[)\]])$/g, "");
}

/** Whether a formula's spelling ends in a full stop. */
export function endsSentence(spelling: string): boolean {
  const stop = spelling.search(STOP);
  return stop >= 0 && !NO_STOP.test(spelling.slice(0, stop));
}

function mathOf(formula: Element): Element | null {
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

function plainText(formula: Element): string {
  return formula.getAttribute("alt") ?? formula.textContent;
}

function styled(letter: string, first: number, strays: string): string {
  const stray = strays[strays.normalize("NFKC").indexOf(letter)];
  return stray ?? String.fromCodePoint(first + letter.charCodeAt(0) - (letter < "a" ? 65 : 71));
}
