import { shippedFiles } from "definienda-model";
import { resolveUrl } from "definienda-platform";
import { unlessAborted } from "./abort.js";
import { chooseDevice } from "./device.js";
import { Documents, type Reading } from "./documents.js";
import { DefiniendaError, messageOf } from "./errors.js";
import { locateManifest } from "./manifest.js";
import { packaged } from "./packaged.js";
import { checkPassages, checkText, cut, type Part, type Passage, reassemble } from "./passages.js";
import { MAX_WORKERS, Pool } from "./pool.js";
import { type GlossaryModel, settingsOf } from "./prose.js";
import type { Found, ModelInfo, ModelSource } from "./protocol.js";
import { Runner } from "./runner.js";
import type {
  Device,
  Entity,
  GlossaryEntry,
  GlossaryFormat,
  GlossaryOptions,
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

class WorkerModel implements GlossaryModel {
  readonly task: string;
  readonly labels: readonly string[];
  readonly entityLabels: readonly string[];
  readonly manifest: Uint8Array;
  readonly #ownMinScore: number;
  readonly #readsByParagraph: boolean;
  readonly #runner: Runner;
  readonly #pool: Pool;
  readonly #documents = new Documents();

  constructor(
    runner: Runner,
    { task, labels, entityLabels, readsByParagraph, manifest }: ModelInfo,
  ) {
    this.manifest = manifest;
    this.#ownMinScore = settingsOf(manifest).minScore;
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
    options: TagOptions & { emphasis?: unknown; from?: unknown } = {},
  ): Promise<Span[] | Span[][]> {
    const { minScore, gate, signal, emphasis, from } = options;
    const isBatch = Array.isArray(input);
    checkMinScore(minScore);
    const passages = isBatch ? checkPassages(input, emphasis) : checkPassages([input], [emphasis]);
    let results: Span[][] = [];
    if ((from ?? "text") === "text") {
      results = await this.#tagTexts(passages, { minScore, signal, gate: this.#isGated(options) });
    } else {
      const reading = this.#reading({ minScore, gate, signal });
      for (const source of passages) {
        results.push(await unlessAborted(this.#documents.tag(source, from, reading), signal));
      }
    }
    return isBatch ? results : (results[0] ?? []);
  }

  async glossary(source: string, options: GlossaryOptions = {}): Promise<GlossaryEntry[]> {
    const { from, emphasis, minScore, signal } = options;
    checkMinScore(minScore);
    const [passage = { text: "" }] = checkPassages([source], [emphasis]);
    const entries = this.#documents.glossary(passage, from ?? "text", this.#reading(options, true));
    return unlessAborted(entries, signal);
  }

  formatGlossary(entries: readonly GlossaryEntry[], format: GlossaryFormat): Promise<string> {
    return this.#documents.format(entries, format);
  }

  saveMemory(isSaving: boolean): void {
    this.#pool.mostWorkers = isSaving ? 2 : MAX_WORKERS;
  }

  readonly tagForGlossary = (inputs: Passage[], minScore?: number) =>
    this.#reading({ minScore }, true).tag(inputs);

  #isGated({ gate, minScore }: TagOptions): boolean {
    return gate !== false && (minScore ?? 1) >= this.#ownMinScore;
  }

  async #tagTexts(
    passages: Passage[],
    { minScore, signal, gate: isGated = true }: TagOptions,
    withSides = false,
  ): Promise<Span[][]> {
    const parts = passages.flatMap(this.#cut);
    const send = (runner: Runner, share: readonly Passage[]) => {
      const emphasisJson = JSON.stringify(share.map(({ emphasis }) => emphasis));
      const texts = textsOf(share);
      return runner.run(
        { method: "tag", texts, emphasisJson, minScore, withSides, isGated },
        signal,
      );
    };
    return reassemble(parts, await this.#pool.share(parts, send, signal), passages.length);
  }

  readonly #cut = (passage: Passage, index: number): Part[] =>
    this.#readsByParagraph ? cut(passage, index) : [{ ...passage, index, offset: 0 }];

  #reading(options: GlossaryOptions, withSides = false): Reading {
    const { minScore, signal, onProgress } = options;
    const gate = this.#isGated(options);
    return {
      settings: settingsOf(this.manifest, minScore),
      tag: (inputs) => this.#tagTexts(inputs, { minScore: 0, signal, gate }, withSides),
      cut: this.#cut,
      onProgress,
    };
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
    this.#documents.dispose();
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

function textsOf(passages: readonly Passage[]): string[] {
  return passages.map(({ text }) => text);
}

function checkMinScore(minScore: unknown = 0): void {
  if (typeof minScore === "number" && minScore >= 0 && minScore <= 1) return;
  throw new DefiniendaError("input", "minScore must be a number from 0 to 1");
}
