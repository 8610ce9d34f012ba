//! Each operation in stock burn: what tuned kernels must equal.

#![cfg_attr(not(test), expect(dead_code))]

use burn::prelude::*;
use burn::tensor::activation::{gelu, sigmoid, softmax};

use super::{Epilogue, Matrix, Sequences, indices};

pub fn embed<B: Backend>(table: Tensor<B, 2>, ids: Tensor<B, 1, Int>, onto: Option<Tensor<B, 2>>) -> Tensor<B, 2> {
    onto.into_iter().fold(table.select(0, ids), Tensor::add)
}

pub fn product<B: Backend>(input: Tensor<B, 2>, weight: Tensor<B, 2>) -> Tensor<B, 2> {
    input.matmul(weight.transpose())
}

pub fn linear<B: Backend>(
    input: Tensor<B, 2>,
    weight: Tensor<B, 2>,
    bias: Tensor<B, 2>,
    then: Epilogue<B>,
) -> Tensor<B, 2> {
    let output = product(input, weight) + bias;
    match then {
        Epilogue::Nothing => output,
        Epilogue::Gelu => gelu(output),
        Epilogue::Add(residual) => output + residual,
    }
}

/// Pads the sequences to one length, so that the batch takes two matrix products in all.
pub fn attention<B: Backend>(qkv: Tensor<B, 2>, heads: usize, sequences: &Sequences<B>) -> Tensor<B, 2> {
    let (ranges, device) = (&sequences.ranges, qkv.device());
    let (count, width) = (ranges.len(), qkv.dims()[1] / 3);
    let longest = sequences.longest();
    let slots = || ranges.iter().flat_map(|rows| (0..longest).map(|slot| rows.clone().nth(slot)));

    let padded = qkv.select(0, indices(slots().map(|row| row.unwrap_or(0)), &device));
    let [query, key, value] = [0, 1, 2].map(|part| {
        let part = padded.clone().narrow(1, part * width, width);
        part.reshape([count, longest, heads, width / heads]).swap_dims(1, 2)
    });
    let mask = Matrix { shape: [count, longest], values: slots().map(|row| row.map_or(-1e9, |_| 0.0)).collect() };
    let scores = query.matmul(key.transpose()) / ((width / heads) as f32).sqrt();
    let weights = softmax(scores + mask.into_tensor(&device).reshape([count, 1, 1, longest]), 3);
    let context = weights.matmul(value).swap_dims(1, 2).reshape([count * longest, width]);

    let filled = slots().enumerate().filter_map(|(slot, row)| row.map(|_| slot));
    context.select(0, indices(filled, &device))
}

pub fn layer_norm<B: Backend>(
    input: Tensor<B, 2>,
    gain: Tensor<B, 2>,
    bias: Tensor<B, 2>,
    epsilon: f32,
) -> Tensor<B, 2> {
    let centred = input.clone() - input.mean_dim(1);
    let variance = centred.clone().square().mean_dim(1);
    centred / (variance + epsilon).sqrt() * gain + bias
}

/// All sequences step together. One that has ended reads its last row again, to no effect.
/// A GPU trains with this, and its own `product`.
pub fn recurrence<B: Backend>(
    gates: Tensor<B, 2>,
    weight: Tensor<B, 2>,
    sequences: &Sequences<B>,
    product: impl Fn(Tensor<B, 2>, Tensor<B, 2>) -> Tensor<B, 2>,
) -> Tensor<B, 2> {
    let (ranges, device, units) = (&sequences.ranges, gates.device(), weight.dims()[1]);
    let directions = [0, 1].map(|direction| {
        let gates = gates.clone().narrow(1, 4 * units * direction, 4 * units);
        let weight = weight.clone().narrow(0, 4 * units * direction, 4 * units);
        // From a step to its place in a sequence, and back.
        let turned = |at: usize, length: usize| if direction == 0 { at } else { length - 1 - at };
        let (mut output, mut outputs) = (Tensor::zeros([ranges.len(), units], &device), Vec::new());
        let mut cell = output.clone();
        for step in 0..sequences.longest() {
            let rows = ranges.iter().map(|rows| rows.start + turned(step.min(rows.len() - 1), rows.len()));
            let sums = gates.clone().select(0, indices(rows, &device)) + product(output, weight.clone());
            let [admit, keep, news, show] = [0, 1, 2, 3].map(|gate| sums.clone().narrow(1, gate * units, units));
            cell = sigmoid(keep) * cell + sigmoid(admit) * news.tanh();
            output = sigmoid(show) * cell.clone().tanh();
            outputs.push(output.clone());
        }
        let slots = ranges.iter().enumerate().flat_map(|(sequence, rows)| {
            (0..rows.len()).map(move |place| turned(place, rows.len()) * ranges.len() + sequence)
        });
        Tensor::cat(outputs, 0).select(0, indices(slots, &device))
    });
    Tensor::cat(directions.into(), 1)
}
