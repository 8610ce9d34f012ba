//! The forward and backward pass of each operation, for training on a GPU.

mod attention;
mod elementwise;
mod product;
mod sums;
#[cfg(feature = "cuda")]
mod tensor_cores;
mod update;

use burn::prelude::*;
use burn_cubecl::{BoolElement, CubeRuntime};
use cubecl::prelude::{CubeCount, CubeDim};

use super::{Buffer, Gpu, embed, layer_norm};
use crate::kernels::autodiff::Pass;
pub use attention::attention;
use product::Operand;
#[cfg(feature = "cuda")]
pub use tensor_cores::{has_tensor_cores, on_tensor_cores, packed_on_tensor_cores};

/// The threads of a workgroup in kernels that only pass over memory.
const WIDE: usize = 256;

/// Workgroups with a thread for each of `count` places. They are stacked, as WebGPU allows only 65,535 in a row.
fn line(count: usize) -> (CubeCount, CubeDim) {
    let groups = count.div_ceil(WIDE);
    let down = groups.div_ceil(1 << 15);
    (CubeCount::Static(groups.div_ceil(down) as u32, down as u32, 1), CubeDim::new_1d(WIDE as u32))
}

fn pass<R: CubeRuntime, Flag: BoolElement, const N: usize>(
    output: Buffer<R>,
    backward: impl FnOnce(Buffer<R>) -> [Buffer<R>; N] + Send + 'static,
) -> Pass<Gpu<R, Flag>, N> {
    let backward = |by_output| backward(Buffer::of(by_output)).map(Buffer::into_tensor);
    Pass { output: output.into_tensor(), backward: Box::new(backward) }
}

/// The products are taken in the weight's precision, and summed in 32 bits.
pub fn linear<R: CubeRuntime, Flag: BoolElement>(inputs: [Tensor<Gpu<R, Flag>, 2>; 3]) -> Pass<Gpu<R, Flag>, 3> {
    let [input, weight, bias] = inputs.map(Buffer::of);
    let precision = weight.tensor.dtype;
    let (input, weight) = (Operand::new(input, precision), Operand::new(weight, precision));
    pass(elementwise::add_bias(input.times(&weight.transposed()), &bias), move |by_output| {
        let (by_bias, by_output) = (sums::of_columns(&by_output), Operand::new(by_output, precision));
        [by_output.times(&weight), by_output.transposed().times(&input), by_bias]
    })
}

pub fn gelu<R: CubeRuntime, Flag: BoolElement>([input]: [Tensor<Gpu<R, Flag>, 2>; 1]) -> Pass<Gpu<R, Flag>, 1> {
    let input = Buffer::of(input);
    pass(elementwise::gelu(&input), move |by_output| [elementwise::gelu_gradient(&input, &by_output)])
}

pub fn layer_norm<R: CubeRuntime, Flag: BoolElement>(
    inputs: [Tensor<Gpu<R, Flag>, 2>; 3],
    epsilon: f32,
) -> Pass<Gpu<R, Flag>, 3> {
    let [input, gain, bias] = inputs.map(Buffer::of);
    pass(layer_norm::launch(&input, &gain, &bias, epsilon), move |by_output| {
        let [by_input, by_gain] = layer_norm::gradients(&input, &gain, &by_output, epsilon);
        [by_input, sums::of_columns(&by_gain), sums::of_columns(&by_output)]
    })
}

/// The rows of a table that have these ids.
pub fn rows<R: CubeRuntime, Flag: BoolElement>(
    [table]: [Tensor<Gpu<R, Flag>, 2>; 1],
    ids: Tensor<Gpu<R, Flag>, 1, Int>,
) -> Pass<Gpu<R, Flag>, 1> {
    let (table, ids) = (Buffer::of(table), Buffer::of_indices(ids));
    let rows = table.rows;
    pass(embed::floats(&table, &ids, None), move |by_output| [sums::by_id(&by_output, &ids, rows)])
}
