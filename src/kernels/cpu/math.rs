//! Arithmetic without branches or library calls, so that loops over it compile to SIMD.
//! Nothing here fuses a multiply with an add, so every processor gets the same bits.

use std::f32::consts::LOG2_E;

/// Adding this pushes a float's fraction out, and leaves the nearest integer in its low bits.
const ROUNDER: f32 = 12_582_912.0;

/// Independent partial results, which the compiler keeps in vector lanes.
const LANES: usize = 16;

#[inline(always)]
pub fn round(value: f32) -> f32 {
    (value + ROUNDER) - ROUNDER
}

/// The nearest integer in two's complement, right in its low 22 bits.
#[inline(always)]
pub fn round_to_bits(value: f32) -> u32 {
    (value + ROUNDER).to_bits()
}

/// Unlike `f32::max`, one instruction everywhere.
#[inline(always)]
pub fn larger(a: f32, b: f32) -> f32 {
    if a < b { b } else { a }
}

#[inline(always)]
fn reduce(values: &[f32], start: f32, term: impl Fn(f32) -> f32, join: impl Fn(f32, f32) -> f32) -> f32 {
    let (groups, rest) = values.as_chunks::<LANES>();
    let mut lanes = [start; LANES];
    for group in groups {
        for lane in 0..LANES {
            lanes[lane] = join(lanes[lane], term(group[lane]));
        }
    }
    rest.iter().fold(in_halves(lanes, &join), |result, &value| join(result, term(value)))
}

/// Joins lanes in four steps, where one after another would take sixteen.
#[inline(always)]
pub fn in_halves(mut lanes: [f32; LANES], join: impl Fn(f32, f32) -> f32) -> f32 {
    for half in [8, 4, 2, 1] {
        for lane in 0..half {
            lanes[lane] = join(lanes[lane], lanes[half + lane]);
        }
    }
    lanes[0]
}

#[inline(always)]
pub fn sum(values: &[f32], term: impl Fn(f32) -> f32) -> f32 {
    reduce(values, 0.0, term, |a, b| a + b)
}

#[cfg(feature = "train")]
#[inline(always)]
pub fn max(values: &[f32], term: impl Fn(f32) -> f32) -> f32 {
    reduce(values, f32::MIN, term, larger)
}

#[inline(always)]
pub fn dot(a: &[f32], b: &[f32]) -> f32 {
    let ((whole_a, rest_a), (whole_b, rest_b)) = (a.as_chunks::<32>(), b.as_chunks::<32>());
    let mut lanes = [0.0; 32];
    for (a, b) in whole_a.iter().zip(whole_b) {
        lanes = std::array::from_fn(|lane| lanes[lane] + a[lane] * b[lane]);
    }
    sum(&lanes, |lane| lane) + rest_a.iter().zip(rest_b).map(|(a, b)| a * b).sum::<f32>()
}

#[inline(always)]
pub fn sigmoid(x: f32) -> f32 {
    let small = exp(-x.abs());
    (if x < 0.0 { small } else { 1.0 }) / (1.0 + small)
}

#[inline(always)]
pub fn tanh(x: f32) -> f32 {
    2.0 * sigmoid(2.0 * x) - 1.0
}

/// As integers, whose maximum the compiler may take in any order.
#[inline(always)]
pub fn largest_magnitude(values: &[f32]) -> f32 {
    f32::from_bits(values.iter().fold(0, |most, value| most.max(value.abs().to_bits())))
}

/// `eˣ` for `x ≤ 0`, to about 2e-7 of the result. It levels off near 1e-18, far enough from
/// the subnormal numbers, which are slow, for products of it to stay clear of them too.
#[inline(always)]
pub fn exp(x: f32) -> f32 {
    // ln 2 in two parts, of which the first has so few bits that its multiples are exact.
    const LN_2: [f32; 2] = [355.0 / 512.0, -2.121_944_4e-4];
    let x = larger(x, -40.0);
    let power = round(x * LOG2_E);
    let r = x - power * LN_2[0] - power * LN_2[1];
    let series =
        1.0 + r * (1.0 + r * (0.5 + r * (1.0 / 6.0 + r * (1.0 / 24.0 + r * (1.0 / 120.0 + r * (1.0 / 720.0))))));
    f32::from_bits(series.to_bits().wrapping_add(round_to_bits(x * LOG2_E) << 23))
}

/// `2ˣ` for `x ≤ 0`, to about 3e-6 of the result, in two thirds of the steps of [`exp`]. It levels off as that does.
#[inline(always)]
pub fn exp2(x: f32) -> f32 {
    let x = larger(x, -58.0);
    let r = x - round(x);
    let series = 1.0 + r * (0.693_124_2 + r * (0.240_240_99 + r * (0.055_906_425 + r * 0.009_582_853)));
    f32::from_bits(series.to_bits().wrapping_add(round_to_bits(x) << 23))
}

/// The standard normal distribution function, by Abramowitz and Stegun's formula 26.2.19.
#[inline(always)]
pub fn normal_cdf(x: f32) -> f32 {
    // Further out, the tail would become subnormal.
    let t = if x.abs() > 9.0 { 9.0 } else { x.abs() };
    let high = 3.277_626_3e-3 + t * (3.800_36e-5 + t * (4.889_06e-5 + t * 5.383e-6));
    let series = 1.0 + t * (4.986_734_7e-2 + t * (2.114_100_6e-2 + t * high));
    let tail = 0.5 / (0..4).fold(series, |power, _| power * power);
    if x < 0.0 { tail } else { 1.0 - tail }
}

#[inline(always)]
pub fn gelu(x: f32) -> f32 {
    x * normal_cdf(x)
}

/// The softmax of `scale` times a row.
#[cfg(feature = "train")]
#[inline(always)]
pub fn softmax(row: &mut [f32], scale: f32) {
    let top = max(row, |value| value);
    for value in row.iter_mut() {
        *value = exp((*value - top) * scale);
    }
    let share = 1.0 / sum(row, |value| value);
    for value in row {
        *value *= share;
    }
}

/// A row's mean, and the reciprocal of its standard deviation.
#[inline(always)]
pub fn standardizer(row: &[f32], epsilon: f32) -> (f32, f32) {
    let mean = sum(row, |value| value) / row.len() as f32;
    let variance = sum(row, |value| (value - mean) * (value - mean)) / row.len() as f32;
    (mean, 1.0 / (variance + epsilon).sqrt())
}

#[inline(always)]
pub fn add(row: &mut [f32], addend: &[f32]) {
    for (value, addend) in row.iter_mut().zip(addend) {
        *value += addend;
    }
}
