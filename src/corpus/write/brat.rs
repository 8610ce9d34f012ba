//! brat's standoff format.

use std::collections::HashSet;
use std::ops::Range;

use super::spans::{code_points, one_word};
use crate::corpus::Passage;
use crate::document::Span;
use crate::files::names::{folded, is_reserved};

/// The longest id that serves as a file's name, in bytes.
const NAME_LIMIT: usize = 200;

/// A passage's `.ann` file.
pub fn annotations(passage: &Passage) -> String {
    let spans = passage.spans.as_deref().unwrap_or_default();
    let placed = spans.iter().zip(code_points(&passage.text, spans)).zip(1..);
    let mut lines =
        String::from_iter(placed.map(|((span, range), number)| format!("T{number}\t{}\n", bound(span, range))));
    for (relation, number) in passage.relations.iter().flatten().zip(1..) {
        let (label, head, tail) = (one_word(&relation.label), relation.head + 1, relation.tail + 1);
        lines += &format!("R{number}\t{label} Arg1:T{head} Arg2:T{tail}\n");
    }
    lines
}

/// brat allows no line break in an annotation, so a span across lines is written in fragments.
fn bound(span: &Span, range: Range<usize>) -> String {
    let (mut start, mut ranges, mut texts) = (range.start, Vec::new(), Vec::new());
    for line in span.text.split(['\n', '\r']) {
        let end = start + line.chars().count();
        if !line.is_empty() {
            ranges.push(format!("{start} {end}"));
            texts.push(line);
        }
        start = end + 1;
    }
    if ranges.is_empty() {
        ranges.push(format!("{} {}", range.start, range.end));
    }
    format!("{} {}\t{}", one_word(&span.label), ranges.join(";"), texts.join(" "))
}

/// What each passage's files are called: by the ids if all make plain and distinct names, and otherwise by number.
pub fn names(passages: &[Passage]) -> Vec<String> {
    let mut seen = HashSet::new();
    let name = |passage: &Passage| {
        let name = passage.id()?.replace(|sign: char| !sign.is_alphanumeric() && !"-_.".contains(sign), "_");
        // The folder may be written on any system, or copied to one.
        let is_plain = (1..=NAME_LIMIT).contains(&name.len()) && !name.starts_with('.') && !is_reserved(&name);
        (is_plain && seen.insert(folded(&name))).then_some(name)
    };
    let width = passages.len().to_string().len();
    let numbers = || (1..=passages.len()).map(|number| format!("{number:0width$}")).collect();
    passages.iter().map(name).collect::<Option<_>>().unwrap_or_else(numbers)
}
