//! Mesa's software Vulkan driver, made to describe itself as Apple's and AMD's GPUs do.
//!
//! `SUBGROUP_SIZE` and `WORKGROUP_BYTES` say what it claims. Its own subgroups are 8 wide.

#![allow(non_snake_case, clippy::missing_safety_doc)]

use std::ffi::{CStr, c_char, c_int, c_void};
use std::mem::transmute;
use std::sync::OnceLock;

type Pointer = *mut c_void;
type Find = unsafe extern "C" fn(Pointer, *const c_char) -> Pointer;
type Describe = unsafe extern "C" fn(Pointer, *mut Structure);

/// How each structure in a chain begins.
#[repr(C)]
struct Structure {
    kind: u32,
    next: *mut Structure,
    first_fields: [u32; 2],
}

const SUBGROUP_SIZE_CONTROL_PROPERTIES: u32 = 1_000_225_000;

/// Where `limits.maxComputeSharedMemorySize` lies in `VkPhysicalDeviceProperties`.
const SHARED_MEMORY_OFFSET: usize = 296 + 216;

static DESCRIBE: OnceLock<Describe> = OnceLock::new();
static DESCRIBE_CORE: OnceLock<Describe> = OnceLock::new();

unsafe extern "C" {
    fn dlopen(file: *const c_char, flags: c_int) -> Pointer;
    fn dlsym(library: Pointer, name: *const c_char) -> Pointer;
}

fn mesas(name: &CStr) -> Pointer {
    unsafe { dlsym(dlopen(c"libvulkan_lvp.so".as_ptr(), 2), name.as_ptr()) }
}

fn setting(name: &str) -> u32 {
    std::env::var(name).ok().and_then(|value| value.parse().ok()).expect("a setting is a number")
}

unsafe extern "C" fn describe(device: Pointer, properties: *mut Structure) {
    unsafe {
        DESCRIBE.wait()(device, properties);
        limit_memory((&raw mut (*properties).first_fields).cast());
        let mut next = (*properties).next;
        while let Some(structure) = next.as_mut() {
            if structure.kind == SUBGROUP_SIZE_CONTROL_PROPERTIES {
                structure.first_fields = [setting("SUBGROUP_SIZE"); 2];
            }
            next = structure.next;
        }
    }
}

unsafe extern "C" fn describe_core(device: Pointer, properties: *mut Structure) {
    unsafe {
        DESCRIBE_CORE.wait()(device, properties);
        limit_memory(properties.cast());
    }
}

unsafe fn limit_memory(properties: *mut u32) {
    unsafe { properties.byte_add(SHARED_MEMORY_OFFSET).write(setting("WORKGROUP_BYTES")) };
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn vk_icdNegotiateLoaderICDInterfaceVersion(version: *mut u32) -> c_int {
    type Negotiate = unsafe extern "C" fn(*mut u32) -> c_int;
    unsafe { transmute::<Pointer, Negotiate>(mesas(c"vk_icdNegotiateLoaderICDInterfaceVersion"))(version) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn vk_icdGetInstanceProcAddr(instance: Pointer, name: *const c_char) -> Pointer {
    let real = unsafe { transmute::<Pointer, Find>(mesas(c"vk_icdGetInstanceProcAddr"))(instance, name) };
    let (kept, own): (_, Describe) = match unsafe { CStr::from_ptr(name) }.to_bytes() {
        _ if real.is_null() => return real,
        b"vkGetPhysicalDeviceProperties2" | b"vkGetPhysicalDeviceProperties2KHR" => (&DESCRIBE, describe),
        b"vkGetPhysicalDeviceProperties" => (&DESCRIBE_CORE, describe_core),
        _ => return real,
    };
    kept.get_or_init(|| unsafe { transmute::<Pointer, Describe>(real) });
    own as Pointer
}
