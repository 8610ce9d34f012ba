import type { Card, Target } from "../cards/card.js";
import { isDue, pause } from "./pace.js";
import { piecesOf, type Place, rangeOf } from "./passages.js";

/** A finger is less exact than a mouse. */
const TAP_SLACK_PX = 6;

/** A use of a term, or a formula with symbols. */
export interface Use extends Place, Pick<Target, "entry"> {
  /** Where it is drawn, if its range would cover more. */
  bounds?: () => DOMRect;
}

/** Opens the card of the use under a mouse or finger. Highlights get no events, so it measures. */
export class Pointer {
  #usesByNode = new WeakMap<Node, Use[]>();
  #pointedAt?: Use;

  constructor(card: Card) {
    addEventListener(
      "pointermove",
      (event) => {
        if (event.pointerType === "touch") return;
        // With a button down, the reader is selecting text.
        const use = event.buttons ? undefined : this.#useAt(event, 0);
        if (use !== this.#pointedAt && !card.holds(event)) {
          card.showSoon(use && targetOf(use, event));
        }
        this.#pointedAt = use;
      },
      { capture: true, passive: true },
    );
    // iOS sends no click for plain text.
    addEventListener(
      "pointerup",
      (event) => {
        if (card.holds(event)) return;
        const isSelecting = event.pointerType !== "touch" && getSelection()?.isCollapsed === false;
        const use = isSelecting ? undefined : this.#useAt(event, TAP_SLACK_PX);
        card.show(use && targetOf(use, event));
      },
      { capture: true, passive: true },
    );
  }

  async watch(uses: Use[]): Promise<void> {
    const usesByNode = new WeakMap<Node, Use[]>();
    for (const use of uses) {
      if (isDue()) await pause();
      for (const { node } of piecesOf(use)) {
        const holder = node instanceof Text ? node.parentNode : node;
        if (holder && !usesByNode.get(holder)?.push(use)) usesByNode.set(holder, [use]);
      }
    }
    this.#usesByNode = usesByNode;
  }

  #useAt(event: PointerEvent, slack: number): Use | undefined {
    for (const node of event.composedPath()) {
      const uses = this.#usesByNode.get(node as Node);
      if (uses) return uses.find((use) => lineAt(use, event, slack) >= 0);
    }
    return undefined;
  }
}

/** Which of a use's rectangles holds the pointer, or -1. */
function lineAt(use: Use, { clientX: x, clientY: y }: PointerEvent, slack: number): number {
  return (use.bounds ? [use.bounds()] : [...rangeOf(use).getClientRects()]).findIndex(
    ({ left, right, top, bottom }) =>
      x >= left - slack && x <= right + slack && y >= top - slack && y <= bottom + slack,
  );
}

function targetOf(use: Use, event: PointerEvent): Target {
  const range = rangeOf(use);
  const line = lineAt(use, event, TAP_SLACK_PX);
  return {
    entry: use.entry,
    near: use.passage.block,
    bounds: use.bounds ?? (() => range.getClientRects()[line] ?? range.getBoundingClientRect()),
  };
}
