//! Keeps a GPU's failures from passing unseen.
//!
//! cubecl works on a thread of its own. Where that panics, as it does when memory runs out, it drops
//! the task and goes on, and a later read gives whatever the buffer held.

use std::any::TypeId;
use std::panic::{self, AssertUnwindSafe};
use std::sync::{Once, OnceLock};
use std::thread;

use burn::backend::Flex;
use burn::tensor::backend::{Backend, ExecutionError};

/// It is never cleared, since nothing tells which buffers were left unwritten.
static FIRST: OnceLock<String> = OnceLock::new();

/// The crates whose panics are a device's faults, and not a bug to be shown with its source line.
const DRIVERS: [&str; 6] = ["cubecl-", "cubek-", "cudarc-", "wgpu-", "naga-", "ash-"];

/// From now on, the first such panic is kept, and none is printed.
fn watch() {
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let earlier = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            let is_on_device = thread::current().name().is_some_and(|name| name.starts_with("DSD-"));
            let file = panic.location().map_or("", |location| location.file());
            if is_on_device || DRIVERS.iter().any(|name| file.contains(name)) {
                FIRST.get_or_init(|| brief(panic.payload_as_str().unwrap_or("the driver failed")));
            } else {
                earlier(panic);
            }
        }));
    });
}

/// What was read from a device, unless something failed there before. wgpu reports a kernel that
/// could not be launched only to a sync.
pub fn checked<B: Backend, T>(read: Result<T, ExecutionError>, device: &B::Device) -> Result<T, String> {
    let is_gpu = TypeId::of::<B>() != TypeId::of::<Flex>();
    let read = read.and_then(|read| B::sync(device).map(|()| read)).map_err(|error| brief(&error.to_string()));
    FIRST.get().filter(|_| is_gpu).cloned().map_or(read, Err)
}

/// Runs work on a GPU, and gives the cause if that panics for a fault of the device.
pub fn caught<T>(work: impl FnOnce() -> T) -> Result<T, String> {
    watch();
    panic::catch_unwind(AssertUnwindSafe(work))
        .map_err(|panic| FIRST.get().cloned().unwrap_or_else(|| panic::resume_unwind(panic)))
}

/// The first cause, on one line. cubecl's errors hold one for each launch that failed, with the kernel's whole source.
fn brief(error: &str) -> String {
    const PREAMBLES: [&str; 3] = ["on an `Err` value:", "[Launch(", "[Io("];
    const APPENDICES: [&str; 4] = ["[Source]", "Backtrace", "No backtrace", "backtrace"];

    let cause = PREAMBLES.iter().fold(error, |text, end| text.split_once(end).map_or(text, |(_, rest)| rest));
    let cause = APPENDICES.iter().fold(cause, |text, start| text.split_once(start).map_or(text, |(first, _)| first));
    Vec::from_iter(cause.split_whitespace().take(60)).join(" ").trim_end_matches('.').to_owned()
}
