// The script of the page that `definienda site --review` writes.

import { adoptStyles } from "../cards/ui.js";
import { Actions } from "./actions.js";
import { configOf } from "./config.js";
import type { Data, Term } from "./data.js";
import { Decisions } from "./decisions.js";
import { askForMerge, Editor } from "./dialogs.js";
import { type Commands, listenToKeys } from "./keys.js";
import { List } from "./list.js";
import { byId } from "./page.js";
import styles from "./review.css";
import { count, drawRow } from "./row.js";
import { onStored } from "./storage.js";
import { INTRODUCTIONS, type View, viewOf, VIEWS } from "./views.js";

const MS_PER_LETTER = 200;

const data = JSON.parse(byId("data", HTMLScriptElement).text) as Data;
const fileName = data.config.path.replace(/.*[\\/]/, "");
const search = byId("search", HTMLInputElement);
const onlyApproved = byId("only-approved", HTMLInputElement);

const decisions = new Decisions(data);
const actions = new Actions(decisions, update);
const editor = new Editor(decisions, actions);
const unfolded = new Set<Term>();
const termsIn = (view: View) => data.terms.filter((term) => viewOf(term) === view);
const isOpen = (term: Term) =>
  !decisions.isDecided(term) && decisions.candidatesOf(term).length > 0;
let view: View = "new";
let statusTimer = 0;

const commands: Commands = {
  decisions,
  actions,
  isUnfolded: (term) => unfolded.has(term),
  toggleFold(term) {
    if (!unfolded.delete(term)) unfolded.add(term);
    list.refresh();
  },
  merge(term) {
    askForMerge(term, decisions, (into) => {
      actions.merge(term, into);
      commands.advance();
    });
  },
  edit(term, candidate) {
    const words = decisions.chosen(term).get(candidate)?.definition ?? candidate.text;
    editor.open(term, candidate.choice, words);
  },
  advance() {
    const next = list.from(1);
    list.select(next.find(isOpen) ?? next[0]);
  },
  undo() {
    const step = decisions.undo();
    update(step ? `Undone: ${step.label}` : "Nothing to undo");
    if (step?.term && list.terms.includes(step.term)) list.select(step.term);
  },
  save() {
    const link = document.createElement("a");
    link.href = URL.createObjectURL(new Blob([configOf(decisions)], { type: "application/toml" }));
    link.download = fileName;
    link.click();
    decisions.noteSaved();
    update(`Downloaded ${fileName}. Move it to your project, and ${nextStep()}`);
  },
  search: search.select.bind(search),
};

const list = new List(
  byId("terms", HTMLElement),
  byId("earlier", HTMLElement),
  byId("more", HTMLElement),
  (row, term) => {
    drawRow(row, term, commands);
  },
  (term) => {
    const related = [decisions.mainOf(term), ...decisions.groupOf(term)].map(({ id }) => id);
    return JSON.stringify([decisions.of(term), related, unfolded.has(term)]);
  },
);

function nextStep(): string {
  return `run site with --config ${data.config.path}`;
}

/** A search looks in every view. */
function showTerms(): void {
  const query = search.value.trim().toLowerCase();
  const terms = query
    ? data.terms.filter(({ name }) => name.toLowerCase().includes(query))
    : termsIn(view);
  const isExact = ({ name }: Term) => Number(name.toLowerCase() === query);
  list.show(terms.sort((one, other) => isExact(other) - isExact(one)));
  byId("introduction", HTMLElement).textContent = query
    ? `${count(terms.length, "term")} found, in all three lists.`
    : INTRODUCTIONS[view][terms.length > 0 ? 0 : 1];
  update();
}

function update(message?: string): void {
  list.refresh();
  const fresh = termsIn("new");
  const done = fresh.filter((term) => !isOpen(term)).length;
  Object.assign(byId("progress", HTMLProgressElement), {
    max: fresh.length || 1,
    value: fresh.length ? done : 1,
  });
  byId("done", HTMLElement).textContent = fresh.length
    ? `${done.toLocaleString("en")} of ${fresh.length.toLocaleString("en")} decided`
    : "Nothing new";
  byId("unsaved", HTMLElement).hidden = decisions.isSaved;
  byId("unstored", HTMLElement).hidden = decisions.isStored;
  byId("undo", HTMLButtonElement).disabled = !decisions.canUndo;
  onlyApproved.checked = decisions.onlyApproved;
  const rest = byId("keep-rest", HTMLButtonElement);
  rest.hidden = view !== "new" || search.value.trim() !== "" || done === fresh.length;
  rest.textContent = `Keep the rest (${(fresh.length - done).toLocaleString("en")})`;
  if (message !== undefined) tell(message);
}

/** It covers part of the list, so it stays only as long as reading it takes. */
function tell(message: string): void {
  const status = byId("status", HTMLElement);
  status.textContent = message;
  clearTimeout(statusTimer);
  statusTimer = setTimeout(() => (status.textContent = ""), MS_PER_LETTER * message.length);
}

async function copy(): Promise<void> {
  try {
    await navigator.clipboard.writeText(configOf(decisions));
    decisions.noteSaved();
    update(`Copied. Paste it over ${fileName}, and ${nextStep()}`);
  } catch {
    update("The browser did not allow copying. Save the config instead.");
  }
}

adoptStyles(document, styles);
for (const name of VIEWS) {
  const radio = byId(`view-${name}`, HTMLInputElement);
  byId(`count-${name}`, HTMLElement).textContent = termsIn(name).length.toLocaleString("en");
  radio.addEventListener("click", () => {
    [view, search.value] = [name, ""];
    showTerms();
  });
}
search.addEventListener("input", showTerms);
onlyApproved.addEventListener("change", () => {
  decisions.onlyApproved = onlyApproved.checked;
  update();
});
byId("keep-rest", HTMLElement).addEventListener("click", () => {
  actions.keep(...termsIn("new").filter(isOpen));
  byId("save", HTMLElement).focus();
});
byId("undo", HTMLElement).addEventListener("click", commands.undo);
byId("save", HTMLElement).addEventListener("click", commands.save);
byId("copy", HTMLElement).addEventListener("click", () => void copy());
onStored(data.id, () => {
  decisions.restore();
  update();
});
addEventListener("beforeunload", (event) => {
  if (!decisions.isStored && !decisions.isSaved) event.preventDefault();
});
listenToKeys(list, commands);

history.scrollRestoration = "manual";
byId("review", HTMLElement).hidden = false;
showTerms();
// Work goes on after the last term that was decided.
const last = list.terms.filter((term) => !isOpen(term)).at(-1);
if (last) list.select(list.terms[list.terms.indexOf(last) + 1] ?? list.terms.find(isOpen) ?? last);
editor.resume();
