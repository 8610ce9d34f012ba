//! Which names mean one term, and what the configuration says of each term, under any of its names.

use std::collections::{HashMap, HashSet};

use definienda_prose::terms as words;

use super::config::{Config, Name};
use super::page::Page;

/// What the configuration says of one term.
#[derive(Default)]
pub struct TermSettings<'a> {
    /// How the author spells it.
    pub name: Option<&'a Name>,
    pub aliases: Vec<&'a Name>,
    pub is_removed: bool,
    pub is_everyday: Option<bool>,
}

impl<'a> TermSettings<'a> {
    pub fn by_term(config: &'a Config, synonyms: &Synonyms<'a>) -> HashMap<&'a str, Self> {
        let mut terms = HashMap::<_, Self>::new();
        let mut set = |name: &'a Name, change: &dyn Fn(&mut Self)| {
            change(terms.entry(synonyms.main(&name.key)).or_default());
        };
        for name in config.add.iter().map(|addition| &addition.name) {
            set(name, &|term| (term.name, term.is_everyday) = (Some(name), Some(false)));
        }
        for (name, aliases) in &config.aliases {
            set(name, &|term| term.name = Some(name));
            set(name, &|term| term.aliases.extend(aliases));
        }
        config.remove.iter().for_each(|name| set(name, &|term| term.is_removed = true));
        config.link_everywhere.iter().for_each(|name| set(name, &|term| term.is_everyday = Some(false)));
        config.link_locally.iter().for_each(|name| set(name, &|term| term.is_everyday = Some(true)));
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
        let configured = Vec::from_iter(config.mentions().chain(aliases).map(|name| &name.key));
        let defined = || pages.iter().flat_map(|page| &page.definitions).map(|definition| &definition.key);
        let keys = configured.iter().copied().chain(defined());
        let plurals = keys.flat_map(|key| words::plurals(key).into_iter().map(move |plural| (plural, key.as_str())));
        let mut synonyms = Self { singulars: plurals.collect(), aliased: HashMap::new() };
        // The configuration may say "blast" for BLAST, unless that is a term too.
        let own = HashSet::<_>::from_iter(defined().map(|key| synonyms.singular(key)));
        let by_lower_case =
            HashMap::<_, _>::from_iter(defined().map(|key| (key.to_lowercase(), synonyms.singular(key))));
        for key in configured {
            if let Some(defined) =
                by_lower_case.get(&key.to_lowercase()).filter(|_| !own.contains(synonyms.singular(key)))
            {
                synonyms.aliased.insert(synonyms.singular(key), defined);
            }
        }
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
