//! Which names mean one term, and what the configuration says of each term, under any of its names.

use std::collections::HashMap;

use definienda_prose::terms as words;

use super::config::{Config, Name};
use super::page::Page;

#[derive(Default)]
pub struct Wishes<'a> {
    /// How the author spells it.
    pub name: Option<&'a Name>,
    pub aliases: Vec<&'a Name>,
    pub is_removed: bool,
    pub is_everyday: Option<bool>,
}

impl<'a> Wishes<'a> {
    pub fn by_term(config: &'a Config, synonyms: &Synonyms<'a>) -> HashMap<&'a str, Self> {
        let mut terms = HashMap::<_, Self>::new();
        let mut wish = |name: &'a Name, change: &dyn Fn(&mut Self)| {
            change(terms.entry(synonyms.main(&name.key)).or_default());
        };
        for name in config.add.iter().map(|addition| &addition.name) {
            wish(name, &|term| (term.name, term.is_everyday) = (Some(name), Some(false)));
        }
        for (name, aliases) in &config.aliases {
            wish(name, &|term| term.name = Some(name));
            wish(name, &|term| term.aliases.extend(aliases));
        }
        config.remove.iter().for_each(|name| wish(name, &|term| term.is_removed = true));
        config.link_everywhere.iter().for_each(|name| wish(name, &|term| term.is_everyday = Some(false)));
        config.link_locally.iter().for_each(|name| wish(name, &|term| term.is_everyday = Some(true)));
        terms
    }
}

/// Joins a singular with its plurals, and a term with its aliases.
pub struct Synonyms<'a> {
    singulars: HashMap<String, &'a str>,
    aliased: HashMap<&'a str, &'a str>,
}

impl<'a> Synonyms<'a> {
    pub fn new(pages: &'a [Page], config: &'a Config) -> Self {
        let aliases = config.aliases.iter().flat_map(|(_, aliases)| aliases);
        let configured = config.mentions().chain(aliases).map(|name| &name.key);
        let keys = configured.chain(pages.iter().flat_map(|page| &page.definitions).map(|definition| &definition.key));
        let plurals = keys.flat_map(|key| words::plurals(key).into_iter().map(move |plural| (plural, key.as_str())));
        let mut synonyms = Self { singulars: plurals.collect(), aliased: HashMap::new() };
        for (name, aliases) in &config.aliases {
            let main = synonyms.main(&name.key);
            for alias in aliases {
                synonyms.aliased.insert(synonyms.singular(&alias.key), main);
            }
        }
        synonyms
    }

    /// The one key that stands for all of a term's.
    pub fn main(&self, key: &'a str) -> &'a str {
        let singular = self.singular(key);
        self.aliased.get(singular).unwrap_or(&singular)
    }

    fn singular(&self, key: &'a str) -> &'a str {
        self.singulars.get(key).unwrap_or(&key)
    }
}
