import type { Entry } from "./terms.js";
import {
  definitionOf,
  element,
  isTyping,
  linkTo,
  nameOf,
  onViewportChange,
  type Ui,
} from "./ui.js";

/** Long enough to sweep past a term, or to cross from it to its card. */
const LINGER_MS = 200;
const MARGIN_PX = 8;

/** How far each key scrolls a card, across and down. */
const STEPS: Record<string, [number, number] | undefined> = {
  ArrowLeft: [-40, 0],
  ArrowRight: [40, 0],
  ArrowUp: [0, -40],
  ArrowDown: [0, 40],
  PageUp: [0, -120],
  PageDown: [0, 120],
  Home: [0, -1e6],
  End: [0, 1e6],
};

/** A use of a term, or a formula, that a reader has pointed at. */
export interface Target {
  /** A term, or what draws the list of a formula's symbols. */
  entry: Entry | (() => HTMLElement);
  /** The element that it is in. */
  near: Element;
  bounds: () => DOMRect;
  /** Present if the keyboard opened its card. */
  hasFocus?: true;
}

/** The one card of a page. Its name and links stay in view, and its definition scrolls. */
export class Card {
  readonly element = element("aside", "card");
  readonly #ui: Ui;
  readonly #link: (entry: Entry) => Element;
  #shown?: Target & { definition: HTMLElement };
  #timer?: number;

  constructor(ui: Ui, link: (entry: Entry) => Element = linkTo) {
    this.#ui = ui;
    this.#link = link;
    this.element.ariaLabel = "Definition";
    this.element.onpointerenter = () => {
      clearTimeout(this.#timer);
    };
    this.element.onpointerleave = ({ pointerType }) => {
      if (pointerType !== "touch") this.showSoon();
    };
    this.element.onclick = ({ target }) => {
      if ((target as Element).closest("a")) this.show();
    };
    addEventListener("keydown", this.#onKey, { capture: true });
    addEventListener("scroll", this.#place, { capture: true, passive: true });
    this.element.addEventListener("load", this.#place, { capture: true });
    onViewportChange(this.#place);
  }

  /** Without a target, hides the card. */
  show(target?: Target): void {
    clearTimeout(this.#timer);
    this.#shown = undefined;
    this.element.hidden = true;
    if (!target) return;
    const { entry, near } = target;
    const isFormula = typeof entry === "function";
    const definition = isFormula ? entry() : definitionOf(entry);
    this.#shown = { ...target, definition };
    this.element.replaceChildren(definition);
    if (!isFormula) {
      const links = element("div", "links", this.#link(entry));
      if (entry.glossaryUrl) {
        links.appendChild(element("a", "", "Glossary")).href = entry.glossaryUrl;
      }
      definition.before(element("div", "name", ...nameOf(entry)));
      definition.after(links);
    }
    this.element.style.cssText = "";
    this.#ui.reveal(this.element, near);
    // Code, a table or a formula can't wrap, so the card grows for it.
    const more = definition.scrollWidth - definition.clientWidth;
    this.element.style.setProperty("--more", `${more && more + 2 * MARGIN_PX}px`);
    this.#place();
  }

  /** For the mouse, which does not close a card that the keyboard is in. */
  showSoon(target?: Target): void {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => {
      const hasFocus = this.#shown?.hasFocus ?? this.element.querySelector(":focus-visible");
      if (target ?? !hasFocus) this.show(target);
    }, LINGER_MS);
  }

  /** Whether an event happened in the card. */
  holds(event: Event): boolean {
    return event.composedPath().includes(this.element);
  }

  /** Hides the card if the page has dropped the text that it belongs to. */
  refresh(): void {
    if (this.#shown?.near.isConnected === false) this.show();
  }

  readonly #onKey = (event: KeyboardEvent) => {
    if (event.key === "Escape") this.show();
    const [box, step] = [this.#shown?.definition, STEPS[event.key]];
    if (!box || !step || event.altKey || event.metaKey || isTyping(event)) return;
    if (!overflowOf(box)[step[0] ? 0 : 1]) return;
    box.scrollBy(...step);
    event.preventDefault();
    // In mdBook and Sphinx, arrows turn the page.
    event.stopPropagation();
  };

  /** Below its target if it fits there, or else on the side with more room. */
  readonly #place = () => {
    if (!this.#shown) return;
    const { bounds, definition } = this.#shown;
    const { frame } = this.#ui;
    const [use, screen] = [bounds(), frame.getBoundingClientRect()];
    const zoom = frame.offsetWidth / screen.width;
    const [top, bottom] = [(use.top - screen.top) * zoom, (use.bottom - screen.top) * zoom];
    const [above, below] = [top - 2 * MARGIN_PX, frame.offsetHeight - bottom - 2 * MARGIN_PX];
    const { style } = this.element;
    style.maxHeight = `${Math.max(above, below)}px`;
    const { offsetWidth: width, offsetHeight: height } = this.element;
    const left = (use.left - screen.left) * zoom - 2 * MARGIN_PX;
    style.left = `${Math.max(MARGIN_PX, Math.min(left, frame.offsetWidth - width - MARGIN_PX))}px`;
    style.top = `${height <= below || below >= above ? bottom + MARGIN_PX : top - MARGIN_PX - height}px`;
    definition.tabIndex = overflowOf(definition).includes(true) ? 0 : -1;
  };
}

/** Across and down. */
function overflowOf(box: Element): boolean[] {
  return [box.scrollWidth > box.clientWidth, box.scrollHeight > box.clientHeight];
}
