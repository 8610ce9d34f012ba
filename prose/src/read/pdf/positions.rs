//! Where on the pages each character of the prose is.

use std::collections::BTreeMap;
use std::ops::Range;

use super::line::Line;
use super::turn::Turn;

/// How far letters reach above and below their baseline.
const ASCENT: f32 = 0.8;
const DESCENT: f32 = 0.25;

/// In points from the top left corner of a page, as that is shown.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rectangle {
    /// From 1.
    pub page: usize,
    /// Tells the columns of a page apart.
    pub column: usize,
    pub left: f32,
    pub top: f32,
    pub right: f32,
    pub bottom: f32,
}

#[derive(Default)]
pub struct Positions {
    lines: Vec<Rectangle>,
    /// In the order of the text.
    letters: Vec<Placed>,
    /// By page: what made those two upright.
    pub(super) turns: BTreeMap<usize, Turn>,
}

struct Placed {
    /// Every letter of a formula has that of its start.
    offset: u32,
    line: u32,
    left: f32,
    right: f32,
}

impl Positions {
    /// Gives its index.
    pub(super) fn add_line(&mut self, line: &Line) -> usize {
        let top = line.letters.iter().map(|letter| letter.baseline - ASCENT * letter.size);
        let bottom = line.letters.iter().map(|letter| letter.baseline + DESCENT * letter.size);
        // A bracket that hangs from its baseline reaches no higher than that.
        let top = top.fold(f32::MAX, f32::min).max(line.baseline - 2.0 * ASCENT * line.size);
        let Line { page, column, left, right, .. } = *line;
        self.lines.push(Rectangle { page, column, left, top, right, bottom: bottom.fold(f32::MIN, f32::max) });
        self.lines.len() - 1
    }

    pub(super) fn add_letter(&mut self, offset: usize, line: usize, left: f32, right: f32) {
        self.letters.push(Placed { offset: offset as u32, line: line as u32, left, right });
    }

    /// One for each line that a range of the text is on.
    pub fn rectangles(&self, range: &Range<usize>) -> Vec<Rectangle> {
        let [start, end] =
            [range.start, range.end].map(|at| self.letters.partition_point(|own| (own.offset as usize) < at));
        let lines = self.letters[start..end.max(start)].chunk_by(|one, next| one.line == next.line);
        let rectangle = |letters: &[Placed]| Rectangle {
            left: letters.iter().map(|letter| letter.left).fold(f32::MAX, f32::min),
            right: letters.iter().map(|letter| letter.right).fold(f32::MIN, f32::max),
            ..self.lines[letters[0].line as usize]
        };
        lines.map(|letters| self.as_shown(rectangle(letters))).collect()
    }

    fn as_shown(&self, upright: Rectangle) -> Rectangle {
        let turn = self.turns.get(&upright.page).copied().unwrap_or_default().back();
        let [[a, b], [c, d]] = [[upright.left, upright.top], [upright.right, upright.bottom]].map(|at| turn.point(at));
        Rectangle { left: a.min(c), top: b.min(d), right: a.max(c), bottom: b.max(d), ..upright }
    }

    /// The offsets at which the text turns to another page, each with its number. A footnote may turn it back.
    pub(super) fn page_starts(&self) -> Vec<(usize, usize)> {
        let pages = self.letters.iter().map(|letter| (letter.offset as usize, self.lines[letter.line as usize].page));
        pages.fold(Vec::new(), |mut starts, start| {
            starts.extend(Some(start).filter(|_| starts.last().is_none_or(|last: &(usize, usize)| last.1 != start.1)));
            starts
        })
    }
}
