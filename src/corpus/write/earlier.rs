//! Whether a file that is in the way of an output is of the output's kind.

use std::path::Path;

use super::{Target, html};
use crate::corpus::Format;
use crate::corpus::brat::is_annotated;
use crate::files::peek;

impl Target {
    /// The file must read as this writer's work. A name will do only if nothing but corpora has such names.
    pub fn is_kind_of(self, file: &Path) -> bool {
        let kind = if self == Self::Huggingface { Self::Jsonl } else { self };
        let (head, has_name) = (peek::head(file), Self::of_name(file) == Some(kind));
        if let Some(written) = Self::of_content(file, &head) {
            return written == kind;
        }
        // Without labels, text and CoNLL show only by the empty line after their last passage.
        let ends_passage = peek::ends_with(file, "\n\n");
        match kind {
            // Settings and logs are JSON too.
            Self::Jsonl => has_name && !head.trim_start_matches('\u{feff}').trim_start().starts_with(['{', '[']),
            Self::Text => ends_passage && Format::of_name(file).is_none() && !is_annotated(file),
            Self::Conll => has_name || ends_passage && !head.contains(' '),
            Self::Csv | Self::Tsv => head.starts_with("\"sentence\"\n"),
            Self::Brat => has_name,
            Self::Html | Self::Huggingface => false,
        }
    }

    fn of_content(file: &Path, head: &str) -> Option<Self> {
        let is_tagged = |line: &str| {
            let tag = line.rsplit_once(['\t', ' ']).unwrap_or_default().1;
            tag == "O" || tag.starts_with("B-") || tag.starts_with("I-")
        };
        let lines = Vec::from_iter(head.lines().filter(|line| !line.is_empty() && !line.starts_with('#')).take(100));
        let signs = [
            (Self::Jsonl, peek::has_keys(file, &["text"])),
            (Self::Csv, head.starts_with("\"sentence\",")),
            (Self::Tsv, head.starts_with("\"sentence\"\t")),
            (Self::Html, head.starts_with(html::HEAD)),
            (Self::Conll, lines.len() > 1 && lines.into_iter().all(is_tagged)),
        ];
        signs.into_iter().find_map(|(kind, is_shown)| is_shown.then_some(kind))
    }
}
