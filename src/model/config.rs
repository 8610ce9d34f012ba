//! An encoder's dimensions, and the parameters that they imply.

use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};

pub const WORD_EMBEDDINGS: &str = "embeddings.word_embeddings.weight";
#[cfg(feature = "train")]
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

    pub fn shapes(&self) -> Vec<(String, [usize; 2])> {
        match self.kind {
            EncoderKind::Bert => self.bert_shapes(),
            EncoderKind::BiLstm => self.bilstm_shapes(),
        }
    }

    fn bilstm_shapes(&self) -> Vec<(String, [usize; 2])> {
        let (gates, vector) = (4 * self.hidden_size, self.intermediate_size);
        let layer = |index: usize| {
            let input = if index == 0 { vector } else { self.hidden_size };
            [
                ("input.dense.weight", [gates, input]),
                ("input.dense.bias", [1, gates]),
                ("recurrent.weight", [gates, self.hidden_size / 2]),
            ]
            .map(|(part, shape)| (format!("encoder.layer.{index}.{part}"), shape))
        };
        [(WORD_EMBEDDINGS.into(), [self.vocab_size, vector])]
            .into_iter()
            .chain((0..self.layers).flat_map(layer))
            .collect()
    }

    /// Names are the checkpoint's, except that query, key and value are stacked into `qkv`.
    fn bert_shapes(&self) -> Vec<(String, [usize; 2])> {
        let (hidden, intermediate) = (self.hidden_size, self.intermediate_size);
        let tables = [("word", self.vocab_size), ("position", self.positions), ("token_type", self.token_types)];
        let mut shapes =
            tables.map(|(table, rows)| (format!("embeddings.{table}_embeddings.weight"), [rows, hidden])).to_vec();
        let mut add = |name: &str, weight: [usize; 2], outputs: usize| {
            shapes.extend([(format!("{name}.weight"), weight), (format!("{name}.bias"), [1, outputs])]);
        };
        add("embeddings.LayerNorm", [1, hidden], hidden);
        for layer in 0..self.layers {
            for (part, weight, outputs) in [
                ("attention.self.qkv", [3 * hidden, hidden], 3 * hidden),
                ("attention.output.dense", [hidden, hidden], hidden),
                ("attention.output.LayerNorm", [1, hidden], hidden),
                ("intermediate.dense", [intermediate, hidden], intermediate),
                ("output.dense", [hidden, intermediate], hidden),
                ("output.LayerNorm", [1, hidden], hidden),
            ] {
                add(&format!("encoder.layer.{layer}.{part}"), weight, outputs);
            }
        }
        shapes
    }
}
