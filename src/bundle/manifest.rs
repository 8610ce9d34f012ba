//! `manifest.json`: what a model is, and which files it is made of.

use std::collections::BTreeMap;

use definienda_prose::labels::TERM;
use serde::{Deserialize, Serialize};

use super::gate::Gate;
use super::{Calibration, Pairing};
use crate::document::check_label;
use crate::error::{Error, Result};
use crate::model::{Config, EncoderKind, Head, Side, SideConfig, Subject};
use crate::text::{SMALLEST_WINDOW, TYPOGRAPHY_TYPES, TextRules, TokenizerSpec};

pub const MANIFEST: &str = "manifest.json";

const FORMAT: &str = "definienda";
const VERSION: u32 = 1;

/// Some static hosts serve no larger file.
const FILE_LIMIT: usize = 25 << 20;

/// For spans, as the CRF's time grows with its square.
const SPAN_LABEL_LIMIT: usize = 100;

const LABEL_LIMIT: usize = 5000;

#[derive(Serialize, Deserialize)]
pub struct Manifest {
    #[serde(flatten)]
    pub format: Format,
    #[serde(flatten)]
    pub spec: Spec,
    pub probe: Option<Probe>,
    /// The vocabulary, then the shards.
    pub files: Vec<FileEntry>,
}

#[derive(Serialize, Deserialize)]
pub struct Format {
    format: String,
    version: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
pub enum Task {
    /// Label spans of text
    Tag,
    /// Label whole passages
    Classify,
    /// Find relations between entities
    Relate,
    /// Find the phrases that say what a passage is about
    Keyphrases,
    /// Adapt an encoder to raw text, by guessing masked tokens
    Mlm,
}

/// What transformers calls the encoder. Once imported they all run alike, so only export asks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Architecture {
    #[default]
    Bert,
    Roberta,
    XlmRoberta,
}

/// All that there is to know about a model, besides its vocabulary and weights.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Spec {
    pub task: Task,
    pub labels: Vec<String>,
    #[serde(default)]
    pub head: Head,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub calibration: Option<Calibration>,
    /// In its place, for text whose typography is known.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub emphasis_calibration: Option<Calibration>,
    /// Spans that score less are left out, unless the caller says otherwise.
    pub min_score: f32,
    /// For `classify`: the labels that have a threshold of their own.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub thresholds: BTreeMap<String, f32>,
    /// For `classify`: whether the best label is given when none passes.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub at_least_one: bool,
    /// For `relate`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub pairing: Option<Pairing>,
    pub window: usize,
    pub text_rules: TextRules,
    /// Whether it reads an author's emphasis, in its token types.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub emphasis: bool,
    pub tokenizer: TokenizerSpec,
    #[serde(default)]
    pub architecture: Architecture,
    pub encoder: Config,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub side_heads: BTreeMap<Side, SideConfig>,
    /// Without these, the side head of this name skips nothing.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub gate: Option<Gate>,
    /// Of the large matrices: 32, 8 or 4.
    pub bits: u8,
    /// Whether it was trained on from 4 bits. Its weights then lie so near their old values that plain rounding restores those.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub from_4_bits: bool,
}

/// One input with its known output, by which a device is checked.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Probe {
    pub ids: Vec<u32>,
    /// A row of tag scores for each id.
    pub emissions: Vec<f32>,
    /// The same of each side head in turn.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub side_emissions: Vec<f32>,
    pub tolerance: f32,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct FileEntry {
    pub name: String,
    pub bytes: usize,
    pub sha256: String,
}

impl Default for Format {
    fn default() -> Self {
        Self { format: FORMAT.into(), version: VERSION }
    }
}

impl Manifest {
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        let not_ours = |cause| Error::model(format_args!("not the manifest of a definienda model: {cause}"));
        let Format { format, version } = serde_json::from_slice(bytes).map_err(|cause| {
            if cause.is_eof() { Error::model("the file is cut off") } else { not_ours(cause.to_string()) }
        })?;
        if format != FORMAT {
            return Err(not_ours(format!("its format is {format:?}")));
        }
        if version != VERSION {
            return Err(Error::model(format_args!(
                "the model has format version {version}, and this release reads version {VERSION}; upgrade definienda"
            )));
        }
        let manifest: Self = serde_json::from_slice(bytes).map_err(Error::model)?;
        manifest.spec.check()?;
        manifest.files.iter().try_for_each(FileEntry::check)?;
        manifest.probe.iter().try_for_each(|probe| probe.check(&manifest.spec))?;
        Ok(manifest)
    }
}

impl Task {
    /// It is also that of the command and of the method.
    pub fn name(self) -> &'static str {
        match self {
            Self::Tag => "tag",
            Self::Classify => "classify",
            Self::Relate => "relate",
            Self::Keyphrases => "keyphrases",
            Self::Mlm => "mlm",
        }
    }
}

