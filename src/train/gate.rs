//! The task of a gate: to foresee, from a low layer, where the whole model would find something. It needs no labels.

use super::losses::{self, Loss};
use super::record::Metric;
use super::side::{CHUNK, add_head, as_learnt, read, scores};
use super::splits::Splits;
use super::tag::as_read;
use super::{Assessment, Minibatch, Recipe, Task};
use crate::bundle::gate::{Gate, Thresholds};
use crate::bundle::{Bundle, Spec};
use crate::corpus::Passage;
use crate::engine::device::ResolvedDevice;
use crate::error::{Error, Result};
use crate::infer::Predictor;
use crate::kernels::crf::{self, Chain, Decoded};
use crate::kernels::{Kernels, Matrix};
use crate::model::{Dropout, Parameters, Side, TRANSITIONS};
use crate::text::{Reading, Window};

const HIDDEN_SIZE: usize = 48;

/// The model's odds are learnt to this power, as its near misses tell the gate much where finds are rare.
const SOFTENING: f32 = 0.6;

/// A glossary takes spans down to about this share of the model's threshold, where the rest of a document speaks for them.
const GUESS_SHARE: f32 = 0.5;

/// A threshold that is set by fewer windows with a find would be chance.
const FEWEST: usize = 20;

/// The window that sets a threshold should pass it on every device.
const ROUNDING: f32 = 0.01;

pub struct Gating<'a> {
    recipe: &'a Recipe,
    /// Each with a row of states for each word.
    examples: Vec<(Answer, Vec<f32>)>,
    dev: Vec<Answer>,
    probe: Vec<f32>,
}

/// What the whole model makes of a window.
struct Answer {
    window: Window,
    /// For each word, the probability that it is in a term, and that it is a symbol.
    chances: Vec<[f32; 2]>,
    /// The sums of the scores of its terms, of those and its guesses, and of its symbols.
    worth: [f32; 3],
}

impl<'a> Gating<'a> {
    /// Also gives the model a new gate.
    pub fn new(
        model: &mut Bundle,
        splits: &Splits,
        recipe: &'a Recipe,
        device: &ResolvedDevice,
        note: &mut dyn FnMut(String),
    ) -> Result<Self> {
        let layer = recipe.layers.unwrap_or(0);
        let (predictor, probe) = add_head(model, Side::Gate, [layer, HIDDEN_SIZE], recipe, device)?;
        note("the whole model reads all of this once, to give the gate its answers".into());
        let (mut dev, mut examples) = (Vec::new(), Vec::new());
        for passages in as_learnt(&splits.dev, model, recipe)?.chunks(CHUNK) {
            dev.extend(answers(&predictor, model, read(&predictor, passages)?)?);
        }
        let finds = dev.iter().filter(|answer| answer.worth[0] > 0.0 && !answer.window.has_typography()).count();
        if finds < FEWEST {
            let fault = format!(
                "a gate needs dev text in which the model finds terms at {FEWEST} places, and this has {finds}"
            );
            return Err(Error::input(fault).at(&splits.dev[0].place));
        }
        for passages in as_learnt(&splits.train, model, recipe)?.chunks(CHUNK) {
            let readings = read(&predictor, passages)?;
            let states = pollster::block_on(predictor.states(&readings, layer))?;
            examples.extend(answers(&predictor, model, readings)?.into_iter().zip(states));
        }
        if examples.is_empty() {
            return Err(
                Error::input("no passage to train on has a word, from here to the last").at(&splits.train[0].place)
            );
        }
        Ok(Self { recipe, examples, dev, probe })
    }

    /// The highest that keep the recipe's share of each kind of worth in the dev text.
    fn thresholds(&self, promises: &[[f32; 2]], has_typography: bool) -> Thresholds {
        let windows =
            self.dev.iter().zip(promises).filter(|(answer, _)| answer.window.has_typography() == has_typography);
        // Guesses go by the promise of a term.
        let [terms, guesses, symbols] = [(0, 0), (1, 0), (2, 1)].map(|(kind, promised)| {
            let finds = windows.clone().map(|(answer, promise)| (promise[promised], answer.worth[kind]));
            highest_keeping(finds.filter(|&(_, worth)| worth > 0.0).collect(), self.recipe.tag.gate_recall)
        });
        // A glossary reads all that tagging does.
        Thresholds { terms, guesses: guesses.zip(terms).map(|(guesses, terms)| guesses.min(terms)), symbols }
    }
}

/// Each find is a promise and a worth.
fn highest_keeping(mut finds: Vec<(f32, f32)>, share: f32) -> Option<f32> {
    finds.sort_by(|one, other| one.0.total_cmp(&other.0));
    let mut spare = (1.0 - share) * finds.iter().map(|(_, worth)| worth).sum::<f32>();
    let first_kept = finds.iter().find(|(_, worth)| {
        spare -= worth;
        spare < 0.0
    });
    first_kept.map(|&(promise, _)| promise - ROUNDING).filter(|_| finds.len() >= FEWEST)
}

