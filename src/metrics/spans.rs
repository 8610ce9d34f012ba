//! Scores for each label: of whole spans, and of single tokens.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use definienda_prose::slices::range_of;

use super::{Counts, Figures, mean};
use crate::document::Span;

#[derive(Debug, Default)]
pub struct LabelScores {
    pub all: Counts,
    pub labels: BTreeMap<String, Counts>,
}

/// A label, with a start and an end.
type Unit<'a> = (&'a str, [usize; 2]);

impl LabelScores {
    /// The strict score: a span counts only with the right start, end and label.
    pub fn add_spans<'a>(&mut self, gold: impl Iterator<Item = &'a Span>, predicted: impl Iterator<Item = &'a Span>) {
        let unit = |span: &'a Span| (&*span.label, [span.start, span.end]);
        self.add([gold.map(unit).collect(), predicted.map(unit).collect()]);
    }

    /// A word between spaces counts if it has the right label, wherever its span starts and ends.
    pub fn add_tokens(&mut self, text: &str, gold: &[Span], predicted: &[Span]) {
        let words = Vec::from_iter(text.split_whitespace().map(|word| range_of(word, text)));
        self.add([gold, predicted].map(|spans| spans.iter().flat_map(|span| touched(&words, span)).collect()));
    }

    /// The mean over labels, each with the same weight.
    pub fn macro_average(&self) -> Figures {
        let labels = Vec::from_iter(self.labels.values().map(|counts| counts.figures()));
        let average = |figure: fn(&Figures) -> f64| mean(&Vec::from_iter(labels.iter().map(figure)));
        Figures {
            precision: average(|label| label.precision),
            recall: average(|label| label.recall),
            f1: average(|label| label.f1),
            ..self.all.figures()
        }
    }

    /// Counts a passage's things, each a label with whatever else must be right.
    pub fn add<Rest: Ord>(&mut self, [gold, predicted]: [BTreeSet<(&str, Rest)>; 2]) {
        for unit in gold.union(&predicted) {
            let [is_predicted, is_gold] = [&predicted, &gold].map(|units| usize::from(units.contains(unit)));
            for counts in [&mut self.all, self.labels.entry(unit.0.to_owned()).or_default()] {
                counts.add(is_predicted * is_gold, is_predicted, is_gold);
            }
        }
    }
}

fn touched<'a>(words: &[Range<usize>], span: &'a Span) -> impl Iterator<Item = Unit<'a>> {
    let words = words[words.partition_point(|word| word.end <= span.start)..].iter();
    words.take_while(|word| word.start < span.end).map(|word| (&*span.label, [word.start, word.end]))
}
