//! A page as a document's blocks.

use super::page_text::PageText;
use super::roles::Roles;
use super::text_block::TextBlock;
use super::tree::Tree;
use crate::document::Block;
use crate::error::Result;

pub fn page(source: &str) -> Result<PageText> {
    Ok(PageText::of_page(Tree::parse(source.to_owned(), &Roles::default())?))
}

pub fn blocks(source: &str) -> Result<Vec<Block>> {
    let prose = page(source)?;
    let block = |passage: &TextBlock| {
        let mut block =
            Block { role: passage.role, level: passage.level, emphasis: passage.emphasis(), ..Block::default() };
        for part in &passage.segments {
            block.prose.push(&passage.text[part.text.clone()], part.source.clone());
        }
        block
    };
    let mut blocks = Vec::from_iter(prose.passages.iter().map(block));
    super::marks::add(&prose, &mut blocks);
    Ok(blocks)
}
