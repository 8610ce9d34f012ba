//! The first step: text to runs of letters, single signs and formulas, with markup left out.

use std::ops::Range;

use definienda_prose::inline::{Construct, Source};
use definienda_prose::unicode::nfkc;
use unicode_properties::{GeneralCategory, GeneralCategoryGroup, UnicodeGeneralCategory};

use crate::document::stands_alone;

/// What a model reads in place of a formula.
pub const FORMULA: &str = "x";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// Letters and digits.
    Letters,
    /// Greek and mathematical letters, which may stand right against a word without being part of it.
    Variables,
    Formula,
    Sign(char),
}

/// What lies between an atom and the one before.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Gap {
    None,
    Space,
    Line,
}

#[derive(Clone, Debug)]
pub struct Atom {
    pub kind: Kind,
    pub gap: Gap,
    pub range: Range<usize>,
    pub spelling: String,
}

pub fn scan(text: &str) -> Vec<Atom> {
    let (mut source, mut scanner) = (Source::new(text), Scanner { atoms: Vec::new(), gap: Gap::Space });
    let mut start = 0;
    while let Some(character) = text[start..].chars().next() {
        let (construct, length) =
            source.construct_at(start).unwrap_or((Construct::Character(character), character.len_utf8()));
        let range = start..start + length;
        start = range.end;
        match construct {
            Construct::Character(character) => scanner.character(character, range, &text[start..]),
            Construct::Accented(letter, accent) => {
                scanner.character(letter, range.clone(), "");
                scanner.character(accent, range, "");
            }
            Construct::Formula(content) => scanner.push(Kind::Formula, range, formula_spelling(content)),
            Construct::Inline => {}
            Construct::Block => scanner.gap = scanner.gap.max(Gap::Space),
        }
    }
    scanner.atoms.iter_mut().for_each(normalize);
    scanner.atoms
}

/// A formula of one letter reads as it would without its dollar signs, unless that is an English word.
fn formula_spelling(content: &str) -> &str {
    match content.trim().as_bytes() {
        [letter] if letter.is_ascii_alphanumeric() && !b"aAI".contains(letter) => content.trim(),
        _ => FORMULA,
    }
}

fn normalize(atom: &mut Atom) {
    if atom.spelling.is_ascii() || matches!(atom.kind, Kind::Sign(_)) {
        return;
    }
    atom.spelling = nfkc(&atom.spelling);
    if atom.kind == Kind::Variables {
        if atom.spelling.chars().filter(|letter| letter.is_alphabetic()).count() <= 2 {
            (atom.kind, atom.spelling) = (Kind::Formula, FORMULA.into());
        } else {
            atom.kind = Kind::Letters;
        }
    }
}

struct Scanner {
    atoms: Vec<Atom>,
    gap: Gap,
}

impl Scanner {
    fn character(&mut self, character: char, range: Range<usize>, rest: &str) {
        let (category, is_mark) = match character {
            '!'..='~' => (None, false),
            _ => (Some(character.general_category()), character.general_category_group() == GeneralCategoryGroup::Mark),
        };
        if matches!(character, '\n' | '\r' | '\u{c}' | '\u{85}' | '\u{2028}' | '\u{2029}') {
            self.gap = Gap::Line;
        } else if character.is_whitespace() || character.is_control() || character == '\u{200b}' {
            self.gap = self.gap.max(Gap::Space);
        } else if category != Some(GeneralCategory::Format) {
            let kind = kind_of(character);
            let continues = |last: &Atom| {
                let is_decimal_point = || {
                    character == '.' && last.spelling.ends_with(char::is_numeric) && rest.starts_with(char::is_numeric)
                };
                is_mark
                    || (kind == last.kind && matches!(kind, Kind::Letters | Kind::Variables))
                    || (last.kind == Kind::Letters && is_decimal_point())
            };
            match self.atoms.last_mut() {
                Some(last) if self.gap == Gap::None && continues(last) => {
                    last.range.end = range.end;
                    last.spelling.push(character);
                }
                _ => self.push(kind, range, character.encode_utf8(&mut [0; 4])),
            }
        }
    }

    fn push(&mut self, kind: Kind, range: Range<usize>, spelling: &str) {
        let gap = std::mem::replace(&mut self.gap, Gap::None);
        self.atoms.push(Atom { kind, gap, range, spelling: spelling.to_owned() });
    }
}

pub fn kind_of(character: char) -> Kind {
    match character {
        _ if stands_alone(character) || !character.is_alphanumeric() => Kind::Sign(character),
        '\u{370}'..='\u{3ff}' | '\u{2100}'..='\u{214f}' | '\u{1d400}'..='\u{1d7ff}' => Kind::Variables,
        _ => Kind::Letters,
    }
}