fn answers(predictor: &Predictor, model: &Bundle, readings: Vec<Reading>) -> Result<Vec<Answer>> {
    let (spec, passes) = (&predictor.spec, pollster::block_on(predictor.whole_passes(&readings))?);
    let transitions = |name: &str| model.weights.get(name).map(|stored| stored.clone().into_floats());
    let (of_terms, of_symbols) = (transitions(TRANSITIONS), transitions(&Side::Symbols.transitions()));
    let term_scores = Vec::from_iter(passes.iter().flat_map(|pass| &pass.emissions).copied());
    let symbol_scores = passes.iter().flat_map(|pass| pass.sides.get(&Side::Symbols));
    let symbol_scores = Vec::from_iter(symbol_scores.flat_map(|scores| &scores.values).copied());

    let mut start = 0;
    let answer = |window: Window| {
        let words = start..start + window.words.len();
        start = words.end;
        let decode = |scores: &[f32], transitions: &Matrix| {
            let tags = transitions.shape[1];
            let chain = Chain {
                emissions: &scores[words.start * tags..words.end * tags],
                transitions: &transitions.values,
                tags,
            };
            let expected = chain.expected().0.emissions;
            let chances = expected.chunks(tags).map(|word| word[crf::beginning(0)] + word[crf::continuing(0)]);
            (Vec::from_iter(chances), chain.decode(spec.span_bias()))
        };
        let [(terms, spans), (symbols, mentions)] = [(&term_scores, &of_terms), (&symbol_scores, &of_symbols)]
            .map(|(scores, transitions)| transitions.as_ref().map(|own| decode(scores, own)).unwrap_or_default());
        let chances =
            terms.into_iter().zip(symbols.into_iter().chain(std::iter::repeat(0.0))).map(Into::into).collect();
        Answer { chances, worth: worth(spec, &window, &spans, &mentions), window }
    };
    Ok(readings.into_iter().flat_map(|reading| reading.windows).map(answer).collect())
}

fn worth(spec: &Spec, window: &Window, terms: &[Decoded], symbols: &[Decoded]) -> [f32; 3] {
    let first = |word: &&Decoded| word.tag == crf::beginning(0);
    let terms = terms.iter().filter(first).map(|term| spec.calibrated(term.score, window.has_typography()));
    let symbols = symbols.iter().filter(first).map(|symbol| symbol.score);
    let [terms, guesses] =
        [1.0, GUESS_SHARE].map(|share| terms.clone().filter(|&score| score >= share * spec.min_score).sum());
    [terms, guesses, symbols.filter(|&score| score >= spec.min_score).sum()]
}

fn softened(chance: f32) -> f32 {
    let chance = chance.clamp(0.0, 1.0);
    let (yes, no) = (chance.powf(SOFTENING), (1.0 - chance).powf(SOFTENING));
    yes / (yes + no)
}

impl Task for Gating<'_> {
    const METRIC: Metric = Metric::Skipped;

    fn lengths(&self) -> Vec<usize> {
        self.examples.iter().map(|(answer, _)| answer.window.ids.len()).collect()
    }

    fn fingerprint(&self) -> Vec<u8> {
        let windows = self.examples.iter().map(|(answer, _)| &answer.window);
        let numbers =
            windows.flat_map(|own| own.ids.iter().copied().chain(own.token_types.iter().map(|&kind| kind.into())));
        numbers.chain(self.probe.iter().map(|score| score.to_bits())).flat_map(u32::to_le_bytes).collect()
    }

    fn loss<B: Kernels>(
        &self,
        parameters: &Parameters<B>,
        minibatch: Minibatch,
        dropout: Dropout<B>,
    ) -> Result<Loss<B>> {
        let examples = minibatch.examples.iter().map(|&at| &self.examples[at]);
        let windows = examples.clone().map(|(answer, states)| (answer.chances.len(), &states[..]));
        let targets = examples.flat_map(|(answer, _)| answer.chances.as_flattened()).copied().map(softened);
        let (loss, objective) = losses::soft_sigmoid(scores(Side::Gate, parameters, windows, dropout), targets)?;
        let count = minibatch.examples.len() as f64;
        Ok((loss / count, objective / count))
    }

    fn scores_base(&self) -> bool {
        false
    }

    fn tune(&self, model: &mut Bundle, device: &ResolvedDevice) -> Result<()> {
        let predictor = pollster::block_on(Predictor::load(model.clone(), device))?;
        let promises =
            pollster::block_on(predictor.promises(&Vec::from_iter(self.dev.iter().map(|answer| &answer.window))))?;
        model.spec.gate =
            Some(Gate { plain: self.thresholds(&promises, false), emphasis: self.thresholds(&promises, true) });
        Ok(())
    }

    fn assess(&self, model: Bundle, sets: &[&[Passage]], device: &ResolvedDevice) -> Result<Vec<Assessment>> {
        let predictor = pollster::block_on(Predictor::load(model, device))?;
        let assess = |passages: &&[Passage]| {
            let readings = read(&predictor, &as_read(passages, self.recipe)?)?;
            Ok(Assessment { score: pollster::block_on(predictor.skipped_share(&readings))?, ..Assessment::default() })
        };
        sets.iter().map(assess).collect()
    }
}
