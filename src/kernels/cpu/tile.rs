//! The innermost loop of a matrix product: a tile of sums that stays in registers.

use super::format::Format;
use super::isa::Kernel;
use super::lanes::Lanes;

/// The columns of a product that are finished together.
pub const PANEL: usize = 64;

pub const TALLEST_TILE: usize = if cfg!(target_family = "wasm") { 4 } else { 6 };

pub type Sums<L, const ROWS: usize, const VECTORS: usize> = [[L; VECTORS]; ROWS];

/// Adds to a tile the products of each row's units with the columns'. A closure would not be
/// compiled for the caller's instruction set.
macro_rules! steps {
    ($add_products:ident, $sums:ident, |$row:ident| $left:expr, $right:ident, $units:expr) => {
        for unit in 0..L::steps($units) {
            let right = $right[unit];
            for $row in 0..ROWS {
                let left = L::splat($left[unit]);
                for vector in 0..VECTORS {
                    $sums[$row][vector] = $sums[$row][vector].$add_products(left, right[vector]);
                }
            }
        }
    };
}
pub(super) use steps;

/// The product of some rows with one strip.
pub struct Tile<'a, F: Format> {
    pub rows: usize,
    /// Laid out `[chunk][row]`.
    pub left: &'a [F::Chunk],
    /// Laid out `[unit][column]`.
    pub strip: &'a [u32],
    /// Its rows are a [`PANEL`] apart.
    pub sums: &'a mut [f32],
}

impl<F: Format> Kernel for Tile<'_, F> {
    #[inline(always)]
    unsafe fn run<L: Lanes, const VECTORS: usize>(self) {
        let Self { rows, left, strip, sums } = self;
        let strip = vectors(strip);
        // SAFETY: the processor has the instructions of `L`, as this method requires.
        unsafe {
            match rows {
                1 => in_registers::<F, L, 1, VECTORS>(left, strip, sums),
                2 => in_registers::<F, L, 2, VECTORS>(left, strip, sums),
                3 => in_registers::<F, L, 3, VECTORS>(left, strip, sums),
                4 if TALLEST_TILE > 4 => in_registers::<F, L, 4, VECTORS>(left, strip, sums),
                5 if TALLEST_TILE > 5 => in_registers::<F, L, 5, VECTORS>(left, strip, sums),
                _ => in_registers::<F, L, TALLEST_TILE, VECTORS>(left, strip, sums),
            }
        }
    }
}

/// A strip's units as registers.
#[inline(always)]
pub fn vectors<L: Lanes, const VECTORS: usize>(strip: &[u32]) -> &[[L; VECTORS]] {
    // SAFETY: any bits are valid lanes, as implementing `Lanes` promises.
    let (unaligned, strip, _) = unsafe { strip.align_to() };
    assert!(unaligned.is_empty());
    strip
}

/// # Safety
/// The processor must have the instructions of `L`.
#[inline(always)]
unsafe fn in_registers<F: Format, L: Lanes, const ROWS: usize, const VECTORS: usize>(
    left: &[F::Chunk],
    strip: &[[L; VECTORS]],
    out: &mut [f32],
) {
    // SAFETY: the processor has the instructions of `L`, as this function requires. A store writes
    // `L::COUNT` lanes, to a slice of just that many floats.
    unsafe {
        let mut sums = [[L::splat(0); VECTORS]; ROWS];
        for (left, right) in left.as_chunks().0.iter().zip(strip.chunks_exact(F::RIGHT_UNITS)) {
            F::accumulate(&mut sums, left, right);
        }
        for row in 0..ROWS {
            for vector in 0..VECTORS {
                let target = &mut out[row * PANEL + vector * L::COUNT..][..L::COUNT];
                target.as_mut_ptr().cast::<L>().write_unaligned(F::to_floats(sums[row][vector]));
            }
        }
    }
}
