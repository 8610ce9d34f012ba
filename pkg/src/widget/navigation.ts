import { anchorOf, type Entry } from "../cards/terms.js";
import { linkTo } from "../cards/ui.js";
import { highlight, removeHighlights } from "./highlights.js";
import { rangeOf } from "./passages.js";
import type { Defined } from "./source.js";
import { reveal } from "./visibility.js";

const FLASH_MS = 1500;

/** Links to definitions. The page has no anchors for them, so the widget does the scrolling. */
export class Navigation {
  #here: Defined[] = [];
  #arrivedAt?: string;
  #flash?: number;

  constructor() {
    addEventListener("hashchange", () => {
      this.arrive(this.#here);
    });
  }

  readonly link = (entry: Entry): Element => {
    const link = linkTo(entry);
    link.onclick = (event) => {
      const opensElsewhere = event.ctrlKey || event.metaKey || event.shiftKey;
      const defined = this.#here.find((other) => isAlike(other.entry, entry));
      if (opensElsewhere || !defined) return;
      event.preventDefault();
      this.#goTo(defined);
    };
    return link;
  };

  /** Takes a page's definitions, and goes to the one in the address, once. */
  arrive(here: Defined[]): void {
    this.#here = here;
    if (location.href === this.#arrivedAt) return;
    this.#arrivedAt = undefined;
    if (!location.hash.startsWith("#term-") || document.querySelector(":target")) return;
    const wanted = anchorOf(location.href);
    const defined = here.find(({ entry }) => anchorOf(entry.definition.url) === wanted);
    if (!defined) return;
    this.#arrivedAt = location.href;
    this.#goTo(defined);
  }

  #goTo(defined: Defined): void {
    const range = rangeOf(defined);
    const holder = range.startContainer.parentElement;
    reveal(holder);
    const scroll = () => holder?.scrollIntoView({ block: "center" });
    scroll();
    // A framework shows the tab only when it next renders.
    if (!holder?.getClientRects().length) requestAnimationFrame(scroll);
    // The Tab key and screen readers carry on from the selection.
    if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
    getSelection()?.collapse(range.startContainer, range.startOffset);

    void highlight("target", [range]);
    clearTimeout(this.#flash);
    this.#flash = setTimeout(removeHighlights, FLASH_MS, "target");
  }
}

function isAlike(a: Entry, b: Entry): boolean {
  return a.term === b.term && a.definition.url === b.definition.url;
}
