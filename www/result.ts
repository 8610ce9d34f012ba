// What the model found: the highlighted text, a list, and what came close.

import { revealDefinitions } from "../pkg/src/cards/arrival.js";
import { Links } from "../pkg/src/cards/links.js";
import { showArcs } from "./arcs.js";
import { copy } from "./clipboard.js";
import type { Draft } from "./editor.js";
import { create } from "./dom.js";
import { page } from "./elements.js";
import type { Findings, Item } from "./findings.js";
import { count, percent } from "./format.js";
import { idOfMark, idOfSymbol, markText } from "./marked-text.js";
import { offerToSave } from "./saving.js";

let listed: Item[] = [];
/** What a link may lead to. */
let linked: Item[] = [];

/** The same cards as on a marked site. */
const links = new Links(({ href, hash }) => {
  const item = linked.find(({ start = -1 }) => hash === `#${idOfMark(start)}`);
  return item && { term: nameOf(item), definition: { text: item.meaning ?? "", url: href } };
});
links.listen();
revealDefinitions();

export function markOutOfDate(): void {
  page.result.setAttribute("aria-busy", "true");
  page.copy.disabled = page.save.disabled = true;
}

/** Shows a text with what was found in it. Without findings, the text has not been read. */
export function showResult(draft: Draft, findings?: Findings): void {
  showSoFar(draft, findings);
  page.result.setAttribute("aria-busy", "false");
  page.summary.textContent = findings ? summarize(findings) : "";
}

/** The same, while the model is still reading. */
export function showSoFar(draft: Draft, findings?: Findings): void {
  const { marks = [], relations = [], items = [], doubted = [], isLabelled } = findings ?? {};
  const { abbreviations = [], symbols = [] } = findings ?? {};
  listed = items;
  linked = [...items, ...abbreviations];
  links.close();
  page.result.replaceChildren(markText(draft, findings));
  page.summary.textContent = items.length > 0 ? "Found so far" : "";
  page.terms.replaceChildren(listItems(items, isLabelled));
  page.terms.classList.remove("copied");
  showKind(page.abbreviations, abbreviations);
  showKind(page.symbols, symbols);
  offerToSave(draft.text, findings?.glossary);
  showArcs(marks, relations);
  page.copy.hidden = items.length === 0;
  page.copy.disabled = page.save.disabled = false;
  page.copyStatus.textContent = "";
  page.nearMisses.replaceChildren(listItems(doubted, isLabelled));
  page.near.hidden = doubted.length === 0;
}

/** On a phone the result lies below the text box, and would change unseen. */
export function bringResultIntoView(): void {
  const isBelow =
    page.result.getBoundingClientRect().top > page.text.getBoundingClientRect().bottom;
  if (isBelow) page.resultPane.scrollIntoView({ block: "nearest" });
}

export async function copyTerms(): Promise<void> {
  // If the list has to be selected instead, the selection is to hold only the terms.
  page.terms.classList.add("copied");
  page.copyStatus.textContent = await copy(listed.map(({ text }) => text).join("\n"), page.terms);
}

function showKind(list: HTMLElement, items: Item[]): void {
  list.replaceChildren(listItems(items));
  list.parentElement?.toggleAttribute("hidden", items.length === 0);
}

function nameOf({ text, abbreviation }: Item): string {
  return abbreviation ? `${text} (${abbreviation})` : text;
}

function listItems(items: Item[], isLabelled = false): DocumentFragment {
  const fragment = new DocumentFragment();
  for (const [index, found] of items.entries()) {
    const { kind, label, score, start, meaning, definition, uses } = found;
    const item = fragment.appendChild(create("li"));
    const term = item.appendChild(
      create(start === undefined ? "span" : "a", nameOf(found), "term"),
    );
    if (start !== undefined) {
      term.setAttribute("href", `#${kind === "symbol" ? idOfSymbol(index) : idOfMark(start)}`);
    }
    if (isLabelled) term.dataset.label = label;
    // Its letters are matched, so the model has no opinion of it.
    if (kind !== "abbreviation") {
      item.style.setProperty("--score", `${score * 100}%`);
      item.append(create("span", percent(score), "score"));
    }
    for (const text of [meaning, definition]) if (text) item.append(create("p", text, "meaning"));
    if (uses?.length) item.append(create("p", count(uses.length, "later use"), "uses"));
  }
  return fragment;
}

function summarize({ items: { length }, noun, abbreviations, symbols }: Findings): string {
  const others = Object.entries({ abbreviation: abbreviations.length, symbol: symbols.length })
    .filter(([, number]) => number > 0)
    .map(([kind, number]) => count(number, kind));
  return [length === 0 ? `No ${noun} found` : count(length, noun), ...others].join(", ");
}
