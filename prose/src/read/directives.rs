//! What the names of directives and roles mean. Sphinx, MyST, Quarto, bookdown, MkDocs and Obsidian share most of them.

use super::titles::role_of_first_word;
use crate::document::BlockRole;

/// Boxes that take no title, so that what follows their name is their text.
const ADMONITIONS: &str = "attention caution danger epigraph error highlights hint important note pull-quote seealso \
    tip warning";
const TITLED: &str = "admonition algorithm aside assumption axiom card conjecture corollary criterion dropdown \
    grid-item-card hypothesis lemma observation proof property proposition remark rubric sidebar tab tab-item theorem \
    topic";
const CONTAINERS: &str = "block block2 compound container div glossary grid grid-item hlist only tab-set tabs toggle";
const LITERAL: &str = "autosummary bibliography code code-block code-cell csv-table digraph doctest graphviz \
    hidden highlight image index ipython jupyter-execute literalinclude math mermaid meta parsed-literal plot \
    productionlist raw role sourcecode testcleanup testcode testoutput testsetup tikz toctree todo uml";
/// The engines of knitr and Quarto, whose chunks look like directives.
const LANGUAGES: &str = "asy awk bash c cat cc clojure coffee comment cpp css d3 dot embed eviews exec fortran fortran95 \
    gawk glsl go groovy haskell html java javascript js json julia kotlin latex lein lua markdown matlab maxima md mojo \
    mysql node observable octave ojs perl php powershell psql py pyodide python r rcpp rscript ruby rust sage sas sass \
    scala scss sed sh shinylive-python shinylive-r sql stan stata swift targets tex text ts typescript typst verbatim \
    webr webr-r xml yaml zsh";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Directive {
    /// A box of prose. Without a role of its own it has that of the box around it.
    Prose(Argument, Option<BlockRole>),
    /// Code, data, or what is not shown.
    Literal,
    /// Stands for another file.
    Include,
    /// MyST's box of reStructuredText.
    Rst,
    Unknown,
}

/// What follows a directive's name on its line.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Argument {
    Text,
    Title,
    Caption,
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
            "proof" => Self::Prose(Argument::Title, Some(BlockRole::Proof)),
            "fig" | "figure" => Self::Prose(Argument::Setting, Some(BlockRole::Caption)),
            "include" | "mdinclude" => Self::Include,
            "eval-rst" => Self::Rst,
            "list-table" | "table" => Self::Prose(Argument::Caption, Some(BlockRole::Cell)),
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

    /// Its own role, or else that of a title such as "Definition 2" or of a class.
    pub fn role_with(self, argument: &str) -> Option<BlockRole> {
        let is_titled = matches!(self, Self::Prose(Argument::Title | Argument::Setting, _));
        self.role().or_else(|| role_of_first_word(argument).filter(|_| is_titled))
    }
}

pub fn is_language(name: &str) -> bool {
    is_among(LANGUAGES, &name.to_ascii_lowercase())
}

/// How a role shows its content.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum TextRole {
    Plain,
    Emphasis,
    /// Emphasis that marks a defined term.
    Term,
    Math,
    Code,
    Hidden,
}

impl TextRole {
    pub fn named(name: &str) -> Self {
        match &*without_domain(name) {
            _ if name.starts_with("cite") || name.starts_with("footcite") => Self::Hidden,
            "def" | "definition" | "dfn" => Self::Term,
            "emphasis" | "strong" | "title-reference" => Self::Emphasis,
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
