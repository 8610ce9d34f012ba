//! The labels of whole passages.

use super::Predictor;
use crate::bundle::{Spec, Task};
use crate::document::Label;
use crate::error::Result;

impl Predictor {
    /// Best first. Without `min_score`, the model's own thresholds apply.
    pub async fn classify(&self, texts: &[impl AsRef<str>], min_score: Option<f32>) -> Result<Vec<Vec<Label>>> {
        self.spec.expect(Task::Classify)?;
        let (readings, mut batches) = (self.read(&super::plain(texts))?, self.batches());
        for window in readings.iter().flat_map(|reading| &reading.windows) {
            batches.with_room(window.ids.len()).push(&window.ids, &[0]);
        }
        let scores = self.run(batches, |batch| self.engine.emissions(batch)).await?;
        let mut rows = scores.iter().flat_map(|scores| scores.rows());
        let passages = readings.iter().map(|reading| {
            // A label holds if any part of the passage bears it out.
            let windows = Vec::from_iter(rows.by_ref().take(reading.windows.len()));
            let labels = self.spec.labels.iter().enumerate().filter_map(|(index, label)| {
                let logit = windows.iter().map(|window| window[index]).reduce(f32::max)?;
                Some(Label { label: label.clone(), score: 1.0 / (1.0 + (-logit).exp()) })
            });
            choose(labels.collect(), &self.spec, min_score)
        });
        Ok(passages.collect())
    }
}

/// Those that pass their thresholds, best first.
pub fn choose(mut labels: Vec<Label>, spec: &Spec, min_score: Option<f32>) -> Vec<Label> {
    labels.sort_by(|one, other| other.score.total_cmp(&one.score));
    let best = labels.first().filter(|_| spec.at_least_one && min_score.is_none()).cloned();
    let threshold = |label: &str| min_score.or(spec.thresholds.get(label).copied()).unwrap_or(spec.min_score);
    labels.retain(|label| label.score >= threshold(&label.label));
    if labels.is_empty() { Vec::from_iter(best) } else { labels }
}

/// Each passage's labels by the vote of several models: those that half or more of them give. A
/// score is the mean of theirs.
#[cfg(not(target_family = "wasm"))]
pub fn vote(models: &[&Predictor], texts: &[impl AsRef<str>]) -> Result<Vec<Vec<Label>>> {
    let Some(first) = models.first() else { return Err(crate::Error::usage("a vote takes at least one model")) };
    let scores = models.iter().map(|model| pollster::block_on(model.classify(texts, Some(0.0))));
    let scores = scores.collect::<Result<Vec<_>>>()?;
    if models.iter().any(|model| model.spec.labels != first.spec.labels) {
        return Err(crate::Error::usage("models that vote must have the same labels"));
    }
    let count = |passage: usize| {
        let mut tally = std::collections::BTreeMap::<&str, (usize, f32)>::new();
        for (model, scores) in models.iter().zip(&scores) {
            let chosen = choose(scores[passage].clone(), &model.spec, None);
            for label in &scores[passage] {
                let (votes, mean) = tally.entry(&label.label).or_default();
                *votes += usize::from(chosen.contains(label));
                *mean += label.score / models.len() as f32;
            }
        }
        let mut tally = Vec::from_iter(tally);
        tally.sort_by(|(_, (_, one)), (_, (_, other))| other.total_cmp(one));
        let best = tally.first().filter(|_| first.spec.at_least_one).copied();
        tally.retain(|(_, (votes, _))| 2 * votes >= models.len());
        let chosen = if tally.is_empty() { Vec::from_iter(best) } else { tally };
        chosen.into_iter().map(|(label, (_, score))| Label { label: label.into(), score }).collect()
    };
    Ok((0..texts.len()).map(count).collect())
}
