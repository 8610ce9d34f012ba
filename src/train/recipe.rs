//! What to train, on which files, and how. docs/training.md describes each key.

use std::collections::BTreeMap;
use std::fs;
use std::ops::Range;
use std::path::{Path, PathBuf};

use definienda_prose::slices::line_ends;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;
use toml::de::DeTable;

use super::bilstm;
use super::sweep::Sweep;
use super::thresholds::Thresholds;
use crate::bundle::Task;
use crate::corpus::{self, Format, Renames};
use crate::error::{Error, Result};
use crate::evaluate;
use crate::model::Head;
use crate::text::TextRules;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Recipe {
    pub task: Task,
    pub base: PathBuf,
    pub layers: Option<usize>,
    pub intermediate_size: Option<usize>,
    pub head: Option<Head>,
    pub window: Option<usize>,
    pub text_rules: Option<TextRules>,
    pub min_score: Option<f32>,
    pub thresholds: Thresholds,
    pub hidden_size: Option<usize>,
    pub word_vectors: Option<PathBuf>,

    #[serde(deserialize_with = "one_or_more")]
    pub train: Vec<PathBuf>,
    #[serde(deserialize_with = "one_or_more")]
    pub dev: Vec<PathBuf>,
    #[serde(deserialize_with = "one_or_more")]
    pub test: Vec<PathBuf>,
    pub from: Option<Format>,
    pub encoding: Option<String>,
    pub rename: Renames,
    pub drop: Vec<String>,
    pub tag_names: Vec<String>,
    pub text_columns: Vec<String>,
    pub sentence_separator: Option<String>,
    pub label_column: Option<String>,
    pub label_separator: Option<String>,
    pub drop_repeats: bool,
    pub dev_share: f32,
    pub test_share: f32,
    pub train_size: Option<usize>,
    pub split_seed: u64,
    pub join: f32,
    pub split_paragraphs: bool,
    pub emphasis: bool,

    pub teacher: Option<PathBuf>,
    #[serde(deserialize_with = "one_or_more")]
    pub raw: Vec<PathBuf>,
    pub teacher_weight: f32,
    pub mask_rate: f32,

    pub most_frequent: Option<usize>,
    pub positive_weights: BTreeMap<String, f32>,
    pub balance: f32,
    pub at_least_one: bool,

    pub distance: usize,
    pub context: usize,
    pub negatives: f32,

    pub epochs: Option<usize>,
    pub max_steps: Option<usize>,
    pub patience: Option<usize>,
    pub batch_size: usize,
    pub accumulate: usize,
    pub lr: Option<f32>,
    pub embedding_lr: Option<f32>,
    pub head_lr: Option<f32>,
    pub crf_lr: Option<f32>,
    pub layer_decay: f32,
    pub warmup: f32,
    pub weight_decay: f32,
    pub clip: f32,
    pub dropout: f32,
    pub freeze_word_embeddings: Option<bool>,
    pub freeze_layers: Option<usize>,
    pub bf16: bool,
    pub seed: u64,
    pub score_every: Option<usize>,
    pub checkpoint_seconds: u64,

    pub folds: Option<usize>,
    /// Which of the folds is held out, from 0. An experiment sets it for each of its cells.
    #[serde(skip_deserializing)]
    pub fold: Option<usize>,
    #[serde(skip_serializing)]
    pub sweep: Sweep,
}

impl Default for Recipe {
    fn default() -> Self {
        Self {
            task: Task::Tag,
            base: "default".into(),
            layers: None,
            intermediate_size: None,
            head: None,
            window: None,
            text_rules: None,
            min_score: None,
            thresholds: Thresholds::Shared,
            hidden_size: None,
            word_vectors: None,
            train: Vec::new(),
            dev: Vec::new(),
            test: Vec::new(),
            from: None,
            encoding: None,
            rename: Renames::new(),
            drop: Vec::new(),
            tag_names: Vec::new(),
            text_columns: Vec::new(),
            sentence_separator: None,
            label_column: None,
            label_separator: None,
            drop_repeats: false,
            dev_share: 0.1,
            test_share: 0.0,
            train_size: None,
            split_seed: 0,
            join: 0.0,
            split_paragraphs: false,
            emphasis: true,
            teacher: None,
            raw: Vec::new(),
            teacher_weight: 0.5,
            mask_rate: 0.15,
            most_frequent: None,
            positive_weights: BTreeMap::new(),
            balance: 0.5,
            at_least_one: false,
            distance: 30,
            context: 16,
            negatives: 3.0,
            epochs: None,
            max_steps: None,
            patience: None,
            batch_size: 16,
            accumulate: 1,
            lr: None,
            embedding_lr: None,
            head_lr: None,
            crf_lr: None,
            layer_decay: 1.0,
            warmup: 0.05,
            weight_decay: 0.01,
            clip: 1.0,
            dropout: 0.1,
            freeze_word_embeddings: None,
            freeze_layers: None,
            bf16: false,
            seed: 0,
            score_every: None,
            checkpoint_seconds: 120,
            folds: None,
            fold: None,
            sweep: Sweep::default(),
        }
    }
}

