//! Layer normalization, a workgroup for each row.

use burn_cubecl::CubeRuntime;
use cubecl::prelude::*;

use super::{Buffer, Four, THREADS, grid};

pub fn launch<R: CubeRuntime>(input: &Buffer<R>, gain: &Buffer<R>, bias: &Buffer<R>, epsilon: f32) -> Buffer<R> {
    let (output, (count, threads)) = (input.empty(input.rows, input.columns), grid(THREADS, input.rows));
    let [values, gain, bias, target] = [input, gain, bias, &output].map(Buffer::argument);
    let (client, fours) = (&input.tensor.client, input.columns / 4);
    // SAFETY: there is a workgroup for each row, and it keeps to that row's columns.
    unsafe { normalize::launch_unchecked(client, count, threads, values, gain, bias, target, fours, epsilon) };
    output
}

#[cube(launch_unchecked)]
fn normalize(
    input: &Array<Four<f32>>,
    gain: &Array<Four<f32>>,
    bias: &Array<Four<f32>>,
    output: &mut Array<Four<f32>>,
    fours: usize,
    epsilon: f32,
) {
    let row = CUBE_POS_Y as usize * fours;
    let thread = UNIT_POS_X as usize;
    let (mean, factor) = standardizer(input, fours, epsilon);
    for four in range_stepped(thread, fours, THREADS) {
        output[row + four] = (input[row + four] - mean) * factor * gain[four] + bias[four];
    }
}

/// The gradient by the input, and what each of its values adds to that by the gain.
#[cfg(feature = "train")]
pub fn gradients<R: CubeRuntime>(
    input: &Buffer<R>,
    gain: &Buffer<R>,
    by_output: &Buffer<R>,
    epsilon: f32,
) -> [Buffer<R>; 2] {
    let (results, (count, threads)) =
        ([(); 2].map(|()| input.empty(input.rows, input.columns)), grid(THREADS, input.rows));
    let [values, gain, slopes, by_input, by_gain] =
        [input, gain, by_output, &results[0], &results[1]].map(Buffer::argument);
    let (client, fours) = (&input.tensor.client, input.columns / 4);
    // SAFETY: there is a workgroup for each row, and it keeps to that row's columns.
    unsafe {
        differentiate::launch_unchecked(
            client, count, threads, values, gain, slopes, by_input, by_gain, fours, epsilon,
        );
    }
    results
}

#[cfg(feature = "train")]
#[cube(launch_unchecked)]
fn differentiate(
    input: &Array<Four<f32>>,
    gain: &Array<Four<f32>>,
    by_output: &Array<Four<f32>>,
    by_input: &mut Array<Four<f32>>,
    by_gain: &mut Array<Four<f32>>,
    fours: usize,
    epsilon: f32,
) {
    let row = CUBE_POS_Y as usize * fours;
    let thread = UNIT_POS_X as usize;
    let (mean, factor) = standardizer(input, fours, epsilon);

    let mut along_mean = Four::<f32>::new(0.0);
    let mut along_row = Four::<f32>::new(0.0);
    for four in range_stepped(thread, fours, THREADS) {
        let share = by_output[row + four] * (input[row + four] - mean) * factor;
        by_gain[row + four] = share;
        along_mean += by_output[row + four] * gain[four];
        along_row += share * gain[four];
    }
    let columns = f32::cast_from(4 * fours);
    let shift = Four::<f32>::new(over_workgroup(along_mean) / columns);
    let stretch = Four::<f32>::new(over_workgroup(along_row) / columns) * factor;
    for four in range_stepped(thread, fours, THREADS) {
        let centred = input[row + four] - mean;
        by_input[row + four] = factor * (by_output[row + four] * gain[four] - shift - centred * stretch);
    }
}

/// The mean of the workgroup's row, and the factor that gives it variance 1.
#[cube]
fn standardizer(input: &Array<Four<f32>>, fours: usize, epsilon: f32) -> (Four<f32>, Four<f32>) {
    let row = CUBE_POS_Y as usize * fours;
    let thread = UNIT_POS_X as usize;
    let columns = f32::cast_from(4 * fours);

    let mut sum = Four::<f32>::new(0.0);
    for four in range_stepped(thread, fours, THREADS) {
        sum += input[row + four];
    }
    let mean = Four::<f32>::new(over_workgroup(sum) / columns);

    let mut squares = Four::<f32>::new(0.0);
    for four in range_stepped(thread, fours, THREADS) {
        let centred = input[row + four] - mean;
        squares += centred * centred;
    }
    (mean, Four::<f32>::new(1.0 / f32::sqrt(over_workgroup(squares) / columns + epsilon)))
}

/// The sum of every thread's four values.
#[cube]
fn over_workgroup(values: Four<f32>) -> f32 {
    let mut parts = SharedMemory::<f32>::new(THREADS);
    parts[UNIT_POS_X as usize] = values.dot(Vector::new(1.0));
    sync_cube();
    let mut sum = f32::new(0.0);
    for thread in 0..THREADS {
        sum += parts[thread];
    }
    // The next sum may be given the same memory.
    sync_cube();
    sum
}
