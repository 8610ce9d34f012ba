//! A page as a tree, and the passages that a reader sees in it.

mod alphabets;
mod block_role;
mod blocks;
mod content;
mod css;
mod font;
pub(crate) mod formula;
mod fragment;
mod marks;
mod mathml;
mod mirror;
mod page_text;
mod paragraphs;
mod roles;
mod script_input;
mod text_block;
mod tree;
mod typesetter;
mod visibility;
mod wrap;

pub use blocks::{blocks, page};
pub use css::{Media, StyleSheet};
pub use fragment::Fragment;
pub use mirror::{Mirror, MirroredNode};
pub use page_text::{PageText, primary_language};
pub(crate) use paragraphs::Source;
pub use roles::{Role, Roles};
pub(crate) use text_block::GAP;
pub use text_block::{Inset, InsetKind, TextBlock};
pub use tree::{Node, NodeId, Tree};
pub use typesetter::Typesetter;
pub use visibility::Style;