impl Recipe {
    /// Paths in the file are relative to it.
    pub fn read(path: &Path) -> Result<Self> {
        let text = fs::read_to_string(path).map_err(|cause| Error::io(path, cause))?;
        let fault_at = |span: Option<Range<usize>>, cause: &str| {
            let line = 1 + line_ends(&text.as_bytes()[..span.unwrap_or_default().start.min(text.len())]);
            Error::input(cause).at(format_args!("{}, line {line}", path.display()))
        };
        let mut recipe: Self = toml::from_str(&text).map_err(|fault| fault_at(fault.span(), fault.message()))?;
        if let Some((key, rule)) = recipe.impossible_value() {
            let span = DeTable::parse(&text).ok().and_then(|table| Some(table.get_ref().get(key)?.span()));
            return Err(fault_at(span, &format!("{key} must be {rule}")));
        }
        let folder = path.parent().unwrap_or(path);
        for file in [&mut recipe.train, &mut recipe.dev, &mut recipe.test, &mut recipe.raw]
            .into_iter()
            .flatten()
            .chain(&mut recipe.word_vectors)
        {
            *file = folder.join(&file);
        }
        for model in [&mut recipe.base].into_iter().chain(&mut recipe.teacher).chain(&mut recipe.sweep.base) {
            // Otherwise it is a name. These two always are.
            if *model != Path::new("default") && *model != Path::new(bilstm::NAME) && folder.join(&model).exists() {
                *model = folder.join(&model);
            }
        }
        Ok(recipe)
    }

    pub(super) fn check(&self) -> Result<()> {
        if let Some((key, rule)) = self.impossible_value() {
            return Err(Error::usage(format_args!("{key} must be {rule}")));
        }
        let (is_mlm, is_taught) = (self.task == Task::Mlm, self.teacher.is_some());
        let conflicts = [
            (
                self.train.is_empty() && (self.raw.is_empty() || self.dev.is_empty()),
                "there is nothing to train on: give --train FILE, or a recipe with `train`",
            ),
            (is_mlm && (is_taught || !self.raw.is_empty()), "mlm has no teacher, and takes its text from `train`"),
            (is_taught && self.task != Task::Tag, "a `teacher` is for the task tag"),
            (
                self.head.is_some() && !matches!(self.task, Task::Tag | Task::Keyphrases),
                "`head` is for the task tag, or keyphrases",
            ),
            (is_mlm && self.is_experiment(), "folds and sweeps are not for the task mlm"),
            (
                self.task != Task::Classify
                    && (self.thresholds == Thresholds::Each || self.at_least_one || self.most_frequent.is_some()),
                "a threshold for each label, `at_least_one` and `most_frequent` are for the task classify",
            ),
            (
                (self.word_vectors.is_some() || self.hidden_size.is_some())
                    && ![&self.base].into_iter().chain(&self.sweep.base).any(|base| base == Path::new(bilstm::NAME)),
                "`word_vectors` and `hidden_size` are for the base bilstm",
            ),
            (!is_taught && !self.raw.is_empty(), "`raw` text needs a `teacher` to label it"),
            (self.test_share > 0.0 && !self.test.is_empty(), "give `test` or `test_share`, not both"),
            (
                self.patience.is_some() && self.keeps_last_weights(),
                "with `folds`, `patience` needs a `dev` set: stopping by the held-out fold would flatter its score",
            ),
        ];
        conflicts.into_iter().find(|(holds, _)| *holds).map_or(Ok(()), |(_, fault)| Err(Error::usage(fault)))
    }

