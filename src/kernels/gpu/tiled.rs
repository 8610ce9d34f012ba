//! The matrix product in tiles of workgroup memory, in f32 or f16.
//!
//! A workgroup copies a stretch of its rows and unpacks one of its columns, so a value leaves global memory once for
//! each tile. In f16 only the sum over that stretch is narrow.

use burn_cubecl::CubeRuntime;
use cubecl::prelude::*;

use super::linear::{Ending, Linear, store};
use super::words::{FOURS, Words, code};
use super::{Buffer, Four};

/// A thread has `thread_rows` × 4 sums.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Tile {
    pub rows: usize,
    pub columns: usize,
    pub thread_rows: usize,
    /// So many threads share out the depth of each sum. It is 1, or `thread_rows`.
    pub slices: usize,
    /// The blocks of a stretch.
    blocks: usize,
}

pub const TILE_THREADS: usize = 128;

impl Tile {
    /// With this, 128 tokens and 768 outputs make 192 workgroups.
    const SMALL: Self = Self { rows: 16, columns: 32, thread_rows: 4, slices: 4, blocks: 2 };
    /// In f32 it takes all of the 16 kB that WebGPU promises.
    const LARGE: Self = Self { rows: 64, columns: 64, thread_rows: 8, slices: 1, blocks: 1 };

    /// The large one, if enough of those fill a large GPU.
    pub fn for_output(rows: usize, columns: usize) -> Self {
        if rows * columns >= LARGE_OUTPUT { Self::LARGE } else { Self::SMALL }
    }

    pub fn workgroups(self, rows: usize, columns: usize) -> CubeCount {
        CubeCount::Static(columns.div_ceil(self.columns) as u32, rows.div_ceil(self.rows) as u32, 1)
    }
}

/// From this many values on, an output has large tiles.
pub const LARGE_OUTPUT: usize = 192 * Tile::LARGE.rows * Tile::LARGE.columns;

pub fn times_packed<F: Float, R: CubeRuntime>(linear: &Linear<R>, weight: &Words<R>) -> Buffer<R> {
    let [codes, scales] = [&weight.codes, &weight.scales].map(|part| part.clone().into_array_arg());
    let tile = Tile::for_output(linear.input.rows, linear.bias.columns);
    launch::<F, R>(linear, WeightsLaunch::new(codes, scales, weight.bits), tile, true)
}

/// These are mostly a head's few outputs, for which a second shader would not pay.
pub fn times_floats<R: CubeRuntime>(linear: &Linear<R>, weight: &Buffer<R>) -> Buffer<R> {
    let weights = WeightsLaunch::new(weight.or_unused(None).argument(), weight.argument(), 32);
    launch::<f32, R>(linear, weights, Tile::SMALL, false)
}

fn launch<F: Float, R: CubeRuntime>(
    linear: &Linear<R>,
    weights: WeightsLaunch<R>,
    tile: Tile,
    is_packed: bool,
) -> Buffer<R> {
    let input = &linear.input;
    let output = input.empty(input.rows, linear.bias.columns);
    // SAFETY: the kernel clamps what it reads, and checks what it writes, by these buffers' shapes.
    unsafe {
        times::launch_unchecked::<F, R>(
            &input.tensor.client,
            tile.workgroups(output.rows, output.columns),
            CubeDim::new_1d(TILE_THREADS as u32),
            input.argument(),
            weights,
            linear.ending(),
            output.argument(),
            input.columns / 4,
            tile,
            is_packed,
        );
    }
    output
}

#[derive(CubeLaunch, CubeType)]
struct Weights {
    codes: Array<Four<i32>>,
    /// The scales of the codes, or else the whole matrix.
    floats: Array<Four<f32>>,
    bits: usize,
}

