// What a card says of a term that the page defines.

import { inertCopy } from "../cards/inert.js";
import { copyFormula, FORMULA } from "./formulas.js";
import { hasWords, isSkipped, offsetsOf, type Passage, piecesOf, type Place } from "./passages.js";
import { isHidden } from "./visibility.js";

/** More characters than this are no longer one definition. */
const LONGEST = 2000;
const MOST_PARTS = 8;
const DEFINITION_BOX = ".definition,.defn,[class$=-definition],[class*=_definition]";
/** One of these is a definition box if its title says so. */
const TITLED_BOX = "blockquote,details,aside,.admonition,.theorem,.callout,.alert,.proof";
const TITLE = /^\s*Definition\b/i;
const LIST = "ul,ol,dl,dd";
const EMPHASIS = "sub,sup,em,i,strong,b,dfn";

const sentences = "Segmenter" in Intl && new Intl.Segmenter("en", { granularity: "sentence" });

/** The box around a term, or else its sentence with the lists and formulas that complete it. */
export function excerptAround(
  term: Place,
  passages: Passage[],
  index: number,
  ignore?: string,
): string {
  const box = boxAround(passages, index);
  if (box) return serialize([...box.childNodes].map((node) => copyWhole(node, ignore)));

  const { passage } = term;
  const isTitled = TITLE.test(passage.text) && passage.text.length < LONGEST;
  let last = isTitled ? whole(passage) : sentenceAround(term);
  const parts = [paragraph(last, ignore)];
  for (const next of passages.slice(index + 1, index + MOST_PARTS)) {
    if (!isUnfinished(last) || next.section !== passage.section) break;
    const list = listAround(next.block, passage.block);
    if (list) {
      if (lengthWithin(list, passages, index + parts.length, 1) < LONGEST)
        parts.push(copyWhole(list, ignore));
      break;
    }
    if (hasWords(next) && !/^\s*\p{Ll}/u.test(next.text)) break;
    last = hasWords(next) ? sentenceAround({ passage: next, start: 0, end: 1 }) : whole(next);
    parts.push(paragraph(last, ignore));
  }
  return serialize(parts);
}

/** A term's own markup, if it holds a formula. */
export function markupOf(term: Place): string | undefined {
  const hasFormula = piecesOf(term).some(({ kind }) => kind === "formula");
  return hasFormula ? serialize(copyPlace(term)) : undefined;
}

function boxAround(passages: Passage[], index: number): Element | undefined {
  const box = passages[index]?.block.closest(`${DEFINITION_BOX},${TITLED_BOX}`);
  if (!box) return undefined;
  const length = lengthWithin(box, passages, index, 1) + lengthWithin(box, passages, index - 1, -1);
  const isDefinition = () => box.matches(DEFINITION_BOX) || TITLE.test(box.textContent);
  return length < LONGEST && isDefinition() ? box : undefined;
}

/** The length of the passages in `element`, going one way from `index`. It stops at `LONGEST`. */
function lengthWithin(element: Element, passages: Passage[], index: number, step: number): number {
  let length = 0;
  for (let passage; length < LONGEST && (passage = passages[index]); index += step) {
    if (!element.contains(passage.block)) break;
    length += passage.text.length;
  }
  return length;
}

/** The outermost list that holds `block` and not `outsider`. */
function listAround(block: Element | null, outsider: Element): Element | undefined {
  const list = block?.closest(LIST);
  if (!list || list.contains(outsider)) return undefined;
  return listAround(list.parentElement, outsider) ?? list;
}

function sentenceAround({ passage, start, end }: Place): Place {
  const from = Math.max(0, start - LONGEST / 2);
  const text = passage.text.slice(from, end + LONGEST / 2);
  // A sentence that opens with a formula would pass for the rest of the one before.
  const capitalized = text.replace(/(?<=\p{L}{3}[.!?] +)\$.\$/gu, "Xxx");
  const segments = sentences ? sentences.segment(capitalized) : undefined;
  const [first, last] = [start, end - 1].map((offset) => segments?.containing(offset - from));
  return {
    passage,
    start: from + (first?.index ?? 0),
    end: from + (last ? last.index + last.segment.length : text.length),
  };
}

function isUnfinished({ passage: { text }, start, end }: Place): boolean {
  const sentence = text.slice(start, end);
  const isLast = !text.slice(end).trim();
  return isLast && (!/[.!?]\s*$/.test(sentence) || /\b(follow(s|ing)|below)\b/.test(sentence));
}

function whole(passage: Passage): Place {
  return { passage, start: 0, end: passage.text.length };
}

function paragraph(place: Place, ignore?: string): Node {
  const copy = document.createElement("p");
  copy.append(...copyPlace(place, ignore));
  return copy;
}

function copyPlace(place: Place, ignore?: string): Node[] {
  return piecesOf(place).flatMap((piece, index, pieces) => {
    const { node } = piece;
    const gap = new Text(piece.start > (pieces[index - 1]?.end ?? Infinity) ? " " : "");
    if (node instanceof Element) return [gap, copyWhole(node, ignore)];
    const text = new Text(node.data.slice(...offsetsOf(piece, place)));
    const emphasis = node.parentElement?.closest(EMPHASIS);
    if (!emphasis) return [gap, text];
    const copy = document.createElement(emphasis.localName);
    copy.append(text);
    return [gap, copy];
  });
}

function copyWhole(node: Node, ignore?: string): Node {
  return inertCopy(node, (element) => {
    if (isSkipped(element, ignore) || isHidden(element)) return new Text();
    if (element.matches(FORMULA)) return copyFormula(element);
    if (!element.matches("summary,h1,h2,h3,h4,h5,h6")) return undefined;
    const title = document.createElement("p");
    title.append(...[...element.childNodes].map((child) => copyWhole(child, ignore)));
    return title;
  });
}

function serialize(nodes: Node[]): string {
  const holder = document.createElement("div");
  holder.append(...nodes);
  return holder.innerHTML;
}
