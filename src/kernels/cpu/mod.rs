//! Kernels for the CPU, natively and in wasm, on the memory of burn's `Flex` tensors.

mod attention;
#[cfg(feature = "train")]
mod attention_gradient;
mod bytes;
mod format;
#[cfg(feature = "train")]
pub(super) mod gradients;
mod isa;
mod lanes;
mod linear;
pub(super) mod math;
#[cfg(feature = "cli")]
mod peak;
mod product;
mod recurrence;
mod strips;
mod threads;
mod tile;
#[cfg(feature = "train")]
mod update;
#[cfg(test)]
mod variants;
mod view;

use std::ops::Deref;
use std::sync::Arc;

use burn::backend::Flex;
use burn::prelude::*;
use burn_flex::{FlexDevice, FlexTensor};

use super::crf::Chain;
use super::{Epilogue, Inference, Kernels, Matrix, Packed, Purpose, Sequences, Weight};
use crate::profile;
use attention::Attention;
use format::Floats;
pub use isa::Isa;
use isa::vectorized;
use linear::Linear;
use recurrence::Recurrence;
use strips::Strips;
use view::View;

/// The rows that make a job worth handing to another thread.
const ROWS_PER_JOB: usize = 32;

/// A tensor's values as a row-major slice.
struct Values {
    tensor: FlexTensor,
    columns: usize,
}

impl Values {
    fn of(tensor: Tensor<Flex, 2>) -> Self {
        let [_, columns] = tensor.dims();
        Self { tensor: tensor.into_primitive().tensor().to_contiguous(), columns }
    }

    fn view(&self) -> View<'_> {
        View::new(self, self.columns)
    }

    fn row(&self, row: usize) -> &[f32] {
        &self[row * self.columns..][..self.columns]
    }
}

impl Deref for Values {
    type Target = [f32];

    fn deref(&self) -> &[f32] {
        self.tensor.as_slice().expect("the tensor was made contiguous")
    }
}

fn tensor(values: Vec<f32>, columns: usize) -> Tensor<Flex, 2> {
    Matrix { shape: [values.len() / columns, columns], values }.into_tensor(&FlexDevice)
}

/// A tensor that `fill` writes row by row, on every core and with the best instructions.
fn by_rows([rows, columns]: [usize; 2], fill: impl Fn(usize, &mut [f32]) + Sync) -> Tensor<Flex, 2> {
    let (isa, mut values) = (Isa::best(), vec![0.0; rows * columns]);
    threads::each(values.chunks_mut(ROWS_PER_JOB * columns).enumerate(), |(job, values)| {
        vectorized!(isa, {
            for (row, values) in (job * ROWS_PER_JOB..).zip(values.chunks_exact_mut(columns)) {
                fill(row, values);
            }
        });
    });
    tensor(values, columns)
}

/// A packed matrix, in the order in which it is read.
#[derive(Clone)]
pub enum Layout {
    Rows(Arc<Packed>),
    Strips(Arc<Strips>),
}

impl Kernels for Flex {
    type Packed = Layout;

    fn embed(table: &Weight<Self>, ids: Tensor<Self, 1, Int>, onto: Option<Tensor<Self, 2>>) -> Tensor<Self, 2> {
        let _timer = profile::time("look up rows");
        let ids = ids.into_primitive().to_contiguous();
        let ids: &[i32] = ids.as_slice().expect("the tensor was made contiguous");
        let onto = onto.map(Values::of);
        let start = |row: usize, out: &mut [f32]| onto.iter().for_each(|onto| out.copy_from_slice(onto.row(row)));
        match table {
            Weight::Packed(Layout::Rows(table)) => by_rows(
                [ids.len(), table.shape[1]],
                #[inline(always)]
                |row, out| {
                    start(row, out);
                    table.add_row(ids[row] as usize, out);
                },
            ),
            Weight::Packed(Layout::Strips(_)) => unreachable!("the matrix was loaded for products"),
            Weight::Float(table) => {
                let table = Values::of(table.clone());
                by_rows([ids.len(), table.columns], |row, out| {
                    start(row, out);
                    math::add(out, table.row(ids[row] as usize));
                })
            }
        }
    }

