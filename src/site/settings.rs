//! The configuration, as decisions about terms.

use std::collections::HashSet;
use std::ptr;

use definienda_prose::glossary::{Action, Decision, Definition, Evidence, Excerpt, Origin};

use super::config::{Approval, Config, Name, Source};
use super::quotes::{Choices, Fate};

impl Config {
    /// Each with the name that it is about. A later one overrides an earlier.
    pub fn decisions(&self, choices: &Choices) -> (Vec<&Name>, Vec<Decision>) {
        let spelling = |name: &Name| self.typesetter.text(&name.text);
        let mut actions = Vec::new();
        for addition in &self.add {
            let name = &addition.name;
            actions.extend([(name, Action::Spell(spelling(name))), (name, Action::LinkEverywhere(true))]);
            if let Source::Text(text) = &addition.source {
                let definition = Definition {
                    name: spelling(name),
                    key: name.key.clone(),
                    excerpt: Excerpt { fragment: self.typesetter.text(text), ..Excerpt::default() },
                    evidence: Evidence { origin: Origin::Config, score: 1.0, ..Evidence::default() },
                    is_added: true,
                    ..Definition::default()
                };
                actions.push((name, Action::Define(Box::new(definition))));
            }
        }
        for (name, aliases) in &self.aliases {
            let aliases = aliases.iter().map(|alias| alias.text.clone()).collect();
            actions.extend([(name, Action::Spell(spelling(name))), (name, Action::Alias(aliases))]);
        }
        for (kept, fate) in self.keep.iter().zip(&choices.fates) {
            actions.push((&kept.name, Action::Keep));
            // A sentence that was found has got its words already.
            if let (Some(words), Fate::NotQuoted | Fate::Gone) = (&kept.definition, fate) {
                actions.push((&kept.name, Action::Reword(self.typesetter.text(words))));
            }
        }
        actions.extend(self.remove.iter().map(|name| (name, Action::Drop)));
        actions.extend(self.link_everywhere.iter().map(|name| (name, Action::LinkEverywhere(true))));
        actions.extend(self.link_locally.iter().map(|name| (name, Action::LinkEverywhere(false))));
        actions.into_iter().map(|(name, action)| (name, Decision { term: name.text.clone(), action })).unzip()
    }

    /// About the names that no page defines, and the quotes that no page has.
    pub fn warnings<'a>(&self, unmatched: impl Iterator<Item = &'a Name>, choices: &Choices) -> Vec<String> {
        let mut warned = HashSet::new();
        let unmatched = unmatched.filter(|&name| warned.insert(ptr::from_ref(name)));
        let mut warnings =
            Vec::from_iter(unmatched.map(|name| format!("{}: no page defines {:?}", name.place, name.text)));
        for (Approval { name, .. }, &fate) in self.keep.iter().zip(&choices.fates) {
            if fate == Fate::Gone && !warned.contains(&ptr::from_ref(name)) {
                warnings.push(format!("{}: no page has the sentence that was kept for {:?}", name.place, name.text));
            }
        }
        warnings
    }
}
