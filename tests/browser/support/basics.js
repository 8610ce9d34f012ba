// The library, the demo and the widget on the CPU, for each browser other than Chromium.

import assert from "node:assert/strict";
import { dirname } from "node:path";
import { clearCases, readText, termsOf } from "./project.js";
import { BOOK, DEFAULT_MODEL, html, publish } from "./reader.js";
import { SITE, story } from "./story.js";

const DEFINITION = "A graph is called bipartite if its vertices split into two independent sets.";
const PAGE = html(`<main><p>${DEFINITION}</p><p>Every tree is <i>bipartite</i>.</p></main>`);

/** `agent` matches the browser's user agent. */
export function testBasics(browser, agent) {
  const withDefault = { browser, model: DEFAULT_MODEL };
  const withBook = { ...withDefault, mounts: { [BOOK]: dirname(publish("basics.html", PAGE)) } };

  story(`${browser} gives the spans of the native command`, { browser }, async (visit) => {
    const cases = clearCases(10);
    await visit.openBlank();
    assert.match(await visit.page.evaluate(() => navigator.userAgent), agent);
    assert.equal(await visit.load({}), "cpu");
    const found = await visit.tag(
      cases.map(({ text }) => text),
      {},
    );
    const places = (spans) => spans.map(({ start, end, text }) => [start, end, text]);
    assert.deepEqual(
      found.map(places),
      cases.map(({ spans }) => places(spans)),
    );
  });

  story(`${browser} reads every awkward text`, withDefault, async (visit) => {
    await visit.openBlank();
    await visit.load();
    for (const { name, text, terms } of JSON.parse(readText("tests/fixtures/cases.json"))) {
      assert.deepEqual(termsOf(await visit.tag(text, {})), terms, name);
    }
  });

  story(`${browser} runs the demo`, withDefault, async ({ page, server }) => {
    await page.goto(server.url(SITE));
    await page.click("#clear");
    await page.type("textarea", DEFINITION);
    await page.waitForSelector('#result:not([aria-busy="true"]) mark');
    const texts = (selector) => page.$$eval(selector, (all) => all.map((one) => one.textContent));
    assert.deepEqual(await texts("#result mark, #device").then((all) => all.sort()), [
      "CPU",
      "bipartite",
    ]);
  });

  story(`${browser} runs the widget, and shows a card`, withBook, async ({ page, server }) => {
    await page.goto(server.url(`${BOOK}basics.html`));
    await page.waitForFunction(() => CSS.highlights.get("definienda-use")?.size > 0);
    const terms = await page.evaluate(() => [...CSS.highlights.get("definienda-term")].map(String));
    assert.deepEqual(terms, ["bipartite"]);

    await page.click("i");
    const card = await page.waitForSelector("definienda-ui >>> .card .definition", {
      visible: true,
    });
    assert.equal(await card.evaluate((element) => element.textContent.trim()), DEFINITION);
  });
}
