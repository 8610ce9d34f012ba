//! A device reports on itself: whether it computes what the CPU does, how quickly, and how near its own limit.

mod kernels;
mod tagging;
mod training;

use serde::Serialize;

use crate::bundle::{Bundle, Spec, Task};
use crate::engine::device::ResolvedDevice;
use crate::error::Result;
use crate::model::{Config, Role};

/// A real GPU does far more multiplications a second than this, and one in software far fewer.
const SOFTWARE_PEAK: f64 = 1e11;

#[derive(Serialize)]
pub struct Report {
    pub version: &'static str,
    pub device: String,
    pub cpu_threads: usize,
    /// Whether every check held.
    pub passed: bool,
    pub encoder: Config,
    pub peak: kernels::Peak,
    pub kernels: Vec<kernels::Product>,
    pub tagging: tagging::Tagging,
    /// On CUDA, also in bf16.
    pub training: Vec<training::Training>,
}

/// The speed of some work. Products are multiply-adds.
#[derive(Clone, Copy, Serialize)]
pub struct Speed {
    pub tokens_per_second: f64,
    /// Of the linear layers alone.
    pub share_of_peak: f64,
    /// Unless the device is the CPU.
    pub cpu_tokens_per_second: Option<f64>,
}

pub fn run(mut model: Bundle, device: &ResolvedDevice, tell: impl Fn(&str)) -> Result<Report> {
    model.spec.expect(Task::Tag)?;
    // Skipping text would time the text, and not the device.
    model.spec.gate = None;
    tell("timing the kernels");
    let peak = kernels::peak(device)?;
    let is_slow = !device.is_cpu() && peak.products_per_second < SOFTWARE_PEAK;
    let kernels = kernels::products(&model.spec, device, &peak, is_slow)?;
    let peak_tokens = |spec: &Spec| peak.products_per_second / products_per_token(spec);

    tell("tagging");
    let texts = paragraphs(if is_slow { 2 } else { 64 }, 7);
    let tagging = tagging::compare(&model, device, &texts, peak_tokens(&model.spec))?;
    tell("training");
    let texts = if is_slow { paragraphs(1, 1) } else { paragraphs(16, 7) };
    let encoder = model.spec.encoder.clone();
    model.drop_side_heads();
    model.spec.encoder.layers = if is_slow { 1 } else { encoder.layers };
    // The backward pass has two products for each of the forward pass.
    let training = training::compare(&model, device, &texts, peak_tokens(&model.spec) / 3.0)?;
    Ok(Report {
        version: env!("CARGO_PKG_VERSION"),
        device: device.to_string(),
        cpu_threads: rayon::current_num_threads(),
        passed: kernels.iter().all(|product| product.is_right)
            && tagging.check.is_none_or(|check| check.passed)
            && training.iter().all(|run| run.check.is_none_or(|check| check.passed)),
        encoder,
        peak,
        kernels,
        tagging,
        training,
    })
}

/// Seven sentences make about 128 tokens. No two paragraphs are alike.
fn paragraphs(count: usize, sentences: usize) -> Vec<String> {
    let all = Vec::from_iter(include_str!("sentences.txt").lines());
    let sentence = |paragraph: usize, place: usize| all[(paragraph + place * (1 + paragraph / all.len())) % all.len()];
    (0..count)
        .map(|paragraph| Vec::from_iter((0..sentences).map(|place| sentence(paragraph, place))).join(" "))
        .collect()
}

fn products_per_token(spec: &Spec) -> f64 {
    let linear = spec.encoder.parameters().into_iter().filter(|own| own.role == Role::Projection);
    linear.map(|own| (own.shape[0] * own.shape[1]) as f64).sum()
}
