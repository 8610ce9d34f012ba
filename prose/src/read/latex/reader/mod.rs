//! Reading a source token by token. Each module here adds the methods for one kind of thing that it meets.

mod calls;
mod commands;
mod environments;
mod formulas;
mod groups;
mod includes;

use std::collections::HashMap;
use std::mem;
use std::ops::Range;

use super::conditionals::Conditionals;
use super::emphasis::Emphasis;
use super::files::{Arena, Files};
use super::macros::{Declared, Macros};
use super::settings::Settings;
use super::tokens::{Kind, Token, Tokens};
use crate::document::{Block, BlockRole, SourceFile, Syntax};
use crate::error::Result;
use crate::read::includes::{Load, Project};
use environments::Environment;
use groups::{Host, Style};

/// The prose after `\begin{document}`, or all of it if there is no such line.
pub(crate) fn read(source: &str, settings: &Settings, load: Option<Load>) -> Result<Project> {
    let (arena, given, own) = (Arena::new(load.is_some()), Macros::of(&settings.preamble), Macros::of(source));
    let mut reader = Reader::new(settings, Files::new(&arena, load));
    reader.read_preamble(&settings.preamble, &given)?;
    reader.read_file(source, &own)?;
    let Reader { blocks, files: Files { missing, mut preambles, .. }, .. } = { reader };

    let main = SourceFile { source: source.to_owned(), syntax: Syntax::Latex, ..SourceFile::default() };
    let mut files = Vec::from_iter([main].into_iter().chain(arena.into_files()));
    if files.len() > 1 {
        (0..).zip(&mut files).for_each(|(index, file)| file.preamble = preambles.remove(&index).unwrap_or_default());
    }
    Ok(Project { blocks, files, missing })
}

struct Reader<'a, 'f> {
    tokens: Tokens<'a>,
    macros: Declared<'a>,
    files: Files<'a, 'f>,
    settings: &'a Settings,
    /// How many more tokens may be read again or made by macros.
    allowance: usize,
    /// For each open brace, what ends with it, and at which paragraph and byte of the prose that began.
    groups: Vec<Vec<(Style, (usize, usize))>>,
    /// How many of those the current file may not close.
    outer_groups: usize,
    environments: Vec<Environment>,
    emphasis: Emphasis,
    /// On one line, with formulas between dollar signs.
    paragraph: Block,
    /// Tells this paragraph from the others.
    serial: usize,
    paragraphs_begun: usize,
    /// Each with the index of its file.
    blocks: Vec<(usize, Block)>,
    /// The paragraphs that open notes have interrupted, outermost first.
    hosts: Vec<Host<'a>>,
    /// They follow the paragraph that they were written in.
    notes: Vec<(usize, Block)>,
    /// Whether the last block is in a definition that is still open.
    is_in_definition: bool,
    conditionals: Conditionals,
    /// The keys of the acronyms that have been spelt out, each with the file in which that was.
    used: HashMap<String, usize>,
    /// Those in open paragraphs: the paragraph's serial, the byte from which it is printed, and its two forms.
    acronyms: Vec<(usize, usize, [String; 2])>,
}

impl<'a, 'f> Reader<'a, 'f> {
    fn new(settings: &'a Settings, files: Files<'a, 'f>) -> Self {
        Self {
            tokens: Tokens::new(""),
            macros: Declared::over(&settings.macros),
            files,
            settings,
            allowance: 1 << 16,
            groups: Vec::new(),
            outer_groups: 0,
            environments: Vec::new(),
            emphasis: Emphasis::default(),
            paragraph: Block::default(),
            serial: 0,
            paragraphs_begun: 0,
            blocks: Vec::new(),
            hosts: Vec::new(),
            notes: Vec::new(),
            is_in_definition: false,
            conditionals: Conditionals::default(),
            used: HashMap::new(),
            acronyms: Vec::new(),
        }
    }

