import assert from "node:assert/strict";
import { testBasics } from "./support/basics.js";
import { story } from "./support/story.js";

testBasics("Firefox", /Firefox/);

// WebKit's driver gives only private windows, which empty their caches with each page.
story("Firefox keeps the model for the next visit", { browser: "Firefox" }, async (visit) => {
  const downloads = () => visit.server.requests.filter((path) => path.endsWith(".safetensors"));
  for (let round = 0; round < 2; round += 1) {
    await visit.openBlank();
    await visit.load();
    assert.equal(downloads().length, 1);
  }
});
