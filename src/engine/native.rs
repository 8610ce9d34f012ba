//! Looks for devices outside the browser. cubecl panics on a missing one, so it is never asked.

use std::fmt;
use std::str::FromStr;

use super::device::ResolvedDevice;
use crate::error::{Error, Result};

/// Where a model runs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Device {
    /// CUDA if it is there, else a hardware GPU through wgpu, else the CPU.
    #[default]
    Auto,
    /// All of the processor's cores.
    Cpu,
    /// A GPU through Vulkan or Metal. A software adapter is accepted.
    Wgpu,
    /// The NVIDIA GPU with this index.
    Cuda(usize),
}

impl Device {
    pub(crate) fn find(self) -> Result<ResolvedDevice> {
        let found = match self {
            Self::Auto => cuda(0).or_else(|_| wgpu(false)).or(Ok(ResolvedDevice::Cpu)),
            Self::Cpu => Ok(ResolvedDevice::Cpu),
            Self::Wgpu => wgpu(true),
            Self::Cuda(index) => cuda(index),
        };
        found.map_err(|cause| Error::device(format_args!("{self} is not available: {cause}")))
    }
}

impl ResolvedDevice {
    /// Runs work that uses the device. Any failure of that, even a panic in its driver, is an error that names it.
    pub fn guard<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        #[cfg(any(feature = "wgpu", feature = "cuda"))]
        if !self.is_cpu() {
            let done = crate::kernels::faults::caught(work).unwrap_or_else(|cause| Err(Error::device(cause)));
            return done.map_err(|error| match error.kind() {
                crate::ErrorKind::Device => error.at(format_args!("{self} failed")),
                _ => error,
            });
        }
        work()
    }
}

#[cfg(feature = "wgpu")]
fn wgpu(accept_software: bool) -> Result<ResolvedDevice, String> {
    let adapter = super::adapter::find()?;
    if adapter.device_type == wgpu::DeviceType::Cpu && !accept_software {
        return Err(format!("{} is a software adapter", adapter.name));
    }
    Ok(ResolvedDevice::Wgpu { adapter: adapter.name })
}

#[cfg(feature = "cuda")]
fn cuda(index: usize) -> Result<ResolvedDevice, String> {
    use crate::kernels::{cuda, faults};

    let cuda::CudaGpu { name, capability } = faults::caught(|| cuda::find(index))??;
    // cubecl offers bf16 on every GPU, but it compiles only from Ampere on.
    Ok(ResolvedDevice::Cuda { index, name, has_bf16: capability >= 80 })
}

#[cfg(not(feature = "wgpu"))]
fn wgpu(_: bool) -> Result<ResolvedDevice, String> {
    Err("this build lacks the `wgpu` feature".into())
}

#[cfg(not(feature = "cuda"))]
fn cuda(_: usize) -> Result<ResolvedDevice, String> {
    Err("this build lacks the `cuda` feature".into())
}

impl FromStr for Device {
    type Err = Error;

    /// Reads `auto`, `cpu`, `wgpu`, `cuda` or `cuda:N`.
    fn from_str(name: &str) -> Result<Self> {
        match name {
            "auto" => Some(Self::Auto),
            "cpu" => Some(Self::Cpu),
            "wgpu" => Some(Self::Wgpu),
            "cuda" => Some(Self::Cuda(0)),
            _ => name.strip_prefix("cuda:").and_then(|index| index.parse().ok()).map(Self::Cuda),
        }
        .ok_or_else(|| Error::usage("a device is auto, cpu, wgpu, cuda or cuda:N"))
    }
}

impl fmt::Display for Device {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Auto => write!(formatter, "auto"),
            Self::Cpu => write!(formatter, "cpu"),
            Self::Wgpu => write!(formatter, "wgpu"),
            Self::Cuda(index) => write!(formatter, "cuda:{index}"),
        }
    }
}
