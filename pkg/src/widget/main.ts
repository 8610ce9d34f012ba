// widget.js. Importing it where there is no page, as in server-side rendering, does nothing.

import { adoptStyles } from "../cards/ui.js";
import { announce } from "./failure.js";
import { readOptions } from "./options.js";
import pageStyles from "./page.css";
import { Widget } from "./widget.js";

const STARTED = Symbol.for("definienda.widget");

if (typeof document !== "undefined" && !(STARTED in document)) {
  Object.assign(document, { [STARTED]: true });
  start().catch(announce);
}

async function start(): Promise<void> {
  // This restyles the whole page, which costs least before its formulas have rendered.
  adoptStyles(document, pageStyles);
  // Waiting also gives the page's own scripts time to listen for the widget's events.
  await new Promise((resolve) => {
    if (document.readyState === "complete") setTimeout(resolve);
    else addEventListener("load", () => setTimeout(resolve));
  });
  await new Widget(readOptions(import.meta.url)).run();
}
