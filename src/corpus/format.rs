//! The formats that are read, and how a file's is told.

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::{Input, conll, table};
use crate::error::Result;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Format {
    Text,
    Markdown,
    Latex,
    Html,
    // One reader takes all JSON, as a row's fields tell which tool wrote it.
    #[serde(alias = "json", alias = "scierc", alias = "huggingface", alias = "doccano", alias = "label-studio")]
    #[cfg_attr(feature = "cli", value(aliases = ["json", "scierc", "huggingface", "doccano", "label-studio"]))]
    Jsonl,
    Csv,
    Tsv,
    Conll,
    Brat,
}

impl Format {
    /// `None` where the name leaves it open, as `.txt` does.
    pub fn of_name(path: &Path) -> Option<Self> {
        if path.is_dir() {
            return Some(Self::Brat);
        }
        Some(match path.extension()?.to_ascii_lowercase().to_str()? {
            "jsonl" | "ndjson" | "json" => Self::Jsonl,
            "csv" => Self::Csv,
            "tsv" => Self::Tsv,
            "conll" | "conllu" | "conllup" | "iob" | "iob2" | "bio" | "bioes" => Self::Conll,
            "ann" => Self::Brat,
            "md" | "markdown" => Self::Markdown,
            "tex" | "latex" | "ltx" => Self::Latex,
            "html" | "htm" | "xhtml" => Self::Html,
            _ => return None,
        })
    }

    pub(super) fn of_content(input: &mut Input) -> Result<Self> {
        let head = input.head()?;
        let opening = String::from_iter(head.chars().filter(|sign| !sign.is_whitespace()).take(3));
        Ok(if opening.starts_with("{\"") || opening == "[{\"" {
            Self::Jsonl
        } else if !conll::starts_tagged(&head) && table::has_labels(&head) {
            Self::Csv
        } else if conll::is_mostly_tagged(&head) {
            Self::Conll
        } else {
            Self::Text
        })
    }
}
