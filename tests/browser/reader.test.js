// The reader page, with a PDF that pdfTeX made and with other documents.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { deflateSync } from "node:zlib";
import { assertAccessible } from "./support/axe.js";
import { inProject } from "./support/project.js";
import { PHONE } from "./support/reader.js";
import { assertOnScreen } from "./support/screen.js";
import { SITE, story } from "./support/story.js";

const PAPER = inProject("tests/fixtures/paper.pdf");
const OPTIONS = {
  model: inProject("dist/definienda/model"),
  mounts: { "/files/": inProject("tests/fixtures") },
  context: { viewport: { width: 1100, height: 420 } },
};

async function visitReader({ page, server }, query = "") {
  await page.addInitScript(() => {
    globalThis.seen = [];
    for (const name of ["done", "error"]) {
      document.addEventListener(`definienda:${name}`, ({ detail }) => seen.push(detail));
    }
  });
  await page.goto(server.url(`${SITE}reader.html?device=cpu${query}`));
}

async function outcome({ page }) {
  await page.waitForFunction(() => seen.length > 0);
  return page.evaluate(() => seen.shift());
}

async function choose(visit, file) {
  await visit.page.setInputFiles("input[type=file]", file);
  return outcome(visit);
}

const fileOf = (name, content) => ({ name, mimeType: "", buffer: Buffer.from(content, "latin1") });
const use = (page, term) => page.locator(`.marks > a[aria-label="${term}"]`);
const card = (page) => page.locator("definienda-ui .card");

async function middleOf(mark) {
  await mark.evaluate((element) => element.scrollIntoView({ block: "center", inline: "center" }));
  const { x, y, width, height } = await mark.boundingBox();
  return [x + width / 2, y + height / 2];
}

function pdfOf(content, filter = "", trailer = "") {
  const objects = [
    "<</Type/Catalog/Pages 2 0 R>>",
    "<</Type/Pages/Count 1/Kids[3 0 R]>>",
    "<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Contents 4 0 R>>",
    `<<${filter}/Length ${content.length}>>stream\n${content}\nendstream`,
  ];
  const body = objects.map((object, index) => `${index + 1} 0 obj\n${object}\nendobj\n`).join("");
  return `%PDF-1.4\n${body}trailer<</Root 1 0 R${trailer}>>\n%%EOF`;
}

story(
  "a PDF gives what the command finds, and a use has a crop and a way back",
  OPTIONS,
  async (visit) => {
    const { page, server } = visit;
    await visitReader(visit);
    await assertAccessible(page);
    assert.deepEqual(
      server.requests.filter((path) => path.includes("pdfjs")),
      [],
    );
    const { terms } = await choose(visit, PAPER);
    const command = ["glossary", PAPER, "--device", "cpu", "--format"];
    const natively = (format) =>
      execFileSync(inProject("target/release/definienda"), [...command, format], {
        encoding: "utf8",
      });
    const { glossary } = JSON.parse(natively("jsonl"));
    assert.deepEqual(
      terms.map(({ text, page }) => [text, page]),
      glossary.filter(({ kind }) => kind !== "symbol").map(({ term, page }) => [term, page]),
    );
    assert.deepEqual(await page.locator("dd .definition").first().innerText(), glossary[0].meaning);

    // A mark lies over its word in the text layer, which the pointer still reaches.
    await page.locator("#page-number").fill("2");
    await page.keyboard.press("Enter");
    const girth = page.locator('[data-page-number="2"] .marks > a[aria-label="girth"]').first();
    await page.locator('[data-page-number="2"] .textLayer span').first().waitFor();
    await page.mouse.dblclick(...(await middleOf(girth)));
    assert.equal(await page.evaluate(() => String(getSelection()).trim()), "girth");
    await page.mouse.click(5, 200);

    await page.mouse.move(...(await middleOf(girth)));
    const picture = card(page).getByRole("img", { name: /The girth of a graph is the length/ });
    const inked = await picture.locator("canvas[data-painted]").evaluate((canvas) => {
      const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
      return data.filter((value) => value < 100).length / data.length;
    });
    assert.ok(inked > 0.02 && inked < 0.3, `${inked} of the crop is ink`);
    const top = () => page.locator(".scroller").evaluate((own) => own.scrollTop);
    const before = await top();
    await card(page).getByRole("link", { name: "Defined on page 1" }).click();
    assert.ok((await top()) < before - 100);
    await page.locator("dfn:focus").waitFor();
    await page.getByRole("button", { name: "Back" }).click();
    await page.getByRole("button", { name: "Back" }).waitFor({ state: "hidden" });
    assert.ok(Math.abs((await top()) - before) <= 1);

    await page.mouse.move(...(await middleOf(use(page, "BFS").first())));
    await card(page).getByText("BFS: breadth-first search").waitFor();
    await page.mouse.move(...(await middleOf(use(page, "$c$").first())));
    await card(page).getByText("count of independent cycles").waitFor();
    await page.keyboard.press("Escape");

    await page.getByRole("searchbox", { name: "Filter" }).fill("cag");
    assert.deepEqual(await page.locator("dt").allInnerTexts(), ["cage"]);
    const [saved] = await Promise.all([
      page.waitForEvent("download"),
      page.getByText("Save as").click(),
    ]);
    assert.equal(saved.suggestedFilename(), "paper-glossary.md");
    assert.match(
      readFileSync(await saved.path(), "utf8"),
      /\*\*girth\*\*.* the length of its shortest/,
    );
    await assertAccessible(page);
  },
);

