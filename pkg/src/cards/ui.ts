import { parseInert } from "./inert.js";
import { type Entry, pageOf } from "./terms.js";
import { isDark } from "./theme.js";
import styles from "./ui.css";

/** Whether MyST's theme runs the page, as in Jupyter Book 2. */
export function isMyst(): boolean {
  return !!document.querySelector("[content=mystmd]");
}

/** Everything that is drawn over the page. A shadow root keeps styles from crossing either way. */
export class Ui {
  readonly host = document.createElement("definienda-ui");
  /** Covers what is on the screen. On a phone, a wide page makes `position: fixed` cover more. */
  readonly frame = element("div", "frame");

  constructor(moreStyles = "") {
    const root = this.host.attachShadow({ mode: "open" });
    adoptStyles(root, styles + moreStyles);
    root.append(this.frame);
    this.host.lang = "en";
    onViewportChange(this.#fit);
  }

  /** Shows `part`, in the light or dark colours of the page around `near`. */
  reveal(part: HTMLElement, near: Element): void {
    part.classList.toggle("dark", isDark(near));
    part.hidden = false;
    if (!part.parentNode) this.frame.append(part);
    // Beside the body, which may itself be the content that must not change.
    // MyST hydrates the whole document, and React 18 allows extra elements only inside the body.
    if (!this.host.isConnected) document[isMyst() ? "body" : "documentElement"].append(this.host);
    this.#fit();
  }

  readonly #fit = () => {
    if (!visualViewport) return;
    const { offsetLeft, offsetTop, width, height, scale } = visualViewport;
    // It grows when a reader zooms in, but does not shrink with a page that is zoomed out.
    const zoom = Math.min(1, scale);
    this.frame.style.cssText =
      `left:${offsetLeft}px;top:${offsetTop}px;` +
      `width:${width * zoom}px;height:${height * zoom}px;scale:${1 / zoom}`;
  };
}

export function onViewportChange(listener: () => void): void {
  visualViewport?.addEventListener("resize", listener);
  visualViewport?.addEventListener("scroll", listener);
}

/** Whether a key went to a field, which needs its keys. */
export function isTyping(event: Event): boolean {
  return (event.composedPath()[0] as Element).matches(":read-write,select");
}

/** Unlike a `<style>`, this adds no element and needs nothing of a Content-Security-Policy. */
export function adoptStyles(root: DocumentOrShadowRoot, text: string): void {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(text);
  root.adoptedStyleSheets = [...root.adoptedStyleSheets, sheet];
}

export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  className: string,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

export function nameOf({ term, html, aliases }: Entry): (Node | string)[] {
  return [html ? parseInert(html) : term, aliases?.length ? ` (${aliases.join(", ")})` : ""];
}

export function definitionOf({ definition: { text, html }, glossaryUrl }: Entry): HTMLElement {
  // A built site's definition may end in an image. Its path starts at the glossary's folder.
  const copyImage = (part: Element) => {
    if (part.localName !== "img" || !glossaryUrl) return undefined;
    const image = element("img", "");
    image.alt = part.getAttribute("alt") ?? "";
    // The leading dot keeps it from naming another host.
    image.src = new URL(`./${part.getAttribute("src") ?? ""}`, glossaryUrl).href;
    return image;
  };
  return element("div", "definition", html ? parseInert(html, copyImage) : text);
}

export function linkTo({ definition: { url, title, titleHtml } }: Entry): HTMLAnchorElement {
  const link =
    title && pageOf(url) !== pageOf(location.href)
      ? element("a", "source", "Defined in ", titleHtml ? parseInert(titleHtml) : title)
      : element("a", "source", "Go to the definition");
  link.href = url;
  return link;
}
