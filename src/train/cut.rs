//! Making a smaller encoder of a base.

use crate::bundle::{Bundle, Stored};
use crate::kernels::Matrix;

/// Keeps the `width` units of each feed-forward block whose weights in and out are largest.
pub fn narrow_feed_forward(model: &mut Bundle, width: usize) {
    for layer in 0..model.spec.encoder.layers {
        let names = ["intermediate.dense.weight", "intermediate.dense.bias", "output.dense.weight"]
            .map(|part| format!("encoder.layer.{layer}.{part}"));
        let [inward, bias, outward] = names.each_ref().map(|name| model.weights[name].clone().into_floats());
        let strengths = Vec::from_iter(inward.rows().enumerate().map(|(unit, weights)| {
            let out: f32 = outward.rows().map(|row| row[unit].powi(2)).sum();
            out * weights.iter().map(|weight| weight.powi(2)).sum::<f32>()
        }));
        let mut units = Vec::from_iter(0..strengths.len());
        units.sort_by(|&one, &other| strengths[other].total_cmp(&strengths[one]));
        units.truncate(width);

        let columns = |matrix: &Matrix| Matrix {
            shape: [matrix.shape[0], width],
            values: matrix.rows().flat_map(|row| units.iter().map(|&unit| row[unit])).collect(),
        };
        let rows = Vec::from_iter(inward.rows());
        let values = units.iter().flat_map(|&unit| rows[unit]).copied().collect();
        let narrowed = [Matrix { shape: [width, inward.shape[1]], values }, columns(&bias), columns(&outward)];
        model.weights.extend(names.into_iter().zip(narrowed.map(Stored::Float)));
    }
    model.spec.encoder.intermediate_size = width;
}
