import assert from "node:assert/strict";
import { marks, open, paste, WITH_CLIPBOARD } from "./support/demo.js";
import { clearCases, inProject } from "./support/project.js";
import { story } from "./support/story.js";

const DEFAULT_MODEL = { model: inProject("dist/definienda/model") };
const DEFINITION = "A graph is called bipartite if its vertices split into two independent sets.";
const [first, second] = clearCases(2);

story("a visitor pastes a definition and its term lights up", DEFAULT_MODEL, async (visit) => {
  const { page, server } = visit;
  const origins = new Set();
  page.context().on("request", (request) => origins.add(new URL(request.url()).origin));
  visit.excuse(/^No available adapters/);

  await open(visit, "");
  assert.deepEqual(await paste(visit, DEFINITION), ["bipartite"]);
  assert.equal(await page.textContent("#result"), DEFINITION);
  assert.equal(await page.textContent("#device"), "CPU");
  assert.match(await page.textContent("#time"), /^[\d.]+ m?s$/);
  assert.match(await page.textContent("#terms"), /^bipartite\d+%A graph is called/);
  assert.deepEqual([...origins], [server.url("")]);
});

story("every example has terms, and Clear removes them", DEFAULT_MODEL, async (visit) => {
  await open(visit);
  const examples = await visit.page.locator("#examples button").all();
  assert.ok(examples.length >= 3);
  for (const example of examples) {
    await example.click();
    assert.notDeepEqual(await marks(visit), [], await example.textContent());
    assert.equal(await example.getAttribute("aria-pressed"), "true");
  }
  await visit.page.getByRole("button", { name: "Clear" }).click();
  assert.deepEqual(await marks(visit), []);
  assert.equal(await visit.page.textContent("#summary"), "");
});

story(
  "with no term found, the page says so and shows near misses",
  DEFAULT_MODEL,
  async (visit) => {
    const text = "The set of even numbers is a subgroup of the integers.";
    await open(visit);
    assert.deepEqual(await paste(visit, text), []);
    assert.equal(await visit.page.textContent("#summary"), "No defined term found");
    const closest = visit.page.locator("#near-misses .term").first();
    assert.ok(await closest.isVisible());
    assert.ok(text.includes(await closest.textContent()));
  },
);

story("?device=webgpu runs on the GPU and says so", { gpu: true }, async (visit) => {
  await open(visit, "?device=webgpu");
  assert.deepEqual(await paste(visit, first.text), first.terms);
  assert.equal(await visit.page.textContent("#device"), "WebGPU");
});

story("?device=webgpu without a GPU offers the CPU", {}, async (visit) => {
  visit.excuse(/^No available adapters/);
  await open(visit, "?device=webgpu");
  await visit.page.getByRole("alert").filter({ hasText: "no WebGPU adapter" }).waitFor();
  await visit.page.getByRole("link", { name: "Use the CPU instead" }).click();
  await visit.page.waitForURL(/device=cpu/);
  assert.deepEqual(await paste(visit, first.text), first.terms);
});

story("text pasted during the download is kept, then read", {}, async (visit) => {
  const { page } = visit;
  const release = visit.holdWeights();
  await open(visit);
  await page.getByText(/Downloading the model: [\d.]+ of [\d.]+ MB/).waitFor();
  await page.locator("textarea").fill(first.text);
  assert.equal(await page.getAttribute("#result", "aria-busy"), "true");
  release();
  assert.deepEqual(await marks(visit), first.terms);
  assert.equal(await page.inputValue("textarea"), first.text);
  assert.ok(await page.locator("progress").isHidden());
});

story("a failed download is explained, and Try again keeps the text", {}, async (visit) => {
  const { page, server } = visit;
  visit.excuse(/^Failed to load resource/);
  const repair = server.intercept(/\.safetensors$/, (response) => response.writeHead(503).end());
  await open(visit);
  assert.deepEqual(await paste(visit, first.text), []);
  assert.match(await page.getByRole("alert").textContent(), /\.safetensors.*503/);
  repair();
  await page.getByRole("button", { name: "Try again" }).click();
  assert.deepEqual(await marks(visit), first.terms);
  assert.ok(await page.getByRole("alert").isHidden());
});

story("typing while the model runs ends with the newest text", {}, async (visit) => {
  const { page } = visit;
  await open(visit);
  await marks(visit);
  await page.locator("textarea").fill(`${first.text} `.repeat(500));
  await page.locator("textarea").selectText();
  await page.keyboard.type(second.text);
  assert.deepEqual(await marks(visit), second.terms);
  assert.equal(await page.textContent("#result"), second.text);
});

story("the page stays usable while the worker is stuck in a call", {}, async (visit) => {
  const { page } = visit;
  const repair = visit.inEveryWorker(() => {
    addEventListener("message", ({ data }) => {
      if (data.method === "tag") console.info("stuck");
      while (data.method === "tag");
    });
  });
  await open(visit);
  await marks(visit);
  repair();
  visit.excuse(/^stuck$/);
  await Promise.all([page.waitForEvent("console"), page.locator("textarea").fill(first.text)]);
  assert.equal(await page.getAttribute("#result", "aria-busy"), "true");
  assert.deepEqual(await paste(visit, second.text), second.terms);
});

