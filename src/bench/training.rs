//! Ten steps of training on a device beside the CPU.

use serde::Serialize;

use super::Speed;
use crate::bundle::Bundle;
use crate::engine::device::ResolvedDevice;
use crate::error::Result;
use crate::train::{Steps, rehearse};

const STEPS: usize = 10;

/// Rounding sends two runs apart as they learn, and bf16 more so.
const LARGEST_GAP: f64 = 0.1;

#[derive(Serialize)]
pub struct Training {
    pub bf16: bool,
    pub layers: usize,
    pub steps: usize,
    /// Of a step.
    pub passages: usize,
    pub tokens: usize,
    pub losses: Vec<f64>,
    /// The CPU has nothing to be compared with.
    pub check: Option<Check>,
    #[serde(flatten)]
    pub speed: Speed,
}

#[derive(Clone, Copy, Serialize)]
pub struct Check {
    pub passed: bool,
    /// Between the devices' losses at any step, as a share of the CPU's.
    pub largest_gap: f64,
}

pub fn compare(model: &Bundle, device: &ResolvedDevice, texts: &[String], peak_tokens: f64) -> Result<Vec<Training>> {
    let run = |device, bf16| rehearse(model.clone(), texts, STEPS, bf16, device);
    let on_cpu = (!device.is_cpu()).then(|| run(&ResolvedDevice::Cpu, false)).transpose()?;
    let compared = |bf16: bool| {
        let own = run(device, bf16)?;
        let check = on_cpu.as_ref().map(|right| {
            let gaps = own.losses.iter().zip(&right.losses).map(|(own, right)| (own / right - 1.0).abs());
            let largest_gap = gaps.max_by(f64::total_cmp).unwrap_or(f64::NAN);
            Check { passed: largest_gap <= LARGEST_GAP, largest_gap }
        });
        let tokens_per_second = speed(&own);
        let cpu_tokens_per_second = on_cpu.as_ref().map(speed);
        let speed = Speed { tokens_per_second, share_of_peak: tokens_per_second / peak_tokens, cpu_tokens_per_second };
        Ok(Training {
            bf16,
            layers: model.spec.encoder.layers,
            steps: STEPS,
            passages: texts.len(),
            tokens: own.tokens,
            losses: own.losses,
            check,
            speed,
        })
    };
    [false].into_iter().chain(device.has_bf16().then_some(true)).map(compared).collect()
}

/// By the median step, since the first ones compile and tune kernels.
fn speed(steps: &Steps) -> f64 {
    let mut times = steps.times.clone();
    times.sort_unstable();
    steps.tokens as f64 / times[times.len() / 2].as_secs_f64()
}
