// The library, the demo and the widget in Firefox, on the CPU.

import assert from "node:assert/strict";
import { dirname } from "node:path";
import { clearCases, readText, termsOf } from "./support/project.js";
import { BOOK, DEFAULT_MODEL, html, publish } from "./support/reader.js";
import { SITE, story } from "./support/story.js";

const FIREFOX = { firefox: true };
const DEFINITION = "A graph is called bipartite if its vertices split into two independent sets.";

story("Firefox gives the spans of the native command", FIREFOX, async (visit) => {
  const cases = clearCases(10);
  await visit.openBlank();
  assert.match(await visit.page.evaluate(() => navigator.userAgent), /Firefox/);
  assert.equal(await visit.load({}), "cpu");
  const found = await visit.tag(cases.map(({ text }) => text));
  const places = (spans) => spans.map(({ start, end, text }) => [start, end, text]);
  assert.deepEqual(
    found.map(places),
    cases.map(({ spans }) => places(spans)),
  );
});

story("Firefox reads every awkward text", { ...FIREFOX, model: DEFAULT_MODEL }, async (visit) => {
  await visit.openBlank();
  await visit.load();
  for (const { name, text, terms } of JSON.parse(readText("tests/fixtures/cases.json"))) {
    assert.deepEqual(termsOf(await visit.tag(text)), terms, name);
  }
});

story("Firefox keeps the model for the next visit", FIREFOX, async (visit) => {
  const downloads = () => visit.server.requests.filter((path) => path.endsWith(".safetensors"));
  for (let round = 0; round < 2; round += 1) {
    await visit.openBlank();
    await visit.load();
    assert.equal(downloads().length, 1);
  }
});

story("Firefox runs the demo", { ...FIREFOX, model: DEFAULT_MODEL }, async ({ page, server }) => {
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

const WITH_BOOK = {
  ...FIREFOX,
  model: DEFAULT_MODEL,
  mounts: {
    [BOOK]: dirname(
      publish(
        "firefox.html",
        html(`<main><p>${DEFINITION}</p><p>Every tree is <i>bipartite</i>.</p></main>`),
      ),
    ),
  },
};

story("Firefox runs the widget, and shows a card", WITH_BOOK, async ({ page, server }) => {
  await page.goto(server.url(`${BOOK}firefox.html`));
  await page.waitForFunction(() => CSS.highlights.get("definienda-use")?.size > 0);
  const terms = await page.evaluate(() => [...CSS.highlights.get("definienda-term")].map(String));
  assert.deepEqual(terms, ["bipartite"]);

  await page.click("i");
  const card = await page.waitForSelector("definienda-ui >>> .card .definition", { visible: true });
  assert.equal(await card.evaluate((element) => element.textContent.trim()), DEFINITION);
});
