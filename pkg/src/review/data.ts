// What src/site/review writes into the page.

export interface Data {
  /** Tells this site's stored work from another's. */
  id: string;
  /** The address of the marked site, from this page. */
  root: string;
  config: Config;
  /** Those with the most links first. */
  terms: Term[];
}

export interface Config {
  path: string;
  text: string;
  settings: Settings;
  /** The id of the term for each name in the settings. */
  ids: [string, string][];
}

/** The part of the TOML file that a review changes. */
export interface Settings {
  only_approved?: boolean;
  remove?: string[];
  link_everywhere?: string[];
  link_locally?: string[];
  aliases?: Record<string, string[]>;
  add?: Entry[];
  keep?: Entry[];
}

export type Entry = { term: string } & Choice;

/** A definition as the TOML file names it. One that is on no page has only its words. */
export type Choice = Partial<Record<"page" | "quote" | "definition", string>>;

export interface Decision {
  verdict?: "keep" | "drop" | "merge";
  /** Without them, the config's own entries for a kept term stay as they are. */
  choices?: Choice[];
  /** The id of the term that it is merged into. */
  into?: string;
  isLocal?: boolean;
}

export interface Term {
  id: string;
  name: string;
  html: string;
  /** For a term that is not published, about how many it would get. */
  links: number;
  isPublished: boolean;
  /** Whether it would be published if the config said nothing. */
  isProposed: boolean;
  /** Whether it would then be linked only on its own page. */
  isEveryday: boolean;
  /** What the config says. */
  decision: Decision;
  /** What became of the sentence that was kept, if the author should look again. */
  change?: "reworded" | "gone";
  /** Why it is not proposed. */
  doubt?: string;
  /** Best first. */
  candidates: Candidate[];
}

export interface Candidate {
  /** A mention is a sentence that has the term, and that nothing took for its definition. */
  origin: "abbreviation" | "author" | "config" | "model" | "mention";
  score: number;
  /** Whether links lead to it, or would if the term were published. */
  isUsed: boolean;
  choice: Choice;
  /** The term as it is spelt there. */
  spelling: string;
  text: string;
  html: string;
  /** The HTML on each side of it. */
  before: string;
  after: string;
  source?: { title: string; url: string };
}
