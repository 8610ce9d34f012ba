//! What happens at each step. All of it follows from the seed and the step's number, so a resumed
//! run needs no generator's state.

use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;

use super::Recipe;

/// Examples are sorted by length within pools of this many batches, which keeps the order random.
const POOL: usize = 20;

/// Where neither the epochs nor the steps are given.
const USUAL_EPOCHS: usize = 3;

/// The uses of randomness. Each has numbers of its own.
#[derive(Clone, Copy)]
pub enum Stream {
    HoldOut,
    Head,
    Order,
    Dropout,
    Join,
    Mask,
    Negatives,
    Typography,
}

impl Stream {
    pub fn generator(self, seed: u64, index: usize) -> ChaCha8Rng {
        ChaCha8Rng::from_seed(bytemuck::cast([seed, self as u64, index as u64, 0].map(u64::to_le_bytes)))
    }
}

pub struct Schedule<'a> {
    recipe: &'a Recipe,
    lengths: Vec<usize>,
    /// The examples of a step, in all the batches that it accumulates.
    per_step: usize,
    steps_per_epoch: usize,
    pub steps: usize,
}

impl<'a> Schedule<'a> {
    pub fn new(recipe: &'a Recipe, lengths: Vec<usize>) -> Self {
        let per_step = recipe.batch_size.saturating_mul(recipe.accumulate);
        let steps_per_epoch = lengths.len().div_ceil(per_step);
        let limits = [recipe.epochs.map(|epochs| epochs.saturating_mul(steps_per_epoch)), recipe.max_steps];
        let steps = limits.into_iter().flatten().min().unwrap_or(USUAL_EPOCHS * steps_per_epoch);
        Self { recipe, lengths, per_step, steps_per_epoch, steps }
    }

    /// The number and examples of each step, once `done` steps lie behind.
    pub fn batches(&self, done: usize) -> impl Iterator<Item = (usize, Vec<usize>)> {
        let batches = (done / self.steps_per_epoch..).flat_map(|epoch| self.epoch(epoch));
        (done + 1..=self.steps).zip(batches.skip(done % self.steps_per_epoch))
    }

    fn epoch(&self, epoch: usize) -> Vec<Vec<usize>> {
        let (mut order, mut generator) =
            (Vec::from_iter(0..self.lengths.len()), Stream::Order.generator(self.recipe.seed, epoch));
        order.shuffle(&mut generator);
        for pool in order.chunks_mut(POOL.saturating_mul(self.per_step)) {
            pool.sort_by_key(|&example| self.lengths[example]);
        }
        let mut batches: Vec<_> = order.chunks(self.per_step).map(<[usize]>::to_vec).collect();
        batches.shuffle(&mut generator);
        batches
    }

    /// How many examples have been learnt from after a step, near enough for a chart.
    pub fn examples_by(&self, step: usize) -> usize {
        step * self.lengths.len() / self.steps_per_epoch
    }

    pub fn tokens(&self, examples: &[usize]) -> usize {
        examples.iter().map(|&example| self.lengths[example]).sum()
    }

    /// The share of the full learning rate: up in a line, then down in one.
    pub fn rate_factor(&self, step: usize) -> f32 {
        let warmup = (self.recipe.warmup * self.steps as f32).ceil() as usize;
        if step <= warmup {
            step as f32 / warmup as f32
        } else {
            (self.steps + 1 - step) as f32 / (self.steps - warmup) as f32
        }
    }

    pub fn is_scored(&self, step: usize) -> bool {
        step == self.steps || step.is_multiple_of(self.recipe.score_every.unwrap_or(self.steps_per_epoch))
    }
}
