//! A stand-in for a model that reads its answers off the text.

use definienda_prose::document::{Document, Syntax};
use definienda_prose::glossary::{Entry, entries};
use definienda_prose::slices::range_of;
use definienda_prose::tagging::Span;

/// A term stands between "called" and "if". A meaning is in «…» after its symbol or in ‹…› before, and ‣ precedes a symbol.
pub fn spans(text: &str) -> Vec<Span> {
    let span = |label: &str, words: &str| Span {
        range: range_of(words, text),
        term: words.into(),
        label: label.into(),
        score: 0.9,
    };
    let between = |start, end: &'static str| text.split(start).skip(1).map(move |rest| rest.split(end).next().unwrap());
    let symbols = text.split('‣').skip(1).map(|rest| match rest.chars().next() {
        Some('$') => &rest[..rest[1..].find('$').unwrap() + 2],
        Some('\\') => &rest[..rest.find(r"\)").unwrap() + 2],
        _ => rest.split([' ', ',']).next().unwrap(),
    });
    let mut notation = Vec::from_iter(symbols.map(|words| span("SYMBOL", words)));
    notation.extend(between("«", "»").map(|words| span("MEANING", words)));
    notation.extend(between("‹", "›").map(|words| span("APPOSITION", words)));
    notation.sort_by_key(|span| span.range.start);
    between("called ", " if").map(|words| span("TERM", words)).chain(notation).collect()
}

pub fn glossary(source: &str, syntax: Syntax) -> Vec<Entry> {
    let document = Document::read(source, syntax).unwrap();
    entries(&document, &Vec::from_iter(document.blocks.iter().map(|block| spans(&block.prose.text))), 0.3)
}
