//! Large products on NVIDIA's tensor cores: in bf16, or for 32-bit operands in TF32.

use std::any::Any;

use burn::tensor::DType;
use burn_cubecl::CubeRuntime;
use cubecl::cuda::CudaRuntime;
use cubek::matmul::definition::{MatmulElems, MatmulGlobalElems};
use cubek::matmul::launch::{Strategy, launch_ref};
use cubek::std::InputBinding;

use super::product::Operand;
use crate::kernels::gpu::Buffer;

/// `None` where the device or the shapes have no such product.
pub fn product<R: CubeRuntime>(left: &Operand<R>, right: &Operand<R>) -> Option<Buffer<R>> {
    // By way of `Any`, so that cubek's many kernels are compiled for CUDA alone.
    let [left, right] = [left, right].map(|operand| (operand as &dyn Any).downcast_ref());
    (&on_cuda(left?, right?)? as &dyn Any).downcast_ref().cloned()
}

fn on_cuda(left: &Operand<CudaRuntime>, right: &Operand<CudaRuntime>) -> Option<Buffer<CudaRuntime>> {
    let (client, [rows, _], [_, columns]) = (&left.stored.tensor.client, left.shape(), right.shape());
    // Rows are loaded 16 bytes at a time.
    let is_aligned = [left.stored.columns, right.stored.columns, columns].iter().all(|width| width.is_multiple_of(8));
    if !is_aligned {
        return None;
    }
    let (output, precision) = (left.stored.empty(rows, columns), left.stored.tensor.dtype.into());
    let [left, right] = [left, right].map(|operand| {
        let tensor = operand.stored.tensor.clone();
        InputBinding::new(
            if operand.is_transposed { burn_cubecl::ops::permute(tensor, &[1, 0]) } else { tensor }.binding(),
            precision,
        )
    });
    let elements =
        &mut MatmulElems::from_globals(&MatmulGlobalElems { lhs: precision, rhs: precision, out: DType::F32.into() });
    launch_ref(&strategy(), client, left, right, output.tensor.clone().binding(), elements).ok().map(|()| output)
}

fn strategy() -> Strategy {
    Strategy::SimpleCyclicCmma(Default::default())
}
