//! A whole document's prose as plain blocks, whichever markup it is in.

use std::ops::Range;

use crate::mapped::Mapped;

#[derive(Default)]
pub struct Block {
    pub prose: Mapped,
    pub role: BlockRole,
    /// What is in italics or bold. Ranges overlap where one emphasis lies inside another.
    pub emphasis: Vec<Range<usize>>,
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
    Caption,
    Cell,
    /// Part of a list of links, such as a table of contents.
    Links,
    /// A footnote, or a note in the margin.
    Note,
    Bibliography,
}

impl Block {
    /// Where in the source it begins.
    pub fn start(&self) -> usize {
        self.prose.source_of(&(0..1)).start
    }
}
