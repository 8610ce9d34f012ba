//! The site's glossary, with an address for each term and definition.

use std::collections::{HashMap, HashSet};

use definienda_prose::glossary::{self, Definition, Glossary, Settings};
use definienda_prose::terms as words;

use super::config::{Config, Name, Source};
use super::own_files::GLOSSARY;
use super::page::Page;
use super::urls;
use crate::error::{Error, Result};

pub struct Terms<'a> {
    pub glossary: Glossary<'a>,
    /// For each of the glossary's terms.
    pub list: Vec<Addresses>,
}

pub struct Addresses {
    /// The term's id in the glossary page.
    pub id: String,
    /// For each of its definitions: the id on its page.
    ids: Vec<String>,
    /// For each of its definitions, from the site's root.
    pub urls: Vec<String>,
}

impl<'a> Terms<'a> {
    /// Gives every term and definition an id that is free on its page.
    pub fn gather(pages: &'a [Page], settings: &Settings<'a, '_>) -> Self {
        let place = |Page { definitions, edition, chain, part, .. }: &'a Page| glossary::Page {
            definitions,
            edition: *edition,
            chain: *chain,
            part,
        };
        let glossary = Glossary::new(&Vec::from_iter(pages.iter().map(place)), settings);
        let mut in_glossary = Ids::default();
        let mut on_pages = Vec::from_iter(pages.iter().map(|page| Ids { taken: page.ids.clone(), ..Ids::default() }));
        let list = Vec::from_iter(glossary.terms.iter().map(|term| {
            let id = in_glossary.claim(&term.name.text);
            let addresses = term.definitions.iter().map(|ranked| {
                let (url, id) = match (ranked.page, &ranked.definition.id) {
                    (Some(page), Some(own)) => (&*pages[page].url, own.clone()),
                    (Some(page), None) => (&*pages[page].url, on_pages[page].claim(&term.name.text)),
                    (None, _) => (GLOSSARY, id.clone()),
                };
                (format!("{url}#{}", urls::encode(&id)), id)
            });
            let (urls, ids) = addresses.unzip();
            Addresses { id, ids, urls }
        }));
        Self { glossary, list }
    }

    /// A page's published definitions, with their ids.
    pub fn on_page(&self, page: usize) -> impl Iterator<Item = (&'a Definition, &str)> {
        self.glossary.on_page(page).iter().map(|&(term, position)| {
            (self.glossary.terms[term].definitions[position].definition, self.list[term].ids[position].as_str())
        })
    }
}

pub fn check_additions(pages: &[Page], config: &Config) -> Result<()> {
    for addition in &config.add {
        let (Source::Page { route, id }, name @ Name { text, place, .. }) = (&addition.source, &addition.name) else {
            continue;
        };
        let cause = match pages.iter().find(|page| page.route() == route) {
            None => format!("{text:?} is added on a page that the site does not have, or that is skipped"),
            Some(page) if page.definitions.iter().any(|found| found.is_added && name.matches(&found.key)) => continue,
            Some(page) => {
                let after = id.as_ref().map(|id| format!(" after the id {id:?}")).unwrap_or_default();
                format!("{text:?} is not in the prose of {}{after}, or only within another term", page.entry.name)
            }
        };
        return Err(Error::input(cause).at(place));
    }
    Ok(())
}

#[derive(Default)]
struct Ids {
    taken: HashSet<String>,
    claims: HashMap<String, usize>,
}

impl Ids {
    fn claim(&mut self, term: &str) -> String {
        let base = format!("term-{}", words::slug(term));
        let claims = self.claims.entry(base.clone()).or_default();
        loop {
            *claims += 1;
            let id = if *claims == 1 { base.clone() } else { format!("{base}-{claims}") };
            if self.taken.insert(id.clone()) {
                return id;
            }
        }
    }
}