    /// The first key whose value can't be, and what that must be.
    fn impossible_value(&self) -> Option<(&str, &str)> {
        let count = |key, count: Option<usize>| (key, count != Some(0), "at least 1");
        let positive = |key, value: Option<f32>| {
            (key, value.is_none_or(|value| value.is_finite() && value > 0.0), "a number above 0")
        };
        let share = |key, share: f32| (key, (0.0..1.0).contains(&share), "at least 0 and below 1");
        let part = |key, part: f32| (key, part > 0.0 && part <= 1.0, "above 0 and at most 1");
        let rules = [
            count("layers", self.layers),
            count("intermediate_size", self.intermediate_size),
            count("train_size", self.train_size),
            count("most_frequent", self.most_frequent),
            count("epochs", self.epochs),
            count("max_steps", self.max_steps),
            count("patience", self.patience),
            count("batch_size", Some(self.batch_size)),
            count("accumulate", Some(self.accumulate)),
            count("score_every", self.score_every),
            ("folds", self.folds.is_none_or(|folds| (2..=1000).contains(&folds)), "from 2 to 1000"),
            positive("lr", self.lr),
            positive("negatives", Some(self.negatives)),
            (
                "positive_weights",
                self.positive_weights.values().all(|&weight| positive("", Some(weight)).1),
                "numbers above 0",
            ),
            ("balance", (0.0..=1.0).contains(&self.balance), "from 0 to 1"),
            positive("embedding_lr", self.embedding_lr),
            positive("head_lr", self.head_lr),
            positive("crf_lr", self.crf_lr),
            positive("clip", Some(self.clip)),
            share("min_score", self.min_score()),
            share("test_share", self.test_share),
            share("join", self.join),
            share("warmup", self.warmup),
            share("weight_decay", self.weight_decay),
            share("dropout", self.dropout),
            part("dev_share", self.dev_share),
            part("teacher_weight", self.teacher_weight),
            part("mask_rate", self.mask_rate),
            part("layer_decay", self.layer_decay),
        ];
        rules.into_iter().find_map(|(key, holds, rule)| (!holds).then_some((key, rule)))
    }

    pub fn is_experiment(&self) -> bool {
        self.folds.is_some() || self.sweep != Sweep::default()
    }

    /// A held-out fold that chose the weights would give a flattering score.
    pub(super) fn keeps_last_weights(&self) -> bool {
        self.folds.is_some() && self.dev.is_empty() && !self.tunes_thresholds()
    }

    pub(super) fn tunes_thresholds(&self) -> bool {
        !matches!(self.task, Task::Tag | Task::Mlm) && self.thresholds != Thresholds::Fixed
    }

    pub(super) fn min_score(&self) -> f32 {
        self.min_score.unwrap_or(if matches!(self.task, Task::Tag | Task::Mlm) { 0.0 } else { 0.5 })
    }

    pub(super) fn corpus_options(&self) -> corpus::Options {
        let Self {
            from,
            encoding,
            rename,
            drop,
            tag_names,
            text_columns,
            sentence_separator,
            label_column,
            label_separator,
            ..
        } = self.clone();
        let goal = evaluate::goal(self.task);
        corpus::Options {
            from,
            encoding,
            rename,
            drop,
            tag_names,
            goal,
            text_columns,
            sentence_separator,
            label_column,
            label_separator,
        }
    }

    /// What decides a run's result, besides the contents of its files. Keys that have their default
    /// are left out, so that a run can be resumed by a release that has more keys.
    pub(super) fn settings(&self) -> Result<BTreeMap<String, Value>> {
        const LEFT_OUT: [&str; 8] =
            ["base", "train", "dev", "test", "teacher", "raw", "word_vectors", "checkpoint_seconds"];
        let (mut keys, usual) = (self.keys()?, Self::default().keys()?);
        keys.retain(|key, value| *value != usual[key] && !LEFT_OUT.contains(&key.as_str()));
        Ok(keys)
    }

    /// Through text, as they will be when read back: an f32 in a `Value` has other digits.
    pub(super) fn keys(&self) -> Result<BTreeMap<String, Value>> {
        serde_json::to_string(self).and_then(|json| serde_json::from_str(&json)).map_err(Error::input)
    }
}

fn one_or_more<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<PathBuf>, D::Error> {
    #[derive(Deserialize)]
    #[serde(untagged, expecting = "expected a path or a list of paths")]
    enum Paths {
        One(PathBuf),
        More(Vec<PathBuf>),
    }
    Ok(match Paths::deserialize(deserializer)? {
        Paths::One(path) => vec![path],
        Paths::More(paths) => paths,
    })
}
