//! The handful of vector instructions that a matrix product needs, for each instruction set.

// Every method body is an intrinsic or two, under the contract of `Lanes`.
#![allow(unsafe_op_in_unsafe_fn)]

#[cfg(target_arch = "aarch64")]
mod neon;
#[cfg(not(target_family = "wasm"))]
mod portable;
#[cfg(target_family = "wasm")]
mod wasm;
#[cfg(target_arch = "x86_64")]
mod x86;

#[cfg(target_arch = "aarch64")]
pub use neon::Neon;
#[cfg(not(target_family = "wasm"))]
pub use portable::Baseline;
#[cfg(target_family = "wasm")]
pub use wasm::*;
#[cfg(target_arch = "x86_64")]
pub use x86::{Avx2, Avx512, sum_of};

#[cfg(not(any(target_arch = "x86_64", target_family = "wasm")))]
#[inline(always)]
pub fn sum_of(bytes: [i8; 32]) -> i32 {
    bytes.into_iter().map(i32::from).sum()
}

/// A register of 32-bit lanes.
///
/// # Safety
/// An implementation is `COUNT` lanes with no padding, and any bits are a valid value of it.
/// Its unsafe methods may only be called on a processor that has its instructions.
pub unsafe trait Lanes: Copy {
    const COUNT: usize = size_of::<Self>() / 4;

    /// `count`, as the length of the innermost loop.
    #[inline(always)]
    fn steps(count: usize) -> usize {
        count
    }

    unsafe fn splat(unit: u32) -> Self;

    /// `self + a × b`, in floats.
    unsafe fn add_float_products(self, a: Self, b: Self) -> Self;

    /// Adds to each integer lane the dot product of the pairs of 16-bit integers in `a` and `b`.
    unsafe fn add_pair_products(self, a: Self, b: Self) -> Self;

    /// Adds to each lane the dot product of four `signed` bytes with four from 0 to 15.
    ///
    /// Some processors sum a lane whole and some in two halves. Either way it is 16 bits that
    /// count: a sum starts in the lane's low half, and only [`Self::times`] can read it.
    unsafe fn add_quad_products(self, signed: Self, small: Self) -> Self;

    /// Adds to each integer lane the dot product of four `signed` bytes with four that have `Isa::byte_bias` added.
    /// Only where `Isa::has_bytes` is this one instruction.
    #[inline(always)]
    unsafe fn add_byte_products(self, _signed: Self, _biased: Self) -> Self {
        unreachable!("these lanes multiply only quads")
    }

    /// Each sum of quad products times a multiplier, which is in both halves of its lane.
    unsafe fn times(self, multipliers: Self) -> Self;

    /// Converts integer lanes to floats.
    unsafe fn to_floats(self) -> Self;
}
