//! The number formats that a matrix product multiplies.
//!
//! Operands are cut into 32-bit units: one float, a pair of 16-bit integers, or a quad of bytes.
//! In each case a unit of the left operand is broadcast, and multiplied with a vector of the right's.

use super::bytes::Outliers;
use super::lanes::{Lanes, sum_of};
use super::math;
use super::tile::{Sums, steps};
use crate::kernels::packed::BLOCK;

/// The units in a chunk of floats or of pairs.
pub const UNITS: usize = 16;

/// What is known of an encoded row besides its chunks.
#[derive(Clone, Default)]
pub struct Row {
    /// What 1 stands for.
    pub scale: f32,
    pub outliers: Outliers,
}

pub trait Format {
    /// The values of a row that lie together, in one chunk.
    const DEPTH: usize;
    /// The units in a chunk of the right operand.
    const RIGHT_UNITS: usize = UNITS;
    const HAS_OUTLIERS: bool = false;
    type Chunk: bytemuck::Pod + Send + Sync;

    /// What 1 stands for when this row is encoded.
    #[inline(always)]
    fn scale(_row: &[f32]) -> f32 {
        1.0
    }

    /// Encodes [`Self::DEPTH`] values, each times `factor`.
    fn encode(values: &[f32], factor: f32) -> Self::Chunk;

    /// Gives each chunk of a row to `store`.
    #[inline(always)]
    fn encode_row(row: &[f32], _scratch: &mut Vec<f32>, mut store: impl FnMut(usize, Self::Chunk)) -> Row {
        let scale = Self::scale(row);
        let (whole, rest) = row.split_at(row.len() - row.len() % Self::DEPTH);
        for (chunk, values) in whole.chunks_exact(Self::DEPTH).enumerate() {
            store(chunk, Self::encode(values, 1.0 / scale));
        }
        if !rest.is_empty() {
            let mut padded = [0.0; 2 * UNITS];
            padded[..rest.len()].copy_from_slice(rest);
            store(whole.len() / Self::DEPTH, Self::encode(&padded, 1.0 / scale));
        }
        Row { scale, ..Row::default() }
    }

    /// Adds the products of one chunk of each row with one chunk of each column.
    ///
    /// # Safety
    /// The processor must have the instructions of `L`.
    unsafe fn accumulate<L: Lanes, const ROWS: usize, const VECTORS: usize>(
        sums: &mut Sums<L, ROWS, VECTORS>,
        left: &[Self::Chunk; ROWS],
        right: &[[L; VECTORS]],
    );

    /// # Safety
    /// The processor must have the instructions of `L`.
    #[inline(always)]
    unsafe fn to_floats<L: Lanes>(sums: L) -> L {
        sums
    }
}

/// Exact, for float weights and attention.
pub struct Floats;

impl Format for Floats {
    const DEPTH: usize = UNITS;
    type Chunk = [u32; UNITS];

    #[inline(always)]
    fn encode(values: &[f32], _: f32) -> Self::Chunk {
        std::array::from_fn(|unit| values[unit].to_bits())
    }

    #[inline(always)]
    unsafe fn accumulate<L: Lanes, const ROWS: usize, const VECTORS: usize>(
        sums: &mut Sums<L, ROWS, VECTORS>,
        left: &[Self::Chunk; ROWS],
        right: &[[L; VECTORS]],
    ) {
        // SAFETY: the processor has the instructions of `L`, as this method requires.
        unsafe { steps!(add_float_products, sums, |row| left[row], right, UNITS) }
    }
}

/// Twice as fast as floats, and more exact than bf16: for training, and for packed weights where
/// [`Quads`] won't do.
///
/// A row is scaled to a Euclidean length just under 2¹⁵. By Cauchy–Schwarz no dot product of two
/// rows can then overflow, however long they are.
pub struct Pairs;

impl Format for Pairs {
    const DEPTH: usize = 2 * UNITS;
    type Chunk = [u32; UNITS];

