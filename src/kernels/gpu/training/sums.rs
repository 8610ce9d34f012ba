//! Sums over rows. Each is taken in parts side by side, and in a fixed order: there are no atomics.

use burn_cubecl::CubeRuntime;
use cubecl::prelude::*;

use super::line;
use crate::kernels::gpu::{Buffer, Four};

/// One thread adds up this many rows before it pays to share them out.
const SERIAL_ROWS: usize = 64;

/// How many groups of threads share out the ids of a table.
const OWNERS: usize = 256;

pub fn of_columns<R: CubeRuntime>(matrix: &Buffer<R>) -> Buffer<R> {
    let parts = if matrix.rows > SERIAL_ROWS { matrix.rows.isqrt() } else { 1 };
    let sums = in_parts(matrix, parts);
    if parts > 1 { in_parts(&sums, 1) } else { sums }
}

/// Row `i` is the sum of the rows whose number is `i` modulo `parts`.
fn in_parts<R: CubeRuntime>(matrix: &Buffer<R>, parts: usize) -> Buffer<R> {
    let (sums, client) = (matrix.empty(parts, matrix.columns), &matrix.tensor.client);
    let ((groups, threads), all, count) =
        (line(parts * matrix.columns), matrix.rows * matrix.columns, parts * matrix.columns);
    // SAFETY: `all` and `count` are the sizes of the two buffers, and the kernel keeps below them.
    unsafe { fold::launch_unchecked(client, groups, threads, matrix.argument(), sums.argument(), all, count) };
    sums
}

/// A table whose row `id` is the sum of the rows that have that id.
pub fn by_id<R: CubeRuntime>(matrix: &Buffer<R>, ids: &Buffer<R>, table_rows: usize) -> Buffer<R> {
    // A short table has too few ids to share out, so parts of the rows are added to copies of it.
    let (copies, owners) = ((matrix.rows / table_rows).clamp(1, SERIAL_ROWS), table_rows.min(OWNERS));
    let (tables, fours) = (matrix.empty(copies, table_rows * matrix.columns), matrix.columns / 4);
    let (groups, threads) = line(copies * owners * fours);
    let sizes = SharesLaunch::new(matrix.rows, table_rows, fours, copies, owners);
    let [values, ids, target] = [matrix, ids, &tables].map(Buffer::argument);
    // SAFETY: there is an id below `table_rows` for each row, and widths are multiples of 4.
    unsafe { scatter::launch_unchecked(&matrix.tensor.client, groups, threads, values, ids, target, sizes) };
    if copies > 1 { in_parts(&tables, 1) } else { tables }.reshaped(table_rows, matrix.columns)
}

#[cube(launch_unchecked)]
fn fold(values: &Array<f32>, sums: &mut Array<f32>, all: usize, count: usize) {
    if ABSOLUTE_POS < count {
        let mut sum = f32::new(0.0);
        for place in range_stepped(ABSOLUTE_POS, all, count) {
            sum += values[place];
        }
        sums[ABSOLUTE_POS] = sum;
    }
}

#[derive(CubeLaunch, CubeType)]
struct Shares {
    rows: usize,
    table_rows: usize,
    fours: usize,
    copies: usize,
    owners: usize,
}

/// A thread has four columns of one copy, in the rows whose id is its own modulo `owners`.
#[cube(launch_unchecked)]
fn scatter(values: &Array<Four<f32>>, ids: &Array<u32>, tables: &mut Array<Four<f32>>, shares: &Shares) {
    let four = ABSOLUTE_POS % shares.fours;
    let owner = ABSOLUTE_POS / shares.fours % shares.owners;
    let copy = ABSOLUTE_POS / shares.fours / shares.owners;
    if copy < shares.copies {
        let start = copy * shares.table_rows * shares.fours + four;
        for id in range_stepped(owner, shares.table_rows, shares.owners) {
            tables[start + id * shares.fours] = Vector::new(0.0);
        }
        for row in range_stepped(copy, shares.rows, shares.copies) {
            let id = ids[row] as usize;
            // There are either as many owners as ids or `OWNERS`, and a constant is cheaper to divide by.
            if id % OWNERS == owner {
                tables[start + id * shares.fours] += values[row * shares.fours + four];
            }
        }
    }
}
