// Getting a model's files: from hosts that misbehave, and into storage that may not be there.

import assert from "node:assert/strict";
import { clearCases, termsOf } from "./support/project.js";
import { PACKAGE, story } from "./support/story.js";

const [{ text, terms }] = clearCases(1);
const WEIGHTS = /weights-\w+\.safetensors/;
const NETWORK_LOG = /^Failed to load resource/;

const weightRequests = ({ server }) => server.requests.filter((path) => WEIGHTS.test(path)).length;

const cachedUrls = ({ page }) =>
  page.evaluate(async () => {
    const stores = await Promise.all((await caches.keys()).map((name) => caches.open(name)));
    const requests = await Promise.all(stores.map((store) => store.keys()));
    return requests.flat().map((request) => request.url);
  });

async function assertWorks(visit, options) {
  await visit.load(options);
  assert.deepEqual(termsOf(await visit.tag(text)), terms);
}

const notFound = (response) => response.writeHead(404).end();
const indexPage = (response) => {
  const headers = { "content-type": "text/html", "cache-control": "max-age=86400" };
  response.writeHead(200, headers).end("<!doctype html><title>Home</title>");
};
const cutOff = (response, file) => {
  response.writeHead(200, { "content-length": file.length });
  response.write(file.subarray(0, 100), () => response.socket.end());
};
const shortened = (response, file) => response.end(file.subarray(0, 100));
const doubled = (response, file) => response.end(Buffer.concat([file, file]));
const oneBitWrong = (response, file) => {
  file[file.length - 1] ^= 1;
  response.writeHead(200, { "cache-control": "max-age=86400" }).end(file);
};

const FAULTS = [
  ["the weights are missing", WEIGHTS, notFound, "download", /404/],
  ["the host answers with its index for the weights", WEIGHTS, indexPage, "download", /HTML page/],
  ["the connection drops in the weights", WEIGHTS, cutOff, "download", /cut off/],
  ["the weights were uploaded in part", WEIGHTS, shortened, "model", /cut off: it has 100 of/],
  ["the weights are too long", WEIGHTS, doubled, "model", /longer/],
  ["one bit of the weights is wrong", WEIGHTS, oneBitWrong, "model", /SHA-256/],
  ["the manifest is missing", /manifest\.json/, notFound, "download", /404/],
  ["the manifest was uploaded in part", /manifest\.json/, shortened, "model", /cut off/],
  ["the WebAssembly is missing", /definienda-\w+\.wasm/, notFound, "download", /404/],
  ["the WebAssembly was uploaded in part", /definienda-\w+\.wasm/, shortened, "runtime", /WebAss/],
  ["the worker's script is missing", /worker-\w+\.js/, notFound, "runtime", /could not start/],
];

for (const [title, file, fault, code, cause] of FAULTS) {
  story(`${title}: the error names the file, and a retry works`, {}, async (visit) => {
    visit.excuse(NETWORK_LOG);
    const repair = visit.server.intercept(file, fault);
    await visit.openBlank();
    const failure = await visit.failToLoad();
    assert.equal(failure.code, code, failure.message);
    assert.match(failure.message, file);
    assert.match(failure.message, cause);
    assert.doesNotMatch(String(await cachedUrls(visit)), WEIGHTS);

    repair();
    await assertWorks(visit);
  });
}

story("a model is named by its folder or its manifest", {}, async (visit) => {
  await visit.openBlank();
  for (const path of ["model", "model/", "model/manifest.json"]) {
    await assertWorks(visit, { device: "cpu", model: PACKAGE + path });
  }
  visit.excuse(NETWORK_LOG);
  const { message } = await visit.failToLoad({ device: "cpu", model: "elsewhere" });
  assert.ok(message.startsWith(visit.server.url("/elsewhere/manifest.json")), message);
});

story("a second visit downloads no weights", {}, async (visit) => {
  for (let round = 0; round < 2; round++) {
    await visit.openBlank();
    await assertWorks(visit);
  }
  assert.equal(weightRequests(visit), 1);
});

story(
  "a stored model stands in for a host that is down, not for one without it",
  {},
  async (visit) => {
    visit.excuse(NETWORK_LOG);
    await visit.openBlank();
    await visit.load();
    for (const fault of [cutOff, (response) => response.writeHead(503).end()]) {
      const repair = visit.server.intercept(/manifest\.json/, fault);
      await assertWorks(visit);
      repair();
    }
    visit.server.intercept(/manifest\.json/, notFound);
    assert.match((await visit.failToLoad()).message, /404/);
  },
);

story("a damaged cache is repaired, and an old version's files are dropped", {}, async (visit) => {
  await visit.openBlank();
  await visit.load();
  const intact = await cachedUrls(visit);
  await visit.page.evaluate(async (urls) => {
    const store = await caches.open((await caches.keys())[0]);
    for (const url of [...urls, new URL("weights-old.safetensors", urls[0])]) {
      await store.put(url, new Response("damaged"));
    }
  }, intact);

  await assertWorks(visit);
  await assertWorks(visit);
  assert.equal(weightRequests(visit), 2);
  assert.deepEqual((await cachedUrls(visit)).sort(), intact.sort());
});

story("with storage full, the model works uncached", {}, async (visit) => {
  const devtools = await visit.page.context().newCDPSession(visit.page);
  const origin = visit.server.url("");
  await devtools.send("Storage.overrideQuotaForOrigin", { origin, quotaSize: 1000 });
  await visit.openBlank();
  await assertWorks(visit);
  await assertWorks(visit);
  assert.equal(weightRequests(visit), 2);
});

story("with storage forbidden, the model works uncached", {}, async (visit) => {
  visit.inEveryWorker(() => {
    caches.open = () => Promise.reject(new DOMException("Access denied", "SecurityError"));
  });
  await visit.openBlank();
  await assertWorks(visit);
  assert.deepEqual(await cachedUrls(visit), []);
});

story("on plain http the CPU runs, and hashes are checked", { gpu: true }, async (visit) => {
  await visit.openBlank({ host: "intranet.test" });
  const offered = await visit.page.evaluate(() => [navigator.gpu, self.caches, crypto.subtle]);
  assert.deepEqual(offered, [undefined, undefined, undefined]);

  const repair = visit.server.intercept(WEIGHTS, oneBitWrong);
  assert.match((await visit.failToLoad({})).message, /SHA-256/);
  repair();
  await assertWorks(visit, {});
  assert.equal(await visit.device(), "cpu");
});

story("the package works from another origin", {}, async (visit) => {
  visit.allowOnlyCdn();
  await visit.openBlank({ host: "site.test", packageHost: "cdn.test" });
  await assertWorks(visit);
});
