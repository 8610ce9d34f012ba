//! Steps of real training that leave nothing behind, to time a device and to compare it with another.

use std::time::{Duration, Instant};

use super::splits::Splits;
use super::tag::Tagging;
use super::{Minibatch, Recipe, Task, learner, set_up};
use crate::bundle::Bundle;
use crate::corpus::Passage;
use crate::document::Span;
use crate::engine::device::ResolvedDevice;
use crate::error::Result;

pub struct Steps {
    /// Of each step.
    pub tokens: usize,
    /// One that is not finite is NaN.
    pub losses: Vec<f64>,
    pub times: Vec<Duration>,
}

/// Each step has all the texts. A new head learns to find their first words, so the loss starts high and falls.
pub fn rehearse(base: Bundle, texts: &[String], steps: usize, bf16: bool, device: &ResolvedDevice) -> Result<Steps> {
    // Each device would draw its own dropout masks. At a low rate, rounding parts two runs slowly.
    let recipe = Recipe { dropout: 0.0, lr: Some(1e-5), batch_size: usize::MAX, bf16, ..Recipe::default() };
    let passage = |text: &String| {
        let first = Span::new(text, 0..text.find(' ').unwrap_or(text.len()), "FIRST", 1.0);
        Passage { text: text.clone(), spans: Some(vec![first]), ..Passage::default() }
    };
    let train = Vec::from_iter(texts.iter().map(passage));
    let splits = Splits { dev: train.clone(), train, ..Splits::default() };
    let mut model = set_up(base, &recipe, None)?;
    let task = Tagging::new(&mut model, &splits, None, &recipe, &mut drop)?;
    let weights = model.weights.into_iter().map(|(name, stored)| (name, stored.into_floats())).collect();
    let mut learner = learner::open(device, &task, &recipe, &model.spec, weights);

    let lengths = task.lengths();
    let (examples, mut losses, mut times) = (Vec::from_iter(0..lengths.len()), Vec::new(), Vec::new());
    for step in 1..=steps {
        let started = Instant::now();
        losses.push(learner.step(Minibatch { step, examples: &examples }, 1.0)?.unwrap_or(f64::NAN));
        times.push(started.elapsed());
    }
    Ok(Steps { tokens: lengths.iter().sum(), losses, times })
}
