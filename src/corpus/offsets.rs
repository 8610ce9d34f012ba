//! Offsets as files count them, and as bytes.

use std::iter;
use std::ops::Range;

use definienda_prose::slices::range_of;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Unit {
    Bytes,
    CodePoints,
    /// As tools that run in a browser count.
    Utf16,
    /// Code points of the text as it was before its line ends became CRLF.
    CrlfAsOne,
    /// Code points, with the file's byte-order mark as the first.
    AfterMark,
}

/// The byte at which each unit of a text starts.
pub struct Offsets(Vec<usize>);

/// For a unit that starts no character.
const NOWHERE: usize = usize::MAX;

impl Offsets {
    pub fn new(text: &str, unit: Unit) -> Self {
        let mut starts = if unit == Unit::AfterMark { vec![0] } else { Vec::new() };
        for (start, character) in text.char_indices() {
            let length = match unit {
                Unit::Bytes => character.len_utf8(),
                Unit::Utf16 => character.len_utf16(),
                Unit::CrlfAsOne if character == '\n' && text[..start].ends_with('\r') => 0,
                _ => 1,
            };
            starts.extend([start].into_iter().chain(iter::repeat(NOWHERE)).take(length));
        }
        starts.push(text.len());
        Self(starts)
    }

    /// `None` for what is empty, backwards, past the end or amid a character.
    pub fn bytes(&self, range: &Range<usize>) -> Option<Range<usize>> {
        let (&start, &end) = (self.0.get(range.start)?, self.0.get(range.end)?);
        (start < end && end != NOWHERE).then_some(start..end)
    }
}

/// A range without the spaces at its ends, if anything is left.
pub fn trimmed(text: &str, range: Range<usize>) -> Option<Range<usize>> {
    Some(range_of(text[range].trim(), text)).filter(|range| !range.is_empty())
}
