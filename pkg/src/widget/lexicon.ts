// Looking up the words of a page among the forms of known terms, the longest match first.

import type { Entry } from "../cards/terms.js";
import { formsOf } from "./forms.js";
import { cutsMachineText } from "./machine-text.js";
import { isDue, mapPaced, pause } from "./pace.js";
import type { Passage, Place } from "./passages.js";
import { calmKeyOf, keysOf, type Word, wordsOfPassage } from "./words.js";

/** Every form and, with no entries, every start of a form. */
type Lexicon = Map<string, Entry[]>;

export interface Match extends Place {
  /** All that have this name, in the order given. */
  entries: Entry[];
}

/** A definition, unlike a use, may be a lone letter or formula, or a part of a hyphenated word. */
export async function findTerms(
  passages: Passage[],
  entries: Entry[],
  sought: "uses" | "definitions" = "uses",
): Promise<Match[]> {
  const isUse = sought === "uses";
  const lexicon = await buildLexicon(entries, isUse);
  const matches: Match[] = [];
  for (const passage of entries.length > 0 ? passages : []) {
    if (isUse && passage.isHeading) continue;
    const words: Word[] = [];
    for (const word of wordsOfPassage(passage)) {
      if (isDue()) await pause();
      words.push(isUse ? word : { ...word, isTied: false, isInset: false });
    }
    for (let first = 0, word; (word = words[first]); first++) {
      if (isDue()) await pause();
      const written = longest(lexicon, words, first, ({ key }) => key);
      const calm = longest(lexicon, words, first, calmKeyOf);
      const found = calm && calm.last > (written?.last ?? -1) ? calm : written;
      if (!found || word.isTied || (word.isInset && found.last === first)) continue;
      const match = { passage, start: word.start, end: found.end, entries: found.entries };
      if (!cutsMachineText(match)) matches.push(match);
      first = found.last;
    }
  }
  return matches;
}

function longest(lexicon: Lexicon, words: Word[], first: number, keyOf: (word: Word) => string) {
  let found: { entries: Entry[]; last: number; end: number } | undefined;
  for (let [last, key] = [first, ""], word; (word = words[last]); last++) {
    const entries = lexicon.get((key += `${keyOf(word)} `));
    if (!entries) break;
    if (entries.length > 0 && !words[last + 1]?.isTied) found = { entries, last, end: word.end };
  }
  return found;
}

async function buildLexicon(entries: Entry[], isUse: boolean): Promise<Lexicon> {
  const lexicon: Lexicon = new Map();
  const add = (form: string, entry: Entry) => {
    let start = "";
    for (const key of form.split(" ")) {
      if (!lexicon.has((start += `${key} `))) lexicon.set(start, []);
    }
    const named = lexicon.get(start);
    if (named?.at(-1) !== entry) named?.push(entry);
  };
  const exact = new Set<string>();
  const inflections = await mapPaced(entries, (entry) => {
    const forms = formsOf(entry);
    const own = isUse ? [] : [keysOf(entry.term).join(" ")];
    for (const name of [...own, ...forms.flatMap(({ names }) => names)]) {
      add(name, entry);
      exact.add(name);
    }
    return { entry, forms: forms.flatMap(({ inflected }) => inflected) };
  });
  // A form that is a term in its own right means that term.
  await mapPaced(inflections, ({ entry, forms }) => {
    for (const form of forms) if (!exact.has(form)) add(form, entry);
  });
  return lexicon;
}
