//! What to train, on which files, and how. docs/training.md describes each key.

mod check;
mod tasks;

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
use tasks::{BiLstmRecipe, ClassifyRecipe, MlmRecipe, RelateRecipe, TagRecipe};

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default)]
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

    #[serde(flatten, skip_deserializing)]
    pub tag: TagRecipe,
    #[serde(flatten, skip_deserializing)]
    pub classify: ClassifyRecipe,
    #[serde(flatten, skip_deserializing)]
    pub relate: RelateRecipe,
    #[serde(flatten, skip_deserializing)]
    pub mlm: MlmRecipe,
    #[serde(flatten, skip_deserializing)]
    pub bilstm: BiLstmRecipe,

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
            tag: TagRecipe::default(),
            classify: ClassifyRecipe::default(),
            relate: RelateRecipe::default(),
            mlm: MlmRecipe::default(),
            bilstm: BiLstmRecipe::default(),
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
        let faulty = |fault: toml::de::Error| fault_at(fault.span(), fault.message());
        let (table, known) = (DeTable::parse(&text).map_err(faulty)?.into_inner(), Self::default().keys()?);
        let is_known = |key: &str| key == "sweep" || (key != "fold" && known.contains_key(key));
        if let Some(key) = table.keys().filter(|key| !is_known(key.get_ref())).min_by_key(|key| key.span().start) {
            let names = Vec::from_iter(known.keys().map(String::as_str).chain(["sweep"]).filter(|key| is_known(key)));
            let fault = format!("unknown field `{key}`, expected one of `{}`", names.join("`, `"));
            return Err(fault_at(Some(key.span()), &fault));
        }
        // Each group reads the file itself, since serde's `flatten` would lose the line of a fault.
        let mut recipe = Self {
            tag: toml::from_str(&text).map_err(faulty)?,
            classify: toml::from_str(&text).map_err(faulty)?,
            relate: toml::from_str(&text).map_err(faulty)?,
            mlm: toml::from_str(&text).map_err(faulty)?,
            bilstm: toml::from_str(&text).map_err(faulty)?,
            ..toml::from_str(&text).map_err(faulty)?
        };
        if let Some((key, rule)) = recipe.impossible_value() {
            return Err(fault_at(table.get(key).map(|value| value.span()), &format!("{key} must be {rule}")));
        }
        let folder = path.parent().unwrap_or(path);
        for file in
            [&mut recipe.train, &mut recipe.dev, &mut recipe.test, &mut recipe.tag.raw, &mut recipe.tag.labels_only]
                .into_iter()
                .flatten()
                .chain(&mut recipe.bilstm.word_vectors)
        {
            *file = folder.join(&file);
        }
        for model in [&mut recipe.base].into_iter().chain(&mut recipe.tag.teacher).chain(&mut recipe.sweep.base) {
            // Otherwise it is a name. These two always are.
            if *model != Path::new("default") && *model != Path::new(bilstm::NAME) && folder.join(&model).exists() {
                *model = folder.join(&model);
            }
        }
        Ok(recipe)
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
            is_listed: false,
        }
    }

    /// What decides a run's result, besides the contents of its files. Keys that have their default
    /// are left out, so that a run can be resumed by a release that has more keys.
    pub(super) fn settings(&self) -> Result<BTreeMap<String, Value>> {
        const LEFT_OUT: [&str; 9] =
            ["base", "train", "dev", "test", "teacher", "raw", "labels_only", "word_vectors", "checkpoint_seconds"];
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
