// What the author can do to a term. Each action is one step of the history.

import type { Candidate, Choice, Decision, Term } from "./data.js";
import { type Decisions, isSamePlace } from "./decisions.js";

export class Actions {
  /** `onChange` is told what was done, in words. */
  constructor(
    private readonly decisions: Decisions,
    private readonly onChange: (label: string) => void,
  ) {}

  keep(...terms: Term[]): void {
    const kept = terms.map((term) => this.#kept(term, this.decisions.chosen(term)));
    const [only] = terms.length === 1 ? terms : [];
    this.#change(only ? `Kept “${only.name}”` : `Kept ${terms.length} terms`, ...kept);
  }

  drop(term: Term): void {
    this.#change(`Dropped “${term.name}”`, [term, { verdict: "drop" }]);
  }

  merge(term: Term, into: Term): void {
    const label = `Merged “${term.name}” into “${into.name}”`;
    // The definitions that come with it must not displace those that the author has approved.
    const isKept = this.decisions.isDecided(into);
    const kept = isKept ? [this.#kept(into, this.decisions.chosen(into))] : [];
    this.#change(label, [term, { verdict: "merge", into: into.id }], ...kept);
  }

  /** Makes it undecided. A term that it was merged into loses the definitions that came with it. */
  reopen(term: Term): void {
    const changes: [Term, Decision][] = [this.#undecided(term)];
    const main = this.decisions.mainOf(term);
    if (main !== term && this.decisions.of(main).verdict === "keep") {
      const chosen = this.decisions.chosen(main);
      if (term.candidates.filter((candidate) => chosen.delete(candidate)).length > 0) {
        changes.push(chosen.size > 0 ? this.#kept(main, chosen) : this.#undecided(main));
      }
    }
    this.#change(`${main === term ? "Reopened" : "Separated"} “${term.name}”`, ...changes);
  }

  pick(term: Term, candidate: Candidate): void {
    const choice = this.decisions.chosen(term).get(candidate) ?? candidate.choice;
    const label = `Picked a definition of “${term.name}”`;
    this.#change(label, this.#kept(term, new Map([[candidate, choice]])));
  }

  /** Adds a meaning, or takes away one of several. */
  toggleMeaning(term: Term, candidate: Candidate): void {
    const chosen = this.decisions.chosen(term);
    const isAdded = !chosen.delete(candidate);
    if (isAdded) chosen.set(candidate, candidate.choice);
    const label = `${isAdded ? "Added" : "Removed"} a meaning of “${term.name}”`;
    if (chosen.size > 0) this.#change(label, this.#kept(term, chosen));
  }

  /** With no words, or with the page's own, the card follows the page again. */
  reword(term: Term, place: Choice, words: string): void {
    const chosen = this.decisions.chosen(term);
    const candidate = [...chosen.keys()].find(({ choice }) => isSamePlace(choice, place));
    if (!candidate) return;
    const { page, quote } = candidate.choice;
    const text = words.trim().replace(/\s+/g, " ") || candidate.text;
    const isOwn = page === undefined || text !== candidate.text;
    chosen.set(candidate, { page, quote, definition: isOwn ? text : undefined });
    this.#change(`Reworded “${term.name}”`, this.#kept(term, chosen));
  }

  toggleLocal(term: Term): void {
    const decision = this.decisions.of(term);
    const isLocal = !(decision.isLocal ?? term.isEveryday);
    const label = `Linked “${term.name}” ${isLocal ? "only on its own page" : "on every page"}`;
    const isDefault = isLocal === term.isEveryday && term.decision.isLocal === undefined;
    this.#change(label, [term, { ...decision, isLocal: isDefault ? undefined : isLocal }]);
  }

  #kept(term: Term, chosen: Map<Candidate, Choice>): [Term, Decision] {
    const { isLocal } = this.decisions.of(term);
    return [term, { verdict: "keep", choices: [...chosen.values()], isLocal }];
  }

  #undecided(term: Term): [Term, Decision] {
    return [term, { isLocal: this.decisions.of(term).isLocal }];
  }

  #change(label: string, ...changes: [Term, Decision][]): void {
    this.decisions.change(label, changes);
    this.onChange(label);
  }
}
