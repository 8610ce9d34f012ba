//! New parameters for a model that is to learn a task.

use rand::RngExt;

use super::schedule::Stream;
use crate::bundle::{Bundle, Stored};
use crate::error::Result;
use crate::kernels::Matrix;
use crate::model::{Parameter, Role};

/// Gives a model these labels, and a new head unless it `is_own`.
pub fn fit(model: &mut Bundle, labels: Vec<String>, is_own: bool, seed: u64) -> Result<()> {
    model.spec.labels = labels;
    model.spec.check()?;
    if let Some(subject) = model.spec.subject().filter(|_| !is_own) {
        model.weights.extend(new_parameters(subject.parameters(&model.spec.encoder, model.spec.labels.len()), seed));
    }
    Ok(())
}

/// As BERT's were.
pub fn new_parameters(parameters: Vec<Parameter>, seed: u64) -> impl Iterator<Item = (String, Stored)> {
    /// Uniform values within this have BERT's standard deviation of 0.02.
    const SPREAD: f32 = 0.035;

    random_parameters(parameters, seed, |_| SPREAD)
}

/// The spread for a layer that no layer norm evens out.
pub fn keeping_variance(Parameter { shape: [_, inputs], .. }: &Parameter) -> f32 {
    (3.0 / *inputs as f32).sqrt()
}

/// Gains of 1, biases and transitions of 0, and matrices whose values lie within their `spread`.
pub fn random_parameters(
    parameters: Vec<Parameter>,
    seed: u64,
    spread: impl Fn(&Parameter) -> f32,
) -> impl Iterator<Item = (String, Stored)> {
    let mut generator = Stream::Head.generator(seed, 0);
    parameters.into_iter().map(move |parameter| {
        let (mut matrix, spread) = (Matrix::zeros(parameter.shape), spread(&parameter));
        match parameter.role {
            Role::Gain => matrix.values.fill(1.0),
            Role::Bias | Role::Transitions => {}
            _ => matrix.values.fill_with(|| generator.random_range(-spread..spread)),
        }
        (parameter.name, Stored::Float(matrix))
    })
}
