// The light model, by its name in the library, the widget and the demo.

import assert from "node:assert/strict";
import { inProject, tagNatively } from "./support/project.js";
import { html, readerStory, widgetTag } from "./support/reader.js";
import { SITE, story } from "./support/story.js";

const TEXT = "We say that a solution is isotonic if it has the osmotic pressure of blood.";

function assertOnlyLight(server) {
  const weights = server.requests.filter((path) => path.endsWith(".safetensors"));
  assert.ok(weights.length > 0 && weights.every((path) => path.includes("/model-light/")), weights);
}

story("load takes it by name", {}, async (visit) => {
  await visit.openBlank();
  await visit.load({ model: "light", device: "cpu" });
  const [[span], [[expected]]] = [
    await visit.tag(TEXT),
    tagNatively([TEXT], "cpu", inProject("models/light")),
  ];
  assert.equal(span.text, "isotonic");
  assert.ok(Math.abs(span.score - expected.score) < 0.02);
  assertOnlyLight(visit.server);
});

readerStory("the widget takes it by name", {}, async (reader) => {
  const page = html(`<main><p>${TEXT}</p></main>`, widgetTag({ model: "light" }));
  assert.deepEqual(await reader.read(page), ["isotonic"]);
  assertOnlyLight(reader.server);
});

story("the demo switches to it, and keeps the text", {}, async ({ page, server }) => {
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
