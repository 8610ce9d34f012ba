//! Documents, and what a reader is shown of them. Nothing here knows of tensors, so it builds in seconds.
//!
//! Nothing here serializes a page either. Every character of the prose knows its bytes in the source, so
//! markup can be put around a phrase while the rest stays as it was.

#![forbid(unsafe_code)]

pub mod inline;
pub mod labels;
pub mod paragraphs;
pub mod slices;
pub mod spelling;
pub mod text;
pub mod unicode;
pub mod utf16;

// A model's runtimes for the browser need none of the rest, and so are not built again when it changes.
#[cfg(any(not(target_family = "wasm"), feature = "browser"))]
pub mod abbreviations;
#[cfg(any(not(target_family = "wasm"), feature = "browser"))]
pub mod document;
#[cfg(any(not(target_family = "wasm"), feature = "browser"))]
mod error;
#[cfg(any(not(target_family = "wasm"), feature = "browser"))]
pub mod export;
#[cfg(any(not(target_family = "wasm"), feature = "browser"))]
pub mod formulas;
#[cfg(any(not(target_family = "wasm"), feature = "browser"))]
pub mod glossary;
#[cfg(any(not(target_family = "wasm"), feature = "browser"))]
pub mod machine_text;
#[cfg(any(not(target_family = "wasm"), feature = "browser"))]
mod mapped;
#[cfg(any(not(target_family = "wasm"), feature = "browser"))]
pub mod read;
#[cfg(any(not(target_family = "wasm"), feature = "browser"))]
pub mod sentences;
#[cfg(any(not(target_family = "wasm"), feature = "browser"))]
pub mod spreadsheet;
#[cfg(any(not(target_family = "wasm"), feature = "browser"))]
pub mod symbols;
#[cfg(any(not(target_family = "wasm"), feature = "browser"))]
pub mod tagging;
#[cfg(any(not(target_family = "wasm"), feature = "browser"))]
pub mod terms;
#[cfg(any(not(target_family = "wasm"), feature = "browser"))]
pub mod word_rules;

#[cfg(any(not(target_family = "wasm"), feature = "browser"))]
pub use error::Error;
