import { type Entry, pageOf } from "../cards/terms.js";
import { lengthOf } from "../passages.js";
import { History } from "./history.js";
import { Mirror } from "./mirror.js";
import { mapPaced } from "./pace.js";
import { PageReader, type PageTerm, type Tagging } from "./page-reader.js";
import type { Passage, Place } from "./passages.js";
import type { Defined, Findings, Source } from "./source.js";
import { isUnlisted } from "./visibility.js";

/** Each definition is stored with its page's title. */
const TITLE_LENGTH = 200;

export interface LiveOptions extends Tagging {
  /** A selector of what is not read, and what no definition may show. */
  ignore?: string;
  /** Of the database in which the pages that were read are kept. */
  historyName?: string;
  /** Hears of terms as they are found, before the whole page is read. */
  onFound: (place: Place) => void;
}

/** Terms from a model that runs in this browser. */
export class LiveSource implements Source {
  readonly #options: LiveOptions;
  readonly #reader: PageReader;
  readonly #history: History;
  #page?: string;

  constructor(options: LiveOptions) {
    this.#options = options;
    this.#reader = new PageReader(options);
    this.#history = new History(options.historyName);
  }

  async find(passages: Passage[], roots: Element[], isOutdated: () => boolean) {
    const page = currentPage();
    if (page !== this.#page) this.#reader.recall(await this.#history.reading(page));
    this.#page = page;
    const mirror = await Mirror.of(roots, this.#options.ignore);
    const locate = await mirror.locator(passages);
    const reading = await this.#reader.read({
      mirror,
      length: lengthOf(passages),
      isOutdated,
      onFound: (extent) => {
        const place = locate(extent);
        if (place) this.#options.onFound(place);
      },
    });
    if (!reading) return undefined;

    const terms = await mapPaced(reading.glossary?.terms ?? [], (term) => ({
      ...term,
      entries: entriesOn(page, term),
    }));
    if (page === currentPage()) {
      const carried = terms.filter(({ everyday }) => !everyday);
      const entries = carried.flatMap(({ entries, best = 0 }) => entries[best] ?? []);
      await this.#history.record({ page, entries, isUnlisted: isUnlisted() }, reading);
    }

    // The reader may have been on this page under another address.
    const own = new Set(terms.flatMap(({ definitions }) => definitions.map(({ html }) => html)));
    const stored = await this.#history.entriesBesides(page, isUnlisted());
    const others = stored.filter(({ definition }) => !own.has(definition.html));
    const findings: Findings = { here: [], elsewhere: worstFirst(others, page) };
    const rankNearby = ranksIn(folderOf(page), findings.elsewhere);
    const placed: [order: number, Defined][] = [];
    await mapPaced(terms, ({ entries, definitions, targets }) => {
      definitions.forEach(({ place: extent, order, outrankedAbove, score = 1 }, index) => {
        const [entry, place] = [entries[index], extent && locate(extent)];
        if (!entry) return;
        if (targets?.[0]?.[1] === index) findings.elsewhere.push(entry);
        if (rankNearby(entry) > outrankedAbove) entry.definition.meaning = false;
        if (place) placed.push([order, { ...place, entry, score }]);
      });
    });
    findings.here = placed.sort(([one], [other]) => one - other).map(([, defined]) => defined);
    const notation = reading.glossary?.notation;
    if (notation?.symbols.length) {
      const formulas = await mapPaced(notation.formulas, (formula) => ({
        ...formula,
        place: (formula.place && locate(formula.place)) ?? null,
      }));
      findings.notation = { ...notation, formulas };
    }
    return findings;
  }

  dispose(): void {
    this.#reader.dispose();
  }
}

function entriesOn(page: string, found: PageTerm): Entry[] {
  const { kind, term, html, aliases, forms, definitions } = found;
  const title = document.title.slice(0, TITLE_LENGTH);
  return definitions.map(({ anchor, text, html: excerpt, reach, meaning, rank }) => {
    const url = new URL(page.includes("#") ? page : `${page}#${anchor}`).href;
    const definition = { text, html: excerpt, reach, meaning, rank, url, title };
    return { kind, term, html, aliases, forms, definition };
  });
}

/** By Rust's rank, then by nearness in the site and by address: never by when a page was visited. */
function worstFirst(entries: Entry[], page: string): Entry[] {
  const own = folderOf(page).split("/");
  const keyed = entries.map((entry) => {
    const { rank = -Number.MAX_VALUE, url } = entry.definition;
    const folders = folderOf(url).split("/");
    const nearness = [...own, undefined].findIndex((name, at) => !name || name !== folders[at]);
    return { entry, rank, nearness, url };
  });
  keyed.sort((a, b) => a.rank - b.rank || a.nearness - b.nearness || (a.url < b.url ? 1 : -1));
  return keyed.map(({ entry }) => entry);
}

/** Gives a function that tells the best rank of a term in one folder. `entries` are worst first. */
function ranksIn(folder: string, entries: Entry[]): (entry: Entry) => number {
  const ranks = new Map<string, number | undefined>();
  for (const { forms, definition } of entries) {
    if (folderOf(definition.url) !== folder) continue;
    for (const name of forms?.names ?? []) ranks.set(name, definition.rank);
  }
  return ({ forms }) => {
    const names = forms ? [...forms.names, ...forms.inflected] : [];
    return Math.max(...names.map((name) => ranks.get(name) ?? -Infinity));
  };
}

function folderOf(url: string): string {
  return pageOf(url).split("/").slice(1, -1).join("/");
}

/** A fragment is part of the page's address where a router keeps its path there. Tracking is not. */
function currentPage(): string {
  const url = new URL(location.href.replace(/#(?!!?\/).*/, ""));
  const isTracking = (field: string) => /^(utm_\w+|\w+clid|mc_[ce]id)=/.test(field);
  url.search = url.search
    .slice(1)
    .split("&")
    .filter((field) => !isTracking(field))
    .join("&");
  return url.href;
}
