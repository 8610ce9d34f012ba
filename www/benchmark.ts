// "Benchmark this device": the workloads of `make bench`, on whatever the visitor has.

import { load, type LoadOptions, type Model } from "definienda";
import { copy } from "./clipboard.js";
import { create } from "./dom.js";
import { page } from "./elements.js";
import { DEVICE_NAMES, duration, messageOf } from "./format.js";
import { chosenModel, device, ownModelName } from "./models.js";
import { median, SHORT, WORKLOADS, type Workload } from "./workloads.js";

const MAX_RUNS = 9;
/** No workload is run again once it has taken this long in all. */
const BUDGET_MS = 2000;

let running: AbortController | undefined;

/** Starts the benchmark, or stops it if it is running. */
export async function toggleBenchmark(): Promise<void> {
  if (running) {
    running.abort();
    return;
  }
  const { signal } = (running = new AbortController());
  page.benchmark.textContent = "Stop";
  page.figures.hidden = false;
  page.copyFigures.hidden = true;
  page.figures.replaceChildren();
  const model = chosenModel();
  page.figures.createCaption().textContent = `Model: ${typeof model === "string" ? model : (ownModelName() ?? "")}`;
  page.figures.createTHead().insertRow().append(heading("Median time"));
  const body = page.figures.createTBody();
  for (const { name } of WORKLOADS) body.insertRow().append(heading(name));

  try {
    if ((await measure({ model, device, signal })) === "webgpu") {
      await measure({ model, device: "cpu", signal });
    }
    page.benchmarkStatus.textContent = "Done.";
    page.copyFigures.hidden = false;
  } catch (error) {
    page.benchmarkStatus.textContent = signal.aborted ? "Stopped." : messageOf(error);
  } finally {
    running = undefined;
    page.benchmark.textContent = "Benchmark this device";
  }
}

export async function copyFigures(): Promise<void> {
  const lines = Array.from(page.figures.rows, ({ cells }) =>
    Array.from(cells, (cell) => cell.textContent).join("\t"),
  );
  page.benchmarkStatus.textContent = await copy(
    [...lines, await describeMachine(), page.figures.caption?.textContent].join("\n"),
    page.figures,
  );
}

/** Adds a column for one device, and tells which it was. The page's own model stays free. */
async function measure(options: LoadOptions & { signal: AbortSignal }): Promise<string> {
  const { signal } = options;
  page.benchmarkStatus.textContent = "Loading the model…";
  const model = await load(options);
  try {
    const { device } = model;
    const [header, ...rows] = Array.from(page.figures.rows);
    header?.append(heading(DEVICE_NAMES[device]));
    await model.tag(SHORT.texts, { signal });
    for (const [index, workload] of WORKLOADS.entries()) {
      page.benchmarkStatus.textContent = `Timing ${workload.name} on ${DEVICE_NAMES[device]}…`;
      const milliseconds = await medianTime(model, workload, signal);
      rows[index]?.append(
        create("td", model.device === device ? duration(milliseconds) : "failed"),
      );
    }
    return device;
  } finally {
    model.dispose();
  }
}

async function medianTime(model: Model, { texts }: Workload, signal: AbortSignal): Promise<number> {
  const times: number[] = [];
  const deadline = performance.now() + BUDGET_MS;
  while (times.length < MAX_RUNS && performance.now() < deadline) {
    const started = performance.now();
    await model.tag(texts, { signal, gate: false });
    times.push(performance.now() - started);
  }
  return median(times);
}

async function describeMachine(): Promise<string> {
  const gpu = navigator.gpu as GPU | undefined;
  const { info } = (await gpu?.requestAdapter({ powerPreference: "high-performance" })) ?? {};
  const adapter = info ? `${info.vendor} ${info.architecture}` : "no GPU";
  return `${navigator.hardwareConcurrency} cores, ${adapter}, ${navigator.userAgent}`;
}

function heading(text: string): HTMLElement {
  return create("th", text);
}
