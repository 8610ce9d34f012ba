// The script of the glossary page that `definienda site` writes. The page can be read without it.

import { withStorage } from "../storage.js";
import { search } from "./search.js";
import { SCHEME_KEY } from "./theme.js";

const root = document.documentElement;

root.classList.add("has-script");
// Before the first paint, and whenever a page of the site is switched in another tab.
takeSitesTheme();
addEventListener("storage", takeSitesTheme);
addEventListener("pageshow", takeSitesTheme);

addEventListener("DOMContentLoaded", () => {
  const [bar, field, status] = ["#definienda-bar", "input", "[role=status]"].map((selector) =>
    document.querySelector<HTMLElement>(selector),
  );
  if (!bar || !(field instanceof HTMLInputElement) || !status) return;
  startSearch(field, status);
  // The letters wrap, so only the browser knows how much of the page they cover.
  new ResizeObserver(() => {
    root.style.scrollPaddingTop = `${bar.offsetHeight}px`;
  }).observe(bar);
  // Some screen readers make no link's name of MathML.
  for (const link of document.querySelectorAll(".symbols dt a"))
    link.ariaLabel ??= link.textContent;
  // So that keys can scroll them.
  const boxes = [...document.querySelectorAll<HTMLElement>("dd > div")];
  for (const box of boxes.filter((box) => box.scrollWidth > box.clientWidth)) box.tabIndex = 0;
});

function takeSitesTheme(): void {
  root.style.colorScheme = withStorage((storage) => storage.getItem(SCHEME_KEY)) ?? "";
}

function startSearch(field: HTMLInputElement, status: HTMLElement): void {
  // Each is a term and then its definitions.
  const entries: HTMLElement[][] = [];
  for (const part of document.querySelectorAll<HTMLElement>("section > dl > *")) {
    if (part.localName === "dt") entries.push([]);
    entries.at(-1)?.push(part);
  }

  const symbols = [...document.querySelectorAll<HTMLElement>(".symbols dt")].map((name) => [
    name,
    name.nextElementSibling as HTMLElement,
  ]);
  const pages = [...document.querySelectorAll<HTMLDetailsElement>(".symbols details")];
  /** Those that the search has opened, and will close again. */
  const opened = new Set<HTMLDetailsElement>();

  const filter = () => {
    const found = search(
      entries,
      field.value,
      ([term]) => term?.textContent ?? "",
      (parts) => String(parts.slice(1).map((part) => part.firstElementChild?.textContent)),
    );
    // A symbol is hard to type, so its meaning counts as much as its name.
    const foundSymbols = search(
      symbols,
      field.value,
      (parts) => parts.map((part) => part.textContent).join("="),
      () => "",
    );
    const shown = new Set([...found, ...foundSymbols].flat());
    for (const part of [...entries, ...symbols].flat()) part.hidden = !shown.has(part);
    for (const page of pages) {
      page.hidden = !page.querySelector("dt:not([hidden])");
      if (field.value && !page.open) opened.add(page);
      if (opened.has(page)) page.open = !!field.value;
    }
    if (!field.value) opened.clear();
    const letters = document.querySelectorAll<HTMLElement>("nav a");
    document.querySelectorAll("section").forEach((section, index) => {
      section.hidden = !section.querySelector(
        ":is(:scope, .symbols details) > dl > dt:not([hidden])",
      );
      letters[index]?.toggleAttribute("hidden", section.hidden);
    });
    const all = count(entries, "term");
    const more = field.value && foundSymbols.length ? `, ${count(foundSymbols, "symbol")}` : "";
    status.textContent = field.value ? `${found.length} of ${all}${more}` : all;
  };
  field.addEventListener("input", () => {
    filter();
    if (scrollY > 0) scrollTo(0, 0);
  });
  // Back restores the field without an event.
  addEventListener("pageshow", filter);
  addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.target === field) return;
    event.preventDefault();
    field.focus();
  });
}

function count({ length }: unknown[], noun: string): string {
  return `${length} ${noun}${length === 1 ? "" : "s"}`;
}
