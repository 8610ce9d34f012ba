import { shippedFiles } from "definienda-model";
import { resolveUrl } from "definienda-platform";
import { unlessAborted } from "./abort.js";
import { chooseDevice } from "./device.js";
import { DefiniendaError, messageOf } from "./errors.js";
import { locateManifest } from "./manifest.js";
import type { Block, Outline } from "./outline.js";
import { packaged } from "./packaged.js";
import { checkPassages, checkText, cut, type Passage, reassemble } from "./passages.js";
import { Pool } from "./pool.js";
import type { Found, ModelInfo, ModelSource } from "./protocol.js";
import { Runner } from "./runner.js";
import type {
  Device,
  Entity,
  Keyphrase,
  Label,
  LoadOptions,
  Model,
  Relation,
  Span,
  TagOptions,
} from "./types.js";

/** Fetches a model, or takes it from the browser's cache, and starts it in a worker. */
export async function load(options: LoadOptions = {}): Promise<Model> {
  const { model, device = "auto", onProgress, signal } = options;
  const runner = new Runner(locate(model), await unlessAborted(chooseDevice(device), signal));
  try {
    return new WorkerModel(runner, await unlessAborted(runner.start(onProgress), signal));
  } catch (error) {
    runner.dispose();
    if (error instanceof DefiniendaError || signal?.aborted) throw error;
    // A browser may have WebAssembly turned off, or refuse to make a worker at all.
    throw new DefiniendaError("runtime", messageOf(error));
  }
}

function locate(model: LoadOptions["model"] | null): ModelSource {
  model ??= "default";
  if (model === "default" || model === "light") {
    const fileUrls = shippedFiles((url) => packaged(url).href)[model];
    return { manifestUrl: fileUrls["manifest.json"], fileUrls };
  }
  if (isFileList(model)) return { files: new Map(model.map((file) => [file.name, file])) };
  try {
    return { manifestUrl: locateManifest(resolveUrl(model)).href };
  } catch {
    const message = `model must be a URL or an array of files, not ${JSON.stringify(model)}`;
    throw new DefiniendaError("input", message);
  }
}

function isFileList(model: unknown): model is readonly File[] {
  return Array.isArray(model) && model.every((file) => file instanceof File);
}

/** What the widget asks of a model, beside what the package offers. */
export interface PageModel extends Model {
  /** Whether a page is to be read with its emphasis. */
  trusts(blocks: readonly Passage[]): Promise<boolean>;
  /** As `tag`, but gives only terms, and of the emphasis only what stands out counts. */
  tagBlocks(blocks: readonly Passage[], minScore?: number): Promise<Span[][]>;
  /** The sentences and terms of blocks, given the spans of each. */
  outline(blocks: readonly Block[], spans: readonly Span[][]): Promise<Outline[]>;
}

class WorkerModel implements PageModel {
  readonly task: string;
  readonly labels: readonly string[];
  readonly entityLabels: readonly string[];
  readonly #readsByParagraph: boolean;
  readonly #runner: Runner;
  readonly #pool: Pool;

  constructor(runner: Runner, { task, labels, entityLabels, readsByParagraph }: ModelInfo) {
    this.#readsByParagraph = readsByParagraph;
    this.#runner = runner;
    this.#pool = new Pool(runner);
    this.task = task;
    this.labels = labels;
    this.entityLabels = entityLabels;
  }

  get device(): Device {
    return this.#runner.device;
  }

  tag(text: string, options?: TagOptions): Promise<Span[]>;
  tag(texts: readonly string[], options?: TagOptions): Promise<Span[][]>;
  async tag(
    input: unknown,
    { minScore, signal, emphasis, from }: TagOptions & { emphasis?: unknown; from?: unknown } = {},
  ): Promise<Span[] | Span[][]> {
    const isBatch = Array.isArray(input);
    checkMinScore(minScore);
    const passages = isBatch ? checkPassages(input, emphasis) : checkPassages([input], [emphasis]);
    const syntax = from ?? "text";
    const results = await (syntax === "text"
      ? this.#tagTexts(passages, { minScore, signal })
      : this.#tagDocuments(passages, syntax, { minScore, signal }));
    return isBatch ? results : (results[0] ?? []);
  }

  async #tagTexts(passages: Passage[], { minScore, signal }: TagOptions): Promise<Span[][]> {
    const parts = passages.flatMap((passage, index) =>
      this.#readsByParagraph ? cut(passage, index) : { ...passage, index, offset: 0 },
    );
    const send = tagging({ minScore }, signal);
    return reassemble(parts, await this.#pool.share(parts, send, signal), passages.length);
  }

  /** A document is never cut, since its markup may span any part of it. */
  async #tagDocuments(
    sources: Passage[],
    from: unknown,
    { minScore, signal }: TagOptions,
  ): Promise<Span[][]> {
    if (typeof from !== "string") throw new DefiniendaError("input", "from must be a string");
    if (sources.some(({ emphasis }) => emphasis)) {
      throw new DefiniendaError("input", `emphasis is for plain text, and ${from} brings its own`);
    }
    const send = (runner: Runner, share: readonly Passage[]) =>
      runner.run({ method: "tagDocuments", texts: textsOf(share), from, minScore }, signal);
    return this.#pool.share(sources, send, signal);
  }

