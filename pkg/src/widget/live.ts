import type { Entry } from "../cards/terms.js";
import type { PageModel } from "../model.js";
import type { OutlinedTerm } from "../outline.js";
import { excerptAround, markupOf } from "./excerpt.js";
import { respell } from "./forms.js";
import { History, type ScoredOutline } from "./history.js";
import { findTerms } from "./lexicon.js";
import { isDue, mapPaced, pause } from "./pace.js";
import { hasWords, type Passage, piecesOf, type Place, textOf } from "./passages.js";
import type { Defined, Findings, Source } from "./source.js";
import { isUnlisted } from "./visibility.js";
import { keysOf } from "./words.js";

/** Characters a call: about a screenful, and too few to start more workers on someone's page. */
const BATCH_LENGTH = 1500;
const REMEMBERED_PASSAGES = 20_000;
/** Each definition is stored with its page's title. */
const TITLE_LENGTH = 200;

export interface Tagging {
  fingerprint: string;
  load: () => Promise<PageModel>;
  minScore?: number;
  /** A selector of what no definition may show. */
  ignore?: string;
  /** Hears of terms as they are found, before the whole page is read. */
  onFound: (place: Place) => void;
}

type Found = Place & OutlinedTerm & { score: number };

/** Terms from a model that runs in this browser. */
export class LiveSource implements Source {
  readonly #tagging: Tagging;
  readonly #history = new History(`definienda ${new URL(".", import.meta.url).href}`);
  /** By a passage's text and emphasis, so that whatever a page moves or renders again is not read again. */
  #outlines = new Map<string, ScoredOutline>();
  #page?: string;
  /** Whether the page is read with its emphasis, and how much text it had when the model said so. */
  #isTrusted = false;
  #weighedLength = 0;
  #hasScrolled = false;

