//! Which stretch of the words beside a short form is its long form.

use super::alignment;
use super::short_form::ShortForm;
use super::words::{QUOTES, is_small};

/// The costs of a long form's shape, on top of its alignment's.
const STARTS_IN_WORD: u32 = 3;
const STARTS_WITH_SMALL_WORD: u32 = 8;
const COMMA: u32 = 2;

/// A long form and its cost.
type Best<'a> = Option<(&'a str, u32)>;

impl ShortForm<'_> {
    /// The long form that a text ends with.
    pub fn ending(self, text: &str) -> Option<&str> {
        let text = text.trim_end_matches(|sign| sign == ' ' || sign == ',' || QUOTES.contains(&sign));
        let (mut best, mut depth) = (None, 0);
        for (start, sign) in text.char_indices().rev().take_while(|&(start, _)| text.len() - start <= self.reach()) {
            depth += i32::from(matches!(sign, ')' | ']')) - i32::from(matches!(sign, '(' | '['));
            if depth < 0 || depth == 0 && is_break(text, start) {
                break;
            }
            let mut before = text[..start].chars().rev();
            let previous = before.next().unwrap_or(' ');
            let is_apostrophe = "'’".contains(previous) && before.next().is_some_and(char::is_alphabetic);
            if depth == 0 && sign.is_alphanumeric() && !previous.is_alphanumeric() && !is_apostrophe {
                let is_in_word = !" ([—".contains(previous) && !QUOTES.contains(&previous);
                self.consider(&text[start..], if is_in_word { STARTS_IN_WORD } else { 0 }, &mut best);
            }
        }
        Some(best?.0)
    }

    /// The long form that a text starts with.
    pub fn starting(self, text: &str) -> Option<&str> {
        let (text, mut best) = (text.trim_start_matches(QUOTES), None);
        for end in (0..=text.len().min(self.reach())).filter(|&end| text.is_char_boundary(end)) {
            let (long, rest) = text.split_at(end);
            let goes_on = rest.starts_with(|sign: char| sign.is_alphanumeric() || sign == '-');
            if long.ends_with(char::is_alphanumeric) && !goes_on {
                self.consider(long, 0, &mut best);
            }
            if rest.starts_with(['(', ')', '[', ']']) || is_break(text, end) {
                break;
            }
        }
        Some(best?.0)
    }

    pub fn is_short_for(self, long: &str) -> bool {
        let mut best = None;
        if long.len() <= self.reach() && !long.char_indices().any(|(at, _)| is_break(long, at)) {
            self.consider(long, 0, &mut best);
        }
        best.is_some()
    }

    /// The longest that its long form may be, in bytes.
    fn reach(self) -> usize {
        (20 + 20 * self.text.len()).min(160)
    }

    /// Of two that cost the same, the first stays.
    fn consider<'a>(self, long: &'a str, mut cost: u32, best: &mut Best<'a>) {
        cost += alignment::cost(self.text, long, self.budget);
        let length = |form: &str| form.matches(char::is_alphanumeric).count();
        if cost > self.budget || length(long) < length(self.text) + 2 {
            return;
        }
        if let (Some((first, _)), Some((_, last))) = (long.split_once(' '), long.rsplit_once(' ')) {
            // "Millivolts (mV)" spells a unit out, but "membrane voltage (mV)" is measured in it.
            if is_small(last) || self.is_unit() {
                return;
            }
            cost += STARTS_WITH_SMALL_WORD * u32::from(is_small(first) || first == "A");
            cost += COMMA * u32::from(long.contains(", "));
        }
        let is_circular = long
            .split(|sign: char| !sign.is_alphanumeric())
            .chain(long.split([' ', ',']))
            .any(|word| word.eq_ignore_ascii_case(self.text));
        let has_word = long.split(|sign: char| !sign.is_alphabetic()).any(|word| word.len() > 2);
        if has_word && !is_circular && cost <= self.budget && best.is_none_or(|(_, least)| cost < least) {
            *best = Some((long, cost));
        }
    }
}

/// Whether no name runs across the sign at a byte.
fn is_break(text: &str, at: usize) -> bool {
    match text.as_bytes().split_at(at) {
        // As in "U.S. Census Bureau" and "E. coli".
        ([.., b'.', b'A'..=b'Z'], [b'.', ..]) | (_, [b'.', b' ', b'a'..=b'z', ..]) => false,
        (_, [b'.' | b':', b' ', ..]) => true,
        _ => text[at..].starts_with([';', '!', '?', '=', '$', '—']),
    }
}
