// A page's prose as texts in which terms are looked up, with a way back to the DOM.

import { FORMULA, spellFormula, TEX } from "./formulas.js";
import { looksLikeScriptInput, SCRIPT_INPUT } from "./machine-text.js";
import { MARKED_TERM } from "./marked.js";
import { isDue, pause } from "./pace.js";
import { isHidden } from "./visibility.js";

const NOT_PROSE =
  "script,style,noscript,template,nav,[role=navigation],button,select,textarea,svg,iframe," +
  "[contenteditable]:not([contenteditable=false]),rt,.headerlink,.MathJax_Preview," +
  // What PreTeXt, LaTeXML, bookdown, Tufte CSS and MyST put around the prose.
  ".autopermalink,#latex-macros,.ptx-content-footer,.ptx-page-footer,.ptx-footnote__number,a.fn-knowl," +
  ".ltx_tag_equation,.ltx_eqn_eqno,li>.ltx_tag_item,.ltx_ERROR,.ltx_page_header,.ltx_page_footer," +
  ".ltx_rdf,.ltx_note_mark,.ltx_tag_note,.ltx_note_type,.anchor-section,.book-header,a.navigation," +
  ".margin-toggle,.sidenote-number,.footnote-back,.footnote-backref," +
  ".myst-fm-block>:not(h1),.myst-tab-set-row,[title='Link to this Equation']," +
  `datalist,output,${SCRIPT_INPUT}`;
/** These stand inside a sentence, and are no part of it. */
const INLINE_NOTE =
  ".ltx_note,.ptx-footnote,span.sidenote,span.marginnote,span.footnote,span.aside,span.column-margin";
const CODE = "code,kbd,samp,tt,.ltx_listing,.ltx_verbatim,.ltx_lstlisting";
const HEADING = "h1,h2,h3,h4,h5,h6";
/** These already do something when they are pointed at. */
const INTERACTIVE = `a[href],abbr,acronym,span[title],label,summary,${MARKED_TERM}`;
const INLINE = "b,cite,del,dfn,em,i,ins,mark,q,s,small,strong,sub,sup,u,var,wbr,abbr";
/** Only their style says whether these part words. So does that of custom elements. */
const STYLED = /^(span|a|font|time|data|bdi|ruby)$|-/;

/** A stretch of a passage that comes from one node. */
export interface Piece {
  kind: "prose" | "formula" | "code";
  node: Text | Element;
  /** Where it lies in the passage. */
  start: number;
  end: number;
  /** Where it lies in a text node. */
  from: number;
  to: number;
  /** Of a formula. */
  spelling?: string;
  isInteractive: boolean;
}

/** The inline content between two block boundaries. */
export interface Passage {
  block: Element;
  /** How many headings come before it. */
  section: number;
  text: string;
  pieces: Piece[];
  /** A heading is read only for the terms that the author has marked in it. */
  isHeading?: boolean;
}

/** A slice of a passage. */
export interface Place {
  passage: Passage;
  start: number;
  end: number;
}

/** `onHidden` hears of each element that is not read because it is hidden. */
export async function readPassages(
  roots: Element[],
  ignore: string | undefined,
  onHidden: (element: Element) => void,
): Promise<Passage[]> {
  const reader = new Reader(ignore, onHidden);
  for (const root of roots) {
    if (ignore && root.closest(ignore)) continue;
    let hidden: Element | null = root;
    while (hidden && !isHidden(hidden)) hidden = hidden.parentElement;
    if (hidden) onHidden(hidden);
    else await reader.readBlock(root, false);
  }
  return reader.passages;
}

/** Whether an element is no prose, or is left out by `ignore`. */
function isSkipped(element: Element, ignore?: string): boolean {
  return (
    element.matches(NOT_PROSE) ||
    (!!ignore && element.matches(ignore)) ||
    (!element.matches(FORMULA) && looksLikeScriptInput(element))
  );
}

class Reader {
  readonly passages: Passage[] = [];
  readonly #ignore?: string;
  readonly #onHidden: (element: Element) => void;
  #open?: Passage;
  #section = 0;

  constructor(ignore: string | undefined, onHidden: (element: Element) => void) {
    this.#ignore = ignore;
    this.#onHidden = onHidden;
  }

  async readBlock(block: Element, isInteractive: boolean): Promise<void> {
    this.#open = undefined;
    await this.#readChildren(block, block, isInteractive);
    this.#open = undefined;
  }

