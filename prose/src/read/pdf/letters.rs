//! From glyphs to letters: upright on the page, without ligatures, and with their accents.

use super::Glyph;
use super::font::{Alphabet, Style};
use crate::unicode::{nfc, nfkc};

/// Text that climbs more steeply than this is a stamp, a watermark or the label of an axis.
const MOST_TILT: f32 = 0.05;
/// A word processor slants an upright font for want of an italic one.
const LEAST_SLANT: f32 = 0.12;
/// About how far TeX raises a sign that hangs.
const HANG: f32 = 0.9;

/// Each accent as a glyph of its own, as a combining mark, and as TeX sets it over a symbol.
pub const ACCENTS: &[(&str, char, &str)] = &[
    ("`", '\u{300}', "grave"),
    ("´", '\u{301}', "acute"),
    ("ˆ", '\u{302}', "hat"),
    ("˜", '\u{303}', "tilde"),
    ("¯ˉ", '\u{304}', "bar"),
    ("˘", '\u{306}', "breve"),
    ("˙", '\u{307}', "dot"),
    ("¨", '\u{308}', "ddot"),
    ("˚", '\u{30a}', "mathring"),
    ("˝", '\u{30b}', "ddot"),
    ("ˇ", '\u{30c}', "check"),
    ("¸", '\u{327}', "underline"),
    ("˛", '\u{328}', "underline"),
    ("\u{20d7}", '\u{20d7}', "vec"),
    ("\u{338}", '\u{338}', "not"),
];

#[derive(Clone, Copy, Debug)]
pub struct Letter {
    pub sign: char,
    /// A combining mark that has no composed form with the sign, or that stands over a symbol.
    pub accent: Option<char>,
    pub style: Style,
    pub left: f32,
    pub right: f32,
    pub baseline: f32,
    pub size: f32,
    pub follows_space: bool,
    /// When it was drawn, among those of its page.
    pub order: u32,
}

impl Letter {
    pub fn is_math(&self) -> bool {
        self.style.math.is_some()
    }

    /// Of a word, and not of a formula.
    pub fn is_alphabetic(&self) -> bool {
        !self.is_math() && self.sign.is_alphabetic()
    }

    /// TeX's roots, large operators and large brackets hang below their own baseline, which is not the line's.
    pub fn hangs(&self) -> bool {
        self.style.math == Some(Alphabet::Extension) || self.sign == '√' && self.style.math == Some(Alphabet::Script)
    }

    fn covers(&self, accent: &Self) -> bool {
        // A combining mark has no width, and is drawn at either edge of its letter.
        let (middle, slack) = (f32::midpoint(accent.left, accent.right), 0.15 * self.size);
        (self.left - slack..=self.right + slack).contains(&middle)
            && (self.baseline - accent.baseline).abs() < self.size
    }
}

pub fn letters(fonts: &[String], glyphs: &[Glyph]) -> Vec<Letter> {
    let styles = Vec::from_iter(fonts.iter().map(|name| Style::of_name(name)));
    let scales = scales(fonts.len(), glyphs);
    let (mut letters, mut follows_space) = (Vec::<Letter>::new(), false);
    for &Glyph { character, font, matrix: matrix @ [a, b, c, d, left, baseline], advance } in glyphs {
        let (Some(mut style), Some(scale)) = (styles.get(font).copied(), scales.get(font)) else { continue };
        let (size, width) = (d.abs() * scale, a * advance.max(0.0));
        let is_upright = a > 0.0 && b.abs() <= MOST_TILT * a && size > 0.5;
        if !is_upright || !matrix.iter().chain([&size, &width]).all(|number| number.abs() < 1e6) {
            continue;
        }
        style.is_italic |= style.math.is_none() && c.abs() > LEAST_SLANT * d.abs();
        // Word for the Mac spells one hyphen as all three kinds.
        if let Some(last) = letters.last_mut().filter(|last| last.sign == '-' && "\u{ad}\u{2010}".contains(character))
            && (last.right - left).abs() < 0.1 * size
            && width < 0.2 * size
        {
            last.right = left + width;
            continue;
        }
        let signs = signs(character, &mut style);
        let step = width / signs.len().max(1) as f32;
        for (index, sign) in signs.into_iter().enumerate() {
            if sign.is_whitespace() {
                follows_space = true;
                continue;
            }
            let left = left + index as f32 * step;
            let (right, order) = (left + step, letters.len() as u32);
            let letter = Letter { sign, accent: None, style, left, right, baseline, size, follows_space, order };
            letters.push(Letter { baseline: baseline + if letter.hangs() { HANG * size } else { 0.0 }, ..letter });
            follows_space = false;
        }
    }
    with_accents(letters)
}

/// A bitmap font may count in pixels, and then only its widths tell its size.
fn scales(fonts: usize, glyphs: &[Glyph]) -> Vec<f32> {
    let mut sums = vec![(0.0, 0.0); fonts];
    for glyph in glyphs {
        sums.get_mut(glyph.font).into_iter().for_each(|sum| *sum = (sum.0 + glyph.advance, sum.1 + 1.0));
    }
    let means = sums.into_iter().map(|(widths, count)| widths / count);
    means.map(|mean: f32| if mean > 3.0 { 2.0 * mean } else { 1.0 }).collect()
}

