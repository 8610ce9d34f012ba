//! JavaScript counts in UTF-16 units, and Rust in bytes.

use std::ops::Range;

/// The byte of each unit of a text. The second unit of a pair gets one inside its character, where no slice can end.
pub struct Offsets(Vec<usize>);

impl Offsets {
    pub fn new(text: &str) -> Self {
        let units = text.char_indices().flat_map(|(byte, character)| byte..byte + character.len_utf16());
        Self(units.chain([text.len()]).collect())
    }

    /// Nothing if the range lies past the text.
    pub fn bytes(&self, [start, end]: [usize; 2]) -> Option<Range<usize>> {
        Some(*self.0.get(start)?..*self.0.get(end)?)
    }

    pub fn units(&self, bytes: &Range<usize>) -> [usize; 2] {
        [bytes.start, bytes.end].map(|at| self.0.partition_point(|&byte| byte < at))
    }
}
