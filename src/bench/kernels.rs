//! A device's limit, and each variant of the matrix product beside it.

use std::time::Duration;

use pollster::block_on;
use serde::Serialize;

use crate::bundle::Spec;
use crate::engine::device::{ResolvedDevice, with_backend};
use crate::engine::trial::{Trial, time_at_least};
use crate::engine::variant;
use crate::error::Result;
use crate::kernels::{Inference, Matrix};

const LEAST_TIME: Duration = Duration::from_millis(100);

/// A passage's worth of tokens, and a batch's.
const ROWS: [usize; 2] = [128, 2048];

#[derive(Serialize)]
pub struct Peak {
    pub instruction: &'static str,
    pub products_per_second: f64,
}

#[derive(Serialize)]
pub struct Product {
    pub variant: String,
    /// Whether tagging takes it.
    pub is_chosen: bool,
    pub tokens: usize,
    pub is_right: bool,
    pub products_per_second: f64,
    pub share_of_peak: f64,
}

pub fn peak(device: &ResolvedDevice) -> Result<Peak> {
    with_backend!(device, |B, device| {
        let spin = async |steps| {
            let spin = B::spin(steps, device);
            Matrix::read(spin.result).await.map(|_| (spin.instruction, spin.products))
        };
        block_on(spin(1))?;
        let ((instruction, products), seconds) = block_on(time_at_least(2 * LEAST_TIME, spin))?;
        Ok(Peak { instruction, products_per_second: products / seconds })
    })
}

/// At the width of the model.
pub fn products(spec: &Spec, found: &ResolvedDevice, peak: &Peak, is_slow: bool) -> Result<Vec<Product>> {
    let (width, mut products) = (spec.encoder.hidden_size, Vec::new());
    with_backend!(found, |B, device| {
        let chosen = block_on(variant::<B>(spec, found, device))?;
        for own in B::variants(device) {
            for &tokens in &ROWS[..if is_slow { 1 } else { ROWS.len() }] {
                let trial = Trial::<B>::new(own, [tokens, width, width], device);
                let is_right = block_on(trial.is_right())?;
                let products_per_second = (tokens * width * width) as f64 / block_on(trial.seconds(LEAST_TIME))?;
                let (variant, share_of_peak) = (own.to_string(), products_per_second / peak.products_per_second);
                products.push(Product {
                    variant,
                    is_chosen: Some(own) == chosen,
                    tokens,
                    is_right,
                    products_per_second,
                    share_of_peak,
                });
            }
        }
    });
    Ok(products)
}
