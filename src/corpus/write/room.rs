//! What each format has no room for.

use std::collections::HashSet;

use super::spans::one_word;
use super::{Target, brat, jsonl, table, words};
use crate::corpus::passage::{EMPHASIS, Fields};
use crate::corpus::table::word_labels;
use crate::corpus::{Loss, Losses, Passage, terms};

impl Target {
    pub fn count_losses(self, passages: &[Passage], losses: &mut Losses) {
        use Target::{Brat, Conll, Csv, Html, Huggingface, Jsonl, Text, Tsv};

        let (columns, names) = (table::columns(passages), brat::names(passages));
        let has_labels = passages.iter().any(|passage| passage.spans.is_some());
        for (passage, name) in passages.iter().zip(&names) {
            if !matches!(self, Jsonl | Brat | Text) {
                losses.add_overlaps(passage);
            }
            let mut lose = |what, count| losses.add(Loss::Unwritten(what), count, &passage.place);
            let holds_field = |field: &str| match self {
                Jsonl => !jsonl::is_reserved(field),
                Huggingface => !words::is_reserved(field),
                Csv | Tsv => columns.contains(field),
                Brat => field == "id" && passage.id().as_ref() == Some(name),
                Conll | Html | Text => false,
            };
            let lost = passage.fields.keys().filter(|field| !holds_field(field));
            let (emphasis, others): (Vec<_>, Vec<_>) =
                lost.partition(|&field| field == EMPHASIS && passage.emphasis.is_some());
            lose("passages whose emphasis is left out", emphasis.len());
            lose("fields, such as ids, left out", others.len());
            if self == Jsonl {
                continue;
            }

            let (spans, relations) = (passage.spans.as_deref(), passage.relations.as_deref());
            let (spans, relations) = (spans.unwrap_or_default(), relations.unwrap_or_default());
            let is_table = matches!(self, Csv | Tsv);
            let inner_fields = passage.span_fields.iter().chain(&passage.relation_fields);
            lose("other fields of spans and relations, left out", inner_fields.map(Fields::len).sum());
            if self != Brat {
                lose("relations, left out", relations.len());
            }
            if !is_table {
                lose("lists of terms, left out", passage.terms.iter().count());
            }
            if self == Text {
                lose("spans, left out", spans.len());
            }
            if matches!(self, Html | Text) {
                continue;
            }

            let scores = spans.iter().map(|span| span.score);
            let scores = scores.chain(relations.iter().filter(|_| self == Brat).map(|relation| relation.score));
            lose("scores, left out", scores.filter(|&score| score != 1.0).count());
            lose("passages whose spans were found from terms, and will pass for marked", passage.is_aligned.into());
            let labels = spans.iter().map(|span| &span.label).chain(relations.iter().map(|relation| &relation.label));
            lose("labels whose spaces or commas became _", labels.filter(|&label| one_word(label) != *label).count());
            if is_table || self == Conll {
                lose("passages with no word, which won't be read back", passage.text.trim().is_empty().into());
                lose("passages that lack labels amid others", (has_labels && passage.spans.is_none()).into());
            }
            if is_table {
                lose("spans whose ends move to those of words between spaces", moved(passage));
                let is_parted = |term: &&String| term.contains(terms::SEPARATOR);
                lose(
                    "terms that will be parted at their semicolon",
                    passage.terms.iter().flatten().filter(is_parted).count(),
                );
            } else {
                lose("spans with no word, left out", spans.iter().filter(|span| span.text.trim().is_empty()).count());
            }
            if self == Conll {
                let spaced = Vec::from_iter(words::tagged(passage).into_iter().map(|(word, _)| word)).join(" ");
                lose("passages whose spacing changes", (spaced != passage.text).into());
            }
        }
    }
}

/// How many spans a table's reader will not find as they are.
fn moved(passage: &Passage) -> usize {
    let read = word_labels::decode(&passage.text, &table::word_labels(passage)).unwrap_or_default();
    let read: HashSet<_> = read.spans.iter().map(|(range, ..)| (range.start, range.end)).collect();
    passage.flat_spans().iter().filter(|span| !read.contains(&(span.start, span.end))).count()
}
