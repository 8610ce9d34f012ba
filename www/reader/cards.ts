// The marks on a document, and the card of each use.

import { parseInert } from "../../pkg/src/cards/inert.js";
import { Links } from "../../pkg/src/cards/links.js";
import { element } from "../../pkg/src/cards/ui.js";
import type { Entry, Mark } from "./entries.js";
import { jump } from "./jumps.js";
import type { View } from "./view.js";

/** More crops than this would not fit a card. */
const MOST_EXCERPTS = 2;
const FLASH_MS = 1500;

const marks = new WeakMap<Element, Mark>();
let view: View | undefined;

const links = new Links(
  (link) => {
    const mark = marks.get(link);
    return mark && (() => card(mark.entries));
  },
  (event) => {
    const isOnPages = event.target instanceof Node && view?.scroller.contains(event.target);
    return isOnPages && event instanceof MouseEvent ? view?.linkAt?.(event) : undefined;
  },
);
links.listen();

export function showCardsOf(shown: View): void {
  links.close();
  view = shown;
}

export function draw(mark: Mark): HTMLElement {
  const [entry] = mark.entries;
  const isSymbol = entry?.kind === "symbol";
  let made: HTMLElement = element("dfn", isSymbol ? "" : "definienda-term");
  if (entry && !mark.isDefinition) {
    made = Object.assign(linkTo(entry), { className: "definienda-use" });
    made.replaceChildren();
    made.classList.toggle("formula", isSymbol);
  }
  if (mark.isDefinition || mark.isRest) made.tabIndex = -1;
  marks.set(made, mark);
  return made;
}

export function linkTo(entry: Entry): HTMLAnchorElement {
  const page = view?.pageOf?.(entry.place);
  const link = element("a", "source", page ? `Defined on page ${page}` : "Go to the definition");
  link.href = "#definition";
  link.onclick = (event) => {
    event.preventDefault();
    jump(() => {
      goTo(entry);
    });
  };
  return link;
}

function goTo({ place }: Entry): void {
  const holder = view?.reveal(place);
  const isIt = (own: Element) => marks.get(own)?.part.join() === place[0]?.join();
  const definition = [...(holder?.querySelectorAll("dfn") ?? [])].find(isIt);
  // The Tab key and screen readers carry on from there.
  (definition ?? view?.scroller)?.focus({ preventScroll: true });
  definition?.classList.add("target");
  setTimeout(() => definition?.classList.remove("target"), FLASH_MS);
}

function card(entries: Entry[]): HTMLElement {
  // Symbols that one sentence gives share its crop.
  const groups = new Map<string, Entry[]>();
  for (const entry of entries) {
    if (!groups.get(entry.extent.join())?.push(entry)) groups.set(entry.extent.join(), [entry]);
  }
  const rows = [...groups.values()].flatMap((group) => {
    const [first] = group;
    if (!first) return [];
    const isShown = first.kind === "term" || (!!view?.pageOf && groups.size <= MOST_EXCERPTS);
    const whole = { ...first, place: group.flatMap(({ place }) => place) };
    const excerpt = (isShown ? view?.excerpt(whole) : undefined) ?? "";
    return [...group.map(nameOf), excerpt, element("div", "links", linkTo(first))];
  });
  return element("div", "definition", ...rows);
}

function nameOf({ kind, termHtml, meaningHtml, abbreviation }: Entry): HTMLElement {
  const name = element("div", "name", parseInert(termHtml));
  if (abbreviation) name.append(` (${abbreviation})`);
  if (kind !== "term") name.append(": ", parseInert(meaningHtml));
  return name;
}
