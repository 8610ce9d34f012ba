//! A passage with its glossary, as a row of JSON Lines.

use definienda_prose::document::Document;
use definienda_prose::glossary::Entry;
use serde::Serialize;

use super::jsonl;
use crate::corpus::{Passage, field};
use crate::document::in_code_points;

const FIELD: &str = "glossary";

#[derive(Serialize)]
struct WrittenEntry<'a> {
    kind: &'a str,
    term: &'a str,
    meaning: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    abbreviation: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    definition: Option<&'a str>,
    /// In a project: the one that `start` and `end` count in.
    #[serde(skip_serializing_if = "Option::is_none")]
    file: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    page: Option<usize>,
    start: usize,
    end: usize,
    score: f32,
    uses: usize,
}

pub fn row(mut passage: Passage, document: &Document, entries: &[Entry]) -> String {
    let mut ranges = vec![Vec::new(); document.files.len()];
    for Entry { place: (file, range), .. } in entries {
        ranges[*file].push(range.clone());
    }
    let ranges = document.files.iter().zip(ranges).map(|(file, own)| in_code_points(&file.source, own).into_iter());
    let mut ranges = Vec::from_iter(ranges);
    let written = entries.iter().map(|entry| {
        let (file, range) = (entry.place.0, ranges[entry.place.0].next().expect("each entry has one"));
        WrittenEntry {
            kind: entry.kind.name(),
            term: &entry.term,
            meaning: &entry.meaning,
            abbreviation: entry.abbreviation.as_deref(),
            definition: entry.definition.as_deref(),
            file: (document.files.len() > 1).then(|| passage.place_of(&document.files[file])),
            page: document.page_at(entry.place.1.start),
            start: range.start,
            end: range.end,
            score: entry.score,
            uses: entry.uses.len(),
        }
    });
    let glossary = field(&Vec::from_iter(written));
    passage.fields.retain(|name, _| !name.eq_ignore_ascii_case(FIELD));
    passage.fields.insert(FIELD.into(), glossary);
    passage.record_syntax();
    jsonl::corpus_row(&passage)
}
