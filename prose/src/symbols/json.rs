//! A page's symbols as `terms.json` has them. docs/sites.md describes the fields.

use std::collections::HashMap;

use serde_json::{Value, json};

use super::Notation;
use crate::read::html::{Inset, InsetKind, PageText};

impl Notation {
    /// A page without marks has no other way to find a formula than by its TeX, and by which of those with that TeX it is.
    pub fn json(&self, page: &PageText) -> Value {
        let spelling = |formula: &Inset| String::from_iter(formula.content.split_whitespace());
        let (mut counts, mut ordinals) = (HashMap::<String, usize>::new(), HashMap::new());
        for (passage, block) in page.passages.iter().enumerate().filter(|(_, block)| !block.is_heading) {
            for formula in block.insets.iter().filter(|inset| inset.kind != InsetKind::Code) {
                let count = counts.entry(spelling(formula)).or_default();
                ordinals.insert((passage, formula.range.start), *count);
                *count += 1;
            }
        }
        let formulas = self.formulas.iter().map(|formula| {
            let mut json = json!({"symbols": formula.symbols});
            if let Some(inset) = page.passages[formula.passage].insets_in(&formula.range).first() {
                let (tex, nth) = (spelling(inset), ordinals.get(&(formula.passage, inset.range.start)));
                (json["nth"], json["of"], json["tex"]) = (json!(nth), json!(counts.get(&tex)), json!(tex));
            }
            json
        });
        let symbols = self.symbols.iter().map(|symbol| {
            json!({
                "term": symbol.name.text, "html": symbol.name.html, "meaning": symbol.meaning.text,
                "meaningHtml": symbol.meaning.html, "formula": symbol.formula,
            })
        });
        json!({"symbols": Value::from_iter(symbols), "formulas": Value::from_iter(formulas)})
    }
}
