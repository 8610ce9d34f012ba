//! A checkpoint's tags, which come in any order, and ours.

use std::collections::BTreeSet;

use crate::kernels::Matrix;
use crate::kernels::crf::{self, OUTSIDE};

/// How far below its partner a tag scores that the checkpoint lacks: never chosen, and a billionth as likely.
const HANDICAP: f32 = 20.0;

/// Where a checkpoint's classifier has each of our tags.
pub struct TagOrder {
    pub labels: Vec<String>,
    sources: Vec<Source>,
}

/// IO and IOB1 checkpoints may have a label's I without its B, and the missing one borrows that row.
struct Source {
    row: usize,
    is_borrowed: bool,
}

impl TagOrder {
    /// `None` unless `tags` are O and some of B-x and I-x.
    pub fn new(tags: &[String]) -> Option<Self> {
        let row = |tag: String| tags.iter().position(|name| *name == tag);
        let (mut labels, mut seen) = (Vec::new(), BTreeSet::new());
        for tag in tags.iter().filter(|tag| *tag != "O") {
            let label = tag.strip_prefix("B-").or(tag.strip_prefix("I-"))?;
            if seen.insert(label) {
                labels.push(label.to_owned());
            }
        }
        let mut sources = vec![Source { row: row("O".into())?, is_borrowed: false }];
        for label in &labels {
            let [begin, inside] = ["B", "I"].map(|prefix| row(format!("{prefix}-{label}")));
            for (own, partner) in [(begin, inside), (inside, begin)] {
                sources.push(Source { row: own.or(partner)?, is_borrowed: own.is_none() });
            }
        }
        let uses_every_row = sources.iter().filter(|source| !source.is_borrowed).count() == tags.len();
        (uses_every_row && !labels.is_empty()).then_some(Self { labels, sources })
    }

    /// `rows` has `width` values for each of the checkpoint's tags.
    pub fn arrange(&self, rows: &[f32], width: usize) -> Vec<f32> {
        self.sources.iter().flat_map(|source| &rows[source.row * width..][..width]).copied().collect()
    }

    pub fn arrange_bias(&self, bias: &[f32]) -> Vec<f32> {
        self.sources.iter().map(|source| bias[source.row] - if source.is_borrowed { HANDICAP } else { 0.0 }).collect()
    }
}

/// Our tags' names, in our order.
#[cfg(feature = "cli")]
pub fn names(labels: &[String]) -> Vec<String> {
    let of_labels = labels.iter().flat_map(|label| [format!("B-{label}"), format!("I-{label}")]);
    ["O".to_owned()].into_iter().chain(of_labels).collect()
}

/// Gives a score to the transitions that our CRF never makes, whatever their score.
pub fn set_illegal_transitions(transitions: &mut Matrix, score: f32) {
    let tags = transitions.shape[1];
    for (from, row) in (0..tags).chain([OUTSIDE]).zip(transitions.values.chunks_mut(tags)) {
        (0..tags).filter(|&to| !crf::is_legal(from, to)).for_each(|to| row[to] = score);
    }
}
