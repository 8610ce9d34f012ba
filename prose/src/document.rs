//! A whole document's prose as plain blocks, whichever markup it is in.

mod block;
mod project;
mod syntax;

use std::ops::Range;

use crate::error::Result;
use crate::read::html::{self, PageText};
use crate::read::includes::{Load, Project};
use crate::read::latex;
pub(crate) use block::SMALLEST_SECTION;
pub use block::{Block, BlockRole};
pub use syntax::Syntax;

pub const BLOCK_BREAK: &str = "\n\n";

/// What a reader sees of a source, with the way back to it.
#[derive(Clone, Debug)]
pub struct Document {
    pub syntax: Syntax,
    /// In reading order. Plain text is one block, as a model parts it by its own rules.
    pub blocks: Vec<Block>,
    /// The main file, and then those that it includes.
    pub files: Vec<SourceFile>,
    /// The paths of included files that are not there.
    pub missing: Vec<String>,
    /// Whether text without emphasis is known to have none.
    pub has_typography: bool,
    block_files: Vec<usize>,
    /// Whether a block had words, even if it has been left out since.
    has_prose: bool,
    /// For a PDF.
    pagination: Option<Pagination>,
    /// For HTML. A function, so that a program that reads only plain text links no parser.
    read_page: Option<fn(&str) -> Result<PageText>>,
}

/// Pages count from 1.
#[derive(Clone, Debug)]
pub(crate) struct Pagination {
    /// The offsets at which the text turns to another page, each with its number.
    pub starts: Vec<(usize, usize)>,
    pub count: usize,
    /// How many have no text.
    pub blank: usize,
}

#[derive(Clone, Debug, Default)]
pub struct SourceFile {
    /// From the main file's folder. Empty for the main file.
    pub path: String,
    pub source: String,
    pub syntax: Syntax,
    /// Whether only some of its lines are included.
    pub is_partial: bool,
    /// The LaTeX declarations that it takes from other files. With these as [`latex::Settings::preamble`], it reads
    /// alone as it does in its project.
    pub preamble: String,
}

impl Document {
    /// One source, without the files that it includes.
    pub fn read(source: &str, syntax: Syntax) -> Result<Self> {
        Self::read_with(source, syntax, &latex::Settings::default(), None)
    }

    /// With `load`, included files are read too: each once, however often it is included.
    pub fn read_with(source: &str, syntax: Syntax, latex: &latex::Settings, load: Option<Load>) -> Result<Self> {
        let Project { blocks, files, missing } = match syntax {
            Syntax::Latex => latex::read(source, latex, load)?,
            _ => project::read(source, syntax, load)?,
        };
        let has_prose = blocks.iter().any(|(_, block)| block.prose.text.contains(char::is_alphanumeric));
        let (block_files, blocks) = blocks.into_iter().unzip();
        let (has_typography, read_page) = (syntax != Syntax::Text, (syntax == Syntax::Html).then_some(html::page as _));
        Ok(Self { syntax, blocks, files, missing, has_typography, block_files, has_prose, pagination: None, read_page })
    }

    /// `emphasis` is in bytes, and `None` where the typography is not known.
    pub fn plain(text: &str, emphasis: Option<Vec<Range<usize>>>) -> Self {
        Self {
            syntax: Syntax::Text,
            has_typography: emphasis.is_some(),
            blocks: vec![Block { emphasis: emphasis.unwrap_or_default(), ..Block::verbatim(text) }],
            files: vec![SourceFile { source: text.to_owned(), ..SourceFile::default() }],
            missing: Vec::new(),
            block_files: vec![0],
            has_prose: text.contains(char::is_alphanumeric),
            pagination: None,
            read_page: None,
        }
    }

    /// A PDF has no source that a reader could look at, so its prose stands for one.
    pub(crate) fn of_pdf(text: String, blocks: Vec<Block>, pagination: Pagination) -> Self {
        Self {
            syntax: Syntax::Text,
            has_typography: true,
            has_prose: text.contains(char::is_alphanumeric),
            block_files: vec![0; blocks.len()],
            blocks,
            files: vec![SourceFile { source: text, ..SourceFile::default() }],
            missing: Vec::new(),
            pagination: Some(pagination),
            read_page: None,
        }
    }

    /// Whether it is text as someone typed or pasted it, which no reader has parted into blocks.
    pub fn is_plain(&self) -> bool {
        self.syntax == Syntax::Text && self.pagination.is_none()
    }

    /// For a PDF: the number of the page that a byte of its text is on, from 1.
    pub fn page_at(&self, offset: usize) -> Option<usize> {
        let starts = &self.pagination.as_ref()?.starts;
        starts.get(starts.partition_point(|&(start, _)| start <= offset).saturating_sub(1)).map(|&(_, page)| page)
    }

