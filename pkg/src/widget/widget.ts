import { Card } from "../cards/card.js";
import { onThemeChange, shareTheme } from "../cards/theme.js";
import { Ui } from "../cards/ui.js";
import { BuiltSource } from "./built.js";
import { Content } from "./content.js";
import { announce } from "./failure.js";
import glossaryStyles from "./glossary.css";
import { Glossary } from "./glossary.js";
import { highlight, removeHighlights } from "./highlights.js";
import { Navigation } from "./navigation.js";
import type { Options } from "./options.js";
import { mapPaced } from "./pace.js";
import { type Passage, rangeOf, readPassages, textOf } from "./passages.js";
import { Pointer } from "./pointer.js";
import type { Findings, Source } from "./source.js";
import { findUses } from "./uses.js";

/** A page that never rests, as with a clock in it, is called done after this many readings. */
const PATIENCE = 3;

/** Reads the page, shows what it found, and does so again whenever the content changes. */
export class Widget {
  readonly #options: Options;
  readonly #ui = new Ui(glossaryStyles);
  readonly #navigation = new Navigation();
  readonly #card = new Card(this.#ui, this.#navigation.link);
  readonly #glossary = new Glossary(this.#ui, this.#navigation.link);
  readonly #pointer = new Pointer(this.#card);
  readonly #content: Content;
  #source?: Source;

  constructor(options: Options) {
    this.#options = options;
    this.#content = new Content(options.selector);
    onThemeChange(() => {
      this.#glossary.follow(this.#content.roots[0]);
    });
    if (options.terms) shareTheme();
  }

  /** Ends with a failure that the reader neither waits for nor could mend by trying again. */
  async run(): Promise<void> {
    while ((await this.#follow().catch(announce)) === "download" || this.#glossary.wasAsked) {
      await this.#glossary.ask("The glossary failed to load. Try again");
      this.#content.hasChanged = true;
    }
  }

  refresh(): void {
    this.#content.touch();
  }

  /** Ends only by failing, and then takes back all that it showed. */
  async #follow(): Promise<never> {
    try {
      const source = (this.#source = await this.#openSource());
      let overtaken = 0;
      for (;;) {
        await this.#content.nextChange();
        const roots = this.#content.select();
        this.#glossary.follow(roots[0]);
        this.#card.refresh();
        const passages = await readPassages(roots, this.#options.ignore, this.#content.watchHidden);
        const findings = await source.find(passages, roots, () => this.#content.hasChanged);
        if (!findings) continue;
        const terms = await this.#show(passages, findings);
        overtaken = this.#content.hasChanged ? (overtaken + 1) % PATIENCE : 0;
        if (overtaken > 0) continue;
        document.dispatchEvent(new CustomEvent("definienda:done", { detail: { terms } }));
      }
    } finally {
      removeHighlights("term", "use", "target");
      await this.#pointer.watch([]);
      this.#glossary.clear();
      this.#card.show();
      this.#ui.host.remove();
      this.#source?.dispose?.();
    }
  }

  async #openSource(): Promise<Source> {
    const options = this.#options;
    if (options.terms) return BuiltSource.load(options.terms);
    return (await import("definienda-live")).openSource(options, this.#glossary);
  }

  async #show(passages: Passage[], findings: Findings) {
    const { here, notation } = findings;
    const terms = await mapPaced(here, (defined) => ({
      text: textOf(defined),
      score: defined.score,
      range: rangeOf(defined),
    }));
    await highlight(
      "term",
      terms.map(({ range }) => range),
    );

    const uses = await findUses(passages, findings);
    const marked = uses.filter(({ isMarked }) => isMarked);
    await highlight("use", await mapPaced(marked, rangeOf));
    // The terms are shown even on a site that lacks symbols.js.
    const chunk = notation && (await import("definienda-symbols").catch(() => undefined));
    const [symbols = [], formulas = []] =
      (await chunk?.findSymbols(findings, passages, this.#ui, this.#navigation)) ?? [];
    await this.#pointer.watch([...uses, ...formulas]);

    const defined = [...here, ...symbols];
    const own = new Set(defined.map(({ entry }) => entry));
    const borrowed = new Set(marked.map(({ entry }) => entry).filter((entry) => !own.has(entry)));
    await this.#glossary.list([...own], [...borrowed]);
    this.#navigation.arrive(defined);
    return terms;
  }
}
