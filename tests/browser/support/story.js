import assert from "node:assert/strict";
import { after, test } from "node:test";
import { launchChromium } from "./chromium.js";
import { launchFirefox } from "./firefox.js";
import { inProject, TINY_MODEL } from "./project.js";
import { Server } from "./server.js";
import { launchWebKit } from "./webkit.js";

/** The policy that docs/javascript.md gives. */
const POLICY = "script-src 'self' 'wasm-unsafe-eval'; worker-src 'self'; connect-src 'self'";
const PATIENCE_MS = 300_000;

export const SITE = "/any/path/";
export const PACKAGE = `${SITE}definienda/`;

const LAUNCHERS = { Firefox: launchFirefox, WebKit: launchWebKit };
const browsers = new Map();
after(() => Promise.all([...browsers.values()].map((browser) => browser.close())));

/**
 * A test in which someone with a fresh profile visits dist/, served under a sub-path and the
 * strictest policy. It fails if the console ends up with anything the story did not excuse.
 *
 * Options: `gpu` gives Chromium a software adapter, `browser` names another instead, `model` is
 * the folder served as the package's models, `mounts` are more folders to serve, and `context` goes
 * to Playwright.
 */
export function story(title, options, tell) {
  const { gpu = false, browser, model = TINY_MODEL, mounts, context: contextOptions } = options;
  test(title, { timeout: PATIENCE_MS }, async (t) => {
    const kind = browser ?? gpu;
    if (!browsers.has(kind)) {
      browsers.set(kind, await (browser ? LAUNCHERS[browser]() : launchChromium({ gpu })));
    }
    const context = await browsers.get(kind).newContext(contextOptions);
    context.setDefaultTimeout?.(PATIENCE_MS / 2);
    const server = await new Server({
      "/": inProject("tests/browser/support"),
      [SITE]: inProject("dist"),
      [`${PACKAGE}model/`]: model,
      [`${PACKAGE}model-light/`]: model,
      ...mounts,
    }).start();
    server.headers["content-security-policy"] =
      `default-src 'none'; style-src 'self'; img-src 'self'; ${POLICY}`;
    t.after(async () => {
      await context.close();
      server.stop();
    });

    const visit = new Visit(await context.newPage(), server);
    visit.page.setDefaultTimeout(PATIENCE_MS / 2);
    await tell(visit, t);
    assert.deepEqual(visit.unexcusedMessages(), [], "the console is not empty");
  });
}

class Visit {
  messages = [];
  #excuses = [];

  constructor(page, server) {
    this.page = page;
    this.server = server;
    page.on("console", (message) => this.messages.push(message.text()));
    page.on("pageerror", (error) => this.messages.push(String(error)));
  }

  /** Allows messages that match in the console. */
  excuse(...patterns) {
    this.#excuses.push(...patterns);
  }

  unexcusedMessages() {
    return this.messages.filter((text) => !this.#excuses.some((excuse) => excuse.test(text)));
  }

  /** Opens an empty page that has imported the package as the global `definienda`. */
  async openBlank({ host, packageHost = host } = {}) {
    await this.page.goto(this.server.url("/blank.html", host));
    await this.page.evaluate(
      async (url) => {
        globalThis.definienda = await import(url);
        globalThis.failureOf = (promise) =>
          promise.then(
            () => ({ name: "no failure" }),
            ({ name, code, message }) => ({ name, code, message }),
          );
      },
      this.server.url(`${PACKAGE}index.js`, packageHost),
    );
  }

  /** Loads the global `model`, and gives its device. */
  load(options = { device: "cpu" }) {
    return this.page.evaluate(async (options) => {
      globalThis.model = await definienda.load(options);
      return model.device;
    }, options);
  }

  failToLoad(options = { device: "cpu" }) {
    return this.page.evaluate((options) => failureOf(definienda.load(options)), options);
  }

  tag(input, options) {
    return this.page.evaluate(([input, options]) => model.tag(input, options), [input, options]);
  }

  device() {
    return this.page.evaluate(() => model.device);
  }

  /** Makes the open page look like a browser that has only plain SIMD. */
  withoutRelaxedSimd() {
    return this.page.evaluate(() => void (WebAssembly.validate = () => false));
  }

  /** Runs `prepare` in each new worker, before the worker's own script. */
  inEveryWorker(prepare) {
    return this.server.prepend(/worker-\w+\.js$/, prepare);
  }

  /** Has each new worker load its model and then trap, as a Rust panic does. */
  crashOnTag() {
    return this.inEveryWorker(() => {
      addEventListener("message", (event) => {
        if (event.data.method !== "tag") return;
        event.stopImmediatePropagation();
        throw new WebAssembly.RuntimeError("unreachable");
      });
    });
  }

  /** Sends the documented policy for a package on cdn.test, and gives that origin. */
  allowOnlyCdn() {
    const cdn = this.server.url("", "cdn.test");
    this.server.headers = {
      "access-control-allow-origin": "*",
      "content-security-policy":
        `default-src 'none'; img-src 'self'; script-src ${cdn} 'wasm-unsafe-eval'; ` +
        `worker-src blob: ${cdn}; connect-src ${cdn}`,
    };
    return cdn;
  }

  /** Keeps the model's weights from arriving until the returned function is called. */
  holdWeights() {
    let release;
    const released = new Promise((resolve) => (release = resolve));
    this.server.intercept(/\.safetensors$/, async (response, file) => {
      const half = Math.floor(file.length / 2);
      response.write(file.subarray(0, half));
      await released;
      response.end(file.subarray(half));
    });
    return release;
  }
}
