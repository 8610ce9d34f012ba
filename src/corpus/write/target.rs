//! The formats that are written, and the writer of each.

use std::path::Path;

use super::{html, jsonl, table, words};
use crate::corpus::input::has_extension;
use crate::corpus::{Format, Passage};

#[derive(Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Target {
    /// A row for each passage, which holds everything
    Jsonl,
    /// JSON Lines with `tokens` and `ner_tags`
    Huggingface,
    /// A row for each passage, with `sentence` and `word_labels`
    Csv,
    /// The same with tabs
    Tsv,
    /// A line for each word, with its BIO tag
    Conll,
    /// A folder with a .txt and an .ann file for each passage
    Brat,
    /// A page with the spans marked
    Html,
    /// Only the text, with an empty line after each passage
    Text,
}

impl Target {
    pub fn of_name(path: &Path) -> Option<Self> {
        match Format::of_name(path) {
            Some(Format::Jsonl) => Some(Self::Jsonl),
            Some(Format::Csv) => Some(Self::Csv),
            Some(Format::Tsv) => Some(Self::Tsv),
            Some(Format::Conll) => Some(Self::Conll),
            Some(Format::Brat) => Some(Self::Brat),
            Some(Format::Html) => Some(Self::Html),
            _ => has_extension(path, &["txt"]).then_some(Self::Text),
        }
    }

    /// All the passages in one file. `None` for brat, which takes two for each.
    pub fn file(self, passages: &[Passage]) -> Option<String> {
        let each = |write: fn(&Passage) -> String| String::from_iter(passages.iter().map(write));
        Some(match self {
            Self::Jsonl => each(jsonl::corpus_row),
            Self::Huggingface => each(words::hugging_face),
            Self::Csv => table::file(passages, b','),
            Self::Tsv => table::file(passages, b'\t'),
            Self::Conll => each(words::conll),
            Self::Html => html::HEAD.to_owned() + &each(html::paragraph),
            Self::Text => each(|passage| format!("{}\n\n", passage.text.trim())),
            Self::Brat => return None,
        })
    }
}
