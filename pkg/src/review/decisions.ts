// What the author has decided: the config's word, and on top of it the changes made in the page.

import type { Candidate, Choice, Data, Decision, Term } from "./data.js";
import { load, store } from "./storage.js";
import { isEqual } from "./toml.js";

const UNDO_STEPS = 500;

/** A term's id with its decision, or with null where the config's holds. */
type Change = [string, Decision | null];

interface Step {
  /** Such as "Dropped “example”". */
  label: string;
  before: Change[];
}

interface Work {
  changes: [string, Decision][];
  onlyApproved?: boolean;
}

interface Stored extends Work {
  /** The text of the config that the changes were made to. */
  config: string;
  saved: Work;
  history: Step[];
}

export class Decisions {
  readonly terms: Map<string, Term>;
  /** Whether a reload would bring the work back. */
  isStored = true;
  #changes = new Map<string, Decision>();
  #onlyApproved?: boolean;
  #saved: Work = { changes: [] };
  #history: Step[] = [];
  #members?: Map<Term, Term[]>;

  constructor(readonly data: Data) {
    this.terms = new Map(data.terms.map((term) => [term.id, term]));
    this.restore();
  }

  /** Under a new config, what was saved is in that config or was taken back there. The rest stays. */
  restore(): void {
    const stored = load(this.data.id) as Stored | undefined;
    if (!stored) return;
    const isSame = stored.config === this.data.config.text;
    const saved = new Map(isSame ? [] : stored.saved.changes);
    const applies = ([id, decision]: Change) =>
      this.terms.has(id) &&
      this.terms.has(decision?.into ?? id) &&
      !isEqual(decision, saved.get(id));
    this.#changes = new Map(stored.changes.filter(applies));
    const isOpen = isSame || stored.onlyApproved !== stored.saved.onlyApproved;
    this.#onlyApproved = isOpen ? stored.onlyApproved : undefined;
    this.#saved = isSame ? stored.saved : { changes: [] };
    this.#history = isSame ? stored.history.filter(({ before }) => before.every(applies)) : [];
    this.#members = undefined;
  }

  of(term: Term): Decision {
    return this.#changes.get(term.id) ?? term.decision;
  }

  isChanged(term: Term): boolean {
    return this.#changes.has(term.id);
  }

  /** A term whose sentence has changed waits for its author again. */
  isDecided(term: Term): boolean {
    const { verdict, choices } = this.of(term);
    return verdict === "keep" ? !term.change || choices !== undefined : verdict !== undefined;
  }

  /** The term that it is merged into, through any others, or else itself. */
  mainOf(term: Term): Term {
    const passed = new Set<Term>();
    let main = term;
    while (!passed.has(main)) {
      passed.add(main);
      main = this.terms.get(this.of(main).into ?? main.id) ?? main;
    }
    return main;
  }

  /** The term and those that are merged into it. */
  groupOf(term: Term): Term[] {
    if (!this.#members) {
      this.#members = new Map();
      for (const member of this.data.terms.filter((term) => this.of(term).into !== undefined)) {
        const main = this.mainOf(member);
        this.#members.set(main, [...(this.#members.get(main) ?? []), member]);
      }
    }
    return [term, ...(this.#members.get(term) ?? [])];
  }

  candidatesOf(term: Term): Candidate[] {
    return this.groupOf(term).flatMap((member) => member.candidates);
  }

  /** The definitions that its links lead to, each with the author's words if it has any. */
  chosen(term: Term): Map<Candidate, Choice> {
    const candidates = this.candidatesOf(term);
    const picked = (this.of(term).choices ?? []).flatMap((choice) => {
      const found = candidates.find((candidate) => isSamePlace(candidate.choice, choice));
      return found ? [[found, choice] as const] : [];
    });
    if (picked.length > 0) return new Map(picked);
    const mergedBefore = this.groupOf(term).filter((one) => one === term || one.decision.into);
    const used = mergedBefore.flatMap((one) => one.candidates).filter(({ isUsed }) => isUsed);
    return new Map((used.length ? used : candidates.slice(0, 1)).map((one) => [one, one.choice]));
  }

  get onlyApproved(): boolean {
    return this.#onlyApproved ?? this.data.config.settings.only_approved ?? false;
  }

  set onlyApproved(value: boolean) {
    const isConfigured = value === (this.data.config.settings.only_approved ?? false);
    this.#onlyApproved = isConfigured ? undefined : value;
    this.#store();
  }

  /** One step that can be undone. */
  change(label: string, decisions: [Term, Decision][]): void {
    const before = decisions.map(([{ id }]): Change => [id, this.#changes.get(id) ?? null]);
    this.#history = [...this.#history.slice(1 - UNDO_STEPS), { label, before }];
    this.#apply(
      decisions.map(([term, decision]) => [
        term.id,
        isEqual(decision, term.decision) ? null : decision,
      ]),
    );
  }

  get canUndo(): boolean {
    return this.#history.length > 0;
  }

  /** Gives what was undone, and the first term that it was about. */
  undo(): { label: string; term?: Term } | undefined {
    const step = this.#history.pop();
    if (step) this.#apply(step.before);
    return step && { label: step.label, term: this.terms.get(step.before[0]?.[0] ?? "") };
  }

  get isSaved(): boolean {
    return isEqual(this.#work, this.#saved);
  }

  noteSaved(): void {
    this.#saved = this.#work;
    this.#store();
  }

  get #work(): Work {
    return { changes: [...this.#changes], onlyApproved: this.#onlyApproved };
  }

  #apply(changes: Change[]): void {
    for (const [id, decision] of changes) {
      if (decision) this.#changes.set(id, decision);
      else this.#changes.delete(id);
    }
    this.#members = undefined;
    this.#store();
  }

  #store(): void {
    const [config, saved, history] = [this.data.config.text, this.#saved, this.#history];
    this.isStored = store(this.data.id, { ...this.#work, config, saved, history } satisfies Stored);
  }
}

export function isSamePlace(one: Choice, other: Choice): boolean {
  return one.page === other.page && one.quote === other.quote;
}
