//! Which phrases are uses of a term.

use definienda_prose::glossary::Matcher;
use definienda_prose::read::html::Inset;
use definienda_prose::terms::{Forms, key, slug};

/// Each use, with its term's index.
fn uses<'a>(terms: &[&str], text: &'a str) -> Vec<(&'a str, usize)> {
    let forms = Vec::from_iter(terms.iter().map(|&term| Forms::of([term])));
    let uses = Matcher::new(forms.iter()).uses(text, &Vec::from_iter(Inset::find(text)));
    uses.into_iter().map(|found| (&text[found.range], found.term)).collect()
}

/// A row has terms, and a text with their uses in brackets. The widget is tested on the same rows.
#[test]
fn the_table_of_uses_holds() {
    for (terms, marked) in include_str!("uses.tsv").lines().map(|row| row.split_once('\t').unwrap()) {
        let text = marked.replace(['[', ']'], "");
        let found = Vec::from_iter(uses(&Vec::from_iter(terms.split(", ")), &text).into_iter().map(|(text, _)| text));
        assert_eq!(found, Vec::from_iter(marked.split(['[', ']']).skip(1).step_by(2)), "{terms}");
    }
}

#[test]
fn the_spelling_as_written_wins() {
    assert_eq!(uses(&["mPa", "MPa"], "1 MPa, 1 mPa"), [("MPa", 1), ("mPa", 0)]);
    assert_eq!(uses(&["PRISM", "prism"], "Prism, PRISM"), [("Prism", 1), ("PRISM", 0)]);
    assert_eq!(uses(&["bases", "basis"], "bases"), [("bases", 0)]);
}

#[test]
fn an_id_is_spelt_as_the_term_is() {
    assert_eq!(key(r"$\sigma$-Field"), key("σ field"));
    assert_eq!([slug(r"$\sigma$-Field"), slug("Éta\u{ad}le MAP")], ["sigma-field", "etale-map"]);
}
