// A PDF's real pages in the viewer of pdf.js, with the marks laid over them.

import { AnnotationMode } from "pdfjs-dist";
import {
  EventBus,
  LinkTarget,
  PDFFindController,
  PDFLinkService,
  type PDFPageView,
  PDFViewer,
} from "pdfjs-dist/web/pdf_viewer.mjs";
import { element } from "../../../pkg/src/cards/ui.js";
import type { page } from "../elements.js";
import { type Entry, keyOf, type Mark, type Place } from "../entries.js";
import type { Draw, View } from "../view.js";
import { crop } from "./crop.js";
import type { Opened } from "./document.js";
import { connectTools } from "./tools.js";

/** A finger is less exact than a mouse. */
const TAP_SLACK_PX = 6;

export interface Surroundings {
  draw: Draw;
  /** Notes the way back, and then goes. */
  jump: (go: () => void) => void;
  page: typeof page;
}

export class PdfView implements View {
  readonly scroller = element("div", "scroller", element("div", "pdfViewer"));
  readonly #opened: Opened;
  readonly #surroundings: Surroundings;
  readonly #lifetime = new AbortController();
  #viewer?: PDFViewer;
  #marks = new Map<number, Mark[]>();
  /** Of the pages that have been drawn. */
  readonly #layers = new Map<number, HTMLElement>();

