//! What the npm package's worker calls. pkg/src/worker/wasm.d.ts declares the same in TypeScript.

use std::ops::Range;
use std::rc::Rc;

use definienda_prose::utf16::Offsets;
use js_sys::Promise;
use serde::{Deserialize, Serialize};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::future_to_promise;

use crate::bundle::{self, MANIFEST};
use crate::document::{Span, ranges_in};
use crate::engine::device::ResolvedDevice;
use crate::error::{Error, ErrorKind};
use crate::infer;
use crate::profile::Recording;
use crate::text::Text;

#[wasm_bindgen(start)]
fn start() {
    console_error_panic_hook::set_once();
}

/// Takes the kernels that a GPU was given on an earlier visit, and gives those that are known by now.
#[wasm_bindgen(js_name = rememberKernels)]
pub fn remember_kernels(_json: &str) -> String {
    #[cfg(feature = "wgpu")]
    return crate::engine::tuning::remember(_json);
    #[cfg(not(feature = "wgpu"))]
    String::new()
}

#[wasm_bindgen]
pub struct Loader(bundle::Loader);

#[wasm_bindgen]
impl Loader {
    #[wasm_bindgen(constructor)]
    pub fn new(manifest: &[u8]) -> Result<Self, JsValue> {
        bundle::Loader::new(manifest).map(Self).map_err(|error| thrown(error.at(MANIFEST)))
    }

    pub fn files(&self) -> Result<JsValue, JsValue> {
        Ok(serde_wasm_bindgen::to_value(self.0.files())?)
    }

    pub fn add(&mut self, name: &str, bytes: &[u8], hash: Option<Vec<u8>>) -> Result<(), JsValue> {
        let added = match hash {
            Some(hash) => self.0.add_hashed(name, bytes, &hex::encode(hash)),
            None => self.0.add(name, bytes),
        };
        added.map_err(|error| thrown(error.at(name)))
    }

    pub async fn finish(self, device: String) -> Result<Predictor, JsValue> {
        let bundle = self.0.finish().map_err(|error| thrown(error.at(MANIFEST)))?;
        let device = match device.as_str() {
            "cpu" => ResolvedDevice::Cpu,
            #[cfg(feature = "wgpu")]
            "webgpu" => ResolvedDevice::webgpu().await,
            _ => return Err(thrown(Error::device(format_args!("this build can't run on {device}")))),
        };
        Ok(Predictor(Rc::new(infer::Predictor::load(bundle, &device).await.map_err(thrown)?)))
    }
}

#[wasm_bindgen]
pub struct Predictor(Rc<infer::Predictor>);

#[wasm_bindgen]
impl Predictor {
    #[wasm_bindgen(getter)]
    pub fn task(&self) -> String {
        self.0.spec.task.name().into()
    }

    #[wasm_bindgen(getter)]
    pub fn labels(&self) -> Vec<String> {
        self.0.spec.labels.clone()
    }

    #[wasm_bindgen(getter, js_name = entityLabels)]
    pub fn entity_labels(&self) -> Vec<String> {
        self.0.spec.pairing.as_ref().map(|pairing| pairing.types.clone()).unwrap_or_default()
    }

    #[wasm_bindgen(getter, js_name = readsByParagraph)]
    pub fn reads_by_paragraph(&self) -> bool {
        self.0.spec.finds_defined_terms()
    }

    pub fn tag(
        &self,
        texts: Vec<String>,
        emphasis: String,
        min_score: Option<f32>,
        with_sides: bool,
        is_gated: bool,
    ) -> Promise {
        self.promise(async move |predictor| {
            let emphases = emphases(&texts, &emphasis)?;
            let styled = texts.iter().zip(&emphases).map(|(text, ranges)| Text { text, emphasis: ranges.as_deref() });
            let found =
                predictor.tag_with(&Vec::from_iter(styled), infer::Search { min_score, with_sides, is_gated }).await?;
            Ok(Vec::from_iter(texts.iter().zip(found).map(|(text, spans)| locate(text, spans))))
        })
    }

