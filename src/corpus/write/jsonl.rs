//! JSON Lines, which holds all that a passage has.

use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::value::RawValue;

use super::spans::code_points;
use crate::corpus::Passage;
use crate::corpus::json::ALIGNED;
use crate::corpus::passage::Fields;

#[derive(Serialize)]
struct Row<'a> {
    #[serde(flatten)]
    fields: BTreeMap<&'a str, &'a RawValue>,
    text: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    spans: Option<Vec<WrittenSpan<'a>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    relations: Option<Vec<WrittenRelation<'a>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    terms: Option<&'a [String]>,
    #[serde(flatten)]
    flags: BTreeMap<&'a str, bool>,
}

#[derive(Serialize)]
struct WrittenSpan<'a> {
    start: usize,
    end: usize,
    text: &'a str,
    label: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    score: Option<f32>,
    #[serde(flatten)]
    fields: Option<&'a Fields>,
}

#[derive(Serialize)]
struct WrittenRelation<'a> {
    head: usize,
    tail: usize,
    label: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    score: Option<f32>,
    #[serde(flatten)]
    fields: Option<&'a Fields>,
}

/// With every score. Any relations are a model's, so the fields of the input's don't belong to them.
pub fn predicted_row(passage: &Passage) -> String {
    row(passage, &[], Some)
}

/// Without the scores of 1, which a corpus implies.
pub fn corpus_row(passage: &Passage) -> String {
    row(passage, &passage.relation_fields, |score| (score != 1.0).then_some(score))
}

/// Whether a field of this name would be taken for the text or its labels.
pub(super) fn is_reserved(name: &str) -> bool {
    ["text", "spans", "relations", "terms", ALIGNED].contains(&name)
}

fn row(passage: &Passage, relation_fields: &[Fields], shown: fn(f32) -> Option<f32>) -> String {
    let fields = passage.fields.iter().map(|(name, value)| (name.as_str(), &**value));
    let spans = passage.spans.as_ref().map(|spans| {
        let placed = spans.iter().zip(code_points(&passage.text, spans));
        Vec::from_iter(placed.enumerate().map(|(index, (span, range))| WrittenSpan {
            start: range.start,
            end: range.end,
            text: &span.text,
            label: &span.label,
            score: shown(span.score),
            fields: passage.span_fields.get(index),
        }))
    });
    let relations = passage.relations.as_ref().map(|relations| {
        Vec::from_iter(relations.iter().enumerate().map(|(index, relation)| WrittenRelation {
            head: relation.head,
            tail: relation.tail,
            label: &relation.label,
            score: shown(relation.score),
            fields: relation_fields.get(index),
        }))
    });
    line(&Row {
        fields: fields.filter(|(name, _)| !is_reserved(name)).collect(),
        text: &passage.text,
        spans,
        relations,
        terms: passage.terms.as_deref(),
        flags: passage.is_aligned.then_some((ALIGNED, true)).into_iter().collect(),
    })
}

pub(super) fn line(row: &impl Serialize) -> String {
    serde_json::to_string(row).expect("a row's keys are strings") + "\n"
}
