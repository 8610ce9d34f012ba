//! What a user should know of their data before waiting for a run.

use std::collections::{BTreeSet, HashMap};

use rayon::prelude::*;

use super::Recipe;
use super::classify::label_counts;
use super::splits::Splits;
use crate::bundle::Task;
use crate::corpus::{self, Passage};
use crate::document::fold;
use crate::error::Result;
use crate::report::{Cell, Table};
use crate::text::Reader;

/// Passages of each set that are named as being in the training set too.
const NAMED: usize = 20;

/// More labels of whole passages than this are only counted.
const LISTED_LABELS: usize = 100;

pub fn describe(splits: &Splits, reader: &Reader, recipe: &Recipe) -> Result<String> {
    let learnt = [("train", &splits.train[..]), ("labels only", &splits.labels_only), ("raw", &splits.raw)]
        .into_iter()
        .filter(|(_, set)| !set.is_empty());
    let sets = Vec::from_iter(learnt.chain(splits.scored()));
    let (passages, watched) =
        (splits.train.len() + splits.labels_only.len() + splits.raw.len(), splits.watched().1.len());
    let mut lines = vec![format!("{passages} passages to train on and {watched} to score on\n")];
    lines.push(table(&sets, reader, recipe.task)?.to_string());
    if splits.repeats > 0 {
        lines.push(format!("{} passages are left out, as they repeat an earlier one's text", splits.repeats));
    }
    for (name, set) in sets {
        lines.extend(corpus::losses(set).into_iter().map(|loss| format!("warning: in {name}, {loss}")));
    }
    lines.extend(leaks(splits));
    Ok(lines.join("\n").trim_end().to_owned())
}

fn table(sets: &[(&str, &[Passage])], reader: &Reader, task: Task) -> Result<Table> {
    let mut table = Table::new([""].into_iter().chain(sets.iter().map(|(name, _)| *name)));
    let mut row = |name: &str, count: &dyn Fn(usize) -> usize| {
        table.push([name.into()].into_iter().chain((0..sets.len()).map(|set| Cell::Count(count(set)))));
    };
    let lengths = sets.iter().map(|(_, set)| sorted_lengths(set, reader)).collect::<Result<Vec<_>>>()?;
    row("passages", &|set| lengths[set].len());
    row("tokens", &|set| lengths[set].iter().sum());
    row("  median", &|set| lengths[set][lengths[set].len() / 2]);
    row("  longest", &|set| lengths[set][lengths[set].len() - 1]);

    let labels =
        |set: usize| sets[set].1.iter().flat_map(|passage| passage.spans.iter().flatten()).map(|span| &span.label);
    for label in BTreeSet::from_iter((0..sets.len()).flat_map(labels)) {
        row(&format!("spans of {label}"), &|set| labels(set).filter(|own| *own == label).count());
    }
    let relations =
        |set: usize| sets[set].1.iter().flat_map(|passage| passage.relations.iter().flatten()).map(|own| &own.label);
    for label in BTreeSet::from_iter((0..sets.len()).flat_map(relations)).into_iter().filter(|_| task == Task::Relate) {
        row(&format!("relations of {label}"), &|set| relations(set).filter(|own| *own == label).count());
    }
    let counts = Vec::from_iter(sets.iter().map(|(_, set)| label_counts(set)));
    if task == Task::Classify && counts[0].len() <= LISTED_LABELS {
        for label in BTreeSet::from_iter(counts.iter().flat_map(|counts| counts.keys())) {
            row(label, &|set| counts[set].get(label).copied().unwrap_or(0));
        }
    } else if !counts[0].is_empty() {
        row("distinct labels", &|set| counts[set].len());
    }
    Ok(table)
}

/// In tokens. Those that two windows share count twice, as they are read twice.
fn sorted_lengths(passages: &[Passage], reader: &Reader) -> Result<Vec<usize>> {
    let length =
        |passage: &Passage| Ok(reader.read(&passage.text)?.windows.iter().map(|window| window.ids.len()).sum());
    let mut lengths = passages.par_iter().map(length).collect::<Result<Vec<usize>>>()?;
    lengths.sort_unstable();
    Ok(lengths)
}

/// Passages that are scored and also learnt from, whatever their case and spaces.
fn leaks(splits: &Splits) -> Vec<String> {
    let learnt = splits.train.iter().chain(&splits.labels_only).chain(&splits.raw).rev();
    let learnt: HashMap<String, &str> = learnt.map(|passage| (fold(&passage.text), &*passage.place)).collect();
    let mut lines = Vec::new();
    for (name, set) in splits.scored() {
        let twin = |passage: &Passage| Some(format!("  {} = {}", passage.place, learnt.get(&fold(&passage.text))?));
        let twins = Vec::from_iter(set.iter().filter_map(twin));
        if !twins.is_empty() {
            let count = twins.len();
            lines.push(format!("warning: {count} of the {} {name} passages are also in the training set:", set.len()));
            lines.extend(twins.into_iter().take(NAMED));
            lines.extend((count > NAMED).then(|| format!("  and {} more", count - NAMED)));
        }
    }
    lines
}
