//! The loop: step, score on the dev set, keep the best, write checkpoints.

use std::path::Path;
use std::time::Instant;

use sha2::{Digest, Sha256};

use super::learner::{self, Learner};
use super::record::{Record, Scoring};
use super::schedule::Schedule;
use super::splits::Splits;
use super::{Event, Matrices, Minibatch, Recipe, RunContext, Start, Task, thresholds, trial_step};
use crate::bundle::{Bundle, Stored};
use crate::corpus::Passage;
use crate::engine::record_probe;
use crate::error::{Error, Result};

/// The most training passages that are scored beside the dev set, to show overfitting.
const TRAIN_SAMPLE: usize = 200;

pub struct Run<'a, T> {
    pub task: &'a T,
    pub recipe: &'a Recipe,
    pub splits: &'a Splits,
    pub overview: &'a str,
    pub context: RunContext<'a>,
}

impl<T: Task> Run<'_, T> {
    pub fn complete(&self, mut model: Bundle, report: &mut dyn FnMut(Event)) -> Result<()> {
        let RunContext { out, start, device, .. } = self.context;
        let trained = self.recipe.tag.side_head.map_or(String::new(), |side| side.part(""));
        let weights = model.weights.extract_if(.., |name, _| name.starts_with(&trained));
        let mut weights: Matrices = weights.map(|(name, stored)| (name, stored.into_floats())).collect();
        let (mut record, state) = Record::new(self.fingerprint(&weights)?, T::METRIC).open(out, start)?;
        if start == Start::Resume && (record.finished || record.step > 0) {
            report(Event::Note(if record.finished {
                "this run has finished already".into()
            } else {
                format!("going on after step {}", record.step)
            }));
        }
        let schedule = Schedule::new(self.recipe, self.task.lengths());
        if !record.finished {
            if record.step == 0 && self.task.scores_base() {
                let base = self.task.assess(with(&model, weights.clone()), &[self.splits.watched().1], device)?;
                record.before = Some(base[0].score as f32);
                report(Event::Note(format!("before training: {}", self.named(base[0].score as f32))));
            }
            if !device.is_cpu() {
                report(Event::Note(trial_step::check(device, self.task, self.recipe, &model.spec, &weights)?));
            }
            weights.extend(state);
            let mut learner = learner::open(device, self.task, self.recipe, &model.spec, weights);
            self.learn(learner.as_mut(), &model, &schedule, &mut record, report)?;
            record.finish(out)?;
        }
        if let Some(Scoring { step, score, .. }) = self.kept(&record) {
            report(Event::Note(format!(
                "{} holds the weights of step {step}, with {}",
                out.display(),
                self.named(score)
            )));
        }
        // With the dot, a folder called `default` is not taken for the built-in model.
        self.conclude(Bundle::find(&Path::new(".").join(out))?, &record, &schedule, report)
    }

    fn learn(
        &self,
        learner: &mut dyn Learner,
        model: &Bundle,
        schedule: &Schedule,
        record: &mut Record,
        report: &mut dyn FnMut(Event),
    ) -> Result<()> {
        let (mut last_checkpoint, total) = (Instant::now(), schedule.steps);
        for (step, examples) in schedule.batches(record.step) {
            let loss = learner.step(Minibatch { step, examples: &examples }, schedule.rate_factor(step))?;
            let loss = loss.ok_or_else(|| self.diverged(step))?;
            record.add_step(loss);
            report(Event::Step { done: step, total, loss, tokens: schedule.tokens(&examples) });

            let mut is_kept = false;
            if schedule.is_scored(step) {
                let mut model = with(model, self.finite(learner.weights()?, step)?);
                if !model.spec.labels.is_empty() {
                    model.probe = Some(record_probe(&model).map_err(|_| self.diverged(step))?);
                }
                self.task.tune(&mut model, self.context.device)?;
                if self.recipe.tunes_thresholds() {
                    thresholds::tune(&mut model, self.recipe.thresholds, &self.splits.dev, self.context.device)?;
                }
                if model.spec.calibration.is_some() && self.recipe.tag.side_head.is_none() {
                    report(Event::Note(thresholds::recalibrate(&mut model, &self.splits.dev, self.context.device)?));
                }
                let Scoring { loss, score, .. } = self.score(model.clone(), record)?;
                is_kept = self.kept(record).is_some_and(|kept| kept.step == step);
                if is_kept {
                    model.save(self.context.out)?;
                }
                report(Event::Note(format!("step {step} of {total}: loss {loss:.4}, {}", self.named(score))));
                if let Some(patience) = self.recipe.patience.filter(|&most| record.scorings_without_gain() >= most) {
                    report(Event::Note(format!("stopping early: {patience} scorings in a row brought no gain")));
                    break;
                }
            }
            // A GPU doesn't repeat its steps exactly, so the checkpoint must know which weights were kept.
            if step < total && (is_kept || last_checkpoint.elapsed().as_secs() >= self.recipe.checkpoint_seconds) {
                record.write_checkpoint(self.context.out, &self.finite(learner.state()?, step)?)?;
                last_checkpoint = Instant::now();
            }
        }
        Ok(())
    }

    fn score(&self, model: Bundle, record: &mut Record) -> Result<Scoring> {
        let (watched, train) = (self.splits.watched().1, &self.splits.train);
        let stride = train.len().div_ceil(TRAIN_SAMPLE.min(watched.len())).max(1);
        let sample: Vec<Passage> = train.iter().step_by(stride).cloned().collect();
        let sets = Vec::from_iter([watched, &sample].into_iter().filter(|set| !set.is_empty()));
        let scores =
            Vec::from_iter(self.task.assess(model, &sets, self.context.device)?.iter().map(|set| set.score as f32));
        if !scores.iter().all(|score| score.is_finite()) {
            return Err(self.diverged(record.step));
        }
        Ok(record.add_score(scores[0], scores.get(1).copied()))
    }

    /// The scoring whose weights the folder holds.
    pub(super) fn kept(&self, record: &Record) -> Option<Scoring> {
        if self.recipe.keeps_last_weights() { record.scores.last().copied() } else { record.best() }
    }

    /// As in `dev F1 0.812`.
    fn named(&self, score: f32) -> String {
        format!("{} {} {score:.3}", self.splits.watched().0, T::METRIC.name())
    }

    /// So that nothing good on disk is replaced by what isn't.
    fn finite(&self, matrices: Matrices, step: usize) -> Result<Matrices> {
        let is_finite = matrices.values().all(|matrix| matrix.values.iter().all(|value| value.is_finite()));
        if is_finite { Ok(matrices) } else { Err(self.diverged(step)) }
    }

    fn diverged(&self, step: usize) -> Error {
        Error::model(format_args!(
            "training diverged at step {step}: its numbers are no longer finite. Any model and checkpoint \
             that {} got before then are kept. Try a lower learning rate",
            self.context.out.display()
        ))
    }

    fn fingerprint(&self, weights: &Matrices) -> Result<String> {
        let mut hash = Sha256::new();
        hash.update(serde_json::to_vec(&self.recipe.settings()?).map_err(Error::input)?);
        hash.update(self.task.fingerprint());
        for passage in self.splits.watched().1 {
            let spans = Vec::from_iter(passage.spans.iter().flatten().map(|span| (span.start, span.end, &span.label)));
            let right = (spans, &passage.terms, &passage.labels, &passage.relations);
            hash.update(serde_json::to_vec(&(&passage.text, right)).map_err(Error::input)?);
        }
        weights.values().for_each(|matrix| hash.update(bytemuck::cast_slice(&matrix.values)));
        Ok(hex::encode(hash.finalize()))
    }
}

fn with(model: &Bundle, weights: Matrices) -> Bundle {
    let mut model = model.clone();
    model.weights.extend(weights.into_iter().map(|(name, matrix)| (name, Stored::Float(matrix))));
    model.pack_side_heads();
    model
}
