//! Judging a paragraph by its marks, whichever markup they were in.

use std::cmp::Reverse;
use std::ops::Range;

use definienda_prose::read::html::Inset;
use definienda_prose::slices::range_of;

use crate::document::fold;

/// Longer emphasis is a clause or a title.
const TERM_WORDS: usize = 8;
const TERM_BYTES: usize = 300;

/// A shorter paragraph is a label or a caption.
const PLAIN_WORDS: usize = 4;

/// What authors stress without defining it.
const STRESS_WORDS: &[&str] = &[
    "a",
    "all",
    "also",
    "always",
    "and",
    "any",
    "both",
    "cf",
    "definition",
    "e.g",
    "each",
    "etal",
    "etc",
    "every",
    "exactly",
    "example",
    "i.e",
    "if",
    "ifandonlyif",
    "iff",
    "is",
    "must",
    "never",
    "no",
    "not",
    "note",
    "only",
    "or",
    "proof",
    "remark",
    "resp",
    "same",
    "some",
    "the",
    "very",
    "warning",
];

/// How authors define a term, with a mark or without.
const DEFINING_PHRASES: &[&str] =
    &[" is called ", " are called ", "we call ", " said to be ", "we say ", "we define ", " defined as ", " known as "];

#[derive(Default)]
pub struct Block {
    /// On one line, with formulas between dollar signs.
    pub text: String,
    pub line: usize,
    /// How many it has outside formulas and code.
    pub words: usize,
    pub is_heading: bool,
    /// Whether the author set it apart as a definition.
    pub is_definition: bool,
    /// What the author marked as a term.
    pub terms: Vec<Range<usize>>,
    /// What may be a term, in a definition.
    pub stressed: Vec<Range<usize>>,
    /// All that a reader sees in italics or bold.
    pub emphasis: Vec<Range<usize>>,
}

pub enum Verdict {
    Defines(Vec<Range<usize>>),
    Plain,
    /// It would teach a model wrongly if it defines a term that isn't marked.
    Doubtful,
    NoProse,
}

impl Block {
    pub fn verdict(&self) -> Verdict {
        let stressed = Vec::from_iter(self.stressed.iter().filter_map(|range| self.stressed_term(range)));
        let mut terms = Vec::from_iter(self.terms.iter().filter_map(|range| self.trimmed(range)));
        if self.is_definition {
            terms.extend(stressed.iter().cloned());
        }
        terms.sort_by_key(|term| (term.start, Reverse(term.end)));
        terms.dedup_by(|next, kept| next.start < kept.end);

        let term_words: usize = terms.iter().map(|term| words_in(&self.text[term.clone()])).sum();
        let lower = self.text.to_lowercase();
        if self.is_heading {
            Verdict::NoProse
        } else if !terms.is_empty() {
            if self.words > term_words { Verdict::Defines(terms) } else { Verdict::Doubtful }
        } else if self.words < PLAIN_WORDS {
            Verdict::NoProse
        } else if self.is_definition
            || !stressed.is_empty()
            || DEFINING_PHRASES.iter().any(|phrase| lower.contains(phrase))
        {
            Verdict::Doubtful
        } else {
            Verdict::Plain
        }
    }

    /// In order and apart, with no space at either end.
    pub fn merged_emphasis(&self) -> Vec<Range<usize>> {
        let mut ranges = self.emphasis.clone();
        ranges.sort_by_key(|range| range.start);
        ranges.dedup_by(|next, kept| {
            let joins = next.start <= kept.end;
            if joins {
                kept.end = kept.end.max(next.end);
            }
            joins
        });
        let slices = ranges.into_iter().map(|range| self.text[range].trim()).filter(|slice| !slice.is_empty());
        slices.map(|slice| range_of(slice, &self.text)).collect()
    }

    /// Without the spaces and punctuation that authors include in their emphasis.
    fn trimmed(&self, range: &Range<usize>) -> Option<Range<usize>> {
        let term = self.text[range.clone()].trim_matches([' ', '.', ',', ';', ':', '!', '?', '“', '”', '"']);
        (!term.is_empty()).then(|| range_of(term, &self.text))
    }

    fn stressed_term(&self, range: &Range<usize>) -> Option<Range<usize>> {
        let term = self.trimmed(range).filter(|term| term.len() <= TERM_BYTES)?;
        let text = &self.text[term.clone()];
        let is_item = text.ends_with(')') && text.len() <= "(iii)".len();
        let is_stress =
            STRESS_WORDS.contains(&fold(text.trim_end_matches(|sign: char| !sign.is_alphabetic())).as_str());
        ((1..=TERM_WORDS).contains(&words_in(text)) && !is_item && !is_stress).then_some(term)
    }
}

/// Counts the words outside formulas.
pub fn words_in(text: &str) -> usize {
    words_outside(text, Inset::find(text).map(|inset| inset.range))
}

/// `insets` are in order.
pub fn words_outside(text: &str, insets: impl Iterator<Item = Range<usize>>) -> usize {
    let (mut words, mut start) = (0, 0);
    for inset in insets.chain(std::iter::once(text.len()..text.len())) {
        let prose = text[start..inset.start].split_whitespace();
        words += prose.filter(|word| word.contains(char::is_alphabetic)).count();
        start = inset.end;
    }
    words
}
