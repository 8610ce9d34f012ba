//! A LaTeX source as a document's blocks.

use super::{Macros, Paragraph, read};
use crate::document::{Block, BlockRole};
use crate::error::Result;

pub fn blocks(source: &str) -> Result<Vec<Block>> {
    let block = |Paragraph { prose, is_heading, emphasis, .. }| Block {
        prose,
        role: if is_heading { BlockRole::Heading } else { BlockRole::Paragraph },
        emphasis,
    };
    Ok(read(source, &Macros::default(), &[])?.into_iter().map(block).collect())
}
