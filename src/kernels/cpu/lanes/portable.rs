//! Plain Rust, which the compiler vectorizes as it can.

use std::array::from_fn;

use super::Lanes;

pub type Baseline = [u32; 4];

// SAFETY: it is an array of integers.
unsafe impl Lanes for Baseline {
    #[inline(always)]
    unsafe fn splat(unit: u32) -> Self {
        [unit; 4]
    }

    #[inline(always)]
    unsafe fn add_float_products(self, a: Self, b: Self) -> Self {
        let float = f32::from_bits;
        from_fn(|lane| (float(self[lane]) + float(a[lane]) * float(b[lane])).to_bits())
    }

    #[inline(always)]
    unsafe fn add_pair_products(self, a: Self, b: Self) -> Self {
        let [a, b]: [[i16; 8]; 2] = bytemuck::cast([a, b]);
        let product = |half: usize| (i32::from(a[half]) * i32::from(b[half])) as u32;
        from_fn(|lane| self[lane].wrapping_add(product(2 * lane)).wrapping_add(product(2 * lane + 1)))
    }

    #[inline(always)]
    unsafe fn add_quad_products(self, signed: Self, small: Self) -> Self {
        let [a, b]: [[i8; 16]; 2] = bytemuck::cast([signed, small]);
        let product = |byte: usize| (i32::from(a[byte]) * i32::from(b[byte])) as u32;
        from_fn(|lane| (4 * lane..4 * lane + 4).map(product).fold(self[lane], u32::wrapping_add))
    }

    #[inline(always)]
    unsafe fn times(self, multipliers: Self) -> Self {
        from_fn(|lane| (i32::from(self[lane] as i16) * i32::from(multipliers[lane] as i16)) as u32)
    }

    #[inline(always)]
    unsafe fn to_floats(self) -> Self {
        self.map(|lane| (lane as i32 as f32).to_bits())
    }
}
