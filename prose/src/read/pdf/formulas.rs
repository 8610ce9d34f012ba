//! Which letters of a paragraph are formulas.
//!
//! TeX takes a formula's digits, brackets and some operators from the font of the text, so those join the symbols
//! beside them.

use std::ops::Range;

use super::letters::Letter;

pub const OPERATORS: &str = "=+<>:/|×·−±∓≤≥≠≈≡∼≃≅∈∉⊂⊆⊃⊇∪∩∧∨⊕⊗∘◦→←↦⇒⇔⟶∗";
pub const OPENERS: &str = "([{⟨";
const CLOSERS: &str = ")]}⟩";
const PUNCTUATION: &str = ".,;:!-";
/// The marks of items and footnotes come from mathematical fonts too.
const MARKS: &str = "•◦∗⋆†‡§¶▶►▸□■∎©";
const FUNCTIONS: &str = "arg cos cot deg det dim exp gcd inf ker lim ln log max min mod sin sup tan tanh";

/// A letter in its paragraph.
#[derive(Clone, Copy)]
pub struct Item {
    pub letter: Letter,
    /// As [`Line::rise_of`](super::line::Line::rise_of).
    pub rise: i8,
    /// The index of its line among all.
    pub line: usize,
    /// Those of its line.
    pub baseline: f32,
    pub size: f32,
}

impl Item {
    fn is_in(&self, signs: &str) -> bool {
        signs.contains(self.letter.sign)
    }

    /// What only a formula has.
    fn is_symbol(&self) -> bool {
        let is_exponent = self.rise > 0 && self.letter.sign.is_ascii_digit();
        self.letter.is_math() && !self.is_in(MARKS) && !self.is_in(PUNCTUATION)
            || is_exponent
            || self.is_in("ΓΔΘΛΞΠΣΦΨ")
    }
}

/// In order.
pub fn formulas(items: &[Item]) -> Vec<Range<usize>> {
    let fits = may_be_in_formula(items);
    let (mut groups, mut start) = (Vec::<Range<usize>>::new(), 0);
    while start < items.len() {
        let length = 1
            + (start + 1..items.len())
                .take_while(|&at| fits[start] && fits[at] && !items[at].letter.follows_space)
                .count();
        let word = start..start + length;
        match groups.last_mut() {
            _ if !fits[start] => {}
            Some(group) if group.end == start && are_joined(&items[group.clone()], &items[word.clone()]) => {
                group.end = word.end
            }
            _ => groups.push(word),
        }
        start += length;
    }
    groups
        .into_iter()
        .map(|group| trimmed(items, group))
        .filter(|range| items[range.clone()].iter().any(Item::is_symbol))
        .collect()
}

fn may_be_in_formula(items: &[Item]) -> Vec<bool> {
    let is_text = |item: &Item| item.letter.is_alphabetic() && item.rise == 0;
    let mut fits = Vec::with_capacity(items.len());
    for run in items.chunk_by(|one, next| is_text(one) && is_text(next) && !next.letter.follows_space) {
        let (Letter { sign, style, .. }, rest) = (run[0].letter, &items[fits.len() + run.len()..]);
        let fit = if style.is_monospace {
            false
        } else if !is_text(&run[0]) {
            run[0].letter.is_math()
                || sign.is_alphanumeric()
                || [OPERATORS, OPENERS, CLOSERS, PUNCTUATION, "'′"].iter().any(|signs| run[0].is_in(signs))
        } else {
            let is_argument = |open: &Item| open.is_in("(") && !open.letter.follows_space;
            let is_called = matches!(rest, [open, next, ..] if is_argument(open) && next.letter.is_math());
            let is_variable = run.len() == 1 && (style.is_italic || style.is_bold || ('Α'..='ω').contains(&sign));
            is_called || is_variable || is_function(run)
        };
        fits.extend(run.iter().map(|_| fit));
    }
    fits
}

fn is_function(run: &[Item]) -> bool {
    !run[0].letter.is_math()
        && FUNCTIONS.split(' ').any(|name| name.chars().eq(run.iter().map(|item| item.letter.sign)))
}

/// Whether a formula goes on after a space.
fn are_joined(group: &[Item], next: &[Item]) -> bool {
    let last = &group[group.len() - 1];
    let word = &group[group.iter().rposition(|item| item.letter.follows_space).unwrap_or(0)..];
    if last.is_in(PUNCTUATION) && (word.len() > 1 || last.is_in(",;")) {
        // The colon of a map has a little room before it.
        let has_room = |name: &Item| last.letter.left - name.letter.right > 0.1 * name.letter.size;
        let is_map = last.is_in(":") && word.iter().nth_back(1).is_some_and(has_room);
        return last.letter.is_math() || is_map && next.iter().any(Item::is_symbol);
    }
    let has_symbol = |items: &[Item]| items.iter().any(Item::is_symbol);
    // A remark in brackets may start with a formula of its own.
    let is_remark = next[0].is_in("(") && next[0].letter.left - last.letter.right > 0.3 * last.letter.size;
    let is_operand = |items: &[Item]| has_symbol(items) || is_function(items);
    last.is_in(OPERATORS)
        || next[0].is_in(OPERATORS)
        || next[0].is_in(PUNCTUATION) && next[0].letter.is_math()
        || is_operand(word) && is_operand(next) && !is_remark
}

/// Without the sentence's own punctuation and brackets.
fn trimmed(items: &[Item], Range { mut start, mut end }: Range<usize>) -> Range<usize> {
    let count = |signs: &str| items[start..end].iter().filter(|item| item.is_in(signs)).count() as isize;
    let mut open = count(OPENERS) - count(CLOSERS);
    while start < end {
        let (first, last) = (&items[start], &items[end - 1]);
        let is_dots = end > start + 1 && items[end - 2].is_in(".");
        if last.is_in(PUNCTUATION) && last.rise == 0 && !is_dots && !last.is_in("!") {
            end -= 1;
        } else if first.is_in(PUNCTUATION) && !first.letter.is_math() || first.is_in("•") {
            start += 1;
        } else if open > 0 && first.is_in("([") || open < 0 && first.is_in(")]") {
            (start, open) = (start + 1, open - open.signum());
        } else if open > 0 && last.is_in("([") || open < 0 && last.is_in(")]") {
            (end, open) = (end - 1, open - open.signum());
        } else if is_remark(&items[start..end]) {
            (start, end) = (start + 1, end - 1);
        } else {
            break;
        }
    }
    start..end
}

/// Such as the "(n)" after "the size", unlike a pair or a product.
fn is_remark(items: &[Item]) -> bool {
    matches!(items, [open, inner @ .., close] if open.is_in("(") && close.is_in(")")
        && (1..6).contains(&inner.len())
        && !inner.iter().any(|item| item.is_in("(,")))
}
