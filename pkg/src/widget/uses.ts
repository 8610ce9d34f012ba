import type { Entry } from "../cards/terms.js";
import { findTerms } from "./lexicon.js";
import { mapPaced } from "./pace.js";
import { type Passage, piecesOf, type Place } from "./passages.js";
import type { Findings } from "./source.js";

/** A term after its definition. */
export interface Use extends Place {
  entry: Entry;
  /** Only a term's first use in a section is underlined. The others have their cards all the same. */
  isMarked: boolean;
}

/** Pairs each use with the meaning that the page last gave its term, or else with one from elsewhere. */
export async function findUses(
  passages: Passage[],
  { here, elsewhere, unlinked = [] }: Findings,
): Promise<Use[]> {
  const order = new Map(passages.map((passage, index) => [passage, index]));
  const places = new Map(here.map((defined) => [defined.entry, defined]));
  const compare = (a: Place, b: Place) =>
    (order.get(a.passage) ?? 0) - (order.get(b.passage) ?? 0) ||
    (a.end <= b.start ? -1 : Number(b.end <= a.start));
  /** Whether a match is before the blocks of a definition (-1), in them (0) or after them (1). */
  const sideOf = (match: Place, entry: Entry) => {
    const place = places.get(entry);
    if (!place) return 1;
    const [before, after] = entry.definition.reach ?? [0, 0];
    const distance = (order.get(match.passage) ?? 0) - (order.get(place.passage) ?? 0);
    return distance < -before ? -1 : Number(distance > after);
  };

  const uses: Use[] = [];
  const lastSections = new Map<Entry | undefined, number>();
  const targets = new Set(elsewhere);
  let ahead = 0;
  await mapPaced(
    await findTerms(passages, [...unlinked, ...elsewhere, ...places.keys()]),
    (match) => {
      const side = () => {
        const defined = here[ahead];
        return defined ? compare(defined, match) : 1;
      };
      while (side() < 0) ahead += 1;
      if (side() === 0) return;

      const hasBegun = (entry: Entry) =>
        places.has(entry) && entry.definition.meaning && sideOf(match, entry) >= 0;
      const entry =
        match.entries.filter(hasBegun).at(-1) ??
        match.entries.filter((entry) => targets.has(entry)).at(-1);
      if (!entry) return;
      // A definition's own text is not underlined. The author's link or tooltip serves its section.
      const isQuoted = sideOf(match, entry) === 0;
      const isMarked = !isQuoted && lastSections.get(match.entries[0]) !== match.passage.section;
      if (isMarked) lastSections.set(match.entries[0], match.passage.section);
      const place = places.get(entry);
      if (isQuoted && place && compare(match, place) < 0) return;
      if (piecesOf(match).some(({ isInteractive }) => isInteractive)) return;
      if (isMarked || !entry.everyday) uses.push({ ...match, entry, isMarked });
    },
  );
  return uses;
}
