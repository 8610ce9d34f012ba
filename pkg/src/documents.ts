// A caller's source on its way through Rust's readers and the model.

import { DefiniendaError } from "./errors.js";
import { divide, lengthOf, type Part, type Passage } from "./passages.js";
import { answersOf, type Job, Prose, remembering, type Settings, type Tag } from "./prose.js";
import { locateProse, locateReaders } from "./runtime.js";
import type { GlossaryEntry, GlossaryOptions, Span } from "./types.js";

/** Characters between two reports of progress: enough to keep several workers busy. */
const BATCH_LENGTH = 8000;

type SourceJob = Job<Omit<Span, "text">, GlossaryEntry>;

/** What is needed of a model for one call. */
export interface Reading extends Pick<GlossaryOptions, "onProgress"> {
  settings: Settings;
  tag: Tag;
  /** Parts a text where that changes no result. */
  cut: (passage: Passage, index: number) => Part[];
}

export class Documents {
  /** Plain text needs only the smaller of the two files. */
  readonly #prose = new Prose(locateProse());
  readonly #readers = new Prose(locateReaders());

  tag(source: Passage, from: unknown, reading: Reading): Promise<Span[]> {
    return this.#open(source, from, reading, (job) => read(job, source, from, reading));
  }

  glossary(source: Passage, from: unknown, reading: Reading): Promise<GlossaryEntry[]> {
    return this.#open(source, from, reading, async (job) => {
      await read(job, source, from, reading);
      return job.glossary();
    });
  }

  async format(entries: unknown, format: unknown): Promise<string> {
    if (!Array.isArray(entries) || !entries.every(isEntry)) {
      throw new DefiniendaError("input", "entries must be an array as glossary gives it");
    }
    return this.#readers.export(entries, String(format));
  }

  dispose(): void {
    this.#prose.dispose();
    this.#readers.dispose();
  }

  async #open<T>(
    { text, emphasis }: Passage,
    from: unknown,
    { settings }: Reading,
    work: (job: SourceJob) => Promise<T>,
  ): Promise<T> {
    if (typeof from !== "string") throw new DefiniendaError("input", "from must be a string");
    if (emphasis && from !== "text") {
      throw new DefiniendaError("input", `emphasis is for plain text, and ${from} brings its own`);
    }
    const prose = from === "text" ? this.#prose : this.#readers;
    return prose.withJob(["Source", text, from, JSON.stringify(emphasis ?? null)], settings, work);
  }
}

function isEntry(entry: unknown): entry is Record<string, unknown> {
  const { term, meaning } = Object(entry) as Record<string, unknown>;
  return typeof term === "string" && typeof meaning === "string";
}

async function read(job: SourceJob, source: Passage, from: unknown, reading: Reading) {
  const tag = remembering(reading.tag);
  const { inputs } = await job.start(tag);
  const parts = inputs.flatMap((input, index) =>
    from === "text" ? reading.cut(input, index) : { ...input, index, offset: 0 },
  );
  const [all, total]: [Span[][], number] = [[], lengthOf(parts)];
  let done = 0;
  for (const batch of reading.onProgress ? divide(parts, BATCH_LENGTH) : [parts]) {
    const answers = answersOf(batch, await tag(batch));
    const spans = (await job.learn(answers)).map(({ start, end, term, label, score }) => {
      return { start, end, text: source.text.slice(start, end), term, label, score };
    });
    all.push(spans);
    done += lengthOf(batch);
    reading.onProgress?.({ done, total, spans });
  }
  return all.flat();
}
