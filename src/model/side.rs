//! Side heads: small networks that read a finished tagger's states in the same pass, and leave its weights alone.

use burn::prelude::*;
use definienda_prose::labels::{EXPLAINED_LABELS, SYMBOL_LABELS, TERM, UNEXPLAINED_LABELS};
use serde::{Deserialize, Serialize};

use super::layers::{Linear, Lstm, apply};
use super::parameter::{Parameter, Role, Stage};
use super::{Config, Dropout, Parameters};
use crate::error::{Error, Result};
use crate::kernels::{Epilogue, Kernels, Sequences, crf};

/// Begins the names of their weights.
pub const SIDE_PREFIX: &str = "side.";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
pub enum Side {
    /// Tell whether a term is explained where it stands
    Explanations,
    /// Find the formulas that are given a meaning, and those meanings
    Symbols,
    /// Skip the text in which the model would find nothing, which it learns from the model's own answers
    Gate,
}

/// A dense layer, a BiLSTM over the words, and a classifier.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct SideConfig {
    /// The encoder's layer whose output it reads, counted from 1. A gate may also read 0, the embeddings.
    pub layer: usize,
    /// Of both directions together.
    pub hidden_size: usize,
}

impl Side {
    pub fn labels(self) -> Vec<&'static str> {
        match self {
            Self::Explanations => [&EXPLAINED_LABELS[..], &UNEXPLAINED_LABELS].concat(),
            Self::Symbols => SYMBOL_LABELS.to_vec(),
            Self::Gate => vec![TERM, SYMBOL_LABELS[0]],
        }
    }

    /// For each word: one for each label, or for each BIO tag.
    pub fn scores(self) -> usize {
        match self {
            Self::Explanations | Self::Gate => self.labels().len(),
            Self::Symbols => crf::tag_count(SYMBOL_LABELS.len()),
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Explanations => "explanations",
            Self::Symbols => "symbols",
            Self::Gate => "gate",
        }
    }

    /// The name of one of its weights.
    pub fn part(self, name: &str) -> String {
        format!("{SIDE_PREFIX}{}.{name}", self.name())
    }

    pub fn transitions(self) -> String {
        self.part("transitions")
    }

    pub fn parameters(self, SideConfig { hidden_size, .. }: SideConfig, encoder: &Config) -> Vec<Parameter> {
        let (stage, scores) = (Stage::Head, self.scores());
        let mut parameters = [
            &stage.with_bias(&self.part("dense"), [hidden_size, encoder.hidden_size], Role::Projection)[..],
            &stage.lstm(&self.part("lstm"), hidden_size, hidden_size),
            &stage.with_bias(&self.part("classifier"), [scores, hidden_size], Role::ExactMatrix),
        ]
        .concat();
        if self == Self::Symbols {
            parameters.push(stage.parameter(self.transitions(), [scores + 2, scores], Role::Transitions));
        }
        parameters
    }
}

impl SideConfig {
    pub fn check(self, side: Side, encoder: &Config) -> Result<()> {
        let (name, layers) =
            if side == Side::Gate { ("gate", 0..=encoder.layers - 1) } else { ("side head", 1..=encoder.layers) };
        if !layers.contains(&self.layer) {
            return Err(Error::model(format_args!(
                "a {name} reads a layer from {} to {}",
                layers.start(),
                layers.end()
            )));
        }
        // GPU kernels read each direction's rows four values at a time.
        if !(8..=1024).contains(&self.hidden_size) || !self.hidden_size.is_multiple_of(8) {
            return Err(Error::model("a side head's hidden_size is a multiple of 8, up to 1024"));
        }
        Ok(())
    }
}

pub struct SideHead<B: Kernels> {
    dense: Linear<B>,
    lstm: Lstm<B>,
    classifier: Linear<B>,
}

impl<B: Kernels> SideHead<B> {
    pub fn new(side: Side, parameters: &Parameters<B>) -> Self {
        Self {
            dense: Linear::new(parameters, &side.part("dense")),
            lstm: Lstm::new(parameters, &side.part("lstm")),
            classifier: Linear::new(parameters, &side.part("classifier")),
        }
    }

    /// From a row of the encoder's states for each word to a row of scores.
    pub fn emissions(&self, states: Tensor<B, 2>, words: &Sequences<B>, dropout: Dropout<B>) -> Tensor<B, 2> {
        let narrowed = self.dense.forward(apply(dropout, states), Epilogue::Gelu);
        let in_context = self.lstm.forward(apply(dropout, narrowed), words);
        self.classifier.forward(apply(dropout, in_context), Epilogue::Nothing)
    }
}
