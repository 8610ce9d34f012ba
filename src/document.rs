//! What models find in text. Offsets are bytes, converted to other units only at the edges.

use std::ops::Range;

use serde::Serialize;

use crate::error::{Error, Result};

/// A labelled slice of a text.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Span {
    /// In bytes.
    pub start: usize,
    /// In bytes, exclusive.
    pub end: usize,
    /// The text's own slice from `start` to `end`.
    pub text: String,
    /// The words as a reader would write them: without markup, and not broken at the end of a line.
    pub term: String,
    /// What the span is: `TERM` for the default model.
    pub label: String,
    /// The model's probability that exactly this span has this label.
    pub score: f32,
}

/// A term, an abbreviation or a symbol, where a text gives it its meaning.
#[cfg(not(target_family = "wasm"))]
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct GlossaryEntry {
    /// Which of the three it is.
    pub kind: definienda_prose::glossary::Kind,
    /// The term, the short form, or the symbol between dollar signs.
    pub term: String,
    /// A term's best definition, a long form, or what a symbol stands for. Formulas are between dollar signs.
    pub meaning: String,
    /// A term's short form.
    pub abbreviation: Option<String>,
    /// For an abbreviation: the sentence that seems to define its long form.
    pub definition: Option<String>,
    /// In bytes.
    pub start: usize,
    /// In bytes, exclusive.
    pub end: usize,
    /// From 0 to 1.
    pub score: f32,
    /// How often it is used while it has this meaning.
    pub uses: usize,
}

/// A label of a whole passage.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Label {
    /// Its name.
    pub label: String,
    /// From 0 to 1.
    pub score: f32,
}

/// A phrase that says what a passage is about.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Keyphrase {
    /// As it is written where it scores best.
    pub text: String,
    /// From 0 to 1.
    pub score: f32,
}

/// From one of a passage's spans to another.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Relation {
    /// The index of the span that it leads from.
    pub head: usize,
    /// The index of the span that it leads to.
    pub tail: usize,
    /// What kind of relation it is.
    pub label: String,
    /// The model's probability that the pair has this relation, in this direction.
    pub score: f32,
}

impl From<Keyphrase> for Label {
    fn from(Keyphrase { text, score }: Keyphrase) -> Self {
        Self { label: text, score }
    }
}

impl From<Label> for Keyphrase {
    fn from(Label { label, score }: Label) -> Self {
        Self { text: label, score }
    }
}

impl Span {
    /// A known entity, with a score of 1. `None` unless `range` is a slice of `text`, in bytes.
    pub fn at(text: &str, range: Range<usize>, label: &str) -> Option<Self> {
        text.get(range.clone()).map(|_| Self::new(text, range, label, 1.0))
    }

    pub(crate) fn new(text: &str, range: Range<usize>, label: &str, score: f32) -> Self {
        let text = text[range.clone()].to_owned();
        Self { start: range.start, end: range.end, term: text.clone(), text, label: label.to_owned(), score }
    }
}

/// Chinese and Japanese have no spaces, so each character is a word, as it is for BERT.
pub fn stands_alone(character: char) -> bool {
    matches!(character, '\u{2e80}'..='\u{9fff}' | '\u{f900}'..='\u{faff}' | '\u{20000}'..='\u{3ffff}')
}

/// A label must fit in a cell of every output format.
pub fn check_label(label: &str) -> Result<()> {
    if label.trim().is_empty() || label.contains(char::is_control) {
        return Err(Error::input(format_args!("the label {label:?} is blank or has a control character")));
    }
    Ok(())
}

/// A term or label without its case, spaces and the punctuation at either end.
#[cfg(feature = "train")]
pub fn fold(name: &str) -> String {
    use unicode_normalization::UnicodeNormalization;

    let mut folded = caseless::default_case_fold_str(&name.nfkc().collect::<String>());
    folded.retain(|character| !character.is_whitespace() && !('\u{1c}'..='\u{1f}').contains(&character));
    folded.trim_matches(|character| ".,;:!?'\"`“”‘’".contains(character)).to_owned()
}

/// Ranges of bytes, counted in another unit: `length` measures a slice. They may overlap, and come in any order.
#[cfg(any(feature = "train", target_family = "wasm"))]
pub fn ranges_in(
    text: &str,
    ranges: impl IntoIterator<Item = Range<usize>>,
    length: fn(&str) -> usize,
) -> Vec<Range<usize>> {
    let ranges = Vec::from_iter(ranges);
    let mut edges = Vec::from_iter(ranges.iter().flat_map(|range| [range.start, range.end]));
    edges.sort_unstable();
    let counts = edges.iter().scan((0, 0), |(bytes, count), &edge| {
        *count += length(&text[*bytes..edge]);
        *bytes = edge;
        Some(*count)
    });
    let counts = Vec::from_iter(counts);
    let count = |edge: usize| counts[edges.partition_point(|&other| other < edge)];
    ranges.into_iter().map(|range| count(range.start)..count(range.end)).collect()
}

#[cfg(feature = "train")]
pub fn in_code_points(text: &str, ranges: impl IntoIterator<Item = Range<usize>>) -> Vec<Range<usize>> {
    ranges_in(text, ranges, |slice| slice.chars().count())
}
