//! The task of telling how two entities are related, if at all.

use std::collections::{BTreeSet, HashMap};

use rand::seq::SliceRandom;

use super::losses::{self, Loss};
use super::schedule::Stream;
use super::{Minibatch, Recipe, Task, heads};
use crate::bundle::{Bundle, Pairing, Spec};
use crate::corpus::Passage;
use crate::error::{Error, Result};
use crate::infer::pairs::{Pair, candidates};
use crate::kernels::Kernels;
use crate::model::{Batch, Dropout, Network, Parameters};

/// The class of a pair that has no relation.
const UNRELATED: usize = 0;

pub struct Relating {
    spec: Spec,
    /// Each with its class.
    examples: Vec<(Pair, usize)>,
    has_base_head: bool,
}

impl Relating {
    /// Also gives the model a new head, unless its own has the same labels and types.
    pub fn new(model: &mut Bundle, train: &[Passage], recipe: &Recipe, note: &mut dyn FnMut(String)) -> Result<Self> {
        let (labels, pairing) = schema(train, recipe);
        let has_base_head =
            labels == model.spec.labels && model.spec.pairing.as_ref().is_some_and(|own| own.types == pairing.types);
        model.spec.pairing = Some(pairing.clone());
        heads::fit(model, labels, has_base_head, recipe.seed)?;

        let (reader, mut examples, mut unrelated) = (model.reader()?, Vec::new(), Vec::new());
        for passage in train {
            let prose = passage.in_prose()?;
            let (text, spans) = prose.with_spans();
            let classes = classes(passage, &model.spec.labels);
            for pair in candidates(&reader, &pairing, text, spans)? {
                match classes.get(&pair.spans) {
                    Some(&class) => examples.push((pair, class)),
                    None => unrelated.push((pair, UNRELATED)),
                }
            }
        }
        let (related, all) =
            (examples.len(), train.iter().flat_map(|passage| passage.relations.iter().flatten()).count());
        if related == 0 {
            return Err(Error::input("no passage to train on has a relation within reach, from here to the last")
                .at(&train[0].place));
        }
        if related < all {
            note(format!(
                "warning: {} of {all} relations are not learnt: their entities overlap, are related twice, or lie \
                 further apart than `distance` or the window",
                all - related
            ));
        }
        let drawn = unrelated.len().min((recipe.relate.negatives * related as f32).round() as usize);
        note(format!("{related} related pairs, and {drawn} of {} that are not", unrelated.len()));
        unrelated.shuffle(&mut Stream::Negatives.generator(recipe.seed, 0));
        examples.extend(unrelated.drain(..drawn));
        Ok(Self { spec: model.spec.clone(), examples, has_base_head })
    }
}

/// The labels of relations, and the entities that have them.
fn schema(train: &[Passage], recipe: &Recipe) -> (Vec<String>, Pairing) {
    let (mut labels, mut named) = (BTreeSet::new(), BTreeSet::new());
    for passage in train {
        for relation in passage.relations.iter().flatten() {
            labels.insert(relation.label.clone());
            named.insert([relation.head, relation.tail].map(|end| &passage.with_spans().1[end].label));
        }
    }
    let types = Vec::from_iter(BTreeSet::from_iter(named.iter().flatten().map(|&name| name.clone())));
    let pairs = named.iter().map(|names| names.map(|name| types.partition_point(|other| other < name))).collect();
    (
        labels.into_iter().collect(),
        Pairing { types, pairs, distance: recipe.relate.distance, context: recipe.relate.context },
    )
}

/// The class of each related pair of spans, in either order. Of a pair's relations, the first counts.
fn classes(passage: &Passage, labels: &[String]) -> HashMap<[usize; 2], usize> {
    let both_ways = passage.relations.iter().flatten().rev().flat_map(|relation| {
        let label = labels.partition_point(|other| *other < relation.label);
        [([relation.head, relation.tail], 1 + 2 * label), ([relation.tail, relation.head], 2 + 2 * label)]
    });
    both_ways.collect()
}

impl Task for Relating {
    fn lengths(&self) -> Vec<usize> {
        self.examples.iter().map(|(pair, _)| pair.ids.len()).collect()
    }

    fn fingerprint(&self) -> Vec<u8> {
        let numbers = self.examples.iter().flat_map(|(pair, class)| pair.ids.iter().copied().chain([*class as u32]));
        numbers.flat_map(u32::to_le_bytes).collect()
    }

    fn loss<B: Kernels>(
        &self,
        parameters: &Parameters<B>,
        minibatch: Minibatch,
        dropout: Dropout<B>,
    ) -> Result<Loss<B>> {
        let (examples, mut batch) = (minibatch.examples.iter().map(|&at| &self.examples[at]), Batch::default());
        examples.clone().for_each(|(pair, _)| pair.add_to(&mut batch));
        let subject = self.spec.subject().expect("the head was fitted");
        let logits = Network::new(&self.spec.encoder, subject, parameters).emissions(&batch, dropout);
        let (loss, objective) =
            losses::softmax(logits, examples.enumerate().map(|(row, &(_, class))| (row, class, 1.0)))?;
        let count = minibatch.examples.len() as f64;
        Ok((loss / count, objective / count))
    }

    fn scores_base(&self) -> bool {
        self.has_base_head
    }
}
