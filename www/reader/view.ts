// What shows a document: its real pages, or its prose.

import type { Entry, Mark, Place } from "./entries.js";

export interface View {
  readonly scroller: HTMLElement;
  /** Is called once the scroller is in the page. */
  start?(): void;
  /** The pages or paragraphs that are on the screen, in order. Never empty. */
  visible(): number[];
  /** Replaces the marks, which are by page or by paragraph. */
  mark(marks: Map<number, Mark[]>): void;
  /** Scrolls to a place, and gives the page or paragraph that has it. */
  reveal(place: Place): HTMLElement | undefined;
  /** An entry's definition, for its card. */
  excerpt(entry: Entry): Node;
  /** The mark under the pointer, where marks get no events of their own. */
  linkAt?(event: MouseEvent): HTMLElement | undefined;
  /** The page of a place, if the document has pages. */
  pageOf?(place: Place): number | undefined;
  dispose?(): void;
}

/** Makes a mark's element, which the view fills or positions. */
export type Draw = (mark: Mark) => HTMLElement;
