// A call with many passages, spread over CPU workers.

import assert from "node:assert/strict";
import { PASSAGES } from "./support/project.js";
import { story } from "./support/story.js";

const DESKTOP = { hardwareConcurrency: 3, deviceMemory: 8 };

/** Loads the model on a device that describes itself so, and gives each passage's own spans. */
async function loadOn(visit, description) {
  await visit.page.addInitScript((description) => {
    for (const [name, value] of Object.entries(description)) {
      Object.defineProperty(navigator, name, { value });
    }
    window.workers = { started: 0, loaded: 0, stopped: 0, asked: new Set() };
    window.Worker = class extends Worker {
      constructor(...args) {
        super(...args);
        window.workers.started += 1;
        this.addEventListener("message", ({ data }) => {
          if (data.result?.labels) window.workers.loaded += 1;
        });
      }
      postMessage(request) {
        if (request.method === "tag") window.workers.asked.add(this);
        super.postMessage(request);
      }
      terminate() {
        window.workers.stopped += 1;
        super.terminate();
      }
    };
  }, description);
  await visit.openBlank();
  await visit.load();
  return visit.page.evaluate(
    (texts) => Promise.all(texts.map((text) => model.tag(text))),
    PASSAGES,
  );
}

const workers = ({ page }) =>
  page.evaluate(() => ({ ...window.workers, asked: window.workers.asked.size }));

/** Makes a big call, and waits for the two workers that it starts on a DESKTOP. */
async function fillPool(visit) {
  await visit.tag(PASSAGES);
  await visit.page.evaluate(async () => {
    while (window.workers.loaded < 3) await new Promise(requestAnimationFrame);
  });
}

story(
  "only a big call starts more workers, and its answers keep their order",
  {},
  async (visit) => {
    const expected = await loadOn(visit, DESKTOP);
    await visit.tag(PASSAGES.slice(0, 10));
    assert.equal((await workers(visit)).started, 1);

    visit.server.requests = [];
    await fillPool(visit);
    assert.deepEqual(await visit.tag(PASSAGES), expected);
    assert.deepEqual(await workers(visit), { started: 3, loaded: 3, asked: 3, stopped: 0 });
    assert.doesNotMatch(String(visit.server.requests), /\/model\//);

    await visit.page.evaluate(() => model.dispose());
    assert.equal((await workers(visit)).stopped, 3);
  },
);

story(
  "the paragraphs of one text are spread too, and give what each gives alone",
  {},
  async (visit) => {
    const alone = await loadOn(visit, DESKTOP);
    let text = "";
    const expected = PASSAGES.flatMap((passage, index) => {
      const offset = text.length;
      text += passage + ["\n\n", "\r\n \r\n", "\r\r"][index % 3];
      return alone[index].map((span) => ({
        ...span,
        start: offset + span.start,
        end: offset + span.end,
      }));
    });
    await fillPool(visit);
    await visit.page.evaluate(() => window.workers.asked.clear());
    assert.deepEqual(await visit.tag(text), expected);
    assert.equal((await workers(visit)).asked, 3);
  },
);

story("extra workers stop when they have been idle", {}, async (visit) => {
  await visit.page.clock.install();
  const expected = await loadOn(visit, DESKTOP);
  await fillPool(visit);
  await visit.page.clock.fastForward("01:00");
  assert.equal((await workers(visit)).stopped, 2);
  assert.deepEqual(await visit.tag(PASSAGES), expected);
});

const SMALL_DEVICES = [
  ["a device with little memory", { ...DESKTOP, deviceMemory: 2 }, {}],
  ["a device with one core", { ...DESKTOP, hardwareConcurrency: 1 }, {}],
  ["a phone that hides its memory", { ...DESKTOP, deviceMemory: null }, { hasTouch: true }],
];

for (const [title, description, context] of SMALL_DEVICES) {
  story(`${title} keeps to one worker`, { context }, async (visit) => {
    const expected = await loadOn(visit, description);
    assert.deepEqual(await visit.tag(PASSAGES), expected);
    assert.equal((await workers(visit)).started, 1);
  });
}

story("a model that is not cached is not downloaded again for more workers", {}, async (visit) => {
  visit.inEveryWorker(() => delete self.WorkerGlobalScope.prototype.caches);
  const expected = await loadOn(visit, DESKTOP);
  assert.deepEqual(await visit.tag(PASSAGES), expected);
  assert.equal((await workers(visit)).started, 1);
});

story("a call does not wait for extra workers that never start", {}, async (visit) => {
  const expected = await loadOn(visit, DESKTOP);
  visit.server.intercept(/\.wasm$/, () => {});
  assert.deepEqual(await visit.tag(PASSAGES), expected);
  assert.deepEqual(await workers(visit), { started: 3, loaded: 1, asked: 1, stopped: 0 });
});

story("the passages of an extra worker that crashes are read by the first", {}, async (visit) => {
  const expected = await loadOn(visit, DESKTOP);
  visit.crashOnTag();
  await fillPool(visit);
  assert.deepEqual(await visit.tag(PASSAGES), expected);
  assert.ok((await workers(visit)).stopped >= 2);
});

story("an aborted call sends the workers none of its other passages", {}, async (visit) => {
  const expected = await loadOn(visit, DESKTOP);
  await fillPool(visit);
  const { name, sent } = await visit.page.evaluate(async (texts) => {
    const controller = new AbortController();
    const { postMessage } = Worker.prototype;
    let sent = 0;
    Worker.prototype.postMessage = function (request) {
      sent += 1;
      controller.abort();
      postMessage.call(this, request);
    };
    const { name } = await failureOf(model.tag(texts, { signal: controller.signal }));
    await model.tag("");
    return { name, sent };
  }, PASSAGES);
  assert.deepEqual({ name, sent }, { name: "AbortError", sent: 2 });
  assert.deepEqual(await visit.tag(PASSAGES), expected);
});

story("one bad passage fails the whole call, and the next call works", {}, async (visit) => {
  const expected = await loadOn(visit, DESKTOP);
  await fillPool(visit);
  const { code } = await visit.page.evaluate(
    (texts) => failureOf(model.tag([...texts, "x".repeat(2 ** 24 + 1), ...texts])),
    PASSAGES,
  );
  assert.equal(code, "input");
  assert.deepEqual(await visit.tag(PASSAGES), expected);
});
