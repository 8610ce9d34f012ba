//! A block's sentences and terms, as the widget gets them. pkg/src/outline.ts declares the same in TypeScript.

use definienda_prose::glossary::{DefinedTerm, Outline, Sentence};
use definienda_prose::utf16::Offsets;
use serde_json::{Value, json};
use wasm_bindgen::prelude::*;

/// Those that the author marked, and those that the model found.
type Terms = [Vec<[usize; 2]>; 2];

/// `terms` is JSON, and so is the result. Both have an entry for each block, and count in UTF-16 units.
#[wasm_bindgen]
pub fn outline(blocks: Vec<String>, terms: &str) -> Result<String, JsError> {
    let terms: Vec<Terms> = serde_json::from_str(terms)?;
    Ok(Value::from_iter(blocks.iter().zip(terms).map(|(text, terms)| of_block(text, &terms))).to_string())
}

fn of_block(text: &str, terms: &Terms) -> Value {
    let offsets = Offsets::new(text);
    let [marked, found] =
        terms.each_ref().map(|ranges| Vec::from_iter(ranges.iter().filter_map(|&range| offsets.bytes(range))));
    let sentence = |Sentence { range, is_unfinished, announces_list }: &Sentence| {
        let [start, end] = offsets.units(range);
        json!({"start": start, "end": end, "isUnfinished": is_unfinished, "announcesList": announces_list})
    };
    let term = |term: &DefinedTerm| {
        let [start, end] = offsets.units(&term.range);
        let forms = json!({"names": term.forms.names, "inflected": term.forms.inflected});
        json!({"start": start, "end": end, "found": term.found, "forms": forms, "sentence": sentence(&term.sentence)})
    };
    let Outline { first, last, continues, terms } = Outline::new(text, &marked, &found);
    let terms = Value::from_iter(terms.iter().map(term));
    json!({"first": sentence(&first), "last": sentence(&last), "continues": continues, "terms": terms})
}
