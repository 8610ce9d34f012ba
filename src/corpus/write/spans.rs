//! Spans in the shapes that several writers need.

use std::ops::Range;

use crate::corpus::Passage;
use crate::document::{Span, in_code_points};

pub fn code_points(text: &str, spans: &[Span]) -> Vec<Range<usize>> {
    in_code_points(text, spans.iter().map(|span| span.start..span.end))
}

/// The text in order: each stretch outside the spans, and the span that follows it.
pub fn stretches(passage: &Passage) -> Vec<(&str, Option<&Span>)> {
    let (text, spans) = (&passage.text, passage.flat_spans());
    let starts = [0].into_iter().chain(spans.iter().map(|span| span.end));
    let pairs = starts.zip(spans.iter().copied().map(Some).chain([None]));
    pairs.map(|(start, span)| (&text[start..span.map_or(text.len(), |span| span.start)], span)).collect()
}

/// A label for the formats that part things by spaces or commas.
pub fn one_word(label: &str) -> String {
    label.replace(|sign: char| sign.is_whitespace() || sign == ',', "_")
}
