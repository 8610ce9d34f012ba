//! What every format that includes other files has in common: paths, limits and the result.

use std::ops::Range;

use crate::document::{Block, BlockRole, SourceFile, Syntax};
use crate::mapped::Mapped;
use crate::slices::{lines, range_of};

pub(crate) const FILE_LIMIT: usize = 4096;
const BYTE_LIMIT: usize = 256 << 20;
/// TeX Live stops at 15.
const DEPTH_LIMIT: usize = 32;

/// Gets a path from the main file's folder, with `/` between its parts, and gives `None` if there is no such file. The
/// path is the author's, so it may be absolute or start with `..`: confining it is up to this function.
pub type Load<'a> = &'a mut dyn FnMut(&str) -> Result<Option<String>, String>;

#[derive(Default)]
pub(crate) struct Project {
    /// In reading order, each with the index of its file.
    pub blocks: Vec<(usize, Block)>,
    /// The main one first.
    pub files: Vec<SourceFile>,
    pub missing: Vec<String>,
}

/// What one file holds.
#[derive(Default)]
pub(crate) struct Content {
    pub blocks: Vec<Block>,
    pub includes: Vec<Include>,
}

impl Content {
    /// Adds what was read from a part of the source, such as a notebook's cell.
    pub fn embed(&mut self, inner: Self, part: &Mapped) {
        self.blocks.extend(inner.blocks.into_iter().map(|block| block.through(part)));
        let in_source = |own: Include| Include { at: part.source_of(&(own.at..own.at + 1)).start, ..own };
        self.includes.extend(inner.includes.into_iter().map(in_source));
    }
}

/// A line of Markdown or reStructuredText that stands for another file.
#[derive(Default)]
pub(crate) struct Include {
    /// Where in the source it is.
    pub at: usize,
    pub path: String,
    /// That of a file whose name does not tell.
    pub syntax: Syntax,
    /// That of the box that it lies in.
    pub role: Option<BlockRole>,
    /// Quarto's paths start from the main file's folder, and all others from their own file's.
    pub starts_from_main: bool,
    /// Names and values, such as `start-line` and `3`.
    pub options: Vec<(String, String)>,
}

impl Include {
    /// The directive of docutils and MyST, with its `:name: value` lines. `None` if it shows the file as code, or names
    /// one of docutils' own.
    pub fn directive(path: &str, body: &str, at: usize, syntax: Syntax, role: Option<BlockRole>) -> Option<Self> {
        let options = lines(body).filter_map(|(line, _)| line.trim().trim_start_matches(':').split_once(':'));
        let options = Vec::from_iter(options.map(|(name, value)| (name.into(), value.trim().trim_matches('"').into())));
        let include = Self { at, path: path.trim().to_owned(), syntax, role, starts_from_main: false, options };
        let is_prose = include.option("literal").or(include.option("code")).is_none();
        (is_prose && !include.path.is_empty() && !include.path.starts_with('<')).then_some(include)
    }

    fn option(&self, name: &str) -> Option<&str> {
        self.options.iter().find(|(own, _)| own == name).map(|(_, value)| value.as_str())
    }

    /// The bytes of the included file that are shown.
    pub fn range(&self, source: &str) -> Range<usize> {
        let line = |option: &str| {
            let number: isize = self.option(option)?.parse().ok()?;
            let number =
                usize::try_from(number).unwrap_or_else(|_| lines(source).count().saturating_add_signed(number));
            Some(lines(source).nth(number).map_or(source.len(), |(line, _)| range_of(line, source).start))
        };
        let start = line("start-line").unwrap_or(0);
        let text = &source[start..line("end-line").unwrap_or(source.len()).max(start)];
        let text = self.option("start-after").and_then(|mark| text.split_once(mark)).map_or(text, |(_, after)| after);
        let text = self.option("end-before").and_then(|mark| text.split_once(mark)).map_or(text, |(before, _)| before);
        range_of(text, source)
    }
}

/// How much has been included so far.
#[derive(Default)]
pub(crate) struct Budget {
    files: usize,
    bytes: usize,
}

impl Budget {
    /// Counts one more file, which lies inside `depth` other included ones.
    pub fn admit(&mut self, source: &str, depth: usize) -> Result<(), String> {
        (self.files, self.bytes) = (self.files + 1, self.bytes + source.len());
        if self.files > FILE_LIMIT {
            Err(format!("more than {FILE_LIMIT} files are included"))
        } else if depth >= DEPTH_LIMIT {
            Err(format!("files are included more than {DEPTH_LIMIT} deep"))
        } else if self.bytes > BYTE_LIMIT {
            Err(format!("more than {} MB are included", BYTE_LIMIT >> 20))
        } else {
            Ok(())
        }
    }
}

pub(crate) fn folder_of(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

/// One spelling for each path: no `.`, and `..` only at the start.
pub(crate) fn joined(folder: &str, path: &str) -> String {
    let whole = if path.starts_with('/') || folder.is_empty() { path.to_owned() } else { format!("{folder}/{path}") };
    let mut parts = Vec::new();
    for part in whole.split('/').filter(|part| !["", "."].contains(part)) {
        if part != ".." || parts.pop_if(|last| *last != "..").is_none() {
            parts.push(part);
        }
    }
    format!("{}{}", if whole.starts_with('/') { "/" } else { "" }, parts.join("/"))
}
