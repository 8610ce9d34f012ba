//! Every instruction set at hand against the definitions, in f64. Nothing here needs burn or a test
//! harness, so tests/browser/kernels.rs runs the same checks in WebAssembly.

use super::attention::Attention;
use super::format::{Floats, Pairs, Quads};
use super::isa::Isa;
use super::linear::Linear;
use super::strips::Strips;
use super::view::View;
use crate::kernels::packed::{BLOCK, Bits, Packed};

/// Rows, depth and outputs: under, at and over the edges of tiles, blocks and panels.
const SHAPES: [[usize; 3]; 7] =
    [[1, 4, 3], [2, 32, 8], [5, 36, 12], [7, 64, 64], [15, 100, 68], [52, 160, 132], [9, 772, 9]];

/// Bytes that are the same in every run. Seed 0 gives the extremes, where a sum could overflow.
fn bytes(count: usize, seed: u64) -> impl Iterator<Item = u8> {
    (1..=count as u64).map(move |index| match seed {
        0 => 0x88,
        _ => ((index * index + seed).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 56) as u8,
    })
}

/// Values that rounding to bytes leaves as they are, so that it can hide no fault.
fn activations([rows, columns]: [usize; 2], seed: u64) -> Vec<f32> {
    let values = bytes(rows * columns, seed).enumerate().map(|(index, byte)| {
        let integer = if seed == 0 || (index % columns).is_multiple_of(BLOCK) { 127 } else { (byte as i8).max(-127) };
        let sign = if (index / columns).is_multiple_of(2) { 1.0 } else { -1.0 };
        sign * f32::from(integer) * (1 + index % columns / BLOCK % 3) as f32 / 256.0
    });
    values.collect()
}

/// A matrix, and the floats that it stands for.
fn weights([rows, columns]: [usize; 2], bits: Bits, seed: u64) -> (Packed, Vec<f32>) {
    let blocks = columns.div_ceil(BLOCK);
    let packed = Packed {
        shape: [rows, columns],
        bits,
        codes: bytes(rows * blocks * bits.block_bytes(), seed).collect(),
        multipliers: bytes(rows * blocks, 7).map(|byte| (byte % 32) as i8 - 15).collect(),
        scales: bytes(rows, 8).map(|byte| (1.0 + f32::from(byte)) / 1e5).collect(),
    };
    let mut floats = vec![0.0; rows * columns];
    floats.chunks_mut(columns).enumerate().for_each(|(row, out)| packed.add_row(row, out));
    (packed, floats)
}

fn dot(a: &[f32], b: &[f32]) -> f64 {
    a.iter().zip(b).map(|(&a, &b)| f64::from(a) * f64::from(b)).sum()
}

/// `tolerance` is a share of the largest expected value.
#[track_caller]
fn assert_close(isa: Isa, found: &[f32], expected: &[f64], tolerance: f64) {
    assert_eq!(found.len(), expected.len());
    let limit = tolerance * expected.iter().fold(0.0, |most, value| value.abs().max(most));
    for (index, (&value, wanted)) in found.iter().zip(expected).enumerate() {
        assert!((f64::from(value) - wanted).abs() <= limit, "{isa:?}: {value} is not {wanted}, at {index}");
    }
}

#[cfg_attr(test, test)]
pub fn every_instruction_set_multiplies() {
    for [rows, depth, outputs] in SHAPES {
        for (bits, seed) in [(Bits::Four, 0), (Bits::Four, 1), (Bits::Eight, 0), (Bits::Eight, 2)] {
            let (input, (packed, floats)) = (activations([rows, depth], seed), weights([outputs, depth], bits, seed));
            let (bias, residual) = (activations([1, outputs], 3), activations([rows, outputs], 4));
            let products = input.chunks(depth).flat_map(|row| floats.chunks(depth).map(|column| dot(row, column)));
            let addends = bias.iter().cycle().zip(&residual).map(|(bias, residual)| f64::from(bias + residual));
            let expected: Vec<f64> = products.zip(addends).map(|(product, addend)| product + addend).collect();

            let linear =
                Linear { input: View::new(&input, depth), bias: &bias, residual: Some(&residual), gelu: false };
            for isa in Isa::supported() {
                let is_exact = bits == Bits::Four && isa.has_quads();
                let packed = Strips::new(isa, &packed);
                if is_exact {
                    assert_close(isa, &linear.with::<Quads>(isa, &packed), &expected, 1e-5);
                }
                assert_close(isa, &linear.with::<Pairs>(isa, &packed), &expected, 1e-3);
                assert_close(isa, &linear.with::<Pairs>(isa, &View::new(&floats, depth)), &expected, 1e-3);
                assert_close(isa, &linear.with::<Floats>(isa, &View::new(&floats, depth)), &expected, 1e-5);
            }
        }
    }
}

/// Under the outliers' scale, the other values would all round to 0.
#[test]
fn outliers_leave_the_other_bytes_their_digits() {
    for ([rows, depth, outputs], seed) in SHAPES.into_iter().flat_map(|shape| [(shape, 0), (shape, 1)]) {
        let (packed, floats) = weights([outputs, depth], Bits::Four, seed);
        let mut input = Vec::from_iter(bytes(rows * depth, seed).map(|byte| f32::from((byte as i8).max(-127))));
        for (row, values) in input.chunks_mut(depth).enumerate() {
            values[0] = 127.0;
            for (outlier, sign) in (1..=depth / 192).zip([1.0, -1.0].into_iter().cycle()) {
                values[4 * outlier + 3 * row] = sign * 40_000.0;
            }
        }
        let expected = input.chunks(depth).flat_map(|row| floats.chunks(depth).map(|column| dot(row, column)));
        let (expected, bias) = (Vec::from_iter(expected), vec![0.0; outputs]);
        let linear = Linear { input: View::new(&input, depth), bias: &bias, residual: None, gelu: false };
        for isa in Isa::supported().filter(|isa| isa.has_bytes() || isa.byte_bias() > 0) {
            let tolerance = if depth < 192 { 1e-2 } else { 1e-4 };
            assert_close(
                isa,
                &linear.with::<super::bytes::Bytes>(isa, &Strips::new(isa, &packed)),
                &expected,
                tolerance,
            );
        }
    }
}

#[cfg_attr(test, test)]
pub fn every_instruction_set_attends() {
    for (heads, head, length) in [(1, 4, 1), (2, 6, 7), (3, 16, 70), (2, 64, 133), (1, 72, 9)] {
        let (width, qkv) = (heads * head, activations([length, 3 * heads * head], 5));
        let part = |token: usize, part: usize, first: usize| &qkv[(3 * token + part) * width + first..][..head];
        let (rows, mut expected) = (0..length, Vec::new());
        for (token, first) in (0..length * heads).map(|index| (index / heads, index % heads * head)) {
            let weigh = |other| (dot(part(token, 0, first), part(other, 1, first)) / (head as f64).sqrt()).exp();
            let weights: Vec<f64> = (0..length).map(weigh).collect();
            let share = |other: usize, column: usize| weights[other] * f64::from(part(other, 2, first)[column]);
            let total: f64 = weights.iter().sum();
            expected.extend((0..head).map(|column| (0..length).map(|other| share(other, column)).sum::<f64>() / total));
        }
        for isa in Isa::supported() {
            let attention = Attention { isa, qkv: &qkv, width, heads, sequences: std::slice::from_ref(&rows) };
            assert_close(isa, &attention.forward(), &expected, 1e-5);
        }
    }
}
