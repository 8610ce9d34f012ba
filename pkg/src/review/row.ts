// Draws one term: its figures, its buttons and its candidate definitions.

import { parseInert } from "../cards/inert.js";
import { element } from "../cards/ui.js";
import type { Actions } from "./actions.js";
import type { Candidate, Choice, Term } from "./data.js";
import type { Decisions } from "./decisions.js";

/** How many candidates a folded row shows, besides those that are in use. */
const SHOWN = 3;

const ORIGINS = {
  abbreviation: "an abbreviation",
  author: "marked in your source",
  config: "from your config",
  mention: "a mention",
};

const CHANGES = {
  reworded: "The sentence that you kept has been reworded.",
  gone: "The sentence that you kept is gone, so the best other definition is used.",
};

export interface RowContext {
  decisions: Decisions;
  actions: Actions;
  isUnfolded: (term: Term) => boolean;
  toggleFold: (term: Term) => void;
  merge: (term: Term) => void;
  edit: (term: Term, candidate: Candidate) => void;
}

export function drawRow(row: HTMLElement, term: Term, context: RowContext): void {
  const { decisions, actions } = context;
  const verdict = decisions.isDecided(term) ? decisions.of(term).verdict : undefined;
  row.className = `term ${verdict ?? ""}`;
  const heading = element("div", "heading", element("h2", "", parseInert(term.html)));
  if (verdict === "merge") {
    heading.append(badge(`Merged into “${decisions.mainOf(term).name}”`));
    const separate = button("separate", "Separate", actions.reopen.bind(actions, term));
    row.replaceChildren(element("div", "top", heading, element("div", "actions", separate)));
    return;
  }

  if (decisions.candidatesOf(term).length === 0) {
    row.replaceChildren(heading, element("p", "hint", "No page has this name."));
    return;
  }

  if (verdict) heading.append(badge(verdict === "keep" ? "Kept" : "Dropped"));
  heading.append(element("p", "figures", figuresOf(term, decisions)));
  const buttons = [
    button("keep", "Keep", actions.keep.bind(actions, term)),
    button("drop", "Drop", actions.drop.bind(actions, term)),
    button("merge", "Merge…", context.merge.bind(context, term)),
  ];
  for (const one of buttons) one.ariaLabel = `${one.textContent.replace("…", "")} ${term.name}`;
  row.replaceChildren(element("div", "top", heading, element("div", "actions", ...buttons)));

  if (term.change && !verdict) row.append(element("p", "notice", CHANGES[term.change]));
  if (term.doubt) row.append(element("p", "hint", `Left out because ${term.doubt}.`));
  const aliases = decisions.groupOf(term).slice(1);
  if (aliases.length > 0) {
    const chips = aliases.map((alias) => {
      const chip = button(
        `alias ${alias.id}`,
        `${alias.name} ×`,
        actions.reopen.bind(actions, alias),
      );
      chip.ariaLabel = chip.title = `Separate ${alias.name}`;
      return chip;
    });
    row.append(element("p", "aliases", "Also called", ...chips));
  }

  const [shown, chosen] = [shownCandidates(term, context), decisions.chosen(term)];
  const items = shown.map((candidate, index) =>
    drawCandidate(term, candidate, index, chosen, context),
  );
  row.append(element("ol", "candidates", ...items), drawFooter(term, shown.length, context));
}

/** In the order of their digit keys. */
export function shownCandidates(term: Term, { decisions, isUnfolded }: RowContext): Candidate[] {
  const [all, chosen] = [decisions.candidatesOf(term), decisions.chosen(term)];
  const found = all.filter(({ origin }) => origin !== "mention");
  const mentions = all.filter(({ origin }) => origin === "mention");
  const first = new Set(found.slice(0, SHOWN));
  return [...found, ...mentions].filter(
    (one) => isUnfolded(term) || first.has(one) || chosen.has(one),
  );
}

export function linksOf(term: Term, decisions: Decisions): number {
  return decisions.groupOf(term).reduce((sum, member) => sum + member.links, 0);
}

export function count(number: number, thing: string): string {
  return `${number.toLocaleString("en")} ${thing}${number === 1 ? "" : "s"}`;
}

function figuresOf(term: Term, decisions: Decisions): string {
  const links = count(linksOf(term, decisions), "link");
  const [best] = decisions.chosen(term).keys();
  const figures = [term.isPublished ? links : `about ${links} if published`];
  return [...figures, ...(best ? [evidenceOf(best)] : [])].join(" · ");
}

