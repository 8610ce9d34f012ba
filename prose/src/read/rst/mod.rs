//! The prose of reStructuredText, with Sphinx's directives and roles.
//!
//! Rust's parsers of it give no positions in the source, so this one reads lines by their indentation. See
//! <https://docutils.sourceforge.io/docs/ref/rst/restructuredtext.html>.

mod inline;
mod table;

use super::directives::{Argument, Directive, is_name_character};
use super::includes::{Content, Include};
use crate::document::{Block, BlockRole, Syntax};
use crate::mapped::Mapped;
use crate::slices::{leading, lines, range_of};

const SENTENCE_WORDS: usize = 5;

pub fn read(source: &str) -> Content {
    let lines = Vec::from_iter(lines(source.trim_start_matches('\u{feff}')).map(|(line, _)| Line::new(line)));
    let mut reader = Reader { source, lines: &lines, ..Reader::default() };
    while let Some(line) = reader.next_if(|_| true) {
        if !line.text.is_empty() {
            reader.block(line);
        }
    }
    reader.blocks.retain(|block| !block.prose.text.trim().is_empty());
    Content { blocks: reader.blocks, includes: reader.includes }
}

#[derive(Clone, Copy)]
struct Line<'a> {
    indent: usize,
    /// Without the spaces at either end.
    text: &'a str,
}

impl<'a> Line<'a> {
    fn new(line: &'a str) -> Self {
        let margin = leading(line, char::is_whitespace).chars();
        let indent = margin.fold(0, |column, space| if space == '\t' { column / 8 * 8 + 8 } else { column + 1 });
        Self { indent, text: line.trim() }
    }

    /// What follows a marker of so many bytes, at its own column.
    fn after(self, marker: usize) -> Self {
        let text = self.text[marker..].trim_start();
        Self { indent: self.indent + self.text[..self.text.len() - text.len()].chars().count(), text }
    }

    fn is_within(self, indent: usize) -> bool {
        !self.text.is_empty() && self.indent > indent
    }
}

#[derive(Default)]
struct Reader<'a> {
    source: &'a str,
    /// Those that are still to be read.
    lines: &'a [Line<'a>],
    /// Each holds for what is indented by more than its number.
    roles: Vec<(usize, BlockRole)>,
    /// The sign under each kind of heading so far, and whether that is above it too.
    adornments: Vec<(u8, bool)>,
    blocks: Vec<Block>,
    includes: Vec<Include>,
}

impl<'a> Reader<'a> {
    fn block(&mut self, mut line: Line<'a>) {
        while self.roles.pop_if(|(indent, _)| *indent >= line.indent).is_some() {}
        let mut item = None;
        while let Some(marker) = item_marker(line.text).filter(|_| item.is_some() || !self.is_underlined(line)) {
            (item, line) = (Some(line.indent), line.after(marker));
        }
        if line.text.is_empty() {
            // The item's text begins on the next line.
        } else if is_explicit_markup(line.text) {
            self.explicit_markup(line);
        } else if line.text.starts_with(">>>") || line.text.starts_with("__ ") {
            while self.next_if(|next| !next.text.is_empty()).is_some() {}
        } else if table::is_border(line.text) {
            let (cells, length) = table::cells(line.text, self.lines.iter().map(|line| line.text));
            self.lines = &self.lines[length..];
            let cells =
                cells.into_iter().map(|cell| Vec::from_iter(cell.into_iter().filter(|line| !is_explicit_markup(line))));
            cells.for_each(|cell| self.push(&cell, Some(BlockRole::Cell)));
        } else if self.is_underlined(line) {
            self.heading(line);
        } else if !is_adornment(line.text) || line.text == "::" {
            self.paragraph(line, item);
        }
    }

