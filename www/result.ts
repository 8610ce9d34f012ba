// What the model found: the highlighted text, a list, and what came close.

import { revealDefinitions } from "../pkg/src/cards/arrival.js";
import { Links } from "../pkg/src/cards/links.js";
import { showArcs } from "./arcs.js";
import { copy } from "./clipboard.js";
import type { Draft } from "./editor.js";
import { create, page } from "./elements.js";
import type { Findings, Item } from "./findings.js";
import { count, percent } from "./format.js";
import { idOfMark, markText } from "./marked-text.js";

let listed: Item[] = [];

/** The same cards as on a marked site. */
const links = new Links(({ href, hash }) => {
  const item = listed.find(({ start = -1 }) => hash === `#${idOfMark(start)}`);
  return item && { term: item.text, definition: { text: item.meaning ?? "", url: href } };
});
links.listen();
revealDefinitions();

export function markOutOfDate(): void {
  page.result.setAttribute("aria-busy", "true");
  page.copy.disabled = true;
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
  listed = items;
  links.close();
  page.result.replaceChildren(markText(draft, findings));
  page.summary.textContent = items.length > 0 ? "Found so far" : "";
  page.terms.replaceChildren(listItems(items, isLabelled));
  page.terms.classList.remove("copied");
  showArcs(marks, relations);
  page.copy.hidden = items.length === 0;
  page.copy.disabled = false;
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

function listItems(items: Item[], isLabelled = false): DocumentFragment {
  const fragment = new DocumentFragment();
  for (const { text, label, score, start, meaning, uses } of items) {
    const item = fragment.appendChild(create("li"));
    const term = create(start === undefined ? "span" : "a", text, "term");
    if (start !== undefined) term.setAttribute("href", `#${idOfMark(start)}`);
    if (isLabelled) term.dataset.label = label;
    item.style.setProperty("--score", `${score * 100}%`);
    item.append(term, create("span", percent(score), "score"));
    if (meaning) item.append(create("p", meaning, "meaning"));
    if (uses?.length) item.append(create("p", count(uses.length, "later use"), "uses"));
  }
  return fragment;
}

function summarize({ items: { length }, noun }: Findings): string {
  return length === 0 ? `No ${noun} found` : count(length, noun);
}
