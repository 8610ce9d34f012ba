//! LaTeX to prose, with a map back to the source.
//!
//! This is no TeX: it knows the common commands, and expands those of an author's own that only substitute. Any other
//! command is taken to print its arguments.

mod acronyms;
mod conditionals;
mod emphasis;
mod files;
mod macros;
mod reader;
mod settings;
mod theorems;
mod tokens;
mod vocabulary;

pub use macros::Macros;
pub(crate) use reader::read;
pub use settings::Settings;
