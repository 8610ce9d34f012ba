//! Multiplications with nothing to load: the limit of any matrix product.

use std::hint::black_box;

use super::isa::{Isa, Kernel};
use super::lanes::Lanes;

/// Enough at once to keep every multiplier busy, and few enough for the registers.
const SUMS: usize = 12;

/// On every thread. Gives the instruction's name, and the count of products.
pub fn spin(isa: Isa, steps: usize) -> (&'static str, f64) {
    let counts = rayon::broadcast(|_| {
        let mut products = 0;
        isa.with_lanes(Spin { has_quads: isa.has_quads(), steps, products: &mut products });
        products as f64
    });
    (if isa.has_quads() { "8-bit integers" } else { "16-bit integers" }, counts.iter().sum())
}

struct Spin<'a> {
    has_quads: bool,
    steps: usize,
    products: &'a mut usize,
}

impl Kernel for Spin<'_> {
    #[inline(always)]
    unsafe fn run<L: Lanes, const VECTORS: usize>(self) {
        // SAFETY: the processor has the instructions of `L`, as this method requires.
        unsafe {
            let (mut sums, factor) = black_box(([L::splat(1); SUMS], L::splat(1)));
            // Each product is of the last sum, or the compiler would take it only once.
            macro_rules! repeat {
                ($add_products:ident) => {
                    for _ in 0..self.steps {
                        for sum in &mut sums {
                            *sum = sum.$add_products(*sum, factor);
                        }
                    }
                };
            }
            if self.has_quads {
                repeat!(add_quad_products)
            } else {
                repeat!(add_pair_products)
            }
            black_box(sums.map(|sum| sum));
        }
        *self.products = self.steps * SUMS * L::COUNT * if self.has_quads { 4 } else { 2 };
    }
}
