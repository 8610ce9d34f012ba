//! A device is checked, not trusted: some drivers give wrong numbers and no error.

use std::collections::BTreeMap;

use super::{Engine, Pass, Wanted};
use crate::bundle::{Probe, Spec};
use crate::error::{Error, Result};
use crate::kernels::Matrix;
use crate::kernels::crf::Chain;
use crate::model::{Batch, Side};

/// Enough to open spans in any text, so that their scores are checked too.
const SPAN_BIAS: f32 = 30.0;

/// Runs a short text on the CPU, for other devices to match.
#[cfg(not(target_family = "wasm"))]
pub fn record_probe(bundle: &crate::bundle::Bundle) -> Result<Probe> {
    /// Devices round differently, by up to about a hundredth of the largest score.
    const TOLERANCE: f32 = 0.05;

    let ids = bundle.reader()?.read("A ring is called local.")?.windows.swap_remove(0).ids;
    let engine = pollster::block_on(super::load(
        crate::bundle::Bundle { probe: None, ..bundle.clone() },
        &super::ResolvedDevice::Cpu,
    ))?;
    let Pass { emissions, sides, .. } =
        pollster::block_on(run(engine.as_ref(), &ids, &bundle.spec, !bundle.spec.side_heads.is_empty()))?;
    let side_emissions = side_scores(&sides);
    if !emissions.iter().chain(&side_emissions).all(|score| score.is_finite()) {
        return Err(Error::model("the model's scores are not numbers"));
    }
    let largest = emissions.iter().chain(&side_emissions).fold(0.01, |largest, score| score.abs().max(largest));
    Ok(Probe { ids, emissions, side_emissions, tolerance: TOLERANCE * largest })
}

/// This runs every kernel, so it also compiles all the shaders that the model will need.
/// `transitions` are those of a CRF that the device decodes.
pub async fn check(engine: &dyn Engine, probe: &Probe, spec: &Spec, transitions: Option<&Matrix>) -> Result<()> {
    let Pass { words, sides, emissions } = run(engine, &probe.ids, spec, transitions.is_some()).await?;
    let chain = transitions.map(|transitions| Chain {
        emissions: &emissions,
        transitions: &transitions.values,
        tags: transitions.shape[1],
    });
    let on_host = chain.map(|chain| chain.decode(SPAN_BIAS)).unwrap_or_default();

    let is_near = |found: &[f32], known: &[f32]| {
        found.iter().zip(known).all(|(found, known)| (found - known).abs() <= probe.tolerance)
    };
    let encodes = is_near(&emissions, &probe.emissions) && is_near(&side_scores(&sides), &probe.side_emissions);
    let decodes = words
        .iter()
        .zip(on_host)
        .all(|(found, known)| found.tag == known.tag && (found.score - known.score).abs() < 0.01);
    if encodes && decodes {
        Ok(())
    } else {
        Err(Error::device("it gives wrong results for the input that the model carries as a check"))
    }
}

/// One pass, and the gate's scores after those of the other side heads.
async fn run(engine: &dyn Engine, ids: &[u32], spec: &Spec, decodes: bool) -> Result<Pass> {
    let batch = every_token(ids, spec);
    if !decodes {
        return Ok(Pass { emissions: engine.emissions(&batch).await?.values, ..Pass::default() });
    }
    let mut pass = engine.decode(&batch, SPAN_BIAS, Wanted::Emissions).await?;
    if spec.side_heads.contains_key(&Side::Gate) {
        pass.sides.insert(Side::Gate, engine.gate(&batch).await?);
    }
    Ok(pass)
}

fn side_scores(sides: &BTreeMap<Side, Matrix>) -> Vec<f32> {
    sides.values().flat_map(|scores| &scores.values).copied().collect()
}

fn every_token(ids: &[u32], spec: &Spec) -> Batch {
    let subject = spec.subject().expect("a model without one does not load");
    let states = ids.len() - ids.len() % subject.states();
    let mut batch = Batch { types: vec![0; states], ..Batch::default() };
    batch.push(ids, &Vec::from_iter(0..states));
    batch
}
