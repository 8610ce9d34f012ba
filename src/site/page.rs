//! What is known of a page.

use std::collections::HashSet;
use std::ops::Range;

use definienda_prose::glossary::Excerpt;
use definienda_prose::read::html::{Fragment, NodeId};

use super::folder::Entry;

/// The largest page, in bytes. Its tree can take fifty times as much.
pub const PAGE_LIMIT: usize = 12 << 20;

/// What is kept of a page between the two passes.
pub struct Page {
    pub entry: Entry,
    /// From the site's root.
    pub url: String,
    pub title: String,
    /// As the page writes it.
    pub next: Option<String>,
    /// Pages have the same chain when next links put them in order.
    pub chain: usize,
    pub hydrates: bool,
    /// Whether an earlier run marked it.
    pub has_marks: bool,
    /// Those of its ids that could clash with a term's.
    pub ids: HashSet<String>,
    pub definitions: Vec<Definition>,
    /// Of its file, which must not change between the passes.
    pub digest: [u8; 32],
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Origin {
    /// A `<dfn>` that was there.
    Element,
    /// An entry in the site's own glossary.
    Glossary,
    Config,
    Model,
}

pub struct Definition {
    pub name: Fragment,
    pub key: String,
    pub origin: Origin,
    /// Whether the configuration names this place, whatever else found it.
    pub is_added: bool,
    pub passage: usize,
    pub range: Range<usize>,
    pub excerpt: Excerpt,
    /// The id that the author gave it.
    pub id: Option<String>,
    /// That of the author's element.
    pub node: Option<NodeId>,
}
