//! Fits a model's scores and its threshold to a corpus, mixed as real text is.

use std::collections::{BTreeMap, HashSet};

use crate::bundle::{Bundle, Calibration, Spec};
use crate::corpus::Passage;
use crate::document::{Span, fold};
use crate::engine::device::ResolvedDevice;
use crate::error::{Error, Result};
use crate::evaluate;
use crate::infer::Predictor;

/// Fewer spans that are right, or that are wrong, say too little about a model.
const FEWEST: usize = 10;

/// Thresholds go up from 0 in steps of one in this many.
const THRESHOLDS: usize = 20;

/// For defined terms: spans come up from odds of about 1 to 3. More raised false alarms on dev books, and not F1.
const SPAN_BIAS: f32 = 1.0;

/// How the model will be used.
#[derive(Clone, Copy, Default)]
pub struct Settings {
    /// The share of passages that have a span.
    pub marked_share: Option<f64>,
    /// The share of the other passages in which a span may be found.
    pub false_alarms: Option<f64>,
}

/// Sets a tagger's calibrations and threshold, or on an error none of them, and gives its trial on plain text.
pub fn fit(model: &mut Bundle, gold: &[Passage], settings: Settings, device: &ResolvedDevice) -> Result<Trial> {
    let span_bias = if model.spec.finds_defined_terms() { SPAN_BIAS } else { 0.0 };
    let unscaled = Calibration { slope: 1.0, shift: 0.0, span_bias };
    let spec = Spec { calibration: Some(unscaled), emphasis_calibration: None, min_score: 0.0, ..model.spec.clone() };
    let predictor = pollster::block_on(Predictor::load(Bundle { spec, ..model.clone() }, device))?;
    let calibrated = |passages: Vec<Passage>| -> Result<(Calibration, Trial)> {
        let mut trial = Trial::new(&passages, &evaluate::predict(&passages, &predictor)?);
        settings.marked_share.map(|share| trial.mix(share)).transpose()?;
        Ok((trial.calibrate(span_bias)?, trial))
    };
    let (calibration, trial) = calibrated(gold.iter().map(|own| Passage { emphasis: None, ..own.clone() }).collect())?;
    let allowed = trial.cuts().into_iter().filter(|cut| cut.false_alarms <= settings.false_alarms.unwrap_or(1.0));
    let Some(Cut { min_score, .. }) = best(&Vec::from_iter(allowed)) else {
        return Err(Error::input("no threshold gives as few false alarms as --false-alarms asks"));
    };
    if model.spec.emphasis {
        // With too few such passages, the model keeps what it has for them.
        match calibrated(gold.iter().filter(|passage| passage.emphasis.is_some()).cloned().collect()) {
            Ok((calibration, _)) => model.spec.emphasis_calibration = Some(calibration),
            Err(error) if error.kind() == crate::ErrorKind::Input => {}
            Err(error) => return Err(error),
        }
    }
    model.spec.calibration = Some(calibration);
    model.spec.min_score = min_score;
    Ok(trial)
}

/// A model's spans on a corpus, each known to be right or wrong.
pub struct Trial(Vec<Judged>);

struct Judged {
    /// How many passages it stands for.
    weight: f64,
    gold: usize,
    /// Each span's score, and whether it is right.
    spans: Vec<(f32, bool)>,
}

impl Judged {
    fn by_spans(gold: &[Span], found: &[Span]) -> Self {
        let gold = HashSet::<_>::from_iter(gold.iter().map(|span| (span.start, span.end, &span.label)));
        let spans = found.iter().map(|span| (span.score, gold.contains(&(span.start, span.end, &span.label))));
        Self { weight: 1.0, gold: gold.len(), spans: spans.collect() }
    }

    /// A term counts once, with the best score that it has anywhere in the passage.
    fn by_terms(gold: &[&str], found: &[Span]) -> Self {
        let (gold, mut best) = (HashSet::<_>::from_iter(gold.iter().map(|term| fold(term))), BTreeMap::new());
        for span in found {
            let score = best.entry(fold(&span.text)).or_insert(span.score);
            *score = score.max(span.score);
        }
        let spans = best.into_iter().map(|(term, score)| (score, gold.contains(&term)));
        Self { weight: 1.0, gold: gold.len(), spans: spans.collect() }
    }
}

/// How a model does at one threshold.
#[derive(Clone, Copy)]
pub struct Cut {
    pub min_score: f32,
    pub precision: f64,
    pub recall: f64,
    pub f1: f64,
    pub false_alarms: f64,
}

/// The spans whose scores lie in one tenth of the scale.
pub struct Band {
    pub spans: usize,
    pub mean_score: f64,
    pub right: f64,
}

impl Trial {
    pub fn new(gold: &[Passage], predicted: &[Passage]) -> Self {
        let judge = |(gold, predicted): (&Passage, &Passage)| {
            let found = predicted.spans.as_deref().unwrap_or_default();
            gold.marked_spans()
                .map_or_else(|| Judged::by_terms(&gold.term_texts(), found), |own| Judged::by_spans(own, found))
        };
        Self(gold.iter().zip(predicted).map(judge).collect())
    }

