//! Whether a file that is in the way of an output is of the output's kind.

use std::path::Path;

use super::{Target, html};
use crate::corpus::Format;
use crate::corpus::brat::is_annotated;
use crate::corpus::input::has_extension;
use crate::files::peek;

impl Target {
    /// The name decides where it stands for just this kind. Otherwise the file must read as this writer's work.
    pub fn is_kind_of(self, file: &Path) -> bool {
        let kind = if self == Self::Huggingface { Self::Jsonl } else { self };
        let (head, has_name) = (peek::head(file), Self::of_name(file) == Some(kind));
        let start = head.trim_start_matches('\u{feff}').trim_start();
        let written = Self::of_content(file, &head);
        // Without labels, text and CoNLL show only by the empty line after their last passage.
        let ends_passage = written.is_none() && peek::ends_with(file, "\n\n");
        match kind {
            _ if written == Some(kind) => true,
            // Settings end in .json too, and corpora in .txt. A page that was not written here is somebody's source.
            Self::Jsonl if has_extension(file, &["json"]) => !start.starts_with(['{', '[']),
            Self::Text if written.is_some() || is_annotated(file) => false,
            Self::Html if start.starts_with('<') => false,
            _ if has_name => true,
            Self::Text => ends_passage && Format::of_name(file).is_none(),
            Self::Conll => ends_passage && !head.contains(' '),
            Self::Csv | Self::Tsv => head.starts_with("\"sentence\"\n"),
            _ => false,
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
