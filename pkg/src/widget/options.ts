import { DefiniendaError } from "../errors.js";
import type { Device } from "../types.js";

export interface Options {
  selector?: string;
  ignore?: string;
  model: URL;
  terms?: URL;
  device: Device | "auto";
  minScore?: number;
  start: "auto" | "click";
}

/** From the script's tag, or else from the query that embed.js passes on. */
export function readOptions(scriptUrl: string): Options {
  const tag = [...document.scripts].find(({ src }) => src === scriptUrl);
  const query = new URL(scriptUrl).searchParams;

  function read<T>(name: string, expected: string, parse: (text: string, base: string) => T) {
    const attribute = tag?.getAttribute(`data-${name}`);
    const text = (attribute ?? query.get(name))?.trim();
    if (!text) return undefined;
    try {
      // A query is written once for pages at every depth, so its addresses start at the script.
      const value = parse(text, attribute ? document.baseURI : scriptUrl);
      if (value !== undefined) return value;
    } catch {
      // The message below says more than the parser's.
    }
    throw new DefiniendaError("input", `data-${name} must be ${expected}, not "${text}"`);
  }

  const url = (name: string) => read(name, "a URL", (text, base) => new URL(text, base));
  const selector = (name: string) =>
    read(name, "a CSS selector", (text) => {
      document.documentElement.matches(text);
      return text;
    });
  const oneOf = <T extends string>(name: string, ...choices: T[]) =>
    read(name, choices.join(" or "), (text) => choices.find((one) => one === text.toLowerCase()));
  const light = new URL("model-light", scriptUrl);
  const shipped = new Map(Object.entries({ default: new URL("model", scriptUrl), light }));

  return {
    selector: selector("selector"),
    ignore: selector("ignore"),
    model:
      read("model", "a URL", (text, base) => shipped.get(text) ?? new URL(text, base)) ?? light,
    terms: url("terms"),
    device: oneOf("device", "auto", "webgpu", "cpu") ?? "auto",
    start: oneOf("start", "auto", "click") ?? "auto",
    minScore: read("min-score", "a number from 0 to 1", (text) =>
      Number(text) >= 0 && Number(text) <= 1 ? Number(text) : undefined,
    ),
  };
}
