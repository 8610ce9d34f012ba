//! Choosing a source's reader, and putting in the files that Markdown and reStructuredText include.

use std::collections::HashMap;

use super::{Block, BlockRole, SourceFile, Syntax};
use crate::error::{Error, Result};
use crate::mapped::Mapped;
use crate::read::includes::{Budget, Content, Include, Load, Project, folder_of, joined};
use crate::read::terminal::colour_code;
use crate::read::{html, markdown, notebook, rst, titles};
use crate::slices::line_ends;

/// Not for LaTeX, where an included file changes how the rest is read.
pub fn read(source: &str, syntax: Syntax, load: Option<Load>) -> Result<Project> {
    let mut reader = Reader { load, ..Reader::default() };
    reader.add(SourceFile { source: source.to_owned(), syntax, ..SourceFile::default() })?;
    reader.take(0, &Include::default())?;
    Ok(reader.project)
}

fn content(source: &str, syntax: Syntax) -> Result<Content> {
    if syntax == Syntax::Text || !source.contains('\x1b') {
        return parse(source, syntax);
    }
    let (mut plain, mut start, mut content) = (Mapped::default(), 0, Content::default());
    for at in source.match_indices('\x1b').map(|(at, _)| at).chain([source.len()]) {
        plain.push(&source[start..at], start..at);
        start = at + colour_code(&source[at..]);
    }
    content.embed(parse(&plain.text, syntax)?, &plain);
    Ok(content)
}

fn parse(source: &str, syntax: Syntax) -> Result<Content> {
    let mut content = match syntax {
        Syntax::Markdown => markdown::read(source, markdown::Dialect::Markdown)?,
        Syntax::Mdx => markdown::read(source, markdown::Dialect::Mdx)?,
        Syntax::Notebook => notebook::read(source)?,
        Syntax::Rst => rst::read(source),
        Syntax::Html => return Ok(Content { blocks: html::blocks(source)?, includes: Vec::new() }),
        Syntax::Text | Syntax::Latex => {
            return Ok(Content { blocks: vec![Block::verbatim(source)], includes: Vec::new() });
        }
    };
    content.blocks.iter_mut().for_each(titles::apply_run_in);
    Ok(content)
}

enum Part {
    Block(Block),
    Include(Include),
}

#[derive(Default)]
struct Reader<'a> {
    load: Option<Load<'a>>,
    project: Project,
    /// For each file, what has not been taken from it yet, in order, with its place in the source.
    parts: Vec<Vec<(usize, Part)>>,
    numbers: HashMap<String, usize>,
    /// The files being read, outermost first.
    open: Vec<usize>,
    budget: Budget,
}

impl Reader<'_> {
    fn add(&mut self, file: SourceFile) -> Result<usize> {
        let Content { blocks, includes } = content(&file.source, file.syntax)?;
        let blocks = blocks.into_iter().filter(|block| !block.prose.text.is_empty());
        let mut parts = Vec::from_iter(blocks.map(|block| (block.start(), Part::Block(block))));
        if !includes.is_empty() {
            parts.extend(includes.into_iter().map(|include| (include.at, Part::Include(include))));
            parts.sort_by_key(|(at, _)| *at);
        }
        self.parts.push(parts);
        self.project.files.push(file);
        Ok(self.parts.len() - 1)
    }

    /// Adds the blocks in the lines that an include asks for.
    fn take(&mut self, file: usize, include: &Include) -> Result<()> {
        let range = include.range(&self.project.files[file].source);
        let parts = Vec::from_iter(self.parts[file].extract_if(.., |(at, _)| range.contains(at)));
        self.project.files[file].is_partial = !self.parts[file].is_empty();
        self.open.push(file);
        for (at, part) in parts {
            match part {
                Part::Block(block) => {
                    let role = include.role.filter(|_| block.role == BlockRole::Paragraph).unwrap_or(block.role);
                    self.project.blocks.push((file, Block { role, ..block }));
                }
                Part::Include(inner) => {
                    self.follow(file, &Include { role: inner.role.or(include.role), ..inner }).map_err(|fault| {
                        let line = 1 + line_ends(&self.project.files[file].source.as_bytes()[..at]);
                        fault.at(format_args!("line {line}"))
                    })?;
                }
            }
        }
        self.open.pop();
        Ok(())
    }

    fn follow(&mut self, from: usize, include: &Include) -> Result<()> {
        let Some(load) = &mut self.load else { return Ok(()) };
        // An author on Windows may have written either slash.
        let written = String::from_iter(include.path.chars().map(|sign| if sign == '\\' { '/' } else { sign }));
        // To Quarto and Sphinx, `/` is the project's folder.
        let from_main = joined("", written.trim_start_matches('/'));
        let beside = joined(folder_of(&self.project.files[from].path), &written);
        let paths = match written.starts_with('/') {
            true => vec![from_main],
            false if include.starts_from_main => vec![from_main, beside],
            false => vec![beside, from_main],
        };
        for path in &paths {
            let file = if let Some(&file) = self.numbers.get(path) {
                if self.open.contains(&file) {
                    return Err(Error::new(format_args!("{path} includes itself")));
                }
                file
            } else if let Some(source) = load(path).map_err(Error::new)? {
                self.budget.admit(&source, self.open.len() - 1).map_err(Error::new)?;
                let syntax = Syntax::from_path(path).filter(|own| *own != Syntax::Latex).unwrap_or(include.syntax);
                let file = SourceFile { path: path.clone(), source, syntax, ..SourceFile::default() };
                let file = self.add(file).map_err(|fault| fault.at(path))?;
                self.numbers.insert(path.clone(), file);
                file
            } else {
                continue;
            };
            return self.take(file, include).map_err(|fault| fault.at(path));
        }
        self.project.missing.push(if written.starts_with('/') { &written } else { &paths[0] }.clone());
        Ok(())
    }
}
