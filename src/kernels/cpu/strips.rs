//! Packed weights in the order that the product reads them. They stay packed in memory.

use std::ops::Range;

use super::bytes::Bytes;
use super::format::{Pairs, QUADS, Quads, UNITS};
use super::isa::{Isa, vectorized};
use super::product::{Panel, Right};
use crate::kernels::packed::{BLOCK, Bits, Packed};

/// The matrix cut into strips of a tile's width. Within a strip, rows are interleaved.
pub struct Strips {
    pub isa: Isa,
    shape: [usize; 2],
    pub bits: Bits,
    /// `[strip][word of a row][row]`, a word being four bytes of codes.
    words: Vec<u32>,
    /// `[strip][block][row]`, each twice over, to match the halves of a word.
    multipliers: Vec<[i16; 2]>,
    scales: Vec<f32>,
}

/// The words and the multipliers of one block of a strip.
type Block<'a> = (&'a [u32], &'a [[i16; 2]]);

impl Strips {
    pub fn new(isa: Isa, matrix: &Packed) -> Self {
        let ([_, width], blocks) = (isa.tile_shape(), matrix.blocks_per_row());
        let (rows, row_words) = (matrix.shape[0], blocks * matrix.bits.block_bytes() / 4);
        let words = interleaved(matrix.codes.as_chunks().0, row_words, width, u32::from_le_bytes);
        let multipliers = match matrix.bits {
            Bits::Four => interleaved(&matrix.multipliers, blocks, width, |multiplier| [multiplier.into(); 2]),
            Bits::Eight => vec![[1; 2]; rows.next_multiple_of(width) * blocks],
        };
        Self { isa, shape: matrix.shape, bits: matrix.bits, words, multipliers, scales: matrix.scales.clone() }
    }

    /// Gives a panel these rows' scales. Then, for each block of each of their strips: its place
    /// in the panel, of `units` for each row, and its words and multipliers.
    #[inline(always)]
    fn blocks<'a>(
        &'a self,
        rows: Range<usize>,
        panel: &'a mut Panel,
        units: usize,
    ) -> impl Iterator<Item = (&'a mut [u32], Block<'a>)> {
        self.scales[rows.clone()].clone_into(&mut panel.scales);
        let ([_, width], blocks) = (self.isa.tile_shape(), self.shape[1].div_ceil(BLOCK));
        let block_words = self.bits.block_bytes() / 4;
        let words = self.words[rows.start * blocks * block_words..].chunks_exact(block_words * width);
        let multipliers = self.multipliers[rows.start * blocks..].chunks_exact(width);
        panel.units(blocks * units).chunks_exact_mut(units * width).zip(words.zip(multipliers))
    }
}

/// From rows of `count` items to `[strip][item][row]`. The last strip is filled up with zeros.
fn interleaved<A: Copy, B: Copy + Default>(
    items: &[A],
    count: usize,
    width: usize,
    convert: impl Fn(A) -> B,
) -> Vec<B> {
    let mut all = vec![B::default(); items.len().next_multiple_of(count * width)];
    for (strip, rows) in all.chunks_exact_mut(count * width).zip(items.chunks(count * width)) {
        for (row, items) in rows.chunks_exact(count).enumerate() {
            strip.chunks_exact_mut(width).zip(items).for_each(|(slots, &item)| slots[row] = convert(item));
        }
    }
    all
}

impl Right<Quads> for Strips {
    fn fill(&self, isa: Isa, rows: Range<usize>, panel: &mut Panel) {
        const NIBBLES: u32 = 0x0f0f_0f0f;
        vectorized!(isa, {
            for (units, (words, multipliers)) in self.blocks(rows, panel, QUADS + 1) {
                let (low, rest) = units.split_at_mut(words.len());
                let (high, last) = rest.split_at_mut(words.len());
                for ((low, high), word) in low.iter_mut().zip(high).zip(words) {
                    let plus_eight = word ^ 0x8888_8888;
                    (*low, *high) = (plus_eight & NIBBLES, plus_eight >> 4 & NIBBLES);
                }
                last.iter_mut().zip(multipliers).for_each(|(unit, &multiplier)| *unit = bytemuck::cast(multiplier));
            }
        });
    }
}

impl Right<Bytes> for Strips {
    fn fill(&self, isa: Isa, rows: Range<usize>, panel: &mut Panel) {
        let bias = i16::from_ne_bytes([isa.byte_bias(); 2]);
        vectorized!(isa, {
            for (units, (words, multipliers)) in self.blocks(rows, panel, QUADS) {
                let (words, multipliers): (&[i16], _) = (bytemuck::cast_slice(words), multipliers.as_flattened());
                let (low, high) = bytemuck::cast_slice_mut::<_, i16>(units).split_at_mut(words.len());
                let width = multipliers.len();
                for ((low, high), words) in
                    low.chunks_exact_mut(width).zip(high.chunks_exact_mut(width)).zip(words.chunks_exact(width))
                {
                    for (((low, high), codes), multiplier) in low.iter_mut().zip(high).zip(words).zip(multipliers) {
                        let weight = |field: u32| (codes << (12 - 4 * field) >> 12) * multiplier;
                        *low = (weight(0) & 0xff | weight(2) << 8) ^ bias;
                        *high = (weight(1) & 0xff | weight(3) << 8) ^ bias;
                    }
                }
            }
        });
    }
}

impl Right<Pairs> for Strips {
    fn fill(&self, isa: Isa, rows: Range<usize>, panel: &mut Panel) {
        vectorized!(isa, {
            for (units, (words, multipliers)) in self.blocks(rows, panel, UNITS) {
                let (units, words, multipliers) =
                    (bytemuck::cast_slice_mut(units), bytemuck::cast_slice(words), multipliers.as_flattened());
                match self.bits {
                    Bits::Four => unpack::<4>(units, words, multipliers, &[0, 8, 1, 9]),
                    Bits::Eight => unpack::<8>(units, words, multipliers, &[0, 1]),
                }
            }
        });
    }
}

/// Unpacks one block of a strip. Field `i` of both halves of word `w` makes unit `2w + order[i]`.
#[inline(always)]
fn unpack<const BITS: usize>(units: &mut [i16], words: &[i16], multipliers: &[i16], order: &[usize]) {
    let halves = multipliers.len();
    for word in 0..BITS {
        for (field, offset) in order.iter().enumerate() {
            let target = &mut units[(2 * word + offset) * halves..][..halves];
            for ((target, codes), multiplier) in
                target.iter_mut().zip(&words[word * halves..][..halves]).zip(multipliers)
            {
                *target = (codes << (16 - BITS * (field + 1)) >> (16 - BITS)) * multiplier;
            }
        }
    }
}
