//! From floats to a packed matrix, and back.

use super::cpu::math::{dot, round, sum};
use super::{BLOCK, Bits, Matrix, Packed};

/// How a weight's rounding error is made up for by the later weights of its row, so that the row's
/// product with likely inputs changes least. This is GPTQ (arXiv 2210.17323), in the form that
/// arXiv 2307.13304 calls LDLQ.
pub struct Feedback(Matrix);

impl Feedback {
    /// Keeps the factors finite where the inputs span fewer dimensions than they have.
    const DAMPING: f32 = 0.01;

    /// `moments` is `XᵀX` for the inputs `X`. It is factored in place as `R·Rᵀ`, with `R` upper triangular.
    pub fn new(mut moments: Matrix) -> Self {
        let (size, values) = (moments.shape[0], &mut moments.values);
        let mean = values.iter().step_by(size + 1).sum::<f32>() / size as f32;
        let damping = (Self::DAMPING * mean).max(f32::MIN_POSITIVE);
        for at in (0..size).rev() {
            let (row, later) = values[at * size..].split_at_mut(size);
            for (column, other) in (at + 1..size).zip(later.chunks_exact(size)).rev() {
                row[column] = (row[column] - dot(&row[column + 1..], &other[column + 1..])) / other[column];
            }
            row[at] = (row[at] + damping - dot(&row[at + 1..], &row[at + 1..])).max(damping).sqrt();
        }
        let diagonal = Vec::from_iter(values.iter().step_by(size + 1).copied());
        for row in values.chunks_exact_mut(size) {
            row.iter_mut().zip(&diagonal).for_each(|(value, own)| *value /= own);
        }
        Self(moments)
    }

    fn pass_on(&self, column: usize, error: f32, targets: &mut [f32]) {
        let shares = &self.0.values[column * targets.len()..][column + 1..];
        targets[column + 1..].iter_mut().zip(shares).for_each(|(target, share)| *target += error * share);
    }
}

impl Packed {
    /// Without `feedback`, each weight is rounded to the nearest value.
    pub fn quantize(matrix: &Matrix, bits: Bits, feedback: Option<&Feedback>) -> Self {
        let mut packed =
            Self { shape: matrix.shape, bits, codes: Vec::new(), multipliers: Vec::new(), scales: Vec::new() };
        matrix.rows().for_each(|row| packed.push_row(row, feedback));
        packed
    }

    fn push_row(&mut self, row: &[f32], feedback: Option<&Feedback>) {
        let scale = row.iter().fold(f32::MIN_POSITIVE, |most, value| most.max(value.abs())) / 127.0;
        self.scales.push(scale);
        let mut targets = Vec::from_iter(row.iter().map(|value| value / scale));
        for start in (0..row.len()).step_by(BLOCK) {
            let (columns, mut codes) = (start..row.len().min(start + BLOCK), [0; BLOCK]);
            let multiplier = if self.bits == Bits::Four { best_multiplier(&targets[columns.clone()]) } else { 1 };
            for (column, stored) in columns.zip(&mut codes) {
                let code = nearest_code(targets[column], multiplier.into(), self.bits);
                *stored = code as i8 as u8;
                if let Some(feedback) = feedback {
                    feedback.pass_on(column, row[column] / scale - code * f32::from(multiplier), &mut targets);
                }
            }
            self.push_block(codes, multiplier);
        }
    }

    fn push_block(&mut self, codes: [u8; BLOCK], multiplier: i8) {
        if self.bits == Bits::Eight {
            return self.codes.extend(codes);
        }
        let (low, high) = codes.split_at(BLOCK / 2);
        self.codes.extend(low.iter().zip(high).map(|(low, high)| low & 0xf | high << 4));
        self.multipliers.push(multiplier);
    }

    pub fn unpack(&self) -> Matrix {
        let mut matrix = Matrix::zeros(self.shape);
        matrix.values.chunks_exact_mut(self.shape[1]).enumerate().for_each(|(row, out)| self.add_row(row, out));
        matrix
    }
}

#[inline(always)]
fn nearest_code(value: f32, multiplier: f32, bits: Bits) -> f32 {
    let (least, most) = if bits == Bits::Four { (-8.0, 7.0) } else { (-127.0, 127.0) };
    round((value / multiplier).clamp(least, most))
}

fn best_multiplier(block: &[f32]) -> i8 {
    let error = |multiplier: f32| {
        sum(block, |value| (value - nearest_code(value, multiplier, Bits::Four) * multiplier).powi(2))
    };
    let tried = Packed::MULTIPLIERS.filter(|&multiplier| multiplier != 0).map(|own| (error(own.into()), own));
    tried.min_by(|one, other| one.0.total_cmp(&other.0)).expect("the range is not empty").1
}
