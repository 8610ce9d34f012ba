import type { Entry, Notation } from "../cards/terms.js";
import type { Passage, Place } from "./passages.js";

/** A term where the page defines it. */
export interface Defined extends Place {
  entry: Entry;
  score: number;
}

export interface Findings {
  /** In the order of the page. */
  here: Defined[];
  /** What uses lead to until the page gives its own meaning. Of two with one name, the later wins. */
  elsewhere: Entry[];
  /** Terms that lead nowhere from this page. They still hide the shorter terms inside them. */
  unlinked?: Entry[];
  /** If the page has symbols. A formula without a `place` is found by its TeX. */
  notation?: Notation<{ place?: Place | null }>;
}

/** Where terms come from: a model, or a terms.json. */
export interface Source {
  /** Gives up, with nothing, if it has more to read and `isOutdated` says the page has changed. */
  find(
    passages: Passage[],
    roots: Element[],
    isOutdated: () => boolean,
  ): Promise<Findings | undefined>;
  dispose?(): void;
}
