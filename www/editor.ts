// The text box, with what a plain one lacks: the emphasis of pasted text, and an undo for Clear
// and the examples.

import { page } from "./elements.js";
import { emphasisIn, type Styled } from "./rich-text.js";

export interface Draft {
  text: string;
  /** Empty unless rich text was pasted. */
  emphasis: Styled[];
}

/** How many earlier drafts keep their emphasis, for the browser's own undo to come back to. */
const REMEMBERED = 100;

let draft: Draft = { text: page.text.value, emphasis: [] };
const earlier: Draft[] = [];
/** The visitor's texts that a button has replaced. */
const replaced: Draft[] = [];
/** What that button put in the box. */
let replacement: string | undefined;

export function currentDraft(): Draft {
  // A browser restores the box after a reload without an event.
  if (draft.text !== page.text.value) draft = { text: page.text.value, emphasis: [] };
  return draft;
}

/** Puts an example, or nothing, in place of the visitor's text. */
export function replaceText(text: string): void {
  keepOwnText();
  replacement = text;
  show({ text, emphasis: [] });
}

/** `onChange` hears of the visitor's edits, and whether each was a keystroke. */
export function watchEditor(onChange: (isKeystroke: boolean) => void): void {
  let pasted: Draft | undefined;
  page.text.addEventListener("paste", ({ clipboardData }) => {
    const text = clipboardData?.getData("text/plain").replace(/\r\n?/g, "\n") ?? "";
    pasted = { text, emphasis: emphasisIn(text, clipboardData?.getData("text/html") ?? "") };
  });
  page.text.addEventListener("input", (event) => {
    const { inputType = "", data } = event as Partial<InputEvent>;
    const text = page.text.value;
    const known = earlier.find((old) => inputType.startsWith("history") && old.text === text);
    if (earlier.unshift(draft) > REMEMBERED) earlier.pop();
    draft = known ?? edited(text, inputType === "insertFromPaste" ? pasted : undefined);
    onChange(/^(deleteContent|insertLine|insertComposition)/.test(inputType) || data?.length === 1);
  });

  const undo = () => {
    const last = replaced.pop();
    if (!last) return;
    keepOwnText();
    replacement = undefined;
    show(last);
    onChange(false);
  };
  page.undo.addEventListener("click", () => {
    undo();
    if (page.undo.hidden) page.text.focus();
  });
  addEventListener("keydown", (event) => {
    const isUndo = (event.ctrlKey || event.metaKey) && !event.shiftKey && event.key === "z";
    if (!isUndo || page.text.value !== replacement || replaced.length === 0) return;
    event.preventDefault();
    undo();
  });
}

function keepOwnText(): void {
  const { text } = currentDraft();
  if (text.trim() && text !== replacement) replaced.push(draft);
}

function show(next: Draft): void {
  draft = next;
  page.text.value = next.text;
  page.undo.hidden = replaced.length === 0;
}

/** The draft after one stretch of it, which ends at the caret, has been replaced. */
function edited(text: string, pasted?: Draft): Draft {
  const old = draft.text;
  const caret = page.text.selectionEnd;
  let [start, kept] = [0, 0];
  while (kept < text.length - caret && old.at(-1 - kept) === text.at(-1 - kept)) kept += 1;
  const latestStart = Math.min(old.length - kept, text.length - kept - (pasted?.text.length ?? 0));
  while (start < latestStart && old[start] === text[start]) start += 1;

  const [oldEnd, growth] = [old.length - kept, text.length - old.length];
  const moved = draft.emphasis.map((range) => ({
    ...range,
    start: range.start < start ? range.start : Math.max(range.start, oldEnd) + growth,
    end: range.end > oldEnd ? range.end + growth : Math.min(range.end, start),
  }));
  const added = (pasted && text.startsWith(pasted.text, start) ? pasted.emphasis : []).map(
    (range) => ({ ...range, start: start + range.start, end: start + range.end }),
  );
  return { text, emphasis: [...moved.filter((range) => range.start < range.end), ...added] };
}
