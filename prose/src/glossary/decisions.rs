//! What the author has decided about terms, and which names mean one term.

use std::collections::{HashMap, HashSet};

use super::definition::Definition;
use crate::read::html::Fragment;
use crate::terms;

pub struct Decision {
    /// In any number. One in lower case also stands for its spellings with capitals.
    pub term: String,
    pub action: Action,
}

pub enum Action {
    /// Publishes its best definition, whatever the score.
    Keep,
    /// Publishes only the definitions that the author added.
    Drop,
    Spell(Fragment),
    /// Gives it other names, and their definitions.
    Alias(Vec<String>),
    /// Gives it a definition that is on no page.
    Define(Box<Definition>),
    /// Replaces the words of its best definition.
    Reword(Fragment),
    /// Whether it is linked beyond the pages that define it.
    LinkEverywhere(bool),
}

/// All that was decided about one term, under any of its names.
#[derive(Default)]
pub(super) struct Decided<'a> {
    /// Those of the decisions.
    pub indices: Vec<usize>,
    pub is_kept: bool,
    pub is_dropped: bool,
    pub name: Option<&'a Fragment>,
    pub aliases: Vec<&'a str>,
    pub written: Vec<&'a Definition>,
    pub wording: Option<&'a Fragment>,
    pub links_everywhere: Option<bool>,
}

impl<'a> Decided<'a> {
    pub fn by_term(decisions: &'a [Decision], synonyms: &Synonyms) -> HashMap<String, Self> {
        let mut by_term = HashMap::<_, Self>::new();
        for (index, Decision { term, action }) in decisions.iter().enumerate() {
            let decided = by_term.entry(synonyms.main(&terms::key(term)).to_owned()).or_default();
            decided.indices.push(index);
            match action {
                Action::Keep => decided.is_kept = true,
                Action::Drop => decided.is_dropped = true,
                Action::Spell(name) => decided.name = Some(name),
                Action::Alias(names) => decided.aliases.extend(names.iter().map(String::as_str)),
                Action::Define(definition) => decided.written.push(definition),
                Action::Reword(wording) => decided.wording = Some(wording),
                Action::LinkEverywhere(is_so) => decided.links_everywhere = Some(*is_so),
            }
        }
        by_term
    }
}

/// Joins a singular with its plurals, and a term with its abbreviation and its aliases.
pub(super) struct Synonyms {
    singulars: HashMap<String, String>,
    aliased: HashMap<String, String>,
}

impl Synonyms {
    pub fn new(definitions: &[&Definition], decisions: &[Decision]) -> Self {
        let mut seen = HashSet::new();
        let defined = Vec::from_iter(definitions.iter().map(|it| it.key.as_str()).filter(|&key| seen.insert(key)));
        let pairs = Vec::from_iter(definitions.iter().filter_map(|it| Some((&it.key, it.long_key.as_deref()?))));
        let names = |decision: &Decision| {
            let aliases = if let Action::Alias(names) = &decision.action { &names[..] } else { &[] };
            Vec::from_iter([&decision.term].into_iter().chain(aliases).map(|name| terms::key(name)))
        };
        let decided = Vec::from_iter(decisions.iter().map(names));
        let long_forms = || pairs.iter().map(|&(_, long)| long);
        let keys = || decided.iter().flatten().map(String::as_str).chain(defined.iter().copied()).chain(long_forms());
        let known = HashSet::<&str>::from_iter(keys());
        let plurals = keys().flat_map(|key| terms::plurals(key).into_iter().map(move |plural| (plural, key)));
        let plurals = plurals.filter(|(plural, _)| known.contains(plural.as_str()));
        let singulars = plurals.map(|(plural, key)| (plural, key.to_owned())).collect();
        let mut synonyms = Self { singulars, aliased: HashMap::new() };

        // The author may say "blast" for BLAST, unless that is a term too.
        let own = HashSet::<String>::from_iter(defined.iter().map(|key| synonyms.singular(key).into()));
        // An abbreviation of two things is an entry of its own.
        let mut long_of = HashMap::<String, Option<String>>::new();
        for (short, long) in pairs.iter().map(|(short, long)| (synonyms.singular(short), synonyms.singular(long))) {
            long_of.entry(short.into()).or_insert(Some(long.into())).take_if(|other| other != long);
        }
        let joined = long_of.into_iter().filter_map(|(short, long)| Some((short, long.filter(|it| own.contains(it))?)));
        synonyms.aliased.extend(joined);

        let by_lower_case = HashMap::<_, _>::from_iter(defined.iter().map(|&key| (key.to_lowercase(), key)));
        for key in decided.iter().flatten() {
            if let Some(defined) = by_lower_case.get(&key.to_lowercase())
                && !own.contains(synonyms.singular(key))
            {
                synonyms.aliased.insert(synonyms.singular(key).into(), synonyms.main(defined).into());
            }
        }
        for names in &decided {
            let main = synonyms.main(&names[0]).to_owned();
            for alias in &names[1..] {
                // Its abbreviation goes along.
                let alias = synonyms.singular(alias).to_owned();
                synonyms.aliased.values_mut().filter(|own| **own == alias).for_each(|own| own.clone_from(&main));
                synonyms.aliased.insert(alias, main.clone());
            }
        }
        synonyms
    }

    /// The one key that stands for all of a term's.
    pub fn main<'a>(&'a self, key: &'a str) -> &'a str {
        let singular = self.singular(key);
        self.aliased.get(singular).map_or(singular, String::as_str)
    }

    fn singular<'a>(&'a self, key: &'a str) -> &'a str {
        self.singulars.get(key).map_or(key, String::as_str)
    }
}
