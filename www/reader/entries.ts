// A document's glossary, as prose/web/src/paper.rs gives it, and where it is to be marked.

import type { GlossaryEntry } from "definienda";

/**
 * In a PDF: a page from 1, then a line's left, top, right and bottom in points, and its column.
 * Elsewhere: a paragraph from 0, and a range of its text.
 */
export type Part = readonly [unit: number, ...numbers: number[]];
export type Place = readonly Part[];

export interface Entry extends Omit<GlossaryEntry, "start" | "end" | "uses" | "useRanges"> {
  termHtml: string;
  meaningHtml: string;
  place: Place;
  /** Its definition, or the sentence that gives it. */
  extent: Place;
  uses: Place[];
}

export interface Mark {
  part: Part;
  /** A formula may hold several symbols. */
  entries: Entry[];
  isDefinition: boolean;
  /** Whether it is what a line's end has left of a term. */
  isRest: boolean;
}

/** By page or by paragraph. */
export function marksOf(entries: Entry[]): Map<number, Mark[]> {
  const byPlace = new Map<string, Mark>();
  const add = (entry: Entry, place: Place, isDefinition: boolean) => {
    place.forEach((part, index) => {
      const key = `${part.join()} ${String(isDefinition)}`;
      const mark = byPlace.get(key) ?? { part, entries: [], isDefinition, isRest: index > 0 };
      byPlace.set(key, mark).get(key)?.entries.push(entry);
    });
  };
  for (const entry of entries) {
    add(entry, entry.place, true);
    for (const use of entry.uses) add(entry, use, false);
  }
  const marks = new Map<number, Mark[]>();
  for (const mark of byPlace.values()) {
    if (!marks.get(mark.part[0])?.push(mark)) marks.set(mark.part[0], [mark]);
  }
  return marks;
}

/** The same for marks that look the same and lead to the same places. */
export function keyOf(marks: Mark[] = []): string {
  return marks.map(({ part, entries }) => [part, entries.map(({ extent }) => extent)]).join();
}
