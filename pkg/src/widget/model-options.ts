import type { Device } from "../types.js";
import type { Options } from "./options.js";

export interface ModelOptions {
  model: URL;
  device: Device | "auto";
  minScore?: number;
  start: "auto" | "click";
}

export function readModelOptions({ read }: Options): ModelOptions {
  const oneOf = <T extends string>(name: string, ...choices: T[]) =>
    read(name, choices.join(" or "), (text) => choices.find((one) => one === text.toLowerCase()));
  const light = new URL("model-light", import.meta.url);
  const shipped = new Map(Object.entries({ default: new URL("model", import.meta.url), light }));

  return {
    model:
      read("model", "a URL", (text, base) => shipped.get(text) ?? new URL(text, base)) ?? light,
    device: oneOf("device", "auto", "webgpu", "cpu") ?? "auto",
    start: oneOf("start", "auto", "click") ?? "auto",
    minScore: read("min-score", "a number from 0 to 1", (text) =>
      Number(text) >= 0 && Number(text) <= 1 ? Number(text) : undefined,
    ),
  };
}
