//! Kernels for WebGPU, Vulkan, Metal and CUDA, in CubeCL.
//!
//! Every size that depends on the text is a run-time value, so a model's shaders are all compiled
//! as it loads. They fit WebGPU's default limits, and only a [`Variant`] needs an optional feature.

mod attention;
mod crf;
#[cfg(feature = "cuda")]
pub mod cuda;
mod embed;
#[cfg(not(target_family = "wasm"))]
pub mod faults;
mod layer_norm;
mod linear;
mod packed_dot;
#[cfg(feature = "cli")]
mod peak;
mod recurrence;
mod tiled;
#[cfg(feature = "train")]
pub mod training;
mod words;

use std::fmt;

use burn::prelude::*;
use burn::tensor::{DType, TensorPrimitive};
use burn_cubecl::kernel::into_contiguous;
use burn_cubecl::ops::numeric::empty_device_contiguous_dtype;
use burn_cubecl::tensor::CubeTensor;
use burn_cubecl::{BoolElement, CubeBackend, CubeRuntime};
use cubecl::ir::{ElemType, FloatKind};
use cubecl::prelude::{ArrayArg, Const, CubeCount, CubeDim, Vector};

use super::{Epilogue, Inference, Kernels, Packed, Purpose, Sequences, Weight, indices};
pub use tiled::LARGE_OUTPUT;
use words::Words;

/// burn's `Wgpu` and `Cuda`, which differ in their runtime and in how they store a `bool`.
pub type Gpu<R, Flag> = CubeBackend<R, f32, i32, Flag>;

/// Four neighbours, which a GPU loads at once.
type Four<T> = Vector<T, Const<4>>;

/// The threads of a workgroup: a whole number of warps on every make of GPU.
const THREADS: usize = 64;

/// A way to multiply packed weights.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Variant {
    F32,
    F16,
    PackedDot,
    #[cfg(all(feature = "train", feature = "cuda"))]
    TensorCores,
}

impl fmt::Display for Variant {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::F32 => "f32",
            Self::F16 => "f16",
            Self::PackedDot => "packed dot",
            #[cfg(all(feature = "train", feature = "cuda"))]
            Self::TensorCores => "tensor cores",
        })
    }
}

/// A row-major matrix in a GPU's memory.
#[derive(Clone)]
pub struct Buffer<R: CubeRuntime> {
    tensor: CubeTensor<R>,
    rows: usize,
    columns: usize,
}

impl<R: CubeRuntime> Buffer<R> {
    fn of<Flag: BoolElement>(tensor: Tensor<Gpu<R, Flag>, 2>) -> Self {
        let [rows, columns] = tensor.dims();
        Self { tensor: into_contiguous(tensor.into_primitive().tensor()), rows, columns }
    }

    fn of_indices<Flag: BoolElement>(indices: Tensor<Gpu<R, Flag>, 1, Int>) -> Self {
        Self { rows: indices.dims()[0], columns: 1, tensor: indices.into_primitive() }
    }

    /// A row with the start and end of each sequence.
    fn of_ranges<Flag: BoolElement>(Sequences { ranges, bounds }: &Sequences<Gpu<R, Flag>>) -> Self {
        let ends = indices::<Gpu<R, Flag>>(ranges.iter().flat_map(|rows| [rows.start, rows.end]), &bounds.device());
        Self { rows: ranges.len(), columns: 2, tensor: ends.into_primitive() }
    }

    /// Room for floats on the same device.
    fn empty(&self, rows: usize, columns: usize) -> Self {
        let (client, device) = (self.tensor.client.clone(), self.tensor.device.clone());
        Self {
            tensor: empty_device_contiguous_dtype(client, device, [rows, columns].into(), DType::F32),
            rows,
            columns,
        }
    }

    /// An optional argument is bound all the same, so that one shader serves with it and without.
    fn or_unused(&self, optional: Option<Self>) -> Self {
        optional.unwrap_or_else(|| self.empty(1, 4))
    }

    fn argument(&self) -> ArrayArg<R> {
        self.tensor.clone().into_array_arg()
    }

    fn into_tensor<Flag: BoolElement>(self) -> Tensor<Gpu<R, Flag>, 2> {
        Tensor::from_primitive(TensorPrimitive::Float(self.tensor))
    }
}

#[cfg(feature = "train")]
impl<R: CubeRuntime> Buffer<R> {
    fn in_floats(&self) -> Self {
        Self { tensor: into_contiguous(burn_cubecl::kernel::cast(self.tensor.clone(), DType::F32)), ..*self }
    }

    fn reshaped(self, rows: usize, columns: usize) -> Self {
        Self { tensor: burn_cubecl::ops::reshape(self.tensor, [rows, columns].into()), rows, columns }
    }

    /// The size of the vectors that its rows divide into, and how many there are.
    fn vectors(&self) -> (usize, usize) {
        let size = if self.columns.is_multiple_of(4) { 4 } else { 1 };
        (size, self.rows * self.columns / size)
    }
}

