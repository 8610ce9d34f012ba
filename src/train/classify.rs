//! The task of labelling whole passages, each with any number of labels.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::losses::{self, Loss};
use super::{Minibatch, Recipe, Task, heads};
use crate::bundle::{Bundle, Spec};
use crate::corpus::Passage;
use crate::error::{Error, Result};
use crate::kernels::Kernels;
use crate::model::{Batch, Dropout, Network, Parameters, Subject};

pub struct Classifying {
    spec: Spec,
    examples: Vec<Example>,
    /// How much more it costs to miss each label than to give it wrongly.
    positive_weights: Vec<f32>,
    has_base_head: bool,
}

struct Example {
    windows: Vec<Vec<u32>>,
    /// Whether it has each label.
    holds: Vec<bool>,
}

/// How many passages have each label.
pub fn label_counts(passages: &[Passage]) -> BTreeMap<&str, usize> {
    let mut counts = BTreeMap::new();
    for own in passages.iter().flat_map(|passage| passage.labels.iter().flatten()) {
        *counts.entry(own.label.as_str()).or_default() += 1;
    }
    counts
}

impl Classifying {
    /// Also gives the model a new head, unless its own knows all the labels.
    pub fn new(model: &mut Bundle, train: &[Passage], recipe: &Recipe, note: &mut dyn FnMut(String)) -> Result<Self> {
        let counts = label_counts(train);
        let mut used = Vec::from_iter(counts.keys().map(|&label| label.to_owned()));
        used.sort_by_key(|label| Reverse(counts[&**label]));
        used.truncate(recipe.classify.most_frequent.unwrap_or(usize::MAX));
        used.sort();
        if used.len() < counts.len() {
            note(format!("{} rarer labels are not learnt, and count as misses", counts.len() - used.len()));
        }
        if let Some(label) = recipe.classify.positive_weights.keys().find(|label| !used.contains(label)) {
            return Err(Error::usage(format_args!(
                "positive_weights has {label:?}, which is not a label to be learnt"
            )));
        }
        let has_base_head = used.iter().all(|label| model.spec.labels.contains(label));
        let labels = if has_base_head { model.spec.labels.clone() } else { used };
        heads::fit(model, labels, has_base_head, recipe.seed)?;

        let (reader, labels, mut examples) = (model.reader()?, &model.spec.labels, Vec::new());
        for passage in train {
            let windows =
                Vec::from_iter(reader.read(&passage.in_prose()?.text)?.windows.into_iter().map(|window| window.ids));
            let holds =
                labels.iter().map(|label| passage.labels.iter().flatten().any(|own| own.label == *label)).collect();
            if windows.is_empty() {
                note(format!("warning: {} has no word, and is left out", passage.place));
            } else {
                examples.push(Example { windows, holds });
            }
        }
        if counts.is_empty() || examples.is_empty() {
            return Err(Error::input("no passage to train on has a word and a label, from here to the last")
                .at(&train[0].place));
        }
        let weight = |label: &String| {
            let with = counts.get(&**label).copied().unwrap_or(train.len());
            let odds_against = ((train.len() - with) as f32 / with as f32).max(1.0);
            recipe.classify.positive_weights.get(label).copied().unwrap_or(odds_against.powf(recipe.classify.balance))
        };
        Ok(Self {
            spec: model.spec.clone(),
            examples,
            positive_weights: labels.iter().map(weight).collect(),
            has_base_head,
        })
    }
}

impl Task for Classifying {
    fn lengths(&self) -> Vec<usize> {
        self.examples.iter().map(|example| example.windows.iter().map(Vec::len).sum()).collect()
    }

    fn fingerprint(&self) -> Vec<u8> {
        let numbers = self.examples.iter().flat_map(|Example { windows, holds }| {
            windows.iter().flatten().copied().chain(holds.iter().map(|&holds| holds.into()))
        });
        numbers.flat_map(u32::to_le_bytes).collect()
    }

    fn loss<B: Kernels>(
        &self,
        parameters: &Parameters<B>,
        minibatch: Minibatch,
        dropout: Dropout<B>,
    ) -> Result<Loss<B>> {
        let (examples, mut batch) = (minibatch.examples.iter().map(|&at| &self.examples[at]), Batch::default());
        examples.clone().flat_map(|example| &example.windows).for_each(|ids| batch.push(ids, &[0]));
        let logits = Network::new(&self.spec.encoder, Subject::Passage, parameters).emissions(&batch, dropout);
        let passages = examples.map(|example| (example.windows.len(), &example.holds[..]));
        let (loss, objective) = losses::sigmoid(logits, passages, &self.positive_weights)?;
        let count = (minibatch.examples.len() * self.spec.labels.len()) as f64;
        Ok((loss / count, objective / count))
    }

    fn scores_base(&self) -> bool {
        self.has_base_head
    }
}
