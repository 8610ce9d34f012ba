import { startThread, type Thread } from "definienda-platform";
import { DefiniendaError } from "./errors.js";
import type { Reply, Request, ResultOf } from "./protocol.js";
import type { Progress } from "./types.js";

interface Pending {
  resolve: (result: ResultOf<Request>) => void;
  reject: (error: unknown) => void;
  onProgress?: (progress: Progress) => void;
}

/** One worker, from its start to its end. It takes one request at a time. */
export class Connection {
  readonly #worker: Thread;
  readonly #onCrash?: (message: string) => void;
  #pending?: Pending;
  #closedBy?: { reason: unknown };

  constructor(script: URL, onCrash?: (message: string) => void) {
    this.#onCrash = onCrash;
    this.#worker = startThread(script, this.#receive.bind(this), (advice) => {
      const message = `${script.href}: the worker could not start. ${advice}`;
      this.close(new DefiniendaError("runtime", message));
    });
  }

  get isOpen(): boolean {
    return !this.#closedBy;
  }

  async request<R extends Request>(
    request: R,
    onProgress?: (progress: Progress) => void,
  ): Promise<ResultOf<R>> {
    if (this.#closedBy) throw this.#closedBy.reason;
    const result = await new Promise<ResultOf<Request>>((resolve, reject) => {
      this.#pending = { resolve, reject, onProgress };
      this.#worker.send(request);
    });
    return result as ResultOf<R>;
  }

  /** Ends the worker at once. A pending request rejects with `reason`. */
  close(reason: unknown): void {
    this.#closedBy ??= { reason };
    this.#worker.stop();
    this.#pending?.reject(reason);
  }

  #receive(reply: Reply): void {
    switch (reply.type) {
      case "progress":
        this.#pending?.onProgress?.(reply.progress);
        break;
      case "result":
        this.#pending?.resolve(reply.result);
        break;
      case "error":
        this.#pending?.reject(new DefiniendaError(reply.code, reply.message));
        break;
      case "crash":
        this.close(new DefiniendaError("runtime", `the worker crashed: ${reply.message}`));
        this.#onCrash?.(reply.message);
    }
  }
}
