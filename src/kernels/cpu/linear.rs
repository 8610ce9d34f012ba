//! The matrix product with its bias, and a GELU or a residual.

use super::bytes::Bytes;
use super::format::{Format, Pairs, Quads};
use super::isa::Isa;
use super::math;
use super::product::{self, Right};
use super::strips::Strips;
use super::threads::Region;
use super::view::View;
use crate::kernels::packed::Bits;

#[derive(Clone, Copy)]
pub struct Linear<'a> {
    pub input: View<'a>,
    pub bias: &'a [f32],
    pub residual: Option<&'a [f32]>,
    pub gelu: bool,
}

impl Linear<'_> {
    pub fn with_packed(self, weight: &Strips) -> Vec<f32> {
        match weight.bits {
            Bits::Four if weight.isa.has_bytes() => self.with::<Bytes>(weight.isa, weight),
            Bits::Four if weight.isa.has_quads() => self.with::<Quads>(weight.isa, weight),
            _ => self.with::<Pairs>(weight.isa, weight),
        }
    }

    pub fn with<F: Format>(self, isa: Isa, weight: &impl Right<F>) -> Vec<f32> {
        let Self { input, bias, residual, gelu } = self;
        let mut output = vec![0.0; input.rows * bias.len()];
        product::multiply(
            isa,
            input,
            weight,
            Region::new(&mut output, bias.len()),
            #[inline(always)]
            |values, row, columns| {
                math::add(values, &bias[columns.start..]);
                if let Some(residual) = residual {
                    math::add(values, &residual[row * bias.len() + columns.start..]);
                }
                if gelu {
                    for value in values {
                        *value = math::gelu(*value);
                    }
                }
            },
        );
        output
    }
}
