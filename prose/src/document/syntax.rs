//! The kinds of source, and their names.

use std::path::Path;

/// The markup that a document is written in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Syntax {
    /// No markup, but for what is pasted along with a definition.
    #[default]
    Text,
    /// CommonMark, and its dialects: GitHub's, Pandoc's, Quarto, R Markdown, MyST, MkDocs and Obsidian.
    Markdown,
    /// Markdown with JSX.
    Mdx,
    /// A Jupyter notebook.
    Notebook,
    /// reStructuredText.
    Rst,
    /// LaTeX.
    Latex,
    /// HTML.
    Html,
}

/// Each syntax with its name and the extensions of its files.
const SYNTAXES: &[(Syntax, &str, &[&str])] = &[
    (Syntax::Text, "text", &[]),
    (Syntax::Markdown, "markdown", &["md", "markdown", "qmd", "rmd"]),
    (Syntax::Mdx, "mdx", &["mdx"]),
    (Syntax::Notebook, "notebook", &["ipynb"]),
    (Syntax::Rst, "rst", &["rst"]),
    (Syntax::Latex, "latex", &["tex", "latex", "ltx"]),
    (Syntax::Html, "html", &["html", "htm", "xhtml"]),
];

impl Syntax {
    /// By its name, such as `markdown`, or by an extension, such as `qmd`, in any letter case.
    pub fn from_name(name: &str) -> Option<Self> {
        let name = name.to_ascii_lowercase();
        SYNTAXES.iter().find(|(_, own, extensions)| *own == name || extensions.contains(&&*name)).map(|row| row.0)
    }

    /// By the extension of a file with markup. `None` for any other, and for plain text.
    pub fn from_path(path: impl AsRef<Path>) -> Option<Self> {
        let extension = path.as_ref().extension()?.to_str()?.to_ascii_lowercase();
        SYNTAXES.iter().find(|(.., extensions)| extensions.contains(&&*extension)).map(|row| row.0)
    }

    /// What `--from` calls it.
    pub fn name(self) -> &'static str {
        SYNTAXES.iter().find(|row| row.0 == self).map_or("", |row| row.1)
    }

    /// The names of all.
    pub fn names() -> impl Iterator<Item = &'static str> {
        SYNTAXES.iter().map(|row| row.1)
    }
}
