//! A phrase as a reader would write it: on one line, without markup, and with formulas between dollar signs.

use std::ops::Range;

use crate::inline::{Construct, Source};
use crate::unicode::{nfc, nfkc};

/// A hyphen after one of these is the word's own, even at the end of a line.
const HYPHENATED: &[&str] = &[
    "cross", "first", "half", "higher", "ill", "left", "non", "one", "quasi", "right", "second", "self", "two", "well",
];

/// The spelling of each range, which must be sorted and apart. The text is read from its start, since markup that
/// ends within a range may have begun before it.
pub fn spell(text: &str, ranges: impl IntoIterator<Item = Range<usize>>) -> Vec<String> {
    let (mut source, mut at) = (Source::new(text), 0);
    let spelling = |range: Range<usize>| {
        let mut written = String::new();
        while let Some(character) = text[at..].chars().next().filter(|_| at < range.end) {
            let (construct, length) =
                source.construct_at(at).unwrap_or((Construct::Character(character), character.len_utf8()));
            match construct {
                _ if at < range.start => {}
                Construct::Character('\u{ad}' | '\u{200b}' | '\u{feff}') | Construct::Inline => {}
                Construct::Character(ligature @ '\u{fb00}'..='\u{fb06}') => written += &nfkc(&ligature.to_string()),
                Construct::Character(character) => written.push(character),
                Construct::Accented(letter, accent) => written.extend([letter, accent]),
                Construct::Formula(tex) if tex.is_empty() || character == '<' => written += &text[at..at + length],
                Construct::Formula(tex) => written.extend(["$", tex.trim(), "$"]),
                Construct::Block => written.push(' '),
            }
            at += length;
        }
        // A model that knows no markup may mark a part of it.
        nfc(&on_one_line(if written.trim().is_empty() { &text[range] } else { &written }))
    };
    ranges.into_iter().map(spelling).collect()
}

fn on_one_line(text: &str) -> String {
    let (mut joined, mut last_word) = (String::new(), "");
    for line in text.split(['\n', '\r', '\u{c}', '\u{85}', '\u{2028}']) {
        for (index, word) in line.split_whitespace().enumerate() {
            match last_word.strip_suffix(['-', '\u{2010}']).filter(|stem| index == 0 && !stem.is_empty()) {
                Some(stem) if is_broken_word(stem, word) => drop(joined.pop()),
                None if !joined.is_empty() => joined.push(' '),
                _ => {}
            }
            joined += word;
            last_word = word;
        }
    }
    joined
}

/// Typesetters leave two letters or more before a break, and don't break a word that has a hyphen.
pub(crate) fn is_broken_word(before: &str, after: &str) -> bool {
    before.chars().count() > 1
        && before.chars().all(char::is_alphabetic)
        && before.ends_with(char::is_lowercase)
        && after.starts_with(char::is_lowercase)
        && !after.contains('-')
        && !HYPHENATED.contains(&&*before.to_lowercase())
}
