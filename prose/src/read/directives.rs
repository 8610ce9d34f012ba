//! What the names of directives and roles mean. Sphinx, MyST, Quarto, bookdown, MkDocs and Obsidian share most of them.

use crate::document::BlockRole;

/// What stands for a piece of code, so that the model reads one word.
pub const CODE: &str = r"\(x\)";

/// Boxes that take no title, so that what follows their name is their text.
const ADMONITIONS: &str = "attention caution danger epigraph error highlights hint important note pull-quote seealso \
    tip warning";
const TITLED: &str = "admonition algorithm aside assumption axiom card conjecture corollary criterion dropdown \
    grid-item-card hypothesis lemma observation proof property proposition remark rubric sidebar tab tab-item theorem \
    topic";
const CONTAINERS: &str = "block block2 compound container div glossary grid grid-item hlist only tab-set tabs toggle";
const LITERAL: &str = "autosummary bibliography code code-block code-cell csv-table digraph doctest eval-rst graphviz \
    hidden highlight image include index ipython jupyter-execute literalinclude math mermaid meta parsed-literal plot \
    productionlist raw role sourcecode testcleanup testcode testoutput testsetup tikz toctree todo uml";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Directive {
    /// A box of prose. Without a role of its own it has that of the box around it.
    Prose(Argument, Option<BlockRole>),
    /// Code, data, or what is not shown.
    Literal,
    Unknown,
}

/// What follows a directive's name on its line.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Argument {
    Text,
    Title,
    /// A file, a class or a signature.
    Setting,
}

impl Directive {
    pub fn named(name: &str) -> Self {
        match &*without_domain(name) {
            "def" | "defn" | "definition" => Self::Prose(Argument::Title, Some(BlockRole::Definition)),
            "example" | "exercise" | "exm" | "exr" | "sol" | "solution" => {
                Self::Prose(Argument::Title, Some(BlockRole::Example))
            }
            "fig" | "figure" => Self::Prose(Argument::Setting, Some(BlockRole::Caption)),
            "list-table" | "table" => Self::Prose(Argument::Title, Some(BlockRole::Cell)),
            "column-margin" | "margin" => Self::Prose(Argument::Title, Some(BlockRole::Note)),
            "refs" => Self::Prose(Argument::Setting, Some(BlockRole::Bibliography)),
            name if is_among(ADMONITIONS, name) => Self::Prose(Argument::Text, None),
            name if is_among(TITLED, name) => Self::Prose(Argument::Title, None),
            name if is_among(CONTAINERS, name) => Self::Prose(Argument::Setting, None),
            name if is_among(LITERAL, name) => Self::Literal,
            _ => Self::Unknown,
        }
    }

    pub fn role(self) -> Option<BlockRole> {
        if let Self::Prose(_, role) = self { role } else { None }
    }
}

/// How a role shows its content.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum TextRole {
    Plain,
    Emphasis,
    Math,
    Code,
    Hidden,
}

impl TextRole {
    pub fn named(name: &str) -> Self {
        match &*without_domain(name) {
            _ if name.starts_with("cite") || name.starts_with("footcite") => Self::Hidden,
            "def" | "definition" | "dfn" | "emphasis" | "strong" | "title-reference" => Self::Emphasis,
            "m" | "math" => Self::Math,
            name if is_among("abbr doc download guilabel index ref sc sub subscript sup superscript term u", name) => {
                Self::Plain
            }
            _ => Self::Code,
        }
    }
}

/// What is shown of `title <target>`.
pub fn link_title(content: &str) -> &str {
    let title = content.strip_suffix('>').and_then(|rest| rest.rsplit_once('<')).map(|(title, _)| title.trim_end());
    title.filter(|title| !title.is_empty()).unwrap_or(content)
}

pub fn is_name_character(character: char) -> bool {
    character.is_ascii_alphanumeric() || "-_:".contains(character)
}

/// `prf:definition` is a `definition`.
fn without_domain(name: &str) -> String {
    name.rsplit(':').next().unwrap_or(name).to_ascii_lowercase()
}

fn is_among(names: &str, name: &str) -> bool {
    names.split(' ').any(|own| own == name)
}
