// The extension on pages with the markup of LaTeXML, Wikipedia and Sphinx, and on a PDF.

import assert from "node:assert/strict";
import { after, before, describe, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { installInChromium, installInFirefox } from "./support/extension.js";
import { inProject, readText } from "./support/project.js";
import { Server } from "./support/server.js";

const POLICY = "default-src 'none'; style-src 'self'; require-trusted-types-for 'script'";
const PAGES = [
  ["latexml", "girth", /The girth of a graph\s+\S+\s+is the length of its shortest cycle/],
  ["wikipedia", "chordal graph", /a chordal graph is a graph in which/],
  ["sphinx", "closure", /A closure is a function that remembers/],
];
const PATIENCE = { timeout: 90_000, polling: 100 };

const marked = (page, name) =>
  page.evaluate((name) => [...(CSS.highlights.get(`definienda-${name}`) ?? [])].map(String), name);
const untilUses = (page, count) =>
  page.waitForFunction(
    (count) => (CSS.highlights.get("definienda-use")?.size ?? 0) === count,
    PATIENCE,
    count,
  );

async function until(look) {
  for (let tries = 0; tries < 900; tries++) {
    const found = await look();
    if (found) return found;
    await sleep(100);
  }
  assert.fail(`${look} never held`);
}

test("it asks for no site, and offers a page nothing to load or to call", () => {
  for (const browser of ["chrome", "firefox"]) {
    const manifest = JSON.parse(readText(`target/extension/${browser}/manifest.json`));
    assert.deepEqual(
      manifest.permissions.filter((name) => name !== "offscreen"),
      ["activeTab", "contextMenus", "scripting"],
    );
    for (const key of [
      "host_permissions",
      "content_scripts",
      "web_accessible_resources",
      "externally_connectable",
    ]) {
      assert.equal(manifest[key], undefined);
    }
  }
});

for (const [name, install] of Object.entries({
  Chromium: installInChromium,
  Firefox: installInFirefox,
})) {
  describe(`in ${name}`, () => {
    let extension, server;
    const open = async (path, host = "papers.test") => {
      const page = await extension.browser.newPage();
      await page.goto(server.url(path, host));
      return page;
    };
    before(async () => {
      const mounts = {
        "/": inProject("tests/browser/pages"),
        "/files/": inProject("tests/fixtures"),
      };
      [extension, server] = await Promise.all([install(), new Server(mounts).start()]);
      server.headers["content-security-policy"] = POLICY;
    });
    after(async () => {
      await extension?.browser.close();
      server?.stop();
    });

    for (const [markup, term, definition] of PAGES) {
      test(`a click turns it on and off on a page of ${markup}, which learns nothing else`, async () => {
        server.requests.length = 0;
        const page = await open(`/${markup}.html`);
        await extension.press(page);
        await untilUses(page, 1);
        assert.deepEqual([await marked(page, "term"), await marked(page, "use")], [[term], [term]]);
        await page.hover("#use");
        const textOf = (selector) =>
          page.evaluate(
            (own) =>
              document.querySelector("definienda-ui").shadowRoot.querySelector(own)?.innerText,
            selector,
          );
        assert.match(await until(() => textOf(".card")), definition);
        assert.match(await textOf(".launcher"), /^Glossary\s1$/);

        // The pages before it were of the same site.
        const stored = await page.evaluate(async () => [
          localStorage.length,
          (await indexedDB.databases()).length,
        ]);
        assert.deepEqual(stored, [0, 0]);
        const requests = server.requests.filter((path) => !/favicon|fonts\.css/.test(path));
        assert.deepEqual(requests, [`/${markup}.html`]);

        await extension.press(page);
        await untilUses(page, 0);
        assert.deepEqual(await marked(page, "term"), []);
        await extension.press(page);
        await untilUses(page, 1);
      });
    }

    test("one model serves all tabs, is freed when idle, and comes back", async () => {
      const pages = [await open("/sphinx.html"), await open("/latexml.html", "other.test")];
      for (const page of pages) {
        await extension.press(page);
        await untilUses(page, 1);
      }
      // Firefox tells of no workers, and ends the whole background page when it is idle.
      if (extension.workers) {
        const models = (await extension.workers()).filter((url) =>
          /worker-(cpu|relaxed)/.test(url),
        );
        assert.equal(models.length, 1);
        await until(async () => (await extension.workers()).length === 0);
      } else {
        await extension.endBackground();
      }
      await pages[1].$eval("article", (article) => {
        const paragraph = article.appendChild(document.createElement("p"));
        paragraph.append("A graph without cycles is called a ");
        paragraph.appendChild(document.createElement("em")).append("forest");
      });
      await until(async () => (await marked(pages[1], "term")).includes("forest"));
    });

    test("it stays on for a site that is granted, and for no other", async () => {
      await extension.grant("http://kept.test/*");
      const [other, page] = [
        await open("/sphinx.html", "other.test"),
        await open("/sphinx.html", "kept.test"),
      ];
      // The first load may come before the extension has heard of it.
      await page.reload();
      await untilUses(page, 1);
      assert.deepEqual(await marked(other, "term"), []);
    });

    test("on a PDF it opens the reader", async () => {
      server.headers = {};
      await extension.press(await open("/files/paper.pdf"));
      const isReader = (page) =>
        page.evaluate(() => location.pathname === "/reader.html").catch(() => false);
      const reader = await until(async () => {
        for (const page of await extension.browser.pages()) if (await isReader(page)) return page;
      });
      // In Firefox a click lends the tab, but not its site.
      if (name === "Firefox") await reader.locator("#retry").click();
      await reader.waitForFunction(() => !document.querySelector("#save").disabled, PATIENCE);
      await reader.$eval("#toggle", (toggle) => toggle.ariaExpanded === "true" || toggle.click());
      await reader.waitForSelector("dt");
      const terms = await reader.$$eval("dt", (names) => names.map((own) => own.textContent));
      assert.deepEqual(terms.slice(0, 4), ["bipartite", "girth", "BFS", "spanning tree"]);
      const { origins } = await reader.evaluate(() => globalThis.chrome.permissions.getAll());
      assert.deepEqual(origins, ["http://kept.test/*"]);
    });
  });
}
