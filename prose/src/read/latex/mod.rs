//! LaTeX to prose, with a map back to the source.
//!
//! This is no TeX: it knows the common commands, and expands those of an author's own that only substitute. Any other
//! command is taken to print its arguments.

mod acronyms;
mod blocks;
mod conditionals;
mod emphasis;
mod files;
mod macros;
mod paragraph;
mod reader;
mod theorems;
mod tokens;
mod vocabulary;

pub use blocks::{Project, blocks, blocks_of_project};
pub use files::{IncludedFile, MissingFile};
pub use macros::Macros;
pub use paragraph::{Environment, Paragraph};
pub use reader::read;
pub(crate) use theorems::role_of_title;
