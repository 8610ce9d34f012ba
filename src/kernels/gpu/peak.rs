//! Multiplications with nothing to load: the limit of any matrix product.

use burn_cubecl::CubeRuntime;
use cubecl::features::MmaConfig;
use cubecl::prelude::*;
use half::f16;

use super::tiled::zeros;
use super::{Buffer, Four};

const WORKGROUPS: usize = 2048;
const THREADS: usize = 256;

/// Enough sums at once to hide each one's latency.
const SUMS: usize = 4;

/// The side of a tensor core's square.
const SIDE: usize = 16;

/// Gives the instruction's name, the count of products, and a result to wait for.
pub fn spin<R: CubeRuntime>(any: &Buffer<R>, steps: usize) -> (&'static str, f64, Buffer<R>) {
    let (client, output) = (&any.tensor.client, any.empty(THREADS, 4));
    let (count, threads) = (CubeCount::Static(WORKGROUPS as u32, 1, 1), CubeDim::new_1d(THREADS as u32));
    let [narrow, wide] =
        [f16::as_type_native_unchecked(), f32::as_type_native_unchecked()].map(|kind| kind.storage_type());
    let squares =
        MmaConfig { a_type: narrow, b_type: narrow, cd_type: wide, m: SIDE as u32, n: SIDE as u32, k: SIDE as u32 };
    let has_tensor_cores = client.features().matmul.cmma.contains(&squares);
    // SAFETY: both kernels write only the first 4 × `THREADS` floats, and every workgroup the same ones.
    let (name, per_step) = unsafe {
        if has_tensor_cores {
            on_tensor_cores::launch_unchecked(client, count, threads, output.argument(), steps, 0.0);
            ("tensor cores in f16", THREADS / client.properties().hardware.plane_size_max as usize * SIDE.pow(3))
        } else {
            in_floats::launch_unchecked(client, count, threads, output.argument(), steps, 0.5);
            ("f32", THREADS * 4)
        }
    };
    (name, (WORKGROUPS * SUMS * per_step) as f64 * steps as f64, output)
}

#[cube(launch_unchecked)]
fn in_floats(output: &mut Array<Four<f32>>, steps: usize, factor: f32) {
    let mut sums = zeros::<f32>(SUMS);
    let mut distinct = Four::<f32>::empty();
    #[unroll]
    for lane in 0..4usize {
        distinct[lane] = f32::cast_from(UNIT_POS_X as usize + lane);
    }
    #[unroll]
    for index in 0..SUMS {
        sums[index] = distinct * Vector::new(f32::cast_from(index + 1));
    }
    for _ in 0..steps {
        #[unroll]
        for index in 0..SUMS {
            sums[index] = fma(sums[index], Vector::new(factor), distinct);
        }
    }
    output[UNIT_POS_X as usize] = sums[0] + sums[1] + sums[2] + sums[3];
}

#[cube(launch_unchecked)]
fn on_tensor_cores(output: &mut Array<f32>, steps: usize, factor: f32) {
    let value = f16::cast_from(factor);
    let a =
        cmma::Matrix::<f16>::from_value(cmma::MatrixIdent::A, SIDE, SIDE, SIDE, cmma::MatrixLayout::RowMajor, value);
    let b =
        cmma::Matrix::<f16>::from_value(cmma::MatrixIdent::B, SIDE, SIDE, SIDE, cmma::MatrixLayout::ColMajor, value);
    let mut sums = Sequence::<cmma::Matrix<f32>>::new();
    #[unroll]
    for index in 0..SUMS {
        sums.push(cmma::Matrix::<f32>::from_value(
            cmma::MatrixIdent::Accumulator,
            SIDE,
            SIDE,
            SIDE,
            cmma::MatrixLayout::Undefined,
            f32::cast_from(index),
        ));
    }
    for _ in 0..steps {
        #[unroll]
        for index in 0..SUMS {
            cmma::execute::<f16, f16, f32, f32>(&a, &b, &sums[index], &sums[index]);
        }
    }
    #[unroll]
    for index in 0..SUMS {
        let mut square = output.slice_mut(index * SIDE * SIDE, (index + 1) * SIDE * SIDE);
        cmma::store(&mut square, &sums[index], SIDE as u32, cmma::MatrixLayout::RowMajor);
    }
}
