//! How a page's inserted links are written, so that they hold wherever its own do.
//!
//! A host may serve `notes/b/index.html` as `/notes/b`, from where a relative link leads one folder too high.

use std::collections::BTreeMap;

use definienda_prose::read::html::{Role, Tree};

use super::page::{ADDRESS_LIMIT, Page};
use super::urls::{self, Routes};

/// How many of a page's links show how it writes them.
const SAMPLE: usize = 12;

#[derive(Clone, Default)]
pub enum LinkStyle {
    #[default]
    Relative,
    /// Relative to its address without the last slash.
    WithoutSlash,
    /// From the host's root, where the site has this path.
    Rooted(String),
}

impl Page {
    /// How it links to a target, which is given from the site's root.
    pub fn link_to(&self, target: &str) -> String {
        let relative = urls::relative(&self.url, target);
        match &self.link_style {
            LinkStyle::Rooted(base) if !relative.starts_with('#') => format!("{base}{target}"),
            LinkStyle::WithoutSlash if !relative.starts_with('#') => urls::relative(urls::route(&self.url), target),
            _ => relative,
        }
    }
}

/// The first of a page's links that may lead to another of the site. Those to the host of `canonical` lose its name.
pub fn sample(tree: &Tree, canonical: Option<&str>) -> Vec<String> {
    let origin = canonical.map(|address| address.strip_suffix(path_of(address)).unwrap_or_default());
    let links = tree.elements().filter(|(_, node)| node.is(Role::Link)).filter_map(|(_, node)| {
        let address = node.attribute("href")?;
        let on_host =
            origin.and_then(|origin| address.trim().strip_prefix(origin)).filter(|path| path.starts_with('/'));
        let path = on_host.unwrap_or(address.trim()).split(['#', '?']).next()?;
        let is_local = !path.is_empty() && !path.contains(':') && !path.starts_with("//");
        (is_local && path.len() <= ADDRESS_LIMIT).then(|| path.to_owned())
    });
    links.take(SAMPLE).collect()
}

pub fn assign(pages: &mut [Page]) {
    let routes = Routes::new(pages);
    let base = base(pages, &routes);
    let styles = Vec::from_iter(pages.iter().map(|page| {
        if !["index.html", "index.htm"].contains(&page.entry.name.rsplit('/').next().unwrap_or_default()) {
            return LinkStyle::Relative;
        }
        let (rooted, relative): (Vec<_>, Vec<_>) = page.own_links.iter().partition(|link| link.starts_with('/'));
        let lacks_slash = page.canonical.as_deref().is_some_and(|address| path_of(address).ends_with(page.route()))
            && !page.route().is_empty();
        let found_from = |name: &str| relative.iter().filter(|link| routes.find_from(name, link).is_some()).count();
        match &base {
            Some(base) if rooted.len() > relative.len() || relative.is_empty() && lacks_slash => {
                LinkStyle::Rooted(base.clone())
            }
            _ if found_from(page.route()) > found_from(&page.entry.name) => LinkStyle::WithoutSlash,
            _ => LinkStyle::Relative,
        }
    }));
    pages.iter_mut().zip(styles).for_each(|(page, style)| page.link_style = style);
}

/// The site's path on its host, between slashes: what most links have before a page's name, or else most canonical ones.
fn base(pages: &[Page], routes: &Routes) -> Option<String> {
    let prefix = |path: &str, page: &Page| {
        let whole = urls::targets("", path).swap_remove(0);
        let prefix = urls::route(&whole).strip_suffix(page.route()).filter(|_| !page.route().is_empty())?;
        (prefix.is_empty() || prefix.ends_with('/'))
            .then(|| format!("/{}", urls::encode(prefix.trim_start_matches('/'))))
    };
    let rooted = pages.iter().flat_map(|page| &page.own_links).filter(|link| link.starts_with('/'));
    let linked = rooted.filter_map(|link| prefix(link, &pages[routes.find_from("", link)?]));
    let canonical = pages.iter().filter_map(|page| {
        prefix(Some(path_of(page.canonical.as_deref()?)).filter(|path| path.starts_with('/'))?, page)
    });
    commonest(linked).or_else(|| commonest(canonical))
}

fn commonest(all: impl Iterator<Item = String>) -> Option<String> {
    let mut counts = BTreeMap::<_, usize>::new();
    all.for_each(|one| *counts.entry(one).or_default() += 1);
    counts.into_iter().max_by_key(|&(_, count)| count).map(|(one, _)| one)
}

/// An address without its scheme and host.
fn path_of(address: &str) -> &str {
    let Some((_, rest)) = address.split_once("//") else { return address };
    &rest[rest.find('/').unwrap_or(rest.len())..]
}
