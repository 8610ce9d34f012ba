//! Overlapping windows, so that text of any length is read whole and every word has context.

use std::ops::Range;

/// The pieces that neighbours share, where the window is large enough.
const OVERLAP: usize = 64;

#[derive(Clone, Debug)]
pub struct Window {
    /// From `[CLS]` to `[SEP]`.
    pub ids: Vec<u32>,
    /// One for each id, or none where all are 0.
    pub token_types: Vec<u8>,
    /// Where in `ids` each word begins.
    pub word_starts: Vec<usize>,
    /// Which words of the passage these are.
    pub words: Range<usize>,
    /// Those that have more context here than in a neighbour. The cores tile the passage.
    pub core: Range<usize>,
}

impl Window {
    pub fn has_typography(&self) -> bool {
        !self.token_types.is_empty()
    }
}

/// Each word has at least one piece, and at most half a window's.
pub fn cover(words: &[Vec<u32>], size: usize, [first, last]: [u32; 2]) -> Vec<Window> {
    let mut windows: Vec<Window> = Vec::new();
    let (mut start, mut core_start) = (0, 0);
    while core_start < words.len() {
        let end = start + fitting(words[start..].iter(), size - 2);
        let shared =
            if end == words.len() { 0 } else { fitting(words[start + 1..end].iter().rev(), OVERLAP.min(size / 4)) };
        let core_end = (end - shared / 2).max(core_start);

        let (mut ids, mut word_starts) = (vec![first], Vec::with_capacity(end - start));
        for pieces in &words[start..end] {
            word_starts.push(ids.len());
            ids.extend(pieces);
        }
        ids.push(last);
        windows.push(Window {
            ids,
            token_types: Vec::new(),
            word_starts,
            words: start..end,
            core: core_start..core_end,
        });
        (start, core_start) = (end - shared, core_end);
    }
    windows
}

/// How many of the words fit in `room` pieces.
fn fitting<'a>(words: impl Iterator<Item = &'a Vec<u32>>, room: usize) -> usize {
    let mut used = 0;
    let fits = |pieces: &&Vec<u32>| {
        used += pieces.len();
        used <= room
    };
    words.take_while(fits).count()
}
