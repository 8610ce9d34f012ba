//! An encoder's dimensions, and the parameters that they imply.

use serde::{Deserialize, Serialize};

use super::parameter::{Parameter, Role, Stage};
use crate::error::{Error, Result};

pub const WORD_EMBEDDINGS: &str = "embeddings.word_embeddings.weight";
pub const TYPE_EMBEDDINGS: &str = "embeddings.token_type_embeddings.weight";

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum EncoderKind {
    #[default]
    Bert,
    /// Its `hidden_size` is that of both directions together, and `intermediate_size` that of its word vectors.
    BiLstm,
}

/// Read from a manifest, or under the aliases from a Hugging Face `config.json`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Config {
    #[serde(default)]
    pub kind: EncoderKind,
    pub vocab_size: usize,
    pub hidden_size: usize,
    #[serde(alias = "num_hidden_layers")]
    pub layers: usize,
    #[serde(alias = "num_attention_heads")]
    pub heads: usize,
    pub intermediate_size: usize,
    #[serde(alias = "max_position_embeddings")]
    pub positions: usize,
    #[serde(alias = "type_vocab_size")]
    pub token_types: usize,
    #[serde(alias = "layer_norm_eps", default = "original_epsilon")]
    pub layer_norm_epsilon: f32,
}

/// The first BERT checkpoints don't state theirs.
fn original_epsilon() -> f32 {
    1e-12
}

impl Config {
    pub fn check(&self) -> Result<()> {
        let limits = [
            ("vocab_size", self.vocab_size, 1 << 20),
            ("hidden_size", self.hidden_size, 4096),
            ("layers", self.layers, 96),
            ("heads", self.heads, 128),
            ("intermediate_size", self.intermediate_size, 16_384),
            ("positions", self.positions, 16_384),
            ("token_types", self.token_types, 64),
        ];
        if let Some((name, value, most)) = limits.into_iter().find(|(_, value, most)| !(1..=*most).contains(value)) {
            return Err(Error::model(format_args!("{name} is {value}, but must be from 1 to {most}")));
        }
        if !self.hidden_size.is_multiple_of(self.heads) {
            return Err(Error::model("hidden_size must be a multiple of the number of heads"));
        }
        if !(self.layer_norm_epsilon > 0.0 && self.layer_norm_epsilon < 1.0) {
            return Err(Error::model("the layer norm's epsilon must be above 0 and below 1"));
        }
        // GPU kernels read rows four values at a time.
        if !self.hidden_size.is_multiple_of(4) || !self.intermediate_size.is_multiple_of(4) {
            return Err(Error::model("hidden_size and intermediate_size must be multiples of 4"));
        }
        Ok(())
    }

    pub fn parameters(&self) -> Vec<Parameter> {
        match self.kind {
            EncoderKind::Bert => self.bert_parameters(),
            EncoderKind::BiLstm => self.bilstm_parameters(),
        }
    }

    /// The width of a word's vector. A BiLSTM's is stored as its `intermediate_size`.
    fn embedding_size(&self) -> usize {
        if self.kind == EncoderKind::BiLstm { self.intermediate_size } else { self.hidden_size }
    }

    fn word_table(&self) -> Parameter {
        Stage::Embeddings.parameter(WORD_EMBEDDINGS, [self.vocab_size, self.embedding_size()], Role::WordTable)
    }

    fn bilstm_parameters(&self) -> Vec<Parameter> {
        let mut parameters = vec![self.word_table()];
        for index in 0..self.layers {
            let input = if index == 0 { self.embedding_size() } else { self.hidden_size };
            parameters.extend(Stage::Layer(index).lstm(&format!("encoder.layer.{index}"), input, self.hidden_size));
        }
        parameters
    }

    /// Names are the checkpoint's, except that query, key and value are stacked into `qkv`.
    fn bert_parameters(&self) -> Vec<Parameter> {
        let (hidden, intermediate) = (self.hidden_size, self.intermediate_size);
        let mut parameters = vec![
            self.word_table(),
            Stage::Embeddings.parameter(
                "embeddings.position_embeddings.weight",
                [self.positions, hidden],
                Role::PositionTable,
            ),
            Stage::Embeddings.parameter(TYPE_EMBEDDINGS, [self.token_types, hidden], Role::TypeTable),
        ];
        parameters.extend(Stage::Embeddings.with_bias("embeddings.LayerNorm", [1, hidden], Role::Gain));
        for layer in 0..self.layers {
            for (part, shape, role) in [
                ("attention.self.qkv", [3 * hidden, hidden], Role::Projection),
                ("attention.output.dense", [hidden, hidden], Role::Projection),
                ("attention.output.LayerNorm", [1, hidden], Role::Gain),
                ("intermediate.dense", [intermediate, hidden], Role::Projection),
                ("output.dense", [hidden, intermediate], Role::Projection),
                ("output.LayerNorm", [1, hidden], Role::Gain),
            ] {
                parameters.extend(Stage::Layer(layer).with_bias(&format!("encoder.layer.{layer}.{part}"), shape, role));
            }
        }
        parameters
    }
}
