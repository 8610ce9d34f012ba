//! The forward and backward pass of each operation, for training on the CPU.

use std::f32::consts::TAU;
use std::ops::Range;

use burn::backend::Flex;
use rayon::prelude::*;

use super::attention::Attention;
use super::format::Pairs;
use super::linear::Linear;
use super::product::product;
use super::recurrence::Recurrence;
use super::threads::Region;
use super::view::View;
use super::{Isa, Values, by_rows, math, tensor, vectorized};
use crate::kernels::{Kernels, autodiff};

type Tensor = burn::tensor::Tensor<Flex, 2>;

type Pass<const N: usize> = autodiff::Pass<Flex, N>;

fn pass<const N: usize>(output: Tensor, backward: impl FnOnce(Values) -> [Tensor; N] + Send + 'static) -> Pass<N> {
    Pass { output, backward: Box::new(|by_output| backward(Values::of(by_output))) }
}

fn column_sums(matrix: &Values) -> Tensor {
    let mut sums = vec![0.0; matrix.columns];
    matrix.chunks_exact(matrix.columns).for_each(|row| math::add(&mut sums, row));
    tensor(sums, matrix.columns)
}

fn times(left: View, right: View) -> Tensor {
    let mut values = vec![0.0; left.rows * right.columns];
    product::<Pairs>(Isa::best(), left, right.transpose(), Region::new(&mut values, right.columns));
    tensor(values, right.columns)
}

pub fn linear(inputs: [Tensor; 3]) -> Pass<3> {
    let [input, weight, bias] = inputs.map(Values::of);
    let linear = Linear { input: input.view(), bias: &bias, residual: None, gelu: false };
    pass(tensor(linear.with::<Pairs>(Isa::best(), &weight.view()), bias.len()), move |by_output| {
        [
            times(by_output.view(), weight.view()),
            times(by_output.view().transpose(), input.view()),
            column_sums(&by_output),
        ]
    })
}

pub fn gelu([input]: [Tensor; 1]) -> Pass<1> {
    let (shape, input) = (input.dims(), Values::of(input));
    let output = by_rows(
        shape,
        #[inline(always)]
        |row, out| {
            for (out, &x) in out.iter_mut().zip(input.row(row)) {
                *out = math::gelu(x);
            }
        },
    );
    pass(output, move |by_output| {
        [by_rows(
            shape,
            #[inline(always)]
            |row, out| {
                for ((out, &x), slope) in out.iter_mut().zip(input.row(row)).zip(by_output.row(row)) {
                    *out = slope * (math::normal_cdf(x) + x * math::exp(-0.5 * x * x) * TAU.sqrt().recip());
                }
            },
        )]
    })
}

pub fn attention([qkv]: [Tensor; 1], heads: usize, sequences: Vec<Range<usize>>) -> Pass<1> {
    let qkv = Values::of(qkv);
    let (isa, width) = (Isa::best(), qkv.columns / 3);
    let output = Attention { isa, qkv: &qkv, width, heads, sequences: &sequences }.forward();
    pass(tensor(output, width), move |by_output| {
        [tensor(Attention { isa, qkv: &qkv, width, heads, sequences: &sequences }.backward(&by_output), 3 * width)]
    })
}

pub fn layer_norm([input, gain, bias]: [Tensor; 3], epsilon: f32) -> Pass<3> {
    let (shape, output) = (input.dims(), Flex::normalize(input.clone(), gain.clone(), bias, epsilon));
    let [input, gain] = [input, gain].map(Values::of);
    pass(output, move |by_output| {
        let by_gain = Values::of(by_rows(
            shape,
            #[inline(always)]
            |row, out| {
                let (mean, factor) = math::standardizer(input.row(row), epsilon);
                for ((out, value), slope) in out.iter_mut().zip(input.row(row)).zip(by_output.row(row)) {
                    *out = slope * (value - mean) * factor;
                }
            },
        ));
        let by_input = by_rows(
            shape,
            #[inline(always)]
            |row, out| {
                let (mean, factor) = math::standardizer(input.row(row), epsilon);
                let along_row = times_gain(out, by_gain.row(row), &gain);
                let along_mean = times_gain(out, by_output.row(row), &gain);
                for (out, value) in out.iter_mut().zip(input.row(row)) {
                    *out = factor * (*out - along_mean - (value - mean) * factor * along_row);
                }
            },
        );
        [by_input, column_sums(&by_gain), column_sums(&by_output)]
    })
}

/// Writes the products to `out`, and returns their mean.
#[inline(always)]
fn times_gain(out: &mut [f32], row: &[f32], gain: &[f32]) -> f32 {
    for ((out, value), gain) in out.iter_mut().zip(row).zip(gain) {
        *out = value * gain;
    }
    math::sum(out, |value| value) / out.len() as f32
}

pub fn recurrence(inputs: [Tensor; 2], sequences: &[Range<usize>]) -> Pass<2> {
    let [gates, weight] = inputs.map(Values::of);
    let (units, size) = (weight.columns, gates.len());
    let lstm = Recurrence { weight: &weight, units };
    let walks = lstm.forward(&gates, sequences);
    pass(tensor(lstm.outputs(&walks, 0), 2 * units), move |by_output| {
        let (lstm, by_output) = (Recurrence { weight: &weight, units }, &*by_output);
        let by_steps: Vec<_> =
            walks.par_iter().map(|walk| vectorized!(Isa::best(), lstm.backward(walk, by_output))).collect();
        let mut by_gates = vec![0.0; size];
        for (walk, steps) in walks.iter().zip(by_steps) {
            for (row, step) in walk.rows.iter().zip(steps.chunks_exact(4 * units)) {
                by_gates[(2 * row + walk.direction) * 4 * units..][..4 * units].copy_from_slice(step);
            }
        }
        let (by_gates, before) = (tensor(by_gates, 8 * units), tensor(lstm.outputs(&walks, 1), 2 * units));
        let by_weight = [0, 1].map(|direction| {
            let [by_gates, before] = [(&by_gates, 4 * units), (&before, units)]
                .map(|(both, width)| Values::of(both.clone().narrow(1, direction * width, width)));
            times(by_gates.view().transpose(), before.view())
        });
        [by_gates, Tensor::cat(by_weight.into(), 0)]
    })
}
