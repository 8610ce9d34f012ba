// Taking a document through the model, with what is near the screen first.

import { cut, type Part } from "../../pkg/src/passages.js";
import {
  answersOf,
  type Input,
  type Job,
  keyOf,
  remembering,
  type Tag,
} from "../../pkg/src/prose.js";
import type { Span } from "../../pkg/src/types.js";
import type { Entry } from "./entries.js";
import type { Glyphs } from "./pdf/glyphs.js";
import type { View } from "./view.js";

/** Characters a call: enough to keep several workers busy. */
const BATCH_LENGTH = 8000;
/** The glossary of a book takes a while, so it gets no more than this share of the time. */
const GLOSSARY_SHARE = 0.1;
const GLOSSARY_PAUSE_MS = 500;

export interface Listener {
  signal: AbortSignal;
  onProgress: (what: string, share: number) => void;
  /** Hears of all the entries so far. */
  onEntries: (entries: Entry[]) => void;
}

export class Reading {
  readonly #job: Job<never, Entry>;
  readonly #tag: Tag;
  readonly #view: View;
  readonly #listener: Listener;
  readonly #known = new Map<string, Span[]>();

  constructor(job: Job<never, Entry>, model: Tag, view: View, listener: Listener) {
    [this.#job, this.#view, this.#listener] = [job, view, listener];
    this.#tag = remembering(async (inputs) => {
      // The extension's model would be woken for nothing.
      const found = inputs.length > 0 ? await model(inputs) : [];
      listener.signal.throwIfAborted();
      return found;
    }, this.#known);
  }

  /**
   * Gives Rust the pages of a PDF, and reads each by itself as soon as it is on the screen. If many
   * have no text, tells how many.
   */
  async layOut(glyphs: Glyphs): Promise<number | undefined> {
    const unread = new Set(Array.from({ length: glyphs.pageCount }, (_, index) => index + 1));
    const previews = new Map<number, Entry[]>();
    for (const next of unread) {
      while (unread.has(next)) {
        const shown = this.#view.visible().find((number) => !previews.has(number));
        const number = shown ?? next;
        if (unread.delete(number)) await this.#job.addPage(number, ...(await glyphs.of(number)));
        this.#listener.signal.throwIfAborted();
        this.#listener.onProgress("Reading the pages", 1 - unread.size / glyphs.pageCount);
        if (!shown) continue;
        await this.#job.layOut([shown]);
        await this.#learn(await this.#parts());
        previews.set(shown, await this.#job.glossary());
        this.#listener.onEntries([...previews.values()].flat());
      }
    }
    return (await this.#job.layOut(null))?.[0];
  }

  async read(): Promise<Entry[]> {
    const { onProgress, onEntries } = this.#listener;
    onProgress("Finding terms", 0);
    const parts = await this.#parts();
    const isKnown = (part: Part) => this.#known.has(keyOf(part));
    // The parts of one input must be learnt in order.
    const isWhole = ({ offset }: Part) => offset === 0;
    await this.#learn(parts.filter((part) => isWhole(part) && isKnown(part)));
    const unread = parts.filter((part) => !isWhole(part) || !isKnown(part));
    let due = 0;
    while (unread.length > 0) {
      const [here = 0] = this.#view.visible();
      // A reader goes on downwards.
      const distance = ({ node = 0 }: Input) => (node < here ? 3 * (here - node) : node - here);
      unread.sort((one, other) => distance(one) - distance(other));
      let length = 0;
      const full = unread.findIndex(({ text }) => (length += text.length) > BATCH_LENGTH);
      await this.#learn(unread.splice(0, full + 1 || Infinity));
      onProgress("Finding terms", 1 - unread.length / parts.length);
      const started = performance.now();
      if (unread.length === 0 || started < due) continue;
      onEntries(await this.#job.glossary());
      due = started + GLOSSARY_PAUSE_MS + (performance.now() - started) / GLOSSARY_SHARE;
    }
    return this.#job.glossary();
  }

  /** What may define a term. Plain text is one input, which is cut at empty lines. */
  async #parts(): Promise<(Part & Input)[]> {
    const { inputs } = await this.#job.start(this.#tag);
    return inputs.flatMap((input, index) => {
      const { node } = input;
      return node === undefined ? [] : cut(input, index).map((part) => ({ ...part, node }));
    });
  }

  async #learn(parts: Part[]): Promise<void> {
    await this.#job.learn(answersOf(parts, await this.#tag(parts)));
  }
}
