//! Reading one page, and deciding whether it is marked at all.

use std::cell::RefCell;
use std::collections::HashSet;
use std::fmt;
use std::path::Path;

use sha2::{Digest, Sha256};

use definienda_prose::read::html::{Fragment, Node, PageText, Role, Roles, Tree};
use definienda_prose::slices::line_ends;

use super::addresses::{self, LinkStyle};
use super::config::Config;
use super::folder::{self, Entry, Folder};
use super::hydration::Hydration;
use super::page::{ADDRESS_LIMIT, PAGE_LIMIT, Page};
use super::styles::Styles;
use super::unlisted::{self, Signs};
use super::{marks, order, urls};
use crate::error::{Error, Result};

/// The longest title, in bytes. Each of a page's definitions repeats it.
const TITLE_LIMIT: usize = 200;

/// Why a page is neither quoted nor marked.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Skip {
    Unreadable,
    Excluded,
    Unlisted,
    Redirect,
    Glossary,
    PrintAll,
    Fragment,
    OtherLanguage,
    NoAddress,
    NoProse,
}

impl fmt::Display for Skip {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Unreadable => "unreadable",
            Self::Excluded => "excluded",
            Self::Unlisted => "unlisted",
            Self::Redirect => "a redirect",
            Self::Glossary => "an earlier run's glossary",
            Self::PrintAll => "the whole site for printing",
            Self::Fragment => "a piece that other pages load",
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

pub struct Reading {
    pub page: Result<(Page, PageText), Refusal>,
    pub signs: Signs,
    /// Whether it would have its signs in a preview, unlike a stub or a file that a host asks for.
    pub is_content: bool,
}

pub struct PageReader<'a> {
    folder: &'a Folder,
    roles: &'a Roles,
    config: &'a Config,
    styles: Styles,
    /// The indices of the `--ignore` selectors that have matched.
    ignored: RefCell<HashSet<usize>>,
}

impl<'a> PageReader<'a> {
    pub fn new(folder: &'a Folder, roles: &'a Roles, config: &'a Config) -> Self {
        Self { folder, roles, config, styles: Styles::default(), ignored: RefCell::default() }
    }

    /// Fails only if a file can't be read at all.
    pub fn read(&self, entry: &Entry) -> Result<Reading> {
        let (path, route) = (self.folder.source(entry), urls::route(&entry.name));
        let bytes = folder::read(&path, PAGE_LIMIT)?;
        let (digest, length) = (Sha256::digest(&bytes).into(), bytes.len());
        let prose = match self.parse(bytes) {
            Ok(tree) => self.prose(tree, entry)?,
            Err(error) => {
                let warning = Some(format!("{}: {error}; the page is not marked", path.display()));
                let page = Err(Refusal { skip: Skip::Unreadable, warning });
                return Ok(Reading { page, signs: Signs::new(), is_content: route.is_empty() });
            }
        };
        let (tree, skip) = (&prose.tree, self.reason_to_skip(entry, &prose));
        if self.ignored.borrow().len() < self.roles.selectors_of(Role::Excluded).count() {
            let selectors = self.roles.selectors_of(Role::Excluded);
            tree.each_match(selectors, |_, index| _ = self.ignored.borrow_mut().insert(index));
        }
        let is_content = match skip {
            Some(Skip::Redirect | Skip::Glossary | Skip::PrintAll | Skip::Fragment) => false,
            _ if route.is_empty() || route == "404" => route.is_empty(),
            Some(Skip::NoProse) => tree.first(|node| node.name == "title").is_some(),
            _ => tree.elements().next().is_some(),
        };
        let signs = unlisted::in_page(tree);
        let page = match skip {
            Some(skip) => Err(Refusal { skip, warning: None }),
            None => Ok((self.describe(entry, &prose, digest, length), prose)),
        };
        Ok(Reading { page, signs, is_content })
    }

    pub fn has_ignored(&self, selector: usize) -> bool {
        self.ignored.borrow().contains(&selector)
    }

