//! A model on a device. burn's `Backend` parameter stops here, so all above is compiled once.

#[cfg(all(feature = "wgpu", not(target_family = "wasm")))]
pub mod adapter;
pub mod device;
#[cfg(feature = "cli")]
mod moments;
#[cfg(not(target_family = "wasm"))]
pub mod native;
mod probe;
pub mod softmax;

use std::collections::BTreeMap;
use std::pin::Pin;

use crate::bundle::{Bundle, Spec, Stored};
use crate::error::{Error, Result};
use crate::kernels::crf::Decoded;
use crate::kernels::{Inference, Matrix, Purpose, Weight};
use crate::model::{Batch, Head, Network, Stage, Subject, TRANSITIONS};
use device::{ResolvedDevice, with_backend};
#[cfg(feature = "cli")]
pub use moments::input_moments;
#[cfg(not(target_family = "wasm"))]
pub use probe::record_probe;

/// Results are awaited, since a browser can't block on its GPU.
pub type Pending<'a, T> = Pin<Box<dyn Future<Output = Result<T>> + 'a>>;

pub trait Engine: Send + Sync {
    /// A row of scores for each word, passage or pair.
    fn emissions(&self, batch: &Batch) -> Pending<'_, Matrix>;

    /// For `span_bias`, see [`crate::kernels::crf::Chain::decode`].
    fn decode(&self, batch: &Batch, span_bias: f32, with_sides: bool) -> Pending<'_, Pass>;

    /// A row for each word: its state after a layer, counted from 1.
    #[cfg(feature = "train")]
    fn states(&self, batch: &Batch, layer: usize) -> Pending<'_, Matrix>;
}

/// What one pass through a tagger gives for each word.
#[derive(Default)]
pub struct Pass {
    /// The likeliest tags.
    pub words: Vec<Decoded>,
    /// The scores of each side head, in the order of the model's.
    pub sides: Vec<Matrix>,
}

/// Moves a model to a device. If the bundle has a probe, the device must get it right.
pub async fn load(bundle: Bundle, device: &ResolvedDevice) -> Result<Box<dyn Engine>> {
    let Some(subject) = bundle.spec.subject() else {
        return Err(Error::model(
            "this is an encoder with no head for BIO tags; give it one with `definienda train --base`",
        ));
    };
    let transitions = match (subject, bundle.spec.head, bundle.weights.get(TRANSITIONS)) {
        (Subject::Word, Head::Crf, Some(Stored::Float(transitions))) => Some(transitions.clone()),
        _ => None,
    };
    let engine = with_backend!(device, |B, device| network::<B>(&bundle.spec, subject, bundle.weights, device));
    let engine = if transitions.is_some() { engine } else { Box::new(softmax::Softmax(engine)) };
    if let Some(probe) = &bundle.probe {
        probe::check(engine.as_ref(), probe, subject, transitions.as_ref()).await?;
    }
    Ok(engine)
}

/// Each matrix is freed as soon as the device has it.
fn network<B: Inference>(
    spec: &Spec,
    subject: Subject,
    weights: BTreeMap<String, Stored>,
    device: &B::Device,
) -> Box<dyn Engine> {
    let kinds = spec.parameters_by_name();
    let parameters = weights.into_iter().map(|(name, stored)| match stored {
        Stored::Float(matrix) => (name, Weight::Float(matrix.into_tensor(device))),
        Stored::Packed(matrix) => {
            let purpose = if kinds[&name].stage == Stage::Embeddings { Purpose::Table } else { Purpose::Product };
            (name, Weight::Packed(B::load_packed(matrix, purpose, device)))
        }
    });
    let parameters = parameters.collect();
    Box::new(Network::<B>::new(&spec.encoder, subject, &parameters).with_sides(&spec.side_heads, &parameters))
}

impl<B: Inference> Engine for Network<B> {
    fn emissions(&self, batch: &Batch) -> Pending<'_, Matrix> {
        Box::pin(Matrix::read(self.emissions(batch, None)))
    }

    fn decode(&self, batch: &Batch, span_bias: f32, with_sides: bool) -> Pending<'_, Pass> {
        let (decoded, scores) = self.decode(batch, span_bias, with_sides);
        Box::pin(async {
            let decoded = Matrix::read(decoded).await?;
            let words = decoded.rows().map(|word| Decoded { tag: word[0] as usize, score: word[1] }).collect();
            let mut sides = Vec::new();
            for scores in scores {
                sides.push(Matrix::read(scores).await?);
            }
            Ok(Pass { words, sides })
        })
    }

    #[cfg(feature = "train")]
    fn states(&self, batch: &Batch, layer: usize) -> Pending<'_, Matrix> {
        Box::pin(Matrix::read(self.states(batch, None, &[layer]).1.remove(0)))
    }
}
