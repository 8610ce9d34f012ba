//! The formats that list words with their BIO tags. Words are parted by spaces and by the ends of spans.

use super::jsonl;
use super::spans::{one_word, stretches};
use crate::corpus::Passage;
use crate::corpus::passage::field;

pub(super) fn tagged(passage: &Passage) -> Vec<(&str, String)> {
    let mut words = Vec::new();
    for (plain, span) in stretches(passage) {
        words.extend(plain.split_whitespace().map(|word| (word, "O".to_owned())));
        if let Some(span) = span {
            words.extend(span.text.split_whitespace().zip(tags(&span.label)));
        }
    }
    words
}

/// For each word of a span.
pub(super) fn tags(label: &str) -> impl Iterator<Item = String> {
    let label = one_word(label);
    std::iter::once(format!("B-{label}")).chain(std::iter::repeat(format!("I-{label}")))
}

pub fn conll(passage: &Passage) -> String {
    let line = |(word, tag)| if passage.spans.is_some() { format!("{word}\t{tag}\n") } else { format!("{word}\n") };
    String::from_iter(tagged(passage).into_iter().map(line)) + "\n"
}

/// Whether a field of this name would be taken for the words or their tags.
pub(super) fn is_reserved(name: &str) -> bool {
    ["tokens", "ner_tags", "tags"].contains(&name) || jsonl::is_reserved(name)
}

/// The text goes along, so that its spacing is not lost.
pub(super) fn hugging_face(passage: &Passage) -> String {
    let (tokens, tags): (Vec<_>, Vec<_>) = tagged(passage).into_iter().unzip();
    let mut row = passage.fields.clone();
    row.retain(|name, _| !is_reserved(name));
    row.extend([("text".to_owned(), field(&passage.text)), ("tokens".to_owned(), field(&tokens))]);
    row.extend(passage.spans.as_ref().map(|_| ("ner_tags".to_owned(), field(&tags))));
    jsonl::line(&row)
}
