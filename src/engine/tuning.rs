//! Which variant of the matrix product a GPU gets: the quickest that is right, by a short timing that is remembered.

use std::collections::BTreeMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

use web_time::Duration;

use super::device::ResolvedDevice;
use super::trial::Trial;
use crate::error::Result;
use crate::kernels::{Inference, LARGE_OUTPUT};

const LEAST_TIME: Duration = Duration::from_millis(10);

/// A passage's worth of rows, and a batch's. A device that needs this long for the first is spared the second.
const ROWS: [usize; 2] = [128, 1024];
const SLOW_SECONDS: f64 = 0.005;

/// The first variant is the most exact, so another must take at most this share of its time.
const CLEAR_GAIN: f64 = 0.9;

/// The names of variants, by release, device and the model's width.
fn choices() -> MutexGuard<'static, BTreeMap<String, String>> {
    static CHOICES: Mutex<BTreeMap<String, String>> = Mutex::new(BTreeMap::new());
    CHOICES.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Takes what an earlier call gave, and gives all the choices so far. Any other text only means another timing.
pub fn remember(json: &str) -> String {
    let mut choices = choices();
    for (key, name) in serde_json::from_str::<BTreeMap<String, String>>(json).unwrap_or_default() {
        choices.entry(key).or_insert(name);
    }
    serde_json::to_string(&*choices).expect("strings are JSON")
}

/// `None` if the device is wrong even with the plainest variant.
pub async fn choose<B: Inference>(
    width: usize,
    found: &ResolvedDevice,
    device: &B::Device,
) -> Result<Option<B::Variant>> {
    #[cfg(not(target_family = "wasm"))]
    let file = dirs::cache_dir().map(|folder| folder.join("definienda").join("kernels.json"));
    #[cfg(not(target_family = "wasm"))]
    remember(&file.as_ref().and_then(|file| std::fs::read_to_string(file).ok()).unwrap_or_default());

    let (key, variants) = (format!("{}, {found}, {width}", env!("CARGO_PKG_VERSION")), B::variants(device));
    let known = choices().get(&key).and_then(|name| variants.iter().find(|own| own.to_string() == *name)).copied();
    let variant = match known {
        Some(variant) => variant,
        None => quickest::<B>(&variants, width, device).await?,
    };
    // A model's probe is too short to compile the shader for large tiles, which has to be right as well.
    let side = LARGE_OUTPUT.isqrt() + 1;
    let is_right = async |variant| Trial::<B>::new(variant, [side, 8, side], device).is_right().await;
    if !is_right(variant).await? {
        return Ok(is_right(variants[0]).await?.then_some(variants[0]));
    }

    choices().insert(key, variant.to_string());
    #[cfg(not(target_family = "wasm"))]
    if let Some(file) = file.filter(|_| known != Some(variant)) {
        // Without a place for it, the next run times them again.
        let _ = file.parent().map(std::fs::create_dir_all);
        let _ = std::fs::write(file, remember(""));
    }
    Ok(Some(variant))
}

async fn quickest<B: Inference>(variants: &[B::Variant], width: usize, device: &B::Device) -> Result<B::Variant> {
    let (mut best, mut sizes) = ((f64::MAX, variants[0]), &ROWS[..]);
    for (index, &variant) in variants.iter().enumerate() {
        // In the product of the times, a gain at either size counts alike.
        let mut cost = 1.0;
        for &rows in sizes {
            let trial = Trial::<B>::new(variant, [rows, width, width], device);
            let seconds = if trial.is_right().await? { trial.seconds(LEAST_TIME).await? } else { f64::INFINITY };
            cost *= if index == 0 { CLEAR_GAIN * seconds } else { seconds };
            if index == 0 && rows == ROWS[0] && seconds > SLOW_SECONDS {
                sizes = &ROWS[..1];
                break;
            }
        }
        best = if cost < best.0 { (cost, variant) } else { best };
    }
    Ok(best.1)
}
