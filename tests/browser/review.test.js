// The page of `site --review`, from the command to the page, and by the saved config back again.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { assertAccessible } from "./support/axe.js";
import { launchChromium } from "./support/chromium.js";
import { disk } from "./support/disk.js";
import { inProject, TINY_MODEL } from "./support/project.js";

const browser = await launchChromium();
after(() => browser.close());

const sections = (count, text) => `<h2>More</h2><p>${text}</p>`.repeat(count);
const BOOK = {
  "1.html": `<h1>Matroids</h1>
    <p>We start slowly. A <dfn>matroid</dfn> abstracts linear independence. Whitney named it.</p>
    <p>A <dfn>pregeometry</dfn> is a closure operator with exchange.</p>
    <p>One <dfn>caveat</dfn> applies to everything below.</p>
    <p>Every <dfn>snark</dfn> will be hunted later.</p>
    <p>The <dfn>girth</dfn> is the length of a shortest cycle.</p>`,
  "2.html": `<h1>Colours</h1><p>A <dfn>snark</dfn> is a cubic graph that needs four edge colours.</p>`,
  "3.html": `<h1>Uses</h1>${sections(5, "Take a matroid.")}${sections(4, "Mind the caveat.")}
    ${sections(3, "Take a pregeometry.")}${sections(2, "Take a snark.")}${sections(1, "Its girth is five.")}`,
};

/** A site in a folder of its own, whose terms are only those that its author marks. */
class Project {
  static #count = 0;
  folder = join(disk, `project-${Project.#count++}`);

  constructor(pages, config) {
    mkdirSync(join(this.folder, "site"), { recursive: true });
    this.write(pages);
    if (config !== undefined) this.setConfig(config);
  }

  write(pages) {
    for (const [name, body] of Object.entries(pages)) {
      const next = `<link rel="next" href="${parseInt(name) + 1}.html">`;
      const page = `<!doctype html><html lang="en"><meta charset="utf-8">${next}<main>${body}</main>`;
      writeFileSync(join(this.folder, "site", name), page);
    }
  }

  setConfig(text) {
    writeFileSync(join(this.folder, "terms.toml"), (this.config = text));
  }

  /** Gives the words of each published term's definitions. */
  run({ mayWarn = false } = {}) {
    const options = ["--review", "review.html", "--cache", "cache", "--min-score", "1"];
    if (this.config !== undefined) options.push("--config", "terms.toml");
    const { status, stderr } = spawnSync(
      inProject("target/release/definienda"),
      ["site", "site", ...options, "--model", TINY_MODEL, "--device", "cpu"],
      { cwd: this.folder, encoding: "utf8" },
    );
    assert.equal(status, 0, `${stderr}\n${this.config}`);
    if (!mayWarn) assert.doesNotMatch(stderr, /warning/, this.config);
    const { terms } = JSON.parse(this.read("definienda/terms.json"));
    return Object.fromEntries(
      terms.map((one) => [one.term, one.definitions.map(({ text }) => text)]),
    );
  }

  read(name) {
    return readFileSync(join(this.folder, "site", name), "utf8");
  }

  async open(t, options = {}) {
    const context = await browser.newContext(options);
    const errors = [];
    context.on("weberror", (error) => errors.push(error.error()));
    t.after(async () => {
      await context.close();
      assert.deepEqual(errors, []);
    });
    const page = await context.newPage();
    page.on("request", (request) => request.isNavigationRequest() || errors.push(request.url()));
    await page.goto(pathToFileURL(join(this.folder, "review.html")).href);
    return page;
  }

  /** Saves the page's config as the project's, and gives its text. */
  async save(page) {
    const download = page.waitForEvent("download");
    await page.getByRole("button", { name: "Save config" }).click();
    assert.equal((await download).suggestedFilename(), "terms.toml");
    this.setConfig(readFileSync(await (await download).path(), "utf8"));
    return this.config;
  }
}

async function review(t, pages, config, options) {
  const project = new Project(pages, config);
  project.run({ mayWarn: true });
  return { project, page: await project.open(t, options) };
}

const listed = (page) => page.locator(".term h2").allTextContents();
const rowOf = (page, name) =>
  page.locator(".term", { has: page.getByRole("heading", { name, exact: true }) });
const click = (scope, name) => scope.getByRole("button", { name }).first().click();
const show = (page, name) => page.getByRole("radio", { name }).click();
const progressOf = async (page) => (await page.locator(".progress").innerText()).trim();

