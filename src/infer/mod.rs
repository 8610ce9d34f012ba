//! Text in; spans, labels, relations or keyphrases out.

#[cfg(not(target_family = "wasm"))]
pub mod documents;
mod gate;
pub mod keyphrases;
pub mod labels;
#[cfg(not(target_family = "wasm"))]
mod library;
pub mod pairs;
mod relations;
mod sides;
mod spans;

use definienda_prose::spelling::spell;
#[cfg(not(target_family = "wasm"))]
use rayon::prelude::*;

use crate::bundle::{Bundle, Spec, Stored, Task};
use crate::document::Span;
use crate::engine::device::ResolvedDevice;
use crate::engine::{self, Engine, Pending, Wanted};
use crate::error::Result;
use crate::kernels::Matrix;
use crate::model::{Batch, Side};
use crate::text::{Reader, Reading, Text, Window};
#[cfg(not(target_family = "wasm"))]
pub use library::{Model, Options};
use sides::Sides;
use spans::Candidate;

/// The tokens that go through the model at once: on a CPU few enough to stay in cache and to keep a
/// browser's memory low, on a GPU enough to fill it.
const CPU_BATCH: usize = 512;
const GPU_BATCH: usize = 2048;
const CUDA_BATCH: usize = 8192;

pub struct Predictor {
    pub spec: Spec,
    reader: Reader,
    engine: Box<dyn Engine>,
    device: ResolvedDevice,
    /// Of the side head for symbols, whose few tags the host decodes.
    symbol_transitions: Option<Matrix>,
}

/// What one pass finds in a text.
pub struct Tagged {
    pub reading: Reading,
    pub spans: Vec<Span>,
    pub sides: Sides,
}

/// What to look for in a text.
#[derive(Clone, Copy)]
pub struct Search {
    /// Without it, the model's own applies.
    pub min_score: Option<f32>,
    /// Also what the side heads find, which a glossary needs.
    pub with_sides: bool,
    /// Whether the model's gate, if it has one, may skip text.
    pub is_gated: bool,
}

impl Search {
    pub fn at(min_score: Option<f32>) -> Self {
        Self { min_score, with_sides: false, is_gated: true }
    }
}

impl Predictor {
    pub async fn load(bundle: Bundle, device: &ResolvedDevice) -> Result<Self> {
        Ok(Self {
            symbol_transitions: match bundle.weights.get(&Side::Symbols.transitions()) {
                Some(Stored::Float(transitions)) => Some(transitions.clone()),
                _ => None,
            },
            spec: bundle.spec.clone(),
            reader: bundle.reader()?,
            engine: engine::load(bundle, device).await?,
            device: device.clone(),
        })
    }

    /// Without `min_score`, the model's own applies.
    pub async fn tag(&self, texts: &[impl AsRef<str>], min_score: Option<f32>) -> Result<Vec<Vec<Span>>> {
        self.tag_texts(&plain(texts), min_score).await
    }

