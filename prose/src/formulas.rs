//! Where a text has TeX, by the same rules that a model reads it with.

use std::iter;
use std::ops::Range;

use crate::inline::{Construct, Source};

/// Each formula's range, with what lies between its delimiters.
pub fn formulas(text: &str) -> impl Iterator<Item = (Range<usize>, &str)> {
    let (mut source, mut end) = (Source::new(text), 0);
    iter::from_fn(move || {
        loop {
            let start = end + text[end..].find(['$', '\\'])?;
            let found = source.construct_at(start);
            end = start + found.as_ref().map_or(1, |&(_, length)| length);
            // A lone command counts as a formula with no content.
            if let Some((Construct::Formula(content), _)) = found
                && !content.is_empty()
            {
                return Some((start..end, content));
            }
        }
    })
}