  constructor(tagging: Tagging) {
    this.#tagging = tagging;
    addEventListener("scroll", () => (this.#hasScrolled = true), { capture: true, passive: true });
  }

  async find(passages: Passage[], isOutdated: () => boolean): Promise<Findings | undefined> {
    const page = currentPage();
    if (page !== this.#page) await this.#recall(page);
    if (!(await this.#read(passages, isOutdated))) return undefined;

    const here = await this.#describe(passages, page);
    const outlines = new Map<string, ScoredOutline>();
    for (const key of passages.map((passage) => this.#keyOf(passage))) {
      const outline = this.#outlines.get(key);
      if (outline) outlines.set(key, outline);
    }
    if (this.#outlines.size > outlines.size + REMEMBERED_PASSAGES)
      this.#outlines = new Map(outlines);
    if (page === currentPage()) {
      const reading = { model: this.#tagging.fingerprint, isTrusted: this.#isTrusted, outlines };
      const entries = await worthCarrying(here, passages);
      await this.#history.record({ page, entries, isUnlisted: isUnlisted() }, reading);
    }
    // The reader may have been on this page under another address.
    const own = new Set(here.map(({ entry }) => entry.definition.html));
    const others = await this.#history.entriesBesides(page, isUnlisted());
    return { here, elsewhere: others.filter(({ definition }) => !own.has(definition.html)) };
  }

  async #recall(page: string): Promise<void> {
    this.#page = page;
    this.#weighedLength = 0;
    const reading = await this.#history.reading(page);
    if (reading?.model !== this.#tagging.fingerprint) return;
    this.#isTrusted = !!reading.isTrusted;
    for (const [key, outline] of reading.outlines ?? []) this.#outlines.set(key, outline);
  }

  #inputOf({ text, emphasis, marked }: Passage) {
    return { text, marked, emphasis: this.#isTrusted ? emphasis : undefined };
  }

  #keyOf({ text, emphasis, marked }: Passage): string {
    return [this.#isTrusted, emphasis, marked, text].join(" ");
  }

  readonly #outlineOf = (passage: Passage) => this.#outlines.get(this.#keyOf(passage));

  /** Runs the model on new passages, those nearest the screen first. Tells whether it read all. */
  async #read(passages: Passage[], isOutdated: () => boolean): Promise<boolean> {
    const { load, minScore, onFound } = this.#tagging;
    const isUnread = (passage: Passage) =>
      !this.#outlineOf(passage) && (hasWords(passage) || !!passage.marked?.length);
    if (!passages.some(isUnread)) return true;
    await mapPaced(passages, (passage) => this.#placesIn(passage).map(onFound));
    const model = await load();
    // Once for a page, unless most of it came later.
    const pageLength = passages.reduce((sum, { text }) => sum + text.length, 0);
    if (pageLength > 2 * this.#weighedLength) {
      this.#weighedLength = pageLength;
      this.#isTrusted = await model.trusts(passages);
    }

    let unread = passages.filter(isUnread);
    this.#hasScrolled = true;
    do {
      if (this.#hasScrolled) {
        this.#hasScrolled = false;
        unread = await nearestFirst(unread);
      }
      let length = 0;
      const full = unread.findIndex(({ text }) => (length += text.length) > BATCH_LENGTH);
      const batch = unread.splice(0, full + 1 || Infinity);
      const inputs = new Map(
        batch.filter(isUnread).map((passage) => [this.#keyOf(passage), this.#inputOf(passage)]),
      );
      const blocks = [...inputs.values()];
      const spans = blocks.length > 0 ? await model.tagBlocks(blocks, minScore) : [];
      const outlines = await model.outline(blocks, spans);
      [...inputs.keys()].forEach((key, index) => {
        const [outline, scores] = [outlines[index], spans[index]?.map(({ score }) => score) ?? []];
        if (outline) this.#outlines.set(key, { ...outline, scores });
      });
      await mapPaced(
        batch.flatMap((passage) => this.#placesIn(passage)),
        onFound,
      );
    } while (unread.length > 0 && !isOutdated());
    return unread.length === 0;
  }

  /** Code stands in a passage as a formula, which keeps its sentence whole. Only an author makes it a term. */
  #placesIn(passage: Passage): Found[] {
    const { terms = [], scores = [] } = this.#outlineOf(passage) ?? {};
    return terms
      .map((term) => ({ ...term, passage, score: scores[term.found ?? -1] ?? 1 }))
      .filter((place) => place.found === null || (!passage.isHeading && !hasCode(place)));
  }

  /** The author's terms, and of the model's those that are new to their section. */
  async #definitionsIn(passages: Passage[]): Promise<Found[][]> {
    const keyOf = (place: Place) => [place.passage.section, ...keysOf(textOf(place))].join(" ");
    const places = await mapPaced(passages, (passage) => this.#placesIn(passage));
    const defined = new Set(
      await mapPaced(
        places.flat().filter(({ found }) => found === null),
        keyOf,
      ),
    );
    const isNew = (key: string) => !defined.has(key) && !!defined.add(key);
    return mapPaced(places, (own) =>
      own.filter((place) => place.found === null || isNew(keyOf(place))),
    );
  }

  async #describe(passages: Passage[], page: string): Promise<Defined[]> {
    const here: Defined[] = [];
    const counts = new Map<string, number>();
    for (const [index, places] of (await this.#definitionsIn(passages)).entries()) {
      for (const place of places) {
        if (isDue()) await pause();
        const term = textOf(place);
        const slug = (term.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? []).join("-");
        const count = (counts.get(slug) ?? 0) + 1;
        counts.set(slug, count);
        const fragment = page.includes("#") ? "" : `#term-${slug}${count > 1 ? `-${count}` : ""}`;
        const url = new URL(page + fragment).href;
        const { passage, start, end, score } = place;
        const excerpt = excerptAround(place.sentence, index, {
          passages,
          outlineOf: this.#outlineOf,
          ignore: this.#tagging.ignore,
        });
        const definition = {
          text: "",
          ...excerpt,
          url,
          title: document.title.slice(0, TITLE_LENGTH),
        };
        // Rust has seen only the stand-ins for formulas and code.
        const forms = hasCode(place)
          ? undefined
          : respell(place.forms, passage.text.slice(start, end), term);
        here.push({
          passage,
          start,
          end,
          score,
          entry: { term, html: markupOf(place), forms, definition },
        });
      }
    }
    return here;
  }
}

function hasCode(place: Place): boolean {
  return piecesOf(place).some(({ kind }) => kind === "code");
}

/** A fragment is part of the page's address where a router keeps its path there. */
function currentPage(): string {
  return location.href.replace(/#(?!!?\/).*/, "");
}

/** A word that the page used before defining it is an everyday one, and stays on that page. */
async function worthCarrying(here: Defined[], passages: Passage[]): Promise<Entry[]> {
  const entries = here.map(({ entry }) => entry);
  const firstUses = new Map<Entry | undefined, Passage>();
  for (const {
    entries: [entry],
    passage,
  } of await findTerms(passages, entries)) {
    if (!firstUses.has(entry)) firstUses.set(entry, passage);
  }
  const isEveryday = ({ entry, passage }: Defined) =>
    /^\p{L}+$/u.test(entry.term) && (firstUses.get(entry) ?? passage).section < passage.section;
  return here.filter((defined) => !isEveryday(defined)).map(({ entry }) => entry);
}

async function nearestFirst(passages: Passage[]): Promise<Passage[]> {
  const measured = await mapPaced(passages, (passage) => {
    const { top, bottom, height } = passage.block.getBoundingClientRect();
    const distance = height > 0 ? Math.max(0, top - innerHeight, -bottom) : Number.MAX_VALUE;
    return { passage, distance };
  });
  return measured.sort((a, b) => a.distance - b.distance).map(({ passage }) => passage);
}