async function press(page, ...keys) {
  for (const key of keys) await page.keyboard.press(key);
}

test("a review by keyboard becomes the site, and the next one shows only what is new", async (t) => {
  const { project, page } = await review(t, BOOK);
  assert.deepEqual(await listed(page), ["matroid", "caveat", "pregeometry", "snark", "girth"]);
  const first = await rowOf(page, "matroid").innerText();
  assert.match(first, /5 links/);
  assert.match(
    first,
    /We start slowly\. A matroid abstracts linear independence\. Whitney named it/,
  );

  await press(page, "k", "d", "m");
  await page.keyboard.type("matr\n");
  const snarks = await rowOf(page, "snark").locator(".card").allTextContents();
  await press(
    page,
    String(1 + snarks.findIndex((text) => text.includes("cubic"))),
    "ArrowDown",
    "e",
  );
  await press(page, "ControlOrMeta+a");
  await page.keyboard.type("How long a cycle of $G$ must be.\n");
  assert.equal(await progressOf(page), "5 of 5 decided, not saved");
  await project.save(page);
  assert.equal(await progressOf(page), "5 of 5 decided");

  const expected = {
    girth: ["How long a cycle of $G$ must be."],
    matroid: ["A matroid abstracts linear independence."],
    snark: ["A snark is a cubic graph that needs four edge colours."],
  };
  assert.deepEqual(project.run(), expected);
  assert.match(project.read("3.html"), /href="1.html#term-matroid">pregeometry</);
  assert.match(project.read("3.html"), /href="1.html#term-girth">girth</);
  await page.reload();
  assert.deepEqual([await listed(page), await progressOf(page)], [[], "Nothing new"]);

  const snark = "<p>A snark is a bridgeless cubic graph that needs four edge colours.</p>";
  project.write({ "2.html": "<p>A <dfn>flow</dfn> conserves mass.</p>", "4.html": snark });
  assert.match(project.run().snark.join(), /^A snark is a bridgeless cubic graph[^,]*$/);
  await page.reload();
  assert.deepEqual(await listed(page), ["flow"]);
  await page.getByLabel("Publish only kept terms").check();
  await show(page, "Decided earlier");
  assert.equal((await listed(page)).length, 5);
  assert.match(await rowOf(page, "girth").innerText(), /How long a cycle.*In your words/s);
  await click(rowOf(page, "girth"), "Edit");
  await click(page, "Use the page’s words");
  await click(rowOf(page, "caveat"), "Keep");
  await click(rowOf(page, "matroid"), "Separate pregeometry");
  await project.save(page);
  const terms = project.run();
  assert.deepEqual(Object.keys(terms), ["caveat", "girth", "matroid", "snark"]);
  assert.deepEqual(terms.girth, ["The girth is the length of a shortest cycle."]);
  await page.reload();
  assert.deepEqual(await listed(page), ["pregeometry", "flow"]);
});

test("a reload, a rebuild and a second tab keep the work, and it can be undone", async (t) => {
  const { project, page } = await review(t, BOOK);
  await press(page, "k", "d", "e");
  await page.keyboard.type("Half typed: ");
  project.write({ "4.html": "<p>A <dfn>flow</dfn> conserves mass.</p>" });
  project.run();
  await page.reload();
  assert.match(await page.getByLabel("Definition").inputValue(), /Half typed: /);
  await press(page, "Escape");
  assert.equal(await progressOf(page), "2 of 6 decided, not saved");

  const other = await page.context().newPage();
  await other.goto(page.url());
  await click(rowOf(other, "flow"), "Drop");
  await page.getByText("3 of 6 decided").waitFor();
  await page.bringToFront();
  await press(page, "u", "ControlOrMeta+z");
  assert.deepEqual(await page.locator(".badge").allTextContents(), ["Kept"]);
  await click(page, "Keep the rest (5)");
  await click(page, "Undo");
  await click(page, "Undo");
  assert.equal(await project.save(page), "");
});

