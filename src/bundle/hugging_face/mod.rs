//! Checkpoints as transformers saves them, in and out.

mod added_tokens;
mod config;
#[cfg(feature = "cli")]
mod export;
mod import;
mod names;
mod tags;
mod tensors;
mod tokenizer;

use std::fs;
use std::path::Path;

use serde::de::DeserializeOwned;

use crate::error::{Error, Result};
#[cfg(feature = "hub")]
pub use config::ConfigFile;
#[cfg(feature = "cli")]
pub use export::is_taken;
pub use import::import;

pub const CONFIG: &str = "config.json";
pub const WEIGHTS: &str = "model.safetensors";
pub const PICKLED_WEIGHTS: &str = "pytorch_model.bin";
pub const VOCABULARY: &str = "vocab.txt";
pub const TOKENIZER: &str = "tokenizer.json";
pub const TOKENIZER_CONFIG: &str = "tokenizer_config.json";
pub const ADDED_TOKENS: &str = "added_tokens.json";
pub const SPECIAL_TOKENS: &str = "special_tokens_map.json";
/// Our own addition, as transformers has no CRF.
pub const CRF: &str = "crf.safetensors";

/// Which of two files to read: the first, unless only the second is there.
fn either(folder: &Path, names: [&'static str; 2]) -> Result<&'static str> {
    let [first, second] = names;
    let missing = || Error::model(format_args!("there is neither {first} nor {second}")).at(folder.display());
    names.into_iter().find(|name| folder.join(name).exists()).ok_or_else(missing)
}

fn read_text(path: &Path) -> Result<String> {
    let text = fs::read_to_string(path).map_err(|cause| Error::model(cause).at(path.display()))?;
    Ok(text.trim_start_matches('\u{feff}').to_owned())
}

fn read_json<T: DeserializeOwned>(path: &Path) -> Result<T> {
    serde_json::from_str(&read_text(path)?).map_err(|cause| Error::model(cause).at(path.display()))
}
