//! Values that a recipe can't have, and keys that don't go together.

use std::path::Path;

use super::Recipe;
use crate::bundle::Task;
use crate::error::{Error, Result};
use crate::model::Side;
use crate::train::bilstm;
use crate::train::thresholds::Thresholds;

impl Recipe {
    pub(in crate::train) fn check(&self) -> Result<()> {
        if let Some((key, rule)) = self.impossible_value() {
            return Err(Error::usage(format_args!("{key} must be {rule}")));
        }
        let (is_mlm, is_taught) = (self.task == Task::Mlm, self.tag.teacher.is_some());
        let is_gate = self.tag.side_head == Some(Side::Gate);
        let conflicts = [
            (
                self.train.is_empty() && (self.tag.raw.is_empty() || self.dev.is_empty()),
                "there is nothing to train on: give --train FILE, or a recipe with `train`",
            ),
            (is_mlm && (is_taught || !self.tag.raw.is_empty()), "mlm has no teacher, and takes its text from `train`"),
            (is_taught && self.task != Task::Tag, "a `teacher` is for the task tag"),
            (
                self.head.is_some() && !matches!(self.task, Task::Tag | Task::Keyphrases),
                "`head` is for the task tag, or keyphrases",
            ),
            (is_mlm && self.is_experiment(), "folds and sweeps are not for the task mlm"),
            (is_gate && self.is_experiment(), "folds and sweeps are not for a gate"),
            (!is_gate && self.layers == Some(0), "layers must be at least 1"),
            (
                self.task != Task::Classify
                    && (self.thresholds == Thresholds::Each
                        || self.classify.at_least_one
                        || self.classify.most_frequent.is_some()),
                "a threshold for each label, `at_least_one` and `most_frequent` are for the task classify",
            ),
            (
                self.tag.side_head.is_some()
                    && (self.task != Task::Tag
                        || is_taught
                        || self.head.is_some()
                        || self.text_rules.is_some()
                        || self.window.or(self.intermediate_size).or(self.freeze_layers).is_some()
                        || self.min_score.is_some()),
                "a `side_head` leaves its base as it is: it has no other task, teacher, head, rules, size or threshold",
            ),
            (
                (self.bilstm.word_vectors.is_some()
                    || self.bilstm.hidden_size.is_some() && self.tag.side_head.is_none())
                    && ![&self.base].into_iter().chain(&self.sweep.base).any(|base| base == Path::new(bilstm::NAME)),
                "`word_vectors` and `hidden_size` are for the base bilstm",
            ),
            (!is_taught && !self.tag.labels_only.is_empty(), "without a `teacher`, put `labels_only` in `train`"),
            (!is_taught && !self.tag.raw.is_empty(), "`raw` text needs a `teacher` to label it"),
            (self.test_share > 0.0 && !self.test.is_empty(), "give `test` or `test_share`, not both"),
            (
                self.patience.is_some() && self.keeps_last_weights(),
                "with `folds`, `patience` needs a `dev` set: stopping by the held-out fold would flatter its score",
            ),
        ];
        conflicts.into_iter().find(|(holds, _)| *holds).map_or(Ok(()), |(_, fault)| Err(Error::usage(fault)))
    }

    /// The first key whose value can't be, and what that must be.
    pub(super) fn impossible_value(&self) -> Option<(&str, &str)> {
        let count = |key, count: Option<usize>| (key, count != Some(0), "at least 1");
        let positive = |key, value: Option<f32>| {
            (key, value.is_none_or(|value| value.is_finite() && value > 0.0), "a number above 0")
        };
        let share = |key, share: f32| (key, (0.0..1.0).contains(&share), "at least 0 and below 1");
        let part = |key, part: f32| (key, part > 0.0 && part <= 1.0, "above 0 and at most 1");
        let rules = [
            part("gate_recall", self.tag.gate_recall),
            count("intermediate_size", self.intermediate_size),
            count("train_size", self.train_size),
            count("most_frequent", self.classify.most_frequent),
            count("epochs", self.epochs),
            count("max_steps", self.max_steps),
            count("patience", self.patience),
            count("batch_size", Some(self.batch_size)),
            count("accumulate", Some(self.accumulate)),
            count("score_every", self.score_every),
            ("folds", self.folds.is_none_or(|folds| (2..=1000).contains(&folds)), "from 2 to 1000"),
            positive("lr", self.lr),
            positive("negatives", Some(self.relate.negatives)),
            (
                "positive_weights",
                self.classify.positive_weights.values().all(|&weight| positive("", Some(weight)).1),
                "numbers above 0",
            ),
            ("balance", (0.0..=1.0).contains(&self.classify.balance), "from 0 to 1"),
            positive("embedding_lr", self.embedding_lr),
            positive("head_lr", self.head_lr),
            positive("crf_lr", self.crf_lr),
            positive("clip", Some(self.clip)),
            share("min_score", self.min_score()),
            share("test_share", self.test_share),
            share("join", self.tag.join),
            share("warmup", self.warmup),
            share("weight_decay", self.weight_decay),
            share("dropout", self.dropout),
            part("dev_share", self.dev_share),
            part("teacher_weight", self.tag.teacher_weight),
            part("mask_rate", self.mlm.mask_rate),
            part("layer_decay", self.layer_decay),
        ];
        rules.into_iter().find_map(|(key, holds, rule)| (!holds).then_some((key, rule)))
    }
}
