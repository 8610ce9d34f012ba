//! Counting what a reader, a model or a writer could not keep.

use std::collections::BTreeMap;

use super::{Loss, Passage};

/// The count and first place of each kind.
#[derive(Default)]
pub struct Losses(BTreeMap<Loss, (usize, String)>);

impl Losses {
    pub fn in_reading(passages: &[Passage]) -> Self {
        let mut losses = Self::default();
        for (loss, place) in passages.iter().flat_map(|passage| &passage.losses) {
            losses.add(*loss, 1, place);
        }
        losses
    }

    pub(super) fn add(&mut self, loss: Loss, count: usize, place: &str) {
        if count > 0 {
            self.0.entry(loss).or_insert_with(|| (0, place.to_owned())).0 += count;
        }
    }

    pub(super) fn add_overlaps(&mut self, passage: &Passage) {
        let count = passage.spans.as_ref().map_or(0, Vec::len) - passage.flat_spans().len();
        self.add(Loss::Overlap, count, &passage.place);
    }

    pub fn lines(&self) -> Vec<String> {
        let line = |(loss, (count, first)): (&Loss, &(usize, String))| {
            format!("{}: {count}; the first: {first}", loss.description())
        };
        self.0.iter().map(line).collect()
    }
}

/// A line for each kind of thing that the reader could not keep, or that a tagger can't represent.
pub fn losses(passages: &[Passage]) -> Vec<String> {
    let mut losses = Losses::in_reading(passages);
    passages.iter().for_each(|passage| losses.add_overlaps(passage));
    losses.lines()
}
