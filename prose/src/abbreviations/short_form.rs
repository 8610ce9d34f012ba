//! What may be a short form, and how well it must be spelled out.

use super::words::{is_among, is_small, unquoted};

/// The most letters and digits in a short form.
pub const MOST_LETTERS: usize = 16;
/// The budget for initials, with a function word between them.
pub const INITIALS: u32 = 1;
/// The budget for initials, with a liberty or two.
pub const CLOSE: u32 = 6;

#[derive(Clone, Copy)]
pub struct ShortForm<'a> {
    pub text: &'a str,
    /// The most that an alignment may cost. The more it looks like a word or a label, the less.
    pub budget: u32,
}

impl<'a> ShortForm<'a> {
    /// Never a single letter, which more often labels a list, a panel or a condition, and would match all over a page.
    pub fn new(text: &'a str) -> Option<Self> {
        let text = unquoted(text);
        let count = |belongs: fn(char) -> bool| text.matches(belongs).count();
        let [letters, capitals, digits] = [char::is_alphabetic, char::is_uppercase, char::is_numeric].map(count);
        let is_spelled = text.chars().all(|sign| sign.is_alphanumeric() || " -‐‑–/.&+'’(),".contains(sign));
        let is_shaped = is_spelled
            && text.starts_with(char::is_alphanumeric)
            && count(|sign| sign == '(') == count(|sign| sign == ')');
        if !is_shaped || letters == 0 || !(2..=MOST_LETTERS).contains(&(letters + digits)) {
            return None;
        }
        let is_numeral = text.chars().all(|sign| "IVXivx".contains(sign));
        let is_plain = capitals == usize::from(text.starts_with(char::is_uppercase));
        let is_name = |word: &str| word.chars().skip(1).any(char::is_uppercase);
        let (is_phrase, mut words) = (text.contains(' '), text.split(' '));
        let is_label = is_phrase && (!words.clone().any(is_name) || text.ends_with(char::is_numeric)) || letters == 1;
        let is_citation_key =
            digits == 2 && capitals == letters && text.ends_with(char::is_numeric) && !text.contains(['-', ' ']);
        let budget = match () {
            _ if is_phrase && (capitals == 0 || text.starts_with(char::is_numeric) || words.any(is_small)) => {
                return None;
            }
            _ if is_small(text) || is_among(text, "e.g. i.e. etc. II III") => return None,
            _ if capitals == 0 && (is_numeral || text.contains('/')) => return None,
            _ if is_numeral => 0,
            // Too little for a missing digit, as in "condition (C1)" and "standard deviation (SD 4)", or for a year, as in "Kingma and Ba (KB15)".
            _ if is_label || is_citation_key => CLOSE / 2,
            _ if capitals == 0 && digits > 0 && letters > 3 => CLOSE,
            _ if capitals == 0 || is_plain && digits == 0 && letters > 4 => INITIALS,
            _ if is_plain && digits == 0 => CLOSE,
            _ => 6 + 2 * letters.min(8) as u32,
        };
        Some(Self { text, budget })
    }

    /// Where the author says that it is one, it may look like a word: "regexp for short".
    pub fn announced(self) -> Self {
        Self { budget: self.budget.max(2 * CLOSE), ..self }
    }

    pub fn within(self, budget: u32) -> Self {
        Self { budget: self.budget.min(budget), ..self }
    }

    /// Whether its capitals set it apart from words.
    pub fn is_acronym(self) -> bool {
        self.budget > CLOSE
    }

    pub fn is_unit(self) -> bool {
        let unit = self.text.strip_prefix(['c', 'k', 'm', 'n', 'p']);
        unit.is_some_and(|unit| is_among(unit, "A g Hz L m mol Pa s V W"))
    }
}