test("a sentence that only mentions a term can define it, and a term can have two meanings", async (t) => {
  const pages = {
    ...BOOK,
    "4.html": "<p>In short, the <em>girth</em> bounds how tightly a graph can curl.</p>",
    "5.html": "<p>We doubled the girth.</p>",
    "6.html": "<p>No girth was odd.</p>",
  };
  const { project, page } = await review(t, pages);
  const candidate = (name, text) => rowOf(page, name).locator("li", { hasText: text });
  await click(rowOf(page, "girth"), "more sentence");
  await click(candidate("girth", "In short"), "Use this one");
  await click(candidate("girth", "shortest cycle"), "Add as another meaning");
  await rowOf(page, "caveat").getByLabel("Link only on its own page").check();
  const opened = page.context().waitForEvent("page");
  await candidate("snark", "cubic").getByRole("link", { name: "Colours" }).click();
  await (await opened).waitForURL(/site\/2\.html#/);
  await project.save(page);
  assert.deepEqual(project.run().girth, [
    "The girth is the length of a shortest cycle.",
    "In short, the girth bounds how tightly a graph can curl.",
  ]);
  assert.doesNotMatch(project.read("3.html"), /term-caveat/);
});

const COMMENTED = `\ufeff# Ours.
language = 'en' # British
remove = [
  # Too common
  "caveat", # says [nothing]
  'absent' # one day
]

# Other names
[aliases]
"matroid" = ["whitney system"] # rare

[[add]] # by hand
term = "DAG"
definition = """
[aliases] # is text here
"""

[macros]
R = '\\mathbb{R}'`.replaceAll("\n", "\r\n");

test("the given config keeps its settings, comments and layout", async (t) => {
  const { project, page } = await review(t, BOOK, COMMENTED);
  assert.equal(await project.save(page), `${COMMENTED}\r\n`);
  await click(rowOf(page, "snark"), "Drop");
  await click(rowOf(page, "pregeometry"), "Merge");
  await click(page.getByRole("dialog"), /^matroid/);
  await page.getByLabel("Publish only kept terms").check();
  await show(page, "Decided earlier");
  await click(rowOf(page, "caveat"), "Keep");
  const expected = COMMENTED.replace(`  "caveat", # says [nothing]\r\n`, "")
    .replace(
      `'absent' # one day\r\n]`,
      `'absent', # one day\r\n  "snark",\r\n]\r\nonly_approved = true`,
    )
    .replace(`["whitney system"]`, `["whitney system", "pregeometry"]`);
  const kept = `term = "caveat"\r\npage = "1.html"\r\nquote = "One caveat applies to everything below."`;
  assert.equal(await project.save(page), `${expected}\r\n\r\n[[keep]]\r\n${kept}\r\n`);
  assert.deepEqual(Object.keys(project.run({ mayWarn: true })), ["caveat", "DAG"]);
});

test("after any keys, the next review shows what the page showed", async (t) => {
  const configs = [
    "",
    "aliases = { matroid = ['pregeometry'] } # a\nkeep = [{ term = 'Snarks' }]\nremove = ['caveat']",
    "aliases.'matroid' = ['pregeometry']\nlink_locally = ['girth']\nadd = [{term = 'DAG', definition = 'No cycle.'}]",
    "remove = ['snark']\n[[add]]\nterm = 'snark'\npage = '2.html'\n[[add]]\nterm = 'girth'\ndefinition = 'Short.'",
  ];
  const stateOf = async (page) => {
    await page.getByRole("searchbox").fill("a");
    const rows = await page.locator(".term").evaluateAll(statesOf);
    await page.getByRole("searchbox").fill("girth");
    return [...rows, ...(await page.locator(".term").evaluateAll(statesOf))].sort();
  };
  const statesOf = (rows) =>
    rows.flatMap((row) => {
      const texts = (selector) => [...row.querySelectorAll(selector)].map((one) => one.textContent);
      const kept = row.matches(".keep")
        ? [...texts(".chosen .card").sort(), row.querySelector("input").checked]
        : [];
      return row.matches(".keep, .merge") ? [[...texts("h2, .badge"), ...kept].join(" | ")] : [];
    });
  let seed = 1;
  const any = (items) => items[(seed = (seed * 48271) % 2147483647) % items.length];
  const steps = [
    "k",
    "d",
    "m Enter",
    "s 2",
    "1",
    "Shift+Digit2",
    "e x Enter",
    "l",
    "u",
    "ArrowDown",
    "ArrowUp",
  ];
  for (const config of configs) {
    const { project, page } = await review(t, BOOK, config, {
      viewport: { width: 900, height: 3000 },
    });
    for (const view of ["New", "Decided earlier", "Decided earlier"]) {
      await show(page, view);
      await page.evaluate(() => document.querySelector(".term")?.focus());
      for (let step = 0; step < 10; step++) {
        await press(page, ...any(steps).split(" "));
        await press(page, "Escape");
      }
      const before = await stateOf(page);
      await project.save(page);
      project.run({ mayWarn: true });
      await page.reload();
      assert.deepEqual(await stateOf(page), before, project.config);
    }
  }
});

test("a page's words and the author's stay text, in the page and in the config", async (t) => {
  const escaped = `&lt;/script>&lt;!--&lt;img src=x onerror="alert(1)"> '''\\ {{site}}`;
  const pages = {
    "1.html": `<h1>${escaped}</h1><p>A <dfn>"b" &lt;i> \\u</dfn> means ${escaped} here.</p>`,
  };
  const { project, page } = await review(t, pages, "# </script><!--<script>\n");
  assert.deepEqual(await listed(page), [`"b" <i> \\u`]);
  const words = `<b onclick='x'>"""\\n\u007f\u2028😀 [[keep]] # </script>`;
  await click(page, "Edit");
  await page.getByLabel("Definition").fill(words);
  await click(page, "Done");
  assert.equal(await page.locator("main :is(img, b, i)").count(), 0);
  await project.save(page);
  assert.deepEqual(project.run(), { '"b" <i> \\u': [words.replace("\u2028", " ")] });
  await page.reload();
  assert.equal(await progressOf(page), "Nothing new");
});

test("2,000 terms can be reached, found and kept", async (t) => {
  const nameOf = (index) => `zq${[...String(index)].map((digit) => "bcdfghklmn"[digit]).join("")}o`;
  const names = Array.from({ length: 2000 }, (_, index) => nameOf(index));
  const body = names.map((name) => `<p>A <dfn>${name}</dfn> is a thing.</p>`).join("");
  const { project, page } = await review(t, { "1.html": body });
  const drawn = (await listed(page)).length;
  assert.ok(drawn < 200);
  await page.locator(".term").last().scrollIntoViewIfNeeded();
  await page.locator(".term").nth(drawn).waitFor();
  // The first key only selects a term that can be seen.
  await press(page, "d");
  assert.equal(await progressOf(page), "0 of 2,000 decided");
  await press(page, "/");
  await page.keyboard.type(`${names.at(-1)}\nd`);
  await show(page, "New");
  await click(page, "Keep the rest (1,999)");
  await page.reload();
  assert.equal(await progressOf(page), "2,000 of 2,000 decided, not saved");
  const last = await listed(page);
  assert.ok(last.length < 200);
  await click(page, "Show earlier terms");
  assert.deepEqual((await listed(page)).slice(-last.length), last);
  assert.ok((await listed(page)).length > last.length);
  await project.save(page);
  assert.deepEqual(Object.keys(project.run()).sort(), names.slice(0, -1).sort());
});

test("without storage, the page works and says so", async (t) => {
  const { project, page } = await review(t, BOOK);
  await page.evaluate(() => {
    Storage.prototype.setItem = () => {
      throw new DOMException("", "QuotaExceededError");
    };
  });
  await press(page, "d");
  assert.match(await page.getByRole("alert").innerText(), /can’t store your work/);
  assert.equal(await project.save(page), 'remove = ["matroid"]\n');
});

for (const [name, options] of Object.entries({
  "on a desktop": {},
  "on a phone, in the dark": {
    viewport: { width: 320, height: 640 },
    isMobile: true,
    hasTouch: true,
    colorScheme: "dark",
  },
})) {
  test(`it is accessible and fits ${name}`, async (t) => {
    const long = `<p>A <dfn>${"long".repeat(30)}</dfn> is <code>${"wide".repeat(50)}</code>.</p>`;
    const { page } = await review(t, { ...BOOK, "4.html": long }, undefined, options);
    await click(rowOf(page, "matroid"), "Keep");
    await click(rowOf(page, "caveat"), "Drop");
    await click(rowOf(page, "pregeometry"), "Merge");
    await assertAccessible(page);
    await click(page.getByRole("dialog"), /^matroid/);
    await click(rowOf(page, "girth"), "Edit");
    await assertAccessible(page);
    await click(page, "Cancel");
    await page.evaluate(() => scrollTo(0, 0));
    await assertAccessible(page);
    const width = await page.evaluate(() => document.documentElement.scrollWidth);
    assert.equal(width, page.viewportSize().width);
  });
}
