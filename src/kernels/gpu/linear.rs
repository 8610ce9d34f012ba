//! The matrix product with its bias, and a GELU or a residual, in each of its variants.

use burn_cubecl::CubeRuntime;
use cubecl::prelude::*;

use super::words::Words;
use super::{Buffer, Variant, grid, packed_dot, tiled};

pub struct Linear<R: CubeRuntime> {
    pub input: Buffer<R>,
    pub bias: Buffer<R>,
    pub gelu: bool,
    pub residual: Option<Buffer<R>>,
}

impl<R: CubeRuntime> Linear<R> {
    pub fn with_floats(self, weight: &Buffer<R>) -> Buffer<R> {
        #[cfg(all(feature = "train", feature = "cuda"))]
        if let Some(sums) = super::training::on_tensor_cores(&self.input, weight) {
            return self.finish(sums);
        }
        tiled::times_floats(&self, weight)
    }

    pub fn with_packed(self, weight: &Words<R>) -> Buffer<R> {
        match weight.variant {
            Variant::F32 => tiled::times_packed::<f32, R>(&self, weight),
            Variant::F16 => tiled::times_packed::<half::f16, R>(&self, weight),
            Variant::PackedDot => self.finish(packed_dot::product(&self.input, weight)),
            #[cfg(all(feature = "train", feature = "cuda"))]
            Variant::TensorCores => match super::training::packed_on_tensor_cores(&self.input, weight) {
                Some(sums) => self.finish(sums),
                None => tiled::times_packed::<f32, R>(&self, weight),
            },
        }
    }

    pub fn ending(&self) -> EndingLaunch<R> {
        let residual = self.input.or_unused(self.residual.clone()).argument();
        let (gelu, adds) = (self.gelu.into(), self.residual.is_some().into());
        EndingLaunch::new(self.bias.argument(), residual, self.input.rows, self.bias.columns, gelu, adds)
    }

    /// For a product that can't end by itself.
    fn finish(&self, sums: Buffer<R>) -> Buffer<R> {
        let (count, threads) = grid(sums.columns, sums.rows);
        // SAFETY: there is a row of workgroups for each row, and threads past its end do nothing.
        unsafe { finish::launch_unchecked(&sums.tensor.client, count, threads, self.ending(), sums.argument()) };
        sums
    }
}

/// The shape of the output, and what is done to each of its sums.
#[derive(CubeLaunch, CubeType)]
pub struct Ending {
    bias: Array<f32>,
    residual: Array<f32>,
    pub rows: usize,
    pub columns: usize,
    gelu: u32,
    adds: u32,
}

#[cube]
pub fn store(sum: f32, row: usize, column: usize, ending: &Ending, output: &mut Array<f32>) {
    if row < ending.rows && column < ending.columns {
        let place = row * ending.columns + column;
        let mut value = sum + ending.bias[column];
        if ending.adds == 1 {
            value += ending.residual[place];
        }
        if ending.gelu == 1 {
            value *= 0.5 + 0.5 * Erf::erf(value * std::f32::consts::FRAC_1_SQRT_2);
        }
        output[place] = value;
    }
}

#[cube(launch_unchecked)]
fn finish(ending: &Ending, sums: &mut Array<f32>) {
    let (row, column) = (CUBE_POS_Y as usize, ABSOLUTE_POS_X as usize);
    store(sums[row * ending.columns + column.min(ending.columns - 1)], row, column, ending, sums);
}
