// A caller's texts, checked and cut into parts that workers can read side by side.

import { DefiniendaError } from "./errors.js";
import type { Emphasis, Span } from "./types.js";

export interface Passage {
  text: string;
  emphasis?: Emphasis;
}

/** A part of one of the caller's texts. */
export interface Part extends Passage {
  index: number;
  offset: number;
}

/** Shorter parts would only cost messages. */
const PART_LENGTH = 1000;
/** A longer text may be past the model's limit in bytes, so the worker must see all of it. */
const LONGEST_CUT = 2 ** 24 / 3;

export function checkText(text: unknown): string {
  if (typeof text === "string") return text;
  throw new DefiniendaError("input", `a text must be a string, not ${typeof text}`);
}

export function checkPassages(texts: readonly unknown[], emphases: unknown): Passage[] {
  emphases ??= Array.from(texts, () => undefined);
  if (!Array.isArray(emphases) || emphases.length !== texts.length) {
    throw new DefiniendaError("input", "with several texts, emphasis must have an entry for each");
  }
  const entries: readonly unknown[] = emphases;
  return Array.from(texts, checkText).map((text, index) => {
    const emphasis = entries[index] ?? undefined;
    if (emphasis === undefined || isEmphasis(emphasis, text)) return { text, emphasis };
    throw new DefiniendaError("input", "emphasis must be a list of [start, end] within the text");
  });
}

function isEmphasis(ranges: unknown, text: string): ranges is Emphasis {
  const isRange = (range: unknown) => {
    if (!Array.isArray(range) || range.length !== 2 || !range.every(Number.isInteger)) return false;
    const [start, end] = range as [number, number];
    return start >= 0 && start < end && end <= text.length;
  };
  return Array.isArray(ranges) && Array.from(ranges).every(isRange);
}

/**
 * Cuts at empty lines, for a model that reads each paragraph by itself. The model finds all of
 * those on its own, so where a text is cut changes no result.
 */
export function cut({ text, emphasis }: Passage, index: number): Part[] {
  const parts: Part[] = [];
  const emptyLine = /\n[ \t\r]*\n/g;
  const waiting = [...(emphasis ?? [])].sort((one, other) => other[0] - one[0]);
  let open: Emphasis = [];
  for (let offset = 0, end = 0; end < text.length; offset = end) {
    emptyLine.lastIndex = offset + PART_LENGTH;
    end = text.length <= LONGEST_CUT && emptyLine.test(text) ? emptyLine.lastIndex : text.length;
    let started = waiting.length;
    while ((waiting[started - 1]?.[0] ?? end) < end) started -= 1;
    open = [...open.filter((range) => range[1] > offset), ...waiting.splice(started)];
    const within = (at: number) => Math.min(Math.max(at, offset), end) - offset;
    const own = emphasis && open.map(([from, to]) => [within(from), within(to)] as const);
    parts.push({ index, offset, text: text.slice(offset, end), emphasis: own });
  }
  return parts;
}

/** The spans of each of `count` texts, from those of their parts. */
export function reassemble(parts: readonly Part[], found: Span[][], count: number): Span[][] {
  const results = Array.from({ length: count }, (): Span[] => []);
  parts.forEach(({ index, offset }, part) => {
    for (const span of found[part] ?? []) {
      results[index]?.push({ ...span, start: offset + span.start, end: offset + span.end });
    }
  });
  return results;
}

/** Runs of whole passages, in order, each closed once it has `most` characters. */
export function divide<T extends Passage>(texts: readonly T[], most: number): T[][] {
  const runs: T[][] = [];
  let length = Infinity;
  for (const passage of texts) {
    if (length >= most) {
      runs.push([]);
      length = 0;
    }
    runs.at(-1)?.push(passage);
    length += passage.text.length;
  }
  return runs;
}

export function lengthOf(texts: readonly Passage[]): number {
  return texts.reduce((sum, { text }) => sum + text.length, 0);
}

/** Rust takes no lone surrogate. Its replacement is as long. */
export function wellFormed(text: string): string {
  return text.replace(/\p{Cs}/gu, "\ufffd");
}
