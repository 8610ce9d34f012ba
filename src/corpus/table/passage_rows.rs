//! A table with a passage a row, and perhaps its terms or a label for each of its words.

use definienda_prose::spreadsheet::as_written;

use csv::StringRecord;

use super::header::Header;
use super::word_labels;
use crate::corpus::columns::{self, TITLE_AND_ABSTRACT, key};
use crate::corpus::passage::field;
use crate::corpus::{Passage, terms};
use crate::error::Result;

const TEXT: &[&str] = &["sentence", "text", "plain_text_def"];
const LABELS: &[&str] = &["word_labels", "labeled_def"];
const TERMS: &str = "terms";

pub struct PassageColumns {
    header: Header,
    text: Vec<usize>,
    labels: Option<usize>,
    terms: Option<usize>,
    others: Vec<usize>,
}

impl PassageColumns {
    pub(super) fn find(mut header: Header, named: &[String]) -> Option<Self> {
        let (own, labels) = (header.column(TEXT), header.column(LABELS));
        let [title, summary] = TITLE_AND_ABSTRACT.map(|name| header.column(&[name]));
        let text = match (named, own) {
            ([], Some(own)) => vec![own],
            ([], None) => title.into_iter().chain([summary?]).collect(),
            (named, _) => named.iter().map(|name| header.column(&[&key(name)])).collect::<Option<_>>()?,
        };
        // Beside word labels, `plain_text_term` is only what they were made from.
        let terms = header.column(if labels.is_some() { &[TERMS] } else { &[TERMS, "plain_text_term"] });
        if let Some(id) = header.column(&["id"]) {
            header.names[id] = "id".into();
        }
        if let Some(unread) = header.column(&["text"]).filter(|column| !text.contains(column)) {
            header.names[unread] = columns::DISPLACED_TEXT.into();
        }
        Some(Self {
            others: header.others(&[own.filter(|own| text.contains(own)), labels, terms]),
            header,
            text,
            labels,
            terms,
        })
    }

    pub fn has_labels(&self) -> bool {
        self.labels.or(self.terms).is_some()
    }

    pub(super) fn is_whole(&self, row: &StringRecord) -> bool {
        self.header.is_filled_by(row) && self.passage(row, "").is_ok()
    }

    pub fn passage(&self, row: &StringRecord, place: &str) -> Result<Passage> {
        self.header.check_width(row, &[self.text.iter().max().copied(), self.labels])?;
        let cell = |column: usize| row.get(column).map(as_written);
        let other = |&column: &usize| Some((as_written(&self.header.names[column]).to_owned(), field(cell(column)?)));
        let text = &match self.text[..] {
            [column] => as_written(&row[column]).to_owned(),
            _ => columns::join(self.text.iter().filter_map(|&column| cell(column))),
        };
        let mut passage = Passage {
            terms: self.terms.map(|column| terms::split(cell(column).unwrap_or_default())),
            ..Passage::row(place, text.to_owned(), self.others.iter().filter_map(other).collect())
        };
        if let Some(column) = self.labels {
            word_labels::decode(text, &row[column])?.attach(&mut passage);
        }
        Ok(passage)
    }
}

/// Whether a column of this name would be taken for the text or its labels.
pub fn is_reserved(name: &str) -> bool {
    [TEXT, LABELS, &[TERMS]].concat().contains(&key(name).as_str())
}