    #[inline(always)]
    fn scale(row: &[f32]) -> f32 {
        // The floor covers values whose squares underflow. A NaN passes through to the result.
        math::larger(math::sum(row, |value| value * value).sqrt(), 1e-17) / 32_000.0
    }

    /// Of each four values, the first pairs with the third: the order in which shifts unpack codes.
    #[inline(always)]
    fn encode(values: &[f32], factor: f32) -> Self::Chunk {
        let mut halves = [0; Self::DEPTH];
        for (halves, four) in halves.as_chunks_mut::<4>().0.iter_mut().zip(values[..Self::DEPTH].as_chunks::<4>().0) {
            for (half, index) in halves.iter_mut().zip([0, 2, 1, 3]) {
                *half = math::round_to_bits(four[index] * factor) as u16;
            }
        }
        bytemuck::cast(halves)
    }

    #[inline(always)]
    unsafe fn accumulate<L: Lanes, const ROWS: usize, const VECTORS: usize>(
        sums: &mut Sums<L, ROWS, VECTORS>,
        left: &[Self::Chunk; ROWS],
        right: &[[L; VECTORS]],
    ) {
        // SAFETY: the processor has the instructions of `L`, as this method requires.
        unsafe { steps!(add_pair_products, sums, |row| left[row], right, UNITS) }
    }

    #[inline(always)]
    unsafe fn to_floats<L: Lanes>(sums: L) -> L {
        // SAFETY: the processor has the instructions of `L`, as this method requires.
        unsafe { sums.to_floats() }
    }
}

/// Nearly twice as fast again, for 4-bit weights. Activations become bytes with a scale for each
/// block: BERT has a few huge ones, and under one scale for the row the rest would lose their digits.
///
/// On the right a chunk is a block's codes plus 8, since the instructions want one operand
/// unsigned, and then its multiplier. A block's sum is at most 32 × 8 × 127, which fits 16 bits.
pub struct Quads;

/// The units of a block of bytes.
pub const QUADS: usize = BLOCK / 4;

#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct Block {
    quads: [u32; QUADS],
    /// What takes the 8 off the codes again, as a 16-bit integer.
    offset: u32,
    scale: f32,
}

impl Format for Quads {
    const DEPTH: usize = BLOCK;
    const RIGHT_UNITS: usize = QUADS + 1;
    type Chunk = Block;

    #[inline(always)]
    fn encode(values: &[f32], _: f32) -> Block {
        let values = &values[..BLOCK];
        let largest = math::larger(math::largest_magnitude(values), 1e-17);
        let bytes = to_bytes(values, 127.0 / largest);
        Block { quads: bytemuck::cast(bytes), offset: (-8 * sum_of(bytes)) as u32 & 0xffff, scale: largest / 127.0 }
    }

    #[inline(always)]
    unsafe fn accumulate<L: Lanes, const ROWS: usize, const VECTORS: usize>(
        sums: &mut Sums<L, ROWS, VECTORS>,
        left: &[Block; ROWS],
        right: &[[L; VECTORS]],
    ) {
        // SAFETY: the processor has the instructions of `L`, as this method requires.
        unsafe {
            let mut integers = *sums;
            for row in 0..ROWS {
                integers[row] = [L::splat(left[row].offset); VECTORS];
            }
            steps!(add_quad_products, integers, |row| left[row].quads, right, QUADS);
            for row in 0..ROWS {
                let scale = L::splat(left[row].scale.to_bits());
                for vector in 0..VECTORS {
                    let block = integers[row][vector].times(right[QUADS][vector]).to_floats();
                    sums[row][vector] = sums[row][vector].add_float_products(block, scale);
                }
            }
        }
    }
}

#[inline(always)]
pub fn to_bytes(values: &[f32], factor: f32) -> [i8; BLOCK] {
    let mut bytes = [0; BLOCK];
    for (byte, value) in bytes.iter_mut().zip(&values[..BLOCK]) {
        *byte = math::round_to_bits(value * factor) as i8;
    }
    bytes
}
