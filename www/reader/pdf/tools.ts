// The page number, the zoom and the search of a PDF.

import type { EventBus, PDFViewer } from "pdfjs-dist/web/pdf_viewer.mjs";
import type { page as parts } from "../elements.js";

interface Matches {
  matchesCount: { current: number; total: number };
  state?: number;
}

/** pdf.js's `FindState.NOT_FOUND`. */
const NOT_FOUND = 1;

export function connectTools(
  page: typeof parts,
  viewer: PDFViewer,
  events: EventBus,
  signal: AbortSignal,
): void {
  const on = (name: string, listener: (event: never) => void) => {
    events.on(name, listener);
  };

  // Until the reader zooms, the pages fit the room that the side panel leaves.
  const fit = new ResizeObserver(() => {
    if (viewer.currentScaleValue === "auto") viewer.currentScaleValue = "auto";
  });
  signal.addEventListener("abort", fit.disconnect.bind(fit));
  on("pagesinit", () => {
    viewer.currentScaleValue = "auto";
    fit.observe(viewer.container);
    page.pageNumber.value = "1";
    page.pageNumber.max = String(viewer.pagesCount);
    page.pageCount.textContent = `of ${viewer.pagesCount}`;
  });
  page.zoomIn.onclick = () => {
    viewer.increaseScale();
  };
  page.zoomOut.onclick = () => {
    viewer.decreaseScale();
  };

  on(
    "pagechanging",
    ({ pageNumber }: { pageNumber: number }) => (page.pageNumber.value = String(pageNumber)),
  );
  page.pageNumber.onchange = () => {
    const number = Math.round(page.pageNumber.valueAsNumber) || viewer.currentPageNumber;
    viewer.currentPageNumber = Math.min(Math.max(number, 1), viewer.pagesCount);
    page.pageNumber.value = String(viewer.currentPageNumber);
  };

  const find = (type: "" | "again", findPrevious = false) => {
    events.dispatch("find", { type, query: page.search.value, highlightAll: true, findPrevious });
  };
  page.search.value = page.matches.textContent = "";
  page.search.oninput = () => {
    find("");
  };
  page.search.onkeydown = ({ key, shiftKey }) => {
    if (key === "Enter") find("again", shiftKey);
    if (key === "Escape") viewer.container.focus();
  };
  for (const name of ["updatefindmatchescount", "updatefindcontrolstate"]) {
    on(name, ({ matchesCount: { current, total }, state }: Matches) => {
      const none = state === NOT_FOUND && page.search.value ? "None" : "";
      page.matches.textContent = total > 0 ? `${current}/${total}` : none;
    });
  }
  // The browser's own search would see only the pages that are drawn.
  const takeSearch = (event: KeyboardEvent) => {
    if (event.key !== "f" || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    page.search.focus();
    page.search.select();
  };
  addEventListener("keydown", takeSearch, { signal, capture: true });
}
