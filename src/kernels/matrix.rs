//! Float values on the host.

use burn::prelude::*;
use burn::tensor::TensorPrimitive;

use crate::error::{Error, Result};

/// A row-major matrix. A vector is a matrix of one row.
#[derive(Clone, Debug, PartialEq)]
pub struct Matrix {
    pub shape: [usize; 2],
    pub values: Vec<f32>,
}

impl Matrix {
    #[cfg(not(target_family = "wasm"))]
    pub fn zeros(shape: [usize; 2]) -> Self {
        Self { shape, values: vec![0.0; shape[0] * shape[1]] }
    }

    pub fn rows(&self) -> impl Iterator<Item = &[f32]> {
        self.values.chunks_exact(self.shape[1])
    }

    pub fn into_tensor<B: Backend>(self, device: &B::Device) -> Tensor<B, 2> {
        let data = TensorData::new(self.values, self.shape);
        Tensor::from_primitive(TensorPrimitive::Float(B::float_from_data(data, device)))
    }

    /// Waits for a tensor's values without blocking, which a browser forbids.
    pub async fn read<B: Backend>(tensor: Tensor<B, 2>) -> Result<Self> {
        let (shape, _device) = (tensor.dims(), tensor.device());
        let data = B::float_into_data(tensor.into_primitive().tensor()).await;
        #[cfg(all(any(feature = "wgpu", feature = "cuda"), not(target_family = "wasm")))]
        let data = super::faults::checked::<B, _>(data, &_device);
        let data = data.map_err(Error::device)?;
        Ok(Self { shape, values: data.into_vec().map_err(Error::device)? })
    }
}
