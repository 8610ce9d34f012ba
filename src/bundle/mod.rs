//! A model as it is stored: a manifest, a vocabulary and shards of weights. See docs/models.md.

mod calibration;
#[cfg(not(target_family = "wasm"))]
mod find;
pub mod gate;
#[cfg(feature = "hub")]
mod hub;
#[cfg(not(target_family = "wasm"))]
mod hugging_face;
mod loader;
mod manifest;
mod pairing;
#[cfg(feature = "train")]
mod quantize;
#[cfg(feature = "train")]
mod save;
mod shard;

use std::collections::BTreeMap;

use crate::error::{Error, Result};
use crate::kernels::{Matrix, Packed};
use crate::model::{Parameter, masked_head_parameters};
use crate::text::{Reader, Tokenizer};
pub use calibration::Calibration;
#[cfg(feature = "cli")]
pub use hugging_face::is_taken;
pub use loader::Loader;
#[cfg(feature = "train")]
pub use manifest::Architecture;
pub use manifest::{MANIFEST, Probe, Spec, Task};
pub use pairing::Pairing;
#[cfg(fuzzing)]
pub use shard::read as read_shard;
#[cfg(feature = "train")]
pub use shard::{float_view, read_floats};

/// A model in the host's memory.
#[derive(Clone)]
pub struct Bundle {
    pub spec: Spec,
    /// For WordPiece one piece a line, and otherwise a `tokenizer.json`.
    pub vocabulary: String,
    pub weights: BTreeMap<String, Stored>,
    /// Checkpoints from Hugging Face come without.
    pub probe: Option<Probe>,
}

#[derive(Clone)]
pub enum Stored {
    Float(Matrix),
    Packed(Packed),
}

impl Bundle {
    pub fn reader(&self) -> Result<Reader> {
        let tokenizer = Tokenizer::new(&self.vocabulary, self.spec.tokenizer)?;
        let (pieces, rows) = (tokenizer.size(), self.spec.encoder.vocab_size);
        if pieces > rows {
            return Err(Error::model(format_args!(
                "the vocabulary has {pieces} pieces, but the model has embeddings for {rows}"
            )));
        }
        Ok(Reader { tokenizer, rules: self.spec.text_rules, window: self.spec.window })
    }

    /// They are of no use on any other encoder than their own.
    #[cfg(feature = "train")]
    pub fn drop_side_heads(&mut self) {
        self.drop_gate();
        self.spec.side_heads.clear();
        self.weights.retain(|name, _| !name.starts_with(crate::model::SIDE_PREFIX));
    }

    /// It fits only the answers that it has learnt. Tells whether there was one.
    #[cfg(feature = "train")]
    pub fn drop_gate(&mut self) -> bool {
        let (gate, prefix) = (crate::model::Side::Gate, crate::model::Side::Gate.part(""));
        self.weights.retain(|name, _| !name.starts_with(&prefix));
        self.spec.gate = None;
        self.spec.side_heads.remove(&gate).is_some()
    }
}

#[cfg(feature = "cli")]
impl Bundle {
    /// The size of its files, headers aside.
    pub fn bytes(&self) -> usize {
        let weights = self.weights.values().map(|stored| match stored {
            Stored::Float(matrix) => size_of_val(&matrix.values[..]),
            Stored::Packed(matrix) => matrix.codes.len() + matrix.multipliers.len() + size_of_val(&matrix.scales[..]),
        });
        weights.sum::<usize>() + self.vocabulary.len()
    }
}

impl Spec {
    /// Every parameter of the model. One with no labels is a bare encoder.
    pub fn parameters(&self) -> Vec<Parameter> {
        let mut parameters = self.encoder.parameters();
        match self.subject() {
            Some(subject) => parameters.extend(subject.parameters(&self.encoder, self.labels.len())),
            None if self.task == Task::Mlm => parameters.extend(masked_head_parameters(&self.encoder)),
            None => {}
        }
        parameters.extend(self.side_heads.iter().flat_map(|(side, &config)| side.parameters(config, &self.encoder)));
        parameters
    }

    pub fn parameters_by_name(&self) -> BTreeMap<String, Parameter> {
        self.parameters().into_iter().map(|parameter| (parameter.name.clone(), parameter)).collect()
    }
}

impl Stored {
    pub fn shape(&self) -> [usize; 2] {
        match self {
            Self::Float(matrix) => matrix.shape,
            Self::Packed(matrix) => matrix.shape,
        }
    }

    #[cfg(feature = "train")]
    pub fn into_floats(self) -> Matrix {
        match self {
            Self::Float(matrix) => matrix,
            Self::Packed(matrix) => matrix.unpack(),
        }
    }
}
