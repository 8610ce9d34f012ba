// The surface of src/web. The build points this name at wasm-bindgen's output; declaring it here
// lets the TypeScript be checked without compiling any Rust.
declare module "definienda-wasm" {
  export default function init(options: { module_or_path: Response }): Promise<unknown>;

  export interface ModelFile {
    name: string;
    bytes: number;
    sha256: string;
  }

  export interface Located {
    start: number;
    end: number;
    label: string;
    score: number;
    term: string;
  }

  /** Takes what an earlier call gave, and gives the kernels chosen for GPUs so far. */
  export function rememberKernels(json: string): string;

  export class Loader {
    constructor(manifest: Uint8Array);
    files(): ModelFile[];
    /** Throws unless the bytes have the size and hash that the manifest gives. */
    add(name: string, bytes: Uint8Array, sha256?: Uint8Array): void;
    /** Rejects with code "device" if the device gets the bundle's known input wrong. */
    finish(device: "cpu" | "webgpu"): Promise<Predictor>;
  }

  export class Predictor {
    readonly task: string;
    readonly labels: string[];
    readonly entityLabels: string[];
    readonly readsByParagraph: boolean;
    /** The JSON has a list of ranges, or null, for each text. */
    tag(
      texts: readonly string[],
      emphasisJson: string,
      minScore: number | undefined,
      withSides: boolean,
      isGated: boolean,
    ): Promise<Located[][]>;
    classify(
      texts: readonly string[],
      minScore?: number,
    ): Promise<{ label: string; score: number }[][]>;
    keyphrases(
      texts: readonly string[],
      minScore?: number,
    ): Promise<{ text: string; score: number }[][]>;
    relate(
      text: string,
      entitiesJson: string,
      minScore?: number,
    ): Promise<{ head: number; tail: number; label: string; score: number }[]>;
    nearMisses(text: string): Promise<Located[]>;
    profile(texts: readonly string[]): Promise<string>;
  }
}

// The surface of prose/web.
declare module "definienda-prose-wasm" {
  export default function init(options: { module_or_path: Response }): Promise<unknown>;

  // All that is not a source's text or a name is JSON, as is each result.
  export function selectors(): string;
  /** `export`, which only readers.wasm has. Throws a string if there is no such format. */
  export function _export(entries: string, format: string): string;

  class Job {
    ask(): string;
    learn(answers: string): string;
    glossary(): string;
    free(): void;
  }

  export class Source extends Job {
    /** Throws a string if the source can't be read. */
    constructor(text: string, from: string, emphasis: string, settings: string);
  }

  /** Only readers.wasm has it. Its methods throw a string if the document can't be read. */
  export class Paper extends Job {
    constructor(text: string, from: string, size: string, settings: string);
    addPage(page: string, glyphs: Float32Array): string;
    layOut(numbers: string): string;
    article(): string;
  }

  export class Page extends Job {
    constructor(nodes: string, matches: string, language: string, settings: string);
    notation(): string;
  }
}
