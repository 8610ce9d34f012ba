//! Terms in LaTeX: emphasis in a definition's environment, and macros that the user names.

use std::ops::Range;

use definienda_prose::document::BlockRole;
use definienda_prose::read::latex::{self, Environment, Macros};

use super::Settings;
use super::prose::{Block, words_in};
use crate::corpus::input::line_counter;
use crate::error::Result;

/// A definition is one block, with all its paragraphs and items.
pub fn blocks(source: &str, macros: &Macros, settings: &Settings) -> Result<Vec<Block>> {
    let (mut blocks, mut open) = (Vec::<Block>::new(), None);
    let mut line_of = line_counter(source);
    let paragraphs = latex::read(source, macros, &settings.macros)?;
    for paragraph in paragraphs.iter().filter(|paragraph| paragraph.role != BlockRole::Note) {
        let definition = paragraph.environments.iter().find(|environment| is_definition(environment, settings));
        let definition = definition.filter(|_| !paragraph.is_heading).map(|definition| definition.start);
        if definition.is_none() || definition != open {
            let line = line_of(paragraph.prose.source_of(&(0..paragraph.prose.text.len())).start);
            let (is_heading, is_definition) = (paragraph.is_heading, definition.is_some());
            blocks.push(Block { line, is_heading, is_definition, ..Block::default() });
        }
        open = definition;

        let Some(block) = blocks.last_mut() else { continue };
        if !block.text.is_empty() {
            block.text.push(' ');
        }
        let (start, text) = (block.text.len(), paragraph.prose.text.trim_end_matches(' '));
        let moved = |range: &Range<usize>| start + range.start.min(text.len())..start + range.end.min(text.len());
        block.text += text;
        block.words += words_in(text);
        block.terms.extend(paragraph.named.iter().map(moved));
        block.emphasis.extend(paragraph.emphasis.iter().map(moved));
        // Some authors set a whole definition in `\emph`, to undo a theorem's italics.
        block.stressed.extend(paragraph.stressed.iter().filter(|range| range.len() < text.len()).map(moved));
    }
    Ok(blocks)
}

fn is_definition(environment: &Environment, settings: &Settings) -> bool {
    environment.role == Some(BlockRole::Definition) || settings.environments.contains(&environment.name)
}
