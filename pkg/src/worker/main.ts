// The worker: it holds one model and answers the page's requests.

import init, { type Located, type Predictor } from "definienda-wasm";
import type { LoadRequest, ModelInfo, ProseRequest, Request, ResultOf } from "../protocol.js";
import type { Progress, Span } from "../types.js";
import { fetchBundle } from "./bundle.js";
import { watchGpu, withKernelsRemembered } from "./gpu.js";
import { readBundle, readManifest } from "./local.js";
import { fetchManifest } from "./manifest.js";
import { startModule } from "./module.js";
import { crash, reply, serve } from "./serve.js";

let predictor: Predictor;

serve(answer);

async function answer(request: Exclude<Request, ProseRequest>): Promise<ResultOf<typeof request>> {
  switch (request.method) {
    case "load":
      return load(request);
    case "tag": {
      const { texts, emphasisJson, minScore, withSides, isGated } = request;
      const results = await predictor.tag(texts, emphasisJson, minScore, withSides, isGated);
      return texts.map((text, index) => toSpans(text, results[index]));
    }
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
  const [manifest] = await Promise.all([
    request.manifest ??
      ("files" in source ? readManifest(source.files) : fetchManifest(new URL(source.manifestUrl))),
    startModule(init, new URL(request.wasmUrl)),
  ]);
  const report = (progress: Progress) => {
    reply({ type: "progress", progress });
  };
  const { loader, isCached } =
    "files" in source
      ? await readBundle(source.files, manifest, report)
      : await fetchBundle(new URL(source.manifestUrl), manifest, report, source.fileUrls);
  if (request.device === "webgpu") {
    watchGpu(crash);
    predictor = await withKernelsRemembered(() => loader.finish("webgpu"));
  } else {
    predictor = await loader.finish("cpu");
  }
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
