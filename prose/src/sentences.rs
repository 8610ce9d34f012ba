//! Where a sentence ends: by Unicode's rules, less the stops of abbreviations, and with those inside formulas.

use std::ops::Range;
use std::sync::LazyLock;

use unicode_segmentation::UnicodeSegmentation;

use crate::read::html::{Inset, InsetKind};
use crate::slices::leading;
use crate::unicode::Pattern;
use crate::word_rules::{TEX_NO_STOP, TEX_STOP};

/// How far from a range its sentence's ends are looked for, in bytes.
const REACH: usize = 600;

/// Abbreviations that need something after them.
const LEADING: &str = "a.k.a aka cf dr e.g i.e mr mrs prof viz vs w.r.t wrt";
/// Abbreviations that may also end a sentence, as may initials and letters with stops between them.
const AMBIGUOUS: &str = "al approx ca ch chap cor def defn eq eqn eqs esp etc ex fig figs inc incl jr lem ltd ph.d \
    pp prop ref refs resp sec sect sp spp st thm vol";
/// After an ambiguous stop, these start a sentence rather than a name (Kiss and Strunk, 2006).
const STARTERS: &str = "A All Also An Any As At But By Consider Each Every For Given Hence Here However If In It Its \
    Let Moreover Note Now On One Our Since So Some Such Suppose That The Their Then There Therefore These They This \
    Thus To We When You";

/// The sentences of a block of prose. Only the text near a question is read, so a long block costs no more.
#[derive(Clone, Copy)]
pub struct Sentences<'a> {
    text: &'a str,
    insets: &'a [Inset],
}

impl<'a> Sentences<'a> {
    /// `insets` are the text's formulas and code, in order.
    pub fn new(text: &'a str, insets: &'a [Inset]) -> Self {
        Self { text, insets }
    }

    /// The sentences that a range touches.
    pub fn around(self, range: &Range<usize>) -> Range<usize> {
        let start = self.text.floor_char_boundary(range.start.saturating_sub(REACH));
        let near = start..self.text.ceil_char_boundary((range.end + REACH).min(self.text.len()));
        let masked = self.masked(&near);
        let breaks = masked.split_sentence_bound_indices().map(|(at, _)| at);
        let breaks = breaks.filter(|&at| is_break(&masked[..at], &masked[at..]));
        let breaks = Vec::from_iter(breaks.map(|at| near.start + at));
        let start = breaks.iter().copied().rfind(|&at| at <= range.start).unwrap_or(near.start);
        let end = breaks.into_iter().find(|&at| at >= range.end && at > start).unwrap_or(near.end);
        let has_more = self.text[end..].contains(char::is_alphanumeric);
        start..if has_more { end } else { self.text.len() }
    }

    pub fn first(self) -> Range<usize> {
        self.around(&(0..0))
    }

    pub fn last(self) -> Range<usize> {
        let end = self.text.trim_end().len();
        self.around(&(self.text.floor_char_boundary(end.saturating_sub(1))..end))
    }

    /// Whether a sentence lacks its final stop.
    pub fn is_unfinished(self, sentence: &Range<usize>) -> bool {
        let is_closer = |character: char| character.is_whitespace() || ")]\"'”’\u{200b}".contains(character);
        !self.masked(sentence).trim_end_matches(is_closer).ends_with(['.', '!', '?'])
    }

    /// Whether a list after a sentence belongs to it.
    pub fn announces_list(self, sentence: &Range<usize>) -> bool {
        let text = self.text[sentence.clone()].to_lowercase();
        let words = Vec::from_iter(crate::slices::bare_words(&text));
        let is_cue = |pair: &[&str]| match pair {
            ["the", "following"] | ["as", "follows"] => true,
            // Not as in "bounded below" or "below zero".
            [before, "below"] => words.last() == Some(&"below") && !["bounded", "from", "and", "or"].contains(before),
            _ => false,
        };
        self.is_unfinished(sentence) || words.windows(2).any(is_cue)
    }

    /// Whether the block starts in the middle of a sentence.
    pub fn continues(self) -> bool {
        self.text.trim_start().starts_with(char::is_lowercase)
    }

    /// A range's text, as long as it was, with no line breaks and with a name for each inset.
    fn masked(self, range: &Range<usize>) -> String {
        let mut masked = self.text[range.clone()].replace(['\n', '\r'], " ");
        let insets = &self.insets[self.insets.partition_point(|inset| inset.range.end <= range.start)..];
        for inset in insets.iter().take_while(|inset| inset.range.start < range.end) {
            let within = inset.range.start.max(range.start) - range.start..inset.range.end.min(range.end) - range.start;
            let last = if inset.kind != InsetKind::Code && ends_sentence(&inset.content) { '.' } else { 'x' };
            let letter = |at| if at == 0 { 'X' } else { 'x' };
            let name = (0..within.len()).map(|at| if at + 1 == within.len() { last } else { letter(at) });
            masked.replace_range(within.clone(), &String::from_iter(name));
        }
        masked
    }
}

/// Whether a break that Unicode allows is one.
fn is_break(before: &str, after: &str) -> bool {
    let before = before.trim_end();
    let Some(before) = before.strip_suffix('.') else {
        // As in "n! ways".
        return !after.starts_with(char::is_lowercase);
    };
    let word = &before[before.trim_end_matches(|sign: char| sign.is_alphanumeric() || sign == '.').len()..];
    let is_among = |list: &str| list.split(' ').any(|listed| listed.eq_ignore_ascii_case(word));
    let is_letter = |part: &str| part.chars().count() == 1 && part.chars().all(char::is_alphabetic);
    let is_initials = word.split('.').all(is_letter) && (word.contains('.') || word.starts_with(char::is_uppercase));
    let is_numbering = ["No", "no", "p"].contains(&word) && after.starts_with(char::is_numeric);
    // An acronym, such as "SEC", is no abbreviation.
    let is_acronym = word.len() > 1 && word.chars().all(char::is_uppercase);
    let next = leading(after, |sign| sign.is_alphanumeric() || sign == '.');
    match () {
        _ if is_acronym => true,
        _ if is_among(LEADING) || is_numbering => false,
        _ if is_among(AMBIGUOUS) || is_initials => STARTERS.split(' ').any(|starter| starter == next),
        _ => true,
    }
}

/// Whether TeX ends in a full stop, perhaps inside its environments.
fn ends_sentence(tex: &str) -> bool {
    static PATTERNS: LazyLock<[Pattern; 2]> = LazyLock::new(|| [TEX_STOP, TEX_NO_STOP].map(Pattern::new));
    let [stop, no_stop] = &*PATTERNS;
    stop.find_iter(tex).next().is_some_and(|stop| !no_stop.is_match(&tex[..stop.start]))
}
