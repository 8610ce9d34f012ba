/** Where a model runs. */
export type Device = "webgpu" | "cpu";

/** A slice of the caller's text. Offsets are UTF-16 units, as `String.prototype.slice` takes. */
export interface Span {
  start: number;
  end: number;
  text: string;
  /** The words as a reader would write them: without markup, and not broken at the end of a line. */
  term: string;
  label: string;
  /** The model's probability that exactly this span has this label. */
  score: number;
}

/** A span that a relation may have at one end. */
export type Entity = Pick<Span, "start" | "end" | "label">;

/** A label of a whole text. */
export interface Label {
  label: string;
  score: number;
}

/** A phrase that says what a text is about. */
export interface Keyphrase {
  text: string;
  score: number;
}

/** From one entity to another, by their indices. */
export interface Relation {
  head: number;
  tail: number;
  label: string;
  score: number;
}

/** How many bytes of the model's files have arrived. */
export interface Progress {
  loaded: number;
  total: number;
}

export interface LoadOptions {
  /**
   * `"default"` or `"light"`, which ship with the package. Or the URL of a model's folder or of its
   * manifest.json, or that folder's files as a file input gives them.
   */
  model?: string | URL | readonly File[];
  /**
   * `"auto"`, the default, takes a hardware GPU if there is one and the CPU otherwise.
   * `"webgpu"` accepts a software adapter too, and rejects when there is none.
   */
  device?: Device | "auto";
  onProgress?: (progress: Progress) => void;
  /** Stops the load. It has no effect on a model that has loaded. */
  signal?: AbortSignal;
}

export interface TagOptions {
  /** Leaves out what scores less, from 0 to 1. By default, the model's own thresholds apply. */
  minScore?: number;
  /**
   * `false` has the whole model read all text. Otherwise its gate skips what is most unlikely to
   * define anything, unless `minScore` is below the model's own.
   */
  gate?: boolean;
  signal?: AbortSignal;
}

/** What a reader sees in italics or bold, as `[start, end]` in UTF-16 units. */
export type Emphasis = readonly (readonly [number, number])[];

/** The markup of a source. */
export type Syntax = "text" | "latex" | "markdown" | "html" | "mdx" | "notebook" | "rst";

/** A term of a source at its best definition, an abbreviation or a symbol. */
export interface GlossaryEntry {
  kind: "term" | "abbreviation" | "symbol";
  /** The term, the short form or the symbol. Here and below, formulas are between dollar signs. */
  term: string;
  /** The sentence or box that defines a term, a long form, or what a symbol stands for. */
  meaning: string;
  /** For a term that has one. */
  abbreviation?: string;
  /** For an abbreviation whose long form is defined too, though not set apart as a term. */
  definition?: string;
  /** Where the source defines the term, in UTF-16 units. */
  start: number;
  end: number;
  /** The model's score, after what the rest of the source says for or against it. */
  score: number;
  /** How often it is used after that, and where. */
  uses: number;
  useRanges: [start: number, end: number][];
}

export type GlossaryFormat = "text" | "markdown" | "csv" | "html" | "latex";

export interface GlossaryOptions extends TagOptions {
  emphasis?: Emphasis;
  from?: Syntax;
  /** Hears how many characters of the prose have been read, and of the spans that are new. */
  onProgress?: (progress: { done: number; total: number; spans: Span[] }) => void;
}

/** A model that runs in a worker. Calls may overlap. */
export interface Model {
  /** Names the method that it serves: `tag`, `classify`, `relate` or `keyphrases`. Others reject. */
  readonly task: string;
  readonly labels: readonly string[];
  /** For `relate`: the labels of the entities that it relates. */
  readonly entityLabels: readonly string[];
  /** Changes to `"cpu"` if the GPU fails. */
  readonly device: Device;
  /**
   * Finds the spans of a text. They are sorted and never overlap. With `from`, only the prose of
   * the source is read, and it brings its own emphasis.
   */
  tag(text: string, options?: TagOptions & { emphasis?: Emphasis; from?: Syntax }): Promise<Span[]>;
  /** Finds the spans of each text. On the CPU, many texts are spread over several workers. */
  tag(
    texts: readonly string[],
    options?: TagOptions & { emphasis?: readonly (Emphasis | undefined)[]; from?: Syntax },
  ): Promise<Span[][]>;
  /** The terms, abbreviations and symbols of a source, in the order of their definitions. */
  glossary(source: string, options?: GlossaryOptions): Promise<GlossaryEntry[]>;
  /** The text of a file with these entries, as `definienda glossary --format` writes it. */
  formatGlossary(entries: readonly GlossaryEntry[], format: GlossaryFormat): Promise<string>;
  /** Spans that `tag` does not give, but a bolder model would. They may overlap those it gives. */
  nearMisses(text: string, options?: Pick<TagOptions, "signal">): Promise<Span[]>;
  /** The labels of a text, best first. */
  classify(text: string, options?: TagOptions): Promise<Label[]>;
  classify(texts: readonly string[], options?: TagOptions): Promise<Label[][]>;
  /** The phrases that say what a text is about, best first. */
  keyphrases(text: string, options?: TagOptions): Promise<Keyphrase[]>;
  keyphrases(texts: readonly string[], options?: TagOptions): Promise<Keyphrase[][]>;
  /** The relations between a text's entities, such as those that another model's `tag` gives. */
  relate(text: string, entities: readonly Entity[], options?: TagOptions): Promise<Relation[]>;
  /** Stops the workers and frees their memory. Unanswered and later calls reject. */
  dispose(): void;
}
