//! Judging a paragraph by its marks, whichever markup they were in.

use std::cmp::Reverse;
use std::ops::Range;

use definienda_prose::slices::range_of;

use super::paragraph::{Paragraph, words_in};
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

pub enum Verdict {
    Defines(Vec<Range<usize>>),
    Plain,
    /// It would teach a model wrongly if it defines a term that isn't marked.
    Doubtful,
    NoProse,
}

impl Paragraph {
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
        if self.is_label {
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

    /// Without the spaces and punctuation that authors include in their emphasis.
    fn trimmed(&self, range: &Range<usize>) -> Option<Range<usize>> {
        let term = self.text[range.clone()].trim_matches([' ', '.', ',', ';', ':', '!', '?', '“', '”', '"']);
        (!term.is_empty()).then(|| range_of(term, &self.text))
    }

    fn stressed_term(&self, range: &Range<usize>) -> Option<Range<usize>> {
        let term = self.trimmed(range).filter(|term| term.len() <= TERM_BYTES)?;
        let text = &self.text[term.clone()];
        let is_item = text.ends_with(')') && text.len() <= "(iii)".len();
        let is_title = term.start == 0 && text.to_lowercase().starts_with("definition");
        let is_stress =
            STRESS_WORDS.contains(&fold(text.trim_end_matches(|sign: char| !sign.is_alphabetic())).as_str());
        ((1..=TERM_WORDS).contains(&words_in(text)) && !is_item && !is_title && !is_stress).then_some(term)
    }
}
