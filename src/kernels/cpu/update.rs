//! Dropout and the optimizer in one pass over memory each, with the same bits in every run.

use burn::backend::Flex;
use burn::prelude::*;
use burn_flex::FlexDevice;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::isa::vectorized;
use super::{Isa, Values, by_rows, math, tensor, threads};
use crate::kernels::update::{AdamW, Moments, Updates};

const VALUES_PER_JOB: usize = 1 << 16;

impl Updates for Flex {
    fn dropout_mask(shape: [usize; 2], rate: f32, seed: u64, _: &FlexDevice) -> Tensor<Self, 2> {
        let (limit, kept) = ((rate * 65_536.0) as u16, 1.0 / (1.0 - rate));
        let mut draws = vec![0_u16; shape[0] * shape[1]];
        ChaCha8Rng::seed_from_u64(seed).fill_bytes(bytemuck::cast_slice_mut(&mut draws));
        by_rows(
            shape,
            #[inline(always)]
            |row, out| {
                for (out, &draw) in out.iter_mut().zip(&draws[row * shape[1]..]) {
                    *out = if draw < limit { 0.0 } else { kept };
                }
            },
        )
    }

    fn sum_of_squares(tensors: Vec<Tensor<Self, 2>>) -> Tensor<Self, 1> {
        let of_one = |values: Values| -> f32 {
            values.chunks(VALUES_PER_JOB).map(|part| math::sum(part, |value| value * value)).sum()
        };
        Tensor::from_floats([tensors.into_iter().map(Values::of).map(of_one).sum::<f32>()], &FlexDevice)
    }

    fn adamw(
        weight: Tensor<Self, 2>,
        [mean, square]: Moments<Self>,
        gradient: Tensor<Self, 2>,
        step: AdamW,
    ) -> (Tensor<Self, 2>, Moments<Self>) {
        let ([beta1, beta2], [unbias1, unbias2]) = (AdamW::BETAS, step.corrections());
        let (isa, gradient) = (Isa::best(), Values::of(gradient));
        let mut state: [Vec<f32>; 3] =
            [weight, mean, square].map(|part| part.into_data().into_vec().expect("Flex holds f32"));
        let [weights, means, squares] = state.each_mut().map(|part| part.chunks_mut(VALUES_PER_JOB));
        threads::each(
            weights.zip(means).zip(squares).zip(gradient.chunks(VALUES_PER_JOB)),
            |(((weights, means), squares), slopes)| {
                vectorized!(isa, {
                    for (((weight, mean), square), slope) in weights.iter_mut().zip(means).zip(squares).zip(slopes) {
                        let slope = slope * step.gradient_scale;
                        *mean = *mean * beta1 + slope * (1.0 - beta1);
                        *square = *square * beta2 + slope * slope * (1.0 - beta2);
                        let change = *mean * (step.rate * unbias1) / ((*square * unbias2).sqrt() + AdamW::EPSILON);
                        *weight = *weight * (1.0 - step.rate * step.weight_decay) - change;
                    }
                });
            },
        );
        let [weight, mean, square] = state.map(|values| tensor(values, gradient.columns));
        (weight, [mean, square])
    }
}
