// What a card says of a term that the page defines. Rust has found the sentences, and this copies them.

import { inertCopy } from "../cards/inert.js";
import type { Outline, Sentence } from "../outline.js";
import { copyFormula, FORMULA } from "./formulas.js";
import {
  hasWords,
  INLINE_NOTE,
  isSkipped,
  offsetsOf,
  type Passage,
  piecesOf,
  type Place,
} from "./passages.js";
import { isHidden } from "./visibility.js";
import rules from "./word-rules.json" with { type: "json" };

/** More characters than this are no longer one definition. */
const LONGEST = 3000;
const MOST_PARTS = 8;
const DEFINITION_BOX =
  "div.definition,.definition:not([id^='def:']),.defn,.definition-like,[class$=-definition],[class*=_definition]";
/** One of these is a definition box if its title says so. */
const TITLED_BOX =
  "blockquote,details,aside,.admonition,.theorem,.callout,.alert,.proof,.ltx_theorem";
const TITLE = new RegExp(rules.definitionTitle, "u");
const LIST = "ul,ol,dl,dd";
const EMPHASIS = "sub,sup,em,i,strong,b,dfn";

interface Page {
  passages: Passage[];
  /** A passage without words has none. */
  outlineOf: (passage: Passage) => Outline | undefined;
  ignore?: string;
}

interface Excerpt {
  html: string;
  reach: [before: number, after: number];
}

/** A term's description or box, or else its sentence with the lists and formulas that complete it. */
export function excerptAround(sentence: Sentence, index: number, page: Page): Excerpt | undefined {
  const { passages, ignore } = page;
  const passage = passages[index];
  if (!passage) return undefined;
  const holder = descriptionOf(passages, index) ?? boxAround(passages, index);
  if (holder) {
    const html = serialize([...holder.element.childNodes].map((node) => copyWhole(node, ignore)));
    return { html, reach: holder.reach };
  }
  const before = sentence.start === 0 ? beginning(index, page) : [];
  const { parts, count } = completion(sentence, index, page);
  const own = [...before, { ...sentence, passage }].map((place) => paragraph(place, ignore));
  return { html: serialize([...own, ...parts]), reach: [before.length, count] };
}

/** What comes before a sentence that a display formula has broken. */
function beginning(index: number, { passages, outlineOf }: Page): Place[] {
  const [opening, formula, rest] = [passages[index - 2], passages[index - 1], passages[index]];
  if (!formula || !rest || !isDisplay(formula) || !outlineOf(rest)?.continues) return [];
  const last = opening?.section === rest.section ? outlineOf(opening)?.last : undefined;
  return [
    ...(opening && last?.isUnfinished ? [{ ...last, passage: opening }] : []),
    whole(formula),
  ];
}

/** The display formulas, clauses and list that go on with a sentence, and how many passages they are. */
function completion(last: Sentence, index: number, { passages, outlineOf, ignore }: Page) {
  const parts: Node[] = [];
  let at = index;
  while (parts.length < MOST_PARTS) {
    const after = at + 1 + (passages[at]?.notes ?? 0);
    const [passage, next] = [passages[at], passages[after]];
    if (!passage || next?.section !== passage.section || last.end < passage.text.length) break;
    const list = listAround(next.block, passage.block);
    if (list) {
      const count = last.announcesList ? countWithin(list, passages, after, 1) : Infinity;
      if (count === Infinity) break;
      return { parts: [...parts, copyWhole(list, ignore)], count: after - 1 - index + count };
    }
    const outline = outlineOf(next);
    const followsFormula = passage.pieces.some(
      ({ kind, end }) => kind === "formula" && end >= passage.text.trimEnd().length - 1,
    );
    if (!last.isUnfinished || !(isDisplay(next) || (followsFormula && outline?.continues))) break;
    const isUnfinished = !next.text.trimEnd().endsWith(".");
    last = outline?.first ?? { ...whole(next), isUnfinished, announcesList: isUnfinished };
    parts.push(paragraph({ ...last, passage: next }, ignore));
    at = after;
  }
  return { parts, count: at - index };
}

function isDisplay(passage: Passage): boolean {
  return !hasWords(passage) && passage.pieces.some(({ kind }) => kind === "formula");
}

/** A term's own markup, if it holds a formula. */
export function markupOf(term: Place): string | undefined {
  const hasFormula = piecesOf(term).some(({ kind }) => kind === "formula");
  return hasFormula ? serialize(copyPlace(term)) : undefined;
}

interface Holder extends Pick<Excerpt, "reach"> {
  element: Element;
}

/** The `<dd>` that describes a `<dt>`. Several names may share it. */
function descriptionOf(passages: Passage[], index: number): Holder | undefined {
  const list = passages[index]?.block.closest("dt")?.parentElement;
  for (let at = index + 1; list && at <= index + MOST_PARTS; at++) {
    let element = passages[at]?.block;
    while (element && element.parentElement !== list) element = element.parentElement ?? undefined;
    if (element?.localName !== "dd") continue;
    const count = countWithin(element, passages, at, 1);
    return count < Infinity ? { element, reach: [0, at - index - 1 + count] } : undefined;
  }
  return undefined;
}

function boxAround(passages: Passage[], index: number): Holder | undefined {
  const element = passages[index]?.block.closest(`${DEFINITION_BOX},${TITLED_BOX}`);
  if (!element) return undefined;
  const before = countWithin(element, passages, index - 1, -1);
  const count = countWithin(element, passages, index - before, 1);
  if (before + count === Infinity) return undefined;
  const isDefinition = element.matches(DEFINITION_BOX) || TITLE.test(element.textContent);
  return isDefinition ? { element, reach: [before, count - before - 1] } : undefined;
}

/** How many passages `element` has, going one way from `index`. Infinity if they are too long. */
function countWithin(element: Element, passages: Passage[], index: number, step: number): number {
  let [count, length] = [0, 0];
  for (let passage; (passage = passages[index]) && element.contains(passage.block); index += step) {
    if ((length += passage.text.length) > LONGEST) return Infinity;
    count += 1;
  }
  return count;
}

/** The outermost list that holds `block` and not `outsider`. */
function listAround(block: Element | null, outsider: Element): Element | undefined {
  const list = block?.closest(LIST);
  if (!list || list.contains(outsider)) return undefined;
  return listAround(list.parentElement, outsider) ?? list;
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
    if (isSkipped(element, ignore) || isHidden(element) || element.matches(INLINE_NOTE))
      return new Text();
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
