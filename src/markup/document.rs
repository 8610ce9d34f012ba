//! A whole document's prose as plain blocks, whichever markup it is in.

use std::ops::Range;

use super::latex::{self, Macros};
use super::mapped::Mapped;
pub use super::markdown::read as in_markdown;
use super::{Prose, Roles, Tree};
use crate::error::Result;

#[derive(Default)]
pub struct Block {
    pub prose: Mapped,
    pub is_heading: bool,
    /// What is in italics or bold. Ranges overlap where one emphasis lies inside another.
    pub emphasis: Vec<Range<usize>>,
}

impl Block {
    /// Where in the source it begins.
    pub fn start(&self) -> usize {
        self.prose.source_of(&(0..1)).start
    }
}

pub fn in_latex(source: &str) -> Result<Vec<Block>> {
    let paragraphs = latex::read(source, &Macros::default(), &[])?.into_iter();
    Ok(paragraphs
        .map(|latex::Paragraph { prose, is_heading, emphasis, .. }| Block { prose, is_heading, emphasis })
        .collect())
}

pub fn in_html(source: &str) -> Result<Vec<Block>> {
    let prose = Prose::of_page(Tree::parse(source.to_owned(), &Roles::default())?);
    let block = |passage: &super::Passage| {
        let mut block = Block { is_heading: passage.is_heading, emphasis: passage.emphasis(), ..Block::default() };
        passage
            .segments
            .iter()
            .for_each(|part| block.prose.push(&passage.text[part.text.clone()], part.source.clone()));
        block
    };
    Ok(prose.passages.iter().map(block).collect())
}
