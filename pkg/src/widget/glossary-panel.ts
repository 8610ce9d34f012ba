import { search } from "../cards/search.js";
import type { Entry } from "../cards/terms.js";
import { definitionOf, element, nameOf } from "../cards/ui.js";
import { isDue, mapPaced, pause } from "./pace.js";

/** Entries that are laid out at a time. */
const CHUNK = 10;

/** A page's terms, in the order of the page or of the alphabet, its symbols, and a filter. */
export class Panel {
  readonly filter = element("input", "");
  readonly #order = element("select", "", new Option("Page order"), new Option("A to Z"));
  readonly #list = element("div", "list");
  readonly element = element(
    "section",
    "glossary",
    element("div", "tools", this.filter, this.#order),
    this.#list,
  );
  readonly #link: (entry: Entry) => Element;
  readonly #title: string;
  #here: Entry[] = [];
  #elsewhere: Entry[] = [];
  /** The entries as text, to tell whether they have changed. */
  #listed = "";
  #renders = 0;

  /** `title` stands over the terms that are defined here. */
  constructor(link: (entry: Entry) => Element, title = "Defined on this page") {
    this.#link = link;
    this.#title = title;
    this.element.ariaLabel = "Glossary";
    this.filter.type = "search";
    this.filter.placeholder = "Filter (Alt+G)";
    this.filter.ariaLabel = "Filter";
    this.#order.ariaLabel = "Order";
    this.element.oninput = () => {
      // Or the field would move down as the list gets shorter.
      this.element.style.height = this.filter.value && `${this.element.offsetHeight}px`;
      void this.render();
    };
    // A site's own shortcuts, such as "s" for its search, see only the host and no field.
    this.element.onkeydown = (event) => {
      if (!event.altKey && event.key !== "Escape") event.stopPropagation();
    };
  }

  async list(here: Entry[], elsewhere: Entry[]): Promise<void> {
    const before = this.#listed;
    [this.#here, this.#elsewhere] = [here, elsewhere];
    this.#listed = String(await mapPaced([...here, ...elsewhere], (one) => JSON.stringify(one)));
    // Rendering again would take the focus from a reader who is in the panel.
    if (!this.element.hidden && this.#listed !== before) await this.render();
  }

  async render(): Promise<void> {
    const render = ++this.#renders;
    const found = search(
      [...this.#here, ...this.#elsewhere],
      this.filter.value,
      ({ term, aliases }) => String([term, aliases]),
      (entry) => definitionOf(entry).textContent,
    );
    const terms = found.filter(({ kind }) => kind !== "symbol");
    const own = new Set(this.#here);
    const groups: Record<string, Entry[]> = this.#order.selectedIndex
      ? { "All terms": terms.sort((a, b) => a.term.localeCompare(b.term)) }
      : {
          [this.#title]: terms.filter((entry) => own.has(entry)),
          "Used here": terms.filter((entry) => !own.has(entry)),
        };
    groups.Symbols = found.filter(({ kind }) => kind === "symbol");
    this.#list.replaceChildren(found.length ? "" : element("p", "", "No term matches."));
    for (const [title, entries] of Object.entries(groups)) {
      const list = element("dl", "");
      if (entries.length) this.#list.append(element("h2", "", title), list);
      for (const [index, entry] of entries.entries()) {
        // Asking for a size has the layout done within this slice, and not all in one frame.
        // The first entries never wait, or the list would be empty for a moment.
        if (index % CHUNK === CHUNK - 1 && list.offsetHeight >= 0 && isDue()) await pause();
        if (render !== this.#renders) return;
        const details = element("dd", "", definitionOf(entry), this.#link(entry));
        list.append(element("div", "entry", element("dt", "name", ...nameOf(entry)), details));
      }
    }
  }
}
