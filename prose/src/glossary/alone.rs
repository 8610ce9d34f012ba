//! The glossary of one document or page, with no site around it and no decisions of its author's.

use std::ops::Range;

use super::ranking::MARGIN;
use super::{Definition, Glossary, Link, Page, Ranked, Settings, Spread, Term};
use crate::document::Document;
use crate::labels::TERM;
use crate::read::html::{PageText, Source, Typesetter};
use crate::spelling::spell;
use crate::symbols::{Formula, Notation, Symbol};
use crate::tagging::{Findings, Span};
use crate::terms;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Kind {
    #[default]
    Term,
    Abbreviation,
    Symbol,
}

/// One line of a document's glossary. Texts have their formulas between dollar signs. Places are the index of a file,
/// and a range of its source.
#[derive(Clone, Debug, Default)]
pub struct Entry {
    pub kind: Kind,
    /// The term, the short form or the symbol.
    pub term: String,
    /// A term's best definition, a long form, or what a symbol stands for.
    pub meaning: String,
    /// For a term that has one.
    pub abbreviation: Option<String>,
    /// For an abbreviation whose long form is defined too, though not set apart as a term.
    pub definition: Option<String>,
    pub place: (usize, Range<usize>),
    /// What a reader needs to see of that place: the definition, or the sentence.
    pub extent: (usize, Range<usize>),
    pub score: f32,
    /// Those after the definition.
    pub uses: Vec<(usize, Range<usize>)>,
}

impl Kind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Term => "term",
            Self::Abbreviation => "abbreviation",
            Self::Symbol => "symbol",
        }
    }
}

impl<'a> Glossary<'a> {
    /// With every use on the page.
    pub fn of_page(page: &PageText, definitions: &'a [Definition], min_score: f32) -> (Self, Vec<Link>) {
        let mut spread = Spread::default();
        spread.add(page);
        let settings =
            Settings { min_score, only_approved: false, decisions: &[], spread: &spread, is_everyday: &|_| false };
        let mut glossary = Self::new(&[Page { definitions, ..Page::default() }], &settings);
        let links = glossary.uses(0, page);
        // With no list of common words to go by, one is taken to be common if an earlier section has used it.
        for link in links.iter().filter(|link| link.definition.is_none()) {
            let term = &mut glossary.terms[link.term];
            let section = |passage: usize| page.passages[passage].section;
            let is_early = section(link.passage) < section(term.definitions[0].definition.passage);
            term.is_everyday |= is_early && term.key.chars().all(char::is_alphabetic);
        }
        (glossary, links)
    }
}

impl Ranked<'_> {
    /// A definition elsewhere in its part that ranks above this is the better one.
    pub fn outranked_above(&self) -> f32 {
        if self.is_stated() { f32::MAX } else { self.rank + MARGIN }
    }
}