story("a PDF can be searched, zoomed and followed by keyboard", OPTIONS, async (visit) => {
  const { page } = visit;
  await visitReader(visit, "&file=/files/paper.pdf");
  await outcome(visit);
  const width = async () => (await use(page, "bipartite").first().boundingBox()).width;
  const before = await width();
  await page.getByRole("button", { name: "Zoom in" }).click();
  await page.locator(".textLayer span").first().waitFor();
  assert.ok((await width()) > 1.05 * before);

  await page.locator(".annotationLayer a").first().click();
  await page.getByRole("button", { name: "Back" }).waitFor();
  await page.goBack();
  await page.getByRole("button", { name: "Back" }).waitFor({ state: "hidden" });

  await page.locator(".scroller").focus();
  while (!(await use(page, "bipartite").and(page.locator(":focus")).count()))
    await page.keyboard.press("Tab");
  await card(page)
    .getByRole("img", { name: /^A graph is called bipartite/ })
    .waitFor();
  await page.keyboard.press("Tab");
  await page.keyboard.press("Enter");
  await page.locator("dfn:focus").waitFor();

  await page.keyboard.press("Control+f");
  await page.keyboard.type("computer searches");
  await page.getByText("1/1").waitFor();
  await assertOnScreen(page.locator(".textLayer .highlight.selected").first());
});

story(
  "on a phone a tap opens a card, and the panel leads back to the page",
  { ...OPTIONS, context: PHONE },
  async (visit) => {
    const { page } = visit;
    await visitReader(visit);
    await choose(visit, PAPER);
    assert.equal(
      await page.evaluate(() => document.documentElement.scrollWidth),
      PHONE.viewport.width,
    );
    await page.touchscreen.tap(...(await middleOf(use(page, "spanning tree").first())));
    await assertOnScreen(card(page).locator("canvas[data-painted]"));
    await page.getByRole("button", { name: "Glossary" }).tap();
    await page.locator(".entry", { hasText: "cage" }).getByRole("link").tap();
    await page.locator('[data-page-number="2"] dfn:focus').waitFor();
    assert.equal(await page.locator("#side").isVisible(), false);
  },
);

