//! prose.wasm, and with the feature `readers`, readers.wasm. pkg/src/worker/wasm.d.ts declares the same in TypeScript.
//!
//! The model is in another worker, so a job says which texts it needs read, and is then told what was found. All that
//! goes in or out is JSON, and counts in UTF-16 units. pkg/src/prose.ts has its types.

#![cfg(target_family = "wasm")]

#[cfg(feature = "readers")]
mod article;
mod json;
mod model;
mod page;
#[cfg(feature = "readers")]
mod paper;
mod source;
