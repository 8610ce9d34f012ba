//! The encoder with BERT's head for guessing masked tokens.

use super::Config;
use super::parameter::{Parameter, Role, Stage};
#[cfg(feature = "train")]
use {
    super::bert::Bert,
    super::layers::{LayerNorm, Linear},
    super::{Batch, Dropout, Parameters, WORD_EMBEDDINGS, float},
    crate::kernels::{Epilogue, Kernels, Weight},
    burn::prelude::*,
};

/// The last projection has no matrix of its own: it shares the word embeddings.
pub fn masked_head_parameters(config: &Config) -> Vec<Parameter> {
    let hidden = config.hidden_size;
    let dense = Stage::Head.with_bias("mlm.dense", [hidden, hidden], Role::Projection);
    let layer_norm = Stage::Head.with_bias("mlm.LayerNorm", [1, hidden], Role::Gain);
    let bias = Stage::Head.parameter("mlm.bias", [1, config.vocab_size], Role::Bias);
    dense.into_iter().chain(layer_norm).chain([bias]).collect()
}

#[cfg(feature = "train")]
pub struct MaskedModel<B: Kernels> {
    bert: Bert<B>,
    dense: Linear<B>,
    layer_norm: LayerNorm<B>,
    word_embeddings: Weight<B>,
    bias: Tensor<B, 2>,
}

#[cfg(feature = "train")]
impl<B: Kernels> MaskedModel<B> {
    pub fn new(config: &Config, parameters: &Parameters<B>) -> Self {
        Self {
            bert: Bert::new(config, parameters),
            dense: Linear::new(parameters, "mlm.dense"),
            layer_norm: LayerNorm::new(config, parameters, "mlm.LayerNorm"),
            word_embeddings: parameters[WORD_EMBEDDINGS].clone(),
            bias: float(parameters, "mlm.bias"),
        }
    }

    /// `[places, vocabulary]`, for the places that the batch gives as its words' starts.
    pub fn logits(&self, batch: &Batch, dropout: Dropout<B>) -> Tensor<B, 2> {
        let hidden = self.bert.forward(batch, dropout, &self.bias.device());
        let hidden = self.layer_norm.forward(self.dense.forward(hidden, Epilogue::Gelu));
        B::project(hidden, &self.word_embeddings, self.bias.clone(), Epilogue::Nothing)
    }
}
