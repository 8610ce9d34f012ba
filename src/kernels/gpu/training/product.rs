//! A matrix product that fits every GPU: it takes 9 kB of workgroup memory, where WebGPU promises 16.
//!
//! burn's own sizes its tiles by the width of a subgroup, and asks for more than Apple's and AMD's GPUs have.

use burn::tensor::DType;
use burn_cubecl::CubeRuntime;
use burn_cubecl::kernel::cast;
use cubecl::prelude::*;

use crate::kernels::gpu::{Buffer, Four};

/// A workgroup is a square of threads with this side, and goes through the depth in steps of as many.
const SIDE: usize = 16;

/// A thread has 4 × 4 sums.
const TILE: usize = 4 * SIDE;

/// One more than needed, so that the threads that fill a column write to different banks.
const PITCH: usize = SIDE + 1;

/// A whole matrix, or its transpose.
#[derive(Clone)]
pub struct Operand<R: CubeRuntime> {
    pub stored: Buffer<R>,
    pub is_transposed: bool,
}

impl<R: CubeRuntime> Operand<R> {
    pub fn new(matrix: Buffer<R>, precision: DType) -> Self {
        Self { stored: Buffer { tensor: cast(matrix.tensor, precision), ..matrix }, is_transposed: false }
    }

    pub fn transposed(&self) -> Self {
        Self { stored: self.stored.clone(), is_transposed: !self.is_transposed }
    }

    pub fn shape(&self) -> [usize; 2] {
        let Buffer { rows, columns, .. } = self.stored;
        if self.is_transposed { [columns, rows] } else { [rows, columns] }
    }

    pub fn times(&self, other: &Self) -> Buffer<R> {
        #[cfg(feature = "cuda")]
        if let Some(output) = super::tensor_cores::product(self, other) {
            return output;
        }
        let ([rows, depth], [_, columns]) = (self.shape(), other.shape());
        let output = self.stored.empty(rows, columns);
        let [left, right] = [self, other].map(|operand| operand.stored.in_floats());
        let [left, right] = [(&left, self), (&right, other)].map(|(floats, operand)| match operand.is_transposed {
            true => View::whole(floats).transposed(),
            false => View::whole(floats),
        });
        multiply([left, right, View::whole(&output)], [rows, depth, columns].map(Extent::Fixed), None, 1.0);
        output
    }
}

/// Where a matrix lies in a buffer, for each head of each sequence.
pub struct View<'a, R: CubeRuntime> {
    pub buffer: &'a Buffer<R>,
    pub start: usize,
    /// The steps from row to row, and from column to column.
    pub strides: [usize; 2],
    /// How far on it lies for each token before the sequence.
    pub per_token: usize,
    pub per_head: usize,
}

impl<'a, R: CubeRuntime> View<'a, R> {
    fn whole(buffer: &'a Buffer<R>) -> Self {
        Self { buffer, start: 0, strides: [buffer.columns, 1], per_token: 0, per_head: 0 }
    }

    pub fn transposed(self) -> Self {
        Self { strides: [self.strides[1], self.strides[0]], ..self }
    }

    fn layout(&self) -> LayoutLaunch<R> {
        LayoutLaunch::new(self.start, self.strides[0], self.strides[1], self.per_token, self.per_head)
    }
}

#[derive(Clone, Copy)]
pub enum Extent {
    Fixed(usize),
    /// The length of the sequence.
    Length,
}

/// The products that one launch takes: one for each head of each sequence.
#[derive(Clone)]
pub struct Heads<R: CubeRuntime> {
    /// A row with the start and end of each sequence.
    pub ranges: Buffer<R>,
    pub longest: usize,
    pub count: usize,
}

/// Writes `scale · left · right` to the third view. The extents are the rows, the depth and the columns.
pub fn multiply<R: CubeRuntime>(views: [View<R>; 3], extents: [Extent; 3], heads: Option<&Heads<R>>, scale: f32) {
    let [left, right, output] = views;
    let right = right.transposed();
    let [rows, depth, columns] = extents.map(|extent| if let Extent::Fixed(size) = extent { size } else { 0 });
    let (sequences, count, longest) = heads.map_or((1, 1, 0), |heads| (heads.ranges.rows, heads.count, heads.longest));
    let tiles = |size: usize| if size == 0 { longest } else { size }.div_ceil(TILE) as u32;
    // SAFETY: each view lies within its buffer for these extents, and the kernel reads and writes within them.
    unsafe {
        times::launch_unchecked(
            &output.buffer.tensor.client,
            CubeCount::Static(tiles(columns), tiles(rows), (sequences * count) as u32),
            CubeDim::new_2d(SIDE as u32, SIDE as u32),
            left.buffer.argument(),
            right.buffer.argument(),
            output.buffer.argument(),
            output.buffer.or_unused(heads.map(|heads| heads.ranges.clone())).argument(),
            left.layout(),
            right.layout(),
            output.layout(),
            SizesLaunch::new(rows, depth, columns, count, heads.is_some().into()),
            scale,
        );
    }
}

