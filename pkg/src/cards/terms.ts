// terms.json, which docs/sites.md describes, and the addresses in it.

export interface Terms {
  version: number;
  /** In reading order. */
  pages?: string[];
  /** For each page. Pages have the same chain when next links put them in order. */
  chains?: number[];
  terms: Term[];
  /** By the index of a page that has any. */
  symbols?: Record<number, Notation | undefined>;
}

/** The symbols of one page. They mean nothing on any other. */
export interface Notation<More = unknown> {
  symbols: {
    /** Missing where the widget runs the model. */
    id?: string;
    term: string;
    html: string;
    meaning: string;
    meaningHtml: string;
    /** The index of the formula that gives it. */
    formula: number;
  }[];
  formulas: (Formula & More)[];
}

export interface Formula {
  /** The indices of the symbols that it holds, but for those that it gives. */
  symbols: number[];
  /** Without white space. A symbol that is written as a bare word has none. */
  tex?: string;
  /** It is the `nth`, from 0, of the `of` formulas outside headings that have this TeX. */
  nth?: number;
  of?: number;
}

export interface Term {
  /** An abbreviation's definition is its long form. Only the widget makes entries of symbols. */
  kind?: "term" | "abbreviation" | "symbol";
  term: string;
  /** Of its entry in the glossary page. Missing from the files of the first release. */
  id?: string;
  /** Present when the term holds a formula. */
  html?: string;
  /** Its abbreviation, and the names that the config gives it. */
  aliases?: string[];
  everyday?: boolean;
  /** Missing from the files of the first release. */
  forms?: Forms;
  /** An index of `definitions`. Missing from the files of the first release, as is `targets`. */
  best?: number;
  /** From each of these pages on, uses lead to that definition, or nowhere. */
  targets?: [page: number, definition: number | null][];
  definitions: Definition[];
}

/** The keys by which the uses of a term are known. */
export interface Forms {
  names: string[];
  /** Of its names in the other number. */
  inflected: string[];
}

export interface Definition {
  text: string;
  html?: string;
  url: string;
  /** Of the page that it is on. */
  title?: string;
  /** Present when the title holds a formula. */
  titleHtml?: string;
  /** How many blocks it takes before and after the term's own. */
  reach?: [before: number, after: number];
  /** Whether it is in the site's own glossary, which has no place in the reading order. */
  glossary?: boolean;
  /** Whether the later uses on its own page lead to it. */
  meaning?: boolean;
  score?: number;
  /** Orders the definitions that the widget has found on different pages. Higher is better. */
  rank?: number;
}

/** A term with one of its definitions, whose `url` is absolute. */
export interface Entry extends Omit<Term, "definitions"> {
  definition: Definition;
  /** Of its entry in the glossary page, where a site has one. */
  glossaryUrl?: string;
}

export function entriesOf({ definitions, ...term }: Term, termsUrl: string | URL): Entry[] {
  return definitions.map((definition) => ({
    ...term,
    glossaryUrl: term.id && new URL(`glossary.html#${term.id}`, termsUrl).href,
    definition: { ...definition, url: inSite(definition.url, termsUrl) },
  }));
}

/** The leading dots also keep a path from being read as a `javascript:` address. */
export function inSite(path: string, termsUrl: string | URL): string {
  return new URL(`../${path}`, termsUrl).href;
}

/** The same for `a`, `a/`, `a.html` and `a/index.html`, since hosts serve one page as any of them. */
export function pageOf(url: string): string {
  return new URL(url).pathname.replace(/(\/index)?(\.html?)?\/?$/, "");
}

/** What two addresses of one definition have in common. */
export function anchorOf(url: string): string {
  return pageOf(url) + new URL(url).hash;
}
