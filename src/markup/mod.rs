//! HTML, LaTeX and Markdown to prose, with a map back to the source.
//!
//! Nothing here serializes a page. Every character of the prose knows its bytes in the source, so
//! markup can be put around a phrase while the rest stays as it was.

mod css;
#[cfg(feature = "cli")]
pub mod document;
mod excerpt;
mod font;
mod formula;
mod fragment;
#[cfg(feature = "cli")]
pub mod latex;
mod machine_text;
#[cfg(feature = "cli")]
mod mapped;
#[cfg(feature = "cli")]
mod markdown;
mod passage;
mod prose;
mod roles;
mod tree;
mod visibility;
mod wrap;

pub use css::{Media, StyleSheet};
pub use excerpt::Excerpt;
pub use formula::Typesetter;
pub use fragment::Fragment;
pub use machine_text::MachineText;
pub use passage::{Inset, InsetKind, Passage};
pub use prose::{Prose, primary_language};
pub use roles::{Role, Roles};
pub use tree::{Node, NodeId, Tree};