    /// For a PDF in which more pages lack text than its figures and chapters would explain: how many, and of how many.
    pub fn blank_pages(&self) -> Option<[usize; 2]> {
        let Pagination { count, blank, .. } = self.pagination.as_ref()?;
        (3 * blank > *count).then_some([*blank, *count])
    }

    /// For HTML: the page, whose passages are the blocks.
    pub(crate) fn page(&self) -> Option<PageText> {
        self.read_page?(&self.files[0].source).ok().filter(|page| page.passages.len() == self.blocks.len())
    }

    /// Drops the blocks of the included files that are read elsewhere. What they declare has been taken in.
    pub fn leave_out(&mut self, mut is_read_elsewhere: impl FnMut(&SourceFile) -> bool) {
        let is_dropped = Vec::from_iter([false].into_iter().chain(self.files[1..].iter().map(&mut is_read_elsewhere)));
        let blocks = self.block_files.drain(..).zip(self.blocks.drain(..));
        (self.block_files, self.blocks) = blocks.filter(|&(file, _)| !is_dropped[file]).unzip();
    }

    /// For each block, the index of its file.
    pub fn block_files(&self) -> &[usize] {
        &self.block_files
    }

    /// A heading or a link names a topic, a bibliography a work, and the tables of a paper hold data. None defines a term.
    pub fn may_define(&self, block: usize) -> bool {
        match self.blocks[block].role {
            BlockRole::Heading | BlockRole::Links | BlockRole::Bibliography => false,
            BlockRole::Cell => self.syntax != Syntax::Latex && self.pagination.is_none(),
            _ => true,
        }
    }

    /// A block's spelling of a range has `$x$` for each piece of code, and in HTML for a formula. This puts them back.
    pub fn with_code(&self, block: usize, range: &Range<usize>, spelling: String) -> String {
        let block = &self.blocks[block];
        let placeholders = block.placeholders_in(range).iter();
        let mut hidden = placeholders.filter(|(own, _)| block.prose.text[own.clone()] == *block::CODE);
        let mut parts = spelling.split("$x$");
        let first = parts.next().unwrap_or_default().to_owned();
        parts.fold(first, |done, part| done + hidden.next().map_or("$x$", |(_, written)| written.trim()) + part)
    }

    pub fn has_prose(&self) -> bool {
        self.has_prose
    }

    /// The blocks, with [`BLOCK_BREAK`] between them.
    pub fn prose(&self) -> String {
        Vec::from_iter(self.blocks.iter().map(|block| block.prose.text.as_str())).join(BLOCK_BREAK)
    }

    /// The index of the file, and the slice of it, that a range of a block came from. The range must not be empty.
    pub fn source_of(&self, block: usize, range: &Range<usize>) -> (usize, Range<usize>) {
        let file = self.block_files[block];
        let (source, range) = (&self.files[file].source, self.blocks[block].prose.source_of(range));
        (file, source.floor_char_boundary(range.start)..source.ceil_char_boundary(range.end))
    }

    /// The other way: for each range of the main file, its block and the text there that came from it. `None` for one
    /// that holds no prose, or that ends in another block than it begins in.
    pub fn locate(&self, ranges: impl IntoIterator<Item = Range<usize>>) -> Vec<Option<(usize, Range<usize>)>> {
        let blocks = self.blocks.iter().enumerate().filter(|&(index, _)| self.block_files[index] == 0);
        let mut segments = Vec::from_iter(
            blocks.flat_map(|(index, block)| block.prose.words().map(move |(text, source)| (index, text, source))),
        );
        segments.sort_by_key(|(.., source)| source.start);
        let locate = |range: Range<usize>| {
            let before = &segments[..segments.partition_point(|(.., source)| source.start < range.end)];
            let touched =
                &before[before.iter().rposition(|(.., source)| source.end <= range.start).map_or(0, |at| at + 1)..];
            let block = Some(touched.first()?.0).filter(|&block| touched[touched.len() - 1].0 == block)?;
            let parts = touched.iter().filter(|segment| segment.0 == block).map(|(_, text, source)| {
                if text.len() != source.len() {
                    return text.clone();
                }
                text.start + range.start.saturating_sub(source.start)..text.end - source.end.saturating_sub(range.end)
            });
            let found = parts.reduce(|all, part| all.start.min(part.start)..all.end.max(part.end))?;
            let text = &self.blocks[block].prose.text;
            Some((block, text.floor_char_boundary(found.start)..text.ceil_char_boundary(found.end)))
        };
        ranges.into_iter().map(locate).collect()
    }
}
