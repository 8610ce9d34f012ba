//! Word vectors under bidirectional LSTMs: the light alternative to BERT.

use burn::prelude::*;

use super::layers::{Linear, apply};
use super::{Batch, Config, Dropout, Parameters, WORD_EMBEDDINGS, float};
use crate::kernels::{Epilogue, Kernels, Sequences, Weight, indices};

pub struct BiLstm<B: Kernels> {
    word_embeddings: Weight<B>,
    layers: Vec<Layer<B>>,
}

struct Layer<B: Kernels> {
    input: Linear<B>,
    recurrent: Tensor<B, 2>,
}

impl<B: Kernels> BiLstm<B> {
    pub fn new(config: &Config, parameters: &Parameters<B>) -> Self {
        let layer = |index| Layer {
            input: Linear::new(parameters, &format!("encoder.layer.{index}.input.dense")),
            recurrent: float(parameters, &format!("encoder.layer.{index}.recurrent.weight")),
        };
        Self { word_embeddings: parameters[WORD_EMBEDDINGS].clone(), layers: (0..config.layers).map(layer).collect() }
    }

    /// Both directions' outputs at each word's first piece.
    pub fn forward(&self, batch: &Batch, dropout: Dropout<B>, device: &B::Device) -> Tensor<B, 2> {
        let sequences = Sequences::new(&batch.lengths, device);
        let mut hidden =
            B::embed(&self.word_embeddings, indices(batch.ids.iter().map(|&id| id as usize), device), None);
        for layer in &self.layers {
            let gates = layer.input.forward(apply(dropout, hidden), Epilogue::Nothing);
            hidden = B::recur(gates, layer.recurrent.clone(), &sequences);
        }
        B::embed(&Weight::Float(hidden), indices(batch.word_starts.iter().copied(), device), None)
    }
}
