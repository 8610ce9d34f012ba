// The keys of the review page. Each does what a button does.

import type { Term } from "./data.js";
import type { List } from "./list.js";
import { type RowContext, shownCandidates } from "./row.js";

export interface Commands extends RowContext {
  /** Goes on to the next undecided term. */
  advance: () => void;
  undo: () => void;
  save: () => void;
  search: () => void;
}

export function listenToKeys(list: List, commands: Commands): void {
  addEventListener("keydown", (event) => {
    if (event.altKey || event.defaultPrevented || document.querySelector("dialog[open]")) return;
    const action = actionOf(event, list, commands);
    if (!action) return;
    event.preventDefault();
    action();
  });
}

function actionOf(event: KeyboardEvent, list: List, commands: Commands): (() => void) | undefined {
  const [key, target] = [event.key.toLowerCase(), event.target as HTMLElement];
  const isTyping = target.matches("[type=search]");
  if (event.ctrlKey || event.metaKey) {
    if (key === "s") return commands.save;
    return key === "z" && !event.shiftKey && !isTyping ? commands.undo : undefined;
  }
  if (isTyping) {
    return ["enter", "arrowdown"].includes(key) ? list.select.bind(list, list.current) : undefined;
  }
  if (key === "u") return commands.undo;
  if (key === "/") return commands.search;

  const term = list.current;
  if (!term || (key.startsWith("arrow") && target.matches("[type=radio]"))) return undefined;
  const action = termActionOf(event, term, list, commands);
  // A key never decides a term that can't be seen, and one that is held decides only the first.
  const isHeld = event.repeat && !key.startsWith("arrow");
  return (
    action &&
    (() => {
      if (!isHeld && !list.catchUp()) action();
    })
  );
}

function termActionOf(
  { key, code, shiftKey }: KeyboardEvent,
  term: Term,
  list: List,
  commands: Commands,
): (() => void) | undefined {
  const { actions, decisions } = commands;
  if (key === "ArrowDown") return list.select.bind(list, list.from(1)[0]);
  if (key === "ArrowUp") return list.select.bind(list, list.from(-1)[0]);
  const [chosen] = decisions.chosen(term).keys();
  if (!chosen || decisions.of(term).verdict === "merge") return undefined;

  const digit = /^[1-9]$/.test(key) ? key : shiftKey && /^Digit([1-9])$/.exec(code)?.[1];
  const candidate = digit && shownCandidates(term, commands)[Number(digit) - 1];
  // A French keyboard needs Shift for the digit itself.
  if (candidate)
    return actions[digit === key ? "pick" : "toggleMeaning"].bind(actions, term, candidate);

  const decide = (verdict: "keep" | "drop") => () => {
    actions[verdict](term);
    commands.advance();
  };
  return {
    k: decide("keep"),
    d: decide("drop"),
    m: commands.merge.bind(commands, term),
    e: commands.edit.bind(commands, term, chosen),
    l: actions.toggleLocal.bind(actions, term),
    s: commands.toggleFold.bind(commands, term),
  }[key.toLowerCase()];
}
