// live.js: the part of the widget that a page with `data-terms` never needs.

import type { Glossary } from "./glossary.js";
import { addHighlight } from "./highlights.js";
import { LiveSource } from "./live.js";
import { Loader } from "./loader.js";
import { readModelOptions } from "./model-options.js";
import type { Options } from "./options.js";
import { rangeOf } from "./passages.js";
import type { Source } from "./source.js";

export async function openSource(options: Options, glossary: Glossary): Promise<Source> {
  const modelOptions = readModelOptions(options);
  const loader = await Loader.prepare(modelOptions);
  const source = new LiveSource({
    fingerprint: loader.fingerprint,
    manifest: loader.manifest,
    minScore: modelOptions.minScore,
    ignore: options.ignore,
    historyName: `definienda ${new URL(".", import.meta.url).href}`,
    load: () => loader.load(glossary),
    onFound: (place) => {
      addHighlight("term", rangeOf(place));
    },
  });
  return {
    find: source.find.bind(source),
    dispose() {
      loader.dispose();
      source.dispose();
    },
  };
}
