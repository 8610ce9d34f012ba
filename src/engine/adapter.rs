//! Finding wgpu's adapter, without trusting Vulkan's loader to survive its own settings.

use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::sync::{LazyLock, OnceLock};
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use burn_wgpu::graphics::{AutoGraphicsApi, GraphicsApi};

use crate::kernels::faults;

/// A faulty file in one of these can crash the loader, or hang it.
const DRIVER_LISTS: [&str; 3] = ["VK_DRIVER_FILES", "VK_ICD_FILENAMES", "VK_ADD_DRIVER_FILES"];

/// Tells a copy of the command to look for an adapter, and do nothing else.
const TRIAL: &str = "DEFINIENDA_ADAPTER_TRIAL";
const TRIAL_LIMIT: Duration = Duration::from_secs(10);

/// The library has none, as it can't know what its host program would do if it were started again.
static COMMAND: OnceLock<PathBuf> = OnceLock::new();

/// The command calls this first. It tells whether this process was only a trial, which is now over.
#[cfg(feature = "cli")]
pub fn was_trial() -> bool {
    crate::kernels::quiet_headless_drivers();
    if env::var_os(TRIAL).is_some() {
        // That it returns at all is the answer.
        let _ = request();
        return true;
    }
    if let Ok(command) = env::current_exe() {
        COMMAND.get_or_init(|| command);
    }
    false
}

/// The adapter that cubecl will pick.
pub fn find() -> Result<wgpu::AdapterInfo, String> {
    static FATAL_LIST: LazyLock<Option<&str>> = LazyLock::new(|| {
        let mut lists = DRIVER_LISTS.into_iter().filter(|name| env::var_os(name).is_some()).peekable();
        let &first = lists.peek()?;
        match COMMAND.get().and_then(survives_trial) {
            Some(survives) => (!survives).then_some(first),
            None => lists.find(|list| names_fatal_file(list)),
        }
    });
    match *FATAL_LIST {
        Some(list) => Err(format!("Vulkan crashes or hangs with the drivers that {list} names")),
        None => request(),
    }
}

/// `None` if the trial could not be made.
fn survives_trial(command: &PathBuf) -> Option<bool> {
    let mut trial = Command::new(command);
    trial.env(TRIAL, "1").stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    let (mut trial, start) = (trial.spawn().ok()?, Instant::now());
    while trial.try_wait().ok()?.is_none() {
        if start.elapsed() > TRIAL_LIMIT {
            trial.kill().ok()?;
        }
        thread::sleep(Duration::from_millis(2));
    }
    Some(trial.wait().ok()?.success())
}

/// Without a trial, only the faults that are known can be told: a library that is no path, or is the loader itself.
fn names_fatal_file(list: &str) -> bool {
    let library = |file: PathBuf| {
        let manifest: serde_json::Value = serde_json::from_slice(&fs::read(file).ok()?).ok()?;
        manifest.pointer("/ICD/library_path").cloned()
    };
    let files = env::var_os(list).unwrap_or_default();
    env::split_paths(&files)
        .filter_map(library)
        .any(|path| path.as_str().is_none_or(|path| path.ends_with("libvulkan.so.1")))
}

fn request() -> Result<wgpu::AdapterInfo, String> {
    let backend = AutoGraphicsApi::backend();
    let options =
        wgpu::RequestAdapterOptions { power_preference: wgpu::PowerPreference::HighPerformance, ..Default::default() };
    let found = faults::caught(|| {
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor {
            backends: backend.into(),
            ..wgpu::InstanceDescriptor::new_without_display_handle()
        });
        pollster::block_on(instance.request_adapter(&options)).map(|adapter| adapter.get_info())
    });
    found?.map_err(|_| format!("no {backend} adapter was found; is the GPU's driver installed?"))
}
