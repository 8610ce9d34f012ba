//! Packed weights as GPU kernels read them. They stay packed in the GPU's memory.

use burn::prelude::TensorData;
use burn::tensor::ops::{FloatTensorOps, IntTensorOps};
use burn_cubecl::tensor::CubeTensor;
use burn_cubecl::{BoolElement, CubeRuntime};
use cubecl::prelude::*;

use super::{Gpu, Variant};
use crate::kernels::{BLOCK, Packed};

/// The matrix transposed, so that neighbouring threads, which take neighbouring rows, read
/// neighbouring memory. It is padded with rows of zeros to a multiple of four.
#[derive(Clone)]
pub struct Words<R: CubeRuntime> {
    pub shape: [usize; 2],
    pub bits: usize,
    /// Of the product that it is for.
    pub variant: Variant,
    /// `[word of a row][row]`, a word being four bytes of codes. A block has `bits` words.
    pub codes: CubeTensor<R>,
    /// `[block][row]`: the block's multiplier times the row's scale.
    pub scales: CubeTensor<R>,
}

impl<R: CubeRuntime> Words<R> {
    pub fn new<Flag: BoolElement>(matrix: &Packed, variant: Variant, device: &R::Device) -> Self {
        let (bits, blocks) = (matrix.bits as usize, matrix.blocks_per_row());
        let (rows, words) = (matrix.shape[0], matrix.codes.as_chunks().0);
        let codes = transposed(rows, blocks * bits, |row, word| i32::from_le_bytes(words[row * blocks * bits + word]));
        let scale = |row: usize, block| f32::from(matrix.multiplier(row * blocks + block)) * matrix.scales[row];
        Self {
            shape: matrix.shape,
            bits,
            variant,
            codes: Gpu::<R, Flag>::int_from_data(codes, device),
            scales: Gpu::<R, Flag>::float_from_data(transposed(rows, blocks, scale), device),
        }
    }

    pub fn padded_rows(&self) -> usize {
        self.shape[0].next_multiple_of(4)
    }
}

fn transposed<T: burn::tensor::Element + Default>(
    rows: usize,
    columns: usize,
    value: impl Fn(usize, usize) -> T,
) -> TensorData {
    let padded = rows.next_multiple_of(4);
    let mut values = vec![T::default(); padded * columns];
    for (column, values) in values.chunks_exact_mut(padded).enumerate() {
        values[..rows].iter_mut().enumerate().for_each(|(row, slot)| *slot = value(row, column));
    }
    TensorData::new(values, [padded * columns])
}

/// The fours of values that a block has.
pub const FOURS: usize = BLOCK / 4;

/// The code in a byte of each word. At 4 bits, `half` 0 is the byte's low half and 1 its high one.
#[cube]
pub fn code<N: Size>(words: Vector<i32, N>, byte: usize, half: usize, bits: usize) -> Vector<f32, N> {
    let spare = 32 - i32::cast_from(bits);
    let at_top = words << Vector::new(spare - i32::cast_from(8 * byte + 4 * half));
    Vector::cast_from(at_top >> Vector::new(spare))
}
