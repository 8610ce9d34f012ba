//! When a gate lets a window go on through the encoder.

use serde::{Deserialize, Serialize};

/// A longer window costs more to read, so it has to be likelier to hold something.
const LENGTH_COST: f32 = 0.5;

/// Emphasis leaves a gate little doubt, so such text has thresholds of its own.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Gate {
    pub plain: Thresholds,
    /// For text whose typography is known.
    pub emphasis: Thresholds,
}

/// A window's [`promise`] must reach one of these. Where there is none, nothing is skipped.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Thresholds {
    /// Of a term, for tagging.
    pub terms: Option<f32>,
    /// Of a term, for a glossary, which also weighs spans that score less than the model's threshold.
    pub guesses: Option<f32>,
    /// Of a symbol, for a glossary.
    pub symbols: Option<f32>,
}

/// Of a term and of a symbol, from the gate's scores for each of a window's words.
pub fn promise<'a>(scores: impl Iterator<Item = &'a [f32]>, tokens: usize) -> [f32; 2] {
    let best = scores.fold([f32::MIN; 2], |best, word| [best[0].max(word[0]), best[1].max(word[1])]);
    best.map(|score| score - LENGTH_COST * (tokens as f32).ln())
}
