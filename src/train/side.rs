//! The task of a side head. The tagger under it stays as it is, so it reads the corpus only once.

use std::ops::Range;

use super::losses::{self, Loss};
use super::splits::Splits;
use super::tag::{as_read, mark, within};
use super::{Assessment, Minibatch, Recipe, Task, heads, typography};
use crate::bundle::{self, Bundle};
use crate::corpus::Passage;
use crate::document::Span;
use crate::engine::device::ResolvedDevice;
use crate::error::{Error, Result};
use crate::infer::{Predictor, Tagged};
use crate::kernels::crf::{self, Usage};
use crate::kernels::{Kernels, Matrix, Sequences, Weight, indices};
use crate::model::{Dropout, Parameters, Side, SideConfig, SideHead, float};

const HIDDEN_SIZE: usize = 96;

/// Passages that are read at a time, so that their states are never all in memory twice.
const CHUNK: usize = 256;

pub struct SideLearning {
    side: Side,
    /// The encoder's.
    width: usize,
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
        let (tagger, encoder) = (model.clone(), model.spec.encoder.clone());
        // The upper layers have given up much that is of no use for terms.
        let layer = recipe.layers.unwrap_or(encoder.layers.div_ceil(2));
        let config = SideConfig { layer, hidden_size: recipe.bilstm.hidden_size.unwrap_or(HIDDEN_SIZE) };
        model.spec.side_heads.insert(side, config);
        model.spec.check().map_err(|error| error.at(recipe.base.display()))?;
        let parameters = side.parameters(config, &encoder);
        model.weights.extend(heads::random_parameters(parameters, recipe.seed, heads::keeping_variance));

        let probe = tagger.probe.as_ref().map(|probe| probe.emissions.clone()).unwrap_or_default();
        let predictor = pollster::block_on(Predictor::load(tagger, device))?;
        let mut passages = as_read(&splits.train, recipe)?;
        if model.spec.emphasis {
            passages = typography::both_ways(passages, recipe.seed);
        }
        let mut examples = Vec::new();
        for passages in passages.chunks(CHUNK) {
            let readings = predictor.read(&Vec::from_iter(passages.iter().map(Passage::as_text)))?;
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
        Ok(Self { side, width: encoder.hidden_size, examples, probe })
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
            Side::Explanations => gold.spans.iter().flatten().filter_map(|span| rated(span.start..span.end)).collect(),
        };
        Passage { spans: Some(spans), ..Passage::default() }
    }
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
        let device = float(parameters, &self.side.part("classifier.bias")).device();
        let values = Vec::from_iter(examples.iter().map(|example| &example.states[..])).concat();
        let states = Matrix { shape: [values.len() / self.width, self.width], values }.into_tensor(&device);
        let words = Sequences::new(&Vec::from_iter(examples.iter().map(|example| example.tags.len())), &device);
        let emissions = SideHead::new(self.side, parameters).emissions(states, &words, dropout);
        let (loss, objective) = match self.side {
            Side::Symbols => {
                let paths = Vec::from_iter(examples.iter().map(|own| Usage::of(&own.tags, self.side.scores())));
                losses::crf(emissions, float(parameters, &self.side.transitions()), &paths)?
            }
            Side::Explanations => {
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
            let tagged = pollster::block_on(predictor.pass(&texts, None, true))?;
            let predicted = Vec::from_iter(gold.iter().zip(tagged).map(|(gold, tagged)| self.answer(gold, tagged)));
            Ok(Assessment::new(bundle::Task::Tag, &gold, &predicted, 0.0))
        };
        sets.iter().map(assess).collect()
    }
}