    /// The same, with the author's emphasis for a model that reads it.
    pub async fn tag_texts(&self, texts: &[Text<'_>], min_score: Option<f32>) -> Result<Vec<Vec<Span>>> {
        self.tag_with(texts, Search::at(min_score)).await
    }

    /// The same, and if asked, after each text's spans those of the side heads.
    pub async fn tag_with(&self, texts: &[Text<'_>], search: Search) -> Result<Vec<Vec<Span>>> {
        let all = |(Text { text, .. }, Tagged { reading, spans, sides }): (&Text, _)| {
            let explanations = Vec::from_iter(spans.iter().filter_map(|term| sides.explanation(text, &reading, term)));
            [spans, explanations, sides.symbols(text, &reading)].concat()
        };
        Ok(texts.iter().zip(self.pass(texts, search).await?).map(all).collect())
    }

    pub async fn pass(&self, texts: &[Text<'_>], search: Search) -> Result<Vec<Tagged>> {
        self.spec.expect(Task::Tag)?;
        self.find(texts, self.spec.span_bias(), search).await
    }

    /// The spans that the model would mark if it were bolder, with their true probabilities.
    #[cfg(target_family = "wasm")]
    pub async fn near_misses(&self, text: &str) -> Result<Vec<Span>> {
        let tagged = self.tag(&[text], None).await?.concat();
        // Odds of e⁵ to 1 against, which is about where the lowest score lies.
        let mut spans = self
            .find(&[Text::plain(text)], 5.0, Search { is_gated: false, ..Search::at(Some(0.01)) })
            .await?
            .remove(0)
            .spans;
        spans.retain(|span| tagged.binary_search_by_key(&(span.start, span.end), |hit| (hit.start, hit.end)).is_err());
        Ok(spans)
    }

    async fn find(&self, texts: &[Text<'_>], span_bias: f32, search: Search) -> Result<Vec<Tagged>> {
        let Search { min_score, with_sides, is_gated } = search;
        let (readings, min_score) = (self.read(texts)?, min_score.unwrap_or(self.spec.min_score));
        let mut is_read = self.worth_reading(&readings, is_gated, with_sides).await?.into_iter();
        let windows = readings.iter().flat_map(|reading| &reading.windows).zip(is_read.clone());
        let batches = self.batched(windows.filter_map(|(window, is_read)| is_read.then_some(window)));
        let wanted = if with_sides { Wanted::Sides } else { Wanted::Tags };
        let passes = self.run(batches, |batch| self.engine.decode(batch, span_bias, wanted)).await?;
        let mut decoded = passes.iter().flat_map(|pass| &pass.words).copied();
        let rows_of = |side: Side| passes.iter().flat_map(move |pass| pass.sides[&side].rows());
        let heads = passes.first().into_iter().flat_map(|pass| pass.sides.keys());
        let mut heads = Vec::from_iter(heads.map(|&side| (side, rows_of(side))));

        let passages = texts.iter().zip(readings).map(|(text, reading)| {
            let (mut candidates, mut sides) = (Vec::<Candidate>::new(), Sides::default());
            for (window, _) in reading.windows.iter().zip(is_read.by_ref()).filter(|&(_, is_read)| is_read) {
                let words = window.words.len();
                candidates.extend(spans::claimed(window, &Vec::from_iter(decoded.by_ref().take(words))));
                for (side, rows) in &mut heads {
                    sides.add(*side, window, &Vec::from_iter(rows.take(words)), self.symbol_transitions.as_ref());
                }
            }
            let spans = spans::without_overlaps(candidates).into_iter().map(|span| {
                let score = self.spec.calibrated(span.score, text.emphasis.is_some());
                Span::new(text.text, reading.range_of(&span.words), &self.spec.labels[span.label], score)
            });
            let spans = Vec::from_iter(spans.filter(|span| span.score >= min_score));
            let terms = spell(text.text, spans.iter().map(|span| span.start..span.end));
            let spans = spans.into_iter().zip(terms).map(|(span, term)| Span { term, ..span }).collect();
            Tagged { reading, spans, sides }
        });
        Ok(passages.collect())
    }

    /// For each passage, a row of tag scores for each word.
    #[cfg(feature = "train")]
    pub async fn emissions(&self, readings: &[&Reading]) -> Result<Vec<Vec<f32>>> {
        let scores = self.run(self.windows(readings.iter().copied()), |batch| self.engine.emissions(batch)).await?;
        let mut rows = scores.iter().flat_map(|scores| scores.rows());
        let mut passages = vec![Vec::new(); readings.len()];
        for (passage, reading) in passages.iter_mut().zip(readings) {
            for window in &reading.windows {
                let own = window.words.clone().zip(rows.by_ref()).filter(|(word, _)| window.core.contains(word));
                passage.extend(own.flat_map(|(_, row)| row));
            }
        }
        Ok(passages)
    }

    /// For each window, a row for each word: its state after a layer.
    #[cfg(feature = "train")]
    pub async fn states(&self, readings: &[Reading], layer: usize) -> Result<Vec<Vec<f32>>> {
        let states = self.run(self.windows(readings), |batch| self.engine.states(batch, layer)).await?;
        let mut rows = states.iter().flat_map(|states| states.rows());
        let windows = readings.iter().flat_map(|reading| &reading.windows);
        Ok(windows.map(|window| Vec::from_iter(rows.by_ref().take(window.words.len())).concat()).collect())
    }

    /// Everything that one pass gives for each batch of these readings' windows.
    #[cfg(feature = "train")]
    pub async fn whole_passes(&self, readings: &[Reading]) -> Result<Vec<engine::Pass>> {
        self.run(self.windows(readings), |batch| self.engine.decode(batch, self.spec.span_bias(), Wanted::Emissions))
            .await
    }

    pub fn read(&self, texts: &[Text]) -> Result<Vec<Reading>> {
        let _timer = crate::profile::time("text to tokens");
        #[cfg(not(target_family = "wasm"))]
        let texts = texts.par_iter();
        #[cfg(target_family = "wasm")]
        let texts = texts.iter();
        texts.map(|&text| read(&self.reader, &self.spec, text, self.spec.finds_defined_terms())).collect()
    }

    fn batches(&self) -> Batches {
        let on_gpu = if self.device.is_cuda() { CUDA_BATCH } else { GPU_BATCH };
        Batches { list: Vec::new(), tokens: if self.device.is_cpu() { CPU_BATCH } else { on_gpu } }
    }

    #[cfg(feature = "train")]
    fn windows<'a>(&self, readings: impl IntoIterator<Item = &'a Reading>) -> Batches {
        self.batched(readings.into_iter().flat_map(|reading| &reading.windows))
    }

    /// Batches in which the head reads every word.
    fn batched<'a>(&self, windows: impl Iterator<Item = &'a Window>) -> Batches {
        let mut batches = self.batches();
        for window in windows {
            batches.with_room(window.ids.len()).push_window(window);
        }
        batches
    }

    /// On the CPU, a batch to each thread wastes less than all threads on each operation.
    async fn run<'a, T: Send>(
        &self,
        batches: Batches,
        work: impl Fn(&Batch) -> Pending<'a, T> + Sync,
    ) -> Result<Vec<T>> {
        #[cfg(not(target_family = "wasm"))]
        if self.device.is_cpu() {
            return batches.list.par_iter().map(|batch| pollster::block_on(work(batch))).collect();
        }
        let mut results = Vec::new();
        for batch in &batches.list {
            results.push(work(batch).await?);
        }
        Ok(results)
    }
}

/// A text as a model reads it, in training as in tagging.
pub fn read(reader: &Reader, spec: &Spec, Text { text, emphasis }: Text, by_paragraph: bool) -> Result<Reading> {
    let mut reading = if by_paragraph { reader.read_paragraphs(text) } else { reader.read(text) }?;
    if let Some(emphasis) = emphasis.filter(|_| spec.emphasis) {
        reading.emphasize(emphasis);
    }
    Ok(reading)
}

fn plain(texts: &[impl AsRef<str>]) -> Vec<Text<'_>> {
    texts.iter().map(|text| Text::plain(text.as_ref())).collect()
}

struct Batches {
    list: Vec<Batch>,
    tokens: usize,
}

impl Batches {
    /// The batch that a sequence of this length goes into.
    fn with_room(&mut self, length: usize) -> &mut Batch {
        if self.list.last().is_none_or(|last| last.ids.len() + length > self.tokens) {
            self.list.push(Batch::default());
        }
        self.list.last_mut().expect("one was just added")
    }
}

#[cfg(not(target_family = "wasm"))]
fn check_min_score(score: f32) -> Result<f32> {
    if (0.0..=1.0).contains(&score) {
        Ok(score)
    } else {
        Err(crate::Error::usage("the minimum score must be from 0 to 1"))
    }
}
