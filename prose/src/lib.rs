//! Documents, and what a reader is shown of them. Nothing here knows of tensors, so it builds in seconds.
//!
//! Nothing here serializes a page either. Every character of the prose knows its bytes in the source, so
//! markup can be put around a phrase while the rest stays as it was.

#![forbid(unsafe_code)]

pub mod document;
mod error;
pub mod formulas;
pub mod glossary;
pub mod inline;
pub mod machine_text;
mod mapped;
pub mod paragraphs;
pub mod read;
pub mod sentences;
pub mod slices;
pub mod spelling;
pub mod tagging;
pub mod terms;
pub mod text;
pub mod utf16;
pub mod word_rules;

pub use error::Error;
