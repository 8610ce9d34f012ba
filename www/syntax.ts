// Which markup the text box holds.

import type { Syntax } from "definienda";
import { page } from "./elements.js";

/** Not commands in formulas, which plain text has too, and where a per cent sign starts no comment. */
const LATEX =
  /\\(?:begin\{(?!align|equation|gather|multline|cases|array|\w?matrix)|documentclass|(?:sub)*section|chapter|emph\b|textit|textbf|(?:re)?newcommand)|^%/m;
const MARKDOWN = /^(?:#{1,6} |```|~~~|:::)|\*\*\w|(?:^|\s)[*_]\p{L}[^*_\n]*[*_]|\w\]\(\S|<!--/mu;

/** The visitor's choice, or else a guess. */
export function syntaxOf(text: string): Syntax {
  if (page.syntax.value) return page.syntax.value as Syntax;
  if (/^\s*<(?:!doctype|html|p|div|main|article|section|h\d)\b/i.test(text)) return "html";
  const [latex, markdown] = [text.search(LATEX), text.search(MARKDOWN)];
  // Either may quote the other, so the first sign decides.
  if (latex >= 0 && (markdown < 0 || latex < markdown)) return "latex";
  return markdown >= 0 ? "markdown" : "text";
}
