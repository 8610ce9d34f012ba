//! The site's terms: every page's definitions, grouped by term, after the author's configuration.

use std::collections::{BTreeMap, HashMap, HashSet};

use definienda_prose::read::html::Fragment;
use definienda_prose::terms::{self as words, Forms};

use super::config::{Config, Name, Source};
use super::event::Event;
use super::own_files::GLOSSARY;
use super::page::{Definition, Origin, Page};
use super::settings::{Synonyms, TermSettings};
use super::urls;
use crate::error::{Error, Result};

pub struct Terms<'a> {
    /// In the glossary's order.
    pub list: Vec<Term<'a>>,
    /// Each page's definitions, as indices of a term and of one of its definitions.
    by_page: Vec<Vec<(usize, usize)>>,
}

pub struct Term<'a> {
    pub name: Fragment,
    pub forms: Forms,
    /// Its id in the glossary.
    pub id: String,
    pub aliases: Vec<&'a Name>,
    /// Whether its uses are linked only on the pages that define it.
    pub is_everyday: bool,
    /// In reading order.
    pub definitions: Vec<Placed<'a>>,
}

/// A definition with its address.
pub struct Placed<'a> {
    /// The page's index. A definition that the configuration spells out is on no page.
    pub on_page: Option<(usize, &'a Definition)>,
    pub excerpt: Fragment,
    pub id: String,
    /// From the site's root.
    pub url: String,
}

impl Placed<'_> {
    pub fn is_authored(&self) -> bool {
        self.on_page.is_none_or(|(_, definition)| definition.origin != Origin::Model)
    }

    fn is_added(&self) -> bool {
        self.on_page.is_none_or(|(_, definition)| definition.is_added)
    }
}

impl<'a> Terms<'a> {
    pub fn gather(
        pages: &'a [Page],
        config: &'a Config,
        is_everyday: impl Fn(&str) -> bool,
        report: &mut impl FnMut(Event),
    ) -> Result<Self> {
        check_additions(pages, config)?;
        let synonyms = Synonyms::new(pages, config);
        let groups = group(pages, config, &synonyms);
        let mut settings = TermSettings::by_term(config, &synonyms);
        for name in config.mentions().filter(|name| !groups.contains_key(synonyms.main(&name.key))) {
            report(Event::Warning(format!("{}: no page defines {:?}", name.place, name.text)));
        }

        let term = |(key, mut definitions): (&str, Vec<Placed<'a>>)| {
            let TermSettings { name, aliases, is_removed, is_everyday: configured } =
                settings.remove(key).unwrap_or_default();
            definitions.retain(|placed| !is_removed || placed.is_added());
            let name = match name {
                Some(name) if !definitions.is_empty() => config.typesetter.text(&name.text),
                _ => plainest_name(key, &definitions)?.clone(),
            };
            let is_common = || is_everyday(key) || words::singulars(key).iter().any(|form| is_everyday(form));
            let is_everyday = configured.unwrap_or_else(is_common);
            let found = definitions.iter().filter_map(|placed| Some(&placed.on_page?.1.name.text));
            let names = found.chain(aliases.iter().map(|alias| &alias.text)).chain([&name.text]);
            let forms = Forms::of(names.map(String::as_str));
            Some(Term { forms, name, id: String::new(), aliases, is_everyday, definitions })
        };
        let mut list: Vec<Term> = groups.into_iter().filter_map(term).collect();
        list.sort_by_cached_key(|term| words::slug(&term.name.text));
        Ok(Self::addressed(list, pages))
    }

    /// Gives every term and definition an id that is free on its page.
    fn addressed(mut list: Vec<Term<'a>>, pages: &[Page]) -> Self {
        let (mut in_glossary, mut by_page) = (Ids::default(), vec![Vec::new(); pages.len()]);
        let mut on_pages: Vec<Ids> =
            pages.iter().map(|page| Ids { taken: page.ids.clone(), ..Ids::default() }).collect();
        for (index, term) in list.iter_mut().enumerate() {
            term.id = in_glossary.claim(&term.name.text);
            for (position, placed) in term.definitions.iter_mut().enumerate() {
                let url;
                (url, placed.id) = match placed.on_page {
                    Some((page, definition)) => {
                        by_page[page].push((index, position));
                        (
                            &*pages[page].url,
                            definition.id.clone().unwrap_or_else(|| on_pages[page].claim(&term.name.text)),
                        )
                    }
                    None => (GLOSSARY, term.id.clone()),
                };
                placed.url = format!("{url}#{}", urls::encode(&placed.id));
            }
        }
        Self { list, by_page }
    }

    /// A page's definitions, with their ids.
    pub fn on_page(&self, page: usize) -> impl Iterator<Item = (&'a Definition, &str)> {
        let placed = self.by_page[page].iter().map(|&(term, position)| &self.list[term].definitions[position]);
        placed.filter_map(|placed| Some((placed.on_page?.1, placed.id.as_str())))
    }
}

/// The singular, and not as the first word of a sentence, if a page has it so.
fn plainest_name<'a>(key: &str, definitions: &[Placed<'a>]) -> Option<&'a Fragment> {
    let found = definitions.iter().filter_map(|placed| Some(placed.on_page?.1));
    Some(&found.min_by_key(|found| (found.key != key, found.name.text.starts_with(char::is_uppercase)))?.name)
}

fn check_additions(pages: &[Page], config: &Config) -> Result<()> {
    for addition in &config.add {
        let (Source::Page { route, id }, name @ Name { text, place, .. }) = (&addition.source, &addition.name) else {
            continue;
        };
        let cause = match pages.iter().find(|page| urls::route(&page.entry.name) == route) {
            None => format!("{text:?} is added on a page that the site does not have, or that is skipped"),
            Some(page) if page.definitions.iter().any(|definition| name.matches(&definition.key)) => continue,
            Some(page) => {
                let after = id.as_ref().map(|id| format!(" after the id {id:?}")).unwrap_or_default();
                format!("{text:?} is not in the prose of {}{after}, or only within another term", page.entry.name)
            }
        };
        return Err(Error::input(cause).at(place));
    }
    Ok(())
}

/// The definitions of each term, by its key.
fn group<'a>(pages: &'a [Page], config: &'a Config, synonyms: &Synonyms<'a>) -> BTreeMap<&'a str, Vec<Placed<'a>>> {
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    let mut add = |key, on_page, excerpt| {
        let placed = Placed { on_page, excerpt, id: String::new(), url: String::new() };
        groups.entry(synonyms.main(key)).or_default().push(placed);
    };
    for addition in &config.add {
        if let Source::Text(text) = &addition.source {
            add(&addition.name.key, None, config.typesetter.text(text));
        }
    }
    for (index, page) in pages.iter().enumerate() {
        for definition in &page.definitions {
            add(&definition.key, Some((index, definition)), definition.excerpt.fragment.clone());
        }
    }
    groups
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
