//! Self-attention in one launch.
//!
//! The softmax is kept up as the keys go by (Milakov and Gimelshein, 2018), so no square of weights is ever stored. A
//! workgroup has one head of a few queries in its memory, and each key and value that it loads serves them all.

use burn_cubecl::CubeRuntime;
use cubecl::prelude::*;

use super::tiled::zeros;
use super::{Buffer, Four, THREADS, grid};

/// Two fours. With these, 128 tokens and 12 heads make 192 workgroups.
const QUERIES: usize = 8;

/// The widest head that fits WebGPU's workgroup memory.
const WIDEST: usize = 128;

const MASKED: f32 = -1e30;

pub fn launch<R: CubeRuntime>(qkv: &Buffer<R>, heads: usize, bounds: ArrayArg<R>) -> Buffer<R> {
    let (client, output) = (&qkv.tensor.client, qkv.empty(qkv.rows, qkv.columns / 3));
    let (width, [input, target]) = (output.columns / heads, [qkv, &output].map(Buffer::argument));
    let scale = 1.0 / (width as f32).sqrt();
    // SAFETY: `bounds` has two rows of `qkv` for each of its rows, and tokens past the last are clamped or skipped.
    unsafe {
        if width.is_multiple_of(4) && width <= WIDEST {
            let (count, threads) = grid(qkv.rows.div_ceil(QUERIES) * THREADS, heads);
            in_tiles::launch_unchecked(
                client,
                count,
                threads,
                input,
                bounds,
                target,
                qkv.rows,
                scale,
                heads,
                width / 4,
            );
        } else {
            let (count, threads) = grid(qkv.rows, heads);
            by_token::launch_unchecked(client, count, threads, input, bounds, target, qkv.rows, scale, heads, width);
        }
    }
    output
}

/// `width` is a head's, in fours. A thread scores one key of each round. It then sums four columns of some values.
#[cube(launch_unchecked)]
fn in_tiles(
    qkv: &Array<Four<f32>>,
    bounds: &Array<u32>,
    output: &mut Array<Four<f32>>,
    tokens: usize,
    scale: f32,
    #[comptime] heads: usize,
    #[comptime] width: usize,
) {
    let (thread, first, head) = (UNIT_POS_X as usize, CUBE_POS_X as usize * QUERIES, CUBE_POS_Y as usize * width);
    let hidden = comptime!(heads * width);
    let groups = comptime!(THREADS / width);
    let mut queries = SharedMemory::<Four<f32>>::new(comptime!(QUERIES * width));
    for place in range_stepped(thread, comptime!(QUERIES * width), THREADS) {
        let token = (first + place / width).min(tokens - 1);
        queries[place] = qkv[token * 3 * hidden + head + place % width] * Vector::new(scale);
    }
    sync_cube();

    // These have a value for each query.
    let mut weights = SharedMemory::<Four<f32>>::new(2 * THREADS);
    let mut tops = zeros::<f32>(2usize);
    let mut totals = zeros::<f32>(2usize);
    tops[0] = Vector::new(MASKED);
    tops[1] = Vector::new(MASKED);
    let mut contexts = zeros::<f32>(QUERIES);
    // The queries may be of several sequences.
    let end = bounds[2 * (first + QUERIES - 1).min(tokens - 1) + 1] as usize;
    for start in range_stepped(bounds[2 * first] as usize, end, THREADS) {
        let key = start + thread;
        let mut products = zeros::<f32>(QUERIES);
        for part in 0..width {
            let values = qkv[(key.min(end - 1) * 3 + 1) * hidden + head + part];
            #[unroll]
            for query in 0..QUERIES {
                products[query] = fma(queries[query * width + part], values, products[query]);
            }
        }
        let own_start = bounds[2 * key.min(end - 1)] as usize;
        let own_end = select(key < end, bounds[2 * key.min(end - 1) + 1] as usize, 0);
        let mut scores = zeros::<f32>(2usize);
        #[unroll]
        for half in 0..2usize {
            let mut four = Four::<f32>::empty();
            #[unroll]
            for index in 0..4usize {
                let token = first + 4 * half + index;
                let score = products[4 * half + index].dot(Vector::new(1.0));
                four[index] = select(token >= own_start && token < own_end, score, MASKED);
            }
            scores[half] = four;
        }

        let highest = over_threads(&scores, &mut weights, true);
        #[unroll]
        for half in 0..2usize {
            // Until a query meets a key of its own, it sums rubbish. That then shrinks to 0.
            let top = tops[half].max(highest[half]);
            let (shrink, weight) = (Vector::exp(tops[half] - top), Vector::exp(scores[half] - top));
            tops[half] = top;
            totals[half] = totals[half] * shrink + weight;
            weights[2 * thread + half] = weight;
            #[unroll]
            for index in 0..4usize {
                contexts[4 * half + index] *= Vector::new(shrink[index]);
            }
        }
        sync_cube();
        for other in range_stepped(thread / width, (end - start).min(THREADS), groups) {
            let values = qkv[((start + other) * 3 + 2) * hidden + head + thread % width];
            #[unroll]
            for half in 0..2usize {
                let four = weights[2 * other + half];
                #[unroll]
                for index in 0..4usize {
                    contexts[4 * half + index] = fma(Vector::new(four[index]), values, contexts[4 * half + index]);
                }
            }
        }
        sync_cube();
    }

    let whole = over_threads(&totals, &mut weights, false);
    let mut parts = SharedMemory::<Four<f32>>::new(QUERIES * THREADS);
    #[unroll]
    for half in 0..2usize {
        let four = whole[half];
        #[unroll]
        for index in 0..4usize {
            parts[(4 * half + index) * THREADS + thread] = contexts[4 * half + index] / Vector::new(four[index]);
        }
    }
    sync_cube();
    for place in range_stepped(thread, (tokens - first).min(QUERIES) * width, THREADS) {
        let mut sum = Four::<f32>::new(0.0);
        for group in 0..groups {
            sum += parts[place / width * THREADS + group * width + place % width];
        }
        output[(first + place / width) * hidden + head + place % width] = sum;
    }
}