    /// Weighs the passages that have no span, so that those with one are `share` of all.
    pub fn mix(&mut self, share: f64) -> Result<()> {
        let (marked, plain): (Vec<_>, Vec<_>) = self.0.iter_mut().partition(|passage| passage.gold > 0);
        if marked.is_empty() || plain.is_empty() {
            return Err(Error::input("--marked-share needs some passages with a span, and some without"));
        }
        let weight = marked.len() as f64 * (1.0 - share) / share / plain.len() as f64;
        plain.into_iter().for_each(|passage| passage.weight = weight);
        Ok(())
    }

    /// Finds the likeliest calibration by Newton's method, and applies it to the trial's scores.
    fn calibrate(&mut self, span_bias: f32) -> Result<Calibration> {
        let right = self.spans().filter(|&(.., is_right)| is_right).count();
        let wrong = self.spans().count() - right;
        if right.min(wrong) < FEWEST {
            return Err(Error::input(format_args!(
                "the model gets {right} spans right and {wrong} wrong, and calibrating takes {FEWEST} of each; \
                 give more passages that it was not trained on, and --rename labels that it lacks"
            )));
        }
        // Platt's targets, which keep the line finite where a threshold parts right from wrong.
        let targets = [1.0 / (wrong + 2) as f64, (right + 1) as f64 / (right + 2) as f64];
        let (mut slope, mut shift) = (0.0, 0.0);
        for _ in 0..50 {
            let ([mut by_slope, mut by_shift], [mut xx, mut x1, mut ones]) = ([0.0; 2], [0.0; 3]);
            for (weight, score, is_right) in self.spans() {
                let x = f64::from(Calibration::log_odds(score));
                let fitted = 1.0 / (1.0 + (-slope * x - shift).exp());
                let (error, curve) =
                    (weight * (fitted - targets[usize::from(is_right)]), weight * fitted * (1.0 - fitted));
                (by_slope, by_shift) = (by_slope + error * x, by_shift + error);
                (xx, x1, ones) = (xx + curve * x * x, x1 + curve * x, ones + curve);
            }
            let determinant = xx * ones - x1 * x1;
            slope -= (ones * by_slope - x1 * by_shift) / determinant;
            shift -= (xx * by_shift - x1 * by_slope) / determinant;
        }
        let calibration = Calibration { slope: slope as f32, shift: shift as f32, span_bias };
        if !calibration.is_valid() {
            return Err(Error::input("the model's higher scores are right no more often than its lower ones"));
        }
        for (score, _) in self.0.iter_mut().flat_map(|passage| &mut passage.spans) {
            *score = calibration.apply(*score);
        }
        Ok(calibration)
    }

    /// From the lowest threshold to the highest.
    pub fn cuts(&self) -> Vec<Cut> {
        (0..THRESHOLDS).map(|step| self.cut(step as f32 / THRESHOLDS as f32)).collect()
    }

    fn cut(&self, min_score: f32) -> Cut {
        let kept = || self.spans().filter(|&(_, score, _)| score >= min_score);
        let hits: f64 = kept().filter(|&(.., is_right)| is_right).map(|(weight, ..)| weight).sum();
        let predicted: f64 = kept().map(|(weight, ..)| weight).sum();
        let gold: f64 = self.0.iter().map(|passage| passage.weight * passage.gold as f64).sum();
        let plain = || self.0.iter().filter(|passage| passage.gold == 0);
        let alarms = plain().filter(|passage| passage.spans.iter().any(|&(score, _)| score >= min_score)).count();
        let ratio = |part: f64, whole: f64| if part > 0.0 { part / whole } else { 0.0 };
        Cut {
            min_score,
            precision: ratio(hits, predicted),
            recall: ratio(hits, gold),
            f1: ratio(2.0 * hits, predicted + gold),
            false_alarms: ratio(alarms as f64, plain().count() as f64),
        }
    }

    /// Those that hold a span.
    pub fn bands(&self) -> impl Iterator<Item = Band> {
        (0..10).filter_map(|tenth| {
            let spans = Vec::from_iter(self.spans().filter(|&(_, score, _)| ((10.0 * score) as usize).min(9) == tenth));
            let whole: f64 = spans.iter().map(|(weight, ..)| weight).sum();
            let mean_score = spans.iter().map(|&(weight, score, _)| weight * f64::from(score)).sum::<f64>() / whole;
            let right = spans.iter().map(|&(weight, _, is_right)| weight * f64::from(is_right)).sum::<f64>() / whole;
            (!spans.is_empty()).then_some(Band { spans: spans.len(), mean_score, right })
        })
    }

    /// Each with its weight, its score, and whether it is right.
    fn spans(&self) -> impl Iterator<Item = (f64, f32, bool)> {
        self.0
            .iter()
            .flat_map(|passage| passage.spans.iter().map(|&(score, is_right)| (passage.weight, score, is_right)))
    }
}

/// Of equals, the one with the lowest threshold.
fn best(cuts: &[Cut]) -> Option<Cut> {
    cuts.iter().rev().copied().max_by(|one, other| one.f1.total_cmp(&other.f1))
}
