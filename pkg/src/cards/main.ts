// The script that `definienda site` adds to pages. It is a classic script, and so is its data,
// because a page from file:// may neither import nor fetch.

import { revealDefinitions } from "./arrival.js";
import { Catalog } from "./catalog.js";
import { Links, USE } from "./links.js";
import pageStyles from "./page.css";
import { shareTheme } from "./theme.js";
import { adoptStyles } from "./ui.js";

const shared = self as { definiendaCards?: true };

// Themes with instant navigation run a page's scripts again.
if (!shared.definiendaCards) {
  shared.definiendaCards = true;
  adoptStyles(document, pageStyles);
  const { src } = document.currentScript as HTMLScriptElement;
  const catalog = new Catalog(new URL("terms.js", src));
  new Links(catalog.entryOf).listen();
  // A reader scrolls before they tap, which gives the data a head start.
  const prefetch = () => {
    const link = document.querySelector<HTMLAnchorElement>(USE);
    if (link) void catalog.entryOf(link);
  };
  addEventListener("touchstart", prefetch, { once: true, passive: true });
  revealDefinitions();
  shareTheme();
}
