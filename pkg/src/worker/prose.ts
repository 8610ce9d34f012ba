// The readers and the rules about words. They are fetched only when they are first needed.

import init, { outline, Source } from "definienda-prose-wasm";
import type { Located, Predictor } from "definienda-wasm";
import { DefiniendaError } from "../errors.js";
import type { Outline } from "../outline.js";
import type { Emphasis } from "../types.js";
import { startModule } from "./module.js";

interface Block {
  text: string;
  emphasis: Emphasis;
  isHeading: boolean;
}

export class Prose {
  readonly #url: URL;
  #hasStarted = false;

  constructor(url: URL) {
    this.#url = url;
  }

  async outline(blocks: readonly string[], termsJson: string): Promise<Outline[]> {
    await this.#start();
    return JSON.parse(outline(blocks, termsJson)) as Outline[];
  }

  async tag(
    predictor: Predictor,
    text: string,
    from: string,
    minScore?: number,
  ): Promise<Located[]> {
    await this.#start();
    const source = read(text, from);
    try {
      const blocks = JSON.parse(source.blocks()) as Block[];
      const prose = blocks.filter(({ isHeading }) => !isHeading);
      const isTrusted = await predictor.trusts(...inputOf(prose, true));
      const spans = await predictor.tag(...inputOf(blocks, isTrusted), true, minScore);
      return JSON.parse(source.place(JSON.stringify(spans))) as Located[];
    } finally {
      source.free();
    }
  }

  async #start(): Promise<void> {
    if (!this.#hasStarted) await startModule(init, this.#url);
    this.#hasStarted = true;
  }
}

function read(text: string, from: string): Source {
  try {
    return new Source(text, from);
  } catch (error) {
    throw typeof error === "string" ? new DefiniendaError("input", error) : error;
  }
}

function inputOf(blocks: Block[], withEmphasis: boolean): [texts: string[], emphasisJson: string] {
  const emphases = blocks.map(({ emphasis }) => (withEmphasis ? emphasis : null));
  return [blocks.map(({ text }) => text), JSON.stringify(emphases)];
}