/// A font without a table of its characters gives their codes, which are then taken for TeX's.
fn signs(character: char, style: &mut Style) -> Vec<char> {
    let known = match (character, style.math) {
        ('P' | 'X', Some(Alphabet::Extension)) => "∑",
        ('Q' | 'Y', Some(Alphabet::Extension)) => "∏",
        ('R' | 'Z', Some(Alphabet::Extension)) => "∫",
        ('S', Some(Alphabet::Extension)) => "⋃",
        ('T', Some(Alphabet::Extension)) => "⋂",
        ('L' | 'M', Some(Alphabet::Extension)) => "⨁",
        ('p'..='t', Some(Alphabet::Extension)) => "√",
        ('\0' | '\u{10}' | '\u{12}' | ' ', Some(Alphabet::Extension)) => "(",
        ('\u{1}' | '\u{11}' | '\u{13}' | '!', Some(Alphabet::Extension)) => ")",
        ('\u{2}' | '\u{14}' | 'h' | '"', Some(Alphabet::Extension)) => "[",
        ('\u{3}' | '\u{15}' | 'i' | '#', Some(Alphabet::Extension)) => "]",
        (sign, Some(Alphabet::Extension)) if !"()[]{}⟨⟩|‖∑∏∫∮⋃⋂⋁⋀⨁⨂√ˆ˜".contains(sign) => {
            ""
        }
        // The stroke through a relation, and the bar of an arrow that maps.
        ('6', Some(Alphabet::Script)) => "\u{338}",
        ('7', Some(Alphabet::Script)) => "",
        ('\u{f0b7}' | '\u{f0a7}' | '\u{f0d8}' | '\u{f0fc}', _) => "•",
        ('\0'..='\u{1f}' | '\u{7f}'..='\u{9f}' | '\u{e000}'..='\u{f8ff}' | '\u{fffd}', Some(_)) => "",
        ('\u{200b}'..='\u{200f}' | '\u{2060}'..='\u{2064}' | '\u{feff}' | '\u{fe00}'..='\u{fe0f}', _) => "",
        ('\u{b}' | '\u{1b}', _) => "ff",
        ('\u{c}' | '\u{1c}', _) => "fi",
        ('\u{1d}', _) => "fl",
        ('\u{e}' | '\u{1e}', _) => "ffi",
        ('\u{f}' | '\u{1f}', _) => "ffl",
        ('\u{10}', _) => "“",
        ('\u{11}', _) => "”",
        ('\u{15}', _) => "–",
        ('\u{16}', _) => "—",
        ('\u{88}', _) => "•",
        ('\t' | '\n' | '\r', _) => " ",
        ('\0'..='\u{1f}' | '\u{7f}'..='\u{9f}' | '\u{e000}'..='\u{f8ff}', _) => "\u{fffd}",
        ('\u{2010}' | '\u{2011}', _) => "-",
        ('\u{fb00}'..='\u{fb06}' | '\u{2126}', _) => return nfkc(&character.to_string()).chars().collect(),
        ('∆', _) => "Δ",
        ('µ', Some(_)) => "μ",
        _ => {
            if matches!(character, '\u{1d400}'..='\u{1d7ff}' | 'ℎ') {
                style.math = Some(Alphabet::Plain);
            }
            return vec![character];
        }
    };
    known.chars().collect()
}

/// TeX draws an accent before its letter, and a combining mark comes after. Text that is drawn twice to look bold is
/// taken once.
fn with_accents(letters: Vec<Letter>) -> Vec<Letter> {
    let (mut done, mut rest) = (Vec::<Letter>::with_capacity(letters.len()), letters.into_iter().peekable());
    while let Some(mut letter) = rest.next() {
        if letter.sign == '/' && rest.peek().is_some_and(|next| next.sign == '∈' && next.covers(&letter)) {
            letter.sign = '\u{338}';
        }
        let accent = ACCENTS.iter().find(|(glyphs, mark, _)| glyphs.contains(letter.sign) || *mark == letter.sign);
        let is_combining = accent.is_some_and(|&(_, mark, _)| mark == letter.sign && mark != '\u{338}');
        let before = done.last_mut().filter(|last| last.covers(&letter));
        let is_lifted = rest.peek().is_some_and(|next| next.baseline > letter.baseline + 0.1 * letter.size);
        match (accent, before, rest.peek_mut().filter(|next| next.covers(&letter))) {
            (Some(&(_, mark, _)), Some(last), next) if is_combining || next.is_none() => add_accent(last, mark),
            (Some(&(_, mark, _)), _, Some(next)) => {
                add_accent(next, mark);
                next.follows_space |= letter.follows_space;
            }
            // It stands over a whole word.
            (Some(_), ..) if is_lifted || letter.hangs() => {}
            (None, Some(last), _) if is_overprint(last, &letter) => last.style.is_bold = true,
            _ => done.push(letter),
        }
    }
    done
}

fn is_overprint(one: &Letter, other: &Letter) -> bool {
    let slack = 0.3 * (one.right - one.left);
    one.sign == other.sign && (one.left - other.left).abs() < slack && (one.baseline - other.baseline).abs() < slack
}

fn add_accent(letter: &mut Letter, mark: char) {
    let composed = nfc(&String::from_iter([if letter.sign == 'ı' { 'i' } else { letter.sign }, mark]));
    match composed.parse() {
        Ok(sign) if !letter.is_math() || mark == '\u{338}' => letter.sign = sign,
        _ => letter.accent = Some(mark),
    }
}
