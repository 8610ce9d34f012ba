//! What a model has found in one block, sorted out for a glossary.

use std::collections::HashMap;
use std::ops::Range;

use super::Span;
use crate::labels::{EXPLAINED_LABELS, SYMBOL_LABELS, TERM};

#[derive(Clone, Default)]
pub struct Findings {
    /// By where they end.
    pub terms: Vec<Guess>,
    /// In order.
    pub notation: Vec<Mention>,
}

/// What may be a term.
#[derive(Clone)]
pub struct Guess {
    pub range: Range<usize>,
    pub score: f32,
    /// Only some models tell.
    pub explanation: Option<Explanation>,
    /// Whether the block's first reading passed it over for other terms, and only one with added emphasis took it.
    pub is_prompted: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Explanation {
    /// That the text says what the term means, and does not only mention it.
    pub score: f32,
    pub sentence: Sentence,
}

/// The one that a term needs, beside its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sentence {
    Own,
    Previous,
    Next,
}

#[derive(Clone)]
pub struct Mention {
    pub range: Range<usize>,
    pub part: Part,
    pub score: f32,
}

/// Of the giving of a meaning to a symbol.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Part {
    Symbol,
    /// It follows its symbol.
    Meaning,
    /// A meaning before its symbol.
    Apposition,
}

impl Findings {
    /// That of the guess at a place.
    pub fn explanation_of(&self, range: &Range<usize>) -> Option<Explanation> {
        self.terms_in(range).next()?.explanation
    }

    pub fn terms_in(&self, range: &Range<usize>) -> impl Iterator<Item = &Guess> {
        let first = self.terms.partition_point(|term| term.range.end <= range.start);
        self.terms[first..].iter().take_while(|term| term.range.start < range.end)
    }

    /// Takes one reading's spans, as [`Tagger::for_glossary`](super::Tagger::for_glossary) gives them.
    pub fn add(&mut self, spans: impl IntoIterator<Item = Span>) {
        let (mut terms, mut indices) = (Vec::new(), HashMap::new());
        for Span { range, label, score, .. } in spans {
            let among = |labels: [&str; 3]| labels.iter().position(|own| *own == label);
            if label == TERM {
                indices.insert(range.start, terms.len());
                let is_prompted = !self.terms.is_empty() && self.terms_in(&range).all(|term| term.is_prompted);
                terms.push(Guess { range, score, explanation: None, is_prompted });
            } else if let Some(index) = among(EXPLAINED_LABELS) {
                let sentence = [Sentence::Own, Sentence::Previous, Sentence::Next][index];
                if let Some(&term) = indices.get(&range.start) {
                    terms[term].explanation = Some(Explanation { score, sentence });
                }
            } else if let Some(index) = among(SYMBOL_LABELS)
                // A second reading of the block is only for its terms.
                && self.notation.last().is_none_or(|last| last.range.end <= range.start)
            {
                self.notation.push(Mention {
                    range,
                    part: [Part::Symbol, Part::Meaning, Part::Apposition][index],
                    score,
                });
            }
        }
        self.terms.extend(terms);
        self.terms.sort_by_key(|term| term.range.end);
    }
}