  constructor(opened: Opened, surroundings: Surroundings) {
    [this.#opened, this.#surroundings] = [opened, surroundings];
  }

  start(): void {
    const { jump, page } = this.#surroundings;
    const { signal } = this.#lifetime;
    const eventBus = new EventBus();
    const linkService = new PDFLinkService({
      eventBus,
      externalLinkTarget: LinkTarget.BLANK,
      ignoreDestinationZoom: true,
    });
    const follow = linkService.goToDestination.bind(linkService);
    linkService.goToDestination = (destination) => {
      jump(() => void follow(destination));
      return Promise.resolve();
    };
    const options = {
      container: this.scroller,
      eventBus,
      linkService,
      findController: new PDFFindController({ eventBus, linkService }),
      // A form's fields could not be saved.
      annotationMode: AnnotationMode.ENABLE,
      imageResourcesPath: "pdfjs/images/",
      abortSignal: signal,
    };
    const viewer = (this.#viewer = new PDFViewer(options));
    linkService.setViewer(viewer);
    linkService.setDocument(this.#opened.document);
    connectTools(page, viewer, eventBus, signal);
    // Whenever pdf.js draws a page anew, it clears away what is not its own.
    for (const event of ["pagerender", "pagerendered"]) {
      eventBus.on(event, ({ pageNumber }: { pageNumber: number }) => {
        this.#lay(pageNumber);
      });
    }
    // iOS sends no click for plain text, unless something listens for it.
    this.scroller.onclick = () => undefined;
    this.scroller.onkeydown = (event) => {
      if (event.key === "Tab" && !event.shiftKey && event.target === this.scroller)
        this.#enter(event);
    };
    viewer.setDocument(this.#opened.document);
  }

  /** The browser would go to the first page that is drawn, wherever that is. */
  #enter(event: Event): void {
    const screen = this.scroller.getBoundingClientRect();
    const isShown = (link: Element) => {
      const { top, bottom } = link.getBoundingClientRect();
      return top >= screen.top && bottom <= screen.bottom;
    };
    const links = this.scroller.querySelectorAll<HTMLElement>(".marks > a:not([tabindex])");
    const page = this.#page(this.visible()[0] ?? 1)?.div;
    const stop = [...links].find(isShown) ?? page?.querySelector<HTMLElement>(".textLayer");
    if (stop) event.preventDefault();
    stop?.focus({ preventScroll: true });
  }

  visible(): number[] {
    const number = this.#viewer?.currentPageNumber ?? 1;
    const { top, bottom } = this.scroller.getBoundingClientRect();
    const isShown = (own: number) => {
      const bounds = this.#page(own)?.div.getBoundingClientRect();
      return !!bounds && bounds.top < bottom && bounds.bottom > top;
    };
    return [number, ...[number + 1, number - 1].filter(isShown)];
  }

  mark(marks: Map<number, Mark[]>): void {
    const before = this.#marks;
    this.#marks = marks;
    for (const [number, layer] of [...this.#layers]) {
      if (layer.isConnected && keyOf(before.get(number)) === keyOf(marks.get(number))) continue;
      const isShown = layer.isConnected;
      layer.remove();
      this.#layers.delete(number);
      if (isShown) this.#lay(number);
    }
  }

  reveal([[number, left = 0, top = 0] = [1]]: Place): HTMLElement | undefined {
    const page = this.#page(number);
    if (!page) return undefined;
    const [bounds, screen] = [
      page.div.getBoundingClientRect(),
      this.scroller.getBoundingClientRect(),
    ];
    const { scale } = page.viewport;
    const [x, y] = [
      bounds.left + left * scale - screen.left,
      bounds.top + top * scale - screen.top,
    ];
    this.scroller.scrollBy(
      x > 0 && x < 0.9 * screen.width ? 0 : x - screen.width / 2,
      y - screen.height / 3,
    );
    this.#viewer?.update();
    this.#lay(number);
    return page.div;
  }

  excerpt({ extent, place, meaning }: Entry): Node {
    const crops = element("div", "", ...crop(this.#opened.document, extent, place));
    return Object.assign(crops, { role: "img", ariaLabel: meaning });
  }

  linkAt(event: MouseEvent): HTMLElement | undefined {
    const { target, clientX: x, clientY: y, pointerType } = event as PointerEvent;
    const links = (target as Element).closest(".page")?.querySelectorAll<HTMLElement>(".marks > a");
    const holds = (reach: number) => (link: HTMLElement) => {
      const { left, right, top, bottom } = link.getBoundingClientRect();
      return x >= left - reach && x <= right + reach && y >= top - reach && y <= bottom + reach;
    };
    const within = (reach: number) => [...(links ?? [])].find(holds(reach));
    return within(0) ?? (pointerType === "mouse" ? undefined : within(TAP_SLACK_PX));
  }

  pageOf(place: Place): number | undefined {
    return place[0]?.[0];
  }

  dispose(): void {
    this.#lifetime.abort();
    // Its types say otherwise, but this is how the viewer lets go of a document.
    this.#viewer?.setDocument(null as never);
    this.#opened.close();
  }

  #page(number: number): PDFPageView | undefined {
    return this.#viewer?.getPageView(number - 1) as PDFPageView | undefined;
  }

  /** In shares of the page, which hold at any zoom. */
  #lay(number: number): void {
    const page = this.#page(number);
    if (!page) return;
    const { width, height } = page.viewport.clone({ scale: 1 });
    const place = (mark: Mark) => {
      const [, left = 0, top = 0, right = 0, bottom = 0] = mark.part;
      const made = this.#surroundings.draw(mark);
      const shares = [top / height, 1 - right / width, 1 - bottom / height, left / width];
      made.style.inset = shares.map((share) => `${100 * share}%`).join(" ");
      const name = mark.entries.map(({ term }) => term).join(", ");
      if (mark.isDefinition) made.textContent = name;
      else made.ariaLabel = name;
      return made;
    };
    // The order of the Tab key.
    const inOrder = ({ part: one }: Mark, { part: other }: Mark) =>
      [5, 4, 1]
        .map((at) => Math.round(((one[at] ?? 0) - (other[at] ?? 0)) / (at === 4 ? 6 : 1)))
        .find(Boolean) ?? 0;
    const marks = () => [...(this.#marks.get(number) ?? [])].sort(inOrder).map(place);
    const layer = this.#layers.get(number) ?? element("div", "marks", ...marks());
    this.#layers.set(number, layer);
    if (!layer.isConnected) page.div.append(layer);
  }
}