    /// Each style of adornment is the level at which the document first has it.
    fn heading(&mut self, title: Line<'a>) {
        let underline = self.lines[0].text;
        self.lines = &self.lines[1..];
        let has_overline = self.source[..range_of(title.text, self.source).start].trim_end().ends_with(underline);
        let style = (underline.as_bytes()[0], has_overline);
        let known = self.adornments.iter().position(|&known| known == style);
        let level = 1 + known.unwrap_or(self.adornments.len());
        self.adornments.extend(known.is_none().then_some(style));
        self.push(&[title.text], Some(BlockRole::Heading));
        self.blocks.last_mut().expect("one was just added").level = level as u8;
    }

    /// After a marker at the column `item`, any deeper line goes on with the paragraph.
    fn paragraph(&mut self, first: Line<'a>, item: Option<usize>) {
        let (mut lines, mut is_in_literal) = (vec![first.text], false);
        loop {
            is_in_literal ^= lines[lines.len() - 1].matches("``").count() % 2 == 1;
            let goes_on = |next: Line| match item {
                Some(indent) => next.is_within(indent) && (is_in_literal || item_marker(next.text).is_none()),
                None => !next.text.is_empty() && next.indent == first.indent,
            };
            let Some(next) = self.next_if(goes_on) else { break };
            lines.push(next.text);
        }
        let last = lines.len() - 1;
        if let Some(before) = lines[last].strip_suffix("::") {
            let keeps_colon = before.ends_with(|last: char| !last.is_whitespace());
            lines[last] = &lines[last][..before.len() + usize::from(keeps_colon)];
            self.skip_within(first.indent);
        }
        self.push(&lines, None);
        // The term of a definition list is set in bold.
        if last == 0
            && self.lines.first().is_some_and(|next| next.is_within(first.indent))
            && let Some(term) = self.blocks.last_mut().filter(|block| !block.prose.text.is_empty())
        {
            term.emphasis.clear();
            term.emphasis.push(0..term.prose.text.len());
        }
    }

    /// A footnote, a citation or a directive. All else that begins with two dots is a target or a comment.
    fn explicit_markup(&mut self, line: Line<'a>) {
        let rest = line.after(2);
        let label = rest.text.strip_prefix('[').and_then(|rest| rest.split_once(']')).map(|(label, _)| label);
        let name = rest.text.split_once("::").map(|(name, _)| name);
        if let Some(label) = label.filter(|label| !label.contains(' ')) {
            let is_note = label.starts_with(['#', '*']) || label.chars().all(|digit| digit.is_ascii_digit());
            self.roles.push((line.indent, if is_note { BlockRole::Note } else { BlockRole::Bibliography }));
            let first = rest.after(label.len() + 2);
            if !first.text.is_empty() {
                self.paragraph(first, Some(line.indent));
            }
        } else if let Some(name) = name.filter(|name| name.trim_end().chars().all(is_name_character)) {
            self.directive(Directive::named(name.trim_end()), line.indent, rest.after(name.len() + 2));
        } else if !rest.text.is_empty() || self.lines.first().is_some_and(|next| !next.text.is_empty()) {
            self.skip_within(line.indent);
        }
    }

    fn directive(&mut self, directive: Directive, indent: usize, argument: Line<'a>) {
        self.roles.extend(directive.role_with(argument.text).map(|role| (indent, role)));
        match directive {
            Directive::Literal | Directive::Rst => return self.skip_within(indent),
            Directive::Include => {
                let path = range_of(argument.text, self.source);
                self.skip_within(indent);
                let end = self.lines.first().map_or(self.source.len(), |next| range_of(next.text, self.source).start);
                let (options, role) = (&self.source[path.end..end], self.roles.last().map(|&(_, role)| role));
                return self.includes.extend(Include::directive(argument.text, options, path.start, Syntax::Rst, role));
            }
            _ if argument.text.is_empty() => {}
            // The lines of its body are indented by three or four, wherever the first begins.
            Directive::Prose(Argument::Text, _) => {
                self.paragraph(Line { indent: indent + 4, ..argument }, Some(indent))
            }
            Directive::Unknown if is_sentence(argument.text) => {
                self.paragraph(Line { indent: indent + 4, ..argument }, Some(indent))
            }
            // More signatures, or the rest of this one.
            Directive::Unknown => {
                let is_call = argument.text.contains('(');
                while self
                    .next_if(|next| next.is_within(indent) && (is_call || next.indent == argument.indent))
                    .is_some()
                {}
            }
            Directive::Prose(Argument::Title, _) => self.push(&[argument.text], Some(BlockRole::Heading)),
            Directive::Prose(Argument::Caption, _) => self.push(&[argument.text], Some(BlockRole::Caption)),
            _ => {}
        }
        while let Some(option) = self.next_if(|next| next.is_within(indent) && field_marker(next.text).is_some()) {
            while self.next_if(|next| next.is_within(option.indent)).is_some() {}
        }
    }

