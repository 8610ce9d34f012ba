//! What became of each term, in the kinds of arXiv 2311.12448.

use std::collections::HashSet;

use super::Patterns;
use super::terms::distinct;

/// A term has the first kind that fits it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    /// A prediction equals it.
    Found,
    /// A prediction holds it, and more.
    TooLong,
    /// Predictions in a row hold it between them.
    Split,
    /// A prediction is a part of it.
    CutOff,
    Missed,
    /// Not a term, but a prediction that has to do with none.
    Spurious,
}

impl Kind {
    pub const ALL: [Self; 6] = [Self::Found, Self::CutOff, Self::TooLong, Self::Split, Self::Missed, Self::Spurious];

    pub fn name(self) -> &'static str {
        match self {
            Self::Found => "found",
            Self::TooLong => "too_long",
            Self::Split => "split",
            Self::CutOff => "cut_off",
            Self::Missed => "missed",
            Self::Spurious => "spurious",
        }
    }
}

/// The distinct terms of one passage with their kinds, and its spurious predictions.
pub struct Outcome<'a>(Vec<(Kind, &'a str)>);

impl<'a> Outcome<'a> {
    pub fn new(gold: &[&'a str], predicted: &[&'a str]) -> Self {
        let (gold, predicted) = (distinct(gold), distinct(predicted));
        let [terms, predictions] =
            [&gold, &predicted].map(|list| Vec::from_iter(list.iter().map(|(folded, _)| folded.as_bytes())));
        let (joined, equal) = (predictions.concat(), HashSet::<_>::from_iter(&predictions));
        let [any_term, any_prediction] = [&terms, &predictions].map(|list| Patterns::new(list.iter().copied()));
        let (is_in_one, is_in_row) = (any_term.occur_in(predictions.iter().copied()), any_term.occur_in([&*joined]));
        let is_in_term = any_prediction.occur_in(terms.iter().copied());

        let kind = |index: usize| match () {
            () if equal.contains(&terms[index]) => Kind::Found,
            () if is_in_one[index] => Kind::TooLong,
            () if is_in_row[index] => Kind::Split,
            () if any_prediction.any_occurs_in(terms[index]) => Kind::CutOff,
            () => Kind::Missed,
        };
        let is_spurious = |&index: &usize| !is_in_term[index] && !any_term.any_occurs_in(predictions[index]);
        let spurious = (0..predicted.len()).filter(is_spurious).map(|index| (Kind::Spurious, predicted[index].1));
        Self((0..gold.len()).map(|index| (kind(index), gold[index].1)).chain(spurious).collect())
    }

    pub fn terms(&self, kind: Kind) -> impl Iterator<Item = &'a str> {
        self.0.iter().filter(move |(own, _)| *own == kind).map(|&(_, term)| term)
    }
}
