// A jump within the document, and the way back: by the button, or by the browser's own.

import { page } from "./elements.js";

/** What each entry of the history shows. A share of the height holds at any zoom. */
let stops: { top: number; left: number; focus: Element | null }[] = [];
let step = 0;
let scroller: HTMLElement | undefined;
/** Tells this document's entries from those of earlier ones. */
let visit = 0;

page.back.onclick = () => {
  history.back();
};

addEventListener("popstate", ({ state }) => {
  const wanted = state as { visit?: number; step?: number } | null;
  leave();
  step = wanted?.visit === visit ? (wanted.step ?? 0) : 0;
  page.back.hidden = step === 0;
  const stop = stops[step];
  if (!stop || !scroller) return;
  scroller.scrollTo(stop.left * scroller.scrollWidth, stop.top * scroller.scrollHeight);
  const isThere = stop.focus instanceof HTMLElement && scroller.contains(stop.focus);
  (isThere ? (stop.focus as HTMLElement) : scroller).focus({ preventScroll: true });
});

export function followJumpsIn(shown: HTMLElement): void {
  [stops, step, scroller, visit] = [[], 0, shown, Math.random()];
  page.back.hidden = true;
}

export function jump(go: () => void): void {
  leave();
  stops.length = ++step;
  history.pushState({ visit, step }, "");
  page.back.hidden = false;
  go();
}

function leave(): void {
  if (!scroller) return;
  const { scrollTop, scrollHeight, scrollLeft, scrollWidth } = scroller;
  const focus = document.activeElement;
  stops[step] = { top: scrollTop / scrollHeight, left: scrollLeft / scrollWidth, focus };
}
