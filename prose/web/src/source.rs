//! A caller's text, for `tag` and `glossary`.

use definienda_prose::document::Document;
use definienda_prose::glossary::{self, Entry};
use definienda_prose::tagging::{Blocks, Span, Tagger, in_source};
use definienda_prose::utf16::Offsets;
use serde_json::{Value, json};
use wasm_bindgen::prelude::*;

use crate::json::{index, items, parse, without_nulls};
use crate::model::Model;

#[wasm_bindgen]
pub struct Source {
    document: Document,
    offsets: Offsets,
    model: Model,
    /// The spans of each block that the glossary needs.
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
            self.found[*block].extend(self.model.for_glossary(spans.clone()));
            spans.retain(|span| span.score >= self.model.min_score && self.model.is_own(&span.label));
        }
        let spans = in_source(&self.document, found).into_iter().map(|(_, Span { range, term, label, score })| {
            let [start, end] = self.offsets.units(&range);
            json!({"start": start, "end": end, "term": term, "label": label, "score": score})
        });
        Value::from_iter(spans).to_string()
    }

    pub fn glossary(&self) -> String {
        let entries = glossary::entries(&self.document, &self.found, self.model.min_score);
        let entries = entries.into_iter().map(
            |Entry { kind, term, meaning, abbreviation, definition, place, score, uses, .. }| {
                let [start, end] = self.offsets.units(&place.1);
                let ranges = Vec::from_iter(uses.iter().map(|(_, range)| self.offsets.units(range)));
                without_nulls(json!({
                    "kind": kind.name(), "term": term, "meaning": meaning, "abbreviation": abbreviation,
                    "definition": definition, "start": start, "end": end, "score": score, "uses": uses.len(),
                    "useRanges": ranges,
                }))
            },
        );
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

/// `entries` are a [`Source::glossary`].
#[cfg(feature = "readers")]
#[wasm_bindgen]
pub fn export(entries: &str, format: &str) -> Result<String, String> {
    use definienda_prose::export::{Format, write};
    use definienda_prose::glossary::Kind;

    let format = match format {
        "text" => Format::Text,
        "markdown" => Format::Markdown,
        "csv" => Format::Csv,
        "html" => Format::Html,
        "latex" => Format::Latex,
        _ => return Err("the format must be one of text, markdown, csv, html, latex".into()),
    };
    let entry = |entry: &Value| {
        let text = |name: &str| entry[name].as_str().map(String::from);
        Entry {
            kind: [Kind::Abbreviation, Kind::Symbol]
                .into_iter()
                .find(|kind| entry["kind"] == kind.name())
                .unwrap_or_default(),
            term: text("term").unwrap_or_default(),
            meaning: text("meaning").unwrap_or_default(),
            abbreviation: text("abbreviation"),
            definition: text("definition"),
            ..Entry::default()
        }
    };
    Ok(Value::from(write(&[(String::new(), items(&parse(entries)).iter().map(entry).collect())], format)).to_string())
}
