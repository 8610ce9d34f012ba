//! Viterbi decoding and span probabilities in one launch, a thread for each sequence.
//!
//! It gives what [`crate::kernels::crf::Chain::decode`] gives, by a route that suits f32. A backward
//! pass turns the CRF into a Markov chain: for each word and previous tag, the best next tag and
//! the probability of each. A forward pass then follows the best tags and multiplies probabilities.
//! No number grows with the length of the sequence.

use burn_cubecl::CubeRuntime;
use cubecl::prelude::*;

use super::{Buffer, grid};

/// The score of an illegal move. WGSL has no infinity.
const NEVER: f32 = -1e30;

pub fn launch<R: CubeRuntime>(
    emissions: &Buffer<R>,
    transitions: &Buffer<R>,
    bounds: ArrayArg<R>,
    span_bias: f32,
) -> Buffer<R> {
    let (words, tags) = (emissions.rows, emissions.columns);
    let (output, (count, threads)) = (emissions.empty(words, 2), grid(words, 1));
    let [arriving, leaving, choices] = [(); 3].map(|()| emissions.empty(words, tags).argument());
    // SAFETY: `bounds` has two rows of `emissions` for each of its rows, and `transitions` has `tags + 2` rows.
    unsafe {
        decode::launch_unchecked(
            &emissions.tensor.client,
            count,
            threads,
            emissions.argument(),
            transitions.argument(),
            bounds,
            MarkovLaunch::new(arriving, leaving, choices),
            output.argument(),
            words,
            span_bias,
            tags,
        );
    }
    output
}

/// Each is `[word][tag]`.
#[derive(CubeLaunch, CubeType)]
struct Markov {
    /// The log-sum of the paths from this word on in which it has this tag, less a constant.
    arriving: Array<f32>,
    /// The same for the paths that come to this word from this tag.
    leaving: Array<f32>,
    /// The word's tag on the best of those.
    choices: Array<u32>,
}

#[cube(launch_unchecked)]
fn decode(
    emissions: &Array<f32>,
    transitions: &Array<f32>,
    bounds: &Array<u32>,
    markov: &mut Markov,
    output: &mut Array<f32>,
    words: usize,
    span_bias: f32,
    #[comptime] tags: usize,
) {
    let start = ABSOLUTE_POS_X as usize;
    if start >= words {
        terminate!();
    }
    if bounds[2 * start] as usize == start {
        let end = bounds[2 * start + 1] as usize;
        backward(emissions, transitions, markov, start, end, span_bias, tags);
        forward(transitions, markov, output, start, end, tags);
    }
}

#[cube]
fn backward(
    emissions: &Array<f32>,
    transitions: &Array<f32>,
    markov: &mut Markov,
    start: usize,
    end: usize,
    span_bias: f32,
    #[comptime] tags: usize,
) {
    // By the tag of the word at hand: the log-sum of the paths after it, and the best one's score.
    let mut sum_after = Array::<f32>::new(tags);
    let mut best_after = Array::<f32>::new(tags);
    let mut best_arriving = Array::<f32>::new(tags);
    #[unroll]
    for tag in 0..tags {
        sum_after[tag] = transitions[(tags + 1) * tags + tag];
        best_after[tag] = sum_after[tag];
    }
    for back in start..end {
        let word = start + end - 1 - back;
        let row = word * tags;
        #[unroll]
        for tag in 0..tags {
            markov.arriving[row + tag] = emissions[row + tag] + sum_after[tag] - sum_after[0];
            best_arriving[tag] = emissions[row + tag] + best_after[tag] - best_after[0];
        }
        for from in 0..tags {
            let mut top = f32::new(NEVER);
            let mut best = f32::new(NEVER);
            let mut choice = 0u32;
            #[unroll]
            for to in 0..tags {
                let step = step(transitions, word == start, from, to, tags);
                top = top.max(step + markov.arriving[row + to]);
                let score = step + best_arriving[to] + select(from == 0 && to != 0, span_bias, 0.0);
                choice = select(score > best, to as u32, choice);
                best = best.max(score);
            }
            let mut sum = f32::new(0.0);
            #[unroll]
            for to in 0..tags {
                sum += f32::exp(step(transitions, word == start, from, to, tags) + markov.arriving[row + to] - top);
            }
            sum_after[from] = top + f32::ln(sum);
            best_after[from] = best;
            markov.leaving[row + from] = sum_after[from];
            markov.choices[row + from] = choice;
        }
    }
}

#[cube]
fn forward(
    transitions: &Array<f32>,
    markov: &Markov,
    output: &mut Array<f32>,
    start: usize,
    end: usize,
    #[comptime] tags: usize,
) {
    // The probability of each tag, at the previous word and at the one at hand.
    let mut before = Array::<f32>::new(tags);
    let mut here = Array::<f32>::new(tags);
    #[unroll]
    for tag in 0..tags {
        before[tag] = select(tag == 0, 1.0, 0.0);
    }
    let mut previous = 0usize;
    let mut span_start = start;
    for word in start..end {
        for to in 0..tags {
            let mut sum = f32::new(0.0);
            #[unroll]
            for from in 0..tags {
                sum += before[from] * chance(transitions, markov, word, word == start, from, to, tags);
            }
            here[to] = sum;
        }
        let tag = markov.choices[word * tags + previous] as usize;
        if previous != 0 {
            // The open span is right only if it goes on, or ends, just as the best path does.
            let inside = previous + previous % 2;
            let goes_on = chance(transitions, markov, word, false, previous, inside, tags);
            output[2 * span_start + 1] *= select(tag == inside, goes_on, 1.0 - goes_on);
        }
        let begins = tag % 2 == 1;
        output[2 * word] = f32::cast_from(tag);
        output[2 * word + 1] = select(begins, here[tag], 0.0);
        span_start = select(begins, word, span_start);
        previous = tag;
        #[unroll]
        for tag in 0..tags {
            before[tag] = here[tag];
        }
    }
}

/// The probability that `word` has the tag `to`, given that the word before it has `from`.
#[cube]
fn chance(
    transitions: &Array<f32>,
    markov: &Markov,
    word: usize,
    is_first: bool,
    from: usize,
    to: usize,
    #[comptime] tags: usize,
) -> f32 {
    f32::exp(
        step(transitions, is_first, from, to, tags) + markov.arriving[word * tags + to]
            - markov.leaving[word * tags + from],
    )
}

#[cube]
fn step(transitions: &Array<f32>, is_first: bool, from: usize, to: usize, #[comptime] tags: usize) -> f32 {
    let is_legal = to == 0 || to % 2 == 1 || from == to || from + 1 == to;
    select(is_legal, transitions[select(is_first, tags, from) * tags + to], NEVER)
}
