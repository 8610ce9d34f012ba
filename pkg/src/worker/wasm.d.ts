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

  export class Loader {
    constructor(manifest: Uint8Array);
    files(): ModelFile[];
    /** Throws unless the bytes have the size and hash that the manifest gives. */
    add(name: string, bytes: Uint8Array): void;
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
      areBlocks: boolean,
      minScore?: number,
    ): Promise<Located[][]>;
    trusts(blocks: readonly string[], emphasisJson: string): Promise<boolean>;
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

  /** From the JSON of each block's `[marked, found]` ranges, that of its outline. */
  export function outline(blocks: readonly string[], termsJson: string): string;

  export class Source {
    /** Throws a string if the source can't be read. */
    constructor(source: string, from: string);
    blocks(): string;
    /** From the JSON of each block's spans, that of the source's. */
    place(spansJson: string): string;
    free(): void;
  }
}
