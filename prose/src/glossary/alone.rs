//! The glossary of one document or page, with no site around it and no decisions of its author's.

use std::ops::Range;

use super::ranking::MARGIN;
use super::{Definition, Glossary, Link, Page, Ranked, Scored, Settings, Spread};
use crate::document::{Document, Syntax};
use crate::read::html::{PageText, Typesetter};
use crate::spelling::spell;
use crate::tagging::Span;
use crate::terms;

/// A term of a document, at its best definition. Places are the index of a file, and a range of its source.
#[derive(Debug)]
pub struct Entry {
    pub term: String,
    pub meaning: String,
    pub place: (usize, Range<usize>),
    pub score: f32,
    /// Those after the definition.
    pub uses: Vec<(usize, Range<usize>)>,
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

/// A document's terms, in the order of their definitions. `found` has the model's terms in each block, in order.
pub fn entries(document: &Document, found: &[Vec<Span>], min_score: f32) -> Vec<Entry> {
    let (page, sources) = PageText::of_document(document);
    let spans_in = |passage: usize| {
        let (block, range) = &sources[passage];
        let spans = &found[*block][found[*block].partition_point(|span| span.range.start < range.start)..];
        let spans = &spans[..spans.partition_point(|span| span.range.end <= range.end)];
        (spans, range.start)
    };
    let scored = (0..sources.len()).map(spans_in).map(|(spans, start)| {
        Scored::from_iter(spans.iter().map(|span| (span.range.start - start..span.range.end - start, span.score)))
    });
    let mut definitions = page.definitions(&Vec::from_iter(scored), &[], &Typesetter::without_tex());

    // Plain text may hold the markup and the broken words that were pasted with it.
    let is_plain = document.syntax == Syntax::Text;
    for definition in definitions.iter_mut().filter(|_| is_plain) {
        let (spans, start) = spans_in(definition.passage);
        if let Ok(index) = spans.binary_search_by_key(&(start + definition.range.start), |span| span.range.start) {
            definition.name.text.clone_from(&spans[index].term);
            definition.key = terms::key(&definition.name.text);
        }
        let [start, end] = definition.excerpt.bounds.map(|(passage, at)| sources[passage].1.start + at);
        let text = &document.blocks[0].prose.text[start..end];
        definition.excerpt.fragment.text = spell(text, std::iter::once(0..text.len())).concat();
    }

    let (glossary, links) = Glossary::of_page(&page, &definitions, min_score);
    let place = |passage: usize, range: &Range<usize>| {
        let (block, Range { start, .. }) = sources[passage];
        document.source_of(block, &(start + range.start..start + range.end))
    };
    let mut entries = Vec::from_iter(glossary.terms.iter().map(|term| {
        let Ranked { definition, excerpt, score, .. } = term.definitions[term.best];
        let (term, meaning) = (term.name.text.clone(), excerpt.text.clone());
        let entry = Entry { term, meaning, place: place(definition.passage, &definition.range), score, uses: vec![] };
        ((definition.passage, definition.range.start), entry)
    }));
    for Link { term, passage, range, .. } in links {
        let (defined, entry) = &mut entries[term];
        if *defined < (passage, range.start) {
            entry.uses.push(place(passage, &range));
        }
    }
    entries.sort_by_key(|&(defined, _)| defined);
    entries.into_iter().map(|(_, entry)| entry).collect()
}
