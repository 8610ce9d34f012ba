//! Scores, as pure functions. docs/experiments.md defines each.

mod kinds;
mod patterns;
mod spans;
mod terms;

use serde::{Deserialize, Serialize};

pub use kinds::{Kind, Outcome};
pub use patterns::Patterns;
pub use spans::LabelScores;
pub use terms::TermScores;

/// What precision, recall and F1 are made of.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Counts {
    pub hits: usize,
    pub predicted: usize,
    pub gold: usize,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Figures {
    pub precision: f64,
    pub recall: f64,
    pub f1: f64,
    pub gold: usize,
    pub predicted: usize,
}

impl Counts {
    pub fn figures(self) -> Figures {
        let Self { hits, predicted, gold } = self;
        // Under a lenient rule, one prediction can hit several times.
        let precision = (hits as f64 / predicted.max(1) as f64).min(1.0);
        let recall = hits as f64 / gold.max(1) as f64;
        let f1 = if hits == 0 { 0.0 } else { 2.0 * precision * recall / (precision + recall) };
        Figures { precision, recall, f1, gold, predicted }
    }

    pub fn add(&mut self, hits: usize, predicted: usize, gold: usize) {
        *self = Self { hits: self.hits + hits, predicted: self.predicted + predicted, gold: self.gold + gold };
    }
}

pub fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len().max(1) as f64
}

/// The standard deviation of a sample, which takes two values to have one.
pub fn spread(values: &[f64]) -> Option<f64> {
    let mean = mean(values);
    let squares: f64 = values.iter().map(|value| (value - mean).powi(2)).sum();
    (values.len() > 1).then(|| (squares / (values.len() - 1) as f64).sqrt())
}
