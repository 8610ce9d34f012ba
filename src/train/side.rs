//! The task of a side head. The tagger under it stays as it is, so it reads the corpus only once.

use std::ops::Range;

use burn::prelude::Tensor;

use super::losses::{self, Loss};
use super::splits::Splits;
use super::tag::{as_read, mark, within};
use super::{Assessment, Minibatch, Recipe, Task, heads, typography};
use crate::bundle::{self, Bundle};
use crate::corpus::Passage;
use crate::document::Span;
use crate::engine::device::ResolvedDevice;
use crate::error::{Error, Result};
use crate::infer::{Predictor, Search, Tagged};
use crate::kernels::crf::{self, Usage};
use crate::kernels::{Kernels, Matrix, Sequences, Weight, indices};
use crate::model::{Dropout, Parameters, Side, SideConfig, SideHead, float};
use crate::text::Reading;

const HIDDEN_SIZE: usize = 96;

/// Passages that are read at a time, so that their states are never all in memory twice.
pub const CHUNK: usize = 256;

pub struct SideLearning {
    side: Side,
    examples: Vec<Example>,
    /// Tells one tagger from another.
    probe: Vec<f32>,
}

/// A window.
struct Example {
    ids: Vec<u32>,
    /// A row for each word.
    states: Vec<f32>,
    tags: Vec<usize>,
}

impl SideLearning {
    /// Also gives the model a new head for this side.
    pub fn new(
        model: &mut Bundle,
        side: Side,
        splits: &Splits,
        recipe: &Recipe,
        device: &ResolvedDevice,
    ) -> Result<Self> {
        // The upper layers have given up much that is of no use for terms.
        let layer = recipe.layers.unwrap_or(model.spec.encoder.layers.div_ceil(2));
        let (predictor, probe) = add_head(model, side, [layer, HIDDEN_SIZE], recipe, device)?;
        let passages = as_learnt(&splits.train, model, recipe)?;
        let mut examples = Vec::new();
        for passages in passages.chunks(CHUNK) {
            let readings = read(&predictor, passages)?;
            let mut states = pollster::block_on(predictor.states(&readings, layer))?.into_iter();
            for (passage, reading) in passages.iter().zip(readings) {
                let mut tags = vec![crf::OUTSIDE; reading.words.len()];
                for span in passage.spans.iter().flatten() {
                    mark(&mut tags, &reading, span, label_of(side, span).map_err(|error| error.at(&passage.place))?);
                }
                let windows = reading.windows.into_iter().zip(states.by_ref());
                examples.extend(windows.map(|(window, states)| Example {
                    tags: within(&tags, &window),
                    ids: window.ids,
                    states,
                }));
            }
        }
        let has_span = |example: &Example| example.tags.iter().any(|&tag| tag != crf::OUTSIDE);
        if !examples.iter().any(has_span) {
            let fault = "no passage to train on has a span, from here to the last";
            return Err(Error::input(fault).at(&splits.train[0].place));
        }
        // Only terms are rated, so other words teach nothing.
        examples.retain(|example| side == Side::Symbols || has_span(example));
        Ok(Self { side, examples, probe })
    }

    /// The head's answer for a passage: its own spans, or its label for each of the passage's.
    fn answer(&self, gold: &Passage, Tagged { reading, sides, .. }: Tagged) -> Passage {
        let rated = |range: Range<usize>| {
            let chances = self.side.labels().into_iter().zip(sides.rate(&reading, &range)?);
            let (label, chance) = chances.max_by(|(_, one), (_, other)| one.total_cmp(other))?;
            Some(Span::new(&gold.text, range, label, chance))
        };
        let spans = match self.side {
            Side::Symbols => sides.symbols(&gold.text, &reading),
            _ => gold.spans.iter().flatten().filter_map(|span| rated(span.start..span.end)).collect(),
        };
        Passage { spans: Some(spans), ..Passage::default() }
    }
}

/// Gives a model a new head, of this width unless the recipe has another. Returns the tagger as it was, and scores of
/// its that tell it from any other.
pub fn add_head(
    model: &mut Bundle,
    side: Side,
    [layer, hidden_size]: [usize; 2],
    recipe: &Recipe,
    device: &ResolvedDevice,
) -> Result<(Predictor, Vec<f32>)> {
    let tagger = model.clone();
    let config = SideConfig { layer, hidden_size: recipe.bilstm.hidden_size.unwrap_or(hidden_size) };
    model.spec.side_heads.insert(side, config);
    model.spec.check().map_err(|error| error.at(recipe.base.display()))?;
    let parameters = side.parameters(config, &tagger.spec.encoder);
    model.weights.extend(heads::random_parameters(parameters, recipe.seed, heads::keeping_variance));
    let probe = tagger.probe.as_ref().map(|probe| probe.emissions.clone()).unwrap_or_default();
    Ok((pollster::block_on(Predictor::load(tagger, device))?, probe))
}

