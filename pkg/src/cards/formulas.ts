// The formulas of a marked page, which carries their symbols in its own markup.

import { boundsOf, listSymbols, type Row } from "./symbols.js";
import { element } from "./ui.js";

export const FORMULA = "[data-definienda-symbols]";
const SLACK_PX = 6;
const SCROLL_PX = 40;

/** Gives what draws a formula's card. */
export function symbolsOf(formula: HTMLElement): (() => HTMLElement) | undefined {
  const rows = formula.dataset.definiendaSymbols?.split(" ").flatMap((id): Row[] => {
    const { name, meaning } = document.getElementById(id)?.dataset ?? {};
    const link = element("a", "source");
    // A page may have a `<base>`.
    link.href = new URL(`#${id}`, location.href).href;
    return name && meaning ? [[name, meaning, link]] : [];
  });
  return rows?.length ? () => listSymbols(rows) : undefined;
}

export function isBeside(formula: Element, { clientX }: MouseEvent): boolean {
  const { left, right } = boundsOf(formula);
  return clientX < left - SLACK_PX || clientX > right + SLACK_PX;
}

/**
 * A page may have hundreds, so Tab stops only at the first of each section, and arrows go on from
 * there. The stops are made at the key, since a theme may have replaced the page by then.
 */
export function moveAmongFormulas(event: KeyboardEvent): void {
  const [key, focused] = [event.key, event.target as HTMLElement];
  const step = { ArrowLeft: -1, ArrowRight: 1 }[key];
  if (key === "Tab") {
    shown(`h1,h2,h3,h4,h5,h6,${FORMULA}`).forEach((part, index, all) => {
      if (part.matches(FORMULA) && !all[index - 1]?.matches(FORMULA)) part.tabIndex = 0;
    });
  }
  if (!step || event.altKey || event.metaKey || !focused.matches(FORMULA)) return;
  event.preventDefault();
  // In mdBook and Sphinx, arrows turn the page.
  event.stopPropagation();
  // A wide formula is scrolled to its end first.
  const { scrollLeft } = focused;
  focused.scrollBy({ left: step * SCROLL_PX, behavior: "instant" });
  const formulas = shown(FORMULA);
  const next = formulas[formulas.indexOf(focused) + step];
  if (!next || focused.scrollLeft !== scrollLeft) return;
  if (next.tabIndex < 0) next.tabIndex = -1;
  next.focus();
}

function shown(selector: string): HTMLElement[] {
  const all = [...document.querySelectorAll<HTMLElement>(selector)];
  return all.filter((part) => part.getClientRects().length);
}
