// When the widget starts its model: consent, crashes, failed downloads and no connection.

import assert from "node:assert/strict";
import { html, publish, readerStory, widgetTag } from "./support/reader.js";

const FIRST = "<p>A graph is called bipartite if its vertices split into two independent sets.</p>";
const SECOND = "<p>A lattice is called compact if its elements are finite in number.</p>";
const WEIGHTS = /\.safetensors$/;
const ON_CLICK = widgetTag({ start: "click" });

publish("second.html", html(SECOND));

/** Opens a page whose model has begun to load, and gives the function that lets it finish. */
async function openLoading(reader, page, options) {
  const release = reader.visit.holdWeights();
  const isLoading = reader.page.waitForRequest(WEIGHTS);
  await reader.open(page, options);
  await isLoading;
  return release;
}

// Plain http has no Web Locks.
for (const host of ["127.0.0.1", "intranet.test"]) {
  readerStory(
    `a link or a second tab during the load is no crash, on ${host}`,
    {},
    async (reader) => {
      const body = `${FIRST}<a href="second.html">Next</a>`;
      const release = await openLoading(reader, html(body), { host });
      const other = await reader.inNewTab();
      const isLoadingToo = other.page.waitForRequest(WEIGHTS);
      await other.open(undefined, { host });
      await isLoadingToo;
      await other.page.close();

      await reader.page.getByRole("link").click();
      await reader.page.waitForURL(/second/);
      release();
      assert.deepEqual(await reader.terms(), ["compact"]);
    },
  );
}

readerStory("after a crash during the load, the widget waits for one click", {}, async (reader) => {
  const release = await openLoading(reader, html(FIRST));
  const devtools = await reader.page.context().newCDPSession(reader.page);
  const hasCrashed = reader.page.waitForEvent("crash");
  devtools.send("Page.crash").catch(() => undefined);
  await hasCrashed;
  release();

  const next = await reader.inNewTab();
  await next.open();
  await next.page.getByRole("button", { name: "Find defined terms" }).click();
  assert.deepEqual(await next.terms(), ["bipartite"]);
  assert.deepEqual(await next.read(undefined, { path: "second.html" }), ["compact"]);
});

readerStory("one click holds for the site, also before the model has come", {}, async (reader) => {
  const release = reader.visit.holdWeights();
  await reader.open(html(FIRST, ON_CLICK));
  await Promise.all([reader.page.waitForRequest(WEIGHTS), reader.launcher.click()]);
  await reader.open(html(SECOND, ON_CLICK), { path: "other.html" });
  release();
  assert.deepEqual(await reader.terms(), ["compact"]);

  reader.server.requests.length = 0;
  const path = "other.html?utm_source=letter&utm_medium=mail";
  assert.deepEqual(await reader.read(undefined, { path }), ["compact"]);
  assert.deepEqual(reader.requested(/definienda-\w+\.wasm/), []);
});

readerStory("a model that is here already is not offered as a download", {}, async (reader) => {
  await reader.read(html(FIRST));
  assert.deepEqual(await reader.read(html(SECOND, ON_CLICK), { path: "other.html" }), ["compact"]);
});

readerStory("a failed download is said, and can be tried again", {}, async (reader) => {
  const repair = reader.server.intercept(WEIGHTS, (response) => response.writeHead(503).end());
  await reader.open(html(FIRST, ON_CLICK));
  await reader.launcher.click();
  assert.equal((await reader.failure()).code, "download");
  repair();
  await reader.page.getByRole("button", { name: "failed to load. Try again" }).click();
  assert.deepEqual(await reader.terms(), ["bipartite"]);
  assert.equal(await reader.launcher.innerText(), "Glossary 1");
});

readerStory("a download that stalls ends, and can be tried again", {}, async (reader) => {
  const endHaste = reader.visit.inEveryWorker(() => {
    const { setTimeout } = globalThis;
    globalThis.setTimeout = (work, delay) => setTimeout(work, delay / 8);
  });
  const release = await openLoading(reader, html(FIRST));
  assert.match((await reader.failure()).message, /safetensors: nothing arrived for 20 seconds/);
  endHaste();
  release();
  await reader.launcher.click();
  assert.deepEqual(await reader.terms(), ["bipartite"]);
});

readerStory("a stored model starts without its host", {}, async (reader) => {
  await reader.read(html(FIRST));
  reader.visit.excuse(/^Failed to load resource/);
  reader.server.intercept(/\/model-light\/|\.wasm$/, (response) => response.socket.destroy());
  assert.deepEqual(await reader.read(undefined, { path: "second.html" }), ["compact"]);
});
