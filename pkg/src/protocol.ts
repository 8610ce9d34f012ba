// What a page and its worker say to each other. A worker has one request at a time.

import type { ErrorCode } from "./errors.js";
import type { Device, Keyphrase, Label, Progress, Relation, Span } from "./types.js";

export interface ModelInfo {
  task: string;
  labels: string[];
  entityLabels: string[];
  /** Whether it reads each paragraph by itself. */
  readsByParagraph: boolean;
  manifest: Uint8Array;
  /** Whether another worker could load the model without downloading it. */
  isCached: boolean;
}

interface ModelUrls {
  manifestUrl: string;
  /** By name, for files that a bundler may have moved. Others lie beside the manifest. */
  fileUrls?: Record<string, string>;
}

/** By name. */
export type LocalFiles = ReadonlyMap<string, Blob>;

export type ModelSource = ModelUrls | { files: LocalFiles };

export interface LoadRequest {
  method: "load";
  source: ModelSource;
  wasmUrl: string;
  /** What an earlier worker loaded. Later ones must have that model, whatever the host has now. */
  manifest?: Uint8Array;
  device: Device;
}

/** For a worker without a model: a call of what prose/web exports. */
export interface ProseRequest {
  method: "prose";
  wasmUrl: string;
  job: number;
  call:
    | "selectors"
    | "_export"
    | "Page"
    | "Paper"
    | "Source"
    | "ask"
    | "learn"
    | "glossary"
    | "notation"
    | "addPage"
    | "layOut"
    | "article"
    | "free";
  args: (string | Float32Array)[];
}

interface TagRequest {
  method: "tag";
  texts: readonly string[];
  emphasisJson: string;
  minScore?: number;
  /** Whether each text's spans are followed by those of the side heads, which only Rust reads. */
  withSides: boolean;
  /** Whether the model's gate may skip text. */
  isGated: boolean;
}

/** What each other method that takes many texts finds in one. */
export interface Found {
  classify: Label;
  keyphrases: Keyphrase;
}

export type Request =
  | LoadRequest
  | ProseRequest
  | TagRequest
  | { method: keyof Found; texts: readonly string[]; minScore?: number }
  | { method: "relate"; text: string; entitiesJson: string; minScore?: number }
  | { method: "nearMisses"; text: string };

interface Results {
  load: ModelInfo;
  tag: Span[][];
  /** JSON. */
  prose: string;
  classify: Label[][];
  keyphrases: Keyphrase[][];
  relate: Relation[];
  nearMisses: Span[];
}

export type ResultOf<R extends Request> = Results[R["method"]];

export type Reply =
  | { type: "progress"; progress: Progress }
  | { type: "result"; result: ResultOf<Request> }
  /** The request failed, and the worker can take another. */
  | { type: "error"; code: ErrorCode; message: string }
  /** Nothing that the worker says from here on can be trusted. It may come between requests. */
  | { type: "crash"; message: string };
