//! What a caller asks of a reader.

use std::collections::BTreeMap;

use super::format::Format;

/// Old names of labels, and their new ones.
pub type Renames = BTreeMap<String, String>;

/// How a corpus is read.
#[derive(Clone, Debug, Default)]
pub struct Options {
    pub from: Option<Format>,
    /// As the web names it, such as `windows-1252`. UTF-8 if there is none.
    pub encoding: Option<String>,
    pub rename: Renames,
    /// Labels to leave out, by their old names or their new ones.
    pub drop: Vec<String>,
    /// The tags that numbers in `ner_tags` stand for.
    pub tag_names: Vec<String>,
    pub goal: Goal,
    /// The columns or fields that together are the text.
    pub text_columns: Vec<String>,
    /// What stands between sentences, to be read as a space.
    pub sentence_separator: Option<String>,
    /// The column or field with a passage's labels or keyphrases, and what parts them there.
    pub label_column: Option<String>,
    pub label_separator: Option<String>,
    /// Whether the file was only found in a folder. A PDF without text is then a figure, and no error.
    pub is_listed: bool,
}

/// What a labelled corpus must have.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Goal {
    #[default]
    Spans,
    Relations,
    Labels,
    Keyphrases,
}

/// What is wanted of a file.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Wanted {
    Text,
    TextAndLabels,
    /// A list of terms needs no text.
    Answers,
}
