//! Scores a model, or another system's output, on a labelled corpus.

mod predict;
mod tasks;

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use crate::bundle::Task;
use crate::corpus::{Goal, Passage};
use crate::error::{Error, Result};
use crate::metrics::{Figures, LabelScores, TermScores};
pub use predict::{f1, predict, predict_together, related, tagged};

pub struct Scores {
    /// Of spans, strictly, and of tokens. `None` if some passage has only a list of terms.
    pub labels: Option<[LabelScores; 2]>,
    pub terms: TermScores,
}

/// A line of a table of scores.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Row {
    pub measure: Measure,
    /// `None` for all labels together.
    pub label: Option<String>,
    #[serde(flatten)]
    pub figures: Figures,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Measure {
    Strict,
    StrictMacro,
    TokenLevel,
    ExactTerms,
    LenientTerms,
    Labels,
    LabelsMacro,
    Relations,
    TypedRelations,
    PresentPhrases,
    AllPhrases,
}

impl Measure {
    pub fn name(self) -> &'static str {
        match self {
            Self::Strict => "strict",
            Self::StrictMacro => "strict, macro",
            Self::TokenLevel => "token-level (lenient)",
            Self::ExactTerms => "terms, exact",
            Self::LenientTerms => "terms, paper's rule (lenient)",
            Self::Labels => "labels",
            Self::LabelsMacro => "labels, macro",
            Self::Relations => "relations",
            Self::TypedRelations => "relations, with entity labels",
            Self::PresentPhrases => "keyphrases that occur",
            Self::AllPhrases => "all keyphrases",
        }
    }
}

impl Scores {
    pub fn new(gold: &[Passage], predicted: &[Passage]) -> Self {
        let mut scores = Self { labels: Some(Default::default()), terms: TermScores::default() };
        for (gold, predicted) in gold.iter().zip(predicted) {
            scores.terms.add(&gold.term_texts(), &predicted.term_texts());
            match (&mut scores.labels, gold.marked_spans(), predicted.marked_spans()) {
                (Some([spans, tokens]), Some(right), Some(found)) => {
                    spans.add_spans(
                        right.iter().filter(|span| gold.is_well_formed(span)),
                        found.iter().filter(|span| predicted.is_well_formed(span)),
                    );
                    tokens.add_tokens(&gold.text, right, found);
                }
                _ => scores.labels = None,
            }
        }
        scores
    }

    /// The first is the one by which models are compared.
    pub fn rows(&self) -> Vec<Row> {
        let whole = |measure, figures| Row { measure, label: None, figures };
        let mut rows = Vec::new();
        if let Some([spans, tokens]) = &self.labels {
            rows.extend(by_label(Measure::Strict, spans));
            rows.push(whole(Measure::StrictMacro, spans.macro_average()));
            rows.extend(by_label(Measure::TokenLevel, tokens));
        }
        rows.push(whole(Measure::ExactTerms, self.terms.exact.figures()));
        rows.push(whole(Measure::LenientTerms, self.terms.lenient.figures()));
        rows
    }
}

fn by_label(measure: Measure, scores: &LabelScores) -> Vec<Row> {
    let labels = scores.labels.iter().map(|(label, counts)| (Some(label.clone()), counts));
    [(None, &scores.all)]
        .into_iter()
        .chain(labels)
        .map(|(label, counts)| Row { measure, label, figures: counts.figures() })
        .collect()
}

/// What a corpus for a task must have.
pub fn goal(task: Task) -> Goal {
    match task {
        Task::Tag | Task::Mlm => Goal::Spans,
        Task::Classify => Goal::Labels,
        Task::Relate => Goal::Relations,
        Task::Keyphrases => Goal::Keyphrases,
    }
}

/// The first is the one by which models are compared. `min_score` is the cut-off for keyphrases.
pub fn rows(task: Task, gold: &[Passage], predicted: &[Passage], min_score: f32) -> Vec<Row> {
    match goal(task) {
        Goal::Spans => Scores::new(gold, predicted).rows(),
        Goal::Labels => tasks::labels(gold, predicted),
        Goal::Relations => tasks::relations(gold, predicted),
        Goal::Keyphrases => tasks::keyphrases(gold, predicted, min_score),
    }
}

/// The prediction for each passage: by `id` if all rows have one, and otherwise by order.
pub fn pair(gold: &[Passage], predicted: &[Passage]) -> Result<Vec<Passage>> {
    let paired: Vec<Option<&Passage>> = match (by_id(gold)?, by_id(predicted)?) {
        (Some(_), Some(by_id)) => gold.iter().map(|passage| by_id.get(&passage.id()?).copied()).collect(),
        _ if predicted.len() > gold.len() => {
            return Err(Error::input("the corpus has no passage for this prediction").at(&predicted[gold.len()].place));
        }
        _ => (0..gold.len()).map(|index| predicted.get(index)).collect(),
    };
    for (gold, predicted) in gold.iter().zip(&paired) {
        let predicted =
            predicted.ok_or_else(|| Error::input("there is no prediction for this passage").at(&gold.place))?;
        if predicted.marked_spans().is_some() && predicted.text != gold.text {
            return Err(Error::input(format_args!("the text differs from that of {}", gold.place)).at(&predicted.place));
        }
    }
    Ok(paired.into_iter().flatten().cloned().collect())
}

fn by_id(passages: &[Passage]) -> Result<Option<HashMap<String, &Passage>>> {
    let mut by_id = HashMap::new();
    for passage in passages {
        let Some(id) = passage.id() else { return Ok(None) };
        if let Some(first) = by_id.insert(id, passage) {
            return Err(Error::input(format_args!("the id is the same as that of {}", first.place)).at(&passage.place));
        }
    }
    Ok(Some(by_id))
}
