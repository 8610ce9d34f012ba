//! What the reader makes of a source.

use std::ops::Range;
use std::rc::Rc;

use crate::document::BlockRole;
use crate::mapped::Mapped;

#[derive(Default)]
pub struct Paragraph {
    /// On one line, with formulas between dollar signs.
    pub prose: Mapped,
    /// Which file of a project it is from. The main one is 0.
    pub file: usize,
    /// Whether it is a heading or a caption.
    pub is_heading: bool,
    pub role: BlockRole,
    /// Those that it lies in, outermost first.
    pub environments: Vec<Rc<Environment>>,
    /// What is set in italics, in bold or underlined. These may nest.
    pub emphasis: Vec<Range<usize>>,
    /// Of that, what a group within the paragraph marks.
    pub stressed: Vec<Range<usize>>,
    /// What is printed by the macros that were asked for.
    pub named: Vec<Range<usize>>,
}

pub struct Environment {
    pub name: String,
    /// For a theorem its heading, and for another of the author's environments the code that begins it.
    pub declared: String,
    /// What its name or declaration says that it holds.
    pub role: Option<BlockRole>,
    /// Where in the source it begins.
    pub start: usize,
}

impl Paragraph {
    /// A run of spaces becomes one, and none starts the text.
    pub(super) fn push(&mut self, text: &str, source: Range<usize>) {
        let own = &self.prose.text;
        if !(text.is_empty() || text == " " && (own.is_empty() || own.ends_with(' '))) {
            self.prose.push(text, source);
        }
    }
}
