// What the widget costs the page and the reader: downloads, runs of the model, and failures.

import assert from "node:assert/strict";
import { readFileSync, statSync } from "node:fs";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { inProject, TINY_MODEL } from "./support/project.js";
import { html, publish, readerStory, widgetTag } from "./support/reader.js";
import { PACKAGE, SITE } from "./support/story.js";

const BIPARTITE = "A graph is called bipartite if its vertices split into two independent sets.";
const GIRTH = "The girth of a graph is the set of those edges that form a chain.";
const BODY = `<main><p>${BIPARTITE}</p></main>`;
const DOWNLOADS = /\.(safetensors|wasm)$|index\.js$/;

test("widget.js is at most 15 kB gzipped, and cards.js 7 kB", () => {
  assert.ok(gzipSync(readFileSync(inProject("dist/definienda/widget.js"))).length <= 15_000);
  assert.ok(gzipSync(readFileSync(inProject("assets/cards.js"))).length <= 7000);
});

test("the WebAssembly that the widget needs on a CPU is at most 0.8 MB gzipped", () => {
  const sizeOf = (name) => gzipSync(readFileSync(inProject(`dist/definienda/${name}.wasm`))).length;
  for (const runtime of ["definienda-cpu", "definienda-relaxed"]) {
    assert.ok(sizeOf(runtime) + sizeOf("prose") <= 800_000);
  }
});

readerStory("nothing is fetched until the page has loaded", {}, async (reader) => {
  const whileLoading = new Promise((resolve) => {
    reader.server.intercept(/icon\.svg$/, async (response, file) => {
      await reader.page.waitForLoadState("domcontentloaded");
      await new Promise((resolve) => setTimeout(resolve, 500));
      resolve(reader.requested(/definienda/));
      response.end(file);
    });
  });
  assert.deepEqual(await reader.read(html(`<img src="${SITE}icon.svg">${BODY}`)), ["bipartite"]);
  assert.deepEqual(await whileLoading, [`${PACKAGE}widget.js`]);
});

async function assertWaitsForClick(reader) {
  const [, megabytes] = /(\d+) MB/.exec(await reader.launcher.innerText());
  assert.deepEqual(reader.requested(DOWNLOADS), []);
  await reader.launcher.click();
  assert.deepEqual(await reader.terms(), ["bipartite"]);
  assert.equal(await reader.launcher.innerText(), "Glossary 1");
  return Number(megabytes);
}

readerStory("data-start=click waits for a click that states the size", {}, async (reader) => {
  await reader.open(html(BODY, widgetTag({ start: "click", device: "cpu" })));
  const megabytes = await assertWaitsForClick(reader);
  const { files } = JSON.parse(readFileSync(`${TINY_MODEL}/manifest.json`));
  const sizeOf = (path) => statSync(inProject(path.replace(SITE, "dist/"))).size;
  const wasmBytes = reader.requested(/\.wasm$/).reduce((sum, path) => sum + sizeOf(path), 0);
  const bytes = files.reduce((sum, file) => sum + file.bytes, wasmBytes);
  assert.ok(Math.abs(megabytes - 0.5 - bytes / 1e6) <= 0.6, `${megabytes} MB for ${bytes} bytes`);
});

readerStory("Save-Data waits for a click", {}, async (reader) => {
  const devtools = await reader.page.context().newCDPSession(reader.page);
  await devtools.send("Emulation.setDataSaverOverride", { dataSaverEnabled: true });
  await reader.open(html(BODY));
  await assertWaitsForClick(reader);
});

readerStory(
  "a page read before needs no model, unless it or the model changed",
  {},
  async (reader) => {
    await reader.read(html(BODY));
    reader.server.requests.length = 0;
    assert.deepEqual(await reader.read(html(BODY, widgetTag({ start: "click" }))), ["bipartite"]);
    assert.deepEqual(await reader.highlighted(), ["bipartite"]);
    assert.deepEqual(reader.requested(DOWNLOADS), []);

    const longer = html(`<p>${BIPARTITE}</p><p>${GIRTH}</p>`);
    assert.deepEqual(await reader.read(longer), ["bipartite", "girth"]);
    assert.deepEqual(await reader.passagesRead(), [GIRTH]);

    reader.server.intercept(/manifest\.json$/, (response, file) =>
      response.end(JSON.stringify({ ...JSON.parse(file), min_score: 1 })),
    );
    assert.deepEqual(await reader.read(), []);
    assert.equal(await reader.launcher.isVisible(), false);
  },
);

readerStory("what is on the screen is read first", {}, async (reader) => {
  const filler = (from) =>
    Array.from({ length: 100 }, (_, n) => `<p>This was computed in ${from + n}.</p>`).join("");
  publish("long.html", html(`${filler(1700)}<p id="here">${GIRTH}</p>${filler(1800)}`));
  await reader.read(undefined, { path: "long.html#here" });
  const order = await reader.passagesRead();
  assert.equal(order.length, 201);
  assert.ok(order.indexOf(GIRTH) < 3, `it was read as number ${order.indexOf(GIRTH)}`);
});

readerStory(
  "without storage or the Highlight API there is still a glossary",
  {},
  async (reader) => {
    await reader.page.addInitScript(() => {
      delete CSS.highlights;
      delete globalThis.Highlight;
      for (const name of ["localStorage", "indexedDB"]) {
        Object.defineProperty(globalThis, name, {
          get() {
            throw new DOMException("Access denied", "SecurityError");
          },
        });
      }
    });
    assert.deepEqual(await reader.read(html(BODY), { host: "intranet.test" }), ["bipartite"]);
    await reader.launcher.click();
    await reader.glossary.getByText(BIPARTITE).waitFor();
    await reader.glossary.getByRole("link").click();
  },
);

readerStory("the widget works from another origin", {}, async (reader) => {
  const cdn = reader.visit.allowOnlyCdn();
  const page = html(BODY, `<script src="${cdn}${PACKAGE}embed.js?device=cpu"></script>`);
  assert.deepEqual(await reader.read(page, { host: "site.test" }), ["bipartite"]);
});

readerStory("a failure sends an event and leaves the page as it was", {}, async (reader) => {
  const assertFails = async (options, code, cause) => {
    await reader.open(html(BODY, widgetTag(options)));
    const failure = await reader.failure();
    assert.equal(failure.code, code);
    assert.match(failure.message, cause);
    assert.equal(await reader.page.evaluate(() => CSS.highlights.size), 0);
    // Only a download is worth trying again.
    assert.equal(await reader.page.locator("definienda-ui").count(), code === "download" ? 1 : 0);
  };
  await assertFails({ selector: "main >" }, "input", /data-selector must be a CSS selector/);
  await assertFails({ "min-score": "high" }, "input", /data-min-score .* "high"/);
  await assertFails({ start: "never" }, "input", /data-start must be auto or click/);
  await assertFails({ device: "webgpu" }, "device", /no WebGPU adapter/);
  await assertFails({ model: "nowhere" }, "download", /nowhere\/manifest\.json: .*404/);

  const repair = reader.server.intercept(/\.safetensors$/, (response) =>
    response.writeHead(404).end(),
  );
  await assertFails({}, "download", /\.safetensors: .*404/);
  repair();
  assert.deepEqual(await reader.read(html(BODY)), ["bipartite"]);

  // Here the first passage is highlighted from storage before the second fails.
  reader.visit.crashOnTag();
  await reader.open(html(`<p>${BIPARTITE}</p><p>${GIRTH}</p>`));
  assert.equal((await reader.failure()).code, "runtime");
  assert.deepEqual(await reader.highlighted(), []);
});
