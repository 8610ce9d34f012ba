//! A paragraph, a heading or a cell, with what its author marked in it.

use std::ops::Range;

use crate::formulas::formulas;
use crate::mapped::Mapped;

/// What stands for a piece of code, so that the model reads one word.
pub(crate) const CODE: &str = r"\(x\)";

#[derive(Clone, Debug, Default)]
pub struct Block {
    pub prose: Mapped,
    pub role: BlockRole,
    /// For a heading that opens a section: 1 for the largest kind, and more for those inside it. Otherwise 0.
    pub level: u8,
    /// What is in italics or bold. Ranges overlap where one emphasis lies inside another.
    pub emphasis: Vec<Range<usize>>,
    /// Of that, the phrases that the author marked one by one, unlike the italics of a theorem or a variable.
    pub stressed: Vec<Range<usize>>,
    /// What the author marked as a defined term, as with `<dfn>`.
    pub terms: Vec<Range<usize>>,
    /// In order, the parts of the text that stand for something else, each with that as a reader would write it: code,
    /// or a formula between dollar signs.
    pub placeholders: Vec<(Range<usize>, String)>,
    /// The short forms whose long form the author has declared, each with that.
    pub abbreviations: Vec<(Range<usize>, String)>,
    /// Whether it goes on with the LaTeX definition that an earlier block began.
    pub continues_definition: bool,
}

/// What a block is for, as far as its source tells.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum BlockRole {
    #[default]
    Paragraph,
    Heading,
    /// Part of a box that its author calls a definition.
    Definition,
    /// Part of an example, an exercise or its solution.
    Example,
    Proof,
    Caption,
    Cell,
    /// Part of a list of links, such as a table of contents.
    Links,
    /// A footnote, or a note in the margin.
    Note,
    Bibliography,
}

/// HTML's and Markdown's smaller headings are the titles of paragraphs and theorems.
pub(crate) const SMALLEST_SECTION: u8 = 4;

impl Block {
    pub(super) fn verbatim(text: &str) -> Self {
        let mut block = Self::default();
        block.prose.push(text, 0..text.len());
        block
    }

    pub(crate) fn push_code(&mut self, code: &str, source: Range<usize>) {
        self.push_placeholder(CODE, code.trim().to_owned(), source);
    }

    pub(crate) fn push_formula(&mut self, tex: &str, is_display: bool, source: Range<usize>) {
        let written = if is_display { format!(" $${}$$ ", tex.trim()) } else { format!("${}$", tex.trim()) };
        self.push_placeholder(&format!(r"\({tex}\)"), written, source);
    }

    fn push_placeholder(&mut self, text: &str, written: String, source: Range<usize>) {
        let start = self.prose.text.len();
        self.prose.push(text, source);
        self.placeholders.push((start..self.prose.text.len(), written));
    }

    /// The same block, which was read from the text of `outer`, mapped to the source of `outer`.
    pub(crate) fn through(self, outer: &Mapped) -> Self {
        Self { prose: self.prose.through(outer), ..self }
    }

    /// The placeholders that a range touches.
    pub fn placeholders_in(&self, range: &Range<usize>) -> &[(Range<usize>, String)] {
        let rest = &self.placeholders[self.placeholders.partition_point(|(own, _)| own.end <= range.start)..];
        &rest[..rest.partition_point(|(own, _)| own.start < range.end)]
    }

    /// Each formula's range in the text, with its TeX.
    pub fn formulas(&self) -> impl Iterator<Item = (Range<usize>, &str)> {
        formulas(&self.prose.text)
    }

    /// Where in the source it begins.
    pub fn start(&self) -> usize {
        self.prose.source_of(&(0..1)).start
    }
}
