//! Braces, and what lasts until they close: emphasis, a heading or a note.

use std::mem;

use super::Reader;
use crate::document::{Block, BlockRole};
use crate::error::Result;
use crate::read::latex::emphasis::Emphasis;
use crate::read::latex::tokens::Token;

/// TeX stops nesting at 255.
const DEPTH_LIMIT: usize = 512;

/// A paragraph that goes on after a note.
pub(super) struct Host<'a> {
    paragraph: Block,
    emphasis: Emphasis,
    serial: usize,
    /// The one that opens the note.
    pub brace: Token<'a>,
}

#[derive(Clone, Copy)]
pub(super) enum Style {
    Stressed,
    Named,
    Heading(BlockRole),
    Note,
}

impl Reader<'_, '_> {
    pub(super) fn open(&mut self, token: &Token, style: Option<Style>) -> Result<()> {
        self.check_depth(token)?;
        self.groups.push(Vec::from_iter(style.map(|style| (style, self.here()))));
        if matches!(style, Some(Style::Stressed)) {
            self.begin_emphasis();
        }
        Ok(())
    }

    pub(super) fn close(&mut self) {
        if self.groups.len() == self.outer_groups && self.outer_groups > 0 {
            return;
        }
        let styles = self.groups.pop().unwrap_or_default();
        self.end_emphasis(self.scope() + 1);
        for (style, (paragraph, start)) in styles.into_iter().rev() {
            let range = Some(start..self.paragraph.prose.text.len());
            let range = range.filter(|range| paragraph == self.serial && !range.is_empty());
            match style {
                Style::Stressed => self.paragraph.stressed.extend(range),
                Style::Named => self.paragraph.terms.extend(range),
                Style::Heading(role) => {
                    self.paragraph.role = role;
                    self.end_paragraph();
                }
                Style::Note => self.end_note(),
            }
        }
    }

    pub(super) fn styled_argument(&mut self, style: Style) -> Result<()> {
        self.tokens.skip_spaces();
        self.tokens.eat("{").map_or(Ok(()), |open| self.open(&open, Some(style)))
    }

    /// Outside all braces, a switch sets whole paragraphs, which marks nothing.
    pub(super) fn style_rest(&mut self, style: Style) {
        let here = self.here();
        self.groups.last_mut().into_iter().for_each(|group| group.push((style, here)));
    }

    pub(super) fn scope(&self) -> usize {
        self.groups.len() + self.environments.len()
    }

    pub(super) fn begin_emphasis(&mut self) {
        self.emphasis.begin(self.scope(), self.paragraph.prose.text.len());
    }

    pub(super) fn end_emphasis(&mut self, scope: usize) {
        self.emphasis.end(scope, self.paragraph.prose.text.len());
    }

    pub(super) fn check_depth(&self, token: &Token) -> Result<()> {
        if self.scope() >= DEPTH_LIMIT {
            return Err(self.tokens.fault(token, format_args!("groups are nested more than {DEPTH_LIMIT} deep")));
        }
        Ok(())
    }

    pub(super) fn begin_note(&mut self) -> Result<()> {
        self.skip_arguments(0)?;
        self.tokens.skip_spaces();
        let Some(brace) = self.tokens.eat("{") else { return Ok(()) };
        self.open(&brace, Some(Style::Note))?;
        let (paragraph, emphasis) = (mem::take(&mut self.paragraph), mem::take(&mut self.emphasis));
        self.hosts.push(Host { paragraph, emphasis, serial: self.serial, brace });
        self.end_paragraph();
        Ok(())
    }

    fn end_note(&mut self) {
        self.end_paragraph();
        if let Some(host) = self.hosts.pop() {
            (self.paragraph, self.emphasis, self.serial) = (host.paragraph, host.emphasis, host.serial);
        }
    }

    fn here(&self) -> (usize, usize) {
        (self.serial, self.paragraph.prose.text.len())
    }
}
