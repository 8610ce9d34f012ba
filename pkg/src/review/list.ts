// The list of terms, and the one that the keys act on. Only a run of its rows is drawn, which
// grows as its ends are reached.

import { element } from "../cards/ui.js";
import type { Term } from "./data.js";

const BATCH = 40;

export class List {
  terms: Term[] = [];
  current?: Term;
  readonly #rows = new Map<Term, { row: HTMLElement; state: string }>();
  /** The index of the first term that is drawn. */
  #start = 0;

  /** A row is drawn again when its `stateOf` has changed. */
  constructor(
    private readonly list: HTMLElement,
    private readonly earlier: HTMLElement,
    private readonly more: HTMLElement,
    private readonly draw: (row: HTMLElement, term: Term) => void,
    private readonly stateOf: (term: Term) => string,
  ) {
    const extend = () => {
      this.#extend(this.#start, this.#end + BATCH);
    };
    earlier.addEventListener("click", () => {
      this.select(this.terms[this.#start - 1]);
    });
    more.addEventListener("click", extend);
    const observer = new IntersectionObserver(
      (entries) => {
        if (entries.some((entry) => entry.isIntersecting)) extend();
      },
      { rootMargin: "100%" },
    );
    observer.observe(more);
  }

  show(terms: Term[]): void {
    this.terms = terms;
    this.#restart(0);
    this.#extend(0, BATCH);
    this.#setCurrent(terms[0]);
  }

  refresh(): void {
    for (const [term, drawn] of this.#rows) {
      const { row, state } = drawn;
      if (state === (drawn.state = this.stateOf(term))) continue;
      const focused =
        row.contains(document.activeElement) && (document.activeElement as HTMLElement);
      this.draw(row, term);
      if (!focused || focused === row) continue;
      const controls = [...row.querySelectorAll<HTMLElement>("[data-control]")];
      const same = controls.find(({ dataset }) => dataset.control === focused.dataset.control);
      (same ?? row).focus({ preventScroll: true });
    }
  }

  /** Makes a term current, and brings it into view with the focus. */
  select(term: Term | undefined): void {
    if (!term) return;
    const index = this.terms.indexOf(term);
    if (index < this.#start - BATCH || index > this.#end + BATCH) this.#restart(index);
    this.#extend(Math.max(0, index - BATCH / 2), index + BATCH / 2);
    const row = this.#rows.get(term)?.row;
    if (!row) return;
    row.focus({ preventScroll: true });
    this.#setCurrent(term);
    const { top, bottom } = row.getBoundingClientRect();
    if (top < topOfView() || bottom > innerHeight * 0.85) row.scrollIntoView({ block: "start" });
  }

  /** The terms after the current one, or before it, nearest first. */
  from(direction: 1 | -1): Term[] {
    const index = this.current ? this.terms.indexOf(this.current) : 0;
    return direction > 0 ? this.terms.slice(index + 1) : this.terms.slice(0, index).reverse();
  }

  /** If the current term has been scrolled away, selects one that is in view, and says so. */
  catchUp(): boolean {
    const top = topOfView();
    const boxOf = (term?: Term) => term && this.#rows.get(term)?.row.getBoundingClientRect();
    const box = boxOf(this.current);
    if (!box || (box.bottom > top && box.top < innerHeight)) return false;
    const drawn = this.terms.slice(this.#start, this.#end);
    this.select(drawn.find((term) => (boxOf(term)?.top ?? top) >= top) ?? drawn.at(-1));
    return true;
  }

  get #end(): number {
    return this.#start + this.#rows.size;
  }

  #restart(index: number): void {
    this.#rows.clear();
    this.list.replaceChildren();
    this.#start = index;
  }

  #extend(start: number, end: number): void {
    const rowsOf = (from: number, to: number) =>
      this.terms.slice(from, to).map((term) => this.#newRow(term));
    this.list.append(...rowsOf(this.#end, end));
    this.list.prepend(...rowsOf(start, this.#start));
    this.#start = Math.min(start, this.#start);
    this.earlier.hidden = this.#start === 0;
    this.more.hidden = this.#end === this.terms.length;
  }

  #newRow(term: Term): HTMLElement {
    const row = element("li", "");
    row.tabIndex = -1;
    // Safari gives no focus to a button that is clicked.
    for (const type of ["focusin", "pointerdown"]) {
      row.addEventListener(type, this.#setCurrent.bind(this, term));
    }
    this.draw(row, term);
    this.#rows.set(term, { row, state: this.stateOf(term) });
    return row;
  }

  #setCurrent(term: Term | undefined): void {
    if (this.current) this.#rows.get(this.current)?.row.removeAttribute("aria-current");
    this.current = term;
    if (term) this.#rows.get(term)?.row.setAttribute("aria-current", "true");
  }
}

/** Below the bar that stays at the top. */
function topOfView(): number {
  return parseFloat(getComputedStyle(document.documentElement).scrollPaddingTop) - 1;
}
