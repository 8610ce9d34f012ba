// The worker of prose.wasm or readers.wasm. It holds the jobs that are under way.

import init, { Page, selectors, Source } from "definienda-prose-wasm";
import { DefiniendaError } from "../errors.js";
import type { ProseRequest } from "../protocol.js";
import { startModule } from "./module.js";
import { serve } from "./serve.js";

const jobs = new Map<number, Page | Source>();
let hasStarted = false;

serve(async ({ wasmUrl, job, call, args }: ProseRequest) => {
  if (!hasStarted) await startModule(init, new URL(wasmUrl));
  hasStarted = true;
  switch (call) {
    case "selectors":
      return selectors();
    case "Page":
    case "Source":
      jobs.set(job, open(call === "Page" ? Page : Source, args));
      return "null";
    case "free":
      jobs.get(job)?.free();
      jobs.delete(job);
      return "null";
    default:
      return jobs.get(job)?.[call](args[0] ?? "") ?? "null";
  }
});

function open(Job: typeof Page | typeof Source, args: string[]): Page | Source {
  try {
    return new Job(...(args as [string, string, string, string]));
  } catch (error) {
    throw typeof error === "string" ? new DefiniendaError("input", error) : error;
  }
}
