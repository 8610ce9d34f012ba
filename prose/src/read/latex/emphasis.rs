//! Italics and bold, which last to the end of their group or environment, across paragraphs.

use std::mem;
use std::ops::Range;

/// A scope is how many groups and environments are open, and positions are bytes of the current paragraph.
#[derive(Default)]
pub struct Emphasis {
    /// Each scope that has some, outermost first, with where that began.
    open: Vec<(usize, usize)>,
    ranges: Vec<Range<usize>>,
}

impl Emphasis {
    pub fn begin(&mut self, scope: usize, position: usize) {
        if self.open.last().is_none_or(|&(innermost, _)| innermost < scope) {
            self.open.push((scope, position));
        }
    }

    /// Ends that of a scope, and of those inside it.
    pub fn end(&mut self, scope: usize, position: usize) {
        while let Some((_, start)) = self.open.pop_if(|(innermost, _)| *innermost >= scope) {
            self.ranges.push(start..position);
        }
    }

    pub fn end_paragraph(&mut self, length: usize) -> Vec<Range<usize>> {
        self.ranges.extend(self.open.iter_mut().map(|(_, start)| mem::take(start)..length));
        self.ranges.drain(..).filter(|range| !range.is_empty()).collect()
    }
}
