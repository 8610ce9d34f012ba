//! How fast WebAssembly multiplies bytes when it has nothing to load: the limit of any matrix product.
//! Natively, `definienda bench` measures the same.

#![cfg(target_family = "wasm")]

use std::arch::wasm32::*;
use std::hint::black_box;

/// Enough sums at once to keep every multiplier busy, and few enough for the registers.
const SUMS: usize = 12;

/// Gives the number of products.
#[unsafe(no_mangle)]
#[target_feature(enable = "relaxed-simd")]
extern "C" fn spin(steps: u32) -> f64 {
    let (mut sums, factor) = black_box(([i8x16_splat(1); SUMS], i8x16_splat(1)));
    for _ in 0..steps {
        for sum in &mut sums {
            *sum = i32x4_relaxed_dot_i8x16_i7x16_add(*sum, factor, *sum);
        }
    }
    black_box(sums);
    f64::from(steps) * (SUMS * size_of::<v128>()) as f64
}
