//! The building blocks: a kernel with its parameters.

use burn::prelude::*;

use super::{Config, Dropout, Parameters, float};
use crate::kernels::{Epilogue, Kernels, Sequences, Weight};

pub struct Linear<B: Kernels> {
    weight: Weight<B>,
    bias: Tensor<B, 2>,
}

impl<B: Kernels> Linear<B> {
    pub fn new(parameters: &Parameters<B>, name: &str) -> Self {
        Self { weight: parameters[&format!("{name}.weight")].clone(), bias: float(parameters, &format!("{name}.bias")) }
    }

    pub fn forward(&self, input: Tensor<B, 2>, then: Epilogue<B>) -> Tensor<B, 2> {
        B::project(input, &self.weight, self.bias.clone(), then)
    }
}

pub struct LayerNorm<B: Kernels> {
    weight: Tensor<B, 2>,
    bias: Tensor<B, 2>,
    epsilon: f32,
}

impl<B: Kernels> LayerNorm<B> {
    pub fn new(config: &Config, parameters: &Parameters<B>, name: &str) -> Self {
        let [weight, bias] = ["weight", "bias"].map(|part| float(parameters, &format!("{name}.{part}")));
        Self { weight, bias, epsilon: config.layer_norm_epsilon }
    }

    pub fn forward(&self, input: Tensor<B, 2>) -> Tensor<B, 2> {
        B::normalize(input, self.weight.clone(), self.bias.clone(), self.epsilon)
    }
}

/// How both halves of a transformer layer end: project, add the residual, normalize.
pub struct Output<B: Kernels> {
    dense: Linear<B>,
    layer_norm: LayerNorm<B>,
}

impl<B: Kernels> Output<B> {
    pub fn new(config: &Config, parameters: &Parameters<B>, name: &str) -> Self {
        Self {
            dense: Linear::new(parameters, &format!("{name}.dense")),
            layer_norm: LayerNorm::new(config, parameters, &format!("{name}.LayerNorm")),
        }
    }

    pub fn forward(&self, input: Tensor<B, 2>, residual: Tensor<B, 2>, dropout: Dropout<B>) -> Tensor<B, 2> {
        self.layer_norm.forward(match dropout {
            Some(dropout) => dropout(self.dense.forward(input, Epilogue::Nothing)) + residual,
            None => self.dense.forward(input, Epilogue::Add(residual)),
        })
    }
}

/// One layer, in both directions.
pub struct Lstm<B: Kernels> {
    input: Linear<B>,
    recurrent: Tensor<B, 2>,
}

impl<B: Kernels> Lstm<B> {
    pub fn new(parameters: &Parameters<B>, name: &str) -> Self {
        Self {
            input: Linear::new(parameters, &format!("{name}.input.dense")),
            recurrent: float(parameters, &format!("{name}.recurrent.weight")),
        }
    }

    pub fn forward(&self, input: Tensor<B, 2>, sequences: &Sequences<B>) -> Tensor<B, 2> {
        B::recur(self.input.forward(input, Epilogue::Nothing), self.recurrent.clone(), sequences)
    }
}

pub fn apply<B: Backend>(dropout: Dropout<B>, input: Tensor<B, 2>) -> Tensor<B, 2> {
    dropout.into_iter().fold(input, |input, dropout| dropout(input))
}
