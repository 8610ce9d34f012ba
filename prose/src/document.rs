//! A whole document's prose as plain blocks, whichever markup it is in.

mod syntax;

use std::fmt::Display;
use std::ops::Range;

use crate::error::Result;
use crate::formulas::formulas;
use crate::mapped::Mapped;
use crate::read::directives::CODE;
use crate::read::latex;
pub use syntax::Syntax;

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
}

#[derive(Clone, Debug)]
pub struct SourceFile {
    /// From the main file's folder. Empty for the main file.
    pub path: String,
    pub source: String,
}

impl Document {
    pub fn read(source: &str, syntax: Syntax) -> Result<Self> {
        Ok(Self::of_blocks(source, syntax, syntax.blocks(source)?))
    }

    /// `emphasis` is in bytes, and `None` where the typography is not known.
    pub fn plain(text: &str, emphasis: Option<Vec<Range<usize>>>) -> Self {
        let has_typography = emphasis.is_some();
        let block = Block { emphasis: emphasis.unwrap_or_default(), ..Block::verbatim(text) };
        Self { has_typography, ..Self::of_blocks(text, Syntax::Text, vec![block]) }
    }

    /// LaTeX with the files that it includes. See [`latex::blocks_of_project`] for what `load` must do.
    pub fn read_project<E: Display>(source: &str, load: impl FnMut(&str) -> Result<Option<String>, E>) -> Result<Self> {
        let project = latex::blocks_of_project(source, load)?;
        let (block_files, blocks) = project.blocks.into_iter().unzip();
        let missing = project.missing.into_iter().map(|file| file.path).collect();
        let mut document = Self { block_files, missing, ..Self::of_blocks(source, Syntax::Latex, blocks) };
        document
            .files
            .extend(project.included.into_iter().map(|file| SourceFile { path: file.path, source: file.source }));
        Ok(document)
    }

    fn of_blocks(source: &str, syntax: Syntax, blocks: Vec<Block>) -> Self {
        Self {
            syntax,
            block_files: vec![0; blocks.len()],
            blocks,
            files: vec![SourceFile { path: String::new(), source: source.to_owned() }],
            missing: Vec::new(),
            has_typography: syntax != Syntax::Text,
        }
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

    /// A block's spelling of a range has a formula in the place of each piece of code. This puts the code back.
    pub fn with_code(&self, block: usize, range: &Range<usize>, mut spelling: String) -> String {
        if matches!(self.syntax, Syntax::Markdown | Syntax::Mdx | Syntax::Notebook | Syntax::Rst) {
            for (start, _) in self.blocks[block].prose.text[range.clone()].match_indices(CODE) {
                let (file, code) = self.source_of(block, &(range.start + start..range.start + start + CODE.len()));
                if let Some(code) = self.files[file].source[code].split('`').skip(1).find(|part| !part.is_empty()) {
                    spelling = spelling.replacen("$x$", code.trim(), 1);
                }
            }
        }
        spelling
    }

    pub fn has_prose(&self) -> bool {
        self.blocks.iter().any(|block| block.prose.text.contains(char::is_alphanumeric))
    }

    /// The blocks, with an empty line between them.
    pub fn prose(&self) -> String {
        Vec::from_iter(self.blocks.iter().map(|block| block.prose.text.as_str())).join("\n\n")
    }

    /// The index of the file, and the slice of it, that a range of a block came from. The range must not be empty.
    pub fn source_of(&self, block: usize, range: &Range<usize>) -> (usize, Range<usize>) {
        let file = self.block_files[block];
        let (source, range) = (&self.files[file].source, self.blocks[block].prose.source_of(range));
        (file, source.floor_char_boundary(range.start)..source.ceil_char_boundary(range.end))
    }
}

#[derive(Clone, Debug, Default)]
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
    fn verbatim(text: &str) -> Self {
        let mut block = Self::default();
        block.prose.push(text, 0..text.len());
        block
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
