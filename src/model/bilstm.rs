//! Word vectors under bidirectional LSTMs: the light alternative to BERT.

use burn::prelude::*;

use super::layers::{Lstm, apply};
use super::{Batch, Config, Dropout, Parameters, WORD_EMBEDDINGS};
use crate::kernels::{Kernels, Sequences, Weight, indices};

pub struct BiLstm<B: Kernels> {
    word_embeddings: Weight<B>,
    layers: Vec<Lstm<B>>,
}

impl<B: Kernels> BiLstm<B> {
    pub fn new(config: &Config, parameters: &Parameters<B>) -> Self {
        let layer = |index| Lstm::new(parameters, &format!("encoder.layer.{index}"));
        Self { word_embeddings: parameters[WORD_EMBEDDINGS].clone(), layers: (0..config.layers).map(layer).collect() }
    }

    /// Both directions' outputs at each word's first piece.
    pub fn forward(&self, batch: &Batch, dropout: Dropout<B>, device: &B::Device) -> Tensor<B, 2> {
        let sequences = Sequences::new(&batch.lengths, device);
        let mut hidden =
            B::embed(&self.word_embeddings, indices(batch.ids.iter().map(|&id| id as usize), device), None);
        for layer in &self.layers {
            hidden = layer.forward(apply(dropout, hidden), &sequences);
        }
        B::embed(&Weight::Float(hidden), indices(batch.word_starts.iter().copied(), device), None)
    }
}
