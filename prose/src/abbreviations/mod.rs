//! Abbreviations and what they stand for, paired by aligning their letters (Schwartz and Hearst, 2003).

mod alignment;
mod brackets;
mod cues;
mod long_form;
mod masking;
mod short_form;
mod words;

use std::ops::Range;

use crate::slices::range_of;

/// How much is read on either side of a bracket or a cue, in bytes. This keeps the time linear.
const REACH: usize = 320;

/// In bytes of the text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pair {
    pub short: Range<usize>,
    pub long: Range<usize>,
}

/// Takes a short form and its long form.
type Found<'a> = &'a mut dyn FnMut(&str, &str);

/// Every place where a text spells out an abbreviation, in the order of the short forms, which never overlap.
pub fn pairs(text: &str) -> Vec<Pair> {
    let (text, mut pairs) = (masking::masked(text), Vec::<Pair>::new());
    let mut found = |short: &str, long: &str| {
        let pair = Pair { short: range_of(short, &text), long: range_of(long, &text) };
        // Pairs come nearly in order, so few have to move.
        let at = pairs.partition_point(|other| other.short.end <= pair.short.start);
        if pairs.get(at).is_none_or(|next| pair.short.end <= next.short.start) {
            pairs.insert(at, pair);
        }
    };
    for (at, sign) in text.bytes().enumerate().filter(|(_, sign)| matches!(sign, b'(' | b'[' | b' ')) {
        let before = &text[text.ceil_char_boundary(at.saturating_sub(REACH))..at];
        let after = &text[at + 1..text.floor_char_boundary(at + REACH)];
        if sign != b' ' {
            brackets::read(before, after, &mut found);
        }
        cues::read(before, after, &mut found);
    }
    pairs
}
