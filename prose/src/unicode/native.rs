//! Regular expressions, by the crate `regex`.

use std::ops::Range;

use regex::Regex;

pub struct Pattern(Regex);

impl Pattern {
    /// Whether the time of a search may grow faster than the text.
    pub const BACKTRACKS: bool = false;

    /// The pattern must mean the same to JavaScript, but that `\B` is written `(?-u:\B)`.
    pub fn new(pattern: &str) -> Self {
        Self(Regex::new(pattern).expect("the pattern is valid"))
    }

    pub fn is_match(&self, text: &str) -> bool {
        self.0.is_match(text)
    }

    pub fn find_iter(&self, text: &str) -> impl Iterator<Item = Range<usize>> {
        self.0.find_iter(text).map(|found| found.range())
    }
}