  async #readChildren(parent: Element, block: Element, isInteractive: boolean): Promise<void> {
    // A copy, because the page may change during a pause.
    for (const node of [...parent.childNodes]) {
      if (isDue()) await pause();
      if (node instanceof Text) await this.#readText(node, block, isInteractive);
      else if (node instanceof Element) await this.#readElement(node, block, isInteractive);
    }
  }

  async #readElement(node: Element, block: Element, isInteractive: boolean): Promise<void> {
    const whole = { node, from: 0, to: 0, isInteractive };
    isInteractive ||= node.matches(INTERACTIVE);
    if (isSkipped(node, this.#ignore) || node.matches("br,img:not(.math)")) {
      this.#partWords();
    } else if (isHidden(node)) {
      this.#onHidden(node);
    } else if (node.matches(INLINE_NOTE)) {
      await this.#readNote(node, isInteractive);
    } else if (node.matches(FORMULA)) {
      this.#addFormula(block, whole, spellFormula(node));
    } else if (node.matches(CODE)) {
      this.#add(block, "$x$", { ...whole, kind: "code" });
    } else if (node.localName === "pre") {
      // It counts as a block of a definition.
      this.#open = undefined;
      this.#add(node, "$x$", { ...whole, kind: "code" });
      this.#open = undefined;
    } else if (node.matches(HEADING)) {
      this.#open = undefined;
      await this.#readHeading(node);
    } else {
      const display = displayOf(node);
      if (isBlock(display)) return this.readBlock(node, isInteractive);
      const isBox = display.startsWith("inline-");
      if (isBox) this.#partWords();
      await this.#readChildren(node, block, isInteractive);
      if (isBox) this.#partWords();
    }
  }

  async #readNote(note: Element, isInteractive: boolean): Promise<void> {
    const holder = this.#open;
    this.#partWords();
    await this.readBlock(note, isInteractive);
    this.#open = holder;
  }

  async #readHeading(heading: Element): Promise<void> {
    this.#section += 1;
    if (!heading.querySelector(MARKED_TERM)) return;
    const first = this.passages.length;
    await this.readBlock(heading, true);
    for (const passage of this.passages.slice(first)) passage.isHeading = true;
  }

  async #readText(node: Text, block: Element, isInteractive: boolean): Promise<void> {
    const { data } = node;
    if (!this.#open && !data.trim()) return;
    let from = 0;
    const addProse = (to: number) => {
      const text = data.slice(from, to);
      if (text) this.#add(block, text, { kind: "prose", node, from, to, isInteractive });
    };
    for (const { 0: tex, index } of data.matchAll(TEX)) {
      if (isDue()) await pause();
      addProse(index);
      from = index + tex.length;
      this.#addFormula(block, { node, from: index, to: from, isInteractive }, spellFormula(tex));
    }
    addProse(data.length);
  }

  #addFormula(block: Element, source: Omit<Piece, "kind" | "start" | "end">, spelling: string) {
    this.#add(block, "$x$", { ...source, kind: "formula", spelling });
  }

  #add(block: Element, text: string, piece: Omit<Piece, "start" | "end">): void {
    if (!this.#open) {
      this.#open = { block, section: this.#section, text: "", pieces: [] };
      this.passages.push(this.#open);
    }
    const start = this.#open.text.length;
    this.#open.pieces.push({ ...piece, start, end: start + text.length });
    this.#open.text += text;
  }

  #partWords(): void {
    if (this.#open) this.#open.text += " ";
  }
}

export function isBlock(display: string): boolean {
  return !/^(inline|contents|none|ruby)/.test(display);
}

export function displayOf(element: Element): string {
  if (element.matches(INLINE)) return "inline";
  return STYLED.test(element.localName) ? getComputedStyle(element).display : "block";
}

/** The pieces that a place overlaps. */
export function piecesOf({ passage: { pieces }, start, end }: Place): Piece[] {
  const countWhile = (holds: (piece: Piece) => boolean) => {
    let [low, high] = [0, pieces.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      const piece = pieces[middle];
      if (piece && holds(piece)) low = middle + 1;
      else high = middle;
    }
    return low;
  };
  return pieces.slice(
    countWhile((piece) => piece.end <= start),
    countWhile((piece) => piece.start < end),
  );
}

/** Where the part of `piece` that lies in `place` is in its text node. */
function offsetsOf(piece: Piece, { start, end }: Place): [number, number] {
  if (piece.kind !== "prose") return [piece.from, piece.to];
  return [piece.from + Math.max(0, start - piece.start), piece.to - Math.max(0, piece.end - end)];
}

/** The range is empty if the page has dropped or shortened that text since it was read. */
export function rangeOf(place: Place): Range {
  const range = new Range();
  const pieces = piecesOf(place);
  const [first, last] = [pieces[0], pieces.at(-1)];
  const isGone = ({ node, to }: Piece) =>
    !node.isConnected || (node instanceof Text && node.length < to);
  if (!first || !last || isGone(first) || isGone(last)) return range;

  if (first.node instanceof Text) range.setStart(first.node, offsetsOf(first, place)[0]);
  else range.setStartBefore(first.node);
  if (last.node instanceof Text) range.setEnd(last.node, offsetsOf(last, place)[1]);
  else range.setEndAfter(last.node);
  return range;
}

/** A place's text, with its code written out and each formula between dollar signs. */
export function textOf(place: Place): string {
  let [text, from] = ["", place.start];
  for (const { kind, node, spelling, start, end } of piecesOf(place)) {
    if (kind === "prose") continue;
    const written = spelling === undefined ? node.textContent : `$${spelling}$`;
    text += place.passage.text.slice(from, start) + written;
    from = end;
  }
  return (text + place.passage.text.slice(from, place.end)).replace(/\s+/g, " ");
}
