//! What training does to tensors besides the model's own operations.

use burn::prelude::*;
use burn::tensor::Distribution;

/// AdamW's running averages of a gradient and of its square.
pub type Moments<B> = [Tensor<B, 2>; 2];

/// The numbers of one AdamW step, as PyTorch defines it.
#[derive(Clone, Copy)]
pub struct AdamW {
    pub rate: f32,
    pub weight_decay: f32,
    /// What clipping multiplies gradients by.
    pub gradient_scale: f32,
    /// Counted from 1.
    pub step: usize,
}

impl AdamW {
    pub(super) const BETAS: [f32; 2] = [0.9, 0.999];
    pub(super) const EPSILON: f32 = 1e-8;

    /// The factors that undo the moments' start at zero.
    pub(super) fn corrections(&self) -> [f32; 2] {
        Self::BETAS.map(|beta| 1.0 / (1.0 - beta.powf(self.step as f32)))
    }
}

pub trait Updates: Backend {
    /// Zeros at the given rate, and elsewhere the factor that keeps the mean at 1.
    fn dropout_mask(shape: [usize; 2], rate: f32, seed: u64, device: &Self::Device) -> Tensor<Self, 2> {
        Self::seed(device, seed);
        Tensor::random(shape, Distribution::Bernoulli((1.0 - rate).into()), device) / (1.0 - rate)
    }

    /// Of all their values. There is at least one tensor.
    fn sum_of_squares(tensors: Vec<Tensor<Self, 2>>) -> Tensor<Self, 1>;

    fn adamw(
        weight: Tensor<Self, 2>,
        moments: Moments<Self>,
        gradient: Tensor<Self, 2>,
        step: AdamW,
    ) -> (Tensor<Self, 2>, Moments<Self>);
}

#[cfg(test)]
pub(super) fn plain_adamw<B: Backend>(
    weight: Tensor<B, 2>,
    [mean, square]: Moments<B>,
    gradient: Tensor<B, 2>,
    step: AdamW,
) -> (Tensor<B, 2>, Moments<B>) {
    let ([beta1, beta2], [unbias1, unbias2]) = (AdamW::BETAS, step.corrections());
    let gradient = gradient * step.gradient_scale;
    let mean = mean * beta1 + gradient.clone() * (1.0 - beta1);
    let square = square * beta2 + gradient.square() * (1.0 - beta2);
    let change = mean.clone() * (step.rate * unbias1) / ((square.clone() * unbias2).sqrt() + AdamW::EPSILON);
    (weight * (1.0 - step.rate * step.weight_decay) - change, [mean, square])
}
