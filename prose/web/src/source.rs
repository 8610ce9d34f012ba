//! A caller's text, for `tag` and `glossary`.

use definienda_prose::document::Document;
use definienda_prose::glossary::{self, Entry};
use definienda_prose::tagging::{Blocks, Span, Tagger, in_source};
use definienda_prose::utf16::Offsets;
use serde_json::{Value, json};
use wasm_bindgen::prelude::*;

use crate::json::{index, items, parse};
use crate::model::Model;

#[wasm_bindgen]
pub struct Source {
    document: Document,
    offsets: Offsets,
    model: Model,
    /// The terms of each block.
    found: Vec<Vec<Span>>,
}

#[wasm_bindgen]
impl Source {
    #[wasm_bindgen(constructor)]
    pub fn new(text: &str, from: &str, emphasis: &str, settings: &str) -> Result<Self, String> {
        let (offsets, emphasis) = (Offsets::new(text), parse(emphasis));
        let ranges = items(&emphasis).iter().filter_map(|range| {
            let range = offsets.bytes([index(&range[0]), index(&range[1])])?;
            Some(text.floor_char_boundary(range.start)..text.ceil_char_boundary(range.end))
        });
        let document = match from {
            "text" => Document::plain(text, emphasis.is_array().then(|| ranges.collect())),
            _ => read(text, from)?,
        };
        Ok(Self { found: vec![Vec::new(); document.blocks.len()], document, offsets, model: Model::new(settings) })
    }

    pub fn ask(&mut self) -> String {
        self.model.ask(&Blocks::of_document(&self.document), |_| None)
    }

    /// Gives the spans in the source. A long block's may come in several answers, in order.
    pub fn learn(&mut self, answers: &str) -> String {
        let mut found = self.model.learn(answers);
        for (block, spans) in &mut found {
            self.found[*block].extend(spans.iter().filter(|span| self.model.is_term(&span.label)).cloned());
            spans.retain(|span| span.score >= self.model.min_score);
        }
        let spans = in_source(&self.document, found).into_iter().map(|(_, Span { range, term, label, score })| {
            let [start, end] = self.offsets.units(&range);
            json!({"start": start, "end": end, "term": term, "label": label, "score": score})
        });
        Value::from_iter(spans).to_string()
    }

    pub fn glossary(&self) -> String {
        let entries = glossary::entries(&self.document, &self.found, self.model.min_score);
        let entries = entries.into_iter().map(|Entry { term, meaning, place, score, uses }| {
            let [start, end] = self.offsets.units(&place.1);
            let ranges = Vec::from_iter(uses.iter().map(|(_, range)| self.offsets.units(range)));
            json!({
                "kind": "term", "term": term, "meaning": meaning, "start": start, "end": end, "score": score,
                "uses": uses.len(), "useRanges": ranges,
            })
        });
        Value::from_iter(entries).to_string()
    }
}

#[cfg(feature = "readers")]
fn read(source: &str, from: &str) -> Result<Document, String> {
    use definienda_prose::document::Syntax;

    let unknown = || format!("from must be one of {}", Vec::from_iter(Syntax::names()).join(", "));
    Document::read(source, Syntax::from_name(from).ok_or_else(unknown)?).map_err(|error| error.to_string())
}

#[cfg(not(feature = "readers"))]
fn read(_: &str, from: &str) -> Result<Document, String> {
    Err(format!("only readers.wasm reads {from}"))
}
