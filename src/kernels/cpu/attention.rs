//! Self-attention, one job for each head of each sequence.

use std::ops::Range;

use bytemuck::Zeroable;

use super::format::{Floats, UNITS};
use super::isa::{Isa, vectorized};
use super::math;
use super::product::{Panel, Right, TileSums, encode_left};
use super::threads::{self, Region};
use super::tile::{PANEL, TALLEST_TILE};
use super::view::View;

/// A batch's queries, keys and values.
#[derive(Clone, Copy)]
pub struct Attention<'a> {
    pub isa: Isa,
    pub qkv: &'a [f32],
    /// Of the output: a third of a row of `qkv`.
    pub width: usize,
    pub heads: usize,
    pub sequences: &'a [Range<usize>],
}

impl Attention<'_> {
    pub fn forward(self) -> Vec<f32> {
        let mut context = vec![0.0; self.qkv.len() / 3];
        let jobs = self
            .by_sequence(&mut context, self.width)
            .flat_map(|(rows, region)| region.bands(self.head_width()).map(move |(columns, out)| (rows, columns, out)));
        threads::each_with(jobs, |scratch: &mut Scratch, (rows, columns, out)| {
            scratch.attend(self.isa, self.head(rows, &columns), self.scale(), out);
        });
        context
    }

    pub fn head_width(&self) -> usize {
        self.width / self.heads
    }

    pub fn scale(&self) -> f32 {
        1.0 / (self.head_width() as f32).sqrt()
    }

    pub fn by_sequence<'o>(
        &self,
        mut out: &'o mut [f32],
        columns: usize,
    ) -> impl Iterator<Item = (&Range<usize>, Region<'o>)> {
        self.sequences.iter().map(move |rows| {
            let part = out.split_off_mut(..rows.len() * columns).expect("the sequences cover the batch");
            (rows, Region::new(part, columns))
        })
    }

    /// The queries, keys and values of one head.
    pub fn head(&self, rows: &Range<usize>, columns: &Range<usize>) -> [View<'_>; 3] {
        let stride = 3 * self.width;
        let sequence = &self.qkv[rows.start * stride..rows.end * stride];
        [0, self.width, 2 * self.width]
            .map(|part| View::band(sequence, stride, part + columns.start..part + columns.end))
    }
}

/// What one head works in.
#[derive(Default)]
struct Scratch {
    keys: Vec<Panel>,
    values: Vec<Panel>,
    scores: Vec<TileSums>,
    /// `[chunk][row]`, as a left operand.
    weights: Vec<[f32; UNITS]>,
}

impl Scratch {
    /// A few queries at a time go all the way, so their weights never leave the first cache.
    fn attend(&mut self, isa: Isa, [query, key, value]: [View; 3], scale: f32, mut out: Region) {
        fill_panels(isa, key, &mut self.keys);
        fill_panels(isa, value.transpose(), &mut self.values);
        self.scores.resize(self.keys.len(), TileSums::zeroed());
        let ([height, _], depth) = (isa.tile_shape(), query.columns.div_ceil(UNITS));
        let ((queries, all), mut sums) = (encode_left::<Floats>(isa, query), TileSums::zeroed());

        for (top, tile) in (0..).step_by(height).zip(queries.chunks(height * depth)) {
            let (rows, mut shares) = (tile.len() / depth, [0.0; TALLEST_TILE]);
            let own = &all[top..top + rows];
            for (keys, scores) in self.keys.iter().zip(&mut self.scores) {
                keys.multiply::<Floats>(isa, own, tile, scores);
            }
            self.weights.resize(key.rows.div_ceil(UNITS) * rows, [0.0; UNITS]);
            vectorized!(isa, {
                for (row, share) in shares[..rows].iter_mut().enumerate() {
                    *share = 1.0 / self.weigh(row, rows, key.rows, scale);
                }
            });
            for (first, values) in (0..).step_by(PANEL).zip(&self.values) {
                values.multiply::<Floats>(isa, own, bytemuck::cast_slice(&self.weights), &mut sums);
                vectorized!(isa, {
                    for ((row, sums), share) in (top..top + rows).zip(&sums).zip(shares) {
                        out.row(row)[first..].iter_mut().zip(sums).for_each(|(value, sum)| *value = sum * share);
                    }
                });
            }
        }
    }

    /// Turns one row's scores into weights, and gives their total.
    #[inline(always)]
    fn weigh(&mut self, row: usize, rows: usize, length: usize, scale: f32) -> f32 {
        let last = (length - 1) / PANEL;
        self.scores[last][row][length - last * PANEL..].fill(f32::MIN);
        let scores = || {
            let panels = self.scores.iter().map(|panel| panel[row].as_chunks::<UNITS>().0);
            panels
                .zip((0..length).step_by(PANEL))
                .map(|(chunks, first)| &chunks[..(length - first).min(PANEL).div_ceil(UNITS)])
        };

        let mut tops = [f32::MIN; UNITS];
        for chunks in scores() {
            for chunk in chunks {
                tops = std::array::from_fn(|lane| math::larger(tops[lane], chunk[lane]));
            }
        }
        let (top, factor, mut totals) =
            (math::in_halves(tops, math::larger), scale * std::f32::consts::LOG2_E, [0.0; UNITS]);
        let mut place = row;
        for chunks in scores() {
            for chunk in chunks {
                let mut weights = *chunk;
                for (weight, total) in weights.iter_mut().zip(&mut totals) {
                    *weight = math::exp2((*weight - top) * factor);
                    *total += *weight;
                }
                self.weights[place] = weights;
                place += rows;
            }
        }
        math::in_halves(totals, |a, b| a + b)
    }
}

fn fill_panels(isa: Isa, matrix: View, panels: &mut Vec<Panel>) {
    panels.resize_with(matrix.rows.div_ceil(PANEL), Panel::default);
    for (first, panel) in (0..).step_by(PANEL).zip(panels) {
        Right::<Floats>::fill(&matrix, isa, first..matrix.rows.min(first + PANEL), panel);
    }
}
