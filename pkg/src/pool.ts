import { setIdleTimeout, usableCores } from "definienda-platform";
import { divide, lengthOf, type Passage } from "./passages.js";
import type { Runner } from "./runner.js";

/** Characters sent to a worker at a time: a few hundred tokens, so that all finish together. */
const SHARE_LENGTH = 2000;
/** A shorter call is over before a new worker could load the model. */
const WORTH_NEW_WORKERS = 8000;
export const MAX_WORKERS = 4;
/** Every worker has its own copy of the model, so extra ones don't stay. */
const IDLE_MS = 30_000;

interface Extra {
  runner: Runner;
  started: Promise<unknown>;
}

/**
 * Spreads the passages of a call over CPU workers. Threads inside one worker would need
 * cross-origin isolation, which most static hosts can't give.
 */
export class Pool {
  mostWorkers = MAX_WORKERS;
  readonly #first: Runner;
  readonly #extras: Extra[] = [];
  #sharedCalls = 0;
  #idleTimer?: ReturnType<typeof setTimeout>;

  constructor(first: Runner) {
    this.#first = first;
  }

  /** `send` has a runner answer some of the texts. */
  async share<Answer>(
    texts: readonly Passage[],
    send: (runner: Runner, share: readonly Passage[]) => Promise<Answer[]>,
    signal?: AbortSignal,
  ): Promise<Answer[]> {
    const shares = this.#first.device === "cpu" ? divide(texts, SHARE_LENGTH) : [texts];
    if (shares.length < 2) return send(this.#first, texts);

    const answers: Promise<Answer[]>[] = [];
    const waiting = shares.values();
    const assist = async ({ runner, started }: Extra) => {
      await started;
      for (const share of waiting) {
        const answer = send(runner, share);
        const orRetry = answer.catch(() => send(this.#first, share));
        answers.push(orRetry);
        await Promise.all([answer, orRetry]);
      }
    };

    signal?.throwIfAborted();
    if (lengthOf(texts) >= WORTH_NEW_WORKERS) this.#grow(shares.length);
    this.#sharedCalls += 1;
    clearTimeout(this.#idleTimer);
    // Nothing waits for an extra worker to start, and one that fails just drops out.
    void Promise.allSettled(this.#extras.map(assist));
    try {
      for (const share of waiting) {
        const answer = send(this.#first, share);
        answers.push(answer);
        await answer;
      }
      return (await Promise.all(answers)).flat();
    } finally {
      // After a failure, this leaves the extra workers nothing more to take.
      shares.length = 0;
      this.#sharedCalls -= 1;
      if (this.#sharedCalls === 0) this.#idleTimer = setIdleTimeout(this.#shrink, IDLE_MS);
    }
  }

  dispose(): void {
    this.#first.dispose();
    this.#shrink();
  }

  #grow(shares: number): void {
    while (1 + this.#extras.length < Math.min(shares, this.mostWorkers, usableCores())) {
      const runner = this.#first.twin();
      if (!runner) return;
      this.#extras.push({ runner, started: runner.start() });
    }
  }

  readonly #shrink = () => {
    for (const { runner } of this.#extras.splice(0)) runner.dispose();
  };
}
