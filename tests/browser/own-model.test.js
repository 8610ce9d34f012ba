// Models other than the shipped one: from the visitor's disk, and of other families.

import assert from "node:assert/strict";
import { cpSync, readdirSync, rmSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { definienda, disk, fixture, openFolder } from "./support/disk.js";
import { clearCases, PASSAGES, tagNatively, termsOf, TINY_MODEL } from "./support/project.js";
import { SITE, story } from "./support/story.js";

definienda("quantize", fixture("tiny-ner"), "--bits", "8", "--out", "entities");
const ENTITIES = join(disk, "entities");
const [clear] = clearCases(1);

async function openDemo({ page, server }) {
  await page.goto(server.url(`${SITE}?device=cpu`));
  await page.locator("textarea").fill(clear.text);
  await marks(page);
}

async function marks(page) {
  await page.locator('#result[aria-busy="false"]').waitFor();
  return page
    .locator("#result mark")
    .evaluateAll((marks) => marks.map((mark) => [mark.textContent, mark.dataset.label]));
}

story("a researcher opens their own model, and sees its labels", {}, async (visit) => {
  const { page, server } = visit;
  const [expected] = tagNatively([clear.text], "cpu", ENTITIES);
  assert.equal(new Set(expected.map((span) => span.label)).size, 2);
  await openDemo(visit);
  server.requests.length = 0;
  const methods = new Set();
  page.context().on("request", (request) => methods.add(request.method()));

  await openFolder(page, ENTITIES);
  assert.deepEqual(
    await marks(page),
    expected.map(({ text, label }) => [text, label]),
  );
  assert.equal(await page.textContent("#result"), clear.text);
  assert.match(await page.textContent("#summary"), /^\d+ spans$/);
  assert.deepEqual(
    server.requests.filter((path) => !/\.(js|wasm)$/.test(path)),
    [],
  );
  assert.deepEqual([...methods], ["GET"]);

  await page.getByRole("button", { name: "Default" }).press("Enter");
  assert.deepEqual(
    await marks(page),
    clear.terms.map((term) => [term, undefined]),
  );
  assert.equal(await page.locator("#use-default[aria-pressed=true]").count(), 1);
});

story("a folder that is no whole model is explained", {}, async (visit) => {
  const { page } = visit;
  const weights = readdirSync(TINY_MODEL).find((name) => name.startsWith("weights"));
  const [cut, lacking] = ["cut", "lacking"].map((name) => join(disk, name));
  for (const folder of [cut, lacking]) cpSync(TINY_MODEL, folder, { recursive: true });
  truncateSync(join(cut, weights), 100);
  rmSync(join(lacking, weights));
  definienda("quantize", fixture("tiny-roberta"), "--bits", "8", "--out", "encoder");

  await openDemo(visit);
  for (const [folder, message] of [
    [cut, `${weights}: the file is cut off`],
    [lacking, `${weights}: the file is missing`],
    [join(disk, "encoder"), "this is an encoder with no head"],
    [fixture("tiny-ner"), "must go through `definienda quantize` first"],
    [disk, "there is no manifest.json. A model is a folder written by"],
  ]) {
    await openFolder(page, folder);
    await page.getByRole("alert").filter({ hasText: message }).waitFor();
    assert.deepEqual(await marks(page), []);
  }
  await openFolder(page, TINY_MODEL);
  assert.deepEqual(
    (await marks(page)).map(([term]) => term),
    clear.terms,
  );
  assert.ok(await page.getByRole("alert").isHidden());
});

const WITH_DISK = { gpu: true, mounts: { "/models/": disk } };

story("RoBERTa, XLM-R and a softmax head agree with the command", WITH_DISK, async (visit) => {
  for (const base of ["tiny-roberta", "tiny-xlm-roberta"]) {
    definienda("train", fixture("tiny.toml"), "--base", fixture(base), "--out", base);
  }
  const texts = PASSAGES.slice(0, 12).map((text) => `😀 ﬁ ${text}`);
  await visit.openBlank();
  for (const name of ["tiny-roberta", "tiny-xlm-roberta", "entities"]) {
    const expected = tagNatively(texts, "cpu", join(disk, name)).map(termsOf);
    assert.ok(expected.flat().length >= 8, name);
    for (const device of ["cpu", "webgpu"]) {
      assert.equal(await visit.load({ model: `/models/${name}`, device }), device);
      assert.deepEqual((await visit.tag(texts)).map(termsOf), expected, `${name} on ${device}`);
    }
  }
});
