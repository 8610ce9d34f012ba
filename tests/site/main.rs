//! `definienda site`, run as its users run it, with the default model.

#![cfg(all(feature = "cli", feature = "default-model"))]

mod config;
mod emphasis;
mod excerpts;
mod files;
mod hidden;
mod links;
mod meanings;
mod notation;
mod ownership;
mod pages;
mod properties;
mod review;
#[path = "../native/scratch.rs"]
mod scratch;
mod sources;
mod support;
mod unlisted;
mod version_1;
