// The light model, by its name in the library, the widget and the demo.

import assert from "node:assert/strict";
import { inProject, readText, tagNatively } from "./support/project.js";
import { html, readerStory, widgetTag } from "./support/reader.js";
import { SITE, story } from "./support/story.js";

const LIGHT = { model: inProject("models/light") };

const TEXT = "We say that a solution is isotonic if it has the osmotic pressure of blood.";

function assertOnlyLight(server) {
  const weights = server.requests.filter((path) => path.endsWith(".safetensors"));
  assert.ok(weights.length > 0 && weights.every((path) => path.includes("/model-light/")), weights);
}

story("load takes it by name", LIGHT, async (visit) => {
  await visit.openBlank();
  await visit.load({ model: "light", device: "cpu" });
  const [[span], [[expected]]] = [await visit.tag(TEXT), tagNatively([TEXT], "cpu", LIGHT.model)];
  assert.equal(span.text, "isotonic");
  assert.ok(Math.abs(span.score - expected.score) < 0.02);
  assertOnlyLight(visit.server);
});

readerStory("the widget takes it unless told otherwise", LIGHT, async (reader) => {
  const page = (options) => html(`<main><p>${TEXT}</p></main>`, widgetTag(options));
  assert.deepEqual(await reader.read(page({})), ["isotonic"]);
  assertOnlyLight(reader.server);
  await reader.read(page({ model: "default" }), { path: "other.html" });
  assert.ok(reader.server.requests.some((path) => path.endsWith("/model/manifest.json")));
});

story("the demo switches to it, and keeps the text", LIGHT, async ({ page, server }) => {
  await page.goto(server.url(`${SITE}?device=cpu`));
  await page.fill("textarea", TEXT);
  await page.waitForSelector('#result:not([aria-busy="true"])');
  server.requests.length = 0;
  await page.getByRole("button", { name: "Light" }).click();
  await page.waitForSelector('#result:not([aria-busy="true"])');
  assert.deepEqual(await page.locator("#result mark").allTextContents(), ["isotonic"]);
  assert.equal(await page.getAttribute("#use-light", "aria-pressed"), "true");
  assertOnlyLight(server);
});

story("its gate is off where asked, or below its own threshold", LIGHT, async (visit) => {
  const manifest = JSON.parse(readText("models/light/manifest.json"));
  manifest.gate.plain = { terms: 99, guesses: 99, symbols: 99 };
  await visit.page
    .context()
    .route("**/model-light/manifest.json", (route) => route.fulfill({ json: manifest }));
  await visit.openBlank();
  await visit.load({ model: "light", device: "cpu" });
  const counts = await visit.page.evaluate(async (text) => {
    const counts = [];
    for (const options of [{}, { minScore: 0.4 }, { minScore: 0.2 }, { gate: false }]) {
      const html = model.tag(`<p>${text}</p>`, { ...options, from: "html" });
      const all = await Promise.all([
        model.tag(text, options),
        model.glossary(text, options),
        html,
      ]);
      counts.push(all.map((found) => found.length).join(""));
    }
    return counts;
  }, TEXT);
  assert.deepEqual(counts, ["000", "000", "111", "111"]);
});