    pub fn classify(&self, texts: Vec<String>, min_score: Option<f32>) -> Promise {
        self.promise(async move |predictor| predictor.classify(&texts, min_score).await)
    }

    pub fn keyphrases(&self, texts: Vec<String>, min_score: Option<f32>) -> Promise {
        self.promise(async move |predictor| predictor.keyphrases(&texts, min_score).await)
    }

    /// The entities come as JSON, for which there is a parser already.
    pub fn relate(&self, text: String, entities: String, min_score: Option<f32>) -> Promise {
        self.promise(async move |predictor| {
            let entities = in_bytes(&text, serde_json::from_str(&entities).map_err(Error::input)?)?;
            Ok(predictor.relate(&[(&text, &entities)], min_score).await?.concat())
        })
    }

    /// For `make bench`: a table of where the time of one call goes.
    pub fn profile(&self, texts: Vec<String>) -> Promise {
        self.promise(async move |predictor| {
            let recording = Recording::start();
            predictor.tag(&texts, None).await?;
            Ok(recording.finish())
        })
    }

    #[wasm_bindgen(js_name = nearMisses)]
    pub fn near_misses(&self, text: String) -> Promise {
        self.promise(async move |predictor| Ok(locate(&text, predictor.near_misses(&text).await?)))
    }

    fn promise<T: Serialize>(
        &self,
        work: impl AsyncFnOnce(&infer::Predictor) -> Result<T, Error> + 'static,
    ) -> Promise {
        let predictor = self.0.clone();
        future_to_promise(async move { Ok(serde_wasm_bindgen::to_value(&work(&predictor).await.map_err(thrown)?)?) })
    }
}

/// A span in UTF-16 units. A lone surrogate arrives here as U+FFFD, which is one unit as well, so
/// the offsets hold for the caller's string. For that reason the worker slices the text itself.
#[derive(Serialize, Deserialize)]
struct Located {
    start: usize,
    end: usize,
    label: String,
    #[serde(skip_deserializing)]
    score: f32,
    #[serde(skip_deserializing)]
    term: String,
}

fn locate(text: &str, spans: Vec<Span>) -> Vec<Located> {
    let ranges = ranges_in(text, spans.iter().map(|span| span.start..span.end), |slice| slice.encode_utf16().count());
    let spans = spans.into_iter().zip(ranges);
    spans
        .map(|(Span { label, score, term, .. }, range)| Located {
            start: range.start,
            end: range.end,
            label,
            score,
            term,
        })
        .collect()
}

/// The JSON has a list of ranges in UTF-16 units, or null, for each text.
fn emphases(texts: &[String], json: &str) -> Result<Vec<Option<Vec<Range<usize>>>>, Error> {
    let lists: Vec<Option<Vec<[usize; 2]>>> = serde_json::from_str(json).map_err(Error::input)?;
    let emphases = texts.iter().zip(lists).map(|(text, ranges)| {
        let (ranges, offsets) = (ranges?, Offsets::new(text));
        ranges.into_iter().map(|range| offsets.bytes(range)).collect::<Option<Vec<_>>>()
    });
    Ok(emphases.collect())
}

fn in_bytes(text: &str, entities: Vec<Located>) -> Result<Vec<Span>, Error> {
    let offsets = Offsets::new(text);
    let span = |Located { start, end, label, .. }: Located| {
        let span = offsets.bytes([start, end]).and_then(|range| Span::at(text, range, &label));
        span.ok_or_else(|| Error::input(format_args!("the span from {start} to {end} is no slice of the text")))
    };
    entities.into_iter().map(span).collect()
}

fn thrown(error: Error) -> JsValue {
    let code = match error.kind() {
        ErrorKind::Device => "device",
        ErrorKind::Model | ErrorKind::Io => "model",
        ErrorKind::Input | ErrorKind::Usage => "input",
    };
    let thrown = js_sys::Error::new(&error.to_string());
    js_sys::Reflect::set(&thrown, &"code".into(), &code.into()).map_or_else(|failure| failure, |_| thrown.into())
}
