//! WebAssembly. A browser refuses a module with instructions that it lacks, so relaxed SIMD is a
//! build of its own.

use std::arch::wasm32::*;

use super::Lanes;

/// `WIDE` lanes sum their quad products whole, which is faster if that is one instruction.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Simd128<const WIDE: bool>(v128);

pub type Baseline = Simd128<false>;

/// Whether the wide dot product is one instruction here. Where it is made of narrow ones, as on
/// x86 without VNNI, bytes outside its domain give it away: their sum saturates.
#[cfg(target_feature = "relaxed-simd")]
pub fn has_wide_dot_product() -> bool {
    let [signed, small] = std::hint::black_box([i8x16_splat(127), u8x16_splat(255)]);
    let sum = i32x4_extract_lane::<0>(i32x4_relaxed_dot_i8x16_i7x16_add(signed, small, i32x4_splat(0)));
    sum != 2 * i32::from(i16::MAX)
}

// SAFETY: it is a transparent vector of 128 bits.
unsafe impl<const WIDE: bool> Lanes for Simd128<WIDE> {
    /// Given straight code, LLVM's stack machine backend works out one sum after another, which
    /// keeps more values alive than there are registers. A count that it can't see keeps the steps apart.
    #[inline(always)]
    fn steps(count: usize) -> usize {
        std::hint::black_box(count).min(count)
    }

    #[inline(always)]
    unsafe fn splat(unit: u32) -> Self {
        Self(u32x4_splat(unit))
    }

    #[inline(always)]
    unsafe fn add_float_products(self, a: Self, b: Self) -> Self {
        #[cfg(target_feature = "relaxed-simd")]
        return Self(f32x4_relaxed_madd(a.0, b.0, self.0));
        #[cfg(not(target_feature = "relaxed-simd"))]
        Self(f32x4_add(self.0, f32x4_mul(a.0, b.0)))
    }

    #[inline(always)]
    unsafe fn add_pair_products(self, a: Self, b: Self) -> Self {
        Self(i32x4_add(self.0, i32x4_dot_i16x8(a.0, b.0)))
    }

    #[inline(always)]
    #[cfg(target_feature = "relaxed-simd")]
    unsafe fn add_quad_products(self, signed: Self, small: Self) -> Self {
        Self(match WIDE {
            true => i32x4_relaxed_dot_i8x16_i7x16_add(signed.0, small.0, self.0),
            false => i16x8_add(self.0, i16x8_relaxed_dot_i8x16_i7x16(signed.0, small.0)),
        })
    }

    #[inline(always)]
    #[cfg(not(target_feature = "relaxed-simd"))]
    unsafe fn add_quad_products(self, signed: Self, small: Self) -> Self {
        let even = i16x8_mul(i16x8_shr(i16x8_shl(signed.0, 8), 8), v128_and(small.0, i16x8_splat(0xff)));
        let odd = i16x8_mul(i16x8_shr(signed.0, 8), u16x8_shr(small.0, 8));
        Self(i16x8_add(self.0, i16x8_add(even, odd)))
    }

    #[inline(always)]
    unsafe fn times(self, multipliers: Self) -> Self {
        Self(i32x4_dot_i16x8(self.0, if WIDE { u32x4_shr(multipliers.0, 16) } else { multipliers.0 }))
    }

    #[inline(always)]
    unsafe fn to_floats(self) -> Self {
        Self(f32x4_convert_i32x4(self.0))
    }
}

#[inline(always)]
pub fn sum_of(bytes: [i8; 32]) -> i32 {
    let halves: [v128; 2] = bytemuck::cast(bytes);
    let [low, high] = halves.map(|half| i16x8_extadd_pairwise_i8x16(half));
    let sums: [i32; 4] = bytemuck::cast(i32x4_extadd_pairwise_i16x8(i16x8_add(low, high)));
    sums.into_iter().sum()
}
