//! Whether CUDA will work. CubeCL compiles kernels as they are needed, and panics if it lacks the means.

use cudarc::driver::{self, CudaContext, DriverError};
use cudarc::nvrtc;

/// The driver must have every function of this version, for which cudarc is built.
const OLDEST_DRIVER: [i32; 2] = [12, 2];

pub struct CudaGpu {
    pub name: String,
    /// The compute capability, as in 90 for 9.0.
    pub capability: i32,
}

/// The GPU with this index, or why it can't be used.
pub fn find(index: usize) -> Result<CudaGpu, String> {
    // SAFETY: these only open NVIDIA's libraries, as any use of CUDA does.
    let (has_driver, has_compiler) = unsafe { (driver::sys::is_culib_present(), nvrtc::sys::is_culib_present()) };
    let has_headers =
        cubecl::cuda::install::cuda_path().is_some_and(|path| path.join("include/cuda_runtime.h").exists());
    match (has_driver, has_compiler, has_headers) {
        (false, _, _) => Err("the NVIDIA driver's library, libcuda, was not found"),
        (_, false, _) => Err("the CUDA toolkit's compiler library, libnvrtc, was not found"),
        (_, _, false) => {
            Err("the CUDA toolkit's headers were not found; set CUDA_PATH to the folder that has include/")
        }
        _ => Ok(()),
    }?;

    let failed = |cause: DriverError| format!("the NVIDIA driver reports {:?}", cause.0);
    let (driver, (compiler, capabilities)) = (driver_version().map_err(failed)?, compiler());
    let [driver_name, compiler_name] = [driver, compiler].map(|[major, minor]| format!("{major}.{minor}"));
    // Kernels are loaded as PTX, which a driver reads only up to its own version.
    if driver < compiler.max(OLDEST_DRIVER) {
        return Err(format!(
            "the NVIDIA driver is for CUDA {driver_name}, and libnvrtc is {compiler_name}; \
             the driver must be at least as new as that, and as {}.{}",
            OLDEST_DRIVER[0], OLDEST_DRIVER[1]
        ));
    }
    let count = CudaContext::device_count().map_err(failed)? as usize;
    if index >= count {
        return Err(format!("the NVIDIA driver sees {count} GPUs"));
    }
    let context = CudaContext::new(index).map_err(failed)?;
    let (name, (major, minor)) = (context.name().map_err(failed)?, context.compute_capability().map_err(failed)?);
    let capability = 10 * major + minor;
    if !capabilities.contains(&capability) {
        return Err(format!(
            "libnvrtc {compiler_name} can't compile for the {name}'s compute capability {major}.{minor}"
        ));
    }
    Ok(CudaGpu { name, capability })
}

fn driver_version() -> Result<[i32; 2], DriverError> {
    let mut version = 0;
    // SAFETY: the call writes one integer.
    unsafe { driver::sys::cuDriverGetVersion(&mut version) }.result()?;
    Ok([version / 1000, version % 1000 / 10])
}

/// NVRTC's version, and the compute capabilities that it knows. These calls fail only on a null pointer.
fn compiler() -> ([i32; 2], Vec<i32>) {
    let (mut major, mut minor, mut count) = (0, 0, 0);
    // SAFETY: the first two calls write one integer to each pointer, and the last as many as the second gave.
    unsafe {
        nvrtc::sys::nvrtcVersion(&mut major, &mut minor);
        nvrtc::sys::nvrtcGetNumSupportedArchs(&mut count);
        let mut capabilities = vec![0; count as usize];
        nvrtc::sys::nvrtcGetSupportedArchs(capabilities.as_mut_ptr());
        ([major, minor], capabilities)
    }
}
