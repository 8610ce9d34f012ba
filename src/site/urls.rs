//! Addresses within a site.

use std::collections::HashMap;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

use super::page::Page;

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~').remove(b'/');

/// The result also needs no escaping in HTML.
pub fn encode(path_or_id: &str) -> String {
    utf8_percent_encode(path_or_id, ESCAPED).to_string()
}

pub fn decode(url: &str) -> String {
    percent_decode_str(url).decode_utf8_lossy().into_owned()
}

/// What a page is called however it is asked for: `a/index.html`, `a/`, `a.html` and `a` are all `a`.
pub fn route(path: &str) -> &str {
    let path = path.strip_suffix(".html").or_else(|| path.strip_suffix(".htm")).unwrap_or(path);
    let path = path.strip_suffix("index").filter(|rest| rest.is_empty() || rest.ends_with('/')).unwrap_or(path);
    path.trim_matches('/')
}

/// How `page` links to `target`. Both are given from the site's root.
pub fn relative(page: &str, target: &str) -> String {
    if let Some(fragment) = target.strip_prefix(page).filter(|rest| rest.starts_with('#')) {
        return fragment.to_owned();
    }
    let folders = page.split_inclusive('/').filter(|part| part.ends_with('/'));
    let shared = folders.zip(target.split_inclusive('/')).take_while(|(ours, theirs)| ours == theirs);
    let length: usize = shared.map(|(folder, _)| folder.len()).sum();
    "../".repeat(page[length..].matches('/').count()) + &target[length..]
}

/// The paths that a link on `page` may mean, likeliest first. An absolute one starts with the site's own path, which
/// is not known.
pub fn targets(page: &str, href: &str) -> Vec<String> {
    let href = href.trim().split(['#', '?']).next().unwrap_or_default();
    let is_absolute = href.starts_with('/') || href.contains("://");
    let mut parts: Vec<String> = if is_absolute { Vec::new() } else { page.split('/').map(String::from).collect() };
    parts.pop();
    for part in href.split('/') {
        match part {
            "" | "." => {}
            ".." => _ = parts.pop(),
            _ => parts.push(decode(part)),
        }
    }
    (0..if is_absolute { parts.len().max(1) } else { 1 }).map(|start| parts[start..].join("/")).collect()
}

/// The indices of pages, by their routes.
pub struct Routes<'a>(HashMap<&'a str, usize>);

impl<'a> Routes<'a> {
    pub fn new(pages: &'a [Page]) -> Self {
        Self(pages.iter().enumerate().map(|(index, page)| (page.route(), index)).collect())
    }

    /// The page that a link on `page` leads to, whether or not the host gives that page's address its last slash.
    pub fn find(&self, page: &Page, href: &str) -> Option<usize> {
        self.find_from(&page.entry.name, href).or_else(|| self.find_from(page.route(), href))
    }

    pub fn find_from(&self, path: &str, href: &str) -> Option<usize> {
        targets(path, href).iter().find_map(|target| self.0.get(route(target)).copied())
    }
}
