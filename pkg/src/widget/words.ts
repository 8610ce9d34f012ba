// A text as words with keys. What a word and its key are is data from prose/src/word_rules.rs.

import { spellFormula, TEX } from "./formulas.js";
import type { Passage } from "./passages.js";
import rules from "./word-rules.json" with { type: "json" };

const WORD = new RegExp(rules.word, "gu");
const CASED = new RegExp(rules.cased, "u");
const SHOUTED = new RegExp(rules.shouted, "u");

/** A word, a sign, a formula or a piece of code. */
export interface Word {
  key: string;
  start: number;
  end: number;
  /** Whether a hyphen ties it to the word before. */
  isTied: boolean;
  isInset: boolean;
}

/** A formula, or else code. */
interface Inset {
  start: number;
  end: number;
  spelling?: string;
}

export function wordsOfPassage({ text, pieces }: Passage): Iterable<Word> {
  return split(
    text,
    pieces.filter(({ kind }) => kind !== "prose"),
  );
}

/** Of a text with its formulas in TeX. */
export function wordsOf(text: string): Word[] {
  const insets = [...text.matchAll(TEX)].map(({ 0: tex, index: start }) => ({
    start,
    end: start + tex.length,
    spelling: spellFormula(tex),
  }));
  return [...split(text, insets)];
}

export function keysOf(text: string): string[] {
  return wordsOf(text).map(({ key }) => key);
}

/** A word's key, if its capitals are only for emphasis. */
export function calmKeyOf({ key }: Word): string {
  return SHOUTED.test(key) ? key.toLowerCase() : key;
}

function* split(text: string, insets: Inset[]): Iterable<Word> {
  let [from, lastEnd, tiedAt] = [0, -1, -1];
  const word = (key: string, start: number, end: number, isInset: boolean) => {
    lastEnd = end;
    return { key, start, end, isTied: tiedAt === start, isInset };
  };
  for (const inset of [...insets, undefined]) {
    for (const { 0: found, index } of text.slice(from, inset?.start).matchAll(WORD)) {
      const [start, end] = [from + index, from + index + found.length];
      if (!rules.hyphens.includes(found)) yield word(fold(found), start, end, false);
      else if (lastEnd === start) tiedAt = end;
    }
    if (inset) yield word(insetKey(inset), inset.start, (from = inset.end), true);
  }
}

function fold(word: string): string {
  const plain = /^\w+$/.test(word)
    ? word
    : replace(word, rules.signs).normalize("NFKC").replaceAll(" ", "");
  return CASED.test(plain) ? plain : plain.toLowerCase();
}

function insetKey({ spelling }: Inset): string {
  if (spelling === undefined) return "";
  const tex = replace(spelling, rules.texLetters);
  return tex.match(WORD)?.[0] === tex ? fold(tex) : `$${tex}$`;
}

function replace(text: string, table: string[][]): string {
  return table.reduce((done, [from = "", to = ""]) => done.replaceAll(from, to), text);
}
