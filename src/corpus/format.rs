//! The formats that are read, and which one a file's name tells.

use std::path::Path;

use definienda_prose::document::Syntax;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Format {
    Text,
    Markdown,
    Mdx,
    #[serde(alias = "ipynb")]
    #[cfg_attr(feature = "cli", value(alias = "ipynb"))]
    Notebook,
    Rst,
    Latex,
    Html,
    Pdf,
    // One reader takes all JSON, as a row's fields tell which tool wrote it.
    #[serde(alias = "json", alias = "scierc", alias = "huggingface", alias = "doccano", alias = "label-studio")]
    #[cfg_attr(feature = "cli", value(aliases = ["json", "scierc", "huggingface", "doccano", "label-studio"]))]
    Jsonl,
    Csv,
    Tsv,
    Conll,
    Brat,
}

const DOCUMENTS: [(Format, Syntax); 7] = [
    (Format::Text, Syntax::Text),
    (Format::Markdown, Syntax::Markdown),
    (Format::Mdx, Syntax::Mdx),
    (Format::Notebook, Syntax::Notebook),
    (Format::Rst, Syntax::Rst),
    (Format::Latex, Syntax::Latex),
    (Format::Html, Syntax::Html),
];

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
            "pdf" => Self::Pdf,
            _ => DOCUMENTS.iter().find(|&&(_, syntax)| Some(syntax) == Syntax::from_path(path))?.0,
        })
    }

    /// `None` for the formats of corpora, and for PDF, which is no text.
    pub fn syntax(self) -> Option<Syntax> {
        DOCUMENTS.iter().find(|(format, _)| *format == self).map(|&(_, syntax)| syntax)
    }
}
