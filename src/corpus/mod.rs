//! Passages from files, with one reader for each format. See docs/formats.md.

mod binary;
mod brat;
mod columns;
mod conll;
#[cfg(feature = "cli")]
pub mod documents;
mod folder;
mod format;
#[cfg(feature = "cli")]
pub mod harvest;
mod in_prose;
mod input;
mod json;
mod labels;
mod loss;
mod losses;
mod offsets;
mod options;
mod passage;
mod passage_labels;
pub mod pdf;
mod raw;
mod read;
mod separator;
mod standoff;
#[cfg(feature = "cli")]
pub mod stream;
mod table;
mod tags;
mod terms;
pub mod write;

pub use binary::check_signature;
pub use format::Format;
pub use input::STANDARD_INPUT;
pub use json::settle_empty_list;
pub use labels::check_labels;
use loss::Loss;
pub use losses::{Losses, losses};
use options::Wanted;
pub use options::{Goal, Options, Renames};
use passage::Passages;
pub use passage::{PAGE, Passage, field, prose};
pub use raw::read_raw;
pub use read::{read_all, read_labelled, read_predictions, sources};
