//! A LaTeX source, or a project of them, as a document's blocks.

use std::fmt::Display;

use super::files::{Arena, Files, IncludedFile, MissingFile};
use super::macros::Macros;
use super::paragraph::Paragraph;
use super::reader::{read, read_project};
use crate::document::{Block, BlockRole};
use crate::error::Result;

pub struct Project {
    /// In reading order, each with the number of the file that it maps back to: 0 for the main one, and `n` for
    /// `included[n - 1]`.
    pub blocks: Vec<(usize, Block)>,
    pub included: Vec<IncludedFile>,
    pub missing: Vec<MissingFile>,
}

/// The blocks of one file, without those that it includes.
pub fn blocks(source: &str) -> Result<Vec<Block>> {
    Ok(read(source, &Macros::default(), &[])?.into_iter().map(block).collect())
}

/// Follows `\input`, `\include`, `\subfile` and `\import`. A file is read once, however often it is included.
///
/// `load` gets a path from the main file's folder, with `/` between its parts, and gives `None` if there is no such
/// file. The path is the author's, so it may be absolute or start with `..`: confining it is up to `load`, whose error
/// ends the reading.
pub fn blocks_of_project<E: Display>(
    main_source: &str,
    mut load: impl FnMut(&str) -> Result<Option<String>, E>,
) -> Result<Project> {
    let arena = Arena::new();
    let mut load = |path: &str| load(path).map_err(|error| error.to_string());
    let (paragraphs, missing) = read_project(main_source, Files::new(&arena, &mut load))?;
    let blocks = paragraphs.into_iter().map(|paragraph| (paragraph.file, block(paragraph))).collect();
    Ok(Project { blocks, included: arena.into_files(), missing })
}

fn block(Paragraph { prose, is_heading, role, emphasis, .. }: Paragraph) -> Block {
    // A caption in LaTeX yields no terms, which callers know by the role of a heading.
    Block { prose, role: if is_heading { BlockRole::Heading } else { role }, emphasis }
}
