//! A stand-in for NVIDIA's libcuda. It keeps memory on the host and runs no kernel, so with the real
//! NVRTC beside it every kernel is compiled, and every result is wrong.
//!
//! `DRIVER_VERSION`, `CAPABILITY` and `MEMORY_MB` say what it claims to be.

#![allow(non_snake_case, clippy::missing_safety_doc)]

use std::alloc::{Layout, alloc_zeroed};
use std::ffi::c_int;
use std::ptr;

const OUT_OF_MEMORY: c_int = 2;

fn setting(name: &str, usual: usize) -> usize {
    std::env::var(name).map_or(usual, |value| value.parse().expect("a setting is a number"))
}

fn attribute(which: c_int) -> c_int {
    match which {
        1..=4 => 1024,
        5..=7 => 65_535,
        10 => 32,
        16 => 132,
        75 => setting("CAPABILITY", 90) as c_int / 10,
        76 => setting("CAPABILITY", 90) as c_int % 10,
        97 if setting("CAPABILITY", 90) == 90 => 232_448,
        97 => 65_536,
        _ => 1,
    }
}

/// Nothing is freed. Pages that are never touched cost nothing.
fn allocate(bytes: usize) -> *mut u8 {
    unsafe { alloc_zeroed(Layout::array::<u128>(bytes / 16 + 1).expect("it fits in memory")) }
}

/// Each function writes a value to its first argument.
macro_rules! answer {
    ($($name:ident($($argument:ident: $kind:ty),*) -> $result:ty = $value:expr;)*) => {$(
        #[unsafe(no_mangle)]
        pub unsafe extern "C" fn $name(result: *mut $result $(, $argument: $kind)*) -> c_int {
            unsafe { result.write($value) };
            0
        }
    )*};
}

macro_rules! succeed {
    ($($name:ident)*) => {$(
        #[unsafe(no_mangle)]
        pub extern "C" fn $name() -> c_int {
            0
        }
    )*};
}

answer! {
    cuDriverGetVersion() -> c_int = setting("DRIVER_VERSION", 13_000) as c_int;
    cuDeviceGetCount() -> c_int = 1;
    cuDeviceGet() -> c_int = 0;
    cuDeviceGetName() -> [u8; 9] = *b"Stand-in\0";
    cuDeviceGetAttribute(which: c_int) -> c_int = attribute(which);
    cuDeviceTotalMem_v2() -> usize = 4 << 30;
    cuDevicePrimaryCtxRetain() -> usize = 1;
    cuCtxGetCurrent() -> usize = 1;
    cuStreamCreate() -> usize = 1;
    cuEventCreate() -> usize = 1;
    cuModuleLoadData() -> usize = 1;
    cuModuleGetFunction() -> usize = 1;
    cuMemAllocHost_v2(bytes: usize) -> *mut u8 = allocate(bytes);
}

succeed! {
    cuInit cuCtxSetCurrent cuDevicePrimaryCtxRelease_v2 cuEventRecord cuEventSynchronize cuEventDestroy_v2
    cuStreamWaitEvent cuFuncSetAttribute cuLaunchKernel cuTensorMapEncodeTiled cuMemFreeAsync cuMemFree_v2
    cuMemFreeHost cuMemcpy2DAsync_v2
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn cuGetErrorString(_: c_int, text: *mut *const u8) -> c_int {
    unsafe { text.write(c"out of memory".as_ptr().cast()) };
    0
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn cuMemAlloc_v2(address: *mut *mut u8, bytes: usize) -> c_int {
    if bytes > setting("MEMORY_MB", 4096) << 20 {
        return OUT_OF_MEMORY;
    }
    unsafe { address.write(allocate(bytes)) };
    0
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn cuMemAllocAsync(address: *mut *mut u8, bytes: usize) -> c_int {
    unsafe { cuMemAlloc_v2(address, bytes) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn cuMemcpyHtoDAsync_v2(to: *mut u8, from: *const u8, bytes: usize) -> c_int {
    unsafe { ptr::copy(from, to, bytes) };
    0
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn cuMemcpyDtoHAsync_v2(to: *mut u8, from: *const u8, bytes: usize) -> c_int {
    unsafe { cuMemcpyHtoDAsync_v2(to, from, bytes) }
}