story(
  "a document is remembered by its hash, and another is read with no connection",
  OPTIONS,
  async (visit) => {
    const { page, server } = visit;
    visit.excuse(/^Failed to load resource/);
    await visitReader(visit);
    const { terms } = await choose(visit, PAPER);
    await page.evaluate(() => navigator.serviceWorker.ready);
    await page.addInitScript(() => {
      const post = Worker.prototype.postMessage;
      globalThis.readings = 0;
      Worker.prototype.postMessage = function (...message) {
        globalThis.readings += message[0].method === "tag";
        post.apply(this, message);
      };
    });
    server.intercept(/./, (response) => response.socket.destroy());
    await page.reload();
    const paper = readFileSync(PAPER, "latin1");
    assert.deepEqual((await choose(visit, fileOf("renamed", paper))).terms, terms);
    assert.equal(await page.evaluate(() => globalThis.readings), 0);
    await use(page, "girth").first().waitFor();
    assert.deepEqual((await choose(visit, fileOf("changed.pdf", `${paper}\n`))).terms, terms);
    assert.ok((await page.evaluate(() => globalThis.readings)) > 0);
  },
);

story(
  "other documents are shown as their prose, with their markup as text",
  OPTIONS,
  async (visit) => {
    const { page, server } = visit;
    await visitReader(visit);
    const later = "😀 So <img src=x onerror=alert(1)> has a girth too.";
    for (const [name, source] of Object.entries({
      "a.TEX": `\\section{One}The \\emph{girth} of a graph $G^2$ is the length of its shortest cycle.\n\n${later}`,
      "a.md": `# One\n\nThe *girth* of a graph $G^2$ is the length of its shortest cycle.\n\n${later.replace("<", "\\<")}`,
      "a.txt": `The length of the shortest cycle of a graph $G^2$ is called its girth.\r\n\r\n${later}`,
    })) {
      await page.evaluate(
        ([name, source]) => {
          const dataTransfer = new DataTransfer();
          dataTransfer.items.add(new File([source], name));
          dispatchEvent(new DragEvent("drop", { dataTransfer }));
        },
        [name, source],
      );
      assert.deepEqual(
        (await outcome(visit)).terms.map(({ text }) => text),
        ["girth"],
      );
      assert.equal(await page.locator("article dfn.definienda-term").innerText(), "girth");
      assert.equal(await page.locator("article p").last().innerText(), later);
      await page.locator("article a", { hasText: /^girth$/ }).hover();
      await card(page).locator("math msup").waitFor();
      await page.mouse.move(0, 0);
    }
    await assertAccessible(page);
    assert.deepEqual(
      server.requests.filter((path) => path.includes("pdfjs")),
      [],
    );
  },
);

story(
  "a file that can't be read gets a message with its name and the cause",
  OPTIONS,
  async (visit) => {
    const key = "00".repeat(32);
    const runs = Buffer.alloc(2 ** 25).fill(Buffer.of(129, 32));
    const bomb = deflateSync(deflateSync(runs)).toString("latin1");
    visit.excuse(/^Failed to load resource/, /the PDF unpacks/);
    await visitReader(visit, "&file=/files/none.pdf");
    assert.equal((await outcome(visit)).message, "none.pdf: the server answered with status 404");
    for (const [name, content, cause] of [
      ["scan.pdf", pdfOf("0 0 600 800 re f"), "the PDF has no text, so it is probably scanned"],
      [
        "locked.pdf",
        pdfOf("", "", `/ID[<01><01>]/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<${key}>/U<${key}>>>`),
        "the PDF is encrypted",
      ],
      ["cut.pdf", readFileSync(PAPER, "latin1").slice(0, 9000), "the PDF is broken"],
      [
        "bomb.pdf",
        pdfOf(bomb, "/Filter[/FlateDecode/FlateDecode/RunLengthDecode]"),
        "the PDF unpacks to more than 512 MiB",
      ],
      ["a.docx", "PK\x03\x04\xff", "this is neither a PDF nor text in UTF-8"],
      ["open.tex", "Fine.\n\\begin{verbatim}", "line 2: "],
    ]) {
      const { message } = await choose(visit, fileOf(name, content));
      assert.ok(message.startsWith(`${name}: ${cause}`), message);
      assert.equal(await visit.page.getByRole("alert").innerText(), message);
    }
    assert.equal((await choose(visit, PAPER)).terms.length, 6);
    assert.equal(await visit.page.getByRole("alert").innerText(), "");
  },
);
