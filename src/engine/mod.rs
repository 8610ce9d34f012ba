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
#[cfg(any(feature = "wgpu", feature = "cuda", feature = "cli"))]
pub mod trial;
#[cfg(any(feature = "wgpu", feature = "cuda"))]
pub mod tuning;

use std::collections::BTreeMap;
use std::pin::Pin;

use crate::bundle::{Bundle, Spec, Stored};
use crate::error::{Error, Result};
use crate::kernels::crf::Decoded;
use crate::kernels::{Inference, Matrix, Purpose, Weight};
use crate::model::{Batch, Head, Network, Side, Stage, Subject, TRANSITIONS};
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
    fn decode(&self, batch: &Batch, span_bias: f32, wanted: Wanted) -> Pending<'_, Pass>;

    /// A row for each word: the gate's score for a term, and for a symbol. The model must have a gate.
    fn gate(&self, batch: &Batch) -> Pending<'_, Matrix>;

    /// A row for each word: its state after a layer, counted from 1.
    #[cfg(feature = "train")]
    fn states(&self, batch: &Batch, layer: usize) -> Pending<'_, Matrix>;
}

/// What a pass reads back from the device. Each gives all that the one before it does.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Wanted {
    Tags,
    Sides,
    Emissions,
}

/// What one pass through a tagger gives for each word.
#[derive(Default)]
pub struct Pass {
    /// The likeliest tags.
    pub words: Vec<Decoded>,
    /// The scores of each side head but the gate.
    pub sides: BTreeMap<Side, Matrix>,
    /// The scores that the tags come from.
    pub emissions: Vec<f32>,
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
    let engine = with_backend!(device, |B, own| {
        let variant = match variant::<B>(&bundle.spec, device, own).await? {
            None if bundle.probe.is_some() => return Err(Error::device("it gives wrong results for a matrix product")),
            variant => variant.unwrap_or_else(|| B::variants(own)[0]),
        };
        network::<B>(&bundle.spec, subject, bundle.weights, variant, own)
    });
    let engine = if transitions.is_some() { engine } else { Box::new(softmax::Softmax(engine)) };
    if let Some(probe) = &bundle.probe {
        probe::check(engine.as_ref(), probe, &bundle.spec, transitions.as_ref()).await?;
    }
    Ok(engine)
}

/// How a device is to multiply a model's packed weights, unless it gets that wrong.
pub async fn variant<B: Inference>(
    _spec: &Spec,
    _found: &ResolvedDevice,
    device: &B::Device,
) -> Result<Option<B::Variant>> {
    #[cfg(any(feature = "wgpu", feature = "cuda"))]
    if !_found.is_cpu() && _spec.bits < 32 {
        return tuning::choose::<B>(_spec.encoder.hidden_size, _found, device).await;
    }
    Ok(Some(B::variants(device)[0]))
}

/// Each matrix is freed as soon as the device has it.
fn network<B: Inference>(
    spec: &Spec,
    subject: Subject,
    weights: BTreeMap<String, Stored>,
    variant: B::Variant,
    device: &B::Device,
) -> Box<dyn Engine> {
    let kinds = spec.parameters_by_name();
    let parameters = weights.into_iter().map(|(name, stored)| match stored {
        Stored::Float(matrix) => (name, Weight::Float(matrix.into_tensor(device))),
        Stored::Packed(matrix) => {
            let purpose =
                if kinds[&name].stage == Stage::Embeddings { Purpose::Table } else { Purpose::Product(variant) };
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

    fn decode(&self, batch: &Batch, span_bias: f32, wanted: Wanted) -> Pending<'_, Pass> {
        let words = self.words(batch);
        let (emissions, scores) = self.scores(batch, &words, wanted >= Wanted::Sides);
        let decoded = self.decode(emissions.clone(), &words, span_bias);
        Box::pin(async move {
            let decoded = Matrix::read(decoded).await?;
            let words = decoded.rows().map(|word| Decoded { tag: word[0] as usize, score: word[1] }).collect();
            let mut sides = BTreeMap::new();
            for (side, scores) in scores {
                sides.insert(side, Matrix::read(scores).await?);
            }
            let emissions =
                if wanted == Wanted::Emissions { Matrix::read(emissions).await?.values } else { Vec::new() };
            Ok(Pass { words, sides, emissions })
        })
    }

    fn gate(&self, batch: &Batch) -> Pending<'_, Matrix> {
        Box::pin(Matrix::read(self.gate(batch)))
    }

    #[cfg(feature = "train")]
    fn states(&self, batch: &Batch, layer: usize) -> Pending<'_, Matrix> {
        Box::pin(Matrix::read(self.states_after(layer, batch)))
    }
}
