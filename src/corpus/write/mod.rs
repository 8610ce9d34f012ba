//! Passages as files, with one writer for each format. `tag` and `convert` share them.

pub mod brat;
mod earlier;
pub mod html;
pub mod jsonl;
mod room;
mod table;
pub mod words;

use std::ops::Range;
use std::path::Path;

use super::input::has_extension;
use super::{Format, Passage};
use crate::document::Span;

#[derive(Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Target {
    /// A row for each passage, which holds everything
    Jsonl,
    /// JSON Lines with `tokens` and `ner_tags`
    Huggingface,
    /// A row for each passage, with `sentence` and `word_labels`
    Csv,
    /// The same with tabs
    Tsv,
    /// A line for each word, with its BIO tag
    Conll,
    /// A folder with a .txt and an .ann file for each passage
    Brat,
    /// A page with the spans marked
    Html,
    /// Only the text, with an empty line after each passage
    Text,
}

impl Target {
    pub fn of_name(path: &Path) -> Option<Self> {
        match Format::of_name(path) {
            Some(Format::Jsonl) => Some(Self::Jsonl),
            Some(Format::Csv) => Some(Self::Csv),
            Some(Format::Tsv) => Some(Self::Tsv),
            Some(Format::Conll) => Some(Self::Conll),
            Some(Format::Brat) => Some(Self::Brat),
            Some(Format::Html) => Some(Self::Html),
            _ => has_extension(path, &["txt"]).then_some(Self::Text),
        }
    }

    /// All the passages in one file. `None` for brat, which takes two for each.
    pub fn file(self, passages: &[Passage]) -> Option<String> {
        let each = |write: fn(&Passage) -> String| String::from_iter(passages.iter().map(write));
        Some(match self {
            Self::Jsonl => each(jsonl::corpus_row),
            Self::Huggingface => each(words::hugging_face),
            Self::Csv => table::file(passages, b','),
            Self::Tsv => table::file(passages, b'\t'),
            Self::Conll => each(words::conll),
            Self::Html => html::HEAD.to_owned() + &each(html::paragraph),
            Self::Text => each(|passage| format!("{}\n\n", passage.text.trim())),
            Self::Brat => return None,
        })
    }
}

/// Where spans lie in code points. They may overlap, and come in any order.
fn code_points(text: &str, spans: &[Span]) -> Vec<Range<usize>> {
    let mut edges = Vec::from_iter(spans.iter().flat_map(|span| [span.start, span.end]));
    edges.sort_unstable();
    let counts = edges.iter().scan((0, 0), |(bytes, count), &edge| {
        *count += text[*bytes..edge].chars().count();
        *bytes = edge;
        Some(*count)
    });
    let counts = Vec::from_iter(counts);
    let count = |edge: usize| counts[edges.partition_point(|&other| other < edge)];
    spans.iter().map(|span| count(span.start)..count(span.end)).collect()
}

/// The text in order: each stretch outside the spans, and the span that follows it.
fn stretches(passage: &Passage) -> Vec<(&str, Option<&Span>)> {
    let (text, spans) = (&passage.text, passage.flat_spans());
    let starts = [0].into_iter().chain(spans.iter().map(|span| span.end));
    let pairs = starts.zip(spans.iter().copied().map(Some).chain([None]));
    pairs.map(|(start, span)| (&text[start..span.map_or(text.len(), |span| span.start)], span)).collect()
}

/// A label for the formats that part things by spaces or commas.
fn one_word(label: &str) -> String {
    label.replace(|sign: char| sign.is_whitespace() || sign == ',', "_")
}
