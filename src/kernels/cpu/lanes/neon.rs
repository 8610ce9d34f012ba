//! 64-bit Arm with the dot product extension.

use std::arch::aarch64::*;
use std::arch::asm;

use super::Lanes;

#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Neon(int32x4_t);

// SAFETY: it is a transparent integer vector.
unsafe impl Lanes for Neon {
    #[inline(always)]
    unsafe fn splat(unit: u32) -> Self {
        Self(vdupq_n_s32(unit as i32))
    }

    #[inline(always)]
    unsafe fn add_float_products(self, a: Self, b: Self) -> Self {
        let (a, b) = (vreinterpretq_f32_s32(a.0), vreinterpretq_f32_s32(b.0));
        Self(vreinterpretq_s32_f32(vfmaq_f32(vreinterpretq_f32_s32(self.0), a, b)))
    }

    #[inline(always)]
    unsafe fn add_pair_products(self, a: Self, b: Self) -> Self {
        let firsts = vmlal_s16(self.0, vmovn_s32(a.0), vmovn_s32(b.0));
        Self(vmlal_s16(firsts, vshrn_n_s32::<16>(a.0), vshrn_n_s32::<16>(b.0)))
    }

    #[inline(always)]
    unsafe fn add_quad_products(self, signed: Self, small: Self) -> Self {
        Self(dot(self.0, signed.0, small.0))
    }

    #[inline(always)]
    unsafe fn add_byte_products(self, signed: Self, biased: Self) -> Self {
        self.add_quad_products(signed, biased)
    }

    #[inline(always)]
    unsafe fn times(self, multipliers: Self) -> Self {
        Self(vmull_s16(vmovn_s32(self.0), vmovn_s32(multipliers.0)))
    }

    #[inline(always)]
    unsafe fn to_floats(self) -> Self {
        Self(vreinterpretq_s32_f32(vcvtq_f32_s32(self.0)))
    }
}

/// `vdotq_s32`, which stable Rust lacks.
#[inline]
#[target_feature(enable = "dotprod")]
unsafe fn dot(mut sums: int32x4_t, a: int32x4_t, b: int32x4_t) -> int32x4_t {
    asm!("sdot {:v}.4s, {:v}.16b, {:v}.16b", inout(vreg) sums, in(vreg) a, in(vreg) b, options(pure, nomem, nostack));
    sums
}
