// Getting the model, at a moment when the reader can afford it.

import { DefiniendaError, messageOf } from "../errors.js";
import { locateManifest } from "../manifest.js";
import type { Model } from "../types.js";
import { downloadManifest } from "../worker/download.js";
import type { Glossary } from "./glossary.js";
import type { Options } from "./options.js";

/** The size of the CPU and WebGPU builds and of prose.wasm, which the Makefile fills in. */
declare const WASM_BYTES: { cpu: number; webgpu: number; prose: number };

/** Is in localStorage for as long as a load is under way, and stays there if the tab dies. */
const LOADING = "definienda-loading";

export class Loader {
  /** Differs between two models or settings that could give different spans. */
  readonly fingerprint: string;
  readonly manifest: Uint8Array;
  readonly #options: Options;
  readonly #manifestUrl: URL;
  readonly #bytes: number;
  #model?: Promise<Model>;

  private constructor(options: Options, manifestUrl: URL, manifest: Uint8Array) {
    const parsed = JSON.parse(new TextDecoder().decode(manifest)) as { files: { bytes: number }[] };
    const wasm =
      options.device !== "cpu" && "gpu" in navigator ? WASM_BYTES.webgpu : WASM_BYTES.cpu;
    this.fingerprint = JSON.stringify({ ...parsed, probe: null, minScore: options.minScore });
    this.manifest = manifest;
    this.#options = options;
    this.#manifestUrl = manifestUrl;
    this.#bytes = parsed.files.reduce((sum, { bytes }) => sum + bytes, wasm + WASM_BYTES.prose);
  }

  /** Fetches only the manifest. */
  static async prepare(options: Options): Promise<Loader> {
    const url = locateManifest(options.model);
    const manifest = await downloadManifest(url);
    try {
      return new Loader(options, url, manifest);
    } catch (error) {
      throw new DefiniendaError("model", `${url.href}: not a manifest (${messageOf(error)})`);
    }
  }

  async load(glossary: Glossary): Promise<Model> {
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

  async #start(glossary: Glossary): Promise<Model> {
    const { connection } = navigator as { connection?: { saveData?: boolean } };
    const lastNeverFinished = withStorage((storage) => LOADING in storage);
    if (this.#options.start === "click" || connection?.saveData || lastNeverFinished) {
      await glossary.ask(`Find defined terms (up to ${Math.ceil(this.#bytes / 1e6)} MB download)`);
    }

    withStorage((storage) => (storage[LOADING] = ""));
    try {
      const { load } = await import("definienda");
      return await load({
        model: this.#manifestUrl,
        device: this.#options.device,
        onProgress: ({ loaded, total }) => {
          glossary.report(`Loading ${Math.floor((100 * loaded) / total)}%`);
        },
      });
    } finally {
      withStorage((storage) => Reflect.deleteProperty(storage, LOADING));
      glossary.report("Reading…");
    }
  }
}

function withStorage<T>(use: (storage: Storage) => T): T | undefined {
  try {
    return use(localStorage);
  } catch {
    return undefined;
  }
}
