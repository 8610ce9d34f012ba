// Getting the model, at a moment when the reader can afford it.

import { DefiniendaError, messageOf } from "../errors.js";
import { locateManifest } from "../manifest.js";
import type { GlossaryModel } from "../prose.js";
import { fetchManifest, isStored } from "../worker/manifest.js";
import { hasConsent, hasCrashed, noteConsent, watchForCrash } from "./consent.js";
import type { Glossary } from "./glossary.js";
import type { ModelOptions } from "./model-options.js";

/** The size of the CPU and WebGPU builds and of prose.wasm, which the Makefile fills in. */
declare const WASM_BYTES: { cpu: number; webgpu: number; prose: number };

export class Loader {
  /** Differs between two models or settings that could give different spans. */
  readonly fingerprint: string;
  readonly manifest: Uint8Array;
  readonly #options: ModelOptions;
  readonly #manifestUrl: URL;
  readonly #bytes: number;
  #model?: Promise<GlossaryModel>;

  private constructor(options: ModelOptions, manifestUrl: URL, manifest: Uint8Array) {
    const parsed = JSON.parse(new TextDecoder().decode(manifest)) as { files: { bytes: number }[] };
    const wasm =
      options.device !== "cpu" && "gpu" in navigator ? WASM_BYTES.webgpu : WASM_BYTES.cpu;
    // Earlier releases stored readings without the spans of the side heads.
    const settings = { minScore: options.minScore, withSides: true };
    this.fingerprint = JSON.stringify({ ...parsed, probe: null, ...settings });
    this.manifest = manifest;
    this.#options = options;
    this.#manifestUrl = manifestUrl;
    this.#bytes = parsed.files.reduce((sum, { bytes }) => sum + bytes, wasm + WASM_BYTES.prose);
  }

  /** Fetches only the manifest. */
  static async prepare(options: ModelOptions): Promise<Loader> {
    const url = locateManifest(options.model);
    const manifest = await fetchManifest(url);
    try {
      return new Loader(options, url, manifest);
    } catch (error) {
      throw new DefiniendaError("model", `${url.href}: not a manifest (${messageOf(error)})`);
    }
  }

  async load(glossary: Glossary): Promise<GlossaryModel> {
    return (this.#model ??= this.#start(glossary));
  }

  dispose(): void {
    this.#model?.then(
      (model) => {
        model.dispose();
      },
      () => undefined,
    );
  }

  async #start(glossary: Glossary): Promise<GlossaryModel> {
    await this.#askIfNeeded(glossary);
    const endWatch = await watchForCrash();
    try {
      const { load } = await import("definienda");
      return (await load({
        model: this.#manifestUrl,
        device: this.#options.device,
        onProgress: ({ loaded, total }) => {
          glossary.report(`Loading ${Math.floor((100 * loaded) / total)}%`);
        },
      })) as GlossaryModel;
    } finally {
      endWatch();
      glossary.report("Reading…");
    }
  }

  async #askIfNeeded(glossary: Glossary): Promise<void> {
    const { connection } = navigator as { connection?: { saveData?: boolean } };
    const isThrifty = this.#options.start === "click" || connection?.saveData;
    const isHere = await isStored(this.#manifestUrl, this.manifest);
    const megabytes = Math.ceil(this.#bytes / 1e6);
    const needsConsent = isThrifty && !isHere && !hasConsent(this.#manifestUrl, megabytes);
    if (!needsConsent && !(await hasCrashed())) return;
    await glossary.ask(`Find defined terms${isHere ? "" : ` (up to ${megabytes} MB download)`}`);
    noteConsent(this.#manifestUrl, megabytes);
  }
}
