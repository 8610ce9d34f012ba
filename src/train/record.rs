//! How far a run has come, and how well it did on the way.

use serde::{Deserialize, Serialize};

pub const VERSION: u32 = 1;

/// It is written at the start and end, and inside every checkpoint.
#[derive(Clone, Serialize, Deserialize)]
pub struct Record {
    pub version: u32,
    /// A hash of the settings, the base model and the data.
    pub fingerprint: String,
    pub step: usize,
    pub finished: bool,
    pub metric: Metric,
    /// The base's score, if it has one.
    pub before: Option<f32>,
    pub scores: Vec<Scoring>,
    /// Of each step.
    pub losses: Vec<f32>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Metric {
    F1,
    Perplexity,
    /// Of all tokens, by a gate.
    Skipped,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Scoring {
    pub step: usize,
    /// The mean training loss since the scoring before.
    pub loss: f32,
    pub score: f32,
    /// On a sample of the training set.
    pub train_score: Option<f32>,
}

impl Metric {
    pub fn name(self) -> &'static str {
        match self {
            Self::F1 => "F1",
            Self::Perplexity => "perplexity",
            Self::Skipped => "share skipped",
        }
    }

    /// A number that is higher the better the score is.
    fn merit(self, scoring: &Scoring) -> f32 {
        match self {
            Self::F1 | Self::Skipped => scoring.score,
            Self::Perplexity => -scoring.score,
        }
    }
}

impl Record {
    pub fn new(fingerprint: String, metric: Metric) -> Self {
        let (scores, losses) = (Vec::new(), Vec::new());
        Self { version: VERSION, fingerprint, step: 0, finished: false, metric, before: None, scores, losses }
    }

    pub fn add_step(&mut self, loss: f64) {
        self.step += 1;
        self.losses.push(loss as f32);
    }

    pub fn add_score(&mut self, score: f32, train_score: Option<f32>) -> Scoring {
        let recent = &self.losses[self.scores.last().map_or(0, |last| last.step)..];
        let loss = recent.iter().sum::<f32>() / recent.len() as f32;
        let scoring = Scoring { step: self.step, loss, score, train_score };
        self.scores.push(scoring);
        scoring
    }

    /// Of equals the last, which has learnt the most.
    pub fn best(&self) -> Option<Scoring> {
        self.scores.iter().copied().max_by(|a, b| self.metric.merit(a).total_cmp(&self.metric.merit(b)))
    }

    /// How many scorings have passed since the best score was first reached.
    pub fn scorings_without_gain(&self) -> usize {
        let best = self.best().map(|best| best.score);
        self.scores.iter().skip_while(|scoring| Some(scoring.score) != best).skip(1).count()
    }
}
