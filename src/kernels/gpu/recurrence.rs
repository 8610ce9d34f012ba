//! A bidirectional LSTM in one launch: a workgroup takes one direction of one sequence through all its steps.

use burn_cubecl::CubeRuntime;
use cubecl::prelude::*;

use super::{Buffer, THREADS, grid};

/// A row of `ranges` is a sequence's start and end.
pub fn launch<R: CubeRuntime>(gates: &Buffer<R>, weight: &Buffer<R>, ranges: &Buffer<R>) -> Buffer<R> {
    let (client, units) = (&gates.tensor.client, weight.columns);
    let (output, (count, threads)) = (gates.empty(gates.rows, 2 * units), grid(2 * THREADS, ranges.rows));
    let [gates, weight, ranges, target] = [gates, weight, ranges, &output].map(Buffer::argument);
    // SAFETY: a workgroup keeps to its sequence's rows, and a thread to the units.
    unsafe {
        recur::launch_unchecked(client, count, threads, gates, weight, ranges, target, units, units.div_ceil(THREADS))
    };
    output
}

/// A thread has up to `per_thread` units.
#[cube(launch_unchecked)]
fn recur(
    gates: &Array<f32>,
    weight: &Array<f32>,
    ranges: &Array<i32>,
    output: &mut Array<f32>,
    units: usize,
    #[comptime] per_thread: usize,
) {
    let (thread, direction, sequence) = (UNIT_POS_X as usize, CUBE_POS_X as usize, CUBE_POS_Y as usize);
    let (start, end) = (ranges[2 * sequence] as usize, ranges[2 * sequence + 1] as usize);
    let mut before = SharedMemory::<f32>::new(comptime!(per_thread * THREADS));
    let mut cells = Array::<f32>::new(per_thread);
    let mut outputs = Array::<f32>::new(per_thread);
    for own in 0..per_thread {
        cells[own] = 0.0;
        outputs[own] = 0.0;
    }
    for step in 0..end - start {
        for own in 0..per_thread {
            before[own * THREADS + thread] = outputs[own];
        }
        sync_cube();
        let row = select(direction == 0, start + step, end - 1 - step);
        for own in 0..per_thread {
            let unit = own * THREADS + thread;
            if unit < units {
                let first = 4 * units * direction + unit;
                let mut sums = Array::<f32>::new(4usize);
                #[unroll]
                for gate in 0..4usize {
                    sums[gate] = gates[row * 8 * units + first + gate * units];
                }
                for other in 0..units {
                    #[unroll]
                    for gate in 0..4usize {
                        sums[gate] += weight[(first + gate * units) * units + other] * before[other];
                    }
                }
                cells[own] = sigmoid(sums[1]) * cells[own] + sigmoid(sums[0]) * squash(sums[2]);
                outputs[own] = sigmoid(sums[3]) * squash(cells[own]);
                output[(2 * row + direction) * units + unit] = outputs[own];
            }
        }
        sync_cube();
    }
}

/// WebGPU leaves an overflow's result open, so the exponent is bounded.
#[cube]
fn sigmoid(x: f32) -> f32 {
    1.0 / (1.0 + f32::exp(f32::min(-x, 40.0)))
}

/// tanh, which some drivers get wrong for large arguments.
#[cube]
fn squash(x: f32) -> f32 {
    2.0 * sigmoid(2.0 * x) - 1.0
}