/// A document's entries, in the order of their definitions. `found` has the spans of each block, as
/// [`Tagger::for_glossary`](crate::tagging::Tagger::for_glossary) gives them.
pub fn entries(document: &Document, found: &[Vec<Span>], min_score: f32) -> Vec<Entry> {
    let (page, sources) = PageText::of_document(document);
    let spans = in_passages(found, &sources);
    let findings = Vec::from_iter(spans.iter().map(|spans| {
        let mut findings = Findings::default();
        findings.add(spans.iter().cloned());
        findings
    }));
    let typesetter = Typesetter::without_tex();
    let mut definitions = page.definitions(&findings, &[], &typesetter);
    if document.is_plain() {
        definitions.iter_mut().for_each(|definition| respell(definition, document, &sources, &spans));
    }

    let place = |passage: usize, range: &Range<usize>| {
        let (block, Range { start, .. }) = sources[passage];
        document.source_of(block, &(start + range.start..start + range.end))
    };
    let sentence = |passage: usize, range: &Range<usize>| {
        // A very long one is cut, which may be inside a word.
        let (text, Range { start, end }) =
            (&page.passages[passage].text, page.passages[passage].sentences().around(range));
        place(passage, &(text[..start].trim_end_matches(char::is_alphabetic).len()..end))
    };
    let (glossary, links) = Glossary::of_page(&page, &definitions, min_score);
    let mut entries = Vec::from_iter(glossary.terms.iter().map(|term| {
        let (entry, Definition { passage, range, excerpt, long_key, .. }) = entry(term);
        let ((file, mut extent), [(first, start), (last, end)]) = (sentence(*passage, range), excerpt.bounds);
        let ends = [(first, start..start + 1), (last, end.saturating_sub(1)..end)];
        let ends = ends
            .into_iter()
            .filter(|(at, end)| long_key.is_none() && !end.is_empty() && end.end <= sources[*at].1.len());
        for (_, end) in ends.map(|(at, end)| place(at, &end)).filter(|(own, _)| *own == file) {
            extent = extent.start.min(end.start)..extent.end.max(end.end);
        }
        ((*passage, range.start), Entry { place: place(*passage, range), extent: (file, extent), ..entry })
    }));
    for Link { term, passage, range, .. } in links {
        let (defined, entry) = &mut entries[term];
        let is_short_form =
            glossary.terms[term].abbreviation.is_some_and(|it| (it.passage, &it.range) == (passage, &range));
        if *defined < (passage, range.start) && !is_short_form {
            entry.uses.push(place(passage, &range));
        }
    }

    let (Notation { symbols, formulas }, first) = (page.notation(&findings, min_score, &typesetter), entries.len());
    entries.extend(symbols.into_iter().map(|Symbol { name, meaning, formula, score }| {
        let (Formula { passage, range, .. }, kind) = (&formulas[formula], Kind::Symbol);
        let entry = Entry {
            kind,
            term: name.text,
            meaning: meaning.text,
            place: place(*passage, range),
            extent: sentence(*passage, range),
            score,
            ..Entry::default()
        };
        ((*passage, range.start), entry)
    }));
    for Formula { passage, range, symbols } in &formulas {
        symbols.iter().for_each(|symbol| entries[first + symbol].1.uses.push(place(*passage, range)));
    }
    entries.sort_by_key(|&(defined, _)| defined);
    entries.into_iter().map(|(_, entry)| entry).collect()
}

/// The spans of each passage, counted from its start. A block of plain text has many passages.
fn in_passages(found: &[Vec<Span>], sources: &[Source]) -> Vec<Vec<Span>> {
    let mut moved = vec![Vec::new(); sources.len()];
    for (block, span) in found.iter().enumerate().flat_map(|(block, spans)| spans.iter().map(move |span| (block, span)))
    {
        let passage = sources.partition_point(|(own, range)| (*own, range.end) < (block, span.range.end));
        if let Some((_, Range { start, .. })) =
            sources.get(passage).filter(|(own, range)| *own == block && range.start <= span.range.start)
        {
            moved[passage].push(Span { range: span.range.start - start..span.range.end - start, ..span.clone() });
        }
    }
    moved
}

/// Plain text may hold the markup and the broken words that were pasted with it.
fn respell(definition: &mut Definition, document: &Document, sources: &[Source], spans: &[Vec<Span>]) {
    let spans = &spans[definition.passage];
    let terms = &spans[..spans.partition_point(|span| span.label == TERM)];
    if definition.long_key.is_none()
        && let Ok(index) = terms
            .binary_search_by_key(&(definition.range.start, definition.range.end), |it| (it.range.start, it.range.end))
    {
        definition.name.text.clone_from(&terms[index].term);
        definition.key = terms::key(&definition.name.text);
    }
    let [start, end] = definition.excerpt.bounds.map(|(passage, at)| sources[passage].1.start + at);
    let text = &document.blocks[0].prose.text[start..end];
    definition.excerpt.fragment.text = spell(text, std::iter::once(0..text.len())).concat();
    if let Some(key) = &mut definition.long_key {
        *key = terms::key(&definition.excerpt.fragment.text);
    }
}

/// With the definition whose place it has.
fn entry<'a>(term: &Term<'a>) -> (Entry, &'a Definition) {
    let best @ Ranked { definition, excerpt, score, .. } = term.definitions[term.best];
    let entry = Entry { term: term.name.text.clone(), meaning: excerpt.text.clone(), score, ..Entry::default() };
    match term.abbreviation {
        None => (entry, definition),
        Some(_) if term.is_abbreviation() => (Entry { kind: Kind::Abbreviation, ..entry }, definition),
        Some(short) if best.is_stated() || definition.evidence.is_emphasized => {
            (Entry { abbreviation: Some(short.name.text.clone()), ..entry }, definition)
        }
        // That it is an abbreviation is certain, and that it is a term is not.
        Some(short) => {
            let (term, meaning) = (short.name.text.clone(), short.excerpt.fragment.text.clone());
            let definition = Some(entry.meaning);
            (Entry { kind: Kind::Abbreviation, term, meaning, definition, score: 1.0, ..Entry::default() }, short)
        }
    }
}
