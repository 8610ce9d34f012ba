//! An encoder with a head: for each word's tags, for a passage's labels, or for a pair's relation.

use std::collections::BTreeMap;

use burn::prelude::*;
use burn::tensor::TensorPrimitive;
use serde::{Deserialize, Serialize};

use super::bert::Bert;
use super::bilstm::BiLstm;
use super::layers::{Linear, apply};
use super::parameter::{Parameter, Role, Stage};
use super::side::{Side, SideConfig, SideHead};
use super::{Batch, Config, Dropout, EncoderKind, Parameters, float};
use crate::kernels::{Epilogue, Inference, Kernels, Sequences, Weight, crf, indices};

pub const CLASSIFIER: [&str; 2] = ["classifier.weight", "classifier.bias"];

/// The CRF's transition, start and end scores, laid out as [`crf::Chain::transitions`].
pub const TRANSITIONS: &str = "crf.moves";

const HIDDEN: &str = "head.dense";
const TYPES: &str = "head.types.weight";

/// How words' scores become tags.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
pub enum Head {
    /// Score whole sequences of tags
    #[default]
    Crf,
    /// Tag each word by itself
    Softmax,
}

/// What a head scores.
#[derive(Clone, Copy, Debug)]
pub enum Subject {
    /// Each word, for its BIO tag.
    Word,
    /// A sequence by its first token, for each label.
    Passage,
    /// A sequence by its first token and the markers of two entities, for having no relation, and
    /// then for each label forwards and backwards.
    Pair { types: usize },
}

impl Subject {
    /// The encoder's states that make one row of scores.
    pub fn states(self) -> usize {
        if matches!(self, Self::Pair { .. }) { 3 } else { 1 }
    }

    pub fn scores(self, labels: usize) -> usize {
        match self {
            Self::Word => crf::tag_count(labels),
            Self::Passage => labels,
            Self::Pair { .. } => 1 + 2 * labels,
        }
    }

    pub fn parameters(self, config: &Config, labels: usize) -> Vec<Parameter> {
        let (width, scores) = (config.hidden_size, self.scores(labels));
        let mut parameters = Stage::Head.with_bias("classifier", [scores, width], Role::ExactMatrix).to_vec();
        match self {
            Self::Word => parameters.push(Stage::Head.parameter(TRANSITIONS, [scores + 2, scores], Role::Transitions)),
            _ => parameters.extend(Stage::Head.with_bias(HIDDEN, [width, self.states() * width], Role::Projection)),
        }
        if let Self::Pair { types } = self {
            parameters.push(Stage::Head.parameter(TYPES, [1 + types, width], Role::TypeTable));
        }
        parameters
    }
}

enum Encoder<B: Kernels> {
    Bert(Box<Bert<B>>),
    BiLstm(Box<BiLstm<B>>),
}

pub struct Network<B: Kernels> {
    encoder: Encoder<B>,
    subject: Subject,
    types: Option<Weight<B>>,
    hidden: Option<Linear<B>>,
    classifier: Linear<B>,
    transitions: Option<Tensor<B, 2>>,
    /// Each with the layer that it reads.
    sides: BTreeMap<Side, (usize, SideHead<B>)>,
    device: B::Device,
}

impl<B: Kernels> Network<B> {
    pub fn new(config: &Config, subject: Subject, parameters: &Parameters<B>) -> Self {
        let tags_words = matches!(subject, Subject::Word);
        Self {
            encoder: match config.kind {
                EncoderKind::Bert => Encoder::Bert(Box::new(Bert::new(config, parameters))),
                EncoderKind::BiLstm => Encoder::BiLstm(Box::new(BiLstm::new(config, parameters))),
            },
            subject,
            types: matches!(subject, Subject::Pair { .. }).then(|| parameters[TYPES].clone()),
            hidden: (!tags_words).then(|| Linear::new(parameters, HIDDEN)),
            classifier: Linear::new(parameters, "classifier"),
            transitions: tags_words.then(|| float(parameters, TRANSITIONS)),
            sides: BTreeMap::new(),
            device: float(parameters, CLASSIFIER[1]).device(),
        }
    }

