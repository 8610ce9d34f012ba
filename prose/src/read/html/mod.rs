//! A page as a tree, and the passages that a reader sees in it.

mod block_role;
mod blocks;
mod content;
mod css;
mod font;
pub(crate) mod formula;
mod fragment;
mod passage;
mod prose;
mod roles;
mod tree;
mod typesetter;
mod visibility;
mod wrap;

pub use blocks::blocks;
pub use css::{Media, StyleSheet};
pub use fragment::Fragment;
pub(crate) use passage::GAP;
pub use passage::{Inset, InsetKind, Passage};
pub use prose::{Prose, primary_language};
pub use roles::{Role, Roles};
pub use tree::{Node, NodeId, Tree};
pub use typesetter::Typesetter;
