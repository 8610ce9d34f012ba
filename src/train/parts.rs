//! How fast each part of a model learns, and which parts stay as they are.

use super::Recipe;
use crate::bundle::{Spec, Task};
use crate::model::{EncoderKind, Parameter, Role, Stage};

/// A parameter's peak learning rate, or `None` if it is frozen.
pub fn learning_rate(parameter: &Parameter, recipe: &Recipe, spec: &Spec) -> Option<f32> {
    let encoder = &spec.encoder;
    let is_bert = encoder.kind == EncoderKind::Bert;
    let lr = recipe.lr.unwrap_or(if is_bert { 1e-4 } else { 2e-3 });
    // The embeddings are at height 0, and the first layer at 1.
    let in_encoder = |height: usize, rate: Option<f32>| {
        let decayed = lr * recipe.layer_decay.powi((encoder.layers - height) as i32);
        recipe.freeze_layers.is_none_or(|frozen| height > frozen).then(|| rate.unwrap_or(decayed))
    };
    // A new head on a trained encoder starts from nothing, so it must move faster.
    let is_tuning = is_bert && recipe.task != Task::Mlm;
    let head_rate = recipe.head_lr.unwrap_or(if is_tuning { 10.0 * lr } else { lr });
    match (parameter.stage, parameter.role) {
        (Stage::Layer(layer), _) => in_encoder(layer + 1, None),
        (_, Role::WordTable) if recipe.freeze_word_embeddings.unwrap_or(is_tuning) => None,
        // The types of typography start out alike, and are as new as the head.
        (Stage::Embeddings, Role::TypeTable) if spec.emphasis => in_encoder(0, Some(head_rate)),
        (Stage::Embeddings, _) => in_encoder(0, recipe.embedding_lr),
        (Stage::Head, Role::Transitions) => Some(recipe.crf_lr.unwrap_or(head_rate)),
        (Stage::Head, _) => Some(head_rate),
    }
}
