//! The signs by which an author keeps a page from being found.

use std::collections::BTreeSet;

use definienda_prose::read::html::{Node, Role, Tree};
use regex::Regex;

use super::folder::{Folder, Listing};
use super::urls;
use crate::error::Result;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Sign {
    Noindex,
    Draft,
    /// Hosts don't serve what lies under a name that starts with a dot.
    DotName,
    /// The index of one of the `HostRules`.
    Rule(usize),
}

pub type Signs = BTreeSet<Sign>;

/// The signs that a page holds itself.
pub fn in_page(tree: &Tree) -> Signs {
    let is_noindex = |node: &Node| {
        let name = node.attribute("name").or_else(|| node.attribute("http-equiv")).unwrap_or_default().to_lowercase();
        let is_for_all = ["robots", "googlebot", "bingbot", "x-robots-tag"].contains(&name.trim());
        is_for_all && node.attribute("content").is_some_and(|content| says_noindex(&content))
    };
    let signs = [
        (Sign::Noindex, tree.first(|node| node.name == "meta" && is_noindex(node))),
        (Sign::Draft, tree.first(|node| node.is(Role::Draft))),
    ];
    signs.into_iter().filter_map(|(sign, element)| element.map(|_| sign)).collect()
}

/// `none` alone means `noindex, nofollow`, unlike that of `max-image-preview: none`.
fn says_noindex(directives: &str) -> bool {
    let directives = directives.to_lowercase();
    directives.contains("noindex") || directives.split(',').any(|one| one.trim().trim_matches('"') == "none")
}

/// What the site's `robots.txt`, `_headers` and `.htaccess` files say of its addresses.
#[derive(Default)]
pub struct HostRules(Vec<Rule>);

struct Rule {
    pattern: Regex,
    /// In `robots.txt`, an `Allow` undoes each `Disallow` that is no longer than itself.
    length: usize,
    allows: bool,
}

impl HostRules {
    pub fn read(folder: &Folder, listing: &Listing) -> Result<Self> {
        let mut rules = Self::default();
        rules.read_robots(&folder.read_text("robots.txt".as_ref())?);
        rules.read_headers(&folder.read_text("_headers".as_ref())?);
        for entry in listing.files.iter().chain(&listing.links).filter(|entry| entry.path.ends_with(".htaccess")) {
            rules.read_htaccess(entry.name.trim_end_matches(".htaccess"), &folder.read_text(&entry.path)?);
        }
        Ok(rules)
    }

    /// The signs that a page has by its name, under any address that hosts give it.
    pub fn signs(&self, name: &str) -> Signs {
        let as_folder = name.strip_suffix("index.html").or_else(|| name.strip_suffix("index.htm"));
        let as_folder = as_folder.filter(|folder| folder.ends_with('/'));
        let addresses = [name, urls::route(name), as_folder.unwrap_or(name)].map(|path| format!("/{path}"));
        let applies = |(_, rule): &(usize, &Rule)| addresses.iter().any(|address| rule.pattern.is_match(address));
        let (allowing, barring): (Vec<_>, Vec<_>) =
            self.0.iter().enumerate().filter(applies).partition(|(_, rule)| rule.allows);
        let allowed = allowing.iter().map(|(_, rule)| rule.length).max().unwrap_or(0);
        let barred = barring.into_iter().filter(|(_, rule)| rule.length > allowed).map(|(index, _)| Sign::Rule(index));
        barred.chain(name.split('/').any(|part| part.starts_with('.')).then_some(Sign::DotName)).collect()
    }

    /// The groups for every crawler, as in RFC 9309.
    fn read_robots(&mut self, text: &str) {
        let (mut is_for_all, mut has_rules) = (false, false);
        for (field, value) in lines(text).filter_map(|line| line.split('#').next()?.split_once(':')) {
            let value = value.trim();
            match field.trim().to_lowercase().as_str() {
                "user-agent" => (is_for_all, has_rules) = (value == "*" || is_for_all && !has_rules, false),
                field @ ("allow" | "disallow") => {
                    has_rules = true;
                    if is_for_all && !value.is_empty() {
                        let pattern = value.strip_suffix('$').map_or_else(|| format!("{value}*"), String::from);
                        self.add(&urls::decode(&pattern), value.len(), field == "allow");
                    }
                }
                _ => {}
            }
        }
    }

    /// As Netlify and Cloudflare Pages read it. A rule for one host is for previews, and matches nothing here.
    fn read_headers(&mut self, text: &str) {
        let mut pattern = String::new();
        for line in lines(text) {
            let (name, value) = line.split_once(':').unwrap_or_default();
            if line.starts_with('/') || value.starts_with("//") {
                let parts = line.split('/').map(|part| if part.starts_with(':') { "*" } else { part });
                pattern = urls::decode(&Vec::from_iter(parts).join("/"));
            } else if name.eq_ignore_ascii_case("basic-auth")
                || name.eq_ignore_ascii_case("x-robots-tag") && says_noindex(value)
            {
                self.add(&pattern, usize::MAX, false);
            }
        }
    }

    /// Apache's directives for `folder`, or for the `<Files>` in it.
    fn read_htaccess(&mut self, folder: &str, text: &str) {
        let whole = || Some("*".to_owned());
        let mut files = whole();
        for line in lines(text) {
            let lower = line.to_lowercase();
            match lower.split_whitespace().collect::<Vec<_>>()[..] {
                ["<files", _] => files = Some(line["<files".len()..].trim_matches([' ', '"', '>']).to_owned()),
                ["<files" | "<filesmatch" | "<if" | "<limitexcept", ..] => files = None,
                ["</files>" | "</filesmatch>" | "</if>" | "</limitexcept>"] => files = whole(),
                ["require", "all", "granted"] | ["require", "not", ..] => {}
                ["require", ..] | ["deny", "from", "all"] => self.bar(folder, files.as_deref()),
                ["header", ..] if lower.split_once("x-robots-tag").is_some_and(|(_, value)| says_noindex(value)) => {
                    self.bar(folder, files.as_deref());
                }
                _ => {}
            }
        }
    }

    fn bar(&mut self, folder: &str, files: Option<&str>) {
        for pattern in files.into_iter().flat_map(|files| [format!("/{folder}{files}"), format!("/{folder}*/{files}")])
        {
            self.add(&pattern, usize::MAX, false);
        }
    }

    /// In `pattern`, `*` stands for any text.
    fn add(&mut self, pattern: &str, length: usize, allows: bool) {
        let parts = Vec::from_iter(pattern.split('*').map(regex::escape));
        // Only a pattern far longer than any address fails.
        let pattern = Regex::new(&format!("^{}$", parts.join(".*")));
        self.0.extend(pattern.map(|pattern| Rule { pattern, length, allows }));
    }
}

fn lines(text: &str) -> impl Iterator<Item = &str> {
    text.trim_start_matches('\u{feff}').split(['\n', '\r']).map(str::trim).filter(|line| !line.starts_with('#'))
}
