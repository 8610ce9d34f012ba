import { entriesOf, type Entry, inSite, pageOf, type Terms } from "../cards/terms.js";
import { DefiniendaError, messageOf } from "../errors.js";
import { fetchFile } from "../worker/download.js";
import { findTerms, type Match } from "./lexicon.js";
import { markedIn } from "./marked.js";
import { isDue, mapPaced, pause } from "./pace.js";
import { type Passage, textOf } from "./passages.js";
import type { Defined, Findings, Source } from "./source.js";
import { wordsOf } from "./words.js";

/** How many characters on each side of a term are compared with its definition. */
const CONTEXT = 80;
/** The author's mark counts as this many words that agree, which is enough by itself. */
const MARK_WORTH = 2;

interface Listed {
  entry: Entry;
  page: string;
}

/** Terms from the terms.json of `definienda site`. */
export class BuiltSource implements Source {
  /** The definitions of each term. */
  readonly #terms: Listed[][];
  readonly #order: Map<string, number>;
  readonly #chains: number[];
  readonly #symbols: Terms["symbols"];

  private constructor(terms: Listed[][], pages: string[], { chains = [], symbols }: Terms) {
    this.#chains = chains;
    this.#symbols = symbols;
    this.#terms = terms;
    this.#order = new Map(pages.map((page, index) => [page, index]));
  }

  static async load(url: URL): Promise<BuiltSource> {
    const response = await fetchFile(url);
    try {
      const file = (await response.json()) as Terms;
      const { version, terms, pages = [] } = file;
      if (version !== 1) throw new Error(`its version is ${version}, and the widget reads 1`);
      const listed = await mapPaced(terms, (term) => entriesOf(term, url).map(listing));
      return new BuiltSource(
        listed,
        await mapPaced(pages, (page) => pageOf(inSite(page, url))),
        file,
      );
    } catch (error) {
      throw new DefiniendaError("input", `${url.href}: not a terms.json (${messageOf(error)})`);
    }
  }

  async find(passages: Passage[]): Promise<Findings> {
    const current = pageOf(location.href);
    const index = this.#order.get(current);
    const own: Entry[] = [];
    const elsewhere: Entry[] = [];
    const unlinked: Entry[] = [];
    await mapPaced(this.#terms, (listed) => {
      const [first] = listed;
      if (!first) return;
      const onThisPage = listed.filter(({ page }) => page === current).map(({ entry }) => entry);
      own.push(...onThisPage);
      const { targets, best = 0, everyday } = first.entry;
      let target: Listed | undefined;
      if (!targets) {
        elsewhere.push(...onThisPage.filter(({ definition }) => definition.glossary));
        target = this.#nearest(listed, current);
      } else if (index === undefined) {
        target = listed[best];
      } else {
        target = listed[targets.filter(([from]) => from <= index).at(-1)?.[1] ?? -1];
      }
      if (target && !everyday) elsewhere.push(target.entry);
      else unlinked.push(first.entry);
    });

    const here = await locate(own, passages);
    // The author may have added a term, or defined it where the widget does not read.
    const located = new Set(here.map(({ entry }) => entry));
    const lost = own.filter((entry) => entry.definition.meaning && !located.has(entry));
    const notation = this.#symbols?.[index ?? -1] as Findings["notation"];
    return { here, elsewhere: [...elsewhere, ...lost], unlinked, notation };
  }

  /** A file of the first release names no targets, so a use leads to the last definition before it. */
  #nearest(listed: Listed[], current: string): Listed | undefined {
    const rank = (page: string) => this.#order.get(page) ?? Infinity;
    const isUnordered = ({ page, entry }: Listed) =>
      !this.#order.has(page) ||
      !!entry.definition.glossary ||
      this.#chains[rank(page)] !== this.#chains[rank(current)];
    return (
      listed.filter(({ page }) => rank(page) < rank(current)).at(-1) ??
      listed.find((other) => other.page !== current && isUnordered(other))
    );
  }
}

/** A site that hydrates knows a page by its folder, and fails to hydrate at its `index.html`. */
function listing(entry: Entry): Listed {
  const url = entry.definition.url.replace(/\/index\.html(?=#|$)/, "/");
  const meaning = entry.definition.meaning ?? !entry.targets;
  return {
    entry: { ...entry, definition: { ...entry.definition, url, meaning } },
    page: pageOf(url),
  };
}

/** The page has no marks, so a definition is where the words around its term agree best with it. */
async function locate(entries: Entry[], passages: Passage[]): Promise<Defined[]> {
  const matches = await findTerms(passages, entries, "definitions");
  const best = new Map<Entry, { match: Match; agreement: number }>();
  const marks = new Map(
    await mapPaced(passages, (passage) => [passage, new Map(markedIn(passage))] as const),
  );
  for (const match of matches) {
    const { passage, start, end } = match;
    // A label shares no words with its description.
    const isLabel = passage.block.matches("dt") && end - start === passage.text.trim().length;
    const worth = isLabel || marks.get(passage)?.get(start) === end ? MARK_WORTH : 0;
    for (const entry of match.entries) {
      if (isDue()) await pause();
      const { text } = entry.definition;
      // An abbreviation is given beside its long form, or else in the title of its first use.
      const agreement =
        entry.kind === "abbreviation"
          ? MARK_WORTH + Number(textOf({ ...match, start: 0, end: Infinity }).includes(text))
          : worth + agreementOf(match, text);
      if (agreement > (best.get(entry)?.agreement ?? 1)) best.set(entry, { match, agreement });
    }
  }
  return matches.flatMap((match) => {
    const entry = match.entries.find((candidate) => best.get(candidate)?.match === match);
    return entry ? [{ ...match, entry, score: 1 }] : [];
  });
}

/** How many words next to a match run on as they do in the definition. */
function agreementOf({ passage: { text }, start, end }: Match, definition: string): number {
  const wanted = ` ${plainWords(definition).join("")}`;
  let run = plainWords(text.slice(start, end)).join("");
  let count = 0;
  for (const word of plainWords(text.slice(end, end + CONTEXT))) {
    if (!wanted.includes(` ${run}${word}`)) break;
    [run, count] = [run + word, count + 1];
  }
  for (const word of plainWords(text.slice(Math.max(0, start - CONTEXT), start)).reverse()) {
    if (!wanted.includes(` ${word}${run}`)) break;
    [run, count] = [word + run, count + 1];
  }
  return count;
}

/** Without formulas and signs. Each ends in a space, so that a run of them is their concatenation. */
function plainWords(text: string): string[] {
  const words = wordsOf(text).filter(({ key, isInset }) => !isInset && /^[\p{L}\p{N}]/u.test(key));
  return words.map(({ key }) => `${key} `);
}
