//! The one model definition. CUDA, WebGPU and the CPU all run it, for training and for inference.

mod bert;
mod bilstm;
mod config;
mod layers;
mod masked;
mod network;
mod parameter;
mod side;
#[cfg(all(test, feature = "train"))]
mod tests;

use std::collections::BTreeMap;

use burn::prelude::*;

use crate::kernels::{Kernels, Weight};
use crate::text::Window;
#[cfg(feature = "cli")]
pub use bert::Bert;
#[cfg(feature = "train")]
pub use config::TYPE_EMBEDDINGS;
pub use config::{Config, EncoderKind, WORD_EMBEDDINGS};
#[cfg(feature = "train")]
pub use masked::MaskedModel;
pub use masked::masked_head_parameters;
#[cfg(not(target_family = "wasm"))]
pub use network::CLASSIFIER;
pub use network::{Head, Network, Subject, TRANSITIONS};
#[cfg(not(target_family = "wasm"))]
pub use parameter::Role;
pub use parameter::{Parameter, Stage};
#[cfg(feature = "train")]
pub use side::{SIDE_PREFIX, SideHead};
pub use side::{Side, SideConfig};

/// A model's weights by name. They have the shapes that [`Config::parameters`] and [`Subject::parameters`] give.
pub type Parameters<B> = BTreeMap<String, Weight<B>>;

/// What training does to activations between layers. Inference has none.
pub type Dropout<'a, B> = Option<&'a dyn Fn(Tensor<B, 2>) -> Tensor<B, 2>>;

/// Sequences of tokens, end to end.
#[derive(Clone, Debug, Default)]
pub struct Batch {
    pub ids: Vec<u32>,
    pub token_types: Vec<u8>,
    pub lengths: Vec<usize>,
    /// Where in `ids` each word begins, or whatever else the head reads.
    pub word_starts: Vec<usize>,
    pub word_counts: Vec<usize>,
    /// For pairs, beside each of `word_starts`: 0, or one more than the type of the entity there.
    pub types: Vec<usize>,
}

impl Batch {
    /// Adds a sequence of at least one word.
    pub fn push(&mut self, ids: &[u32], word_starts: &[usize]) {
        self.word_starts.extend(word_starts.iter().map(|start| self.ids.len() + start));
        self.word_counts.push(word_starts.len());
        self.ids.extend(ids);
        self.token_types.resize(self.ids.len(), 0);
        self.lengths.push(ids.len());
    }

    /// Adds a window, of which the head reads every word.
    pub fn push_window(&mut self, window: &Window) {
        self.token_types.extend(&window.token_types);
        self.push(&window.ids, &window.word_starts);
    }
}

/// A parameter that is never packed.
pub fn float<B: Kernels>(parameters: &Parameters<B>, name: &str) -> Tensor<B, 2> {
    match &parameters[name] {
        Weight::Float(tensor) => tensor.clone(),
        Weight::Packed(_) => unreachable!("a bundle in which {name} is packed is refused"),
    }
}