/// With and without their emphasis, for a model that reads it.
pub fn as_learnt(passages: &[Passage], model: &Bundle, recipe: &Recipe) -> Result<Vec<Passage>> {
    let passages = as_read(passages, recipe)?;
    Ok(if model.spec.emphasis { typography::both_ways(passages, recipe.seed) } else { passages })
}

pub fn read(predictor: &Predictor, passages: &[Passage]) -> Result<Vec<Reading>> {
    predictor.read(&Vec::from_iter(passages.iter().map(Passage::as_text)))
}

/// A head's scores for the words of some windows, each given as its number of words and their states.
pub fn scores<'a, B: Kernels>(
    side: Side,
    parameters: &Parameters<B>,
    windows: impl Iterator<Item = (usize, &'a [f32])>,
    dropout: Dropout<B>,
) -> Tensor<B, 2> {
    let (lengths, states): (Vec<_>, Vec<_>) = windows.unzip();
    let (values, words) = (states.concat(), lengths.iter().sum::<usize>());
    let device = float(parameters, &side.part("classifier.bias")).device();
    let states = Matrix { shape: [words, values.len() / words], values }.into_tensor(&device);
    SideHead::new(side, parameters).emissions(states, &Sequences::new(&lengths, &device), dropout)
}

fn label_of(side: Side, span: &Span) -> Result<usize> {
    side.labels().iter().position(|label| *label == span.label).ok_or_else(|| {
        let (name, labels) = (side.name(), side.labels().join(", "));
        Error::input(format_args!("the side head for {name} has no label {}, only {labels}", span.label))
    })
}

impl Task for SideLearning {
    fn lengths(&self) -> Vec<usize> {
        self.examples.iter().map(|example| example.ids.len()).collect()
    }

    fn fingerprint(&self) -> Vec<u8> {
        let examples = self.examples.iter();
        let numbers = examples.flat_map(|own| own.ids.iter().copied().chain(own.tags.iter().map(|&tag| tag as u32)));
        numbers.chain(self.probe.iter().map(|score| score.to_bits())).flat_map(u32::to_le_bytes).collect()
    }

    fn loss<B: Kernels>(
        &self,
        parameters: &Parameters<B>,
        minibatch: Minibatch,
        dropout: Dropout<B>,
    ) -> Result<Loss<B>> {
        let examples = Vec::from_iter(minibatch.examples.iter().map(|&at| &self.examples[at]));
        let emissions =
            scores(self.side, parameters, examples.iter().map(|own| (own.tags.len(), &own.states[..])), dropout);
        let device = emissions.device();
        let (loss, objective) = match self.side {
            Side::Symbols => {
                let paths = Vec::from_iter(examples.iter().map(|own| Usage::of(&own.tags, self.side.scores())));
                losses::crf(emissions, float(parameters, &self.side.transitions()), &paths)?
            }
            _ => {
                let tags = examples.iter().flat_map(|example| &example.tags).enumerate();
                let (rows, tags): (Vec<_>, Vec<_>) = tags.filter(|&(_, &tag)| tag != crf::OUTSIDE).unzip();
                let of_terms = B::embed(&Weight::Float(emissions), indices(rows, &device), None);
                let labels = tags.into_iter().map(|&tag: &usize| (tag - 1) / 2);
                losses::softmax(of_terms, labels.enumerate().map(|(row, label)| (row, label, 1.0)))?
            }
        };
        Ok((loss / examples.len() as f64, objective / examples.len() as f64))
    }

    fn scores_base(&self) -> bool {
        false
    }

    fn assess(&self, model: Bundle, sets: &[&[Passage]], device: &ResolvedDevice) -> Result<Vec<Assessment>> {
        let predictor = pollster::block_on(Predictor::load(model, device))?;
        let assess = |gold: &&[Passage]| {
            let gold = gold.iter().map(Passage::in_blocks).collect::<Result<Vec<_>>>()?.concat();
            let texts = Vec::from_iter(gold.iter().map(Passage::as_text));
            let tagged = pollster::block_on(predictor.pass(&texts, Search { with_sides: true, ..Search::at(None) }))?;
            let predicted = Vec::from_iter(gold.iter().zip(tagged).map(|(gold, tagged)| self.answer(gold, tagged)));
            Ok(Assessment::new(bundle::Task::Tag, &gold, &predicted, 0.0))
        };
        sets.iter().map(assess).collect()
    }
}
