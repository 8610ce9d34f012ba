//! The `definienda` command and the Rust API, as their users meet them.

mod bench;
mod calibrate;
mod checkout;
mod classify;
mod convert;
mod corpora;
#[cfg(feature = "default-model")]
mod default_model;
mod devices;
mod documents;
#[cfg(all(target_os = "linux", any(feature = "wgpu", feature = "cuda")))]
mod drivers;
mod emphasis;
mod eval;
mod experiments;
mod export;
mod faults;
#[cfg(feature = "default-model")]
mod gate;
mod glossary;
mod harvest;
mod hub;
mod hugging_face;
mod keyphrases;
mod learning;
mod library;
mod model_files;
mod outputs;
mod paragraphs;
mod pdf;
mod quantize;
#[cfg(unix)]
mod rebuild;
mod relate;
mod resume;
mod scratch;
mod side_heads;
mod support;
mod tag;
mod train;
mod version_1;