    fn project(
        input: Tensor<Self, 2>,
        weight: &Weight<Self>,
        bias: Tensor<Self, 2>,
        then: Epilogue<Self>,
    ) -> Tensor<Self, 2> {
        let (input, bias) = (Values::of(input), Values::of(bias));
        let gelu = matches!(then, Epilogue::Gelu);
        let name = format_args!("linear {} → {}{}", input.columns, bias.len(), if gelu { ", GELU" } else { "" });
        let _timer = profile::time_products(name, input.len() as f64 * bias.len() as f64);
        let residual = if let Epilogue::Add(residual) = then { Some(Values::of(residual)) } else { None };
        let linear = Linear { input: input.view(), bias: &bias, residual: residual.as_deref(), gelu };
        let output = match weight {
            Weight::Packed(Layout::Strips(weight)) => linear.with_packed(weight),
            Weight::Packed(Layout::Rows(_)) => unreachable!("the matrix was loaded as a table"),
            Weight::Float(weight) => linear.with::<Floats>(Isa::best(), &Values::of(weight.clone()).view()),
        };
        tensor(output, bias.len())
    }

    fn attend(qkv: Tensor<Self, 2>, heads: usize, sequences: &Sequences<Self>) -> Tensor<Self, 2> {
        let _timer = profile::time("attention");
        let qkv = Values::of(qkv);
        let width = qkv.columns / 3;
        tensor(Attention { isa: Isa::best(), qkv: &qkv, width, heads, sequences: &sequences.ranges }.forward(), width)
    }

    fn normalize(
        input: Tensor<Self, 2>,
        gain: Tensor<Self, 2>,
        bias: Tensor<Self, 2>,
        epsilon: f32,
    ) -> Tensor<Self, 2> {
        let _timer = profile::time("layer norm");
        let shape = input.dims();
        let [input, gain, bias] = [input, gain, bias].map(Values::of);
        by_rows(
            shape,
            #[inline(always)]
            |row, out| {
                let row = input.row(row);
                let (mean, factor) = math::standardizer(row, epsilon);
                for (((out, value), gain), bias) in out.iter_mut().zip(row).zip(gain.iter()).zip(bias.iter()) {
                    *out = (value - mean) * factor * gain + bias;
                }
            },
        )
    }

    fn recur(gates: Tensor<Self, 2>, weight: Tensor<Self, 2>, sequences: &Sequences<Self>) -> Tensor<Self, 2> {
        let _timer = profile::time("LSTM");
        let weight = Values::of(weight);
        let lstm = Recurrence { weight: &weight, units: weight.columns };
        tensor(lstm.outputs(&lstm.forward(&Values::of(gates), &sequences.ranges), 0), 2 * lstm.units)
    }
}

impl Inference for Flex {
    type Variant = Isa;

    fn variants(_: &FlexDevice) -> Vec<Isa> {
        Isa::supported().collect()
    }

    fn load_packed(matrix: Packed, purpose: Purpose<Isa>, _: &FlexDevice) -> Layout {
        match purpose {
            Purpose::Table => Layout::Rows(Arc::new(matrix)),
            Purpose::Product(isa) => Layout::Strips(Arc::new(Strips::new(isa, &matrix))),
        }
    }

    #[cfg(feature = "cli")]
    fn spin(steps: usize, _: &FlexDevice) -> super::Spin<Self> {
        let (instruction, products) = peak::spin(Isa::best(), steps);
        super::Spin { instruction, products, result: tensor(vec![0.0], 1) }
    }

    fn decode(
        emissions: Tensor<Self, 2>,
        transitions: Tensor<Self, 2>,
        words: &Sequences<Self>,
        span_bias: f32,
    ) -> Tensor<Self, 2> {
        let _timer = profile::time("CRF");
        let (emissions, transitions) = (Values::of(emissions), Values::of(transitions));
        let tags = emissions.columns;
        let chains = words.ranges.iter().map(|rows| Chain {
            emissions: &emissions[rows.start * tags..rows.end * tags],
            transitions: &transitions,
            tags,
        });
        let decoded = chains.flat_map(|chain| chain.decode(span_bias));
        tensor(decoded.flat_map(|word| [word.tag as f32, word.score]).collect(), 2)
    }
}
