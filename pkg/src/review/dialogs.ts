// The two questions that a row can ask: which term to merge into, and in which words to define one.

import { element } from "../cards/ui.js";
import type { Actions } from "./actions.js";
import type { Choice, Term } from "./data.js";
import type { Decisions } from "./decisions.js";
import { byId } from "./page.js";
import { count, linksOf } from "./row.js";
import { load, store } from "./storage.js";

const SUGGESTIONS = 8;

export function askForMerge(term: Term, decisions: Decisions, merge: (into: Term) => void): void {
  const dialog = byId("merge", HTMLDialogElement);
  const [input, list] = [byId("merge-search", HTMLInputElement), byId("merge-terms", HTMLElement)];
  const others = decisions.data.terms.filter((other) => {
    const { verdict } = decisions.of(other);
    const isDefined = decisions.candidatesOf(other).length > 0;
    return other !== term && verdict !== "drop" && verdict !== "merge" && isDefined;
  });
  const choices = () => [...list.querySelectorAll("button")];
  const suggest = () => {
    const query = input.value.trim().toLowerCase();
    const fitting = others.filter(({ name }) => name.toLowerCase().includes(query));
    const ranked = fitting.map(
      (other) => [likeness(other.name, query || term.name), other] as const,
    );
    const best = ranked.sort(([one], [other]) => other - one).slice(0, SUGGESTIONS);
    const items = best.map(([, other]) => {
      const links = element("small", "", count(linksOf(other, decisions), "link"));
      const choice = element("button", "", other.name, " ", links);
      choice.addEventListener("click", () => {
        dialog.close();
        merge(other);
      });
      return element("li", "", choice);
    });
    list.replaceChildren(...(items.length ? items : [element("li", "", "No term has that name.")]));
  };
  input.oninput = suggest;
  dialog.onkeydown = (event) => {
    const stops = [input, ...choices()];
    const index = stops.findIndex((stop) => stop === event.target);
    if (event.key === "Enter" && index === 0 && !event.isComposing) choices()[0]?.click();
    else if (event.key === "ArrowDown") stops[index + 1]?.focus();
    else if (event.key === "ArrowUp") stops[index - 1]?.focus();
    else return;
    event.preventDefault();
  };
  byId("merge-title", HTMLElement).textContent = `Merge “${term.name}” into…`;
  input.value = "";
  suggest();
  dialog.showModal();
}

/** Dice's coefficient of two names' runs of three letters. */
function likeness(one: string, other: string): number {
  const runsOf = (name: string) => {
    const padded = ` ${name.toLowerCase()} `;
    return new Set(Array.from({ length: name.length }, (_, at) => padded.slice(at, at + 3)));
  };
  const [first, second] = [runsOf(one), runsOf(other)];
  return (2 * [...first].filter((run) => second.has(run)).length) / (first.size + second.size);
}

interface Draft {
  id: string;
  place: Choice;
  words: string;
}

/** Keeps the words while they are typed, so that a reload opens it again. */
export class Editor {
  readonly #dialog = byId("edit", HTMLDialogElement);
  readonly #input = byId("edit-words", HTMLTextAreaElement);
  readonly #key: string;

  constructor(
    private readonly decisions: Decisions,
    private readonly actions: Actions,
  ) {
    this.#key = `${decisions.data.id} draft`;
    this.#dialog.addEventListener("close", () => {
      if (!this.#dialog.open) store(this.#key);
    });
  }

  resume(): void {
    const draft = load(this.#key) as Draft | undefined;
    const term = draft && this.decisions.terms.get(draft.id);
    if (term) this.open(term, draft.place, draft.words);
  }

  open(term: Term, place: Choice, words: string): void {
    const finish = (words: string) => {
      store(this.#key);
      this.#dialog.close();
      this.actions.reword(term, place, words);
    };
    byId("edit-title", HTMLElement).textContent = `Define “${term.name}” in your words`;
    byId("edit-reset", HTMLElement).hidden = place.page === undefined;
    byId("edit-reset", HTMLElement).onclick = finish.bind(undefined, "");
    byId("edit-done", HTMLElement).onclick = () => {
      finish(this.#input.value);
    };
    this.#input.value = words;
    this.#input.oninput = () => {
      store(this.#key, { id: term.id, place, words: this.#input.value } satisfies Draft);
    };
    this.#input.onkeydown = (event) => {
      if (event.key !== "Enter" || event.isComposing) return;
      event.preventDefault();
      finish(this.#input.value);
    };
    this.#dialog.showModal();
  }
}
