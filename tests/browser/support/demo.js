// A visitor of the demo page.

import { SITE } from "./story.js";

export const WITH_CLIPBOARD = { context: { permissions: ["clipboard-read", "clipboard-write"] } };

export const open = ({ page, server }, query = "?device=cpu", host = undefined) =>
  page.goto(server.url(SITE + query, host));

/** The highlighted terms, once the result is up to date. */
export async function marks({ page }) {
  await page.locator('#result[aria-busy="false"]').waitFor();
  return page.locator("#result mark").allTextContents();
}

export async function paste(visit, text) {
  await visit.page.locator("textarea").fill(text);
  return marks(visit);
}
