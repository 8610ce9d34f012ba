//! The matrix product in packed dot products of bytes. Activations get a scale for each block, as on a CPU.
//!
//! CubeCL has no such instruction, so the product itself is written in WGSL.

use burn_cubecl::CubeRuntime;
use cubecl::prelude::*;
use cubecl::server::{KernelArguments, MetadataBindingInfo};
use cubecl::{CompilationError, Compiler, CubeTask};

use super::tiled::{TILE_THREADS, Tile};
use super::words::{FOURS, Words};
use super::{Buffer, Four, grid};
use crate::kernels::BLOCK;

pub fn is_supported<R: CubeRuntime>(client: &ComputeClient<R>) -> bool {
    R::name(client) == "wgpu<wgsl>" && has_language_feature()
}

/// naga has it, and makes up for a GPU that lacks it.
#[cfg(not(target_family = "wasm"))]
fn has_language_feature() -> bool {
    true
}

#[cfg(target_family = "wasm")]
fn has_language_feature() -> bool {
    let features = wgpu::Instance::default().wgsl_language_features();
    features.contains(wgpu::WgslLanguageFeatures::Packed4x8IntegerDotProduct)
}

pub fn product<R: CubeRuntime>(input: &Buffer<R>, weight: &Words<R>) -> Buffer<R> {
    let (client, [columns, _], blocks) = (&input.tensor.client, weight.shape, input.columns.div_ceil(BLOCK));
    let [quads, steps, output] = [blocks * FOURS, blocks, columns].map(|width| input.empty(input.rows, width));
    let (count, threads) = grid(blocks, input.rows);
    // SAFETY: there is a thread for each block of each row, and it clamps what it reads.
    unsafe {
        round::launch_unchecked(
            client,
            count,
            threads,
            input.argument(),
            quads.argument(),
            steps.argument(),
            input.columns / 4,
        );
    }

    let tile = Tile::for_output(input.rows, columns);
    let sizes = [input.rows, blocks, columns, weight.bits].map(|size| size as u32);
    let buffers = [&quads.tensor, &steps.tensor, &weight.codes, &weight.scales, &output.tensor];
    let arguments = KernelArguments::new()
        .with_buffers(buffers.map(|tensor| tensor.handle.clone().binding()).into())
        .with_info(MetadataBindingInfo::custom(bytemuck::pod_collect_to_vec(&sizes)));
    // SAFETY: the kernel clamps what it reads, and checks what it writes, by these sizes.
    unsafe { client.launch_unchecked(Box::new(Product(tile)), tile.workgroups(input.rows, columns), arguments) };
    output
}

/// `steps` gets what 1 stands for in each block. `depth` is in fours.
#[cube(launch_unchecked)]
fn round(input: &Array<Four<f32>>, quads: &mut Array<i32>, steps: &mut Array<f32>, depth: usize) {
    let (row, block, blocks) = (CUBE_POS_Y as usize, ABSOLUTE_POS_X as usize, depth.div_ceil(FOURS));
    if block < blocks {
        let mut values = Array::<Four<f32>>::new(FOURS);
        let mut tops = Four::<f32>::new(1e-17);
        #[unroll]
        for quad in 0..FOURS {
            let four = block * FOURS + quad;
            values[quad] = input[row * depth + four.min(depth - 1)] * Four::<f32>::new(select(four < depth, 1.0, 0.0));
            tops = tops.max(values[quad].abs());
        }
        let step = tops[0].max(tops[1]).max(tops[2].max(tops[3])) / 127.0;
        steps[row * blocks + block] = step;
        #[unroll]
        for quad in 0..FOURS {
            let bytes = Four::<i32>::cast_from(Vector::floor(values[quad] / Vector::new(step) + Vector::new(0.5)))
                & Vector::new(0xff);
            quads[(row * blocks + block) * FOURS + quad] = bytes[0] | bytes[1] << 8 | bytes[2] << 16 | bytes[3] << 24;
        }
    }
}

struct Product(Tile);

impl KernelMetadata for Product {
    fn id(&self) -> KernelId {
        KernelId::new::<Self>().info(self.0)
    }

    fn address_type(&self) -> StorageType {
        u32::as_type_native_unchecked().storage_type()
    }
}

impl<C: Compiler> CubeTask<C> for Product {
    fn compile(
        &self,
        _: &mut C,
        _: &C::CompilationOptions,
        _: ExecutionMode,
        _: StorageType,
    ) -> Result<CompiledKernel<C>, CompilationError> {
        let Tile { rows, columns, thread_rows, slices, .. } = self.0;
        let source = format!(
            "requires packed_4x8_integer_dot_product;
            const ROWS = {rows}u; const COLUMNS = {columns}u; const THREAD_ROWS = {thread_rows}u;
            const SLICES = {slices}u; const THREADS = {TILE_THREADS}u;\n{}",
            include_str!("packed_dot.wgsl")
        );
        let cube_dim = CubeDim::new_1d(TILE_THREADS as u32);
        Ok(CompiledKernel {
            entrypoint_name: "main".into(),
            debug_name: None,
            source,
            repr: None,
            cube_dim,
            debug_info: None,
        })
    }
}
