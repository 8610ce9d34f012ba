//! A device that is there to be used, and the backend that goes with it.

use std::fmt;

#[derive(Clone, Debug)]
pub enum ResolvedDevice {
    Cpu,
    #[cfg(feature = "wgpu")]
    Wgpu {
        adapter: String,
    },
    #[cfg(feature = "cuda")]
    Cuda {
        index: usize,
        name: String,
        has_bf16: bool,
    },
}

/// Evaluates an expression with a type bound to a device's backend, and a name to burn's device.
macro_rules! with_backend {
    ($found:expr, |$backend:ident, $device:ident| $body:expr) => {
        match $found {
            $crate::engine::device::ResolvedDevice::Cpu => {
                type $backend = burn::backend::Flex;
                let $device = &burn_flex::FlexDevice;
                $body
            }
            #[cfg(feature = "wgpu")]
            $crate::engine::device::ResolvedDevice::Wgpu { .. } => {
                type $backend = burn_wgpu::Wgpu;
                let $device = &burn_wgpu::WgpuDevice::DefaultDevice;
                $body
            }
            #[cfg(feature = "cuda")]
            $crate::engine::device::ResolvedDevice::Cuda { index, .. } => {
                type $backend = burn::backend::Cuda;
                let $device = &burn::backend::cuda::CudaDevice::new(*index);
                $body
            }
        }
    };
}
pub(crate) use with_backend;

impl ResolvedDevice {
    /// The browser's GPU. The page has made sure that there is one, or this would panic.
    #[cfg(all(target_family = "wasm", feature = "wgpu"))]
    pub async fn webgpu() -> Self {
        let setup =
            burn_wgpu::init_setup_async::<burn_wgpu::graphics::WebGpu>(&Default::default(), Default::default()).await;
        Self::Wgpu { adapter: setup.adapter.get_info().name }
    }

    pub fn is_cpu(&self) -> bool {
        matches!(self, Self::Cpu)
    }

    /// Only NVIDIA's GPUs gain from it.
    #[cfg(feature = "train")]
    pub fn has_bf16(&self) -> bool {
        match self {
            #[cfg(feature = "cuda")]
            Self::Cuda { has_bf16, .. } => *has_bf16,
            _ => false,
        }
    }

    pub fn is_cuda(&self) -> bool {
        match self {
            #[cfg(feature = "cuda")]
            Self::Cuda { .. } => true,
            _ => false,
        }
    }
}

impl fmt::Display for ResolvedDevice {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Cpu => write!(formatter, "cpu"),
            #[cfg(feature = "wgpu")]
            Self::Wgpu { adapter } => write!(formatter, "wgpu ({adapter})"),
            #[cfg(feature = "cuda")]
            Self::Cuda { index, name, .. } => write!(formatter, "cuda:{index} ({name})"),
        }
    }
}
