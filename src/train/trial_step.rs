//! A GPU is checked, not trusted: before it trains, one step of the real model must match the CPU's.

use super::learner::{self, MOMENTS};
use super::{Matrices, Minibatch, Recipe, Task};
use crate::bundle::Spec;
use crate::engine::device::ResolvedDevice;
use crate::error::{Error, Result};

/// Enough for the products to take the kernels of a real batch, and few enough for a CPU.
const TOKENS: usize = 1100;

/// How far a gradient may be off, as a share of its length. bf16 costs a few hundredths.
const TOLERANCE: f64 = 0.2;

/// Gives a line that says how near the device came.
pub fn check(
    device: &ResolvedDevice,
    task: &impl Task,
    recipe: &Recipe,
    spec: &Spec,
    weights: &Matrices,
) -> Result<String> {
    let (lengths, mut tokens) = (task.lengths(), 0);
    let examples = Vec::from_iter((0..lengths.len()).take_while(|&example| {
        tokens += lengths[example];
        tokens - lengths[example] < TOKENS
    }));
    // Each device draws its own dropout masks. Without clipping, a gradient's length is compared too.
    let recipe = Recipe { dropout: 0.0, clip: f32::MAX, ..recipe.clone() };
    let step = |device| -> Result<_> {
        let mut learner = learner::open(device, task, &recipe, spec, weights.clone());
        let loss = learner.step(Minibatch { step: 1, examples: &examples }, 1.0)?;
        loss.map(|loss| Ok((loss, learner.state()?))).transpose()
    };
    let (found, Some((right_loss, right))) = (step(device)?, step(&ResolvedDevice::Cpu)?) else {
        return Ok("the first step's numbers are not finite on the CPU either".into());
    };
    let wrong =
        |what: &str| Error::device(format_args!("it gets {what} wrong in a trial step, as compared with the CPU"));
    let (loss, found) = found.ok_or_else(|| wrong("the loss"))?;
    if (loss - right_loss).abs() > 0.05 * right_loss.abs() + 1e-4 {
        return Err(wrong("the loss"));
    }

    // After one step, the first moment is a fixed share of the gradient.
    let gradients = Vec::from_iter(right.iter().filter_map(|(name, right)| {
        let gap = Gap::between(&found[name].values, &right.values, None);
        Some((name.strip_suffix(MOMENTS[0])?, gap))
    }));
    let all = gradients.iter().fold(Gap::default(), |sum, (_, gap)| sum.and(*gap));
    // A gradient that is all but zero holds only rounding.
    let is_near = |gap: &Gap| gap.error.sqrt() <= TOLERANCE * (gap.length.sqrt() + 0.05 * all.length.sqrt());
    if let Some((name, _)) = gradients.iter().find(|(_, gap)| !is_near(gap)) {
        return Err(wrong(&format!("the gradient of {name}")));
    }
    // AdamW's first step is each gradient's sign, which rounding turns where that is near zero.
    let moved = gradients.iter().fold(Gap::default(), |sum, &(name, _)| {
        sum.and(Gap::between(&found[name].values, &right[name].values, Some(&weights[name].values)))
    });
    if moved.share() < 0.7 {
        Ok(format!("in a trial step, the gradient is within {:.2}% of the CPU's", 100.0 * all.share()))
    } else {
        Err(wrong("the new weights"))
    }
}

/// Sums of squares.
#[derive(Clone, Copy, Default)]
struct Gap {
    error: f64,
    length: f64,
}

impl Gap {
    fn between(found: &[f32], right: &[f32], origin: Option<&[f32]>) -> Self {
        let squares = |to: &[f32]| right.iter().zip(to).map(|(right, to)| f64::from(right - to).powi(2)).sum();
        let length = origin.map_or_else(|| right.iter().map(|&value| f64::from(value).powi(2)).sum(), squares);
        Self { error: squares(found), length }
    }

    fn and(self, other: Self) -> Self {
        Self { error: self.error + other.error, length: self.length + other.length }
    }

    fn share(self) -> f64 {
        (self.error / self.length.max(f64::MIN_POSITIVE)).sqrt()
    }
}