    pub fn with_sides(self, sides: &BTreeMap<Side, SideConfig>, parameters: &Parameters<B>) -> Self {
        let sides = sides.iter().map(|(&side, config)| (side, (config.layer, SideHead::new(side, parameters))));
        Self { sides: sides.collect(), ..self }
    }

    /// Each word's last state, and its state after each of some layers, which only BERT shows.
    fn states(&self, batch: &Batch, dropout: Dropout<B>, layers: &[usize]) -> (Tensor<B, 2>, Vec<Tensor<B, 2>>) {
        let mut shown = BTreeMap::new();
        let last = match &self.encoder {
            Encoder::Bert(encoder) => encoder.forward_showing(batch, dropout, &self.device, &mut |layer, tokens| {
                if layers.contains(&layer) {
                    let words = indices(batch.word_starts.iter().copied(), &self.device);
                    shown.insert(layer, B::embed(&Weight::Float(tokens.clone()), words, None));
                }
            }),
            Encoder::BiLstm(encoder) => encoder.forward(batch, dropout, &self.device),
        };
        let states = layers.iter().map(|layer| shown.get(layer).unwrap_or(&last).clone()).collect();
        (last, states)
    }

    /// A row of scores for each subject in the batch.
    pub fn emissions(&self, batch: &Batch, dropout: Dropout<B>) -> Tensor<B, 2> {
        let (mut states, _) = self.states(batch, dropout, &[]);
        if let Some(types) = &self.types {
            let typed = B::embed(types, indices(batch.types.iter().copied(), &self.device), Some(states));
            states = side_by_side(typed, self.subject.states());
        }
        if let Some(hidden) = &self.hidden {
            states = hidden.forward(apply(dropout, states), Epilogue::Gelu);
        }
        self.classifier.forward(apply(dropout, states), Epilogue::Nothing)
    }

    /// Each word's state after a layer of BERT.
    pub fn states_after(&self, layer: usize, batch: &Batch) -> Tensor<B, 2> {
        let Encoder::Bert(encoder) = &self.encoder else { unreachable!("only BERT has side heads") };
        encoder.forward_to(layer, batch, &self.device)
    }

    /// For each word, the gate's scores that the model would find a term there, and a symbol.
    pub fn gate(&self, batch: &Batch) -> Tensor<B, 2> {
        let (layer, head) = &self.sides[&Side::Gate];
        head.emissions(self.states_after(*layer, batch), &self.words(batch), None)
    }

    /// Each word's scores for its tags. If asked, also those of each side head but the gate.
    pub fn scores(
        &self,
        batch: &Batch,
        words: &Sequences<B>,
        with_sides: bool,
    ) -> (Tensor<B, 2>, Vec<(Side, Tensor<B, 2>)>) {
        let sides = self.sides.iter().filter(|&(&side, _)| with_sides && side != Side::Gate);
        let (last, states) = self.states(batch, None, &Vec::from_iter(sides.clone().map(|(_, &(layer, _))| layer)));
        let scores = sides.zip(states).map(|((&side, (_, head)), states)| (side, head.emissions(states, words, None)));
        (self.classifier.forward(last, Epilogue::Nothing), scores.collect())
    }

    /// Each word's tag on the likeliest path, and the probability of the span that it begins.
    pub fn decode(&self, emissions: Tensor<B, 2>, words: &Sequences<B>, span_bias: f32) -> Tensor<B, 2>
    where
        B: Inference,
    {
        let transitions = self.transitions.clone().expect("only a model that tags words is asked to decode");
        B::decode(emissions, transitions, words, span_bias)
    }

    pub fn words(&self, batch: &Batch) -> Sequences<B> {
        Sequences::new(&batch.word_counts, &self.device)
    }
}

/// Joins each `count` rows into one. `Tensor::reshape` would bring burn's quantized tensors into the browser.
fn side_by_side<B: Backend>(rows: Tensor<B, 2>, count: usize) -> Tensor<B, 2> {
    let [height, width] = rows.dims();
    let joined = B::float_reshape(rows.into_primitive().tensor(), [height / count, count * width].into());
    Tensor::from_primitive(TensorPrimitive::Float(joined))
}
