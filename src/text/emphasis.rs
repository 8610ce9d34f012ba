//! What an author set in italics or bold, as a model reads it: in BERT's token types.

use std::ops::Range;

use super::Reading;

/// Type 0, which any other program gives, is for text whose typography is not known.
const UPRIGHT: u8 = 1;
const EMPHASIZED: u8 = 2;
pub const TYPOGRAPHY_TYPES: usize = 3;

impl Reading {
    /// A word is emphasized if any of it is. The ranges may overlap, and come in any order.
    pub fn emphasize(&mut self, emphasis: &[Range<usize>]) {
        let mut ranges = Vec::from_iter(emphasis.iter().filter(|range| !range.is_empty()));
        ranges.sort_by_key(|range| range.start);
        let (mut ranges, mut reach) = (ranges.into_iter().peekable(), 0);
        let types = Vec::from_iter(self.words.iter().map(|word| {
            while let Some(range) = ranges.next_if(|range| range.start < word.end) {
                reach = range.end.max(reach);
            }
            if reach > word.start { EMPHASIZED } else { UPRIGHT }
        }));
        for window in &mut self.windows {
            window.token_types = vec![UPRIGHT; window.ids.len()];
            let ends = window.word_starts[1..].iter().copied().chain([window.ids.len() - 1]);
            for ((&start, end), word) in window.word_starts.iter().zip(ends).zip(window.words.clone()) {
                window.token_types[start..end].fill(types[word]);
            }
        }
    }
}
