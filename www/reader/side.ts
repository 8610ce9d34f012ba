// The side panel: the glossary, its filter and its exports.

import type { GlossaryFormat } from "definienda";
import type { Entry as Listed } from "../../pkg/src/cards/terms.js";
import { isTyping } from "../../pkg/src/cards/ui.js";
import type { Prose } from "../../pkg/src/prose.js";
import { Panel } from "../../pkg/src/widget/glossary-panel.js";
import { download } from "../download.js";
import { linkTo } from "./cards.js";
import { page } from "./elements.js";
import type { Entry } from "./entries.js";
import { showFailure } from "./notice.js";

/** As in reader.css. There the panel covers the document. */
const narrow = matchMedia("(width < 50rem)");

const sources = new WeakMap<Listed, Entry>();
const panel = new Panel((listed) => {
  const entry = sources.get(listed);
  return entry ? linkTo(entry) : document.createElement("span");
}, "Terms");
page.side.prepend(panel.element);

page.toggle.onclick = () => {
  toggle(page.side.hidden !== false);
};
const uncover = () => {
  if (narrow.matches) toggle(false);
};
narrow.addEventListener("change", uncover);
page.pdfTools.addEventListener("focusin", uncover);
// Before the jump, which needs the document to be there.
panel.element.addEventListener(
  "click",
  ({ target }) => {
    if ((target as Element).closest("a")) uncover();
  },
  { capture: true },
);
addEventListener("keydown", (event) => {
  const isInside = page.side.contains(document.activeElement);
  // By the key's place, as on a Mac the Option key changes its letter.
  const isShortcut = event.altKey && !event.ctrlKey && event.code === "KeyG";
  if (isInside && (isShortcut || event.key === "Escape")) {
    toggle(false);
    page.toggle.focus();
  } else if (
    isShortcut &&
    !page.toggle.hidden &&
    (event.target === page.search || !isTyping(event))
  ) {
    event.preventDefault();
    toggle(true);
    panel.filter.focus();
  }
});

export function showSide(): void {
  page.toggle.hidden = false;
  page.save.disabled = true;
  panel.filter.value = "";
  toggle(!narrow.matches);
  void list([]);
}

export async function list(entries: Entry[]): Promise<void> {
  const listed = entries.map((entry) => {
    const { kind, term, termHtml, abbreviation, meaning, meaningHtml, place } = entry;
    const definition = { text: meaning, html: meaningHtml, url: place.join() };
    const own = {
      kind,
      term,
      html: termHtml,
      aliases: abbreviation ? [abbreviation] : [],
      definition,
    };
    sources.set(own, entry);
    return own;
  });
  page.toggle.textContent = listed.length > 0 ? `Glossary (${listed.length})` : "Glossary";
  await panel.list(listed, []);
}

/** Only a whole glossary is saved. */
export function offerToSave(name: string, entries: Entry[], prose: Prose): void {
  page.save.disabled = entries.length === 0;
  page.save.onclick = () => {
    const format = page.saveFormat.value as GlossaryFormat;
    prose.export(entries, format).then((content) => {
      download(`${name.replace(/\.\w+$/, "")}-glossary`, format, content);
    }, showFailure);
  };
}

function toggle(isOpen: boolean): void {
  page.side.hidden = panel.element.hidden = !isOpen;
  page.toggle.ariaExpanded = String(isOpen);
  if (isOpen) void panel.render();
}
