//! The passages that a run learns from and is scored on.

use std::collections::{BTreeMap, HashSet};
use std::path::PathBuf;

use rand::seq::SliceRandom;
use sha2::{Digest, Sha256};

use super::Recipe;
use super::classify::label_counts;
use super::schedule::Stream;
use crate::bundle::Task;
use crate::corpus::{self, Passage};
use crate::error::{Error, Result};
use crate::model::Side;

#[derive(Default)]
pub struct Splits {
    pub train: Vec<Passage>,
    /// Learnt without the teacher.
    pub labels_only: Vec<Passage>,
    /// Unlabelled, for a teacher to label.
    pub raw: Vec<Passage>,
    /// Empty in cross-validation without a dev file.
    pub dev: Vec<Passage>,
    /// The one that cross-validation holds out.
    pub fold: Vec<Passage>,
    pub test: Vec<Passage>,
    /// Passages that `drop_repeats` left out.
    pub repeats: usize,
    /// Of the corpora before any passage is held out, so all cells of an experiment have the same.
    pub hash: String,
}

impl Splits {
    pub fn read(recipe: &Recipe) -> Result<Self> {
        let options = recipe.corpus_options();
        let read = |paths: &[PathBuf], is_raw: bool| -> Result<Vec<Passage>> {
            let reader = if is_raw { corpus::read_raw } else { corpus::read_labelled };
            let files = paths.iter().map(|path| reader(path, &options)).collect::<Result<Vec<_>>>()?;
            Ok(files.into_iter().flatten().collect())
        };
        let is_raw = recipe.task == Task::Mlm || recipe.tag.side_head == Some(Side::Gate);
        let mut splits = Self {
            train: read(&recipe.train, is_raw)?,
            labels_only: read(&recipe.tag.labels_only, false)?,
            raw: read(&recipe.tag.raw, true)?,
            dev: read(&recipe.dev, is_raw)?,
            test: read(&recipe.test, is_raw)?,
            ..Self::default()
        };
        if matches!(recipe.task, Task::Tag | Task::Relate) {
            corpus::check_labels(
                splits.train.iter().chain(&splits.labels_only).chain(&splits.dev).chain(&splits.test),
            )?;
        }
        let more = Some(&splits.labels_only).filter(|passages| !passages.is_empty());
        splits.hash = hash([&splits.train, &splits.raw, &splits.dev, &splits.test].into_iter().chain(more))?;
        if recipe.drop_repeats {
            let (mut seen, all) = (HashSet::new(), splits.train.len());
            splits.train.retain(|passage| seen.insert(passage.text.clone()));
            splits.repeats = all - splits.train.len();
        }
        splits.hold_out(recipe)?;
        Ok(splits)
    }

    /// The seed of the split is not that of the run, so that all runs are scored on the same passages.
    fn hold_out(&mut self, recipe: &Recipe) -> Result<()> {
        let all = self.train.len();
        let too_few = |purpose: &str| {
            let fault = format!("{all} passages are too few to {purpose}");
            Error::input(fault).at(Vec::from_iter(recipe.train.iter().map(|path| path.to_string_lossy())).join(", "))
        };
        let share = |share: f32| ((f64::from(share) * 1e6).round() * all as f64 / 1e6).ceil() as usize;
        let test = share(recipe.test_share);
        let dev = if self.dev.is_empty() && !recipe.keeps_last_weights() { share(recipe.dev_share) } else { 0 };
        if test + dev > 0 || recipe.folds.is_some() || recipe.train_size.is_some() {
            if test + dev >= all {
                return Err(too_few("hold some out; add more, or give --dev"));
            }
            self.train.shuffle(&mut Stream::HoldOut.generator(recipe.split_seed, 0));
            if recipe.task == Task::Classify {
                self.train = stratified(std::mem::take(&mut self.train));
            }
            self.test.extend(self.train.drain(all - test..));
            self.dev.extend(self.train.drain(all - test - dev..));
        }
        if let Some((folds, fold)) = recipe.folds.zip(recipe.fold) {
            let rest = self.train.len();
            if rest < folds {
                return Err(too_few(&format!("make {folds} folds")));
            }
            self.fold = self.train.drain(fold * rest / folds..(fold + 1) * rest / folds).collect();
            // Or else every fold's small training sets would be the same first few.
            self.train.shuffle(&mut Stream::HoldOut.generator(recipe.split_seed, 1 + fold));
        }
        match recipe.train_size {
            Some(size) if size > self.train.len() => {
                Err(too_few(&format!("train on {size}: {} are left once others are held out", self.train.len())))
            }
            size => {
                self.train.truncate(size.unwrap_or(usize::MAX));
                Ok(())
            }
        }
    }

    /// The set that is scored as the run goes on, and its name.
    pub fn watched(&self) -> (&'static str, &[Passage]) {
        self.scored()[0]
    }

    /// The sets that the result is scored on, by name.
    pub fn scored(&self) -> Vec<(&'static str, &[Passage])> {
        let sets = [("dev", &self.dev), ("fold", &self.fold), ("test", &self.test)];
        sets.into_iter().filter(|(_, set)| !set.is_empty()).map(|(name, set)| (name, &set[..])).collect()
    }
}

/// Only what is learnt or scored counts, so a corpus may be moved or saved anew.
fn hash<'a>(corpora: impl Iterator<Item = &'a Vec<Passage>>) -> Result<String> {
    let mut hash = Sha256::new();
    for passages in corpora {
        hash.update(format!("{}\n", passages.len()));
        for Passage { text, emphasis, spans, relations, labels, terms, .. } in passages {
            let spans = Vec::from_iter(spans.iter().flatten().map(|span| (span.start, span.end, &span.label)));
            let relations = Vec::from_iter(relations.iter().flatten().map(|own| (own.head, own.tail, &own.label)));
            let labels = Vec::from_iter(labels.iter().flatten().map(|own| &own.label));
            hash.update(serde_json::to_vec(&(text, emphasis, spans, relations, labels, terms)).map_err(Error::input)?);
        }
    }
    Ok(hex::encode(hash.finalize()))
}

/// Spreads the passages of each label evenly, so that any stretch has its share. A passage goes with its rarest label.
fn stratified(passages: Vec<Passage>) -> Vec<Passage> {
    let counts = label_counts(&passages);
    let mut groups = BTreeMap::<_, Vec<usize>>::new();
    for (index, passage) in passages.iter().enumerate() {
        let rarest = passage.labels.iter().flatten().map(|own| (counts[&*own.label], &own.label)).min();
        groups.entry(rarest).or_default().push(index);
    }
    let mut places = vec![0.0; passages.len()];
    for group in groups.values() {
        group.iter().enumerate().for_each(|(rank, &index)| places[index] = (rank as f64 + 0.5) / group.len() as f64);
    }
    let mut placed = Vec::from_iter(places.into_iter().zip(passages));
    placed.sort_by(|one, other| one.0.total_cmp(&other.0));
    placed.into_iter().map(|(_, passage)| passage).collect()
}
