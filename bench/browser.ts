// The package beside onnxruntime-web and stock burn, in Chromium.

import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import type { Device } from "definienda";
import type { Browser, BrowserContext, Page } from "playwright-core";
import { launchChromium } from "../tests/browser/support/chromium.js";
import { meterUsage, usageOf } from "../tests/browser/support/meter.js";
import { Server } from "../tests/browser/support/server.js";
import { LONG, MEDIUM, PAGE, SHORT, WORKLOADS } from "../www/workloads.js";
import type { Workload } from "./book.js";
import type { Contestant } from "./page/page.js";
import type { Architecture } from "./page/peer.js";
import { Table } from "./report.js";

const SHIPPED: Contestant[] = ["definienda", "onnxruntime-web"];
const REPEATS = 3;
const SETTLE_MS = 600;
const MB = 1e6;

export class BrowserBench {
  readonly #server: Server;
  readonly #architecture: Architecture;
  readonly #contestants: Contestant[];

  constructor(model: string, architecture: Architecture, withStockBurn: boolean) {
    this.#contestants = withStockBurn ? [...SHIPPED, "stock burn"] : SHIPPED;
    this.#architecture = architecture;
    this.#server = new Server({
      "/": "target/bench",
      "/definienda/": "pkg/dist",
      "/model/": model,
      "/onnxruntime/": "node_modules/onnxruntime-web/dist",
    });
    this.#server.headers["cache-control"] = "max-age=86400";
  }

  /** From a new tab to the first result. The files come from this machine, so the network is free. */
  async raceStarts(rounds: number): Promise<Table> {
    const table = new Table("Browser CPU, ms");
    await this.#inChromium("cpu", async (context) => {
      for (let round = 0; round <= rounds; round++) {
        for (const contestant of SHIPPED) {
          const page = await this.#open(context);
          // Or else it would share the processor with the closing of the tab before it.
          await page.waitForTimeout(SETTLE_MS);
          const time = (await this.#start(page, contestant, "cpu")) + (await run(page, SHORT));
          table.add(`${round ? "cached" : "cold"} start to first result`, contestant, time);
          await page.close();
        }
      }
    });
    return table;
  }

  /** Each round has new tabs, so a page's time includes starting the product's extra workers. */
  async race(rounds: number): Promise<Table> {
    const table = new Table("Browser CPU, ms");
    await this.#inChromium("cpu", async (context) => {
      for (let round = 0; round < rounds; round++) {
        const tabs = new Map<Contestant, Page>();
        for (const contestant of this.#contestants) {
          tabs.set(contestant, await this.#warmTab(context, contestant, "cpu"));
        }
        for (const workload of WORKLOADS) {
          for (let repeat = 0; repeat < (workload === PAGE ? 1 : REPEATS); repeat++) {
            for (const [contestant, page] of tabs) {
              table.add(workload.name, contestant, await run(page, workload));
            }
          }
        }
        for (const page of tabs.values()) await page.close();
      }
    });
    return table;
  }

  /** With one worker each. The workloads have the same text, so the peer reads it once a round. */
  async raceAlone(workloads: [Workload, ...Workload[]], rounds: number): Promise<Table> {
    const table = new Table("Browser CPU, one thread, ms");
    await this.#inChromium("cpu", async (context) => {
      await context.addInitScript(claimOneCore);
      const ours = await this.#warmTab(context, "definienda", "cpu");
      const peer = await this.#warmTab(context, "onnxruntime-web", "cpu");
      for (let round = 0; round < rounds; round++) {
        const theirs = await run(peer, workloads[0]);
        for (const workload of workloads) {
          table.add(workload.name, "definienda", await run(ours, workload));
          table.add(workload.name, "onnxruntime-web", theirs);
        }
      }
    });
    return table;
  }

  /** It needs a real GPU. */
  async raceOnGpu(rounds: number): Promise<Table> {
    const table = new Table("WebGPU, ms");
    await this.#inChromium("hardware", async (context) => {
      for (const contestant of SHIPPED) {
        const page = await this.#warmTab(context, contestant, "webgpu");
        for (const workload of Array.from({ length: rounds }, () => WORKLOADS).flat()) {
          table.add(workload.name, contestant, await run(page, workload));
        }
      }
    });
    return table;
  }

  /** Each contestant has a browser to itself, and one worker. */
  async weigh(): Promise<Table> {
    const table = new Table("Browser CPU, MB");
    for (const contestant of this.#contestants) {
      await this.#inChromium("cpu", async (context, browser) => {
        await context.addInitScript(claimOneCore);
        const page = await this.#open(context, { metered: true });
        const emptyTab = await peakResidentBytes(browser);
        await this.#start(page, contestant, "cpu");
        for (const workload of WORKLOADS) await run(page, workload);
        const { wasmBytes } = await usageOf(page);
        table.add("peak WebAssembly memory", contestant, wasmBytes / MB);
        const growth = (await peakResidentBytes(browser)) - emptyTab;
        if (growth > 0) table.add("peak growth of the tab's process", contestant, growth / MB);
        if (!SHIPPED.includes(contestant)) return;
        table.add("runtime download, gzipped", contestant, (await this.#gzippedRuntime()) / MB);
      });
    }
    return table;
  }

  /** Counts only: a software adapter's times say nothing about a GPU's. */
  async countGpuWork(): Promise<Table> {
    const table = new Table("WebGPU, software adapter");
    for (const contestant of SHIPPED) {
      await this.#inChromium("webgpu", async (context) => {
        const page = await this.#open(context, { metered: true });
        await this.#start(page, contestant, "webgpu");
        const loaded = await usageOf(page);
        await run(page, SHORT);
        const first = await usageOf(page);
        await run(page, MEDIUM);
        const last = await usageOf(page);
        for (const [row, count] of Object.entries({
          [`dispatches, ${MEDIUM.name}`]: last.dispatches - first.dispatches,
          [`read-backs, ${MEDIUM.name}`]: last.readBacks - first.readBacks,
          "shaders in all": last.shaders,
          "shaders compiled after load": last.shaders - loaded.shaders,
          "GPU buffers held, MB": last.gpuBytes / MB,
          "peak WebAssembly memory, MB": last.wasmBytes / MB,
          "runtime download, gzipped MB": (await this.#gzippedRuntime()) / MB,
        })) {
          table.add(row, contestant, count);
        }
      });
    }
    return table;
  }

  async profile(): Promise<string> {
    let report = "";
    await this.#inChromium("cpu", async (context) => {
      report = await (await this.#open(context)).evaluate(() => window.bench.profile());
    });
    return report;
  }

  async #inChromium(
    device: Device | "hardware",
    work: (context: BrowserContext, browser: Browser) => Promise<void>,
  ): Promise<void> {
    const browser = await launchChromium({
      gpu: device === "hardware" ? device : device === "webgpu",
    });
    await this.#server.start();
    try {
      await work(await browser.newContext(), browser);
    } finally {
      await browser.close();
      this.#server.stop();
    }
  }

  async #open(context: BrowserContext, { metered = false } = {}): Promise<Page> {
    this.#server.requests = [];
    if (metered) this.#server.prepend(/worker.*\.js$/, meterUsage);
    const page = await context.newPage();
    await page.goto(this.#server.url("/"));
    return page;
  }

  async #warmTab(context: BrowserContext, contestant: Contestant, device: Device): Promise<Page> {
    const page = await this.#open(context);
    await this.#start(page, contestant, device);
    // The browser optimizes WebAssembly only once it has run for a while.
    for (const workload of [MEDIUM, LONG, MEDIUM]) await run(page, workload);
    return page;
  }

  #start(page: Page, contestant: Contestant, device: Device): Promise<number> {
    const setup = { architecture: this.#architecture, device };
    return page.evaluate((args) => window.bench.start(...args), [contestant, setup] as const);
  }

  /** The size of the library files that the last tab asked for. */
  async #gzippedRuntime(): Promise<number> {
    const paths = new Set(this.#server.requests);
    const library = paths.has("/onnx-worker.js") ? "/onnxruntime/" : "/definienda/";
    let total = 0;
    for (const path of paths) {
      if (path.startsWith(library)) total += gzipSync((await this.#server.read(path)) ?? "").length;
    }
    return total;
  }
}

function claimOneCore(): void {
  Object.defineProperty(navigator, "hardwareConcurrency", { value: 1 });
}

function run(page: Page, workload: Workload): Promise<number> {
  return page.evaluate((workload) => window.bench.run(workload), workload);
}

/** The most memory that any tab's process has held, or 0 where there is no /proc to tell. */
async function peakResidentBytes(browser: Browser): Promise<number> {
  if (process.platform !== "linux") return 0;
  const devtools = await browser.newBrowserCDPSession();
  const { processInfo } = await devtools.send("SystemInfo.getProcessInfo");
  const peaks = processInfo
    .filter(({ type }) => type === "renderer")
    .map(({ id }) => /VmHWM:\s*(\d+) kB/.exec(readFileSync(`/proc/${id}/status`, "utf8"))?.[1]);
  return 1024 * Math.max(...peaks.map(Number));
}
