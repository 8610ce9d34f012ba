//! The gradient's norm and the optimizer, in one launch each for a weight.

use burn::prelude::Tensor;
use burn_cubecl::{BoolElement, CubeRuntime};
use cubecl::prelude::*;

use super::{line, sums};
use crate::kernels::gpu::{Buffer, Gpu};
use crate::kernels::update::{AdamW, Moments, Updates};

/// The side of the square of partial sums, which has enough threads to fill a large GPU.
const PARTS: usize = 384;

impl<R: CubeRuntime, Flag: BoolElement> Updates for Gpu<R, Flag> {
    fn sum_of_squares(tensors: Vec<Tensor<Self, 2>>) -> Tensor<Self, 1> {
        let parts = Buffer::of(Tensor::<Self, 2>::zeros([PARTS, PARTS], &tensors[0].device()));
        for values in tensors.into_iter().map(Buffer::of) {
            let all = values.rows * values.columns;
            let ((groups, threads), client) = (line(all.min(PARTS * PARTS)), &parts.tensor.client);
            // SAFETY: the kernel keeps below the sizes of the two buffers.
            unsafe { add_squares::launch_unchecked(client, groups, threads, values.argument(), parts.argument(), all) };
        }
        sums::of_columns(&parts).into_tensor::<Flag>().sum()
    }

    fn adamw(
        weight: Tensor<Self, 2>,
        [mean, square]: Moments<Self>,
        gradient: Tensor<Self, 2>,
        step: AdamW,
    ) -> (Tensor<Self, 2>, Moments<Self>) {
        let old = [weight, mean, square, gradient].map(Buffer::of);
        let new = [(); 3].map(|()| old[0].empty(old[0].rows, old[0].columns));
        let ([unbias1, unbias2], (size, count)) = (step.corrections(), old[0].vectors());
        let (groups, threads) = line(count);
        let [weight, mean, square, gradient] = old.each_ref().map(Buffer::argument);
        let [new_weight, new_mean, new_square] = new.each_ref().map(Buffer::argument);
        // SAFETY: all buffers have `count` vectors, and threads past the last do nothing.
        unsafe {
            update::launch_unchecked(
                &old[0].tensor.client,
                groups,
                threads,
                size,
                weight,
                mean,
                square,
                gradient,
                new_weight,
                new_mean,
                new_square,
                FactorsLaunch::new(
                    step.gradient_scale,
                    step.rate * unbias1,
                    unbias2,
                    1.0 - step.rate * step.weight_decay,
                ),
                count,
            );
        }
        let [weight, mean, square] = new.map(Buffer::into_tensor);
        (weight, [mean, square])
    }
}

#[cube(launch_unchecked)]
fn add_squares(values: &Array<f32>, parts: &mut Array<f32>, all: usize) {
    let mut sum = parts[ABSOLUTE_POS];
    for place in range_stepped(ABSOLUTE_POS, all, PARTS * PARTS) {
        sum += values[place] * values[place];
    }
    parts[ABSOLUTE_POS] = sum;
}

#[derive(CubeLaunch, CubeType)]
struct Factors {
    gradient: f32,
    mean: f32,
    square: f32,
    weight: f32,
}

const BETA1: f32 = AdamW::BETAS[0];
const BETA2: f32 = AdamW::BETAS[1];
const EPSILON: f32 = AdamW::EPSILON;

#[cube(launch_unchecked)]
#[expect(clippy::too_many_arguments)]
fn update<N: Size>(
    weight: &Array<Vector<f32, N>>,
    mean: &Array<Vector<f32, N>>,
    square: &Array<Vector<f32, N>>,
    gradient: &Array<Vector<f32, N>>,
    new_weight: &mut Array<Vector<f32, N>>,
    new_mean: &mut Array<Vector<f32, N>>,
    new_square: &mut Array<Vector<f32, N>>,
    factors: &Factors,
    count: usize,
) {
    let at = ABSOLUTE_POS;
    if at < count {
        let slope = gradient[at] * Vector::new(factors.gradient);
        let first = mean[at] * Vector::new(BETA1) + slope * Vector::new(1.0 - BETA1);
        let second = square[at] * Vector::new(BETA2) + slope * slope * Vector::new(1.0 - BETA2);
        let spread = Vector::sqrt(second * Vector::new(factors.square)) + Vector::new(EPSILON);
        new_weight[at] = weight[at] * Vector::new(factors.weight) - first * Vector::new(factors.mean) / spread;
        new_mean[at] = first;
        new_square[at] = second;
    }
}
