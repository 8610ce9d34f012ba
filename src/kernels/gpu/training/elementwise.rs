//! What follows a product, a thread for every few values.

use std::f32::consts::{FRAC_1_SQRT_2, FRAC_2_SQRT_PI};

use burn_cubecl::CubeRuntime;
use cubecl::prelude::*;

use super::line;
use crate::kernels::gpu::Buffer;

/// The standard normal distribution's density at 0.
const PEAK: f32 = 0.5 * FRAC_1_SQRT_2 * FRAC_2_SQRT_PI;

pub fn add_bias<R: CubeRuntime>(sums: Buffer<R>, bias: &Buffer<R>) -> Buffer<R> {
    let (size, count) = sums.vectors();
    let ((groups, threads), client) = (line(count), &sums.tensor.client);
    // SAFETY: the bias is as wide as a row, and threads past the last vector do nothing.
    unsafe {
        add::launch_unchecked(
            client,
            groups,
            threads,
            size,
            sums.argument(),
            bias.argument(),
            count,
            sums.columns / size,
        );
    }
    sums
}

pub fn gelu<R: CubeRuntime>(input: &Buffer<R>) -> Buffer<R> {
    let (output, (size, count)) = (input.empty(input.rows, input.columns), input.vectors());
    let ((groups, threads), client) = (line(count), &input.tensor.client);
    // SAFETY: both buffers have `count` vectors, and threads past the last do nothing.
    unsafe { activate::launch_unchecked(client, groups, threads, size, input.argument(), output.argument(), count) };
    output
}

pub fn gelu_gradient<R: CubeRuntime>(input: &Buffer<R>, by_output: &Buffer<R>) -> Buffer<R> {
    let (by_input, (size, count)) = (input.empty(input.rows, input.columns), input.vectors());
    let ((groups, threads), client) = (line(count), &input.tensor.client);
    let [values, slopes, target] = [input, by_output, &by_input].map(Buffer::argument);
    // SAFETY: as above.
    unsafe { differentiate::launch_unchecked(client, groups, threads, size, values, slopes, target, count) };
    by_input
}

#[cube(launch_unchecked)]
fn add<N: Size>(sums: &mut Array<Vector<f32, N>>, bias: &Array<Vector<f32, N>>, count: usize, width: usize) {
    if ABSOLUTE_POS < count {
        sums[ABSOLUTE_POS] += bias[ABSOLUTE_POS % width];
    }
}

#[cube(launch_unchecked)]
fn activate<N: Size>(input: &Array<Vector<f32, N>>, output: &mut Array<Vector<f32, N>>, count: usize) {
    if ABSOLUTE_POS < count {
        let x = input[ABSOLUTE_POS];
        output[ABSOLUTE_POS] = x * normal_cdf(x);
    }
}

#[cube(launch_unchecked)]
fn differentiate<N: Size>(
    input: &Array<Vector<f32, N>>,
    by_output: &Array<Vector<f32, N>>,
    by_input: &mut Array<Vector<f32, N>>,
    count: usize,
) {
    if ABSOLUTE_POS < count {
        let x = input[ABSOLUTE_POS];
        let density = Vector::exp(x * x * Vector::new(-0.5)) * Vector::new(PEAK);
        by_input[ABSOLUTE_POS] = by_output[ABSOLUTE_POS] * (normal_cdf(x) + x * density);
    }
}

#[cube]
fn normal_cdf<N: Size>(x: Vector<f32, N>) -> Vector<f32, N> {
    Vector::new(0.5) + Vector::new(0.5) * Erf::erf(x * Vector::new(FRAC_1_SQRT_2))
}