/// `depth` is in fours.
#[cube(launch_unchecked)]
fn times<F: Float>(
    input: &Array<Four<f32>>,
    weights: &Weights,
    ending: &Ending,
    output: &mut Array<f32>,
    depth: usize,
    #[comptime] tile: Tile,
    #[comptime] is_packed: bool,
) {
    let stretch = comptime!(tile.blocks * FOURS);
    let across = comptime!(tile.columns / 4);
    let per_slice = comptime!(TILE_THREADS / tile.slices);
    let thread = UNIT_POS_X as usize;
    let (slice, own_four, own_row) =
        (thread / per_slice, thread % across, thread % per_slice / across * tile.thread_rows);
    let (top, leftmost) = (CUBE_POS_Y as usize * tile.rows, CUBE_POS_X as usize * across);

    // `[row][four of the depth]`, and `[step of the depth][four of the columns]`.
    let mut left = SharedMemory::<Four<F>>::new(comptime!(tile.rows * stretch));
    let mut right = SharedMemory::<Four<F>>::new(comptime!(4 * stretch * across));
    let mut sums = zeros::<f32>(tile.thread_rows);
    for start in range_stepped(0, depth, stretch) {
        #[unroll]
        for round in 0..comptime!(tile.rows * stretch / TILE_THREADS) {
            let place = round * TILE_THREADS + thread;
            let (row, four) = ((top + place / stretch).min(ending.rows - 1), start + place % stretch);
            let inside = Four::<f32>::new(select(four < depth, 1.0, 0.0));
            left[place] = Vector::cast_from(input[row * depth + four.min(depth - 1)] * inside);
        }
        // There are as many threads as squares of 4 × 4 weights.
        let square = load(
            weights,
            (start + thread / across).min(depth - 1),
            leftmost + own_four,
            depth,
            ending.columns,
            is_packed,
        );
        #[unroll]
        for step in 0..4usize {
            right[(thread / across * 4 + step) * across + own_four] = Vector::cast_from(square[step]);
        }
        sync_cube();

        let mut partial = zeros::<F>(tile.thread_rows);
        for index in 0..comptime!(stretch / tile.slices) {
            let four = index * tile.slices + slice;
            let mut square = Array::<Four<F>>::new(4usize);
            #[unroll]
            for step in 0..4usize {
                square[step] = right[(4 * four + step) * across + own_four];
            }
            #[unroll]
            for row in 0..tile.thread_rows {
                let inputs = left[(own_row + row) * stretch + four];
                #[unroll]
                for step in 0..4usize {
                    partial[row] += Vector::new(inputs[step]) * square[step];
                }
            }
        }
        #[unroll]
        for row in 0..tile.thread_rows {
            sums[row] += Vector::cast_from(partial[row]);
        }
        sync_cube();
    }

    if comptime!(tile.slices == 1) {
        #[unroll]
        for row in 0..tile.thread_rows {
            store_four(sums[row], top + own_row + row, leftmost + own_four, ending, output);
        }
    } else {
        store_four(join_slices(&sums, tile), top + own_row + slice, leftmost + own_four, ending, output);
    }
}

/// Four steps of the depth, each for four columns.
#[cube]
fn load(
    weights: &Weights,
    four: usize,
    column_four: usize,
    depth: usize,
    columns: usize,
    #[comptime] is_packed: bool,
) -> Array<Four<f32>> {
    let mut square = Array::<Four<f32>>::new(4usize);
    if comptime!(is_packed) {
        let (across, block, part) = (columns.div_ceil(4), four / FOURS, four % FOURS);
        let own = column_four.min(across - 1);
        let words = weights.codes[(block * weights.bits + part % weights.bits) * across + own];
        let scale = weights.floats[block * across + own];
        #[unroll]
        for step in 0..4usize {
            square[step] = code(words, step, part / weights.bits, weights.bits) * scale;
        }
    } else {
        let mut along = Array::<Four<f32>>::new(4usize);
        #[unroll]
        for column in 0..4usize {
            along[column] = weights.floats[(4 * column_four + column).min(columns - 1) * depth + four];
        }
        #[unroll]
        for step in 0..4usize {
            let mut values = Four::<f32>::empty();
            #[unroll]
            for column in 0..4usize {
                let own = along[column];
                values[column] = own[step];
            }
            square[step] = values;
        }
    }
    square
}

/// Each slice gets one row, summed over all slices.
#[cube]
fn join_slices(sums: &Array<Four<f32>>, #[comptime] tile: Tile) -> Four<f32> {
    let (thread, per_slice) = (UNIT_POS_X as usize, comptime!(TILE_THREADS / tile.slices));
    let mut parts = SharedMemory::<Four<f32>>::new(TILE_THREADS);
    let mut whole = Four::<f32>::new(0.0);
    #[unroll]
    for row in 0..tile.slices {
        parts[thread] = sums[row];
        sync_cube();
        if thread / per_slice == row {
            #[unroll]
            for slice in 0..tile.slices {
                whole += parts[slice * per_slice + thread % per_slice];
            }
        }
        sync_cube();
    }
    whole
}

#[cube]
pub fn zeros<F: Float>(#[comptime] count: usize) -> Array<Four<F>> {
    let mut sums = Array::<Four<F>>::new(count);
    #[unroll]
    for index in 0..count {
        sums[index] = Vector::new(F::new(0.0));
    }
    sums
}

#[cube]
fn store_four(sums: Four<f32>, row: usize, column_four: usize, ending: &Ending, output: &mut Array<f32>) {
    for index in 0..4usize {
        // CUDA can't index a vector by a run-time value.
        let sum = select(index < 2, select(index == 0, sums[0], sums[1]), select(index == 2, sums[2], sums[3]));
        store(sum, row, 4 * column_four + index, ending, output);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_passage_fills_a_large_gpu_whatever_the_layer() {
        for columns in [768, 2304, 3072] {
            let CubeCount::Static(across, down, _) = Tile::for_output(128, columns).workgroups(128, columns) else {
                panic!()
            };
            assert!(across * down >= 128);
        }
    }
}
