//! The entries of several documents as one list.

use std::collections::{BTreeMap, HashSet};

use super::Source;
use crate::glossary::{Entry, Kind};
use crate::terms;

#[derive(Clone, Copy)]
pub struct Line<'a> {
    pub entry: &'a Entry,
    /// For a term, which may have it from another document.
    pub abbreviation: Option<&'a str>,
    pub source: &'a str,
}

/// Terms, abbreviations, and then each document's symbols.
pub struct Merged<'a>(Vec<Line<'a>>);

impl<'a> Merged<'a> {
    pub fn new(sources: &'a [Source]) -> Self {
        let of_kind = |kind: Kind| {
            let entries = sources.iter().flat_map(|(source, entries)| entries.iter().map(move |entry| (source, entry)));
            let entries = entries.filter(move |(_, entry)| entry.kind == kind);
            entries.map(|(source, entry)| Line { entry, abbreviation: entry.abbreviation.as_deref(), source })
        };
        let keys = HashSet::<String>::from_iter(of_kind(Kind::Term).map(|line| terms::key(&line.entry.term)));
        let singular = |name: &str| {
            let key = terms::key(name);
            terms::singulars(&key).into_iter().find(|singular| keys.contains(singular)).unwrap_or(key)
        };
        let mut terms = BTreeMap::<String, Line>::new();
        for line in of_kind(Kind::Term) {
            let kept = terms.entry(singular(&line.entry.term)).or_insert(line);
            let abbreviation = kept.abbreviation.or(line.abbreviation);
            *kept = Line { abbreviation, ..if line.entry.score > kept.entry.score { line } else { *kept } };
        }
        let mut seen = HashSet::new();
        let abbreviations = Vec::from_iter(of_kind(Kind::Abbreviation).filter(|Line { entry, .. }| {
            match terms.get_mut(&singular(&entry.meaning)) {
                Some(term) => !terms::is_same(term.abbreviation.get_or_insert(&entry.term), &entry.term),
                None => seen.insert([&entry.term, &entry.meaning].map(|form| terms::key(form.trim_end_matches('s')))),
            }
        }));

        let mut lines = Vec::from_iter(terms.into_values().chain(abbreviations));
        lines.sort_by_cached_key(|line| (line.entry.kind != Kind::Term, terms::slug(&line.entry.term)));
        let mut seen = HashSet::new();
        lines.extend(
            of_kind(Kind::Symbol).filter(|line| seen.insert((line.source, &line.entry.term, &line.entry.meaning))),
        );
        Self(lines)
    }

    pub fn lines(&self) -> impl Iterator<Item = &Line<'a>> {
        self.0.iter()
    }

    /// Each with its title.
    pub fn sections(&self) -> impl Iterator<Item = (String, &[Line<'a>])> {
        let has_several = self.0.windows(2).any(|pair| pair[0].source != pair[1].source);
        let section = move |line: &Line<'a>| {
            (line.entry.kind, Some(line.source).filter(|_| has_several && line.entry.kind == Kind::Symbol))
        };
        self.0.chunk_by(move |one, next| section(one) == section(next)).map(move |lines| match section(&lines[0]) {
            (kind, Some(source)) => (format!("{} in {source}", kind.title()), lines),
            (kind, None) => (kind.title().into(), lines),
        })
    }
}

impl Line<'_> {
    pub fn name(&self) -> String {
        self.abbreviation.map_or(self.entry.term.clone(), |short| format!("{} ({short})", self.entry.term))
    }

    pub fn meaning(&self) -> String {
        let Entry { meaning, definition, .. } = self.entry;
        definition.as_ref().map_or(meaning.clone(), |definition| format!("{meaning}. {definition}"))
    }
}