/// The largest, or else the sum, of all threads' two fours.
#[cube]
fn over_threads(
    own: &Array<Four<f32>>,
    all: &mut SharedMemory<Four<f32>>,
    #[comptime] is_largest: bool,
) -> Array<Four<f32>> {
    let thread = UNIT_POS_X as usize;
    all[2 * thread] = own[0];
    all[2 * thread + 1] = own[1];
    sync_cube();
    if thread < 16 {
        all[thread] = join(all, thread, 16usize, is_largest);
    }
    sync_cube();
    let mut joined = Array::<Four<f32>>::new(2usize);
    joined[0] = join(all, 0usize, 2usize, is_largest);
    joined[1] = join(all, 1usize, 2usize, is_largest);
    sync_cube();
    joined
}

/// Of eight fours.
#[cube]
fn join(all: &SharedMemory<Four<f32>>, first: usize, stride: usize, #[comptime] is_largest: bool) -> Four<f32> {
    let mut joined = all[first];
    #[unroll]
    for index in 1..8usize {
        let next = all[first + index * stride];
        joined = if comptime!(is_largest) { joined.max(next) } else { joined + next };
    }
    joined
}

/// For heads of any width: a thread for each head of each token.
#[cube(launch_unchecked)]
fn by_token(
    qkv: &Array<f32>,
    bounds: &Array<u32>,
    output: &mut Array<f32>,
    tokens: usize,
    scale: f32,
    #[comptime] heads: usize,
    #[comptime] width: usize,
) {
    let token = ABSOLUTE_POS_X as usize;
    let head = CUBE_POS_Y as usize * width;
    let hidden = comptime!(heads * width);
    if token < tokens {
        let mut query = Array::<f32>::new(width);
        let mut context = Array::<f32>::new(width);
        for part in 0..width {
            query[part] = qkv[token * 3 * hidden + head + part] * scale;
            context[part] = 0.0;
        }

        let mut top = f32::new(MASKED);
        let mut total = f32::new(0.0);
        for other in bounds[2 * token] as usize..bounds[2 * token + 1] as usize {
            let key = (other * 3 + 1) * hidden + head;
            let mut score = f32::new(0.0);
            for part in 0..width {
                score = fma(query[part], qkv[key + part], score);
            }
            if score > top {
                let shrink = f32::exp(top - score);
                for part in 0..width {
                    context[part] *= shrink;
                }
                total *= shrink;
                top = score;
            }
            let weight = f32::exp(score - top);
            total += weight;
            for part in 0..width {
                context[part] = fma(weight, qkv[key + hidden + part], context[part]);
            }
        }

        for part in 0..width {
            output[token * hidden + head + part] = context[part] / total;
        }
    }
}
