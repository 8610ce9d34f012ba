//! The task of guessing masked tokens, which adapts an encoder to the text of a field.

use rand::RngExt;
use rand::seq::index;

use super::heads::new_parameters;
use super::losses::{self, Loss, read};
use super::record::Metric;
use super::schedule::Stream;
use super::{Assessment, Minibatch, Recipe, Task};
use crate::bundle::Bundle;
use crate::corpus::Passage;
use crate::engine::device::{ResolvedDevice, with_backend};
use crate::error::{Error, Result};
use crate::kernels::{Kernels, Weight};
use crate::model::{Batch, Config, Dropout, MaskedModel, Parameters, masked_head_parameters};

/// Windows that are scored at a time.
const SCORED_TOGETHER: usize = 8;

pub struct Masking {
    encoder: Config,
    /// The ids of each window.
    examples: Vec<Vec<u32>>,
    mask: u32,
    rate: f32,
    seed: u64,
}

impl Masking {
    /// Also gives the model a new head, if it has none.
    pub fn new(model: &mut Bundle, train: &[Passage], recipe: &Recipe, note: &mut dyn FnMut(String)) -> Result<Self> {
        let head = masked_head_parameters(&model.spec.encoder);
        if !head.iter().all(|parameter| model.weights.contains_key(&parameter.name)) {
            note("the base has no head for masked tokens, so its perplexity is that of a new one".into());
            model.weights.extend(new_parameters(head, recipe.seed));
        }
        Self::on(train, model, recipe.mlm.mask_rate, recipe.seed)
    }

    fn on(passages: &[Passage], model: &Bundle, rate: f32, seed: u64) -> Result<Self> {
        let (reader, mut examples) = (model.reader()?, Vec::new());
        for passage in passages {
            examples.extend(reader.read(&passage.text)?.windows.into_iter().map(|window| window.ids));
        }
        if examples.is_empty() {
            return Err(Error::input("no passage has a word, from here to the last").at(&passages[0].place));
        }
        Ok(Self { encoder: model.spec.encoder.clone(), examples, mask: reader.tokenizer.mask()?, rate, seed })
    }

    fn guesses(&self, ids: &[u32]) -> usize {
        ((self.rate * (ids.len() - 2) as f32).round() as usize).max(1)
    }

    /// The examples with tokens hidden as BERT's were, anew in each step, and the right answers.
    fn masked(&self, Minibatch { step, examples }: Minibatch) -> (Batch, Vec<(usize, usize, f32)>) {
        let (mut batch, mut answers) = (Batch::default(), Vec::new());
        for &example in examples {
            let mut generator = Stream::Mask.generator(self.seed, step * self.examples.len() + example);
            let mut ids = self.examples[example].clone();
            let places = index::sample(&mut generator, ids.len() - 2, self.guesses(&ids));
            let places = Vec::from_iter(places.into_iter().map(|place| 1 + place));
            for &place in &places {
                answers.push((answers.len(), ids[place] as usize, 1.0));
                match generator.random_range(0..10) {
                    0 => {}
                    1 => ids[place] = generator.random_range(0..self.encoder.vocab_size as u32),
                    _ => ids[place] = self.mask,
                }
            }
            batch.push(&ids, &places);
        }
        (batch, answers)
    }

    fn perplexity<B: Kernels>(&self, model: &MaskedModel<B>) -> Result<f64> {
        let (mut loss, mut guesses) = (0.0, 0);
        for examples in Vec::from_iter(0..self.examples.len()).chunks(SCORED_TOGETHER) {
            let (batch, answers) = self.masked(Minibatch { step: 0, examples });
            guesses += answers.len();
            loss += losses::cross_entropy(&mut read(&model.logits(&batch, None))?, answers);
        }
        Ok((loss / guesses as f64).exp())
    }
}

impl Task for Masking {
    const METRIC: Metric = Metric::Perplexity;

    fn lengths(&self) -> Vec<usize> {
        self.examples.iter().map(Vec::len).collect()
    }

    fn fingerprint(&self) -> Vec<u8> {
        self.examples.iter().flatten().flat_map(|id| id.to_le_bytes()).collect()
    }

    fn loss<B: Kernels>(
        &self,
        parameters: &Parameters<B>,
        minibatch: Minibatch,
        dropout: Dropout<B>,
    ) -> Result<Loss<B>> {
        let (batch, answers) = self.masked(minibatch);
        let guesses = answers.len() as f64;
        let logits = MaskedModel::new(&self.encoder, parameters).logits(&batch, dropout);
        let (loss, objective) = losses::softmax(logits, answers)?;
        Ok((loss / guesses, objective / guesses))
    }

    fn scores_base(&self) -> bool {
        true
    }

    /// Every model and seed gets the same masks, so that their perplexities can be compared.
    fn assess(&self, model: Bundle, sets: &[&[Passage]], device: &ResolvedDevice) -> Result<Vec<Assessment>> {
        let sets = sets.iter().map(|set| Self::on(set, &model, self.rate, 0)).collect::<Result<Vec<_>>>()?;
        with_backend!(device, |B, device| {
            let weights = model.weights.into_iter();
            let parameters =
                weights.map(|(name, stored)| (name, Weight::Float(stored.into_floats().into_tensor(device))));
            let model = MaskedModel::<B>::new(&self.encoder, &parameters.collect());
            sets.iter().map(|set| Ok(Assessment { score: set.perplexity(&model)?, ..Assessment::default() })).collect()
        })
    }
}
