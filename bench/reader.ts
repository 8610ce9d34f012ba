// How soon the reader marks a PDF's first page, how long all of it takes, and the tab's memory.

import { readFileSync } from "node:fs";
import { basename } from "node:path";
import { launchChromium } from "../tests/browser/support/chromium.js";
import { Server } from "../tests/browser/support/server.js";

/** In the page. The times are from the choice of the file, when the model has loaded. */
const WATCH = `{
  const post = Worker.prototype.postMessage;
  globalThis.times = {};
  const note = (name) => (times[name] ??= performance.now());
  globalThis.loaded = new Promise((resolve) => {
    Worker.prototype.postMessage = function (message, ...rest) {
      if (message.method === "load") {
        this.addEventListener("message", ({ data }) => data.type === "result" && resolve());
      }
      // The first glossary is that of the first page, and is drawn when it comes.
      if (message.call === "glossary") this.addEventListener("message", () => note("first"));
      if (message.call === "ask" && times.whole) note("layout");
      if (message.call === "layOut" && message.args[0] === "null") note("whole");
      post.call(this, message, ...rest);
    };
  });
  addEventListener("change", () => note("start"), { capture: true });
  globalThis.done = new Promise((resolve, reject) => {
    document.addEventListener("definienda:done", () => resolve(note("all")));
    document.addEventListener("definienda:error", ({ detail }) => reject(detail.message));
  });
}`;

const server = await new Server({ "/": "dist" }).start();
console.log("file\tpages\tfirst page, s\tlayout, s\tall, s\tfirst / all\tpeak of the tab, MB");
for (const file of process.argv.slice(2)) {
  const browser = await launchChromium();
  const page = await browser.newPage();
  await page.addInitScript(WATCH);
  await page.goto(server.url("/reader.html?device=cpu"));
  await page.evaluate("loaded");
  await page.setInputFiles("#file", file);
  await page.evaluate("done");
  const times = await page.evaluate<Record<string, number>>("times");
  const [first = 0, layout = 0, all = 0] = ["first", "layout", "all"].map(
    (name) => ((times[name] ?? NaN) - (times.start ?? NaN)) / 1000,
  );

  // A reader who leafs through the book has every tenth page drawn.
  const pages = Number(await page.getAttribute("#page-number", "max"));
  for (let number = 1; number <= pages; number += 10) {
    await page.fill("#page-number", String(number));
    await page.keyboard.press("Enter");
    await page.waitForSelector(`[data-page-number="${number}"][data-loaded]`);
  }
  const session = await browser.newBrowserCDPSession();
  const { processInfo } = await session.send("SystemInfo.getProcessInfo");
  const peaks = processInfo
    .filter(({ type }) => type === "renderer")
    .map(({ id }) => /VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${id}/status`, "utf8"))?.[1]);
  const megabytes = Math.round((Math.max(...peaks.map(Number)) * 1024) / 1e6);
  const figures = [first, layout, all, first / all].map((figure) => figure.toFixed(2));
  console.log([basename(file), pages, ...figures, megabytes].join("\t"));
  await browser.close();
}
server.stop();
