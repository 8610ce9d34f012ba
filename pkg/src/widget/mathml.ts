// A rendered formula as MathML that needs none of the page's scripts or styles.

import { inertCopy } from "../cards/inert.js";
import { mathOf } from "./formulas.js";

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

export function copyMath(formula: Element): Element | undefined {
  const math = mathOf(formula);
  if (!math) return undefined;
  const copy = inertCopy(math, (part) => {
    const alphabet = ALPHABETS[part.getAttribute("mathvariant") ?? ""];
    if (!alphabet || part.firstElementChild) return undefined;
    // Renderers ask for these alphabets by an attribute that Chromium ignores.
    const copy = inertCopy(part);
    copy.textContent = part.textContent.replace(/[a-z]/gi, (letter) => styled(letter, ...alphabet));
    return copy;
  });
  return copy instanceof Element ? copy : undefined;
}

function styled(letter: string, first: number, strays: string): string {
  const stray = strays[strays.normalize("NFKC").indexOf(letter)];
  return stray ?? String.fromCodePoint(first + letter.charCodeAt(0) - (letter < "a" ? 65 : 71));
}