  outline(blocks: readonly Block[], spans: readonly Span[][]): Promise<Outline[]> {
    const terms = blocks.map(({ marked = [] }, index) => [
      marked,
      (spans[index] ?? []).map(({ start, end }) => [start, end]),
    ]);
    return this.#runner.run({
      method: "outline",
      blocks: textsOf(blocks),
      termsJson: JSON.stringify(terms),
    });
  }

  trusts(blocks: readonly Passage[]): Promise<boolean> {
    return this.#runner.run({
      method: "trusts",
      blocks: textsOf(blocks),
      emphasisJson: emphasisJsonOf(blocks),
    });
  }

  async tagBlocks(blocks: readonly Passage[], minScore?: number): Promise<Span[][]> {
    checkMinScore(minScore);
    const found = await this.#pool.share(blocks, tagging({ areBlocks: true, minScore }));
    // A model may also mark a term's definition, or other things.
    const isTerm = ({ label }: Span) => label === "TERM" || !this.labels.includes("TERM");
    return found.map((spans) => spans.filter(isTerm));
  }

  classify(text: string, options?: TagOptions): Promise<Label[]>;
  classify(texts: readonly string[], options?: TagOptions): Promise<Label[][]>;
  classify(input: unknown, options?: TagOptions): Promise<Label[] | Label[][]> {
    return this.#find("classify", input, options);
  }

  keyphrases(text: string, options?: TagOptions): Promise<Keyphrase[]>;
  keyphrases(texts: readonly string[], options?: TagOptions): Promise<Keyphrase[][]>;
  keyphrases(input: unknown, options?: TagOptions): Promise<Keyphrase[] | Keyphrase[][]> {
    return this.#find("keyphrases", input, options);
  }

  async relate(
    text: string,
    entities: readonly Entity[],
    { minScore, signal }: TagOptions = {},
  ): Promise<Relation[]> {
    checkMinScore(minScore);
    if (!Array.isArray(entities)) throw new DefiniendaError("input", "entities must be an array");
    const entitiesJson = JSON.stringify(entities, ["start", "end", "label"]);
    return this.#runner.run(
      { method: "relate", text: checkText(text), entitiesJson, minScore },
      signal,
    );
  }

  async nearMisses(text: string, { signal }: TagOptions = {}): Promise<Span[]> {
    return this.#runner.run({ method: "nearMisses", text: checkText(text) }, signal);
  }

  dispose(): void {
    this.#pool.dispose();
  }

  async #find<Method extends keyof Found>(
    method: Method,
    input: unknown,
    { minScore, signal }: TagOptions = {},
  ): Promise<Found[Method][] | Found[Method][][]> {
    const isBatch = Array.isArray(input);
    checkMinScore(minScore);
    const results = await this.#pool.share(
      checkPassages(isBatch ? input : [input], undefined),
      (runner, share) =>
        runner.run({ method, texts: textsOf(share), minScore }, signal) as Promise<
          Found[Method][][]
        >,
      signal,
    );
    return isBatch ? results : (results[0] ?? []);
  }
}

function tagging(settings: { areBlocks?: boolean; minScore?: number }, signal?: AbortSignal) {
  return (runner: Runner, share: readonly Passage[]) =>
    runner.run(
      { method: "tag", texts: textsOf(share), emphasisJson: emphasisJsonOf(share), ...settings },
      signal,
    );
}

function emphasisJsonOf(passages: readonly Passage[]): string {
  return JSON.stringify(passages.map(({ emphasis }) => emphasis));
}

function textsOf(passages: readonly Passage[]): string[] {
  return passages.map(({ text }) => text);
}

function checkMinScore(minScore: unknown = 0): void {
  if (typeof minScore === "number" && minScore >= 0 && minScore <= 1) return;
  throw new DefiniendaError("input", "minScore must be a number from 0 to 1");
}