story("the page stays usable while the worker is stuck in loading", {}, async (visit) => {
  const { page } = visit;
  // The server hears of it, since a worker that never yields may never deliver a console message.
  const stuck = new Promise((resolve) =>
    visit.server.intercept(/blank\.html$/, (response) => resolve(response.end())),
  );
  visit.inEveryWorker(() => {
    caches.open = () => {
      const request = new XMLHttpRequest();
      request.open("GET", "/blank.html", false);
      request.send();
      for (;;);
    };
  });
  await Promise.all([stuck, open(visit)]);
  await page.locator("textarea").pressSequentially("still typing");
  await page.locator("#result", { hasText: /^still typing$/ }).waitFor();
  assert.equal(await page.getAttribute("#result", "aria-busy"), "true");
});

story("the page's own thread never runs the model or holds its files", {}, async (visit) => {
  await visit.page.addInitScript(() => {
    for (const name of Object.getOwnPropertyNames(WebAssembly)) {
      if (name !== "validate") delete WebAssembly[name];
    }
    for (const name of ["fetch", "caches", "XMLHttpRequest"]) {
      Object.defineProperty(window, name, { value: undefined });
    }
  });
  await open(visit);
  assert.deepEqual(await paste(visit, first.text), first.terms);
});

story("markup in the text is shown as text", {}, async (visit) => {
  const text = `${first.text} <img src=x onerror=alert(1)> &amp; </mark>`;
  await open(visit);
  assert.notDeepEqual(await paste(visit, text), []);
  assert.equal(await visit.page.textContent("#result"), text);
  assert.equal(await visit.page.locator("img").count(), 0);
});

story("with only a keyboard, a visitor copies the terms", WITH_CLIPBOARD, async (visit) => {
  const { page } = visit;
  const tabTo = async (selector) => {
    for (let presses = 0; presses < 20; presses++) {
      await page.keyboard.press("Tab");
      if (await page.locator(`${selector}:focus`).count()) return;
    }
    assert.fail(`Tab never reaches ${selector}`);
  };
  await open(visit);
  await tabTo("textarea");
  await page.keyboard.insertText(`${first.text}\n${second.text}\n${first.text}`);
  const highlighted = await marks(visit);
  assert.ok(new Set(highlighted).size < highlighted.length, "no term is repeated");
  await tabTo("#copy");
  await page.keyboard.press("Enter");
  await page.getByText("Copied").waitFor();
  const copied = await page.evaluate(() => navigator.clipboard.readText());
  assert.deepEqual(copied.split("\n").sort(), [...new Set(highlighted)].sort());
});

story("on plain http, Copy selects the terms", {}, async (visit) => {
  await open(visit, "", "intranet.test");
  await paste(visit, first.text);
  await visit.page.getByRole("button", { name: "Copy terms" }).click();
  const selected = await visit.page.evaluate(() => String(getSelection()));
  assert.deepEqual(selected.trim().split(/\n+/), first.terms);
});

const BENCHMARK = { name: "Benchmark this device" };

story("a visitor benchmarks their device and copies the figures", WITH_CLIPBOARD, async (visit) => {
  const { page } = visit;
  visit.excuse(/^No available adapters/);
  await open(visit);
  await page.getByRole("button", BENCHMARK).click();
  await page.getByRole("button", { name: "Copy figures" }).click();
  await page.getByText("Copied").waitFor();
  const copied = await page.evaluate(() => navigator.clipboard.readText());
  assert.match(copied, /^Median time\tCPU\n(\d+ \w+\t[\d.]+ m?s\n){4}\d+ cores, no GPU, .*Chrome/);
});

story(
  "the benchmark starts on the page's GPU, and can be stopped",
  { gpu: true },
  async (visit) => {
    const { page } = visit;
    await open(visit, "?device=webgpu");
    await page.getByRole("button", BENCHMARK).click();
    await page.locator("#figures td").first().waitFor();
    await page.getByRole("button", { name: "Stop" }).click();
    await page.getByText("Stopped.").waitFor();
    assert.equal(await page.locator("#figures thead th").nth(1).textContent(), "WebGPU");
    assert.deepEqual(await paste(visit, first.text), first.terms);
  },
);

const PHONE = { context: { viewport: { width: 320, height: 640 }, hasTouch: true } };

story("on a phone, nothing sticks out sideways", PHONE, async (visit) => {
  await open(visit);
  await paste(visit, `${first.text} ${"long".repeat(100)}`);
  assert.equal(await visit.page.evaluate(() => document.documentElement.scrollWidth), 320);
});

story("a source is read as it prints, and a term is listed once", DEFAULT_MODEL, async (visit) => {
  const defining = (term) => DEFINITION.replace("bipartite", term);
  const listed = () => visit.page.locator("#terms .term").allTextContents();
  await open(visit);
  const latex = `% ${defining("planar")}\n${defining("\\emph{bipartite}")}\n\n${defining("\\emph{Bipartite}")}`;
  assert.deepEqual(await paste(visit, latex), ["bipartite", "Bipartite"]);
  assert.deepEqual(await listed(), ["bipartite"]);
  await visit.page.getByLabel("Format").selectOption("Plain text");
  assert.ok((await marks(visit)).includes("planar"));

  await visit.page.getByLabel("Format").selectOption("Detect the format");
  await paste(visit, `<!-- ${defining("planar")} -->\n\n${defining("**weakly** **bipartite**")}`);
  assert.deepEqual(await listed(), ["weakly bipartite"]);
  await paste(visit, defining("bipar-\ntite"));
  assert.deepEqual(await listed(), ["bipartite"]);
});
