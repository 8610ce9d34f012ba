//! Annotations that stand apart from their text, and point into it by offsets and at each other by ids.

use std::collections::HashMap;
use std::ops::Range;

use super::offsets::{Offsets, Unit, trimmed};
use super::passage::Fields;
use super::{Loss, Passage};
use crate::document::{Relation, Span};

#[derive(Default)]
pub struct Mark {
    pub id: String,
    /// More than one if the span is discontinuous.
    pub parts: Vec<Range<usize>>,
    pub label: String,
    /// What the file says is there.
    pub text: Option<String>,
    /// What else the file says of it, with any `score`.
    pub fields: Fields,
    pub place: String,
}

#[derive(Default)]
pub struct Link {
    pub head: String,
    pub tail: String,
    pub label: String,
    pub fields: Fields,
    pub place: String,
}

/// Gives a passage its spans and relations. Tools differ, even between versions, in what their offsets count, so of
/// `units` the one is taken by which most marks fit the text.
pub fn attach(passage: &mut Passage, marks: Vec<Mark>, links: Option<Vec<Link>>, units: &[Unit]) {
    let (text, mut spans, mut indices) = (&passage.text, Vec::new(), HashMap::new());
    let located = locate(text, &marks, units);
    for (mut mark, parts) in marks.into_iter().zip(located) {
        let whole = parts.as_ref().and_then(|parts| {
            trimmed(text, parts.iter().map(|part| part.start).min()?..parts.iter().map(|part| part.end).max()?)
        });
        let (Some(parts), Some(whole)) = (parts, whole) else {
            passage.losses.push((Loss::Misplaced, mark.place));
            continue;
        };
        // brat parts a span at a line's end, where nothing is missing.
        let has_gap = |pair: &[Range<usize>]| text.get(pair[0].end..pair[1].start).is_none_or(|gap| !is_blank(gap));
        if parts.windows(2).any(has_gap) {
            passage.losses.push((Loss::Discontinuous, mark.place));
        }
        indices.entry(mark.id).or_insert(spans.len());
        spans.push(Span::new(text, whole, &mark.label, take_score(&mut mark.fields)));
        passage.span_fields.push(mark.fields);
    }
    passage.spans = Some(spans);

    let Some(links) = links else { return };
    let relations = passage.relations.insert(Vec::new());
    for Link { head, tail, label, mut fields, place } in links {
        match (indices.get(&head), indices.get(&tail)) {
            (Some(&head), Some(&tail)) => {
                relations.push(Relation { head, tail, label, score: take_score(&mut fields) });
                passage.relation_fields.push(fields);
            }
            _ => passage.losses.push((Loss::LooseRelation, place)),
        }
    }
}

fn take_score(fields: &mut Fields) -> f32 {
    fields.remove("score").and_then(|score| serde_json::from_str(score.get()).ok()).unwrap_or(1.0)
}

/// Each mark's parts in bytes, unless they disagree with the text.
fn locate(text: &str, marks: &[Mark], units: &[Unit]) -> Vec<Option<Vec<Range<usize>>>> {
    let mut best = None;
    for &unit in units {
        let offsets = Offsets::new(text, unit);
        let located = Vec::from_iter(marks.iter().map(|mark| mark.parts_in(text, &offsets)));
        let is_fit = |(mark, parts): &(&Mark, &Option<Vec<Range<usize>>>)| {
            parts.as_ref().is_some_and(|parts| mark.text.is_some() || parts.iter().all(|part| is_words(text, part)))
        };
        let fit = marks.iter().zip(&located).filter(is_fit).count();
        if best.as_ref().is_none_or(|&(most, _)| fit > most) {
            best = Some((fit, located));
        }
        if fit == marks.len() {
            break;
        }
    }
    best.map_or(Vec::new(), |(_, located)| located)
}

impl Mark {
    fn parts_in(&self, text: &str, offsets: &Offsets) -> Option<Vec<Range<usize>>> {
        let parts: Vec<_> = self.parts.iter().map(|part| offsets.bytes(part)).collect::<Option<_>>()?;
        let Some(stated) = &self.text else { return Some(parts) };
        let found = Vec::from_iter(parts.iter().map(|part| &text[part.clone()])).join(" ");
        // Label Studio writes a line break as its escape.
        let agrees = found.split_whitespace().eq(stated.split_whitespace())
            || found.replace("\r\n", "\n").replace('\n', "\\n") == *stated;
        agrees.then_some(parts)
    }
}

fn is_blank(text: &str) -> bool {
    text.trim().is_empty()
}

/// Whether a range starts where a word does, and ends where one does or just after.
fn is_words(text: &str, range: &Range<usize>) -> bool {
    let cuts_word =
        |at: usize| text[..at].ends_with(char::is_alphanumeric) && text[at..].starts_with(char::is_alphanumeric);
    !text[range.start..].starts_with(char::is_whitespace) && !cuts_word(range.start) && !cuts_word(range.end)
}
