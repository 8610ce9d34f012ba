//! Weights and AdamW's state on a device.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};

use burn::backend::Autodiff;
use burn::prelude::*;
use burn::tensor::DType;
use rand::Rng;
use rand_chacha::ChaCha8Rng;

use super::losses::read;
use super::schedule::Stream;
use super::{Matrices, Minibatch, Recipe, Task, parts};
use crate::bundle::Spec;
use crate::engine::device::{ResolvedDevice, with_backend};
use crate::error::Result;
use crate::kernels::update::{AdamW, Moments, Updates};
use crate::kernels::{Kernels, Matrix, Weight};
use crate::model::{Dropout, Parameter, Role, Stage};

/// The names of a parameter's moments in a state, after its own.
pub const MOMENTS: [&str; 2] = [":mean", ":square"];

type Tensors<B> = BTreeMap<String, Tensor<B, 2>>;

pub trait Learner {
    /// Learns from a step's examples, and gives their loss. If that or its gradient is no finite
    /// number, it learns nothing and gives `None`.
    fn step(&mut self, minibatch: Minibatch, rate_factor: f32) -> Result<Option<f64>>;

    fn weights(&self) -> Result<Matrices>;

    /// All that training changes: the weights that aren't frozen, and their moments.
    fn state(&self) -> Result<Matrices>;
}

/// `weights` may have a [`Learner::state`] merged into it.
pub fn open<'a>(
    device: &ResolvedDevice,
    task: &'a impl Task,
    recipe: &'a Recipe,
    spec: &Spec,
    weights: Matrices,
) -> Box<dyn Learner + 'a> {
    let has_bf16 = recipe.bf16 && device.has_bf16();
    let is_rounded = |own: &Parameter| has_bf16 && own.role == Role::Projection && own.stage != Stage::Head;
    let in_bf16 = spec.parameters().into_iter().filter(is_rounded).map(|own| own.name).collect();
    with_backend!(device, |B, device| {
        let mut learner = OnDevice::<B, _> { task, recipe, in_bf16, weights: Tensors::new(), learnt: BTreeMap::new() };
        learner.load(weights, spec, device);
        Box::new(learner)
    })
}

struct OnDevice<'a, B: Backend, T> {
    task: &'a T,
    recipe: &'a Recipe,
    /// The weights whose products are taken in bf16.
    in_bf16: BTreeSet<String>,
    weights: Tensors<B>,
    /// The peak learning rate and the moments of each weight that isn't frozen.
    learnt: BTreeMap<String, (f32, Moments<B>)>,
}

impl<B: Updates, T: Task> OnDevice<'_, B, T>
where
    Autodiff<B>: Kernels,
{
    fn load(&mut self, mut matrices: Matrices, spec: &Spec, device: &B::Device) {
        let parameters = spec.parameters_by_name();
        // A weight's name sorts before those of its moments.
        while let Some((name, weight)) = matrices.pop_first() {
            if let Some(rate) = parts::learning_rate(&parameters[&name], self.recipe, spec) {
                let moments = MOMENTS.map(|moment| {
                    let saved = matrices.remove(&format!("{name}{moment}"));
                    saved.unwrap_or_else(|| Matrix::zeros(weight.shape)).into_tensor(device)
                });
                self.learnt.insert(name.clone(), (rate, moments));
            }
            self.weights.insert(name, weight.into_tensor(device));
        }
    }

    /// Only one batch's activations are in memory at a time.
    fn accumulate(&self, Minibatch { step, examples }: Minibatch) -> Result<(f64, Tensors<B>)> {
        let seeds = RefCell::new(Stream::Dropout.generator(self.recipe.seed, step));
        let (mut loss, mut sums) = (0.0, Tensors::<B>::new());
        for batch in examples.chunks(self.recipe.batch_size) {
            let share = batch.len() as f64 / examples.len() as f64;
            let (part, gradients) = self.gradients(Minibatch { step, examples: batch }, share, &seeds)?;
            loss += part;
            for (name, gradient) in gradients {
                let sum = sums.remove(&name).into_iter().fold(gradient, Tensor::add);
                sums.insert(name, sum);
            }
        }
        Ok((loss, sums))
    }

    fn gradients(&self, batch: Minibatch, share: f64, seeds: &RefCell<ChaCha8Rng>) -> Result<(f64, Tensors<B>)> {
        let track = |(name, weight): (&String, &Tensor<B, 2>)| {
            (name.clone(), Tensor::from_inner(weight.clone()).set_require_grad(self.learnt.contains_key(name)))
        };
        let tracked: Tensors<Autodiff<B>> = self.weights.iter().map(track).collect();
        // Weights, gradients and moments stay 32 bits wide: only a copy is rounded, for the product.
        let parameters = tracked.clone().into_iter().map(|(name, weight)| {
            let weight = if self.in_bf16.contains(&name) { weight.cast(DType::BF16) } else { weight };
            (name, Weight::Float(weight))
        });

        let rate = self.recipe.dropout;
        let mask = |input: Tensor<Autodiff<B>, 2>| {
            let mask =
                B::dropout_mask(input.dims(), rate, seeds.borrow_mut().next_u64(), &input.clone().inner().device());
            input * Tensor::from_inner(mask)
        };
        let dropout: Dropout<Autodiff<B>> = if rate > 0.0 { Some(&mask) } else { None };

        let (loss, objective) = self.task.loss(&parameters.collect(), batch, dropout)?;
        let mut gradients = (objective * share).backward();
        let gradients =
            tracked.into_iter().filter_map(|(name, weight)| Some((name, weight.grad_remove(&mut gradients)?)));
        Ok((loss * share, gradients.collect()))
    }
}

impl<B: Updates, T: Task> Learner for OnDevice<'_, B, T>
where
    Autodiff<B>: Kernels,
{
    fn step(&mut self, minibatch: Minibatch, rate_factor: f32) -> Result<Option<f64>> {
        let (loss, gradients) = self.accumulate(minibatch)?;
        let squares = B::sum_of_squares(gradients.values().cloned().collect());
        let norm = read(&squares.unsqueeze())?.values[0].sqrt();
        if !(loss.is_finite() && norm.is_finite()) {
            return Ok(None);
        }

        for (name, gradient) in gradients {
            let (weight, (rate, moments)) =
                self.weights.remove(&name).zip(self.learnt.remove(&name)).expect("only tracked weights have gradients");
            let update = AdamW {
                rate: rate_factor * rate,
                // As is usual for BERT, biases and layer norms don't decay.
                weight_decay: if weight.dims()[0] > 1 { self.recipe.weight_decay } else { 0.0 },
                gradient_scale: (self.recipe.clip / (norm + 1e-6)).min(1.0),
                step: minibatch.step,
            };
            let (weight, moments) = B::adamw(weight, moments, gradient, update);
            self.weights.insert(name.clone(), weight);
            self.learnt.insert(name, (rate, moments));
        }
        Ok(Some(loss))
    }

    fn weights(&self) -> Result<Matrices> {
        self.weights.iter().map(|(name, weight)| Ok((name.clone(), read(weight)?))).collect()
    }

    fn state(&self) -> Result<Matrices> {
        let tensors = self.learnt.iter().flat_map(|(name, (_, [mean, square]))| {
            [("", &self.weights[name]), (MOMENTS[0], mean), (MOMENTS[1], square)]
                .map(|(part, tensor)| (format!("{name}{part}"), tensor))
        });
        tensors.map(|(name, tensor)| Ok((name, read(tensor)?))).collect()
    }
}
