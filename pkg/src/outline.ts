// What Rust says of the words of one block of a page. Offsets are UTF-16 units.

import type { Forms } from "./cards/terms.js";
import type { Passage } from "./passages.js";

export interface Block extends Passage {
  /** The terms that its author has marked, in order. */
  marked?: readonly (readonly [number, number])[];
}

export interface Outline {
  first: Sentence;
  last: Sentence;
  /** Whether it starts in the middle of a sentence. */
  continues: boolean;
  /** In order. */
  terms: OutlinedTerm[];
}

export interface Sentence {
  start: number;
  end: number;
  isUnfinished: boolean;
  announcesList: boolean;
}

export interface OutlinedTerm {
  start: number;
  end: number;
  /** Its index among the model's spans, unless the author marked it. */
  found: number | null;
  forms: Forms;
  sentence: Sentence;
}
