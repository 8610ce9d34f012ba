//! Whether a hyphen at the end of a line belongs to its word. The rest of the document is the dictionary.

use std::collections::HashSet;

use super::line::Line;
use crate::spelling::is_broken_word;

/// Shorter words are also syllables.
const LEAST_WORD: usize = 4;
/// A word as long as this, followed by as many letters, is hardly the start of one word.
const LONG_WORD: usize = 7;
/// These are words too, but mostly written as one with another.
const AFFIXES: &[&str] =
    &["able", "back", "down", "ever", "fore", "hand", "less", "over", "some", "there", "under", "ward", "with"];
/// Where words are broken, that happens more often.
const LINES_PER_BREAK: usize = 50;

pub struct Vocabulary {
    /// In lower case: the words that no line's end has touched, and each pair of them that a hyphen joins.
    words: HashSet<String>,
    /// The parts of those pairs.
    compounded: HashSet<String>,
    /// A word processor or a browser mostly breaks lines only at the hyphens that words have anyway.
    breaks_words: bool,
}

impl Vocabulary {
    pub fn of(lines: &[&Line]) -> Self {
        let (mut words, mut breaks, mut before) = (HashSet::new(), Vec::new(), None::<String>);
        let mut compounded = HashSet::new();
        for line in lines {
            let text = line.text().to_lowercase();
            let is_part = |sign: char| sign.is_alphabetic() || sign == '-';
            let mut own = Vec::from_iter(text.split(|sign| !is_part(sign)).filter(|word| !word.is_empty()));
            if let Some(stem) = before.take().filter(|_| !own.is_empty()) {
                breaks.push((stem, own.remove(0).to_owned()));
            }
            before = own.pop_if(|_| text.ends_with('-')).map(|word| word.trim_end_matches('-').to_owned());
            for parts in own.into_iter().map(|word| Vec::from_iter(word.split('-'))) {
                words.extend(parts.windows(2).map(|pair| pair.join("-")));
                let kept = if parts.len() == 1 { &mut words } else { &mut compounded };
                kept.extend(parts.into_iter().map(String::from));
            }
        }
        let mut vocabulary = Self { words, compounded, breaks_words: true };
        let count =
            |verdict| breaks.iter().filter(|(stem, rest)| vocabulary.look_up(stem, rest) == Some(verdict)).count();
        let (joined, kept) = (count(true), count(false));
        vocabulary.breaks_words = joined > kept || joined == kept && LINES_PER_BREAK * breaks.len() > lines.len();
        vocabulary
    }

    pub fn knows(&self, word: &str) -> bool {
        self.words.contains(&word.to_lowercase())
    }

    /// `before` and `after` have the letters and hyphens on either side of the break.
    pub fn is_broken(&self, before: &str, after: &str) -> bool {
        if before.is_empty() || after.is_empty() {
            return false;
        }
        let (stem, rest) = (before.to_lowercase(), after.to_lowercase());
        self.look_up(&stem, &rest)
            .unwrap_or_else(|| self.breaks_words && is_broken_word(before, after) && !self.is_compound(&stem, &rest))
    }

    fn is_compound(&self, stem: &str, rest: &str) -> bool {
        let may_be_word = |part: &str| part.len() >= LEAST_WORD && !AFFIXES.contains(&part);
        // Such as "-ization" and "-ability".
        let is_long = stem.len() >= LONG_WORD && rest.len() >= LONG_WORD && !rest.starts_with(['a', 'i']);
        may_be_word(stem)
            && may_be_word(rest)
            && self.words.contains(stem)
            && (is_long || self.words.contains(rest) || self.compounded.contains(rest))
    }

    /// By how the word is spelt elsewhere, in this form or another.
    fn look_up(&self, before: &str, after: &str) -> Option<bool> {
        let (stem, rest) = (before.rsplit('-').next()?, after.split('-').next()?);
        let forms = [rest.to_owned(), format!("{rest}s"), rest.trim_end_matches('s').to_owned()];
        forms.iter().filter(|form| !form.is_empty()).find_map(|form| {
            let is_known = |joint: &str| self.words.contains(&format!("{stem}{joint}{form}"));
            if is_known("-") { Some(false) } else { is_known("").then_some(true) }
        })
    }
}