    fn read(&mut self, token: &Token<'a>) -> Result<()> {
        match (token.kind, token.text) {
            (Kind::Command, text) => self.command(&text[1..], token)?,
            (Kind::Open, _) => self.open(token, None)?,
            (Kind::Close, _) => self.close(),
            (Kind::EmptyLine, _) => self.end_paragraph(),
            (_, "&") if self.is_in_table() => self.end_paragraph(),
            (Kind::Space, _) | (_, "~" | "&") => self.print(" ", token),
            (_, "$") if self.tokens.eat("$").is_some() => self.formula(token, "$$", "$$")?,
            (_, "$") => self.formula(token, "$", "$")?,
            (_, "-") => self.ligature(token, &["-", "–", "—"]),
            (_, "`") => self.ligature(token, &["‘", "“"]),
            (_, "'") => self.ligature(token, &["'", "”"]),
            (_, text) => self.print(text, token),
        }
        Ok(())
    }

    fn print(&mut self, text: &str, token: &Token) {
        self.push(text, token.source.clone());
    }

    /// A run of spaces becomes one, and none starts the text.
    fn push(&mut self, text: &str, source: Range<usize>) {
        let own = &self.paragraph.prose.text;
        if !(text == " " && (own.is_empty() || own.ends_with(' '))) {
            self.paragraph.prose.push(text, source);
        }
    }

    /// `signs` has what the character prints once, twice and so on.
    fn ligature(&mut self, first: &Token, signs: &[&str]) {
        let more = Vec::from_iter(std::iter::from_fn(|| self.tokens.eat(first.text)).take(signs.len() - 1));
        self.push(signs[more.len()], cover(first, more.last()));
    }

    fn skip_arguments(&mut self, count: usize) -> Result<()> {
        self.tokens.eat("*");
        while self.tokens.option().is_some() {}
        (0..count).try_for_each(|_| self.tokens.argument().map(drop))
    }

    fn end_paragraph(&mut self) {
        let mut block = mem::take(&mut self.paragraph);
        block.emphasis = self.emphasis.end_paragraph(block.prose.text.len());
        while let Some((_, start, [short, long])) = self.acronyms.pop_if(|(serial, ..)| *serial == self.serial) {
            let text = &block.prose.text;
            let printed = text.get(start..text.floor_char_boundary(start + 2 * (long.len() + short.len())));
            let found = printed.and_then(|printed| printed.find(&short)).filter(|_| !short.is_empty());
            block.abbreviations.extend(found.map(|at| (start + at..start + at + short.len(), long)));
        }
        block.abbreviations.reverse();
        let is_note = !self.hosts.is_empty();
        if is_note || !block.prose.text.is_empty() {
            self.paragraphs_begun += 1;
            self.serial = self.paragraphs_begun;
        }
        if is_note {
            block.role = BlockRole::Note;
        } else if block.role == BlockRole::Paragraph {
            block.role = self.environments.iter().rev().find_map(|environment| environment.role).unwrap_or_default();
        }
        let text = block.prose.text.trim_end_matches(' ');
        if !text.is_empty() && (block.role != BlockRole::Cell || text.contains(char::is_alphabetic)) {
            // Some authors set a whole definition in `\emph`, to undo a theorem's italics.
            block.stressed.retain(|range| range.len() < text.len());
            if !matches!(block.role, BlockRole::Note | BlockRole::Cell) {
                let is_definition = block.role == BlockRole::Definition;
                block.continues_definition = mem::replace(&mut self.is_in_definition, is_definition) && is_definition;
            }
            if is_note { &mut self.notes } else { &mut self.blocks }.push((self.files.current(), block));
        }
        if !is_note {
            self.blocks.append(&mut self.notes);
        }
    }
}

/// The source from one token to another, which a macro may have brought from before it.
fn cover(first: &Token, last: Option<&Token>) -> Range<usize> {
    first.source.start..last.map_or(0, |last| last.source.end).max(first.source.end)
}
