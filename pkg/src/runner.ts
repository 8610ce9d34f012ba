import { unlessAborted } from "./abort.js";
import { Connection } from "./connection.js";
import { DefiniendaError } from "./errors.js";
import { packaged } from "./packaged.js";
import type { ModelInfo, ModelSource, Request, ResultOf } from "./protocol.js";
import { chooseRuntime } from "./runtime.js";
import type { Device, Progress } from "./types.js";

/** WebAssembly can't be interrupted. An aborted request that runs on this long loses its worker. */
const ABORT_GRACE_MS = 3000;

/**
 * Runs requests in turn on a worker that holds the model, and replaces that worker when it dies.
 * Requests wait here and not in the worker, so a crash loses none and an aborted one costs nothing.
 */
export class Runner {
  readonly #source: ModelSource;
  #device: Device;
  #info?: ModelInfo;
  #connection?: Connection;
  #lastTurn: Promise<unknown> = Promise.resolve();
  #disposal?: DefiniendaError;

  constructor(source: ModelSource, device: Device) {
    this.#source = source;
    this.#device = device;
  }

  get device(): Device {
    return this.#device;
  }

  /** Starts the first worker. */
  async start(onProgress?: (progress: Progress) => void): Promise<ModelInfo> {
    return this.#againIfGpuFails(async () => (await this.#connect(onProgress)).info);
  }

  /** Another runner of this model, unless it would have to download the model again. */
  twin(): Runner | undefined {
    if (this.#disposal || !this.#info?.isCached) return undefined;
    const twin = new Runner(this.#source, this.#device);
    twin.#info = this.#info;
    return twin;
  }

  async run<R extends Request>(request: R, signal?: AbortSignal): Promise<ResultOf<R>> {
    const turn = this.#lastTurn.then(() =>
      this.#againIfGpuFails(() => this.#send(request, signal)),
    );
    this.#lastTurn = Promise.allSettled([turn]);
    return unlessAborted(turn, signal);
  }

  dispose(): void {
    this.#disposal ??= new DefiniendaError("disposed", "the model was disposed");
    this.#connection?.close(this.#disposal);
  }

  async #againIfGpuFails<T>(work: () => Promise<T>): Promise<T> {
    const device = this.#device;
    try {
      return await work();
    } catch (error) {
      if (this.#device === device) throw error;
      return work();
    }
  }

  async #send<R extends Request>(request: R, signal?: AbortSignal): Promise<ResultOf<R>> {
    signal?.throwIfAborted();
    const connection = this.#connection?.isOpen
      ? this.#connection
      : (await this.#connect()).connection;
    signal?.throwIfAborted();

    let deadline: ReturnType<typeof setTimeout> | undefined;
    const abandon = () => {
      deadline = setTimeout(() => {
        connection.close(signal?.reason);
      }, ABORT_GRACE_MS);
    };
    signal?.addEventListener("abort", abandon);
    try {
      return await connection.request(request);
    } finally {
      signal?.removeEventListener("abort", abandon);
      clearTimeout(deadline);
    }
  }

  async #connect(
    onProgress?: (progress: Progress) => void,
  ): Promise<{ connection: Connection; info: ModelInfo }> {
    if (this.#disposal) throw this.#disposal;
    const { script, wasm } = chooseRuntime(this.#device);
    const connection = new Connection(packaged(script), (message) => {
      this.#leaveGpu(message);
    });
    this.#connection = connection;
    try {
      this.#info = await connection.request(
        {
          method: "load",
          wasmUrl: packaged(wasm).href,
          source: this.#source,
          manifest: this.#info?.manifest,
          device: this.#device,
        },
        onProgress,
      );
      return { connection, info: this.#info };
    } catch (error) {
      connection.close(error);
      throw error;
    }
  }

  #leaveGpu(cause: string): void {
    if (this.#device === "cpu") return;
    console.warn(`definienda: the GPU failed, so the CPU takes over (${cause})`);
    this.#device = "cpu";
  }
}