    fn is_underlined(&self, title: Line) -> bool {
        let is_long_enough = |next: &Line| next.text.len() >= title.text.chars().count().min(4);
        !is_adornment(title.text)
            && self.lines.first().is_some_and(|next| is_adornment(next.text) && is_long_enough(next))
    }

    fn skip_within(&mut self, indent: usize) {
        while self.next_if(|next| next.text.is_empty() || next.indent > indent).is_some() {}
    }

    fn next_if(&mut self, is_wanted: impl Fn(Line<'a>) -> bool) -> Option<Line<'a>> {
        let (&next, rest) = self.lines.split_first().filter(|(next, _)| is_wanted(**next))?;
        self.lines = rest;
        Some(next)
    }

    /// Without a role, the block has that of the box around it.
    fn push(&mut self, lines: &[&str], role: Option<BlockRole>) {
        let (mut joined, mut end) = (Mapped::default(), None);
        for line in lines.iter().filter(|line| !line.is_empty()) {
            let range = range_of(line, self.source);
            if let Some(end) = end.replace(range.end) {
                joined.push("\n", end..range.start);
            }
            joined.push(line, range);
        }
        let block = inline::read(&joined.text);
        let role = role.or(self.roles.last().map(|&(_, role)| role)).unwrap_or(block.role);
        self.blocks.push(Block { role, ..block.through(&joined) });
    }
}

fn is_explicit_markup(line: &str) -> bool {
    line.strip_prefix("..").is_some_and(|rest| rest.chars().next().is_none_or(char::is_whitespace))
}

/// Whether what follows an unknown directive's name is its text, and no signature or setting.
fn is_sentence(argument: &str) -> bool {
    let mut words = argument.split_whitespace().take(SENTENCE_WORDS);
    words.clone().count() == SENTENCE_WORDS && words.all(|word| !word.contains(['(', '_', '=', '[', '<']))
}

/// A line of one sign, as lies under a title or between sections.
fn is_adornment(line: &str) -> bool {
    line.starts_with(|sign: char| sign.is_ascii_punctuation()) && line.chars().all(|sign| line.starts_with(sign))
}

/// The length of a bullet, a number, a field's name, or the bar of a line block.
fn item_marker(line: &str) -> Option<usize> {
    let word = leading(line, |character| !character.is_whitespace());
    let number = word.strip_suffix(['.', ')']).map(|number| number.trim_start_matches('('));
    let is_number = number.is_some_and(|number| {
        let is_letter = word.ends_with(')') && number.len() <= 3 && number.chars().all(char::is_alphabetic);
        number == "#" || is_letter || number.parse::<u8>().is_ok()
    });
    (is_number || ["-", "*", "+", "•", "|"].contains(&word)).then_some(word.len()).or_else(|| field_marker(line))
}

/// `:name:`, unless that begins a role.
fn field_marker(line: &str) -> Option<usize> {
    let (name, after) = line.strip_prefix(':')?.split_once(':')?;
    let is_field = name.starts_with(char::is_alphanumeric) && after.chars().next().is_none_or(char::is_whitespace);
    is_field.then_some(name.len() + 2)
}
