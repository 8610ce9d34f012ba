//! Large products on NVIDIA's tensor cores: in 16 bits, or for 32-bit operands in TF32.
//!
//! cubek has several strategies, and which is quickest depends on the GPU and the shape. So each size of product tries
//! them when it first comes up.

use std::any::Any;
use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use burn::tensor::DType;
use burn_cubecl::CubeRuntime;
use burn_cubecl::ops::numeric::empty_device_contiguous_dtype;
use cubecl::cuda::CudaRuntime;
use cubecl::prelude::*;
use cubek::matmul::definition::{MatmulElems, MatmulGlobalElems};
use cubek::matmul::launch::{Strategy, launch_ref};
use cubek::std::InputBinding;

use super::product::Operand;
use crate::kernels::gpu::words::{FOURS, Words, code};
use crate::kernels::gpu::{Buffer, Four, grid};

/// A product with fewer multiplications is over too soon for its strategy to matter.
const WORTH_TUNING: usize = 1 << 30;
const TIMED_LAUNCHES: usize = 5;

const STRATEGIES: [fn() -> Strategy; 4] = [
    || Strategy::SimpleCyclicCmma(Default::default()),
    || Strategy::DoubleCyclicCmma(Default::default()),
    || Strategy::OrderedDoubleCmma(Default::default()),
    || Strategy::OrderedDoubleMma(Default::default()),
];

pub fn has_tensor_cores<R: CubeRuntime>(client: &ComputeClient<R>) -> bool {
    (client as &dyn Any).is::<ComputeClient<CudaRuntime>>() && !client.features().matmul.cmma.is_empty()
}

/// `input · weightᵀ`. A teacher reads as much text as its student, so it needs the same speed.
pub fn on_tensor_cores<R: CubeRuntime>(input: &Buffer<R>, weight: &Buffer<R>) -> Option<Buffer<R>> {
    product(&Operand::new(input.clone(), DType::F32), &Operand::new(weight.clone(), DType::F32).transposed())
}

/// The same in f16. The weights are unpacked for this one product.
pub fn packed_on_tensor_cores<R: CubeRuntime>(input: &Buffer<R>, weight: &Words<R>) -> Option<Buffer<R>> {
    let ([columns, depth], client) = (weight.shape, &input.tensor.client);
    if !is_aligned([columns, depth]) {
        return None;
    }
    let tensor =
        empty_device_contiguous_dtype(client.clone(), input.tensor.device.clone(), [depth, columns].into(), DType::F16);
    let (unpacked, (count, threads)) = (Buffer { tensor, rows: depth, columns }, grid(columns / 4, depth));
    let [codes, scales] = [&weight.codes, &weight.scales].map(|part| part.clone().into_array_arg());
    // SAFETY: there is a thread for each four columns of each step of the depth.
    unsafe {
        unpack::launch_unchecked(client, count, threads, codes, scales, unpacked.argument(), columns / 4, weight.bits)
    };
    product(&Operand::new(input.clone(), DType::F16), &Operand::new(unpacked, DType::F16))
}

#[cube(launch_unchecked)]
fn unpack(
    codes: &Array<Four<i32>>,
    scales: &Array<Four<f32>>,
    output: &mut Array<Four<half::f16>>,
    across: usize,
    bits: usize,
) {
    let (step, own) = (CUBE_POS_Y as usize, ABSOLUTE_POS_X as usize);
    if own < across {
        let (block, part) = (step / (4 * FOURS), step / 4 % FOURS);
        let words = codes[(block * bits + part % bits) * across + own];
        output[step * across + own] =
            Vector::cast_from(code(words, step % 4, part / bits, bits) * scales[block * across + own]);
    }
}

/// `None` where the device or the shapes have no such product.
pub fn product<R: CubeRuntime>(left: &Operand<R>, right: &Operand<R>) -> Option<Buffer<R>> {
    // By way of `Any`, so that cubek's many kernels are compiled for CUDA alone.
    let [left, right] = [left, right].map(|operand| (operand as &dyn Any).downcast_ref());
    (&on_cuda([left?, right?])? as &dyn Any).downcast_ref().cloned()
}

/// Rows are loaded 16 bytes at a time.
fn is_aligned<const N: usize>(widths: [usize; N]) -> bool {
    widths.iter().all(|width| width.is_multiple_of(8))
}

type Operands<'a> = [&'a Operand<CudaRuntime>; 2];

fn on_cuda(operands @ [left, right]: Operands) -> Option<Buffer<CudaRuntime>> {
    /// By the GPU, the operands' size in bytes, which are transposed, and the extents as powers of two.
    type Key = (usize, usize, [bool; 2], [usize; 3]);
    static QUICKEST: Mutex<BTreeMap<Key, usize>> = Mutex::new(BTreeMap::new());

    let ([rows, depth], [_, columns]) = (left.shape(), right.shape());
    if !is_aligned([left.stored.columns, right.stored.columns, columns]) {
        return None;
    }
    let (tensor, extents) = (&left.stored.tensor, [rows, depth, columns].map(usize::next_power_of_two));
    let key = (tensor.device.index, tensor.dtype.size(), operands.map(|operand| operand.is_transposed), extents);
    let strategy = match rows * depth * columns < WORTH_TUNING {
        true => 0,
        false => {
            *QUICKEST.lock().unwrap_or_else(PoisonError::into_inner).entry(key).or_insert_with(|| quickest(operands))
        }
    };
    launch(operands, strategy).or_else(|| launch(operands, 0))
}

/// One that does not fit the GPU, or whose result is not that of the first, is passed over.
fn quickest(operands: Operands) -> usize {
    let client = &operands[0].stored.tensor.client;
    let result = |strategy| -> Option<Vec<f32>> {
        let output = launch(operands, strategy)?;
        pollster::block_on(client.sync()).ok()?;
        Some(bytemuck::pod_collect_to_vec(&client.read_one(output.tensor.handle).ok()?))
    };
    let Some(right) = result(0) else { return 0 };
    let tolerance = 0.01 * right.iter().fold(0.0, |most, value| value.abs().max(most));
    let time = |strategy| -> Option<(Duration, usize)> {
        result(strategy)
            .filter(|found| found.iter().zip(&right).all(|(found, right)| (found - right).abs() <= tolerance))?;
        let started = Instant::now();
        (0..TIMED_LAUNCHES).try_for_each(|_| launch(operands, strategy).map(drop))?;
        pollster::block_on(client.sync()).ok().map(|()| (started.elapsed(), strategy))
    };
    (0..STRATEGIES.len()).filter_map(time).min().map_or(0, |(_, strategy)| strategy)
}

fn launch(operands @ [left, right]: Operands, strategy: usize) -> Option<Buffer<CudaRuntime>> {
    let (client, precision) = (&left.stored.tensor.client, left.stored.tensor.dtype.into());
    let output = left.stored.empty(left.shape()[0], right.shape()[1]);
    let [left, right] = operands.map(|operand| {
        let tensor = operand.stored.tensor.clone();
        InputBinding::new(
            if operand.is_transposed { burn_cubecl::ops::permute(tensor, &[1, 0]) } else { tensor }.binding(),
            precision,
        )
    });
    let elements =
        &mut MatmulElems::from_globals(&MatmulGlobalElems { lhs: precision, rhs: precision, out: DType::F32.into() });
    launch_ref(&STRATEGIES[strategy](), client, left, right, output.tensor.clone().binding(), elements)
        .ok()
        .map(|()| output)
}
