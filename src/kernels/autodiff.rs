//! The operations on backends that train. Each is one node of burn's graph, with a backward pass of its own.

use std::convert::Infallible;
use std::fmt;

use burn::backend::autodiff::checkpoint::{base::Checkpointer, strategy::NoCheckpointing};
use burn::backend::autodiff::grads::Gradients;
use burn::backend::autodiff::ops::{Backward, Ops};
use burn::backend::{Autodiff, Flex};
use burn::prelude::*;
use burn::tensor::TensorPrimitive;

use super::cpu::gradients;
#[cfg(any(feature = "wgpu", feature = "cuda"))]
use super::gpu::{Gpu, training};
use super::{Epilogue, Kernels, Sequences, Weight, plain};

/// From the gradient by an operation's output to those by its inputs.
type Gradient<B, const N: usize> = Box<dyn FnOnce(Tensor<B, 2>) -> [Tensor<B, 2>; N] + Send>;

/// An operation's output, and the way back from it.
pub struct Pass<B: Backend, const N: usize> {
    pub output: Tensor<B, 2>,
    pub backward: Gradient<B, N>,
}

fn float<B: Kernels<Packed = Infallible>>(weight: &Weight<B>) -> Tensor<B, 2> {
    match weight {
        Weight::Float(tensor) => tensor.clone(),
        Weight::Packed(never) => match *never {},
    }
}

#[cfg(any(feature = "wgpu", feature = "cuda"))]
impl<R: burn_cubecl::CubeRuntime, Flag: burn_cubecl::BoolElement> Kernels for Autodiff<Gpu<R, Flag>> {
    type Packed = Infallible;

    fn embed(table: &Weight<Self>, ids: Tensor<Self, 1, Int>, onto: Option<Tensor<Self, 2>>) -> Tensor<Self, 2> {
        onto.into_iter().fold(record([float(table)], |table| training::rows(table, ids.inner())), Tensor::add)
    }

    fn project(
        input: Tensor<Self, 2>,
        weight: &Weight<Self>,
        bias: Tensor<Self, 2>,
        then: Epilogue<Self>,
    ) -> Tensor<Self, 2> {
        finish(record([input, float(weight), bias], training::linear), then, training::gelu)
    }

    fn attend(qkv: Tensor<Self, 2>, heads: usize, sequences: &Sequences<Self>) -> Tensor<Self, 2> {
        let sequences = Sequences { ranges: sequences.ranges.clone(), bounds: sequences.bounds.clone().inner() };
        record([qkv], |qkv| training::attention(qkv, heads, sequences))
    }

    fn normalize(
        input: Tensor<Self, 2>,
        gain: Tensor<Self, 2>,
        bias: Tensor<Self, 2>,
        epsilon: f32,
    ) -> Tensor<Self, 2> {
        record([input, gain, bias], |inputs| training::layer_norm(inputs, epsilon))
    }

    fn recur(gates: Tensor<Self, 2>, weight: Tensor<Self, 2>, sequences: &Sequences<Self>) -> Tensor<Self, 2> {
        let no_bias = Tensor::zeros([1, 4 * weight.dims()[1]], &weight.device());
        let product = |input, weight| record([input, weight, no_bias.clone()], training::linear);
        plain::recurrence(gates, weight, sequences, product)
    }
}

impl Kernels for Autodiff<Flex> {
    type Packed = Infallible;

    fn embed(table: &Weight<Self>, ids: Tensor<Self, 1, Int>, onto: Option<Tensor<Self, 2>>) -> Tensor<Self, 2> {
        plain::embed(float(table), ids, onto)
    }

    fn project(
        input: Tensor<Self, 2>,
        weight: &Weight<Self>,
        bias: Tensor<Self, 2>,
        then: Epilogue<Self>,
    ) -> Tensor<Self, 2> {
        finish(record([input, float(weight), bias], gradients::linear), then, gradients::gelu)
    }

    fn attend(qkv: Tensor<Self, 2>, heads: usize, sequences: &Sequences<Self>) -> Tensor<Self, 2> {
        record([qkv], |qkv| gradients::attention(qkv, heads, sequences.ranges.clone()))
    }

    fn normalize(
        input: Tensor<Self, 2>,
        gain: Tensor<Self, 2>,
        bias: Tensor<Self, 2>,
        epsilon: f32,
    ) -> Tensor<Self, 2> {
        record([input, gain, bias], |inputs| gradients::layer_norm(inputs, epsilon))
    }

    fn recur(gates: Tensor<Self, 2>, weight: Tensor<Self, 2>, sequences: &Sequences<Self>) -> Tensor<Self, 2> {
        record([gates, weight], |inputs| gradients::recurrence(inputs, &sequences.ranges))
    }
}

fn finish<B: Backend>(
    output: Tensor<Autodiff<B>, 2>,
    then: Epilogue<Autodiff<B>>,
    gelu: fn([Tensor<B, 2>; 1]) -> Pass<B, 1>,
) -> Tensor<Autodiff<B>, 2> {
    match then {
        Epilogue::Nothing => output,
        Epilogue::Gelu => record([output], gelu),
        Epilogue::Add(residual) => output + residual,
    }
}

/// Runs an operation, and makes it one node of burn's graph.
fn record<B: Backend, const N: usize>(
    inputs: [Tensor<Autodiff<B>, 2>; N],
    operation: impl FnOnce([Tensor<B, 2>; N]) -> Pass<B, N>,
) -> Tensor<Autodiff<B>, 2> {
    let tracked = inputs.clone().map(|input| input.into_primitive().tensor());
    let Pass { output, backward } = operation(inputs.map(Tensor::inner));
    let node = Node(backward).prepare::<NoCheckpointing>(tracked.each_ref().map(|input| input.node.clone()));
    Tensor::from_primitive(TensorPrimitive::Float(node.compute_bound().stateless(output.into_primitive().tensor())))
}

struct Node<B: Backend, const N: usize>(Gradient<B, N>);

impl<B: Backend, const N: usize> Backward<B, N> for Node<B, N> {
    type State = ();

    fn backward(self, ops: Ops<(), N>, gradients: &mut Gradients, _: &mut Checkpointer) {
        let by_output = Tensor::from_primitive(TensorPrimitive::Float(gradients.consume::<B>(&ops.node)));
        for (parent, gradient) in ops.parents.into_iter().zip(self.0(by_output)) {
            if let Some(parent) = parent {
                gradients.register::<B>(parent.id, gradient.into_primitive().tensor());
            }
        }
    }
}

impl<B: Backend, const N: usize> fmt::Debug for Node<B, N> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("Node")
    }
}
