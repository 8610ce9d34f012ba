import type { Entry } from "../cards/terms.js";
import { element, isTyping, type Ui } from "../cards/ui.js";
import { Panel } from "./glossary-panel.js";

const SHORTCUT = "Alt+G";

/** The button in the corner, which asks the reader, tells them how it goes and opens the panel. */
export class Glossary {
  /** Whether the reader has clicked, and waits for the terms. */
  wasAsked = false;
  readonly #launcher = element("button", "launcher");
  readonly #panel: Panel;
  readonly #ui: Ui;
  #content: Element = document.documentElement;
  #count = 0;
  #onAnswer?: () => void;
  /** What had the focus before the panel took it. */
  #opener: Element | null = null;

  constructor(ui: Ui, link: (entry: Entry) => Element) {
    this.#ui = ui;
    this.#panel = new Panel(link);
    const panel = this.#panel.element;
    this.#launcher.hidden = panel.hidden = true;
    this.#launcher.title = this.#launcher.ariaKeyShortcuts = SHORTCUT;
    this.#launcher.onclick = () => {
      this.#opener = this.#launcher;
      if (this.#onAnswer) this.#onAnswer();
      else this.#toggle(panel.hidden !== false);
    };
    panel.onclick = ({ target }) => {
      if ((target as Element).closest("a")) this.#toggle(false);
    };
    addEventListener("pointerdown", ({ target }) => {
      if (target !== ui.host) this.#toggle(false);
    });
    addEventListener("keydown", this.#onKey);
  }

  /** Takes its colours from around `content`. */
  follow(content?: Element): void {
    this.#content = content ?? document.documentElement;
    for (const part of [this.#launcher, this.#panel.element]) {
      if (!part.hidden) this.#ui.reveal(part, this.#content);
    }
  }

  /** Waits for a click on a button that says `offer`. */
  async ask(offer: string): Promise<void> {
    this.#label(offer);
    await new Promise<void>((resolve) => (this.#onAnswer = resolve));
    this.#onAnswer = undefined;
    this.wasAsked = true;
    this.report("Loading…");
  }

  /** Only a reader who clicked is told how it goes. */
  report(status: string): void {
    if (this.wasAsked) this.#label(status);
  }

  async list(here: Entry[], elsewhere: Entry[]): Promise<void> {
    this.#count = here.length + elsewhere.length;
    if (this.#count) this.#label("Glossary ", element("span", "count", String(this.#count)));
    else this.clear();
    if (!this.#count) this.report("No terms found");
    this.wasAsked = false;
    if (this.#panel.element.hidden) this.#toggle(false);
    await this.#panel.list(here, elsewhere);
  }

  clear(): void {
    this.#count = 0;
    this.#launcher.hidden = true;
    this.#toggle(false);
  }

  readonly #onKey = (event: KeyboardEvent) => {
    const isInside = event.target === this.#ui.host;
    // By the key's place, as on a Mac the Option key changes its letter.
    const isShortcut = event.altKey && !event.ctrlKey && event.code === "KeyG";
    if (!this.#panel.element.hidden && (isShortcut || event.key === "Escape")) {
      this.#toggle(false);
      if (isInside && this.#opener instanceof HTMLElement) {
        this.#opener.focus({ preventScroll: true });
      }
    } else if (isShortcut && !this.#launcher.hidden && !isTyping(event)) {
      event.preventDefault();
      this.#opener = isInside ? this.#launcher : document.activeElement;
      this.#toggle(true);
      (this.#count ? this.#panel.filter : this.#launcher).focus();
    }
  };

  #label(...parts: (Node | string)[]): void {
    this.#launcher.replaceChildren(...parts);
    this.#ui.reveal(this.#launcher, this.#content);
  }

  #toggle(isOpen: boolean): void {
    this.#launcher.ariaExpanded = this.#count ? String(isOpen) : null;
    this.#panel.element.hidden = true;
    if (!isOpen || !this.#count) return;
    this.#ui.reveal(this.#panel.element, this.#content);
    void this.#panel.render();
  }
}
