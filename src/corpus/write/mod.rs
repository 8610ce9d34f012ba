//! Passages as files, with one writer for each format. `tag` and `convert` share them.

pub mod brat;
mod earlier;
pub mod glossary;
pub mod html;
pub mod jsonl;
mod room;
mod spans;
mod table;
mod target;
pub mod words;

pub use spans::code_points;
pub use target::Target;
