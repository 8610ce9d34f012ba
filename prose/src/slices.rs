//! Small questions about slices of text.

use std::iter;
use std::ops::Range;

/// Where a slice of a text lies in it.
pub fn range_of(slice: &str, text: &str) -> Range<usize> {
    let start = slice.as_ptr().addr() - text.as_ptr().addr();
    start..start + slice.len()
}

pub fn overlap(one: &Range<usize>, other: &Range<usize>) -> bool {
    one.start < other.end && other.start < one.end
}

/// What lies between spaces, without the signs at its ends.
pub fn words(text: &str) -> impl Iterator<Item = &str> {
    let words = text.split_whitespace().map(|run| run.trim_matches(|sign: char| !sign.is_alphanumeric()));
    words.filter(|word| !word.is_empty())
}

/// The start of a text, as far as its characters belong.
pub fn leading(text: &str, belongs: impl Fn(char) -> bool) -> &str {
    &text[..text.len() - text.trim_start_matches(belongs).len()]
}

/// Counts LF, CRLF and CR.
pub fn line_ends(bytes: &[u8]) -> usize {
    let ends_line = |&at: &usize| bytes[at] == b'\n' || (bytes[at] == b'\r' && bytes.get(at + 1) != Some(&b'\n'));
    (0..bytes.len()).filter(ends_line).count()
}

/// Each line, and what ends it: LF, CRLF, CR or nothing.
pub fn lines(mut text: &str) -> impl Iterator<Item = (&str, &str)> {
    iter::from_fn(move || {
        let (line, rest) = (!text.is_empty()).then(|| text.split_at(text.find(['\n', '\r']).unwrap_or(text.len())))?;
        let end;
        (end, text) = rest.split_at(if rest.starts_with("\r\n") { 2 } else { rest.len().min(1) });
        Some((line, end))
    })
}

/// The runs of letters and digits.
pub fn bare_words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|sign: char| !sign.is_alphanumeric()).filter(|word| !word.is_empty())
}
