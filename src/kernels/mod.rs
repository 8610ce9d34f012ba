//! The few operations that models are made of.
//!
//! Activations are `[tokens, width]`: the sequences of a batch lie end to end, so there is no
//! padding to compute on. [`plain`] states each operation in stock burn. The CPU and the GPU each
//! have tuned versions, which are tested against it.

#[cfg(feature = "train")]
mod autodiff;
mod cpu;
pub mod crf;
#[cfg(any(feature = "wgpu", feature = "cuda"))]
mod gpu;
mod matrix;
mod packed;
#[cfg(feature = "train")]
mod plain;
#[cfg(feature = "train")]
mod rounding;
#[cfg(all(test, feature = "train"))]
mod tests;
#[cfg(feature = "train")]
pub mod update;

use std::ops::Range;

use burn::prelude::*;

#[cfg(any(feature = "wgpu", feature = "cuda"))]
pub use gpu::LARGE_OUTPUT;
#[cfg(feature = "cuda")]
pub use gpu::cuda;
#[cfg(all(any(feature = "wgpu", feature = "cuda"), not(target_family = "wasm")))]
pub use gpu::faults;

#[cfg(all(feature = "cli", feature = "wgpu"))]
pub use gpu::quiet_headless_drivers;
pub use matrix::Matrix;
pub use packed::{BLOCK, Bits, Packed};
#[cfg(feature = "train")]
pub use rounding::Feedback;

/// The operations of an encoder. Backends that train can differentiate them.
pub trait Kernels: Backend {
    /// A [`Packed`] matrix, laid out for this backend's kernels.
    type Packed: Clone + Send + Sync;

    /// Row `ids[i]` of the table for each `i`, added to row `i` of `onto`.
    fn embed(table: &Weight<Self>, ids: Tensor<Self, 1, Int>, onto: Option<Tensor<Self, 2>>) -> Tensor<Self, 2>;

    /// `input · weightᵀ + bias`, and whatever follows it.
    fn project(
        input: Tensor<Self, 2>,
        weight: &Weight<Self>,
        bias: Tensor<Self, 2>,
        then: Epilogue<Self>,
    ) -> Tensor<Self, 2>;

    /// Self-attention within each sequence. A row of `qkv` is a token's query, key and value.
    fn attend(qkv: Tensor<Self, 2>, heads: usize, sequences: &Sequences<Self>) -> Tensor<Self, 2>;

    /// Gives each row mean 0 and variance 1, then scales and shifts it.
    fn normalize(input: Tensor<Self, 2>, gain: Tensor<Self, 2>, bias: Tensor<Self, 2>, epsilon: f32)
    -> Tensor<Self, 2>;

    /// An LSTM over each sequence, forwards and backwards. For each direction, a row of `gates` has
    /// what a token adds to the input, forget, cell and output gates, and `weight` has their rows.
    fn recur(gates: Tensor<Self, 2>, weight: Tensor<Self, 2>, sequences: &Sequences<Self>) -> Tensor<Self, 2>;
}

/// What a backend needs besides to run a finished model.
pub trait Inference: Kernels {
    /// A way to multiply packed weights.
    type Variant: Copy + PartialEq + std::fmt::Display;

    /// Those that a device has. The first is the one to take if none has been timed.
    fn variants(device: &Self::Device) -> Vec<Self::Variant>;

    fn load_packed(matrix: Packed, purpose: Purpose<Self::Variant>, device: &Self::Device) -> Self::Packed;

    /// Keeps the whole device multiplying, with its quickest instruction and nothing to load.
    #[cfg(feature = "cli")]
    fn spin(steps: usize, device: &Self::Device) -> Spin<Self>;

    /// [`crf::Chain::decode`] on each sequence. A row of the result is a word's tag and score.
    fn decode(
        emissions: Tensor<Self, 2>,
        transitions: Tensor<Self, 2>,
        words: &Sequences<Self>,
        span_bias: f32,
    ) -> Tensor<Self, 2>;
}

/// A matrix with one row per output, or per entry of a table.
#[derive(Clone)]
pub enum Weight<B: Kernels> {
    Float(Tensor<B, 2>),
    Packed(B::Packed),
}

/// Whether a matrix is for [`Kernels::embed`] or for [`Kernels::project`].
#[derive(Clone, Copy)]
pub enum Purpose<Variant> {
    Table,
    Product(Variant),
}

#[cfg(feature = "cli")]
pub struct Spin<B: Backend> {
    pub instruction: &'static str,
    pub products: f64,
    /// The work is done when this can be read.
    pub result: Tensor<B, 2>,
}

/// What a linear layer does to its result while that is still in registers.
#[derive(Clone)]
pub enum Epilogue<B: Backend> {
    Nothing,
    Gelu,
    Add(Tensor<B, 2>),
}

/// Which rows of a batch make up each sequence.
pub struct Sequences<B: Backend> {
    pub ranges: Vec<Range<usize>>,
    /// For kernels: the start and end of each row's sequence.
    #[cfg_attr(not(any(feature = "wgpu", feature = "cuda")), expect(dead_code))]
    bounds: Tensor<B, 1, Int>,
}

impl<B: Backend> Sequences<B> {
    #[cfg(feature = "train")]
    fn longest(&self) -> usize {
        self.ranges.iter().map(|rows| rows.len()).max().unwrap_or(0)
    }

    /// No length may be 0.
    pub fn new(lengths: &[usize], device: &B::Device) -> Self {
        let mut end = 0;
        let ranges: Vec<_> = lengths
            .iter()
            .map(|length| {
                end += length;
                end - length..end
            })
            .collect();
        let bounds = ranges.iter().flat_map(|rows| rows.clone().flat_map(|_| [rows.start, rows.end]));
        Self { bounds: indices(bounds, device), ranges }
    }
}

/// Puts row numbers on a device.
pub fn indices<B: Backend>(values: impl IntoIterator<Item = usize>, device: &B::Device) -> Tensor<B, 1, Int> {
    let values: Vec<i32> = values.into_iter().map(|value| value as i32).collect();
    let shape = [values.len()];
    Tensor::from_primitive(B::int_from_data(TensorData::new(values, shape), device))
}