impl Spec {
    /// `None` for a model that only serves as a base.
    pub fn subject(&self) -> Option<Subject> {
        match self.task {
            _ if self.labels.is_empty() => None,
            Task::Tag | Task::Keyphrases => Some(Subject::Word),
            Task::Classify => Some(Subject::Passage),
            Task::Relate => self.pairing.as_ref().map(|pairing| Subject::Pair { types: pairing.types.len() }),
            Task::Mlm => None,
        }
    }

    /// A definition stays within its paragraph, so such a model reads each by itself.
    pub fn finds_defined_terms(&self) -> bool {
        self.task == Task::Tag && self.labels == [TERM]
    }

    /// See [`Calibration::span_bias`].
    pub fn span_bias(&self) -> f32 {
        self.calibration.map_or(0.0, |calibration| calibration.span_bias)
    }

    /// The score of a span that has this probability.
    pub fn calibrated(&self, probability: f32, has_typography: bool) -> f32 {
        let calibration = self.emphasis_calibration.filter(|_| has_typography).or(self.calibration);
        calibration.map_or(probability, |calibration| calibration.apply(probability))
    }

    pub fn expect(&self, task: Task) -> Result<()> {
        if self.task == task {
            return Ok(());
        }
        let (own, asked) = (self.task.name(), task.name());
        Err(Error::usage(format_args!(
            "this model is for `{own}` and not for `{asked}`: use `definienda {own}`, or the method `{own}`"
        )))
    }

    pub fn check(&self) -> Result<()> {
        self.encoder.check()?;
        let (window, positions) = (self.window, self.encoder.positions);
        if !(SMALLEST_WINDOW..=positions).contains(&window) {
            return Err(Error::model(format_args!(
                "the window is {window} tokens, but must be from {SMALLEST_WINDOW} to {positions}"
            )));
        }
        let tags_words = matches!(self.task, Task::Tag | Task::Keyphrases);
        let (labels, limit) = (self.labels.len(), if tags_words { SPAN_LABEL_LIMIT } else { LABEL_LIMIT });
        if labels > limit {
            return Err(Error::model(format_args!("there are {labels} labels, and the limit is {limit}")));
        }
        if self.encoder.kind == EncoderKind::BiLstm && !tags_words {
            return Err(Error::model("a BiLSTM serves only for `tag` and `keyphrases`"));
        }
        if self.emphasis && self.encoder.token_types != TYPOGRAPHY_TYPES {
            return Err(Error::model(format_args!("a model that reads emphasis has {TYPOGRAPHY_TYPES} token types")));
        }
        let may_have_sides =
            self.finds_defined_terms() && self.encoder.kind == EncoderKind::Bert && self.head == Head::Crf;
        if !self.side_heads.is_empty() && !may_have_sides {
            return Err(Error::model("a side head needs a BERT tagger with a CRF, whose one label is TERM"));
        }
        self.side_heads.iter().try_for_each(|(&side, config)| config.check(side, &self.encoder))?;
        if self.gate.is_some() && !self.side_heads.contains_key(&Side::Gate) {
            return Err(Error::model("there are thresholds for a gate, but no side head of that name"));
        }
        self.labels.iter().try_for_each(|label| check_label(label).map_err(Error::model))?;
        if !self.thresholds.values().chain([&self.min_score]).all(|score| (0.0..=1.0).contains(score)) {
            return Err(Error::model("min_score must be from 0 to 1, and so must each threshold"));
        }
        if self.calibration.iter().chain(&self.emphasis_calibration).any(|calibration| !calibration.is_valid()) {
            return Err(Error::model("the calibration's slope must be above 0, and its numbers finite"));
        }
        Ok(())
    }
}

impl Probe {
    fn check(&self, spec: &Spec) -> Result<()> {
        let fits = (1..=spec.window).contains(&self.ids.len())
            && self.ids.iter().all(|&id| (id as usize) < spec.encoder.vocab_size)
            && spec.subject().is_some_and(|subject| {
                let rows = self.ids.len() / subject.states();
                rows > 0 && self.emissions.len() == rows * subject.scores(spec.labels.len())
            });
        if fits {
            Ok(())
        } else {
            Err(Error::model("the probe does not fit the model's window, vocabulary and labels"))
        }
    }
}

impl FileEntry {
    pub fn check(&self) -> Result<()> {
        let is_plain = |character: char| character.is_ascii_alphanumeric() || "-_.".contains(character);
        if self.name.is_empty() || self.name.starts_with('.') || !self.name.chars().all(is_plain) {
            return Err(Error::model(format_args!("{:?} is not the name of a file in the model's folder", self.name)));
        }
        if self.bytes > FILE_LIMIT {
            return Err(Error::model(format_args!(
                "{} is larger than the limit of {} MiB a file",
                self.name,
                FILE_LIMIT >> 20
            )));
        }
        Ok(())
    }
}
