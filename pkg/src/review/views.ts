// Which terms are listed. A view goes by the given config, so a term stays in place when it is decided.

import type { Term } from "./data.js";

export const VIEWS = ["new", "decided", "unsure"] as const;
export type View = (typeof VIEWS)[number];

export const INTRODUCTIONS: Record<View, [some: string, none: string]> = {
  new: [
    "Not yet in your config, by number of links.",
    "Nothing is new: your config decides every term.",
  ],
  decided: ["Terms that your config keeps, drops or merges.", "Your config decides no term yet."],
  unsure: [
    "Candidates with too little evidence. They are not published unless you keep them.",
    "No candidate was left out.",
  ],
};

export function viewOf({ decision, change, isProposed }: Term): View {
  if (change) return "new";
  return decision.verdict ? "decided" : isProposed ? "new" : "unsure";
}
