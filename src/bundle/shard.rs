//! Weights in safetensors files.
//!
//! A shard holds bands of rows. The band of matrix `name` from row `r` on is the tensor `name@r` if
//! it is float, and otherwise `name@r.codes`, `name@r.scales` and at 4 bits `name@r.multipliers`.

use safetensors::tensor::TensorView;
use safetensors::{Dtype, SafeTensors};

use super::Stored;
use crate::error::{Error, Result};
use crate::kernels::{BLOCK, Bits, Matrix, Packed};

/// A matrix's name and the first row of the band.
pub type BandName = (String, usize);

/// `columns` gives the width of each matrix that the model has.
pub fn read(bytes: &[u8], columns: impl Fn(&str) -> Option<usize>) -> Result<Vec<(BandName, Stored)>> {
    let file = SafeTensors::deserialize(bytes)
        .map_err(|cause| Error::model(format_args!("not a safetensors file: {cause}")))?;
    let is_part = |name: &&str| name.ends_with(".scales") || name.ends_with(".multipliers");
    let read_band = |key: &str| {
        let band = key.trim_end_matches(".codes");
        let named = band.rsplit_once('@').and_then(|(name, row)| Some((name, row.parse().ok()?, columns(name)?)));
        let (name, row, columns) = named.ok_or_else(|| Error::model("the manifest's model has no such tensor"))?;
        let stored = if band == key {
            Stored::Float(read_floats(&file.tensor(key).map_err(Error::model)?)?)
        } else {
            Stored::Packed(read_packed(&file, band, columns)?)
        };
        Ok(((name.to_owned(), row), stored))
    };
    file.names()
        .into_iter()
        .filter(|name| !is_part(name))
        .map(|key| read_band(key).map_err(|error: Error| error.at(key)))
        .collect()
}

/// Reads a vector or matrix of any float type.
pub fn read_floats(tensor: &TensorView) -> Result<Matrix> {
    let shape = match *tensor.shape() {
        [columns] => [1, columns],
        [rows, columns] => [rows, columns],
        _ => return Err(Error::model(format_args!("the shape {:?} is not that of a matrix", tensor.shape()))),
    };
    let halves = || tensor.data().as_chunks().0.iter().copied();
    let values: Vec<f32> = match tensor.dtype() {
        Dtype::F32 => bytemuck::pod_collect_to_vec(tensor.data()),
        Dtype::F16 => halves().map(|bytes| half::f16::from_le_bytes(bytes).into()).collect(),
        Dtype::BF16 => halves().map(|bytes| half::bf16::from_le_bytes(bytes).into()).collect(),
        other => return Err(Error::model(format_args!("the type {other} is not F32, F16 or BF16"))),
    };
    if !values.iter().all(|value| value.is_finite()) {
        return Err(Error::model("a value is infinite or not a number"));
    }
    Ok(Matrix { shape, values })
}

fn read_packed(file: &SafeTensors, band: &str, columns: usize) -> Result<Packed> {
    let part = |part| file.tensor(&format!("{band}.{part}")).map_err(Error::model);
    let (bits, multipliers) = match part("multipliers") {
        Ok(multipliers) => (Bits::Four, bytemuck::cast_slice::<u8, i8>(multipliers.data()).to_vec()),
        Err(_) => (Bits::Eight, Vec::new()),
    };
    let (codes, scales) = (part("codes")?.data().to_vec(), read_floats(&part("scales")?)?.values);
    let blocks = scales.len() * columns.div_ceil(BLOCK);
    let is_whole = codes.len() == blocks * bits.block_bytes() && (bits == Bits::Eight || multipliers.len() == blocks);
    if !is_whole || !multipliers.iter().all(|multiplier| Packed::MULTIPLIERS.contains(multiplier)) {
        return Err(Error::model(format_args!(
            "the codes, multipliers and scales don't make rows of {columns} values"
        )));
    }
    Ok(Packed { shape: [scales.len(), columns], bits, codes, multipliers, scales })
}

#[cfg(feature = "train")]
pub use writing::{float_view, write};

#[cfg(feature = "train")]
mod writing {
    use std::ops::Range;

    use super::*;

    /// Small, since a browser holds two copies of the shard that it is reading.
    const SHARD_BYTES: usize = 8 << 20;

    pub fn float_view(matrix: &Matrix) -> TensorView<'_> {
        view(Dtype::F32, &matrix.values, matrix.shape[0], 0..matrix.shape[0])
    }

    /// Gives each shard's bytes to `store`.
    pub fn write(weights: Vec<(&String, &Stored)>, mut store: impl FnMut(&[u8]) -> Result<()>) -> Result<()> {
        let mut flush =
            |shard: Vec<(String, TensorView)>| store(&safetensors::serialize(shard, None).map_err(Error::model)?);
        let (mut shard, mut room) = (Vec::new(), SHARD_BYTES);
        for (name, stored) in weights {
            let row_bytes: usize = band(name, stored, 0..1).iter().map(|(_, part)| part.data().len()).sum();
            let (mut row, rows) = (0, stored.shape()[0]);
            while row < rows {
                if room < row_bytes {
                    flush(std::mem::take(&mut shard))?;
                    room = SHARD_BYTES;
                }
                let count = (room / row_bytes).min(rows - row);
                shard.extend(band(name, stored, row..row + count));
                (row, room) = (row + count, room - count * row_bytes);
            }
        }
        flush(shard)
    }

    fn band<'a>(name: &str, stored: &'a Stored, rows: Range<usize>) -> Vec<(String, TensorView<'a>)> {
        let (key, all) = (format!("{name}@{}", rows.start), stored.shape()[0]);
        match stored {
            Stored::Float(matrix) => vec![(key, view(Dtype::F32, &matrix.values, all, rows))],
            Stored::Packed(matrix) => {
                let parts = [
                    ("codes", view(Dtype::U8, &matrix.codes, all, rows.clone())),
                    ("multipliers", view(Dtype::I8, &matrix.multipliers, all, rows.clone())),
                    ("scales", view(Dtype::F32, &matrix.scales, all, rows)),
                ];
                parts
                    .into_iter()
                    .filter(|(_, part)| !part.data().is_empty())
                    .map(|(part, view)| (format!("{key}.{part}"), view))
                    .collect()
            }
        }
    }

    /// Some rows of a matrix that has `all`.
    fn view<T: bytemuck::Pod>(dtype: Dtype, values: &[T], all: usize, rows: Range<usize>) -> TensorView<'_> {
        let width = values.len() / all;
        let bytes = bytemuck::cast_slice(&values[rows.start * width..rows.end * width]);
        TensorView::new(dtype, vec![rows.len(), width], bytes).expect("the bytes were cut to this shape")
    }
}
