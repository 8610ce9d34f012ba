// WebKitGTK over WebDriver, under the names that Puppeteer has for the little that the tests need.
// Playwright drives only a WebKit that it has patched and downloads itself.

import { spawn } from "node:child_process";
import { EventEmitter, once } from "node:events";
import { createServer } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";

const POLL_MS = 200;
const START_MS = 60_000;

/** Starts the WebKitWebDriver on PATH. It runs one browser at a time, and needs a display. */
export async function launchWebKit() {
  const port = await freePort();
  const driver = spawn("WebKitWebDriver", [`--port=${port}`], { stdio: "ignore" });
  await once(driver, "spawn");
  const root = `http://127.0.0.1:${port}`;
  await poll(() => send("GET", `${root}/status`).catch(() => false), START_MS, "the driver");
  return {
    async newContext() {
      const { sessionId } = await send("POST", `${root}/session`, { capabilities: {} });
      const page = new Page(`${root}/session/${sessionId}`);
      return { newPage: () => page, close: () => send("DELETE", page.session) };
    },
    close: () => driver.kill(),
  };
}

class Page extends EventEmitter {
  #patience;

  constructor(session) {
    super();
    this.session = session;
  }

  #post(command, body = {}) {
    return send("POST", `${this.session}/${command}`, body);
  }

  setDefaultTimeout(milliseconds) {
    this.#patience = milliseconds;
  }

  async goto(url) {
    await this.#post("timeouts", { script: this.#patience, pageLoad: this.#patience });
    await this.#post("url", { url });
    await this.evaluate(() => {});
  }

  async evaluate(work, ...args) {
    const script = `globalThis.said ??= (${overhear})();
      return Promise.resolve((${work})(...arguments)).then((value) => [value, said.splice(0)]);`;
    const [value, said] = await this.#post("execute/sync", { script, args });
    for (const text of said) this.emit("console", { text: () => text });
    return value;
  }

  waitForFunction(test, ...args) {
    return poll(() => this.evaluate(test, ...args), this.#patience, String(test));
  }

  /** Waits until it has a box. `>>>` leads into a shadow root. */
  async waitForSelector(selector) {
    const find = (selector) => {
      const [outer, inner] = selector.split(">>>");
      const host = document.querySelector(outer);
      const element = inner ? host?.shadowRoot?.querySelector(inner) : host;
      return element?.getClientRects().length ? element : null;
    };
    const element = await poll(() => this.evaluate(find, selector), this.#patience, selector);
    return {
      path: `element/${Object.values(element)[0]}`,
      evaluate: (work) => this.evaluate(work, element),
    };
  }

  $$eval(selector, work) {
    return this.evaluate(
      `(selector) => (${work})([...document.querySelectorAll(selector)])`,
      selector,
    );
  }

  /** Types into a field, or chooses the file with that path. */
  async type(selector, text) {
    await this.#post(`${(await this.waitForSelector(selector)).path}/value`, { text });
  }

  click(selector) {
    return this.hover(
      selector,
      { type: "pointerDown", button: 0 },
      { type: "pointerUp", button: 0 },
    );
  }

  async hover(selector, ...then) {
    const found = await this.waitForSelector(selector);
    const [x, y] = await found.evaluate((element) => {
      element.scrollIntoView({ block: "nearest" });
      const { x, y, width, height } = element.getBoundingClientRect();
      return [x + width / 2, y + height / 2].map(Math.round);
    });
    const actions = [{ type: "pointerMove", x, y }, ...then];
    await this.#post("actions", { actions: [{ type: "pointer", id: "mouse", actions }] });
  }

  async screenshot() {
    return Buffer.from(await send("GET", `${this.session}/screenshot`), "base64");
  }
}

/** WebDriver can't read the console, so the page notes what goes there once it has loaded. */
function overhear() {
  const said = [];
  for (const level of ["log", "warn", "error"])
    console[level] = (...all) => said.push(all.join(" "));
  for (const type of ["error", "unhandledrejection", "securitypolicyviolation"]) {
    addEventListener(type, (event) =>
      said.push(`${type}: ${event.message ?? event.reason ?? event.violatedDirective}`),
    );
  }
  return said;
}

async function send(method, url, body) {
  const response = await fetch(url, { method, body: body && JSON.stringify(body) });
  const { value } = await response.json();
  if (!response.ok) throw new Error(`${url}: ${value.error}: ${value.message}`);
  return value;
}

async function poll(attempt, patience, what) {
  for (const end = Date.now() + patience; Date.now() < end; await sleep(POLL_MS)) {
    const result = await attempt();
    if (result) return result;
  }
  throw new Error(`waited in vain for ${what}`);
}

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}
