// prose.wasm sets no TeX, and gives a symbol as code. Its formula shows how the page has set it.

import { parseInert } from "../cards/inert.js";
import { copyMath } from "./mathml.js";
import rules from "./word-rules.json" with { type: "json" };

const GROUP = "math,semantics,mrow,mstyle";
const ACCENTED = "mover,munder";
/** A formula with more parts is not searched. */
const MOST_PARTS = 40;

/** The one run of the formula's parts that has the symbol's characters, or else `html` as it is. */
export function typesetName(html: string, formula?: Element): string {
  const math = html.startsWith("<code>") && formula && copyMath(formula);
  if (!math) return html;
  const tex = rules.texLetters.reduce(
    (done, [from = "", to = ""]) => done.replaceAll(from, to),
    parseInert(html).textContent,
  );
  const wanted = plain(tex.replace(/\\[a-z]+/gi, ""));
  const parts = partsOf(math).slice(0, MOST_PARTS);
  const texts = parts.map(charactersOf);
  const runs = texts.flatMap((first, start) => {
    let run = "";
    const end = texts.findIndex((text, at) => at >= start && (run += text) === wanted);
    return first && end >= 0 ? [parts.slice(start, end + 1)] : [];
  });
  const [run, other] = runs;
  if (!run || other) return html;
  return `<math>${run.map((part) => part.outerHTML).join("")}</math>`;
}

function partsOf(element: Element): Element[] {
  return element.matches(GROUP) ? [...element.children].flatMap(partsOf) : [element];
}

/** An accent is a command in TeX, and so has no character. */
function charactersOf(part: Element): string {
  if (!part.firstElementChild) return plain(part.textContent);
  const isAccented = part.matches(ACCENTED) && part.lastElementChild?.localName === "mo";
  return [...part.children]
    .slice(0, isAccented ? 1 : undefined)
    .map(charactersOf)
    .join("");
}

function plain(text: string): string {
  return text
    .normalize("NFKC")
    .replace(/[\s\p{Cf}\\{}_^]/gu, "")
    .replaceAll("′", "'");
}
