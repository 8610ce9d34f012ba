// Having the model read a page, and Rust choose its terms. What was read before is not read again.

import type { Definition, Notation, Term } from "../cards/terms.js";
import { divide } from "../passages.js";
import {
  type GlossaryModel,
  type Input,
  type Job,
  keyOf,
  Prose,
  settingsOf,
  type Tag,
} from "../prose.js";
import { locateProse } from "../runtime.js";
import type { Span } from "../types.js";
import type { Extent, Mirror } from "./mirror.js";
import { mapPaced } from "./pace.js";

/** Characters a call: about a screenful, and too few to start more workers on someone's page. */
const BATCH_LENGTH = 1500;
const REMEMBERED_PASSAGES = 20_000;

export interface Tagging {
  /** Differs between two models or settings that could give different spans. */
  fingerprint: string;
  manifest: Uint8Array;
  load: () => Promise<Pick<GlossaryModel, "tagForGlossary">>;
  minScore?: number;
}

/** A term as terms.json would have it. */
export interface PageTerm extends Term {
  definitions: PageDefinition[];
}

/** It has no `url` yet. */
interface PageDefinition extends Definition {
  anchor: string;
  place: Extent | null;
  /** Among all definitions of the page. */
  order: number;
  /** Another page's definition with a higher `rank` than this takes its uses. */
  outrankedAbove: number;
}

export type PageNotation = Notation<{ place: Extent | null }>;

/** What is known of a page. The first release stored only `model`, and spans in another form. */
export interface Reading {
  /** The fingerprint that it holds for. */
  model: string;
  /** By an input's key. */
  found?: Map<string, Span[]>;
  /** The terms and symbols of the mirror that had this digest. */
  glossary?: { digest?: string; terms: PageTerm[]; notation: PageNotation };
}

export interface View {
  mirror: Mirror;
  /** Of its prose. */
  length: number;
  isOutdated: () => boolean;
  /** Hears of terms as they are found, before the whole page is read. */
  onFound: (extent: Extent) => void;
}

export class PageReader {
  readonly #tagging: Tagging;
  readonly #prose = new Prose(locateProse());
  /** Of all pages, so that whatever an application moves or renders again is not read again. */
  #found = new Map<string, Span[]>();
  /** Whether the page is read with its emphasis, and its length and sample when that was decided. */
  #trust?: { isTrusted?: boolean; length: number; sample: Input[] };
  #last?: Reading;
  #hasScrolled = false;

  constructor(tagging: Tagging) {
    this.#tagging = tagging;
    addEventListener("scroll", () => (this.#hasScrolled = true), { capture: true, passive: true });
  }

  /** Turns to another page, with what was stored of it. */
  recall(stored?: Reading): void {
    this.#last = stored?.model === this.#tagging.fingerprint ? stored : undefined;
    this.#trust = undefined;
    for (const [key, spans] of this.#last?.found ?? []) this.#found.set(key, spans);
  }

  /** Gives up, with nothing, if it has more to read and the page has changed. */
  async read(view: View): Promise<Reading | undefined> {
    const { fingerprint: model, manifest, minScore, load } = this.#tagging;
    const { mirror, length } = view;
    if (length === 0) return { model };
    if (this.#last?.glossary?.digest === mirror.digest) return this.#last;
    // Nothing is downloaded before the reader has agreed to the model.
    if (this.#found.size === 0) await load();

    const matches = JSON.stringify(await mirror.matches(await this.#prose.selectors()));
    const digest = view.isOutdated() ? undefined : mirror.digest;
    // Once for a page, unless most of it came later.
    if (!this.#trust || length > 2 * this.#trust.length) this.#trust = { length, sample: [] };
    const trust = this.#trust;
    return this.#prose.withJob(
      ["Page", mirror.lines.join("\n"), matches, mirror.language],
      { ...settingsOf(manifest, minScore), isTrusted: trust.isTrusted },
      async (job: Job<Extent, PageTerm>) => {
        const { inputs, isTrusted } = await job.start((sample) => {
          trust.sample.push(...sample);
          return this.#tag(sample);
        });
        trust.isTrusted = isTrusted;
        if (!(await this.#answer(job, inputs, view))) return undefined;
        const found = new Map(
          [...trust.sample, ...inputs].map((input) => [keyOf(input), this.#spansOf(input)]),
        );
        if (this.#found.size > found.size + REMEMBERED_PASSAGES) this.#found = new Map(found);
        const [terms, notation] = [await job.glossary(), await job.notation<PageNotation>()];
        const glossary = { digest, terms, notation };
        return (this.#last = { model, found, glossary });
      },
    );
  }

  dispose(): void {
    this.#prose.dispose();
  }

  /** Runs the model on new inputs, those nearest the screen first. Tells whether it read all. */
  async #answer(job: Job<Extent, PageTerm>, inputs: Input[], view: View) {
    type Numbered = [index: number, input: Input];
    const tell = (read: Numbered[]) =>
      job.learn(read.map(([index, input]) => [index, this.#spansOf(input)]));
    const all = [...inputs.entries()];
    let unread = all.filter(([, input]) => !this.#isRead(input));
    const known = await tell(all.filter(([, input]) => this.#isRead(input)));
    if (unread.length === 0) return true;
    await mapPaced(known, view.onFound);

    this.#hasScrolled = true;
    do {
      if (this.#hasScrolled) {
        this.#hasScrolled = false;
        unread = await nearestFirst(unread, ([, { node }]) => view.mirror.elementAt(node));
      }
      let length = 0;
      const full = unread.findIndex(([, { text }]) => (length += text.length) > BATCH_LENGTH);
      const batch = unread.splice(0, full + 1 || Infinity);
      await this.#tag(batch.map(([, input]) => input));
      await mapPaced(await tell(batch), view.onFound);
    } while (unread.length > 0 && !view.isOutdated());
    return unread.length === 0;
  }

  readonly #tag: Tag = async (inputs) => {
    const fresh = inputs.filter((input) => !this.#isRead(input));
    const unread = [...new Map(fresh.map((input) => [keyOf(input), input])).values()];
    for (const batch of divide(unread, BATCH_LENGTH)) {
      const model = await this.#tagging.load();
      const found = await model.tagForGlossary(batch, this.#tagging.minScore);
      batch.forEach((input, index) => this.#found.set(keyOf(input), found[index] ?? []));
    }
    return inputs.map((input) => this.#spansOf(input));
  };

  #isRead(input: Input): boolean {
    return this.#found.has(keyOf(input));
  }

  #spansOf(input: Input): Span[] {
    return this.#found.get(keyOf(input)) ?? [];
  }
}

async function nearestFirst<T>(items: T[], elementOf: (item: T) => Element | null | undefined) {
  const measured = await mapPaced(items, (item) => {
    const { top, bottom, height } = elementOf(item)?.getBoundingClientRect() ?? new DOMRect();
    const distance = height > 0 ? Math.max(0, top - innerHeight, -bottom) : Number.MAX_VALUE;
    return { item, distance };
  });
  return measured.sort((a, b) => a.distance - b.distance).map(({ item }) => item);
}
