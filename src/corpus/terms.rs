//! Finding the terms that a corpus only lists.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::ops::Range;

use definienda_prose::labels::TERM;
use unicode_normalization::char::is_combining_mark;

use super::{Loss, Passage};
use crate::document::{Span, fold, stands_alone};
use crate::metrics::Patterns;

pub const SEPARATOR: char = ';';

/// The terms in one cell or string.
pub fn split(list: &str) -> Vec<String> {
    list.split(SEPARATOR).map(str::trim).filter(|term| !term.is_empty()).map(String::from).collect()
}

/// Gives spans to a passage that has only terms. Each term marks its first occurrence outside the longer terms.
pub fn align(passage: &mut Passage) {
    let (None, Some(terms)) = (&passage.spans, &passage.terms) else { return };
    let (ranges, words): (Vec<_>, Vec<_>) = pieces(&passage.text).into_iter().unzip();
    let spellings = terms.iter().map(|term| Vec::from_iter(pieces(term).into_iter().map(|(_, word)| word)));
    let longest_first = BTreeSet::from_iter(spellings.map(|term| (Reverse(term.len()), term)));
    let (mut spans, mut is_taken, mut missing) = (Vec::new(), vec![false; words.len()], 0);
    let starts = Patterns::new(longest_first.iter().map(|(_, term)| &term[..])).starts_in(&words);
    for ((_, term), starts) in longest_first.iter().zip(starts).filter(|((_, term), _)| !term.is_empty()) {
        let mut found = starts.iter().map(|&start| start..start + term.len());
        match found.clone().find(|found| !is_taken[found.clone()].contains(&true)).or_else(|| found.next()) {
            Some(found) => {
                spans.push(Span::new(&passage.text, ranges[found.start].start..ranges[found.end - 1].end, TERM, 1.0));
                is_taken[found].fill(true);
            }
            None => missing += 1,
        }
    }
    spans.sort_by_key(|span| (span.start, Reverse(span.end)));
    (0..missing).for_each(|_| passage.lose(Loss::TermNotFound));
    (passage.spans, passage.is_aligned) = (Some(spans), true);
}

/// Words and symbols, as they are compared. Lists are typed with less care than texts, so case, spaces, dashes and
/// punctuation don't count.
fn pieces(text: &str) -> Vec<(Range<usize>, String)> {
    let joins = |sign: char| sign.is_alphanumeric() && !stands_alone(sign) || is_combining_mark(sign);
    let (mut ranges, mut is_open) = (Vec::<Range<usize>>::new(), false);
    for (start, sign) in text.char_indices() {
        match ranges.last_mut() {
            Some(last) if is_open && joins(sign) => last.end += sign.len_utf8(),
            _ if sign.is_whitespace() || "-‐‑–—".contains(sign) => {}
            _ => ranges.push(start..start + sign.len_utf8()),
        }
        is_open = joins(sign);
    }
    let folded = ranges.into_iter().map(|range| (range.clone(), fold(&text[range])));
    folded.filter(|(_, word)| !word.is_empty()).collect()
}
