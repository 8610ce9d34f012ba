//! Tagging on a device beside the CPU.

use std::time::Duration;

use pollster::block_on;
use serde::Serialize;

use super::Speed;
use crate::bundle::Bundle;
use crate::document::Span;
use crate::engine::device::ResolvedDevice;
use crate::engine::trial::time_at_least;
use crate::error::Result;
use crate::infer::Predictor;
use crate::text::Text;

const LEAST_TIME: Duration = Duration::from_secs(1);
const LEAST_AGREEMENT: f64 = 0.99;
const LARGEST_GAP: f32 = 0.05;

#[derive(Serialize)]
pub struct Tagging {
    pub passages: usize,
    pub tokens: usize,
    /// The CPU has nothing to be compared with.
    pub check: Option<Check>,
    #[serde(flatten)]
    pub speed: Speed,
}

#[derive(Clone, Copy, Serialize)]
pub struct Check {
    pub passed: bool,
    /// Those that pass the model's threshold, counted for each device.
    pub spans: usize,
    /// Of those, the ones that the other device has at any score. One at the threshold may fall on either side.
    pub shared_spans: usize,
    /// Between the devices' tag scores, as a share of the largest.
    pub largest_gap: f32,
}

struct Run {
    tokens: usize,
    tokens_per_second: f64,
    spans: Vec<Vec<Span>>,
    emissions: Vec<f32>,
}

pub fn compare(model: &Bundle, device: &ResolvedDevice, texts: &[String], peak_tokens: f64) -> Result<Tagging> {
    let own = run(model, device, texts)?;
    let on_cpu = (!device.is_cpu()).then(|| run(model, &ResolvedDevice::Cpu, texts)).transpose()?;
    Ok(Tagging {
        passages: texts.len(),
        tokens: own.tokens,
        check: on_cpu.as_ref().map(|right| check(&own, right, model.spec.min_score)),
        speed: Speed {
            tokens_per_second: own.tokens_per_second,
            share_of_peak: own.tokens_per_second / peak_tokens,
            cpu_tokens_per_second: on_cpu.map(|run| run.tokens_per_second),
        },
    })
}

fn run(model: &Bundle, device: &ResolvedDevice, texts: &[String]) -> Result<Run> {
    // With its probe, a wrong device would be refused, and this is to say how wrong it is.
    let predictor = block_on(Predictor::load(Bundle { probe: None, ..model.clone() }, device))?;
    let readings = predictor.read(&Vec::from_iter(texts.iter().map(|text| Text::plain(text))))?;
    let tokens = readings.iter().flat_map(|reading| &reading.windows).map(|window| window.ids.len()).sum();
    let emissions = block_on(predictor.emissions(&Vec::from_iter(&readings)))?.concat();
    let spans = block_on(predictor.tag(texts, Some(0.0)))?;
    let repeated = async |count: usize| {
        predictor.tag(&Vec::from_iter(texts.iter().cycle().take(count * texts.len())), None).await.map(|_| count)
    };
    let (count, seconds) = block_on(time_at_least(LEAST_TIME, repeated))?;
    Ok(Run { tokens, tokens_per_second: (count * tokens) as f64 / seconds, spans, emissions })
}

fn check(own: &Run, right: &Run, min_score: f32) -> Check {
    let pairs = own.spans.iter().zip(&right.spans).flat_map(|(own, right)| [(own, right), (right, own)]);
    let is_shared = Vec::from_iter(pairs.flat_map(|(spans, others)| {
        let is_among = |span: &Span| {
            others.iter().any(|other| (other.start, other.end, &other.label) == (span.start, span.end, &span.label))
        };
        spans.iter().filter(|span| span.score >= min_score).map(is_among)
    }));
    let (spans, shared_spans) = (is_shared.len(), is_shared.iter().filter(|&&is_shared| is_shared).count());
    let largest = right.emissions.iter().fold(f32::MIN_POSITIVE, |most, score| score.abs().max(most));
    // In this order a NaN is the largest.
    let gaps = own.emissions.iter().zip(&right.emissions).map(|(own, right)| ((own - right) / largest).abs());
    let largest_gap = gaps.max_by(f32::total_cmp).unwrap_or(0.0);
    let passed = shared_spans as f64 >= LEAST_AGREEMENT * spans as f64 && largest_gap <= LARGEST_GAP;
    Check { passed, spans, shared_spans, largest_gap }
}
