//! This project's rows: `text`, and perhaps `spans` in code points, `relations` and `terms`.

use serde::Deserialize;

use super::row::{Offset, Row, no_text};
use crate::corpus::offsets::{Offsets, Unit};
use crate::corpus::{Passage, Wanted, terms};
use crate::document::{Relation, Span};
use crate::error::{Error, Result};

/// The field by which spans that were only found from `terms` are still known as such in a converted file.
pub const ALIGNED: &str = "spans_from_terms";

#[derive(Deserialize)]
struct WrittenSpan {
    start: Offset,
    end: Offset,
    label: String,
    text: Option<String>,
    score: Option<f32>,
}

#[derive(Deserialize)]
struct WrittenRelation {
    head: Offset,
    tail: Offset,
    label: String,
    score: Option<f32>,
}

pub(super) fn read(mut row: Row, wanted: Wanted) -> Result<Passage> {
    let may_lack_text = wanted == Wanted::Answers && !row.has("spans");
    let text: String = row.take("text")?.or(may_lack_text.then(String::new)).ok_or_else(no_text)?;
    let span_fields = row.other_fields("spans", &["start", "end", "label", "text", "score"]);
    let relation_fields = row.other_fields("relations", &["head", "tail", "label", "score"]);
    let spans = row.take("spans")?.map(|spans| locate(&text, spans)).transpose()?;
    let relations = match &spans {
        Some(spans) => row.take("relations")?.map(|relations| check(relations, spans.len())).transpose()?,
        None => None,
    };
    let list = if spans.is_some() || row.has("terms") { "terms" } else { "plain_text_term" };
    let terms = match row.is_string(list) {
        true => row.take(list)?.map(|list: String| terms::split(&list)),
        false => row.take(list)?,
    };
    let is_aligned = row.take(ALIGNED)?.unwrap_or(false);
    Ok(Passage { spans, relations, terms, is_aligned, span_fields, relation_fields, ..row.into_passage(text) })
}

fn locate(text: &str, written: Vec<WrittenSpan>) -> Result<Vec<Span>> {
    let offsets = Offsets::new(text, Unit::CodePoints);
    let spans = written.into_iter().map(
        |WrittenSpan { start: Offset(start), end: Offset(end), label, text: stated, score }| {
            let fault = |cause: String| Error::input(format_args!("the span from {start} to {end} {cause}"));
            if start >= end {
                return Err(fault("is empty or backwards".into()));
            }
            let past_end = || fault(format!("ends past the text, which has {} characters", text.chars().count()));
            let span =
                Span::new(text, offsets.bytes(&(start..end)).ok_or_else(past_end)?, &label, score.unwrap_or(1.0));
            match stated {
                Some(stated) if stated != span.text => Err(fault(format!(
                    "says {stated:?}, but the text there is {:?}; offsets count code points",
                    span.text
                ))),
                _ => Ok(span),
            }
        },
    );
    spans.collect()
}

fn check(written: Vec<WrittenRelation>, spans: usize) -> Result<Vec<Relation>> {
    let relations =
        written.into_iter().map(|WrittenRelation { head: Offset(head), tail: Offset(tail), label, score }| {
            if head.max(tail) >= spans {
                let cause =
                    format!("the relation from {head} to {tail} points past the {spans} spans, which count from 0");
                return Err(Error::input(cause));
            }
            Ok(Relation { head, tail, label, score: score.unwrap_or(1.0) })
        });
    relations.collect()
}
