// Whether a page is light or dark. Sites switch themes in many ways, but each way ends in colours.

import { withStorage } from "../storage.js";

/** In localStorage: the site's colour scheme, if it is not the system's. */
export const SCHEME_KEY = "definienda-scheme";
const SYSTEM = "(prefers-color-scheme: dark)";
/** A theme may fade in, as MyST's does for half a second. */
const FADE_MS = 600;

/** Goes by the background, since text takes other colours in a link or under the mouse. */
export function isDark(element: Element | null): boolean {
  if (!element) return isLight(getComputedStyle(document.body).color);
  const { backgroundColor } = getComputedStyle(element);
  const showsThrough = /^rgba|\//.test(backgroundColor);
  return showsThrough ? isDark(element.parentElement) : !isLight(backgroundColor);
}

/** Themes switch by an attribute of the root or the body, or with the system. */
export function onThemeChange(listener: () => void): void {
  let timer: number | undefined;
  const soon = () => {
    clearTimeout(timer);
    timer = setTimeout(listener, FADE_MS);
  };
  const observer = new MutationObserver(soon);
  observer.observe(document.documentElement, { attributes: true });
  observer.observe(document.body, { attributes: true });
  matchMedia(SYSTEM).addEventListener("change", soon);
}

/** Tells the glossary page, which has none of the site's own styles or scripts. */
export function shareTheme(): void {
  const share = () => {
    const dark = isDark(document.querySelector("main,[role=main]") ?? document.body);
    withStorage((storage) => {
      if (dark === matchMedia(SYSTEM).matches) storage.removeItem(SCHEME_KEY);
      else storage.setItem(SCHEME_KEY, dark ? "dark" : "light");
    });
  };
  share();
  onThemeChange(share);
  // For a theme that switches by its style sheets. On `pagehide` the next page may have begun.
  addEventListener("beforeunload", share);
}

function isLight(colour: string): boolean {
  const [first = 0, green = 0] = colour.match(/(?<!\w)[\d.]+/g)?.map(Number) ?? [];
  if (colour.startsWith("rgb")) return green > 140;
  // lab() and lch() give lightness in percent; the other notations go up to 1.
  return first > (colour.startsWith("l") ? 55 : 0.55);
}
