//! The formats in which results are written.

use std::ops::Range;

use definienda_prose::export::one_line;
use serde::Serialize;

use crate::corpus::write::code_points;
use crate::corpus::write::{brat, html, jsonl, words};
use crate::corpus::{PAGE, Passage, field};
use crate::document::{Label, Span};
use crate::error::{Error, Result};

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// A line for each span: its text, label, score and place, parted by tabs
    Text,
    /// A row for each passage, with its fields and `spans`
    Jsonl,
    /// A page with the spans marked
    Html,
    /// A line for each word, with its BIO tag
    Conll,
    /// The annotation file for one passage
    Brat,
}

/// For labels and keyphrases.
#[derive(Clone, Copy, clap::ValueEnum)]
pub enum ListFormat {
    /// A line for each: its text, score and passage, parted by tabs
    Text,
    /// A row for each passage, with its fields and the list
    Jsonl,
}

impl ListFormat {
    pub fn write(self, mut passage: Passage, name: &str, list: Vec<impl Serialize + Into<Label>>) -> String {
        match self {
            Self::Text => {
                list.into_iter().map(Into::into).map(|own| scored_line(&passage, &[&own.label], own.score)).collect()
            }
            Self::Jsonl => {
                passage.fields.retain(|own, _| !own.eq_ignore_ascii_case(name));
                passage.fields.insert(name.into(), field(&list));
                passage.record_syntax();
                jsonl::corpus_row(&passage)
            }
        }
    }
}

pub struct Writer {
    format: Format,
    written: usize,
    /// A brat file, until it is known to be for the only passage.
    held: String,
}

impl Writer {
    pub fn new(format: Format) -> Self {
        Self { format, written: 0, held: String::new() }
    }

    pub fn passage(&mut self, passage: &Passage) -> Result<String> {
        self.written += 1;
        let is_first = self.written == 1;
        match self.format {
            Format::Text => Ok(lines(passage)),
            Format::Jsonl => Ok(jsonl::predicted_row(passage)),
            Format::Html => Ok(if is_first { html::HEAD } else { "" }.to_owned() + &html::paragraph(passage)),
            Format::Conll => Ok(words::conll(passage)),
            Format::Brat if is_first => {
                self.held = brat::annotations(passage);
                Ok(String::new())
            }
            Format::Brat if passage.is_included && passage.with_spans().1.is_empty() => Ok(String::new()),
            Format::Brat => {
                let cause = "a brat file describes one text, and this is a second passage; for a folder with each, \
                    pipe --format jsonl into `definienda convert - FOLDER --to brat`";
                Err(Error::usage(cause).at(&passage.place))
            }
        }
    }

    pub fn finish(self) -> String {
        if self.format == Format::Html && self.written == 0 { html::HEAD.into() } else { self.held }
    }
}

pub fn source(passage: &Passage) -> Option<String> {
    passage.id().or_else(|| passage.is_row.then(|| passage.place.clone())).map(|source| one_line(&source))
}

/// Some cells and a score, and the passage if it has a name.
fn scored_line(passage: &Passage, cells: &[&str], score: f32) -> String {
    let cells = cells.iter().map(|cell| one_line(cell)).chain([format!("{score:.2}")]).chain(source(passage));
    Vec::from_iter(cells).join("\t") + "\n"
}

pub fn relation_lines(passage: &Passage) -> String {
    let (_, spans) = passage.with_spans();
    let relations = passage.relations.iter().flatten();
    relations
        .map(|own| scored_line(passage, &[&spans[own.head].text, &own.label, &spans[own.tail].text], own.score))
        .collect()
}

fn lines(passage: &Passage) -> String {
    let source = source(passage).map_or(String::new(), |source| source + ":");
    let line = |(index, (span, Range { start, end })): (usize, (&Span, _))| {
        let page = passage.span_fields.get(index).and_then(|fields| fields.get(PAGE));
        let page = page.map_or(String::new(), |page| format!("\tpage {page}"));
        format!("{}\t{}\t{:.2}\t{source}{start}-{end}{page}\n", one_line(&span.text), span.label, span.score)
    };
    let spans = passage.spans.as_deref().unwrap_or_default();
    spans.iter().zip(code_points(&passage.text, spans)).enumerate().map(line).collect()
}
