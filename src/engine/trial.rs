//! One variant of the matrix product on a device: whether it is right, and how long it takes.

use web_time::{Duration, Instant};

use burn::prelude::*;

use crate::error::Result;
use crate::kernels::{BLOCK, Bits, Epilogue, Inference, Matrix, Packed, Purpose, Weight, indices};

/// Of the largest value. Rounding activations to bytes costs about a third of this.
const TOLERANCE: f32 = 0.03;

pub struct Trial<B: Inference> {
    input: Tensor<B, 2>,
    weight: Weight<B>,
    bias: Tensor<B, 2>,
    /// The last row of the product, worked out on the host.
    right: Vec<f32>,
}

impl<B: Inference> Trial<B> {
    /// With the same values in every run.
    pub fn new(variant: B::Variant, [rows, depth, columns]: [usize; 3], device: &B::Device) -> Self {
        let bytes =
            |count: usize| (1..=count as u64).map(|at| ((at * at).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 56) as u8);
        let blocks = columns * depth.div_ceil(BLOCK);
        let packed = Packed {
            shape: [columns, depth],
            bits: Bits::Four,
            codes: bytes(blocks * Bits::Four.block_bytes()).collect(),
            multipliers: bytes(blocks).map(|byte| (byte % 16) as i8 + 1).collect(),
            scales: vec![1e-3; columns],
        };
        let input = Matrix {
            shape: [rows, depth],
            values: bytes(rows * depth).map(|byte| (f32::from(byte) / 40.0).sin()).collect(),
        };
        let right = (0..columns).map(|column| {
            let mut weights = vec![0.0; depth];
            packed.add_row(column, &mut weights);
            weights.iter().zip(&input.values[(rows - 1) * depth..]).map(|(weight, value)| weight * value).sum()
        });
        Self {
            right: right.collect(),
            input: input.into_tensor(device),
            weight: Weight::Packed(B::load_packed(packed, Purpose::Product(variant), device)),
            bias: Matrix { shape: [1, columns], values: vec![0.0; columns] }.into_tensor(device),
        }
    }

    /// This also compiles its shaders.
    pub async fn is_right(&self) -> Result<bool> {
        let limit = TOLERANCE * self.right.iter().fold(0.0, |most, value| value.abs().max(most));
        Ok(self.run(1).await?.values.iter().zip(&self.right).all(|(found, right)| (found - right).abs() <= limit))
    }

    /// Of one product, from as many as take at least so long.
    pub async fn seconds(&self, least: Duration) -> Result<f64> {
        let (count, seconds) = time_at_least(least, async |count| self.run(count).await.map(|_| count)).await?;
        Ok(seconds / count as f64)
    }

    /// Only a row comes back, or that would be most of the time.
    async fn run(&self, count: usize) -> Result<Matrix> {
        let product = || B::project(self.input.clone(), &self.weight, self.bias.clone(), Epilogue::Nothing);
        (1..count).for_each(|_| drop(product()));
        let last = indices([self.input.dims()[0] - 1], &self.bias.device());
        Matrix::read(B::embed(&Weight::Float(product()), last, None)).await
    }
}

/// Gives `work` a count that grows until it takes long enough to be timed. Returns its last result, and the seconds.
pub async fn time_at_least<T>(least: Duration, work: impl AsyncFn(usize) -> Result<T>) -> Result<(T, f64)> {
    /// A device that does nothing would never take long enough.
    const MOST: usize = 1 << 26;

    let mut count = 1;
    loop {
        let started = Instant::now();
        let (result, time) = (work(count).await?, started.elapsed());
        if time >= least || count >= MOST {
            return Ok((result, time.as_secs_f64()));
        }
        count *= 4;
    }
}