/// Workgroups that have a thread for each place of a grid. Neighbours across share a workgroup.
fn grid(across: usize, down: usize) -> (CubeCount, CubeDim) {
    (CubeCount::Static(across.div_ceil(THREADS) as u32, down as u32, 1), CubeDim::new_1d(THREADS as u32))
}

impl<R: CubeRuntime, Flag: BoolElement> Kernels for Gpu<R, Flag> {
    type Packed = Words<R>;

    fn embed(table: &Weight<Self>, ids: Tensor<Self, 1, Int>, onto: Option<Tensor<Self, 2>>) -> Tensor<Self, 2> {
        let (ids, onto) = (Buffer::of_indices(ids), onto.map(Buffer::of));
        match table {
            Weight::Float(table) => embed::floats(&Buffer::of(table.clone()), &ids, onto),
            Weight::Packed(table) => embed::packed(table, &ids, onto),
        }
        .into_tensor()
    }

    fn project(
        input: Tensor<Self, 2>,
        weight: &Weight<Self>,
        bias: Tensor<Self, 2>,
        then: Epilogue<Self>,
    ) -> Tensor<Self, 2> {
        let (gelu, residual) = match then {
            Epilogue::Nothing => (false, None),
            Epilogue::Gelu => (true, None),
            Epilogue::Add(residual) => (false, Some(Buffer::of(residual))),
        };
        let linear = linear::Linear { input: Buffer::of(input), bias: Buffer::of(bias), gelu, residual };
        match weight {
            Weight::Float(weight) => linear.with_floats(&Buffer::of(weight.clone())),
            Weight::Packed(weight) => linear.with_packed(weight),
        }
        .into_tensor()
    }

    fn attend(qkv: Tensor<Self, 2>, heads: usize, sequences: &Sequences<Self>) -> Tensor<Self, 2> {
        attention::launch(&Buffer::of(qkv), heads, bounds(sequences)).into_tensor()
    }

    fn normalize(
        input: Tensor<Self, 2>,
        gain: Tensor<Self, 2>,
        bias: Tensor<Self, 2>,
        epsilon: f32,
    ) -> Tensor<Self, 2> {
        layer_norm::launch(&Buffer::of(input), &Buffer::of(gain), &Buffer::of(bias), epsilon).into_tensor()
    }

    fn recur(gates: Tensor<Self, 2>, weight: Tensor<Self, 2>, sequences: &Sequences<Self>) -> Tensor<Self, 2> {
        let ranges = Buffer::of_ranges(sequences);
        recurrence::launch(&Buffer::of(gates), &Buffer::of(weight), &ranges).into_tensor()
    }
}

impl<R: CubeRuntime, Flag: BoolElement> Inference for Gpu<R, Flag> {
    type Variant = Variant;

    fn variants(device: &R::Device) -> Vec<Variant> {
        let client = R::client(device);
        let variants = [
            (Variant::F32, true),
            (Variant::F16, client.properties().supports_type(ElemType::Float(FloatKind::F16))),
            (Variant::PackedDot, packed_dot::is_supported(&client)),
            #[cfg(all(feature = "train", feature = "cuda"))]
            (Variant::TensorCores, training::has_tensor_cores(&client)),
        ];
        variants.into_iter().filter_map(|(variant, is_supported)| is_supported.then_some(variant)).collect()
    }

    fn load_packed(matrix: Packed, purpose: Purpose<Variant>, device: &R::Device) -> Words<R> {
        let variant = if let Purpose::Product(variant) = purpose { variant } else { Variant::F32 };
        Words::new::<Flag>(&matrix, variant, device)
    }

    #[cfg(feature = "cli")]
    fn spin(steps: usize, device: &R::Device) -> super::Spin<Self> {
        let (instruction, products, result) = peak::spin(&Buffer::of_indices(indices::<Self>([0], device)), steps);
        super::Spin { instruction, products, result: result.into_tensor() }
    }

    fn decode(
        emissions: Tensor<Self, 2>,
        transitions: Tensor<Self, 2>,
        words: &Sequences<Self>,
        span_bias: f32,
    ) -> Tensor<Self, 2> {
        crf::launch(&Buffer::of(emissions), &Buffer::of(transitions), bounds(words), span_bias).into_tensor()
    }
}

fn bounds<R: CubeRuntime, Flag: BoolElement>(sequences: &Sequences<Gpu<R, Flag>>) -> ArrayArg<R> {
    sequences.bounds.clone().into_primitive().into_array_arg()
}

/// Mesa's layer that finds a desktop's GPU prints an error where there is no desktop. This turns
/// it off there, and must be called while the process has one thread.
#[cfg(all(feature = "cli", feature = "wgpu"))]
pub fn quiet_headless_drivers() {
    if std::env::var_os("XDG_RUNTIME_DIR").is_none() {
        // SAFETY: the command calls this first, so no other thread can be reading the environment.
        unsafe { std::env::set_var("NODEVICE_SELECT", "1") };
    }
}
