import { isReturn, reveal } from "../cards/reveal.js";
import { anchorOf, type Entry } from "../cards/terms.js";
import { isMyst, linkTo } from "../cards/ui.js";
import { highlight, removeHighlights } from "./highlights.js";
import { rangeOf } from "./passages.js";
import type { Defined } from "./source.js";

const FLASH_MS = 1500;

/** Links to definitions. The page has no anchors for them, so the widget does the scrolling. */
export class Navigation {
  #here: Defined[] = [];
  #arrivedAt = isReturn() ? location.href : undefined;
  #flash?: number;
  /** How to undo each jump. The browser restores neither a scrolling box nor a router's page. */
  readonly #returns: (() => void)[] = [];

  constructor() {
    addEventListener("popstate", () => {
      this.#returns[stepsTaken()]?.();
    });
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
      this.#pushHistory(defined, link.hash);
      this.#goTo(defined);
    };
    return link;
  };

  /** Takes a page's definitions, and goes to the one in the address, once. */
  arrive(here: Defined[]): void {
    this.#here = here;
    if (location.href === this.#arrivedAt) return;
    this.#arrivedAt = undefined;
    if (!/^#(term|symbol)-/.test(location.hash)) return;
    const wanted = anchorOf(location.href);
    const defined = here.find(({ entry }) => anchorOf(entry.definition.url) === wanted);
    if (defined) this.#goTo(defined);
  }

  #pushHistory({ passage }: Defined, hash: string): void {
    const url = new URL(location.href);
    const from = url.href;
    const offsets = new Map<Element, number>();
    for (let box: Element | null = passage.block; box; box = box.parentElement) {
      offsets.set(box, box.scrollTop);
    }
    const steps = stepsTaken();
    this.#returns.length = steps;
    this.#returns.push(() => {
      if (location.href !== from) return;
      this.#arrivedAt = from;
      // After a router has had its turn.
      setTimeout(() => {
        for (const [box, top] of offsets) box.scrollTo({ top, behavior: "instant" });
      });
    });
    // VitePress scrolls later still, to the top unless its state says otherwise.
    if (passage.block.closest(".vp-doc")) {
      history.replaceState({ ...history.state, scrollPosition: scrollY }, "");
    }
    // A router may keep its path in the fragment, and needs its own state.
    if (!/^#!?\//.test(url.hash)) url.hash = hash;
    // On Back, MyST's router would ask a server for the page's data, and crash on a static host.
    const state: unknown = { ...history.state, definienda: steps + 1 };
    history[isMyst() ? "replaceState" : "pushState"](state, "", url);
  }

  #goTo(defined: Defined): void {
    this.#arrivedAt = location.href;
    const range = rangeOf(defined);
    reveal(range.startContainer.parentElement ?? defined.passage.block, range);
    // The Tab key and screen readers carry on from the selection.
    if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
    getSelection()?.collapse(range.startContainer, range.startOffset);

    void highlight("target", [range]);
    clearTimeout(this.#flash);
    this.#flash = setTimeout(removeHighlights, FLASH_MS, "target");
  }
}

/** How many jumps led to the present entry of the browser's history. */
function stepsTaken(): number {
  return (history.state as { definienda?: number } | null)?.definienda ?? 0;
}

function isAlike(a: Entry, b: Entry): boolean {
  return a.term === b.term && a.definition.url === b.definition.url;
}