#[derive(CubeLaunch, CubeType)]
struct Layout {
    start: usize,
    down: usize,
    across: usize,
    per_token: usize,
    per_head: usize,
}

/// An extent of 0 stands for the sequence's length.
#[derive(CubeLaunch, CubeType)]
struct Sizes {
    rows: usize,
    depth: usize,
    columns: usize,
    heads: usize,
    has_ranges: u32,
}

/// `right` is given transposed, so that both factors are read alike.
#[cube(launch_unchecked)]
#[expect(clippy::too_many_arguments)]
fn times(
    left: &Array<f32>,
    right: &Array<f32>,
    output: &mut Array<f32>,
    ranges: &Array<u32>,
    in_left: &Layout,
    in_right: &Layout,
    in_output: &Layout,
    sizes: &Sizes,
    scale: f32,
) {
    let sequence = CUBE_POS_Z as usize / sizes.heads;
    let head = CUBE_POS_Z as usize % sizes.heads;
    let token = (ranges[2 * sequence] * sizes.has_ranges) as usize;
    let length = ranges[2 * sequence + 1] as usize - token;
    let rows = select(sizes.rows == 0, length, sizes.rows);
    let depth = select(sizes.depth == 0, length, sizes.depth);
    let columns = select(sizes.columns == 0, length, sizes.columns);
    let top = CUBE_POS_Y as usize * TILE;
    let leftmost = CUBE_POS_X as usize * TILE;

    let mut left_tile = SharedMemory::<Four<f32>>::new(SIDE * PITCH);
    let mut right_tile = SharedMemory::<Four<f32>>::new(SIDE * PITCH);
    let mut sums = Array::<Four<f32>>::new(4usize);
    #[unroll]
    for row in 0..4usize {
        sums[row] = Vector::new(0.0);
    }
    if top < rows && leftmost < columns {
        for step in 0..depth.div_ceil(SIDE) {
            fill(&mut left_tile, left, in_left, origin(in_left, token, head), top, rows, step * SIDE, depth);
            fill(
                &mut right_tile,
                right,
                in_right,
                origin(in_right, token, head),
                leftmost,
                columns,
                step * SIDE,
                depth,
            );
            sync_cube();
            #[unroll]
            for inner in 0..SIDE {
                let down = left_tile[inner * PITCH + UNIT_POS_Y as usize];
                let across = right_tile[inner * PITCH + UNIT_POS_X as usize];
                #[unroll]
                for row in 0..4usize {
                    sums[row] = fma(Vector::new(down[row]), across, sums[row]);
                }
            }
            sync_cube();
        }
    }
    let start = origin(in_output, token, head);
    #[unroll]
    for down in 0..4usize {
        let four = sums[down];
        #[unroll]
        for across in 0..4usize {
            let row = top + 4 * UNIT_POS_Y as usize + down;
            let column = leftmost + 4 * UNIT_POS_X as usize + across;
            if row < rows && column < columns {
                output[start + row * in_output.down + column * in_output.across] = scale * four[across];
            }
        }
    }
}

#[cube]
fn origin(layout: &Layout, token: usize, head: usize) -> usize {
    layout.start + token * layout.per_token + head * layout.per_head
}

/// Copies a tile, with zeros past the matrix's edges. Neighbouring threads read neighbouring values.
#[cube]
#[expect(clippy::too_many_arguments)]
fn fill(
    tile: &mut SharedMemory<Four<f32>>,
    values: &Array<f32>,
    layout: &Layout,
    start: usize,
    top: usize,
    rows: usize,
    leftmost: usize,
    columns: usize,
) {
    let is_row_major = layout.across == 1;
    let inner = select(is_row_major, UNIT_POS_X, UNIT_POS_Y) as usize;
    let outer = select(is_row_major, UNIT_POS_Y, UNIT_POS_X) as usize;
    let column = leftmost + inner;
    let mut four = Four::<f32>::empty();
    #[unroll]
    for down in 0..4usize {
        let row = top + 4 * outer + down;
        let value = values[start + row.min(rows - 1) * layout.down + column.min(columns - 1) * layout.across];
        four[down] = select(row < rows && column < columns, value, 0.0);
    }
    tile[inner * PITCH + outer] = four;
}
