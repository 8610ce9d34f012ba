import { DefiniendaError } from "../errors.js";

export interface Options {
  selector?: string;
  ignore?: string;
  terms?: URL;
  /** For the options of the model, which live.js reads. Throws if `parse` gives nothing. */
  read: <T>(
    name: string,
    expected: string,
    parse: (text: string, base: string) => T,
  ) => T | undefined;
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

  const selector = (name: string) =>
    read(name, "a CSS selector", (text) => {
      document.documentElement.matches(text);
      return text;
    });

  return {
    selector: selector("selector"),
    ignore: selector("ignore"),
    terms: read("terms", "a URL", (text, base) => new URL(text, base)),
    read,
  };
}
