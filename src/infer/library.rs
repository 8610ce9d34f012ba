//! What Rust programs call.

use std::fmt;
use std::path::Path;

use definienda_prose::document::{Document, Syntax};
use definienda_prose::glossary::Entry;

use super::{Predictor, check_min_score, keyphrases, labels};
use crate::bundle::Bundle;
use crate::document::{GlossaryEntry, Keyphrase, Label, Relation, Span};
use crate::engine::device::ResolvedDevice;
use crate::engine::native::Device;
use crate::engine::record_probe;
use crate::error::{ErrorKind, Result};

/// How to load a [`Model`].
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// Where the model runs.
    pub device: Device,
    /// What scores less is left out. By default, the model's own thresholds apply.
    pub min_score: Option<f32>,
    /// Read all text with the whole model. Otherwise its gate skips what is most unlikely to define anything, unless
    /// `min_score` is below the model's own.
    pub no_gate: bool,
}

/// A model on a device. It can be shared between threads.
pub struct Model {
    pub(crate) predictor: Predictor,
    warning: Option<String>,
}

impl Model {
    /// Loads `"default"`, a folder written by `train` or `quantize`, a Hugging Face folder, or a
    /// model from the hub by its name.
    pub fn load(model: impl AsRef<Path>, options: Options) -> Result<Self> {
        let model = model.as_ref();
        let min_score = options.min_score.map(check_min_score).transpose()?;
        let device = options.device.find()?;
        let load = |device| {
            let mut bundle = Bundle::find(model)?;
            let spec = &mut bundle.spec;
            if options.no_gate || min_score.is_some_and(|score| score < spec.min_score) {
                spec.gate = None;
            }
            if let Some(min_score) = min_score {
                (spec.min_score, spec.thresholds, spec.at_least_one) = (min_score, Default::default(), false);
            }
            load_on(bundle, device).map_err(|error| error.at(model.display()))
        };
        match load(&device) {
            Err(error) if error.kind() == ErrorKind::Device && options.device == Device::Auto && !device.is_cpu() => {
                Ok(Self { predictor: load(&ResolvedDevice::Cpu)?, warning: Some(format!("{error}; using the CPU")) })
            }
            predictor => Ok(Self { predictor: predictor?, warning: None }),
        }
    }

    /// Finds the spans of a text: sorted, never overlapping, and on word boundaries.
    pub fn tag(&self, text: &str) -> Result<Vec<Span>> {
        Ok(self.tag_all(&[text])?.concat())
    }

    /// The same as [`Self::tag`] on each text, but faster on many short ones.
    pub fn tag_all(&self, texts: &[impl AsRef<str>]) -> Result<Vec<Vec<Span>>> {
        pollster::block_on(self.predictor.tag(texts, None))
    }

    /// Finds the spans in the prose of a document, with the help of its author's emphasis. Offsets are those of
    /// `source`, and no other file is read.
    pub fn tag_document(&self, source: &str, syntax: Syntax) -> Result<Vec<Span>> {
        let found = pollster::block_on(self.predictor.tag_documents(&[&Document::read(source, syntax)?], None))?;
        Ok(found.into_iter().flatten().map(|found| found.span).collect())
    }

    /// The terms, abbreviations and symbols of a document, in the order of their definitions. Offsets are those of
    /// `source`, and no other file is read.
    pub fn glossary(&self, source: &str, syntax: Syntax) -> Result<Vec<GlossaryEntry>> {
        let found = pollster::block_on(self.predictor.glossaries(&[&Document::read(source, syntax)?]))?;
        let entry =
            |Entry { kind, term, meaning, abbreviation, definition, place: (_, range), score, uses, .. }| {
                let (start, end, uses) = (range.start, range.end, uses.len());
                GlossaryEntry { kind, term, meaning, abbreviation, definition, start, end, score, uses }
            };
        Ok(found.into_iter().flatten().map(entry).collect())
    }

    /// The labels of a whole text, best first.
    pub fn classify(&self, text: &str) -> Result<Vec<Label>> {
        Self::classify_by_vote(&[self], text)
    }

    /// The labels that half or more of the models give, each with their mean score.
    pub fn classify_by_vote(models: &[&Self], text: &str) -> Result<Vec<Label>> {
        Ok(labels::vote(&Vec::from_iter(models.iter().map(|model| &model.predictor)), &[text])?.concat())
    }

    /// The relations between a text's entities, which come from [`Self::tag`] or [`Span::at`].
    pub fn relate(&self, text: &str, entities: &[Span]) -> Result<Vec<Relation>> {
        Ok(pollster::block_on(self.predictor.relate(&[(text, entities)], None))?.concat())
    }

    /// The phrases of a text that say what it is about, best first. The labels that a `classifier`
    /// gives are ranked among them.
    pub fn keyphrases(&self, text: &str, classifier: Option<&Self>) -> Result<Vec<Keyphrase>> {
        Ok(keyphrases::merged(&self.predictor, classifier.map(|model| &model.predictor), &[text], None)?.concat())
    }

    /// What the model is for, as its method is called: `tag`, `classify`, `relate` or `keyphrases`.
    pub fn task(&self) -> &str {
        self.predictor.spec.task.name()
    }

    /// The labels that it gives.
    pub fn labels(&self) -> &[String] {
        &self.predictor.spec.labels
    }

    /// Why [`Device::Auto`] found a GPU and yet runs on the CPU, if it does.
    pub fn warning(&self) -> Option<&str> {
        self.warning.as_deref()
    }
}

impl fmt::Debug for Model {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Model").field("labels", &self.labels()).finish_non_exhaustive()
    }
}

fn load_on(mut bundle: Bundle, device: &ResolvedDevice) -> Result<Predictor> {
    if bundle.probe.is_none() && !device.is_cpu() {
        bundle.probe = Some(record_probe(&bundle)?);
    }
    device.guard(|| pollster::block_on(Predictor::load(bundle, device)))
}
