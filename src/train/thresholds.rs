//! Chooses a model's thresholds by its F1 on the dev set.

use serde::{Deserialize, Serialize};

use crate::bundle::{Bundle, Spec, Task};
use crate::corpus::Passage;
use crate::engine::device::ResolvedDevice;
use crate::error::{ErrorKind, Result};
use crate::infer::{Predictor, labels};
use crate::{calibrate, evaluate};

/// Thresholds are multiples of one in this many.
const STEPS: usize = 20;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Thresholds {
    #[default]
    Shared,
    /// The shared one, and then each label's own in turn.
    Each,
    /// The recipe's `min_score`.
    Fixed,
}

pub fn tune(model: &mut Bundle, how: Thresholds, dev: &[Passage], device: &ResolvedDevice) -> Result<()> {
    let spec = Spec { min_score: 0.0, thresholds: Default::default(), ..model.spec.clone() };
    let candidates =
        evaluate::predict(dev, &pollster::block_on(Predictor::load(Bundle { spec, ..model.clone() }, device))?)?;
    let f1 = |spec: &Spec| {
        let kept = Vec::from_iter(candidates.iter().map(|passage| cut(passage.clone(), spec)));
        evaluate::rows(spec.task, dev, &kept, spec.min_score)[0].figures.f1
    };
    // Of equals the nearest to where it starts, so that a label with no evidence keeps the shared threshold.
    let improve = |spec: &mut Spec, start: f32, set: &dyn Fn(&mut Spec, f32)| {
        let tried = (1..STEPS).map(|step| step as f32 / STEPS as f32).map(|threshold| {
            set(spec, threshold);
            (f1(spec), -(threshold - start).abs(), threshold)
        });
        let best = tried.reduce(|best, next| if next > best { next } else { best });
        set(spec, best.map_or(start, |(.., threshold)| threshold));
    };

    let spec = &mut model.spec;
    improve(spec, 0.5, &|spec, threshold| spec.min_score = threshold);
    if how == Thresholds::Each {
        for label in spec.labels.clone() {
            improve(spec, spec.min_score, &|spec, threshold| spec.thresholds.extend([(label.clone(), threshold)]));
        }
    }
    Ok(())
}

/// Fits a tagger's calibration and threshold anew, or keeps those it has. Gives a line that says which.
pub fn recalibrate(model: &mut Bundle, dev: &[Passage], device: &ResolvedDevice) -> Result<String> {
    match calibrate::fit(model, dev, calibrate::Settings::default(), device) {
        Ok(_) => Ok(format!("calibrated on dev, with a minimum score of {}", model.spec.min_score)),
        Err(error) if error.kind() == ErrorKind::Input => Ok(format!(
            "the base's calibration and minimum score of {} are kept, as dev is too small to fit them anew",
            model.spec.min_score
        )),
        Err(error) => Err(error),
    }
}

/// Keyphrases are cut as they are scored.
fn cut(mut passage: Passage, spec: &Spec) -> Passage {
    passage.relations.iter_mut().for_each(|relations| relations.retain(|relation| relation.score >= spec.min_score));
    if spec.task == Task::Classify {
        passage.labels = passage.labels.map(|all| labels::choose(all, spec, None));
    }
    passage
}
