// Asking Rust about documents and words, in a worker that has no model. prose/web is the other side.

import { Connection } from "./connection.js";
import { DefiniendaError } from "./errors.js";
import { packaged } from "./packaged.js";
import { type Part, type Passage, wellFormed } from "./passages.js";
import type { ProseRequest } from "./protocol.js";
import type { Runtime } from "./runtime.js";
import type { GlossaryEntry, Model, Span } from "./types.js";

/** What Rust needs to know of a model. */
export interface Settings {
  labels: string[];
  readsEmphasis: boolean;
  minScore: number;
  /** Whether the author's emphasis is to be read, if that is known already. */
  isTrusted?: boolean;
}

/** A text for the model to read. */
export interface Input extends Passage {
  /** On a page, the index of the mirrored node that it starts in. In the reader, its page or paragraph. */
  node?: number;
}

/** Until `isTrusted` is known, the inputs are a sample. Then they are all of the prose. */
export interface Question {
  inputs: Input[];
  isTrusted?: boolean;
}

/** The index of an input of the last question, and spans of that. */
export type Answer = [input: number, spans: Span[]];

/** Gives spans at any score, since the rest of a document may speak for one. */
export type Tag = (inputs: Input[]) => Promise<Span[][]>;

/** What `load` gives, with the parts that only the widget and the reader use. */
export interface GlossaryModel extends Model {
  /**
   * Also gives the spans of the side heads, from which Rust makes symbols.
   * A `minScore` below the model's own only turns its gate off.
   */
  readonly tagForGlossary: (inputs: Input[], minScore?: number) => ReturnType<Tag>;
  readonly manifest: Uint8Array;
  /** Starts fewer workers, each of which has a copy of the model. */
  saveMemory(isSaving: boolean): void;
}

/** The fields of an entry that go into a file. */
const WRITTEN = ["kind", "term", "meaning", "abbreviation", "definition"] as const;

type Written = Partial<Record<keyof GlossaryEntry, unknown>>;

type Send = <T>(call: ProseRequest["call"], ...args: ProseRequest["args"]) => Promise<T>;

export function settingsOf(manifest: Uint8Array, minScore?: number): Settings {
  const { labels, emphasis, min_score } = JSON.parse(new TextDecoder().decode(manifest)) as {
    labels: string[];
    emphasis?: boolean;
    min_score: number;
  };
  return { labels, readsEmphasis: !!emphasis, minScore: minScore ?? min_score };
}

/** The same for two inputs that give the same spans. */
export function keyOf({ text, emphasis }: Passage): string {
  return `${emphasis?.join() ?? "-"} ${text}`;
}

/** Asks `tag` only about the inputs that are not in `known`, and adds those to it. */
export function remembering(tag: Tag, known = new Map<string, Span[]>()): Tag {
  return async (inputs) => {
    const unread = inputs.filter((input) => !known.has(keyOf(input)));
    const found = await tag(unread);
    unread.forEach((input, index) => known.set(keyOf(input), found[index] ?? []));
    return inputs.map((input) => known.get(keyOf(input)) ?? []);
  };
}

/** From the spans of each part, counted in that, to spans in its input. */
export function answersOf(parts: Part[], found: Span[][]): Answer[] {
  return parts.map(({ index, offset }, part) => {
    const move = (span: Span) => ({ ...span, start: offset + span.start, end: offset + span.end });
    return [index, (found[part] ?? []).map(move)];
  });
}

/** Starts its worker when it is first asked, and again after a crash. */
export class Prose {
  readonly #runtime: Runtime;
  #connection?: Connection;
  #lastTurn: Promise<unknown> = Promise.resolve();
  #lastJob = 0;
  #disposal?: DefiniendaError;

  constructor(runtime: Runtime) {
    this.#runtime = runtime;
  }

  /** Those whose matches a page's job must be given. */
  async selectors(): Promise<string[]> {
    return this.#channel()("selectors");
  }

  /** The text of a glossary's file. Only readers.wasm writes them. */
  async export(entries: Written[], format: string): Promise<string> {
    const textOf = (value: unknown) => (typeof value === "string" ? wellFormed(value) : null);
    const written = entries.map((entry) =>
      Object.fromEntries(WRITTEN.map((name) => [name, textOf(entry[name])])),
    );
    return this.#channel()("_export", JSON.stringify(written), format);
  }

  /** `Found` is what the job gives for answers, and `Glossary` what it gives in the end. */
  async withJob<Found, Glossary, Result>(
    [kind, ...args]: [kind: "Page" | "Paper" | "Source", string, string, string],
    settings: Settings,
    work: (job: Job<Found, Glossary>) => Promise<Result>,
  ): Promise<Result> {
    const send = this.#channel();
    await send(kind, ...args, JSON.stringify(settings));
    try {
      return await work(new Job(send));
    } finally {
      send("free").catch(() => undefined);
    }
  }

  dispose(): void {
    this.#disposal ??= new DefiniendaError("disposed", "the model was disposed");
    this.#connection?.close(this.#disposal);
  }

  /** A job stays with one worker, and fails with it. */
  #channel(): Send {
    if (this.#disposal) throw this.#disposal;
    if (!this.#connection?.isOpen)
      this.#connection = new Connection(packaged(this.#runtime.script));
    const [connection, job] = [this.#connection, ++this.#lastJob];
    const wasmUrl = packaged(this.#runtime.wasm).href;
    return async <T>(call: ProseRequest["call"], ...args: ProseRequest["args"]) => {
      const turn = this.#lastTurn.then(() =>
        connection.request({ method: "prose", wasmUrl, job, call, args }),
      );
      this.#lastTurn = Promise.allSettled([turn]);
      return JSON.parse(await turn) as T;
    };
  }
}

/** One document or page on its way through a model. */
export class Job<Found, Glossary> {
  readonly #send: Send;

  constructor(send: Send) {
    this.#send = send;
  }

  /** Has samples read until Rust has decided about the emphasis, and gives all that is to be read. */
  async start(tag: Tag): Promise<Question> {
    for (;;) {
      const question = await this.#send<Question>("ask");
      if (question.isTrusted !== undefined) return question;
      await this.learn([...(await tag(question.inputs)).entries()]);
    }
  }

  learn(answers: Answer[]): Promise<Found[]> {
    return this.#send("learn", JSON.stringify(answers));
  }

  glossary(): Promise<Glossary[]> {
    return this.#send("glossary");
  }

  /** Of a page. */
  notation<Notation>(): Promise<Notation> {
    return this.#send("notation");
  }

  // The rest are of a paper, and prose/web/src/paper.rs describes them.

  addPage(number: number, fonts: string[], glyphs: Float32Array): Promise<null> {
    return this.#send("addPage", JSON.stringify([number, fonts]), glyphs);
  }

  layOut(pages: number[] | null): Promise<[blank: number, all: number] | null> {
    return this.#send("layOut", JSON.stringify(pages));
  }

  article<Paragraph>(): Promise<Paragraph[]> {
    return this.#send("article");
  }
}
