import { Card, type Target } from "./card.js";
import type { Entry } from "./terms.js";
import { Ui } from "./ui.js";

export const USE = "a.definienda-use";
/** A tap waits this long for its card, and then follows its link. */
const TAP_PATIENCE_MS = 1000;

type EntryOf = (link: HTMLAnchorElement) => Promise<Entry | undefined> | Entry | undefined;

/** Opens the cards of a marked page's links, for a mouse, a finger and the keyboard. */
export class Links {
  readonly #ui = new Ui();
  readonly #card = new Card(this.#ui);
  readonly #entryOf: EntryOf;
  /** The link whose card was last asked for. */
  #selected?: HTMLAnchorElement;
  #pointedAt?: HTMLAnchorElement;
  #focused?: HTMLAnchorElement;
  #isTouch = false;

  constructor(entryOf: EntryOf) {
    this.#entryOf = entryOf;
  }

  listen(): void {
    // Not `pointerover`, which also comes when the page scrolls under a mouse at rest.
    addEventListener("pointermove", this.#onMove, { passive: true });
    addEventListener("pointerdown", this.#onPress, { capture: true, passive: true });
    addEventListener("click", this.#onClick, { capture: true });
    addEventListener("focusin", this.#onFocus);
    addEventListener("keydown", this.#onKey);
  }

  close(): void {
    void this.#select(undefined, "show");
  }

  readonly #onMove = (event: PointerEvent) => {
    const link = useAt(event);
    if (event.pointerType === "touch" || link === this.#pointedAt) return;
    this.#pointedAt = link;
    if (!this.#card.holds(event)) void this.#select(link, "showSoon");
  };

  readonly #onPress = ({ pointerType }: PointerEvent) => {
    this.#isTouch = pointerType === "touch";
  };

  readonly #onClick = (event: MouseEvent) => {
    if (this.#card.holds(event)) return;
    const link = this.#isTouch ? useAt(event) : undefined;
    if (!link) {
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
    const link = useAt(event);
    const isBackFromCard = event.relatedTarget === this.#ui.host && link === this.#focused;
    if (this.#card.holds(event) || isBackFromCard) return;
    this.#focused = link;
    if ((event.target as Element).matches(":focus-visible")) void this.#select(link, "show");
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
  async #select(link: HTMLAnchorElement | undefined, method: "show" | "showSoon") {
    this.#selected = link;
    const entry = link && (await this.#entryOf(link));
    const target: Target | undefined = link &&
      entry && { entry, near: link, bounds: () => link.getBoundingClientRect() };
    if (target && method === "show" && !this.#isTouch) target.hasFocus = true;
    if (link === this.#selected) this.#card[method](target);
    return !!target;
  }
}

function useAt({ target }: Event): HTMLAnchorElement | undefined {
  return target instanceof Element
    ? (target.closest<HTMLAnchorElement>(USE) ?? undefined)
    : undefined;
}
