//! The matrix product `left · rightᵀ`.
//!
//! The left operand is encoded once. The right one is encoded or unpacked a panel at a time, into
//! a buffer that stays in cache while every row of the left passes over it.

use std::ops::Range;

use bytemuck::Zeroable;

use super::bytes::AddOutliers;
use super::format::{Floats, Format, Pairs, Row, UNITS};
use super::isa::{Isa, vectorized};
use super::threads::{self, Region};
use super::tile::{PANEL, TALLEST_TILE, Tile};
use super::view::View;

/// The rows of the left operand that one job encodes: a multiple of every tile's height.
const GROUP: usize = 48;

/// Up to [`PANEL`] rows of a right operand, ready to multiply.
#[derive(Default)]
pub struct Panel {
    lines: Vec<CacheLine>,
    /// What 1 stands for in each row.
    pub scales: Vec<f32>,
    scratch: Vec<f32>,
}

/// A vector load that straddles two cache lines costs double.
#[derive(Clone, Copy, bytemuck::Pod, Zeroable)]
#[repr(C, align(64))]
struct CacheLine([u32; 16]);

impl Panel {
    /// Room for `count` units of each row, laid out `[strip][unit][row of the strip]`.
    pub fn units(&mut self, count: usize) -> &mut [u32] {
        self.lines.resize(count * PANEL / 16, CacheLine([0; 16]));
        bytemuck::cast_slice_mut(&mut self.lines)
    }

    /// The unscaled products with a tile of these rows, laid out `[chunk][row]`.
    pub fn multiply<F: Format>(&self, isa: Isa, rows: &[Row], left: &[F::Chunk], sums: &mut TileSums) {
        let [_, width] = isa.tile_shape();
        let strips = bytemuck::cast_slice(&self.lines).chunks(left.len() / rows.len() * F::RIGHT_UNITS * width);
        for (first, strip) in (0..self.scales.len()).step_by(width).zip(strips) {
            let sums = &mut sums.as_flattened_mut()[first..];
            isa.with_lanes(Tile::<F> { rows: rows.len(), left, strip, sums });
            if F::HAS_OUTLIERS {
                isa.with_lanes(AddOutliers { isa, rows, strip, sums });
            }
        }
    }
}

pub type TileSums = [[f32; PANEL]; TALLEST_TILE];

/// A right operand that can be had in format `F`.
pub trait Right<F: Format>: Sync {
    fn fill(&self, isa: Isa, rows: Range<usize>, panel: &mut Panel);
}

impl Right<Pairs> for View<'_> {
    fn fill(&self, isa: Isa, rows: Range<usize>, panel: &mut Panel) {
        self.encode_right::<Pairs>(isa, rows, panel);
    }
}

impl Right<Floats> for View<'_> {
    fn fill(&self, isa: Isa, rows: Range<usize>, panel: &mut Panel) {
        if !self.transposed {
            return self.encode_right::<Floats>(isa, rows, panel);
        }
        // A strip's rows are neighbours in memory already.
        panel.scales = vec![1.0; rows.len()];
        let ([_, width], depth) = (isa.tile_shape(), self.columns.next_multiple_of(UNITS));
        for (first, strip) in rows.clone().step_by(width).zip(panel.units(depth).chunks_exact_mut(depth * width)) {
            let (strip, padding) = strip.split_at_mut(self.columns * width);
            padding.fill(0);
            let columns = first..rows.end.min(first + width);
            for (units, values) in
                strip.chunks_exact_mut(width).zip(self.transpose().read(0..self.columns, &mut Vec::new()))
            {
                units.iter_mut().zip(&values[columns.clone()]).for_each(|(unit, value)| *unit = value.to_bits());
            }
        }
    }
}

