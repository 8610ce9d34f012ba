//! The configuration, as decisions about terms.

use definienda_prose::glossary::{Action, Decision, Definition, Evidence, Excerpt, Origin};

use super::config::{Config, Name, Source};

impl Config {
    /// Each with the name that it is about. A later one overrides an earlier.
    pub fn decisions(&self) -> (Vec<&Name>, Vec<Decision>) {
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
        actions.extend(self.remove.iter().map(|name| (name, Action::Drop)));
        actions.extend(self.link_everywhere.iter().map(|name| (name, Action::LinkEverywhere(true))));
        actions.extend(self.link_locally.iter().map(|name| (name, Action::LinkEverywhere(false))));
        actions.into_iter().map(|(name, action)| (name, Decision { term: name.text.clone(), action })).unzip()
    }
}
