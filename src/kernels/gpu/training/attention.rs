//! Self-attention as matrix products within each head of each sequence, so that nothing is padded.
//!
//! Weights are stored as `[head][key][query]`, with the queries of all sequences end to end. A thread
//! then has the softmax of one query, and reads beside its neighbours.

use burn::prelude::Tensor;
use burn_cubecl::{BoolElement, CubeRuntime};
use cubecl::prelude::*;

use super::pass;
use super::product::Extent::{Fixed, Length};
use super::product::{Heads, View, multiply};
use crate::kernels::Sequences;
use crate::kernels::autodiff::Pass;
use crate::kernels::gpu::{Buffer, Gpu, grid};

pub fn attention<R: CubeRuntime, Flag: BoolElement>(
    [qkv]: [Tensor<Gpu<R, Flag>, 2>; 1],
    heads: usize,
    sequences: Sequences<Gpu<R, Flag>>,
) -> Pass<Gpu<R, Flag>, 1> {
    let (qkv, longest) = (Buffer::of(qkv), sequences.longest());
    let heads = Heads { ranges: Buffer::of_ranges(&sequences), longest, count: heads };
    let (width, bounds) = (qkv.columns / 3 / heads.count, Buffer::of_indices(sequences.bounds));
    let attention = Attention { heads, width, bounds };
    let (scale, [query, key, value]) = (1.0 / (width as f32).sqrt(), [0, 1, 2]);

    let weights = attention.compare((&qkv, key), (&qkv, query), scale);
    let (count, threads) = grid(qkv.rows, attention.heads.count);
    // SAFETY: a thread keeps to its query's column, and to the keys of its sequence.
    unsafe {
        let [weights, bounds] = [&weights, &attention.bounds].map(Buffer::argument);
        softmax::launch_unchecked(&qkv.tensor.client, count, threads, weights, bounds, qkv.rows, longest);
    }
    let output = qkv.empty(qkv.rows, qkv.columns / 3);
    attention.mix(attention.square(&weights).transposed(), (&qkv, value), (&output, 0), 1.0);

    pass(output, move |by_output| {
        let by_qkv = qkv.empty(qkv.rows, qkv.columns);
        attention.mix(attention.square(&weights), (&by_output, 0), (&by_qkv, value), 1.0);
        let by_scores = attention.compare((&qkv, value), (&by_output, 0), 1.0);
        let (count, threads) = grid(qkv.rows, attention.heads.count);
        // SAFETY: as above.
        unsafe {
            let [slopes, weights, bounds] = [&by_scores, &weights, &attention.bounds].map(Buffer::argument);
            let client = &qkv.tensor.client;
            softmax_gradient::launch_unchecked(client, count, threads, slopes, weights, bounds, qkv.rows, longest);
        }
        attention.mix(attention.square(&by_scores).transposed(), (&qkv, key), (&by_qkv, query), scale);
        attention.mix(attention.square(&by_scores), (&qkv, query), (&by_qkv, key), scale);
        [by_qkv]
    })
}

struct Attention<R: CubeRuntime> {
    heads: Heads<R>,
    /// Of a head.
    width: usize,
    bounds: Buffer<R>,
}

/// A buffer with a row for each token, and which of the parts that lie side by side in it is meant.
type Part<'a, R> = (&'a Buffer<R>, usize);

impl<R: CubeRuntime> Attention<R> {
    /// The dot product of each key with each query.
    fn compare(&self, keys: Part<R>, queries: Part<R>, scale: f32) -> Buffer<R> {
        let scores = keys.0.empty(self.heads.count * self.heads.longest, keys.0.rows);
        let views = [self.vectors(keys), self.vectors(queries).transposed(), self.square(&scores)];
        multiply(views, [Length, Fixed(self.width), Length], Some(&self.heads), scale);
        scores
    }

    /// Weighted sums of vectors.
    fn mix(&self, weights: View<R>, vectors: Part<R>, sums: Part<R>, scale: f32) {
        let views = [weights, self.vectors(vectors), self.vectors(sums)];
        multiply(views, [Length, Length, Fixed(self.width)], Some(&self.heads), scale);
    }

    fn vectors<'a>(&self, (buffer, part): Part<'a, R>) -> View<'a, R> {
        let start = part * self.heads.count * self.width;
        View { buffer, start, strides: [buffer.columns, 1], per_token: buffer.columns, per_head: self.width }
    }

    /// A row for each key, and a column for each query.
    fn square<'a>(&self, buffer: &'a Buffer<R>) -> View<'a, R> {
        let per_head = self.heads.longest * buffer.columns;
        View { buffer, start: 0, strides: [buffer.columns, 1], per_token: 1, per_head }
    }
}

#[cube(launch_unchecked)]
fn softmax(scores: &mut Array<f32>, bounds: &Array<u32>, tokens: usize, longest: usize) {
    let token = ABSOLUTE_POS_X as usize;
    if token < tokens {
        let first = CUBE_POS_Y as usize * longest * tokens + token;
        let keys = (bounds[2 * token + 1] - bounds[2 * token]) as usize;
        let mut top = f32::new(-1e30);
        let mut total = f32::new(0.0);
        for key in 0..keys {
            let score = scores[first + key * tokens];
            let higher = top.max(score);
            total = total * f32::exp(top - higher) + f32::exp(score - higher);
            top = higher;
        }
        for key in 0..keys {
            scores[first + key * tokens] = f32::exp(scores[first + key * tokens] - top) / total;
        }
    }
}

/// Turns the gradient by the weights into that by the scores.
#[cube(launch_unchecked)]
fn softmax_gradient(slopes: &mut Array<f32>, weights: &Array<f32>, bounds: &Array<u32>, tokens: usize, longest: usize) {
    let token = ABSOLUTE_POS_X as usize;
    if token < tokens {
        let first = CUBE_POS_Y as usize * longest * tokens + token;
        let keys = (bounds[2 * token + 1] - bounds[2 * token]) as usize;
        let mut mean = f32::new(0.0);
        for key in 0..keys {
            mean += weights[first + key * tokens] * slopes[first + key * tokens];
        }
        for key in 0..keys {
            let place = first + key * tokens;
            slopes[place] = weights[place] * (slopes[place] - mean);
        }
    }
}
