// What every worker does with a request: it answers, fails, or says that it has crashed.

import { messageOf } from "../errors.js";
import type { Reply, Request, ResultOf } from "../protocol.js";

/** `answer` takes the kinds of request that are sent to this worker. */
export function serve<R extends Request>(answer: (request: R) => Promise<ResultOf<R>>): void {
  addEventListener("message", ({ data }: MessageEvent<R>) => {
    answer(data).then((result) => {
      reply({ type: "result", result });
    }, fail);
  });
  // A Rust panic inside a future traps outside the request, whose promise then never settles.
  addEventListener("error", (event) => {
    event.preventDefault();
    crash(event.message);
  });
  addEventListener("unhandledrejection", (event) => {
    event.preventDefault();
    crash(messageOf(event.reason));
  });
}

/** Bad files and bad input fail one request. Anything else, a faulty device too, ends the worker. */
function fail(error: unknown): void {
  const { code } = Object(error) as { code?: unknown };
  if (code === "download" || code === "model" || code === "input" || code === "runtime") {
    reply({ type: "error", code, message: messageOf(error) });
  } else {
    crash(messageOf(error));
  }
}

export function crash(message: string): void {
  reply({ type: "crash", message });
}

export function reply(message: Reply): void {
  postMessage(message);
}
