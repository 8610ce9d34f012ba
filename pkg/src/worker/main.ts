// The worker: it holds one model and answers the page's requests.

import init, { type Located, type Predictor } from "definienda-wasm";
import { messageOf } from "../errors.js";
import type { LoadRequest, ModelInfo, Reply, Request, ResultOf } from "../protocol.js";
import type { Progress, Span } from "../types.js";
import { fetchBundle } from "./bundle.js";
import { downloadManifest } from "./download.js";
import { watchGpu } from "./gpu.js";
import { readBundle, readManifest } from "./local.js";
import { startModule } from "./module.js";
import { Prose } from "./prose.js";

let predictor: Predictor;
let prose: Prose;

addEventListener("message", ({ data }: MessageEvent<Request>) => {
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

async function answer(request: Request): Promise<ResultOf<Request>> {
  switch (request.method) {
    case "load":
      return load(request);
    case "tag": {
      const { texts, emphasisJson, areBlocks = false, minScore } = request;
      const results = await predictor.tag(texts, emphasisJson, areBlocks, minScore);
      return texts.map((text, index) => toSpans(text, results[index]));
    }
    case "tagDocuments": {
      const results: Span[][] = [];
      for (const text of request.texts) {
        results.push(
          toSpans(text, await prose.tag(predictor, text, request.from, request.minScore)),
        );
      }
      return results;
    }
    case "outline":
      return prose.outline(request.blocks, request.termsJson);
    case "trusts":
      return predictor.trusts(request.blocks, request.emphasisJson);
    case "classify":
    case "keyphrases":
      return predictor[request.method](request.texts, request.minScore);
    case "relate":
      return predictor.relate(request.text, request.entitiesJson, request.minScore);
    case "nearMisses":
      return toSpans(request.text, await predictor.nearMisses(request.text));
  }
}

async function load(request: LoadRequest): Promise<ModelInfo> {
  const { source } = request;
  prose = new Prose(new URL(request.proseUrl));
  const [manifest] = await Promise.all([
    request.manifest ??
      ("files" in source
        ? readManifest(source.files)
        : downloadManifest(new URL(source.manifestUrl))),
    startModule(init, new URL(request.wasmUrl)),
  ]);
  const report = (progress: Progress) => {
    reply({ type: "progress", progress });
  };
  const { loader, isCached } =
    "files" in source
      ? await readBundle(source.files, manifest, report)
      : await fetchBundle(new URL(source.manifestUrl), manifest, report, source.fileUrls);
  if (request.device === "webgpu") watchGpu(crash);
  predictor = await loader.finish(request.device);
  const { task, labels, entityLabels, readsByParagraph } = predictor;
  return { task, labels, entityLabels, readsByParagraph, manifest, isCached };
}

function toSpans(text: string, found: Located[] = []): Span[] {
  return found.map(({ start, end, term, label, score }) => ({
    start,
    end,
    text: text.slice(start, end),
    term,
    label,
    score,
  }));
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

function crash(message: string): void {
  reply({ type: "crash", message });
}

function reply(message: Reply): void {
  postMessage(message);
}
