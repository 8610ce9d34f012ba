import { isHidden } from "./visibility.js";

/** Changes come in bursts, as when formulas render. */
const SETTLE_MS = 100;
const MAIN = "main,[role=main]";
/** An article in one of these is not the page's own. */
const PERIPHERAL =
  "aside,[role=complementary],.sidebar,#sidebar,.comments,#comments,.comment-list,.commentlist,.comment";

/** The part of the page that is read, and news of its changes. */
export class Content {
  roots: Element[] = [];
  /** Since the last call of `select`. */
  hasChanged = false;
  readonly #selector?: string;
  #address = "";
  #wake?: () => void;
  #hidden: Element[] = [];
  /** A style may change by any means, and an element that comes into view has no other event. */
  readonly #observer = new IntersectionObserver((entries) => {
    if (entries.some(({ target, isIntersecting }) => isIntersecting && !isHidden(target)))
      this.touch();
  });

  constructor(selector?: string) {
    this.#selector = selector;
    // The whole document, because a router may replace the content's own element.
    new MutationObserver((records) => {
      this.hasChanged ||= records.some(({ target }) => this.#holds(target));
      this.#wake?.();
    }).observe(document, { subtree: true, childList: true, characterData: true });
    // One that keeps its room is in view all along, so it is looked at again after each click.
    addEventListener(
      "click",
      () => {
        this.#observer.disconnect();
        for (const element of this.#hidden) this.#observer.observe(element);
      },
      { capture: true, passive: true },
    );
  }

  /** Counts as a change. */
  touch(): void {
    this.hasChanged = true;
    this.#wake?.();
  }

  select(): Element[] {
    this.hasChanged = false;
    this.#hidden = [];
    this.#observer.disconnect();
    this.#address = location.pathname;
    return (this.roots = this.#find());
  }

  /** Until the next `select`, it is a change if this element is shown. */
  readonly watchHidden = (element: Element): void => {
    this.#hidden.push(element);
    this.#observer.observe(element);
  };

  /** Does not wait before the first `select`. */
  async nextChange(): Promise<void> {
    if (!this.#address) return;
    const isSame = () => {
      const roots = this.#find();
      return (
        !this.hasChanged &&
        this.#address === location.pathname &&
        roots.length === this.roots.length &&
        roots.every((root, index) => root === this.roots[index])
      );
    };
    do {
      if (isSame()) await new Promise<void>((resolve) => (this.#wake = resolve));
      await new Promise((resolve) => setTimeout(resolve, SETTLE_MS));
    } while (isSame());
  }

  #holds(node: Node): boolean {
    return this.roots.some((root) => !root.isConnected || root.contains(node));
  }

  #find(): Element[] {
    const selector = this.#selector ?? (document.querySelector(MAIN) ? MAIN : undefined);
    if (selector) return outermost(selector);
    const articles = outermost("article").filter((article) => !article.closest(PERIPHERAL));
    const own = articles.reduce((sum, article) => sum + lengthOf(article), 0);
    return own > 0 && 2 * own >= lengthOf(document.body) ? articles : outermost("body");
  }
}

function outermost(selector: string, within: ParentNode = document): Element[] {
  return [...within.querySelectorAll(selector)].filter(
    (root) => !root.parentElement?.closest(selector),
  );
}

/** How much running text an element has. */
function lengthOf(element: Element): number {
  const lettersOf = ({ textContent }: Element) => textContent.replace(/\P{L}+/gu, "").length;
  const others = outermost(`${PERIPHERAL},a[href],nav,script,style,pre,[hidden]`, element);
  return others.reduce((length, other) => length - lettersOf(other), lettersOf(element));
}
