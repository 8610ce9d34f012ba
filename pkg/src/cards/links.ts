import { Card, type Target } from "./card.js";
import { FORMULA, isBeside, moveAmongFormulas, symbolsOf } from "./formulas.js";
import symbolStyles from "./symbols.css";
import { boundsOf } from "./symbols.js";
import { Ui } from "./ui.js";

export const USE = "a.definienda-use";
/** A tap waits this long for its card, and then follows its link. */
const TAP_PATIENCE_MS = 1000;

type Found = Target["entry"] | undefined;
type EntryOf = (link: HTMLAnchorElement) => Promise<Found> | Found;

/** Opens the cards of a marked page's links and formulas, for a mouse, a finger and the keyboard. */
export class Links {
  readonly #ui = new Ui(symbolStyles);
  readonly #card = new Card(this.#ui);
  readonly #entryOf: EntryOf;
  readonly #useAt: (event: Event) => HTMLElement | undefined;
  /** The link or formula whose card was last asked for. */
  #selected?: HTMLElement;
  #pointedAt?: HTMLElement;
  #focused?: HTMLElement;
  #isTouch = false;

  /** `linkAt` finds the links that let the pointer through. */
  constructor(entryOf: EntryOf, linkAt?: (event: Event) => HTMLElement | undefined) {
    this.#entryOf = entryOf;
    this.#useAt = (event) => useAt(event) ?? linkAt?.(event);
  }

  listen(): void {
    // Not `pointerover`, which also comes when the page scrolls under a mouse at rest.
    addEventListener("pointermove", this.#onMove, { passive: true });
    addEventListener("pointerdown", this.#onPress, { capture: true, passive: true });
    // iOS sends no click for plain text.
    addEventListener("pointerup", this.#onRelease, { capture: true, passive: true });
    addEventListener("click", this.#onClick, { capture: true });
    addEventListener("focusin", this.#onFocus);
    addEventListener("keydown", this.#onKey);
    // On the document, so that a card that has to scroll gets the arrows first.
    document.addEventListener("keydown", moveAmongFormulas, { capture: true });
  }

  close(): void {
    void this.#select(undefined, "show");
  }

  readonly #onMove = (event: PointerEvent) => {
    // With a button down, the reader is selecting text.
    const link = event.buttons ? undefined : this.#useAt(event);
    if (event.pointerType === "touch" || link === this.#pointedAt) return;
    this.#pointedAt = link;
    if (!this.#card.holds(event)) void this.#select(link, "showSoon");
  };

  readonly #onPress = ({ pointerType }: PointerEvent) => {
    this.#isTouch = pointerType === "touch";
  };

  readonly #onRelease = (event: PointerEvent) => {
    const formula = this.#useAt(event);
    if (this.#isTouch && formula?.matches(FORMULA)) void this.#select(formula, "show");
  };

  readonly #onClick = (event: MouseEvent) => {
    const link = this.#useAt(event);
    if (this.#card.holds(event) || link?.matches(FORMULA)) return;
    if (!link || !this.#isTouch) {
      this.close();
      return;
    }
    // A finger can't point, so its tap opens the card, and the card has the link.
    event.preventDefault();
    event.stopPropagation();
    const tooLate = new Promise((resolve) => setTimeout(resolve, TAP_PATIENCE_MS));
    void Promise.race([this.#select(link, "show"), tooLate]).then((isShown) => {
      if (isShown || link !== this.#selected) return;
      this.#isTouch = false;
      link.click();
    });
  };

  readonly #onFocus = (event: FocusEvent) => {
    const [link, focused] = [this.#useAt(event), event.target as HTMLElement];
    const isBackFromCard = event.relatedTarget === this.#ui.host && link === this.#focused;
    if (this.#card.holds(event) || isBackFromCard) return;
    // MathJax makes a Tab stop inside every formula, and their cards' links would multiply those.
    this.#focused = link === focused ? link : undefined;
    if (focused.matches(":focus-visible")) void this.#select(link, "show");
  };

  /** The card is last in the document, but follows its link in the order of Tab. */
  readonly #onKey = (event: KeyboardEvent) => {
    this.#isTouch = false;
    const link = this.#focused;
    if (!link) return;
    const { element } = this.#card;
    const stops = [...element.querySelectorAll<HTMLElement>("a,[tabindex='0']")];
    const [from] = event.composedPath();
    if (event.key === "Escape" && this.#card.holds(event)) link.focus({ preventScroll: true });
    if (event.key !== "Tab" || element.hidden || !element.isConnected) return;
    if (from === (event.shiftKey ? stops[0] : link)) {
      event.preventDefault();
      (event.shiftKey ? link : stops[0])?.focus();
    } else if (from === stops.at(-1) && !event.shiftKey) {
      // The browser then moves on from there.
      link.focus();
      this.#card.show();
    }
  };

  /** Tells whether the link has a card. */
  async #select(link: HTMLElement | undefined, method: "show" | "showSoon") {
    this.#selected = link;
    const entry =
      link instanceof HTMLAnchorElement ? await this.#entryOf(link) : link && symbolsOf(link);
    const target: Target | undefined = link &&
      entry && {
        entry,
        near: link,
        bounds: () => (link.matches(USE) ? link.getBoundingClientRect() : boundsOf(link)),
      };
    if (target && method === "show" && !this.#isTouch) target.hasFocus = true;
    if (link === this.#selected) this.#card[method](target);
    return !!target;
  }
}

/** A term's link or a formula. */
function useAt(event: Event): HTMLElement | undefined {
  const { target } = event;
  const use = target instanceof Element && target.closest<HTMLElement>(`${USE},${FORMULA}`);
  const isMissed =
    use && event instanceof MouseEvent && use.matches(FORMULA) && isBeside(use, event);
  return use && !isMissed ? use : undefined;
}
