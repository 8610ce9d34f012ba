//! The prose of a PDF, from the glyphs that a library finds on its pages.
//!
//! ```text
//! glyphs → letters → fragments → lines in reading order → pieces → paragraphs → text
//! ```
//!
//! Distances in these modules are in ems of the text at hand, and positions in points from a page's top left corner.

mod columns;
mod flow;
mod font;
mod formulas;
mod furniture;
mod hyphens;
mod letters;
mod line;
mod pieces;
mod positions;
mod tex;
mod turn;
mod writer;

use std::collections::BTreeMap;

use crate::document::{Document, Pagination};
use crate::error::{Error, Result};
use line::{Body, Line};
pub use positions::{Positions, Rectangle};
use turn::Turn;

/// A large textbook has a third as many pages and glyphs.
const PAGE_LIMIT: usize = 5000;
const GLYPH_LIMIT: usize = 12_000_000;
pub const BYTE_LIMIT: usize = 512 << 20;

/// One character as it is drawn. A ligature may be one glyph, or one for each of its letters.
#[derive(Clone, Copy, Debug)]
pub struct Glyph {
    pub character: char,
    /// An index of its page's fonts.
    pub font: usize,
    /// From its own space, in which the font's size is 1 and y goes up, to the page as it is shown.
    pub matrix: [f32; 6],
    /// In its own space.
    pub advance: f32,
}

/// The pages that have been read so far.
#[derive(Default)]
pub struct Pages {
    /// By each page's number, from 1.
    lines: BTreeMap<usize, Vec<Line>>,
    turns: BTreeMap<usize, Turn>,
    glyphs: usize,
}

pub struct Layout {
    /// Its source is its prose, with an empty line between paragraphs and formulas between dollar signs.
    pub document: Document,
    pub positions: Positions,
}

/// Refuses a file that is past a limit, before any of its pages is read.
pub fn check_size(bytes: usize, pages: usize) -> Result<()> {
    if bytes > BYTE_LIMIT {
        return Err(too_large(format_args!("{} MiB", BYTE_LIMIT >> 20)));
    }
    if pages > PAGE_LIMIT { Err(too_large(format_args!("{PAGE_LIMIT} pages"))) } else { Ok(()) }
}

fn too_large(limit: std::fmt::Arguments) -> Error {
    Error::new(format_args!("the PDF has more than {limit}, which is the limit; split it into parts"))
}

impl Pages {
    /// `fonts` has their names, and `glyphs` are in the order of their drawing.
    pub fn add(&mut self, number: usize, fonts: &[String], glyphs: &[Glyph]) -> Result<()> {
        self.glyphs += glyphs.len();
        if self.glyphs > GLYPH_LIMIT {
            return Err(too_large(format_args!("{} million characters", GLYPH_LIMIT / 1_000_000)));
        }
        let turn = Turn::for_glyphs(glyphs);
        let upright = Vec::from_iter(glyphs.iter().map(|&glyph| turn.glyph(glyph)));
        let fragments = line::fragments(number, letters::letters(fonts, &upright));
        self.turns.insert(number, turn);
        self.lines.insert(number, columns::in_reading_order(furniture::without_line_numbers(fragments)));
        Ok(())
    }

    /// Refuses pages that are pictures of text, or whose fonts don't say what their glyphs stand for.
    pub fn check_text(&self) -> Result<()> {
        let letters = || self.lines.values().flatten().flat_map(|line| &line.letters);
        // The glyphs of TeX's bitmap fonts have the names of dingbats.
        let is_unknown = |sign: char| matches!(sign, char::REPLACEMENT_CHARACTER | '\u{2700}'..='\u{27bf}');
        if 3 * letters().filter(|letter| is_unknown(letter.sign)).count() > letters().count() {
            let cause = "the PDF's fonts don't tell which letters they draw; add a text layer with OCR, as \
                `ocrmypdf --force-ocr` does";
            return Err(Error::new(cause));
        }
        let cause = "the PDF has no text, so it is probably scanned; add a text layer with OCR, as `ocrmypdf` does";
        if self.has_text() { Ok(()) } else { Err(Error::new(cause)) }
    }

    /// The stamp that a library has put on each page of a scan is none.
    pub fn has_text(&self) -> bool {
        furniture::without(&self.lines, |_| true)
            .iter()
            .any(|line| line.letters.iter().any(|letter| letter.sign.is_alphanumeric()))
    }

    pub fn layout(&self) -> Layout {
        self.layout_of(|_| true)
    }

    /// Of some pages, by their numbers. The others still show what is a running head.
    pub fn layout_of(&self, is_wanted: impl Fn(usize) -> bool) -> Layout {
        let lines = furniture::without(&self.lines, is_wanted);
        let body = Body::of(&lines);
        let paragraphs = flow::paragraphs(pieces::pieces(&lines, &body));
        let (text, blocks, mut positions) = writer::write(&paragraphs, &body, &hyphens::Vocabulary::of(&lines));
        positions.turns.clone_from(&self.turns);
        let blank = self.lines.len() - lines.chunk_by(|one, next| one.page == next.page).count();
        let pagination = Pagination { starts: positions.page_starts(), count: self.lines.len(), blank };
        Layout { document: Document::of_pdf(text, blocks, pagination), positions }
    }
}
