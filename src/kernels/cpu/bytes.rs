//! Bytes times bytes, where one instruction sums those into 32 bits. A row has one scale, so nothing interrupts the sum.
//!
//! BERT has a few huge activations, under whose scale the rest would lose their digits. So the largest of each row are
//! set apart, and multiplied by themselves. With four in 768, scores are as exact as with a scale for every 32.

use super::format::{Format, QUADS, Row, to_bytes};
use super::isa::{Isa, Kernel};
use super::lanes::{Lanes, sum_of};
use super::math;
use super::tile::{PANEL, Sums, steps, vectors};
use crate::kernels::packed::BLOCK;

/// One quad is set apart for so many values of a row.
const VALUES_PER_OUTLIER: usize = 192;

/// On the right a unit is four weights, each its code times its multiplier, plus [`Isa::byte_bias`].
pub struct Bytes;

/// What a row's products lack.
#[derive(Clone, Default)]
pub struct Outliers {
    /// Each with its place in the row.
    quads: Vec<(usize, u32)>,
    /// Their scale, over that of the row.
    ratio: f32,
    /// Of all the row's values, in its scale.
    sum: f32,
}

impl Format for Bytes {
    const DEPTH: usize = BLOCK;
    const RIGHT_UNITS: usize = QUADS;
    const HAS_OUTLIERS: bool = true;
    type Chunk = [u32; QUADS];

    #[inline(always)]
    fn encode(values: &[f32], factor: f32) -> Self::Chunk {
        bytemuck::cast(to_bytes(values, factor))
    }

    #[inline(always)]
    fn encode_row(row: &[f32], scratch: &mut Vec<f32>, mut store: impl FnMut(usize, Self::Chunk)) -> Row {
        let padded = row.len().next_multiple_of(BLOCK);
        row.clone_into(scratch);
        scratch.resize(padded + padded / BLOCK, 0.0);
        let (values, tops) = scratch.split_at_mut(padded);
        let blocks = values.as_chunks_mut::<BLOCK>().0;
        for (top, block) in tops.iter_mut().zip(&*blocks) {
            *top = math::largest_magnitude(block);
        }

        let (coarse, count) = (step(math::largest_magnitude(tops)), row.len().div_ceil(VALUES_PER_OUTLIER));
        let (mut quads, mut apart) = (Vec::with_capacity(count), 0);
        for _ in 0..count {
            let block = place_of_largest(tops);
            let quad = place_of_largest(&blocks[block]) / 4;
            // What rounding leaves of them stays in the row.
            let bytes: [i8; 4] = std::array::from_fn(|byte| {
                let value = &mut blocks[block][4 * quad + byte];
                let rounded = math::round(*value / coarse);
                *value -= rounded * coarse;
                apart += rounded as i32;
                rounded as i8
            });
            quads.push((block * QUADS + quad, bytemuck::cast(bytes)));
            tops[block] = math::largest_magnitude(&blocks[block]);
        }

        let (scale, mut rest) = (step(math::largest_magnitude(tops)), 0);
        for (chunk, block) in blocks.iter().enumerate() {
            let encoded = Self::encode(block, 1.0 / scale);
            rest += sum_of(bytemuck::cast(encoded));
            store(chunk, encoded);
        }
        let ratio = coarse / scale;
        Row { scale, outliers: Outliers { quads, ratio, sum: rest as f32 + ratio * apart as f32 } }
    }

    #[inline(always)]
    unsafe fn accumulate<L: Lanes, const ROWS: usize, const VECTORS: usize>(
        sums: &mut Sums<L, ROWS, VECTORS>,
        left: &[Self::Chunk; ROWS],
        right: &[[L; VECTORS]],
    ) {
        // SAFETY: the processor has the instructions of `L`, as this method requires.
        unsafe { steps!(add_byte_products, sums, |row| left[row], right, QUADS) }
    }

    #[inline(always)]
    unsafe fn to_floats<L: Lanes>(sums: L) -> L {
        // SAFETY: the processor has the instructions of `L`, as this method requires.
        unsafe { sums.to_floats() }
    }
}

/// What 1 stands for in bytes that reach this far. A NaN passes through to the result.
#[inline(always)]
fn step(largest: f32) -> f32 {
    math::larger(largest, 1e-17) / 127.0
}

#[inline(always)]
fn place_of_largest(values: &[f32]) -> usize {
    // The place rides in the low bits, so that one maximum finds both. A row has at most 512 blocks.
    const PLACE: u32 = 0x1ff;
    let keys = values.iter().zip(0..).map(|(value, place)| value.abs().to_bits() & !PLACE | place);
    (keys.fold(0, u32::max) & PLACE) as usize
}

/// Completes the sums of a tile with one strip.
pub struct AddOutliers<'a> {
    pub isa: Isa,
    pub rows: &'a [Row],
    pub strip: &'a [u32],
    /// Its rows are a [`PANEL`] apart.
    pub sums: &'a mut [f32],
}

impl Kernel for AddOutliers<'_> {
    #[inline(always)]
    unsafe fn run<L: Lanes, const VECTORS: usize>(self) {
        let (strip, bias) = (vectors::<L, VECTORS>(self.strip), f32::from(self.isa.byte_bias()));
        for (Row { outliers, .. }, sums) in self.rows.iter().zip(self.sums.chunks_mut(PANEL)) {
            // SAFETY: the processor has the instructions of `L`, as this method requires. Loads and stores are of
            // `L::COUNT` lanes, in a slice of just that many floats.
            unsafe {
                let mut apart = [L::splat(0); VECTORS];
                for &(unit, quad) in &outliers.quads {
                    for (apart, right) in apart.iter_mut().zip(strip[unit]) {
                        *apart = apart.add_byte_products(L::splat(quad), right);
                    }
                }
                let [ratio, sum, bias] = [outliers.ratio, outliers.sum, -bias].map(f32::to_bits);
                for (apart, sums) in apart.into_iter().zip(sums.chunks_exact_mut(L::COUNT)) {
                    let sums = sums.as_mut_ptr().cast::<L>();
                    let whole = sums.read_unaligned().add_float_products(apart.to_floats(), L::splat(ratio));
                    sums.write_unaligned(whole.add_float_products(L::splat(sum), L::splat(bias)));
                }
            }
        }
    }
}
