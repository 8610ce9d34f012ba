//! The BERT encoder of Devlin et al., 2019.

use burn::prelude::*;

use super::layers::{LayerNorm, Linear, Output, apply};
use super::{Batch, Config, Dropout, Parameters};
use crate::kernels::{Epilogue, Kernels, Sequences, Weight, indices};

pub struct Bert<B: Kernels> {
    embeddings: Embeddings<B>,
    layers: Vec<Layer<B>>,
}

impl<B: Kernels> Bert<B> {
    pub fn new(config: &Config, parameters: &Parameters<B>) -> Self {
        let layers = (0..config.layers).map(|index| Layer::new(config, parameters, &format!("encoder.layer.{index}")));
        Self { embeddings: Embeddings::new(config, parameters), layers: layers.collect() }
    }

    /// The last hidden state of each word's first piece.
    #[cfg(feature = "train")]
    pub fn forward(&self, batch: &Batch, dropout: Dropout<B>, device: &B::Device) -> Tensor<B, 2> {
        self.forward_showing(batch, dropout, device, &mut |_, _| {})
    }

    /// The state of each word's first piece after so many layers. Those above are not run.
    pub fn forward_to(&self, layers: usize, batch: &Batch, device: &B::Device) -> Tensor<B, 2> {
        self.run(&self.layers[..layers], batch, None, device, &mut |_, _| {})
    }

    /// Shows `show` every token's state after each layer but the last, with the layer's number, counted from 1.
    pub fn forward_showing(
        &self,
        batch: &Batch,
        dropout: Dropout<B>,
        device: &B::Device,
        show: &mut dyn FnMut(usize, &Tensor<B, 2>),
    ) -> Tensor<B, 2> {
        self.run(&self.layers, batch, dropout, device, show)
    }

    fn run(
        &self,
        layers: &[Layer<B>],
        batch: &Batch,
        dropout: Dropout<B>,
        device: &B::Device,
        show: &mut dyn FnMut(usize, &Tensor<B, 2>),
    ) -> Tensor<B, 2> {
        let mut hidden = apply(dropout, self.embeddings.forward(batch, device));
        let words = indices(batch.word_starts.iter().copied(), device);
        let Some((last, lower)) = layers.split_last() else { return B::embed(&Weight::Float(hidden), words, None) };
        let sequences = Sequences::new(&batch.lengths, device);
        for (number, layer) in (1..).zip(lower) {
            hidden = layer.forward(hidden, &sequences, None, dropout, &mut |_, _| {});
            show(number, &hidden);
        }
        last.forward(hidden, &sequences, Some(words), dropout, &mut |_, _| {})
    }

    /// Shows `watch` the input of each linear layer, with the name of its weight.
    #[cfg(feature = "cli")]
    pub fn trace(&self, batch: &Batch, device: &B::Device, mut watch: impl FnMut(String, &Tensor<B, 2>)) {
        let sequences = Sequences::new(&batch.lengths, device);
        let mut hidden = self.embeddings.forward(batch, device);
        for (index, layer) in self.layers.iter().enumerate() {
            hidden = layer.forward(hidden, &sequences, None, None, &mut |linear, input| {
                watch(format!("encoder.layer.{index}.{linear}.weight"), input);
            });
        }
    }
}

struct Embeddings<B: Kernels> {
    word_embeddings: Weight<B>,
    position_embeddings: Weight<B>,
    token_type_embeddings: Weight<B>,
    layer_norm: LayerNorm<B>,
}

impl<B: Kernels> Embeddings<B> {
    fn new(config: &Config, parameters: &Parameters<B>) -> Self {
        let table = |name| parameters[&format!("embeddings.{name}_embeddings.weight")].clone();
        Self {
            word_embeddings: table("word"),
            position_embeddings: table("position"),
            token_type_embeddings: table("token_type"),
            layer_norm: LayerNorm::new(config, parameters, "embeddings.LayerNorm"),
        }
    }

    fn forward(&self, batch: &Batch, device: &B::Device) -> Tensor<B, 2> {
        let words = indices(batch.ids.iter().map(|&id| id as usize), device);
        let positions = indices(batch.lengths.iter().flat_map(|&length| 0..length), device);
        let token_types = indices(batch.token_types.iter().map(|&kind| kind.into()), device);

        let sum = B::embed(&self.word_embeddings, words, None);
        let sum = B::embed(&self.token_type_embeddings, token_types, Some(sum));
        let sum = B::embed(&self.position_embeddings, positions, Some(sum));
        self.layer_norm.forward(sum)
    }
}

struct Layer<B: Kernels> {
    heads: usize,
    qkv: Linear<B>,
    attention_output: Output<B>,
    intermediate: Linear<B>,
    output: Output<B>,
}

impl<B: Kernels> Layer<B> {
    fn new(config: &Config, parameters: &Parameters<B>, name: &str) -> Self {
        Self {
            heads: config.heads,
            qkv: Linear::new(parameters, &format!("{name}.attention.self.qkv")),
            attention_output: Output::new(config, parameters, &format!("{name}.attention.output")),
            intermediate: Linear::new(parameters, &format!("{name}.intermediate.dense")),
            output: Output::new(config, parameters, &format!("{name}.output")),
        }
    }

    /// After attention no row depends on another, so only the `wanted` ones need to go on.
    fn forward(
        &self,
        input: Tensor<B, 2>,
        sequences: &Sequences<B>,
        wanted: Option<Tensor<B, 1, Int>>,
        dropout: Dropout<B>,
        watch: &mut dyn FnMut(&str, &Tensor<B, 2>),
    ) -> Tensor<B, 2> {
        let keep = |rows| match &wanted {
            Some(wanted) => B::embed(&Weight::Float(rows), wanted.clone(), None),
            None => rows,
        };
        watch("attention.self.qkv", &input);
        let context = B::attend(self.qkv.forward(input.clone(), Epilogue::Nothing), self.heads, sequences);
        watch("attention.output.dense", &context);
        let attended = self.attention_output.forward(keep(context), keep(input), dropout);
        watch("intermediate.dense", &attended);
        let expanded = self.intermediate.forward(attended.clone(), Epilogue::Gelu);
        watch("output.dense", &expanded);
        self.output.forward(expanded, attended, dropout)
    }
}
