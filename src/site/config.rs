//! The author's TOML file.

use std::collections::BTreeMap;
use std::fs;
use std::ops::Range;
use std::path::Path;

use definienda_prose::read::html::Typesetter;
use definienda_prose::terms as words;
use serde::Deserialize;
use toml::Spanned;

use super::urls;
use crate::error::{Error, Result};

pub struct Config {
    /// The file as it was read, for a review to save with its changes.
    pub text: String,
    pub language: String,
    /// Whether only the terms that are kept or added are published.
    pub only_approved: bool,
    pub keep: Vec<Approval>,
    pub add: Vec<Addition>,
    pub remove: Vec<Name>,
    pub aliases: Vec<(Name, Vec<Name>)>,
    pub link_everywhere: Vec<Name>,
    pub link_locally: Vec<Name>,
    pub typesetter: Typesetter,
}

/// A term as the file spells it.
pub struct Name {
    pub text: String,
    /// With its spaces as they are in the file.
    pub written: String,
    pub key: String,
    /// The file and the line.
    pub place: String,
}

impl Name {
    /// In any number. One in lower case also stands for its spellings with capitals.
    pub fn matches(&self, key: &str) -> bool {
        words::is_same(key, &self.key) || words::is_same(&key.to_lowercase(), &self.key)
    }
}

/// A term that the author keeps, whatever its score.
pub struct Approval {
    pub name: Name,
    /// The sentence that defines it, more or less.
    pub quote: Option<String>,
    /// Of the page where that sentence was.
    pub route: Option<String>,
    /// The words of its card.
    pub definition: Option<String>,
}

pub struct Addition {
    pub name: Name,
    pub source: Source,
}

pub enum Source {
    /// The term's first occurrence on a page, or from one of its ids on, is its definition.
    Page { route: String, id: Option<String> },
    /// The definition itself.
    Text(String),
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct File {
    language: Option<Spanned<String>>,
    only_approved: bool,
    keep: Vec<FileApproval>,
    add: Vec<FileAddition>,
    remove: Vec<Spanned<String>>,
    aliases: BTreeMap<Spanned<String>, Vec<Spanned<String>>>,
    link_everywhere: Vec<Spanned<String>>,
    link_locally: Vec<Spanned<String>>,
    macros: BTreeMap<String, Spanned<String>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a [[keep]] table with a `term`")]
struct FileApproval {
    term: Spanned<String>,
    page: Option<String>,
    quote: Option<String>,
    definition: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct FileAddition {
    term: Spanned<String>,
    page: Option<String>,
    definition: Option<String>,
}

impl Config {
    pub fn read(path: Option<&Path>) -> Result<Self> {
        let text = path.map(|path| fs::read_to_string(path).map_err(|cause| Error::io(path, cause))).transpose()?;
        let (text, path) = (text.unwrap_or_default(), path.unwrap_or("".as_ref()).display());
        let breaks: Vec<usize> = text.match_indices('\n').map(|(at, _)| at).collect();
        let place = |span: Range<usize>| format!("{path}, line {}", 1 + breaks.partition_point(|&at| at < span.start));
        let file: File = toml::from_str(&text)
            .map_err(|fault| Error::input(fault.message()).at(place(fault.span().unwrap_or_default())))?;

        let name = |term: Spanned<String>| {
            let (place, text) = (place(term.span()), term.get_ref().split_whitespace().collect::<Vec<_>>().join(" "));
            match words::key(&text) {
                key if key.is_empty() => Err(Error::input("the term is empty").at(place)),
                key => Ok(Name { text, written: term.into_inner(), key, place }),
            }
        };
        let names = |terms: Vec<Spanned<String>>| terms.into_iter().map(name).collect::<Result<Vec<_>>>();
        let addition = |FileAddition { term, page, definition }| {
            let name = name(term)?;
            let source = match (page, definition) {
                (Some(page), None) => Source::page(&page),
                (None, Some(text)) if !text.trim().is_empty() => Source::Text(text),
                _ => return Err(Error::input("an added term needs either `page` or `definition`").at(name.place)),
            };
            Ok(Addition { name, source })
        };
        let approval = |FileApproval { term, page, quote, definition }| {
            let name = name(term)?;
            if page.is_some() && quote.is_none() {
                return Err(Error::input("the `page` of a kept term needs a `quote`").at(name.place));
            }
            if quote.iter().chain(&definition).any(|text| text.trim().is_empty()) {
                return Err(Error::input("the `quote` or `definition` of a kept term is empty").at(name.place));
            }
            Ok(Approval { name, quote, route: page.map(|page| route_of(&page)), definition })
        };
        let language = |code: Spanned<String>| {
            let is_code = definienda_prose::read::html::primary_language(code.get_ref()).is_some();
            let fault = || Error::input("the language must be a code, such as \"en\"").at(place(code.span()));
            is_code.then(|| code.get_ref().trim().to_owned()).ok_or_else(fault)
        };
        let (spans, macros): (Vec<_>, _) = (file.macros.into_iter())
            .map(|(name, tex)| (tex.span(), (name.trim_start_matches('\\').to_owned(), tex.into_inner())))
            .unzip();
        Ok(Self {
            language: file.language.map_or_else(|| Ok("en".into()), language)?,
            only_approved: file.only_approved,
            keep: file.keep.into_iter().map(approval).collect::<Result<_>>()?,
            add: file.add.into_iter().map(addition).collect::<Result<_>>()?,
            remove: names(file.remove)?,
            aliases: file
                .aliases
                .into_iter()
                .map(|(term, others)| Ok((name(term)?, names(others)?)))
                .collect::<Result<_>>()?,
            link_everywhere: names(file.link_everywhere)?,
            link_locally: names(file.link_locally)?,
            typesetter: Typesetter::new(macros)
                .map_err(|(index, error)| Error::from(error).at(place(spans[index].clone())))?,
            text,
        })
    }
}

impl Source {
    fn page(address: &str) -> Self {
        Self::Page { route: route_of(address), id: address.trim().split_once('#').map(|(_, id)| urls::decode(id)) }
    }
}

fn route_of(address: &str) -> String {
    let path = urls::targets("", address.trim().replace('\\', "/").trim_start_matches('/')).concat();
    urls::route(&path).to_owned()
}