function evidenceOf({ origin, score }: Candidate): string {
  return origin === "model" ? `score ${score.toFixed(2)}` : ORIGINS[origin];
}

function drawCandidate(
  term: Term,
  candidate: Candidate,
  index: number,
  chosen: Map<Candidate, Choice>,
  context: RowContext,
): HTMLElement {
  const { actions, decisions } = context;
  const words = chosen.get(candidate)?.definition;
  const isEdited = words !== undefined && candidate.source !== undefined;
  const card = element("div", "card", words ?? parseInert(candidate.html));
  mark(card, candidate.spelling);
  const beside = (html: string) =>
    html && !isEdited ? element("span", "context", parseInert(html)) : "";
  const text = element(
    "div",
    "text",
    beside(candidate.before),
    " ",
    card,
    " ",
    beside(candidate.after),
  );

  const source = element("p", "source");
  const { verdict } = decisions.of(term);
  const isInUse = verdict === "keep" || (verdict === undefined && term.isPublished);
  if (chosen.has(candidate) && isInUse) {
    source.append(element("strong", "", isEdited ? "In your words" : "In use"));
  }
  if (candidate.source) {
    const link = element("a", "", candidate.source.title);
    Object.assign(link, { href: decisions.data.root + candidate.source.url, target: "_blank" });
    source.append(link);
  }
  source.append(element("span", "", evidenceOf(candidate)));
  // The first button keeps its name, and so the focus, when the candidate is picked.
  const name = `candidate ${decisions.candidatesOf(term).indexOf(candidate)}`;
  const toggle = actions.toggleMeaning.bind(actions, term, candidate);
  if (chosen.has(candidate)) {
    source.append(button(name, "Edit…", context.edit.bind(context, term, candidate)));
    if (chosen.size > 1) source.append(button(`${name} meaning`, "Don’t use", toggle));
  } else {
    source.append(button(name, "Use this one", actions.pick.bind(actions, term, candidate)));
    source.append(button(`${name} meaning`, "Add as another meaning", toggle));
  }
  const digit = element("span", "digit", String(index + 1));
  digit.ariaHidden = "true";
  return element(
    "li",
    chosen.has(candidate) ? "chosen" : "",
    digit,
    element("div", "", text, source),
  );
}

function drawFooter(term: Term, shown: number, context: RowContext): HTMLElement {
  const { actions, decisions } = context;
  const footer = element("p", "footer");
  const candidates = decisions.candidatesOf(term);
  const hidden = candidates.length - shown;
  if (hidden > 0 || context.isUnfolded(term)) {
    const label = hidden > 0 ? `Show ${count(hidden, "more sentence")}` : "Show fewer";
    footer.append(button("fold", label, context.toggleFold.bind(context, term)));
  }
  const box = element("input", "");
  Object.assign(box, { type: "checkbox", checked: decisions.of(term).isLocal ?? term.isEveryday });
  box.dataset.control = "local";
  box.addEventListener("change", actions.toggleLocal.bind(actions, term));
  footer.append(element("label", "", box, "Link only on its own page"));
  // Adding a term by hand is a decision in itself.
  const isAdded = candidates.some(({ origin }) => origin === "config");
  if (decisions.isDecided(term) && !isAdded) {
    footer.append(button("reopen", "Decide later", actions.reopen.bind(actions, term)));
  }
  return footer;
}

/** Highlights the term's first occurrence. */
function mark(card: HTMLElement, spelling: string): void {
  const escaped = spelling.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");
  const pattern = new RegExp(`(?<![\\p{L}\\p{N}])${escaped.replaceAll(" ", "\\s+")}`, "iu");
  const walker = document.createTreeWalker(card, NodeFilter.SHOW_TEXT);
  for (let node; (node = walker.nextNode() as Text | null);) {
    const found = pattern.exec(node.data);
    if (!found || node.parentElement?.closest("math, code")) continue;
    const range = new Range();
    range.setStart(node, found.index);
    range.setEnd(node, found.index + found[0].length);
    range.surroundContents(element("mark", ""));
    return;
  }
}

function badge(text: string): HTMLElement {
  return element("span", "badge", text);
}

/** `control` names it within its row, to give it the focus again when the row is drawn anew. */
function button(control: string, label: string, action: () => void): HTMLButtonElement {
  const made = element("button", "", label);
  made.dataset.control = control;
  made.addEventListener("click", () => {
    action();
  });
  return made;
}
