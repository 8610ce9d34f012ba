//! What a tagger's side heads find in a text, as spans beside its terms.

use std::ops::Range;

use definienda_prose::labels::{EXPLAINED_LABELS, SYMBOL_LABELS};

use super::spans::{self, Candidate};
use crate::document::Span;
use crate::engine::softmax::softmax;
use crate::kernels::Matrix;
use crate::kernels::crf::Chain;
use crate::model::Side;
use crate::text::{Reading, Window};

/// The likeliest path alone leaves out a meaning whose bounds are in doubt.
const SPAN_BIAS: f32 = 1.0;

#[derive(Default)]
pub struct Sides {
    symbols: Vec<Candidate>,
    /// The scores of the head for explanations, for each word. Those of a word that was skipped are empty.
    explanations: Vec<Vec<f32>>,
}

impl Sides {
    /// Takes a head's scores for the words of a window. Windows must come in order.
    pub(super) fn add(&mut self, side: Side, window: &Window, rows: &[&[f32]], transitions: Option<&Matrix>) {
        match (side, transitions) {
            (Side::Symbols, Some(transitions)) => {
                let chain = Chain { emissions: &rows.concat(), transitions: &transitions.values, tags: side.scores() };
                self.symbols.extend(spans::claimed(window, &chain.decode(SPAN_BIAS)));
            }
            (Side::Explanations, _) => {
                // A term may reach past the core, to words of a window that is skipped.
                self.explanations.resize(window.words.end, Vec::new());
                for (word, row) in window.words.clone().zip(rows) {
                    if word >= window.core.start || self.explanations[word].is_empty() {
                        self.explanations[word] = row.to_vec();
                    }
                }
            }
            _ => unreachable!("a bundle without transitions is refused, and a gate runs by itself"),
        }
    }

    pub fn symbols(&self, text: &str, reading: &Reading) -> Vec<Span> {
        let span = |own: Candidate| Span::new(text, reading.range_of(&own.words), SYMBOL_LABELS[own.label], own.score);
        spans::without_overlaps(self.symbols.clone()).into_iter().map(span).collect()
    }

    /// The probability of each label of [`Side::Explanations`] for a term.
    pub fn rate(&self, reading: &Reading, term: &Range<usize>) -> Option<Vec<f32>> {
        let rows =
            self.explanations.get(reading.words_in(term)).filter(|rows| rows.iter().all(|row| !row.is_empty()))?;
        let mean = |label: usize| rows.iter().map(|row| row[label]).sum::<f32>() / rows.len() as f32;
        Some(softmax(&Vec::from_iter((0..rows.first()?.len()).map(mean))))
    }

    /// A span like a term's. Its label is the likeliest place of an explanation, and its score is that there is one.
    pub(super) fn explanation(&self, text: &str, reading: &Reading, term: &Span) -> Option<Span> {
        let chances = self.rate(reading, &(term.start..term.end))?;
        let explained = EXPLAINED_LABELS.into_iter().zip(chances);
        let (label, _) = explained.clone().max_by(|(_, one), (_, other)| one.total_cmp(other))?;
        Some(Span::new(text, term.start..term.end, label, explained.map(|(_, chance)| chance).sum::<f32>().min(1.0)))
    }
}
