//! Where empty lines part a text.

use std::ops::Range;

use crate::slices::range_of;

/// The stretches between lines that hold nothing but spaces. None is empty, or has a space at either end.
pub fn paragraphs(text: &str) -> Vec<Range<usize>> {
    let mut found = Vec::<Range<usize>>::new();
    for run in text.split_whitespace().map(|run| range_of(run, text)) {
        match found.last_mut() {
            Some(last) if !has_empty_line(&text[last.end..run.start]) => last.end = run.end,
            _ => found.push(run),
        }
    }
    found
}

fn has_empty_line(spaces: &str) -> bool {
    let line_ends = spaces.matches(['\n', '\r', '\u{85}', '\u{2028}']).count() - spaces.matches("\r\n").count();
    line_ends > 1 || spaces.contains('\u{2029}')
}
