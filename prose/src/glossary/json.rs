//! A term as `terms.json` has it, but for the addresses. docs/sites.md describes the fields.

use serde_json::{Map, Value, json};

use super::{Origin, Ranked, Term, Usage};

impl Term<'_> {
    pub fn json(&self, usage: &Usage) -> Value {
        let aliases = self.other_names();
        object([
            ("kind", json!(if self.is_abbreviation() { "abbreviation" } else { "term" }), true),
            ("term", json!(self.name.text), true),
            ("html", json!(self.name.html), self.name.html.contains('<')),
            ("aliases", json!(aliases), !aliases.is_empty()),
            ("everyday", json!(true), self.is_everyday),
            ("forms", json!({"names": self.forms.names, "inflected": self.forms.inflected}), true),
            ("uses", json!(usage.uses), true),
            ("best", json!(self.best), true),
            ("targets", json!(usage.targets), true),
            ("definitions", self.definitions.iter().map(Ranked::json).collect(), true),
        ])
    }
}

impl Ranked<'_> {
    fn json(&self) -> Value {
        let reach = self.definition.excerpt.reach;
        object([
            ("text", json!(self.excerpt.text), true),
            ("html", json!(self.excerpt.html), true),
            ("score", json!((f64::from(self.score) * 1000.0).round() / 1000.0), true),
            ("meaning", json!(true), self.is_meaning),
            ("reach", json!(reach), reach != [0, 0]),
            ("glossary", json!(true), self.definition.evidence.origin == Origin::Glossary),
        ])
    }
}

/// Each field comes with whether it is written.
fn object<const N: usize>(fields: [(&str, Value, bool); N]) -> Value {
    let written = fields.into_iter().filter(|&(_, _, is_written)| is_written);
    Map::from_iter(written.map(|(name, value, _)| (name.to_owned(), value))).into()
}
