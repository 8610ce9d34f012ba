//! x86-64. With `VNNI`, a dot product and its sum are one instruction.

use std::arch::x86_64::*;

use super::Lanes;

#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Avx512<const VNNI: bool>(__m512i);

// SAFETY: it is a transparent integer vector.
unsafe impl<const VNNI: bool> Lanes for Avx512<VNNI> {
    #[inline(always)]
    unsafe fn splat(unit: u32) -> Self {
        Self(_mm512_set1_epi32(unit as i32))
    }

    #[inline(always)]
    unsafe fn add_float_products(self, a: Self, b: Self) -> Self {
        let (a, b) = (_mm512_castsi512_ps(a.0), _mm512_castsi512_ps(b.0));
        Self(_mm512_castps_si512(_mm512_fmadd_ps(a, b, _mm512_castsi512_ps(self.0))))
    }

    #[inline(always)]
    unsafe fn add_pair_products(self, a: Self, b: Self) -> Self {
        Self(match VNNI {
            true => _mm512_dpwssd_epi32(self.0, a.0, b.0),
            false => _mm512_add_epi32(self.0, _mm512_madd_epi16(a.0, b.0)),
        })
    }

    #[inline(always)]
    unsafe fn add_quad_products(self, signed: Self, small: Self) -> Self {
        Self(match VNNI {
            true => _mm512_dpbusd_epi32(self.0, small.0, signed.0),
            false => _mm512_add_epi16(self.0, _mm512_maddubs_epi16(small.0, signed.0)),
        })
    }

    #[inline(always)]
    unsafe fn add_byte_products(self, signed: Self, biased: Self) -> Self {
        if VNNI {
            return self.add_quad_products(signed, biased);
        }
        // For tests alone. Any two of these products may overflow 16 bits, so each is taken by itself.
        let even = _mm512_set1_epi16(0xff);
        let halves = [_mm512_and_si512(biased.0, even), _mm512_andnot_si512(even, biased.0)];
        let ones = Self(_mm512_set1_epi16(1));
        let sum = self.add_pair_products(Self(_mm512_maddubs_epi16(halves[0], signed.0)), ones);
        sum.add_pair_products(Self(_mm512_maddubs_epi16(halves[1], signed.0)), ones)
    }

    #[inline(always)]
    unsafe fn times(self, multipliers: Self) -> Self {
        Self(_mm512_madd_epi16(self.0, if VNNI { _mm512_srli_epi32::<16>(multipliers.0) } else { multipliers.0 }))
    }

    #[inline(always)]
    unsafe fn to_floats(self) -> Self {
        Self(_mm512_castps_si512(_mm512_cvtepi32_ps(self.0)))
    }
}

#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Avx2<const VNNI: bool>(__m256i);

// SAFETY: it is a transparent integer vector.
unsafe impl<const VNNI: bool> Lanes for Avx2<VNNI> {
    #[inline(always)]
    unsafe fn splat(unit: u32) -> Self {
        Self(_mm256_set1_epi32(unit as i32))
    }

    #[inline(always)]
    unsafe fn add_float_products(self, a: Self, b: Self) -> Self {
        let (a, b) = (_mm256_castsi256_ps(a.0), _mm256_castsi256_ps(b.0));
        Self(_mm256_castps_si256(_mm256_fmadd_ps(a, b, _mm256_castsi256_ps(self.0))))
    }

    #[inline(always)]
    unsafe fn add_pair_products(self, a: Self, b: Self) -> Self {
        Self(match VNNI {
            true => _mm256_dpwssd_avx_epi32(self.0, a.0, b.0),
            false => in_register(_mm256_add_epi32(self.0, _mm256_madd_epi16(a.0, b.0))),
        })
    }

    #[inline(always)]
    unsafe fn add_quad_products(self, signed: Self, small: Self) -> Self {
        Self(match VNNI {
            true => _mm256_dpbusd_avx_epi32(self.0, small.0, signed.0),
            false => in_register(_mm256_add_epi16(self.0, _mm256_maddubs_epi16(small.0, signed.0))),
        })
    }

    #[inline(always)]
    unsafe fn add_byte_products(self, signed: Self, biased: Self) -> Self {
        if VNNI {
            return self.add_quad_products(signed, biased);
        }
        // For tests alone. Any two of these products may overflow 16 bits, so each is taken by itself.
        let even = _mm256_set1_epi16(0xff);
        let halves = [_mm256_and_si256(biased.0, even), _mm256_andnot_si256(even, biased.0)];
        let ones = Self(_mm256_set1_epi16(1));
        let sum = self.add_pair_products(Self(_mm256_maddubs_epi16(halves[0], signed.0)), ones);
        sum.add_pair_products(Self(_mm256_maddubs_epi16(halves[1], signed.0)), ones)
    }

    #[inline(always)]
    unsafe fn times(self, multipliers: Self) -> Self {
        Self(_mm256_madd_epi16(self.0, if VNNI { _mm256_srli_epi32::<16>(multipliers.0) } else { multipliers.0 }))
    }

    #[inline(always)]
    unsafe fn to_floats(self) -> Self {
        Self(_mm256_castps_si256(_mm256_cvtepi32_ps(self.0)))
    }
}

/// Left to itself, the compiler takes the bytes out of their register one at a time.
#[inline(always)]
pub fn sum_of(bytes: [i8; 32]) -> i32 {
    // SAFETY: every x86-64 processor has SSE2.
    unsafe {
        let halves: [__m128i; 2] = bytemuck::cast(bytes);
        let [low, high] =
            halves.map(|half| _mm_sad_epu8(_mm_xor_si128(half, _mm_set1_epi8(-128)), _mm_setzero_si128()));
        let sums = _mm_add_epi32(low, high);
        _mm_cvtsi128_si32(_mm_add_epi32(sums, _mm_srli_si128::<8>(sums))) - 32 * 128
    }
}

/// No instruction. It keeps the compiler from regrouping a tile's additions, for which there are too few registers.
#[inline]
#[target_feature(enable = "avx")]
unsafe fn in_register(mut value: __m256i) -> __m256i {
    std::arch::asm!("/* {} */", inout(ymm_reg) value, options(nomem, nostack, preserves_flags));
    value
}