    /// `digest` and `length` are the file's.
    fn describe(&self, entry: &Entry, prose: &PageText, digest: [u8; 32], length: usize) -> Page {
        let tree = &prose.tree;
        let ids = tree.elements().filter_map(|(_, node)| node.attribute("id").or_else(|| node.attribute("name")));
        let is_canonical =
            |node: &Node| node.name == "link" && node.attribute("rel").is_some_and(|rel| rel == "canonical");
        let canonical = tree.first(is_canonical).and_then(|id| tree[id].attribute("href"));
        let canonical =
            canonical.filter(|address| address.len() <= ADDRESS_LIMIT).map(|address| address.trim().to_owned());
        let title = self.title(prose);
        Page {
            entry: entry.clone(),
            url: urls::encode(&entry.name),
            title_html: title.as_ref().filter(|title| title.html.contains("<math")).map(|title| title.html.clone()),
            title: title.map_or_else(|| entry.name.clone(), |title| title.text),
            next: order::next_link(tree),
            own_links: addresses::sample(tree, canonical.as_deref()),
            canonical,
            link_style: LinkStyle::default(),
            edition: 0,
            part: String::new(),
            chain: 0,
            hydration: Hydration::of(tree),
            has_marks: tree.source.len() < length,
            ids: ids.filter(|id| id.starts_with("term") || id.starts_with("symbol")).map(String::from).collect(),
            definitions: Vec::new(),
            notation: Default::default(),
            matches: Vec::new(),
            teasers: Vec::new(),
            digest,
        }
    }

    pub fn reread(&self, page: &Page) -> Result<PageText> {
        let path = self.folder.source(&page.entry);
        let bytes = folder::read(&path, PAGE_LIMIT)?;
        let is_same = Sha256::digest(&bytes)[..] == page.digest;
        let tree = if is_same { self.parse(bytes) } else { Err(Error::input("the page changed during this run")) };
        self.prose(tree.map_err(|error| error.at(path.display()))?, &page.entry)
    }

    fn prose(&self, mut tree: Tree, entry: &Entry) -> Result<PageText> {
        self.styles.apply(&mut tree, &entry.name, self.folder)?;
        Ok(PageText::read(tree, self.roles, &self.config.language))
    }

    /// The page as it was before any earlier run.
    fn parse(&self, bytes: Vec<u8>) -> Result<Tree> {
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
        Ok(tree)
    }

    fn reason_to_skip(&self, entry: &Entry, PageText { tree, passages }: &PageText) -> Option<Skip> {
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
        let has_meta = |key: &str, value: &str, fits: fn(&str) -> bool| {
            let is_named = |node: &Node| node.attribute(key).is_some_and(|found| found.eq_ignore_ascii_case(value));
            let is_wanted = |node: &Node| node.name == "meta" && is_named(node);
            tree.first(|node| is_wanted(node) && node.attribute("content").is_some_and(|content| fits(&content)))
                .is_some()
        };
        let leaves_at_once =
            |content: &str| content.split_once([';', ',']).is_some_and(|(delay, _)| delay.trim() == "0");
        let reasons = [
            (has_meta("http-equiv", "refresh", leaves_at_once), Skip::Redirect),
            (has_meta("name", "generator", |content| content == "definienda"), Skip::Glossary),
            (is_print_all, Skip::PrintAll),
            // PreTeXt's copies of what a cross-reference opens in place.
            (route.split('/').rev().skip(1).any(|folder| folder == "knowl"), Skip::Fragment),
            (is_foreign("html") || is_foreign("body"), Skip::OtherLanguage),
            (has_base || route == "404", Skip::NoAddress),
            (passages.is_empty(), Skip::NoProse),
        ];
        reasons.into_iter().find_map(|(applies, skip)| applies.then_some(skip))
    }

    /// The first heading, which unlike `<title>` does not repeat the site's name.
    fn title(&self, prose: &PageText) -> Option<Fragment> {
        let heading = prose.passages.iter().position(|passage| passage.is_heading);
        let heading = heading.map(|index| prose.phrase(index, &prose.passages[index].whole(), &self.config.typesetter));
        let typeset = |text: &str| self.config.typesetter.text(text);
        let element = || Some(typeset(&prose.tree.text(prose.tree.first(|node| node.name == "title")?)));
        let title = heading.or_else(element).filter(|title| !title.text.is_empty())?;
        if title.text.len() <= TITLE_LIMIT {
            return Some(title);
        }
        let start = &title.text[..title.text.floor_char_boundary(TITLE_LIMIT)];
        Some(typeset(&format!("{} …", start.rsplit_once(' ').map_or(start, |(words, _)| words))))
    }
}

/// A page as text, if it could have been marked. Marks may have taken it past the limit.
pub fn read_marked(path: &Path) -> Result<Option<String>> {
    const LIMIT: usize = 4 * PAGE_LIMIT;
    Ok(String::from_utf8(folder::read(path, LIMIT)?).ok().filter(|source| source.len() <= LIMIT))
}
