//! What is known of a page.

use std::collections::HashSet;

use definienda_prose::glossary::Definition;
use definienda_prose::symbols::Notation;

use super::addresses::LinkStyle;
use super::folder::Entry;
use super::hydration::Hydration;
use super::quotes::Match;
use super::urls;

/// The largest page, in bytes. Its tree can take fifty times as much.
pub const PAGE_LIMIT: usize = 12 << 20;

/// A longer address is not kept, in bytes.
pub const ADDRESS_LIMIT: usize = 500;

/// What is kept of a page between the two passes.
pub struct Page {
    pub entry: Entry,
    /// From the site's root.
    pub url: String,
    pub title: String,
    /// If the title has a formula.
    pub title_html: Option<String>,
    /// As the page writes it.
    pub next: Option<String>,
    /// As the page writes it.
    pub canonical: Option<String>,
    /// A few of its links to other pages.
    pub own_links: Vec<String>,
    pub link_style: LinkStyle,
    pub edition: usize,
    /// The folder whose meanings of terms it prefers.
    pub part: String,
    /// Pages have the same chain when next links put them in order.
    pub chain: usize,
    pub hydration: Hydration,
    /// Whether an earlier run marked it.
    pub has_marks: bool,
    /// Those of its ids that could clash with a term's or a symbol's.
    pub ids: HashSet<String>,
    /// Every candidate, at any score.
    pub definitions: Vec<Definition>,
    pub notation: Notation,
    /// The index of each definition whose heading is a link, and that link.
    pub teasers: Vec<(usize, String)>,
    /// Its sentences that the configuration may be quoting, until the best of all pages are known.
    pub matches: Vec<Match>,
    /// Of its file, which must not change between the passes.
    pub digest: [u8; 32],
}

impl Page {
    pub fn symbol_id(&self, index: usize) -> String {
        let mut id = format!("symbol-{}", index + 1);
        while self.ids.contains(&id) {
            id.push('_');
        }
        id
    }

    pub fn route(&self) -> &str {
        urls::route(&self.entry.name)
    }
}