impl View<'_> {
    fn encode_right<F: Format<Chunk = [u32; UNITS]>>(self, isa: Isa, rows: Range<usize>, panel: &mut Panel) {
        let ([_, width], chunks) = (isa.tile_shape(), self.columns.div_ceil(F::DEPTH));
        let (mut scratch, mut scales) = (std::mem::take(&mut panel.scratch), Vec::with_capacity(PANEL));
        let units = panel.units(chunks * UNITS);
        vectorized!(isa, {
            for (index, row) in self.read(rows, &mut scratch).enumerate() {
                let strip = &mut units[index / width * chunks * UNITS * width..];
                let row = F::encode_row(
                    row,
                    &mut Vec::new(),
                    #[inline(always)]
                    |chunk, encoded| {
                        let target = &mut strip[chunk * UNITS * width + index % width..];
                        for (unit, encoded) in encoded.into_iter().enumerate() {
                            target[unit * width] = encoded;
                        }
                    },
                );
                scales.push(row.scale);
            }
        });
        (panel.scratch, panel.scales) = (scratch, scales);
    }
}

/// Lays a left operand out `[tile][chunk][row of the tile]`.
pub fn encode_left<F: Format>(isa: Isa, left: View) -> (Vec<F::Chunk>, Vec<Row>) {
    let ([height, _], depth) = (isa.tile_shape(), left.columns.div_ceil(F::DEPTH));
    let (mut chunks, mut rows) = (vec![Zeroable::zeroed(); left.rows * depth], vec![Row::default(); left.rows]);
    let groups = chunks.chunks_mut(GROUP * depth).zip(rows.chunks_mut(GROUP)).enumerate();
    threads::each_with(groups, |(gathered, scratch), (group, (chunks, rows))| {
        vectorized!(isa, {
            let count = rows.len();
            for (index, row) in left.read(group * GROUP..group * GROUP + count, gathered).enumerate() {
                let top = index - index % height;
                let (tile, tall) = (&mut chunks[top * depth..], height.min(count - top));
                rows[index] = F::encode_row(
                    row,
                    scratch,
                    #[inline(always)]
                    |chunk, encoded| tile[chunk * tall + index - top] = encoded,
                );
            }
        });
    });
    (chunks, rows)
}

/// Writes the product to `out`. `finish` gets each part of a row, with its row and columns,
/// while that is still in cache.
pub fn multiply<F: Format>(
    isa: Isa,
    left: View,
    right: &impl Right<F>,
    out: Region,
    finish: impl Fn(&mut [f32], usize, Range<usize>) + Sync,
) {
    let ([height, _], depth) = (isa.tile_shape(), left.columns.div_ceil(F::DEPTH));
    let (chunks, rows) = encode_left::<F>(isa, left);
    threads::each_with(out.bands(PANEL), |panel: &mut Panel, (columns, mut out)| {
        right.fill(isa, columns.clone(), panel);
        let mut sums = TileSums::zeroed();
        for ((top, tile), rows) in (0..).step_by(height).zip(chunks.chunks(height * depth)).zip(rows.chunks(height)) {
            (top..top + rows.len()).for_each(|row| prefetch(out.row(row)));
            panel.multiply::<F>(isa, rows, tile, &mut sums);
            vectorized!(isa, {
                for ((row, sums), own) in (top..).zip(&sums).zip(rows) {
                    let values = out.row(row);
                    for ((value, sum), column_scale) in values.iter_mut().zip(sums).zip(&panel.scales) {
                        *value = sum * own.scale * column_scale;
                    }
                    finish(values, row, columns.clone());
                }
            });
        }
    });
}

/// A tile's rows of the output lie too far apart for the processor to see them coming.
#[inline(always)]
fn prefetch(_values: &[f32]) {
    #[cfg(target_arch = "x86_64")]
    for line in _values.chunks(16) {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        // SAFETY: every x86-64 processor has the instruction, and it changes nothing.
        unsafe { _mm_prefetch::<_MM_HINT_T0>(line.as_ptr().cast()) };
    }
}

/// The product and nothing more.
#[cfg(feature = "train")]
pub fn product<'a, F: Format>(isa: Isa, left: View, right: View<'a>, out: Region)
where
    View<'a>: Right<F>,
{
    multiply::<F>(isa, left, &right, out, |_, _, _| {});
}
