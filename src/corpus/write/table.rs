//! CSV and TSV, with a passage a row and a label for each word between spaces.

use std::collections::{BTreeMap, BTreeSet};

use definienda_prose::slices::range_of;

use definienda_prose::spreadsheet::as_text;

use super::words;
use crate::corpus::columns::key;
use crate::corpus::passage::EMPHASIS;
use crate::corpus::table::is_reserved;
use crate::corpus::{Passage, terms};

pub fn file(passages: &[Passage], separator: u8) -> String {
    let (has_labels, has_terms) = (
        passages.iter().any(|passage| passage.spans.is_some()),
        passages.iter().any(|passage| passage.terms.is_some()),
    );
    let names = columns(passages);
    let own = [Some("sentence"), has_labels.then_some("word_labels"), has_terms.then_some("terms")];
    let header = Vec::from_iter(own.into_iter().flatten().chain(names.iter().copied()).map(as_text));
    let row = |passage: &Passage| {
        let terms = has_terms.then(|| as_text(&passage.term_texts().join(&terms::SEPARATOR.to_string())));
        let own = [Some(as_text(&passage.text)), has_labels.then(|| word_labels(passage)), terms];
        let cell = |name: &&str| match passage.fields.get(*name).map(|value| value.get()) {
            None | Some("null") => String::new(),
            Some(json) => serde_json::from_str(json).map_or_else(|_| json.to_owned(), |text: String| as_text(&text)),
        };
        Vec::from_iter(own.into_iter().flatten().chain(names.iter().map(cell)))
    };

    // Every cell is quoted: a spreadsheet that parts cells at semicolons would otherwise find formulas inside them.
    let mut writer =
        csv::WriterBuilder::new().delimiter(separator).quote_style(csv::QuoteStyle::Always).from_writer(Vec::new());
    for row in [header].into_iter().chain(passages.iter().map(row)) {
        writer.write_record(row).expect("rows are equally long, and go to memory");
    }
    String::from_utf8(writer.into_inner().expect("rows go to memory")).expect("cells are strings")
}

/// The fields that get a column. A header's names must differ in more than their case.
pub fn columns(passages: &[Passage]) -> BTreeSet<&str> {
    let mut names = BTreeSet::from_iter(passages.iter().flat_map(|passage| passage.fields.keys()));
    // A table's reader would take the ranges for a string.
    if passages.iter().any(|passage| passage.emphasis.is_some()) {
        names.retain(|name| *name != EMPHASIS);
    }
    let fit =
        names.into_iter().filter(|name| !is_reserved(name) && !key(name).is_empty() && !name.contains(['\n', '\r']));
    BTreeMap::from_iter(fit.map(|name| (key(name), name.as_str()))).into_values().collect()
}

/// A word has the label of the first span that touches it.
pub fn word_labels(passage: &Passage) -> String {
    let ranges = Vec::from_iter(passage.text.split_whitespace().map(|word| range_of(word, &passage.text)));
    let (mut labels, mut taken) = (vec!["O".to_owned(); ranges.len()], 0);
    for span in passage.flat_spans() {
        let first = ranges.partition_point(|word| word.end <= span.start).max(taken);
        taken = ranges.partition_point(|word| word.start < span.end).max(first);
        labels[first..taken].iter_mut().zip(words::tags(&span.label)).for_each(|(label, tag)| *label = tag);
    }
    labels.join(" ")
}
