// Finding known terms in prose: whole words, in any case and number, the longest match first.

import { parseInert } from "../cards/inert.js";
import type { Entry } from "../cards/terms.js";
import { spellFormula, TEX } from "./formulas.js";
import { cutsMachineText } from "./machine-text.js";
import { isDue, mapPaced, pause } from "./pace.js";
import { type Passage, piecesOf, type Place } from "./passages.js";

/** Dashes count as spaces. */
const WORD_OR_SIGN = /[\p{L}\p{M}\p{N}\u00ad]+|[^\s\p{Pd}]/u;
const TOKEN = new RegExp(`(${TEX.source})|${WORD_OR_SIGN.source}`, "gsu");
const PASSAGE_TOKEN = new RegExp(`\\$\\w\\$|${WORD_OR_SIGN.source}`, "gu");
const ACRONYM = /^\p{Lu}{2,4}s?$/u;

/** Endings of the other number. Forms that are no words do no harm, as no page has them. */
const ENDINGS: [RegExp, string][] = [
  [/(?<!s)$/, "s"],
  [/(?<=[sxzo]|[cs]h)$/, "es"],
  [/y$/, "ies"],
  [/[ei]x$/, "ices"],
  [/is$/, "es"],
  [/(um|on)$/, "a"],
  [/us$/, "i"],
  [/a$/, "ae"],
  [/(?<![sui])s$/, ""],
  [/(?<=ss|x|[cs]h)es$/, ""],
  [/ies$/, "y"],
  [/ices$/, "ex"],
  [/ices$/, "ix"],
];

interface Token {
  key: string;
  start: number;
  end: number;
}

export interface Match extends Place {
  /** All that have this name, in the order given. */
  entries: Entry[];
}

export async function findTerms(passages: Passage[], entries: Entry[]): Promise<Match[]> {
  const lexicon = await buildLexicon(entries);
  const matches: Match[] = [];
  for (const passage of entries.length > 0 ? passages : []) {
    const tokens = await tokenize(passage);
    for (let first = 0; first < tokens.length; first++) {
      if (isDue()) await pause();
      const start = tokens[first]?.start ?? 0;
      let longest: Match | undefined;
      for (let [last, key] = [first, ""], token; (token = tokens[last]); last++) {
        const named = lexicon.get((key += token.key));
        if (!named) break;
        const text = passage.text.slice(start, token.end);
        const fitting = named.filter(({ term }) => !ACRONYM.test(term) || ACRONYM.test(text));
        if (fitting.length === 0) continue;
        longest = { passage, start, end: token.end, entries: fitting };
        first = last;
      }
      if (longest && !cutsMachineText(longest)) matches.push(longest);
    }
  }
  return matches;
}

/** The words of a text, in lower case and without its formulas and signs. */
export function wordsOf(text: string): string[] {
  return keysOf(text).filter((key) => /^[\p{L}\p{N}]/u.test(key));
}

/** Every name and, with no entries, every start of a name. */
async function buildLexicon(entries: Entry[]): Promise<Map<string, Entry[]>> {
  const lexicon = new Map<string, Entry[]>();
  const add = (keys: string[], entry: Entry) => {
    let name = "";
    for (const key of keys) {
      if (!lexicon.has((name += key))) lexicon.set(name, []);
    }
    lexicon.get(name)?.push(entry);
  };
  const names = await mapPaced(entries, (entry) => {
    const spellings = namesOf(entry).map(keysOf);
    for (const keys of spellings) add(keys, entry);
    return { entry, spellings };
  });
  // A form that is a term in its own right means that term.
  const exact = new Set(names.flatMap(({ spellings }) => spellings.map((keys) => keys.join(""))));
  await mapPaced(names, ({ entry, spellings }) => {
    for (const keys of spellings.flatMap(inflect)) {
      if (!exact.has(keys.join(""))) add(keys, entry);
    }
  });
  return lexicon;
}

/** A term with a formula is spelt one way in TeX and another once it is rendered. */
function namesOf({ term, html, aliases = [] }: Entry): string[] {
  if (!html) return [term, ...aliases];
  const rendered = parseInert(html);
  for (const math of rendered.querySelectorAll("math")) {
    math.replaceWith(`\\(${spellFormula(math)}\\)`);
  }
  return [term, rendered.textContent, ...aliases];
}

/** In "degree of freedom" it is the word before "of" that has a number. */
function inflect(keys: string[]): string[][] {
  const head = (keys.indexOf("of ") > 0 ? keys.indexOf("of ") : keys.length) - 1;
  const word = keys[head]?.trim() ?? "";
  return ENDINGS.filter(([ending]) => /^\p{L}{3}/u.test(word) && ending.test(word)).map(
    ([ending, other]) =>
      keys.map((key, index) => (index === head ? `${word.replace(ending, other)} ` : key)),
  );
}

/** Each key ends in a space, so that a run of them is their concatenation. */
function keysOf(text: string): string[] {
  return [...text.matchAll(TOKEN)].map(([token, tex]) =>
    tex ? `$${spellFormula(tex)} ` : wordKey(token),
  );
}

function wordKey(word: string): string {
  return `${word.normalize("NFKC").toLowerCase().replaceAll("\u00ad", "")} `;
}

async function tokenize(passage: Passage): Promise<Token[]> {
  const tokens: Token[] = [];
  for (const { 0: text, index: start } of passage.text.matchAll(PASSAGE_TOKEN)) {
    if (isDue()) await pause();
    const end = start + text.length;
    const [piece] = text.startsWith("$") ? piecesOf({ passage, start, end }) : [];
    const isWord = !piece || piece.kind === "prose";
    tokens.push({ key: isWord ? wordKey(text) : `$${piece.spelling ?? ""} `, start, end });
  }
  return tokens;
}
