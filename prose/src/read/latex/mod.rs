//! LaTeX to prose, with a map back to the source.
//!
//! This is no TeX: it knows the common commands, and expands those of an author's own that only substitute. Any other
//! command is taken to print its arguments.

mod blocks;
mod emphasis;
mod macros;
mod reader;
mod tokens;
mod vocabulary;

use std::ops::Range;
use std::rc::Rc;

use crate::mapped::Mapped;
pub use blocks::blocks;
pub use macros::Macros;
pub use reader::read;

#[derive(Default)]
pub struct Paragraph {
    /// On one line, with formulas between dollar signs.
    pub prose: Mapped,
    pub is_heading: bool,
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
    /// Where in the source it begins.
    pub start: usize,
}

impl Paragraph {
    /// A run of spaces becomes one, and none starts the text.
    fn push(&mut self, text: &str, source: Range<usize>) {
        let own = &self.prose.text;
        if !(text.is_empty() || text == " " && (own.is_empty() || own.ends_with(' '))) {
            self.prose.push(text, source);
        }
    }
}
