//! Finds the terms that a scientific text defines.
//!
//! ```
//! use definienda::{Model, Options};
//!
//! # #[cfg(feature = "default-model")] {
//! let model = Model::load("default", Options::default())?;
//! let spans = model.tag("A graph is called bipartite if it has no odd cycle.")?;
//! assert_eq!(spans[0].text, "bipartite");
//! # }
//! # Ok::<(), definienda::Error>(())
//! ```

#![warn(missing_docs, clippy::undocumented_unsafe_blocks)]
#![deny(unsafe_code)]

#[cfg(feature = "cli")]
mod bench;
mod bundle;
#[cfg(feature = "train")]
mod calibrate;
#[cfg(feature = "cli")]
mod cli;
#[cfg(feature = "train")]
mod corpus;
mod document;
mod engine;
mod error;
#[cfg(feature = "train")]
mod evaluate;
#[cfg(any(feature = "hub", feature = "site", feature = "train"))]
mod files;
#[cfg(fuzzing)]
pub mod fuzz;
mod infer;
#[allow(unsafe_code)]
mod kernels;
#[cfg(feature = "train")]
mod metrics;
mod model;
mod profile;
#[cfg(feature = "train")]
mod report;
#[cfg(feature = "site")]
mod site;
mod text;
#[cfg(feature = "train")]
mod train;
#[cfg(target_family = "wasm")]
mod web;

/// The binary's entry point, which is no part of the library's interface.
#[cfg(feature = "cli")]
#[doc(hidden)]
pub use cli::main as __main;
#[cfg(not(target_family = "wasm"))]
pub use definienda_prose::{document::Syntax, glossary::Kind};
pub use document::{Keyphrase, Label, Relation, Span};
pub use error::{Error, ErrorKind};
#[cfg(not(target_family = "wasm"))]
pub use {
    document::GlossaryEntry,
    engine::native::Device,
    infer::{Model, Options},
};
