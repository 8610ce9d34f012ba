//! Reading one page, and deciding whether it is marked at all.

use std::collections::HashSet;
use std::fmt;

use sha2::{Digest, Sha256};

use super::config::Config;
use super::definitions::Definition;
use super::folder::{Entry, Folder};
use super::{marks, urls};
use crate::document::line_ends;
use crate::error::{Error, Result};
use crate::markup::{Prose, Role, Roles, Tree};

/// The largest page, in bytes. Its tree can take fifty times as much.
const PAGE_LIMIT: usize = 12 << 20;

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
    /// Those of its ids that could clash with a term's.
    pub ids: HashSet<String>,
    pub definitions: Vec<Definition>,
    digest: [u8; 32],
}

/// Why a page stays as it is.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Skip {
    Unreadable,
    Excluded,
    PrintAll,
    OtherLanguage,
    NoAddress,
    NoProse,
}

impl fmt::Display for Skip {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Unreadable => "unreadable",
            Self::Excluded => "excluded",
            Self::PrintAll => "the whole site for printing",
            Self::OtherLanguage => "in another language",
            Self::NoAddress => "an error page, or with <base>",
            Self::NoProse => "no prose",
        })
    }
}

pub struct Refusal {
    pub skip: Skip,
    pub warning: Option<String>,
}

pub struct PageReader<'a> {
    pub roles: &'a Roles,
    pub config: &'a Config,
}

impl PageReader<'_> {
    /// Fails only if the file can't be read at all.
    pub fn read(&self, entry: &Entry, folder: &Folder) -> Result<Result<(Page, Prose), Refusal>> {
        let bytes = folder.read(entry, PAGE_LIMIT)?;
        let digest = Sha256::digest(&bytes).into();
        let prose = match self.parse(bytes) {
            Ok(prose) => prose,
            Err(error) => {
                let warning = Some(format!("{}: {error}; the page stays as it is", folder.source(entry).display()));
                return Ok(Err(Refusal { skip: Skip::Unreadable, warning }));
            }
        };
        if let Some(skip) = self.reason_to_skip(entry, &prose) {
            return Ok(Err(Refusal { skip, warning: None }));
        }
        let tree = &prose.tree;
        let ids = tree.elements().filter_map(|(_, node)| node.attribute("id").or_else(|| node.attribute("name")));
        let page = Page {
            entry: entry.clone(),
            url: urls::encode(&entry.name),
            title: self.title(&prose).unwrap_or_else(|| entry.name.clone()),
            next: tree.first(|node| node.is(Role::NextLink)).and_then(|id| Some(tree[id].attribute("href")?.into())),
            chain: 0,
            hydrates: tree.first(|node| node.is(Role::Hydration)).is_some(),
            ids: ids.filter(|id| id.starts_with("term")).map(String::from).collect(),
            definitions: Vec::new(),
            digest,
        };
        Ok(Ok((page, prose)))
    }

    pub fn reread(&self, page: &Page, folder: &Folder) -> Result<Prose> {
        let bytes = folder.read(&page.entry, PAGE_LIMIT)?;
        let is_same = Sha256::digest(&bytes)[..] == page.digest;
        let prose = if is_same { self.parse(bytes) } else { Err(Error::input("the page changed during this run")) };
        prose.map_err(|error| error.at(folder.source(&page.entry).display()))
    }

    /// The page as it was before any earlier run.
    fn parse(&self, bytes: Vec<u8>) -> Result<Prose> {
        if bytes.len() > PAGE_LIMIT {
            return Err(Error::input(format_args!("larger than the limit of {} MiB", PAGE_LIMIT >> 20)));
        }
        let not_utf8 = |before: &[u8]| Error::input("not UTF-8").at(format_args!("line {}", 1 + line_ends(before)));
        let source = String::from_utf8(bytes)
            .map_err(|fault| not_utf8(&fault.as_bytes()[..fault.utf8_error().valid_up_to()]))?;
        // UTF-16 can pass for UTF-8, and markup in the one would ruin a page in the other.
        if let Some((before, _)) = source.split_once('\0') {
            return Err(not_utf8(before.as_bytes()));
        }
        let mut tree = Tree::parse(source, self.roles)?;
        if let Some(original) = marks::remove(&tree) {
            drop(tree);
            tree = Tree::parse(original, self.roles)?;
        }
        Ok(Prose::read(tree, self.roles, &self.config.language))
    }

    fn reason_to_skip(&self, entry: &Entry, Prose { tree, passages }: &Prose) -> Option<Skip> {
        let route = urls::route(&entry.name);
        // A chapter about printing has its place among the others.
        let is_chapter = tree.first(|node| node.is(Role::NextLink) || node.is(Role::PreviousLink)).is_some();
        let is_print_all = route.split('/').any(|part| ["_print", "print_page"].contains(&part))
            || route.rsplit('/').next() == Some("print") && !is_chapter;
        let is_foreign = |name: &str| {
            let element = tree.first(|node| node.name == name);
            element.is_some_and(|id| tree[id].is_foreign(&self.config.language))
        };
        // Relative links on these lead astray.
        let has_base = tree.first(|node| node.name == "base" && node.attribute("href").is_some()).is_some();
        let reasons = [
            (is_print_all, Skip::PrintAll),
            (is_foreign("html") || is_foreign("body"), Skip::OtherLanguage),
            (has_base || route == "404", Skip::NoAddress),
            (passages.is_empty(), Skip::NoProse),
        ];
        reasons.into_iter().find_map(|(applies, skip)| applies.then_some(skip))
    }

    /// The first heading, which unlike `<title>` does not repeat the site's name.
    fn title(&self, prose: &Prose) -> Option<String> {
        let heading = prose.passages.iter().position(|passage| passage.is_heading);
        let heading = heading.map(|index| prose.phrase(index, &prose.passages[index].whole(), &self.config.typesetter));
        let element = || Some(prose.tree.text(prose.tree.first(|node| node.name == "title")?).trim().to_owned());
        heading.map(|heading| heading.text).or_else(element).filter(|title| !title.is_empty())
    }
}
