//! The scores of labels, relations and keyphrases.

use std::collections::BTreeSet;

use super::{Measure, Row, by_label};
use crate::corpus::Passage;
use crate::document::{Label, Span};
use crate::metrics::{Counts, LabelScores, Patterns};
use crate::text::stemmed;

pub fn labels(gold: &[Passage], predicted: &[Passage]) -> Vec<Row> {
    let mut scores = LabelScores::default();
    for (gold, predicted) in gold.iter().zip(predicted) {
        scores.add(
            [gold, predicted].map(|passage| passage.labels.iter().flatten().map(|own| (&*own.label, ())).collect()),
        );
    }
    let mut rows = by_label(Measure::Labels, &scores);
    rows.push(Row { measure: Measure::LabelsMacro, label: None, figures: scores.macro_average() });
    rows
}

/// Every gold relation counts, whether or not the model was asked about its pair.
pub fn relations(gold: &[Passage], predicted: &[Passage]) -> Vec<Row> {
    let [placed, typed] = [false, true].map(|with_types| {
        let mut scores = LabelScores::default();
        for (gold, predicted) in gold.iter().zip(predicted) {
            scores.add([gold, predicted].map(|passage| {
                let spans = passage.spans.as_deref().unwrap_or_default();
                let end = |index: usize| {
                    let Span { start, end, label, .. } = &spans[index];
                    (start, end, with_types.then_some(label))
                };
                passage.relations.iter().flatten().map(|own| (&*own.label, [own.head, own.tail].map(end))).collect()
            }));
        }
        scores
    });
    let mut rows = by_label(Measure::Relations, &placed);
    rows.push(Row { measure: Measure::TypedRelations, label: None, figures: typed.all.figures() });
    rows
}

/// `predicted` are ranked. The first five or ten count whatever their scores.
pub fn keyphrases(gold: &[Passage], predicted: &[Passage], min_score: f32) -> Vec<Row> {
    let cuts = [("all predictions", usize::MAX, min_score), ("first 5", 5, 0.0), ("first 10", 10, 0.0)];
    let mut counts = [[Counts::default(); 3]; 2];
    for (gold, predicted) in gold.iter().zip(predicted) {
        let (text, phrases) = (stemmed(&gold.text), [gold, predicted].map(distinct_stems));
        let occurs = phrases.each_ref().map(|phrases| {
            Patterns::new(phrases.iter().map(|(phrase, _)| phrase.as_bytes())).occur_in([text.as_bytes()])
        });
        for (counts, only_present) in counts.iter_mut().zip([true, false]) {
            let [right, found] = [0, 1].map(|side| {
                let kept = phrases[side].iter().zip(&occurs[side]).filter(|&(_, &occurs)| occurs || !only_present);
                Vec::from_iter(kept.map(|(phrase, _)| phrase))
            });
            let right = BTreeSet::from_iter(right.iter().map(|(phrase, _)| phrase));
            for (counts, (_, most, least)) in counts.iter_mut().zip(cuts) {
                let found = found.iter().filter(|(_, score)| *score >= least).take(most);
                counts.add(
                    found.clone().filter(|(phrase, _)| right.contains(phrase)).count(),
                    found.count(),
                    right.len(),
                );
            }
        }
    }
    let rows = |(measure, counts): (Measure, [Counts; 3])| {
        cuts.into_iter().zip(counts).map(move |((name, ..), counts)| Row {
            measure,
            label: Some(name.into()),
            figures: counts.figures(),
        })
    };
    [Measure::PresentPhrases, Measure::AllPhrases].into_iter().zip(counts).flat_map(rows).collect()
}

fn distinct_stems(passage: &Passage) -> Vec<(String, f32)> {
    let mut seen = BTreeSet::from([stemmed("")]);
    let phrases = passage.labels.iter().flatten().map(|Label { label, score }| (stemmed(label), *score));
    phrases.filter(|(phrase, _)| seen.insert(phrase.clone())).collect()
}
