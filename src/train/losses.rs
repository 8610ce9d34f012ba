//! Losses, each as its value and a tensor that has its gradient.
//!
//! The host works out a loss's derivatives, and the tensor is a plain sum weighted with them. As
//! tensor calls, the CRF's recursion would take several launches for every word.

use burn::prelude::*;
use rayon::prelude::*;

use crate::error::Result;
use crate::kernels::Matrix;
use crate::kernels::crf::{Chain, Usage};

pub type Loss<B> = (f64, Tensor<B, 1>);

/// The sum over sequences of the cross-entropy between each one's target and the CRF's paths.
pub fn crf<B: Backend>(emissions: Tensor<B, 2>, transitions: Tensor<B, 2>, targets: &[Usage]) -> Result<Loss<B>> {
    let (scores, steps) = (read(&emissions)?, read(&transitions)?);
    let (mut by_emission, mut by_move, mut sum) = (Vec::new(), Matrix::zeros(steps.shape), 0.0);
    for target in targets {
        let emissions = &scores.values[by_emission.len()..][..target.emissions.len()];
        let (loss, slopes) = Chain { emissions, transitions: &steps.values, tags: scores.shape[1] }.loss(target);
        sum += loss;
        by_emission.extend(slopes.emissions);
        by_move.values.iter_mut().zip(slopes.transitions).for_each(|(sum, slope)| *sum += slope);
    }
    let by_emission = Matrix { values: by_emission, ..scores };
    Ok((sum, weighted_sum(emissions, by_emission) + weighted_sum(transitions, by_move)))
}

/// The sum over rows of the cross-entropy with a softmax. `targets` has the row, the column and the
/// probability of each right answer.
pub fn softmax<B: Backend>(
    logits: Tensor<B, 2>,
    targets: impl IntoIterator<Item = (usize, usize, f32)>,
) -> Result<Loss<B>> {
    let mut slopes = read(&logits)?;
    let loss = cross_entropy(&mut slopes, targets);
    Ok((loss, weighted_sum(logits, slopes)))
}

/// The sum of binary cross-entropies. A passage has a number of rows, of which the highest counts in
/// each column, and says whether each label holds.
pub fn sigmoid<'a, B: Backend>(
    logits: Tensor<B, 2>,
    passages: impl Iterator<Item = (usize, &'a [bool])>,
    positive_weights: &[f32],
) -> Result<Loss<B>> {
    let scores = read(&logits)?;
    let (mut slopes, width, mut start, mut sum) = (Matrix::zeros(scores.shape), scores.shape[1], 0, 0.0);
    for (rows, holds) in passages {
        for (label, &holds) in holds.iter().enumerate() {
            let places = (start..start + rows).map(|row| row * width + label);
            let top = places
                .max_by(|&one, &other| scores.values[one].total_cmp(&scores.values[other]))
                .expect("a passage has a row");
            let (sign, weight) = if holds { (-1.0, positive_weights[label]) } else { (1.0, 1.0) };
            let wrong = sign * scores.values[top];
            sum += f64::from(weight * softplus(wrong));
            slopes.values[top] = sign * weight / (1.0 + (-wrong).exp());
        }
        start += rows;
    }
    Ok((sum, weighted_sum(logits, slopes)))
}

/// The sum of binary cross-entropies, with a probability for each logit.
pub fn soft_sigmoid<B: Backend>(logits: Tensor<B, 2>, targets: impl Iterator<Item = f32>) -> Result<Loss<B>> {
    let (mut slopes, mut sum) = (read(&logits)?, 0.0);
    for (logit, target) in slopes.values.iter_mut().zip(targets) {
        sum += f64::from(softplus(*logit) - target * *logit);
        *logit = 1.0 / (1.0 + (-*logit).exp()) - target;
    }
    Ok((sum, weighted_sum(logits, slopes)))
}

fn softplus(value: f32) -> f32 {
    value.max(0.0) + (-value.abs()).exp().ln_1p()
}

/// As [`softmax`], and turns the logits into the loss's derivatives.
pub fn cross_entropy(logits: &mut Matrix, targets: impl IntoIterator<Item = (usize, usize, f32)>) -> f64 {
    let width = logits.shape[1];
    let targets = Vec::from_iter(targets.into_iter().map(|(row, column, share)| (row * width + column, share)));
    let right: f64 = targets.iter().map(|&(index, share)| f64::from(share * logits.values[index])).sum();
    let log_sums: Vec<f64> = logits.values.par_chunks_mut(width).map(normalize).collect();
    targets.into_iter().for_each(|(index, share)| logits.values[index] -= share);
    log_sums.into_iter().sum::<f64>() - right
}

/// Turns logits into probabilities, and gives the log of the sum that they were divided by.
fn normalize(row: &mut [f32]) -> f64 {
    let top = row.iter().copied().fold(f32::MIN, f32::max);
    row.iter_mut().for_each(|logit| *logit = (*logit - top).exp());
    let sum: f64 = row.iter().copied().map(f64::from).sum();
    row.iter_mut().for_each(|weight| *weight /= sum as f32);
    f64::from(top) + sum.ln()
}

fn weighted_sum<B: Backend>(tensor: Tensor<B, 2>, weights: Matrix) -> Tensor<B, 1> {
    let device = tensor.device();
    (tensor * weights.into_tensor(&device)).sum()
}

pub fn read<B: Backend>(tensor: &Tensor<B, 2>) -> Result<Matrix> {
    pollster::block_on(Matrix::read(tensor.clone()))
}
