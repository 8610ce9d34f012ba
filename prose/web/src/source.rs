//! A source's blocks on their way to a model, and its spans on their way back.

use definienda_prose::document::{Block, BlockRole, Document, Syntax};
use definienda_prose::utf16::Offsets;
use serde_json::{Value, json};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
pub struct Source(Document);

#[wasm_bindgen]
impl Source {
    #[wasm_bindgen(constructor)]
    pub fn new(source: &str, from: &str) -> Result<Self, String> {
        let unknown = || format!("from must be one of {}", Vec::from_iter(Syntax::names()).join(", "));
        Document::read(source, Syntax::from_name(from).ok_or_else(unknown)?)
            .map(Self)
            .map_err(|error| error.to_string())
    }

    /// As JSON.
    pub fn blocks(&self) -> String {
        let describe = |block: &Block| {
            let offsets = Offsets::new(&block.prose.text);
            let emphasis = Vec::from_iter(block.emphasis.iter().map(|range| offsets.units(range)));
            json!({"text": block.prose.text, "emphasis": emphasis, "isHeading": block.role == BlockRole::Heading})
        };
        Value::from_iter(self.0.blocks.iter().map(describe)).to_string()
    }

    /// From the JSON of each block's spans, that of the source's. They are sorted and never overlap.
    pub fn place(&self, spans: &str) -> Result<String, JsError> {
        let (document, mut placed) = (&self.0, Vec::new());
        let spans: Vec<Vec<Value>> = serde_json::from_str(spans)?;
        for (index, (block, spans)) in document.blocks.iter().zip(spans).enumerate() {
            let offsets = Offsets::new(&block.prose.text);
            // A heading names a topic, and defines nothing.
            for mut span in spans.into_iter().filter(|span| block.role != BlockRole::Heading || span["label"] != "TERM")
            {
                let units = serde_json::from_value(json!([span["start"], span["end"]]))?;
                let Some(range) = offsets.bytes(units) else { continue };
                span["term"] =
                    document.with_code(index, &range, span["term"].as_str().unwrap_or_default().into()).into();
                placed.push((document.source_of(index, &range).1, span));
            }
        }
        // One macro may print several terms.
        placed.sort_by_key(|(range, _)| range.start);
        placed.dedup_by(|(next, _), (kept, _)| next.start < kept.end);
        let offsets = Offsets::new(&document.files[0].source);
        let spans = placed.into_iter().map(|(range, mut span)| {
            [span["start"], span["end"]] = offsets.units(&range).map(Value::from);
            span
        });
        Ok(Value::from_iter(spans).to_string())
    }
}
