//! `terms.json`, which the cards and the widget read.

use std::collections::BTreeSet;

use serde::Serialize;

use super::page::{Origin, Page};
use super::terms::{Placed, Term, Terms};
use crate::error::{Error, Result};

const VERSION: u32 = 1;

#[derive(Serialize)]
struct Catalog<'a> {
    version: u32,
    pages: Vec<&'a str>,
    /// For each page. Pages have the same chain when next links put them in order.
    chains: Vec<usize>,
    terms: Vec<Entry<'a>>,
}

#[derive(Serialize)]
struct Entry<'a> {
    term: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    html: Option<&'a str>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    aliases: Vec<&'a str>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    everyday: bool,
    forms: Forms<'a>,
    definitions: Vec<Definition<'a>>,
}

#[derive(Serialize)]
struct Forms<'a> {
    names: &'a BTreeSet<String>,
    inflected: &'a BTreeSet<String>,
}

#[derive(Serialize)]
struct Definition<'a> {
    text: &'a str,
    url: &'a str,
    html: &'a str,
    title: &'a str,
    /// How many blocks it takes before and after the term's own.
    #[serde(skip_serializing_if = "Option::is_none")]
    reach: Option<[usize; 2]>,
    /// Whether it is in the site's own glossary, which has no place in the reading order.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    glossary: bool,
}

pub fn json<'a>(pages: &'a [Page], terms: &'a Terms) -> Result<String> {
    let definition = |placed: &'a Placed| Definition {
        text: &placed.excerpt.text,
        url: &placed.url,
        html: &placed.excerpt.html,
        title: placed.on_page.map_or("Glossary", |(page, _)| &pages[page].title),
        reach: placed.on_page.map(|(_, found)| found.excerpt.reach).filter(|&reach| reach != [0, 0]),
        glossary: placed.on_page.is_some_and(|(_, found)| found.origin == Origin::Glossary),
    };
    let entry = |term: &'a Term| Entry {
        term: &term.name.text,
        html: term.name.html.contains('<').then_some(&term.name.html),
        aliases: term.aliases.iter().map(|alias| alias.text.as_str()).collect(),
        everyday: term.is_everyday,
        forms: Forms { names: &term.forms.names, inflected: &term.forms.inflected },
        definitions: term.definitions.iter().map(definition).collect(),
    };
    let urls = pages.iter().map(|page| page.url.as_str()).collect();
    let chains = pages.iter().map(|page| page.chain).collect();
    let catalog = Catalog { version: VERSION, pages: urls, chains, terms: terms.list.iter().map(entry).collect() };
    serde_json::to_string(&catalog).map_err(Error::input)
}

/// A page on file:// may load a script, but not fetch. It is ASCII, since a script is read in its page's encoding.
pub fn script(json: &str) -> String {
    let mut script = String::from("self.definiendaTerms=");
    for unit in json.encode_utf16() {
        match u8::try_from(unit) {
            Ok(byte) if byte.is_ascii() => script.push(byte.into()),
            _ => script += &format!("\\u{unit:04x}"),
        }
    }
    script + ";"
}
