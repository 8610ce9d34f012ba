// Someone who reads a page that has the widget.

import assert from "node:assert/strict";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { after } from "node:test";
import { inProject } from "./project.js";
import { PACKAGE, SITE, story } from "./story.js";

export const DEFAULT_MODEL = inProject("dist/definienda/model");
export const BOOK = `${SITE}book/`;
export const PHONE = { viewport: { width: 375, height: 667 }, hasTouch: true, isMobile: true };

const folder = mkdtempSync(join(tmpdir(), "definienda-pages-"));
after(() => rmSync(folder, { recursive: true }));

/** A story whose teller gets a Reader. Libraries are under /lib/. */
export function readerStory(title, options, tell) {
  const mounts = { [BOOK]: folder, "/lib/": inProject("node_modules") };
  story(title, { ...options, mounts }, async (visit, t) => {
    // Chromium itself says this when it is asked for a GPU and has none.
    visit.excuse(/^No available adapters/);
    await visit.page.context().addInitScript(listen);
    await tell(new Reader(visit), t);
  });
}

/** Writes a file of the book, and gives its path. */
export function publish(path, content) {
  mkdirSync(dirname(join(folder, path)), { recursive: true });
  writeFileSync(join(folder, path), content);
  return join(folder, path);
}

export function widgetTag(options = {}, base = PACKAGE) {
  const attributes = Object.entries(options).map(([name, value]) => ` data-${name}="${value}"`);
  return `<script type="module" src="${base}widget.js"${attributes.join("")}></script>`;
}

export function html(body, head = widgetTag(), title = "A chapter") {
  return `<!doctype html><html lang="en"><meta charset="utf-8"><title>${title}</title>
    <meta name="viewport" content="width=device-width"><link rel="icon" href="${SITE}icon.svg">
    ${head}<body>${body}`;
}

/** Runs in each page before its scripts, and notes what the widget says and does. */
function listen() {
  const seen = (globalThis.seen = { events: [], texts: [], workers: 0 });
  for (const type of ["definienda:done", "definienda:error"]) {
    document.addEventListener(type, ({ detail }) => seen.events.push(detail));
  }
  const { postMessage } = Worker.prototype;
  Worker.prototype.postMessage = function (request) {
    if (request.method === "load") seen.workers += 1;
    seen.texts.push(...(request.texts ?? []));
    return postMessage.call(this, request);
  };
}

class Reader {
  constructor(visit) {
    this.visit = visit;
    this.page = visit.page;
    this.server = visit.server;
    this.card = this.page.locator("definienda-ui .card");
    this.launcher = this.page.locator("definienda-ui .launcher");
    this.glossary = this.page.getByRole("region", { name: "Glossary" });
  }

  async open(page, { path = "chapter.html", host } = {}) {
    if (page) publish(path, page);
    await this.page.goto(this.server.url(BOOK + path, host));
  }

  /** Opens a page, and gives the terms that the widget finds. */
  async read(page, options) {
    await this.open(page, options);
    return this.terms();
  }

  /** Waits for an event that has not been asked for before, and gives the newest. */
  async #nextEvent() {
    await this.page.waitForFunction(() => seen.events.length > 0);
    return this.page.evaluate(() => {
      const { terms, ...failure } = seen.events.splice(0).at(-1);
      return { terms: terms?.map(({ text, score }) => ({ text, score })), failure };
    });
  }

  async scoredTerms() {
    const { terms, failure } = await this.#nextEvent();
    assert.ok(terms, failure.message);
    return terms;
  }

  async terms() {
    return (await this.scoredTerms()).map(({ text }) => text);
  }

  async failure() {
    this.visit.excuse(/^definienda: /, /^Failed to load resource/);
    return (await this.#nextEvent()).failure;
  }

  /** The texts that were sent to the model since this was last asked. */
  passagesRead() {
    return this.page.evaluate(() => seen.texts.splice(0).map((text) => text.trim()));
  }

  /** The text of each range of a highlight. */
  highlighted(name = "term") {
    return this.page.evaluate(
      (name) => [...(CSS.highlights.get(`definienda-${name}`) ?? [])].map(String),
      name,
    );
  }

  /** Scrolls the element into view, and gives the middle of `word` in it. */
  async #find(selector, word) {
    return this.page.locator(selector).evaluate((element, word) => {
      element.scrollIntoView({ block: "center" });
      const texts = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
      while (texts.nextNode() && !texts.currentNode.data.includes(word));
      const range = new Range();
      const start = texts.currentNode.data.indexOf(word);
      range.setStart(texts.currentNode, start);
      range.setEnd(texts.currentNode, start + word.length);
      const [{ x, y, width, height }] = range.getClientRects();
      return [x + width / 2, y + height / 2];
    }, word);
  }

  /** Points at a word, and waits for its card. */
  async pointAt(selector, word) {
    await this.page.keyboard.press("Escape");
    await this.page.mouse.move(0, 0);
    await this.page.mouse.move(...(await this.#find(selector, word)));
    await this.card.waitFor();
  }

  /** A click opens a card at once, so its absence needs no waiting for. */
  async hasCardAt(selector, word) {
    await this.page.keyboard.press("Escape");
    await this.page.mouse.click(...(await this.#find(selector, word)));
    return this.card.isVisible();
  }

  async tap(selector, word) {
    await this.page.touchscreen.tap(...(await this.#find(selector, word)));
  }

  /** Pinches a phone's page to a scale, at its top left corner. */
  async zoomTo(pageScaleFactor) {
    const devtools = await this.page.context().newCDPSession(this.page);
    await devtools.send("Emulation.setPageScaleFactor", { pageScaleFactor });
    await this.page.waitForFunction((scale) => visualViewport.scale === scale, pageScaleFactor);
  }

  async inNewTab() {
    return new Reader({ ...this.visit, page: await this.page.context().newPage() });
  }

  async definition() {
    return (await this.card.locator(".definition").innerText()).replace(/\s+/g, " ").trim();
  }

  /** Sphinx, MkDocs and the like need this much, for their own sake and their formulas'. */
  allowInlineStyles() {
    const { headers } = this.server;
    headers["content-security-policy"] = headers["content-security-policy"].replace(
      "style-src 'self'",
      "style-src 'self' 'unsafe-inline'; font-src 'self'",
    );
  }

  requested(pattern) {
    return this.server.requests.filter((path) => pattern.test(path));
  }
}
