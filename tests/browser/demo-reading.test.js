// The demo as a place to read and work: definitions, rich text, long texts, undo and phones.

import assert from "node:assert/strict";
import { assertAccessible } from "./support/axe.js";
import { marks, open, paste, WITH_CLIPBOARD } from "./support/demo.js";
import { fixture, openFolder } from "./support/disk.js";
import { TINY_MODEL } from "./support/project.js";
import { assertOnScreen } from "./support/screen.js";
import { PACKAGE, story } from "./support/story.js";

const BIPARTITE = "A graph is called bipartite if its vertices split into two independent sets.";
const COMPACT = "A lattice is called compact if its elements are finite in number.";
const REMARK = "The proof is left to the reader.";
const PHONE = {
  context: { viewport: { width: 375, height: 667 }, hasTouch: true, isMobile: true },
};

const listed = ({ page }) => page.locator("#terms .term").allTextContents();

story("a term has its definition, and each later use a card", {}, async (visit) => {
  const { page } = visit;
  await open(visit);
  const later = REMARK.replace("reader", "bipartite reader");
  await paste(visit, [BIPARTITE, ...Array(30).fill(REMARK), later].join("\n\n"));
  assert.equal(await page.textContent("#terms .meaning"), BIPARTITE);
  assert.equal(await page.textContent("#terms .uses"), "1 later use");
  const use = page.locator("#result a", { hasText: "bipartite" });
  await use.hover();
  assert.equal(await page.textContent("definienda-ui .definition"), BIPARTITE);
  for (const colorScheme of ["light", "dark"]) {
    await page.emulateMedia({ colorScheme });
    await assertAccessible(page);
  }
  await page.getByRole("link", { name: "Go to the definition" }).click();
  await assertOnScreen(page.locator("#result mark").first());
});

story("the terms of a long text arrive as they are found", WITH_CLIPBOARD, async (visit) => {
  const { page } = visit;
  // The model gets no further than this word.
  await page.addInitScript(() => {
    const { postMessage } = Worker.prototype;
    Worker.prototype.postMessage = function (request) {
      if (request.method === "tag" && String(request.texts).includes("Halt")) return;
      postMessage.call(this, request);
    };
  });
  await open(visit);
  await paste(visit, COMPACT);
  const filler = Array.from({ length: 600 }, (_, year) => `This was computed in ${1400 + year}.`);
  await page.locator("textarea").selectText();
  await pasteRich(visit, [BIPARTITE, ...filler, "Halt."].join("\n\n"), "");
  await page.locator("#result", { hasText: "Halt" }).waitFor();
  assert.ok(!(await listed(visit)).includes("compact"));

  await page.getByText(/Reading the text: [1-9]\d%/).waitFor();
  assert.equal(await page.locator("#result mark").first().textContent(), "bipartite");
  await page.getByRole("button", { name: "Copy terms" }).click();
  // Not by the word "Copied", which goes as soon as more terms arrive.
  const copied = () => page.evaluate(() => navigator.clipboard.readText());
  while ((await copied()).includes("Halt")) await page.waitForTimeout(50);
  assert.match(await copied(), /^bipartite/);
  assert.equal(await page.getAttribute("#result", "aria-busy"), "true");
});

story("a listed term leads to its mark", {}, async (visit) => {
  const { page } = visit;
  await open(visit);
  await paste(visit, `${`${REMARK}\n\n`.repeat(60)}${BIPARTITE}`);
  await page.locator("#terms").getByRole("link", { name: "bipartite" }).click();
  await assertOnScreen(page.locator("#result mark"));
});

async function pasteRich({ page }, text, html) {
  await page.evaluate((versions) => navigator.clipboard.write([new ClipboardItem(versions)]), {
    "text/plain": text,
    "text/html": html,
  });
  await page.keyboard.press("ControlOrMeta+v");
}

story(
  "pasted italics and bold reach the model, and survive edits",
  WITH_CLIPBOARD,
  async (visit) => {
    const { page } = visit;
    const styled = async () => {
      await marks(visit);
      const parts = await page.locator("#result :is(em, strong)").all();
      return Promise.all(
        parts.map((part) => part.evaluate((one) => `${one.localName} ${one.textContent}`)),
      );
    };
    // The page's policy forbids style attributes, also in what it only parses.
    visit.excuse(/inline style/);
    await page.addInitScript(() => {
      const { postMessage } = Worker.prototype;
      Worker.prototype.postMessage = function (request) {
        globalThis.sent = `${globalThis.sent} ${JSON.stringify(request)}`;
        postMessage.call(this, request);
      };
    });
    await open(visit);
    await page.locator("textarea").focus();
    await pasteRich(
      visit,
      `😀 Note\n\n1. ${BIPARTITE}`,
      `<b style="font-weight:normal"><p>😀 <span style="font-weight:700">Note</span></p>
    <ol><li>${BIPARTITE.replace("bipartite", "\n  <i>bipartite</i>")}</li></ol></b>`,
    );
    assert.deepEqual(await styled(), ["strong Note", "em bipartite"]);
    assert.match(await page.evaluate(() => globalThis.sent), /\[30,39\]/);

    await page.keyboard.press("ControlOrMeta+Home");
    await page.keyboard.type("So. ");
    assert.deepEqual(await styled(), ["strong Note", "em bipartite"]);
    await page.keyboard.press("ControlOrMeta+a");
    await page.keyboard.press("Delete");
    assert.deepEqual(await styled(), []);
    await page.keyboard.press("ControlOrMeta+z");
    assert.deepEqual(await styled(), ["strong Note", "em bipartite"]);
  },
);

story("Undo brings back the text that Clear or an example replaced", {}, async (visit) => {
  const { page } = visit;
  const click = (name) => page.getByRole("button", { name, exact: true }).click();
  await open(visit);
  await paste(visit, BIPARTITE);
  await click("Clear");
  await page.keyboard.press("ControlOrMeta+z");
  assert.deepEqual(await marks(visit), ["bipartite"]);

  for (const name of ["Graphs", "Topology", "Clear", "Undo"]) await click(name);
  assert.equal(await page.inputValue("textarea"), BIPARTITE);
  assert.deepEqual(await marks(visit), ["bipartite"]);
  assert.equal(await page.getByRole("button", { name: "Undo" }).count(), 0);
});

const WITH_LIGHT = { mounts: { [`${PACKAGE}model-light/`]: TINY_MODEL } };

story(
  "the choice of Light holds after a reload, and in the benchmark",
  WITH_LIGHT,
  async (visit) => {
    const { page, server } = visit;
    await open(visit);
    await page.getByRole("button", { name: "Light" }).click();
    await marks(visit);
    server.requests.length = 0;
    await page.reload();
    await page.getByRole("button", { name: "Light", pressed: true }).waitFor();
    await page.getByRole("button", { name: "Benchmark this device" }).click();
    await page.locator("#figures td").first().waitFor();
    assert.equal(await page.textContent("#figures caption"), "Model: light");
    const manifests = server.requests.filter((path) => path.endsWith("manifest.json"));
    assert.deepEqual(manifests, Array(2).fill(`${PACKAGE}model-light/manifest.json`));
  },
);

story("a wrong folder is not called a model, and there is a way on", {}, async (visit) => {
  const { page } = visit;
  await open(visit);
  await paste(visit, BIPARTITE);
  await openFolder(page, fixture("tiny-ner"));
  assert.match(await page.getByRole("alert").textContent(), /^“tiny-ner” could not be opened/);
  assert.equal(await page.textContent("#model-name"), "");
  await assertAccessible(page);
  await page.getByRole("button", { name: "Use the default model" }).click();
  assert.deepEqual(await marks(visit), ["bipartite"]);
});

story("on a phone, the result and an error come into view", PHONE, async (visit) => {
  const { page, server } = visit;
  visit.excuse(/^Failed to load resource/);
  const repair = server.intercept(/\.safetensors$/, (response) => response.writeHead(503).end());
  await open(visit);
  await assertOnScreen(page.locator("#failure"));
  repair();
  await paste(visit, `${BIPARTITE}${` ${REMARK}`.repeat(40)}`);
  await assertOnScreen(page.locator("#result mark"));
  await assertAccessible(page);
});

story(
  "after one visit the demo opens with no connection, and downloads nothing",
  {},
  async (visit) => {
    const { page, server } = visit;
    visit.excuse(/^Failed to load resource/);
    await open(visit);
    await paste(visit, BIPARTITE);
    await page.evaluate(() => navigator.serviceWorker.ready);
    await page.addInitScript(() => {
      new MutationObserver(() => {
        if (document.body?.innerText.includes("Downloading")) console.log("it says Downloading");
      }).observe(document, { subtree: true, childList: true });
    });
    server.intercept(/./, (response) => response.socket.destroy());
    await page.reload();
    assert.deepEqual(await paste(visit, COMPACT), ["compact"]);
    assert.deepEqual(await listed(visit), ["compact"]);
  },
);
