//! A formula's TeX, from where its letters stand. No rule is seen, so a fraction is two parts that are stacked.
//!
//! It has no spaces, and symbols stay as Unicode has them.

use super::font::Alphabet;
use super::formulas::{Item, OPENERS, OPERATORS};
use super::letters::{ACCENTS, Letter};
use crate::unicode::nfkc;

/// Scripts and fractions within each other.
const MOST_DEPTH: usize = 4;
/// So many letters of a row tell its size and its baseline.
const MOST_IN_ROW: usize = 300;
const RELATIONS: &str = "=<>≤≥≠≈≡∼∈⊂⊆→";
const LARGE_OPERATORS: &str = "∑∏∫∮⋃⋂⋁⋀⨁⨂";
const ROW_BREAK: &str = r"\quad{}";

#[derive(Clone, Copy)]
struct Baseline {
    y: f32,
    size: f32,
}

pub fn inline(items: &[Item]) -> String {
    let lines = items.chunk_by(|one, next| one.line == next.line);
    let line = |items: &[Item]| {
        let letters = Vec::from_iter(items.iter().map(|item| item.letter));
        row(&letters, Baseline { y: items[0].baseline, size: items[0].size }, 0)
    };
    lines.map(line).collect()
}

/// Its rows follow each other.
pub fn display(items: &[Item]) -> String {
    let mut letters = Vec::from_iter(items.iter().map(|item| item.letter));
    // TeX draws a numerator before its denominator, and an upper limit before its operator.
    letters.sort_by_key(|letter| letter.order);
    let (mut rows, mut rest) = (Vec::new(), &letters[..]);
    while !rest.is_empty() {
        let (first, size) = (rest[0], largest(&rest[..rest.len().min(MOST_IN_ROW)]));
        let near = rest
            .iter()
            .take(MOST_IN_ROW)
            .take_while(|letter| (letter.baseline - first.baseline).abs() < 1.9 * size)
            .count();
        let Baseline { y, .. } = baseline_of(&rest[..near]);
        let is_next_row = |pair: &[Letter]| {
            pair[1].left < pair[0].left - size
                && pair[1].size > 0.9 * size
                && (pair[1].baseline - y).abs() > 1.05 * size
        };
        let own;
        (own, rest) = rest.split_at(rest.windows(2).position(is_next_row).map_or(rest.len(), |at| at + 1));
        rows.push(row(own, baseline_of(own), 0));
    }
    rows.join(ROW_BREAK)
}

fn largest(letters: &[Letter]) -> f32 {
    let standing = letters.iter().filter(|letter| !letter.hangs()).map(|letter| letter.size);
    standing.reduce(f32::max).unwrap_or(letters[0].size)
}

/// That of the first relation, or else the middle of what is stacked.
fn baseline_of(letters: &[Letter]) -> Baseline {
    let size = largest(letters);
    let mut full = letters.iter().filter(|letter| !letter.hangs() && letter.size > 0.9 * size);
    let heights = full.clone().map(|letter| letter.baseline);
    let (top, bottom) = (heights.clone().fold(f32::MAX, f32::min), heights.fold(f32::MIN, f32::max));
    let middle = if top > bottom { letters[0].baseline } else { f32::midpoint(top, bottom) };
    let stands = full.clone().find(|letter| (letter.baseline - middle).abs() < 0.3 * size);
    let found = full.find(|letter| RELATIONS.contains(letter.sign)).or(stands);
    Baseline { y: found.map_or(middle, |letter| letter.baseline), size }
}

/// 1 for a letter above the baseline, -1 for one below, and else 0.
fn levels(letters: &[Letter], Baseline { y, size }: Baseline) -> Vec<i8> {
    let mut before = 0;
    let level = |letter: &Letter| {
        let rise = (y - letter.baseline) / size;
        let (up, down) = match letter {
            _ if letter.hangs() => (if LARGE_OPERATORS.contains(letter.sign) { 0.55 } else { 1.0 }, -0.45),
            _ if letter.size < 0.9 * size => (0.15, -0.08),
            _ => (0.35, -0.35),
        };
        let own = i8::from(rise > up) - i8::from(rise < down);
        // The superscript of a subscript is back on the line.
        before = if own == 0 && letter.size < 0.9 * size { before } else { own };
        before
    };
    letters.iter().map(level).collect()
}

fn row(letters: &[Letter], baseline: Baseline, depth: usize) -> String {
    if depth == MOST_DEPTH {
        return plain(letters);
    }
    let mut runs = Vec::<(i8, &[Letter])>::new();
    for (at, level) in levels(letters, baseline).into_iter().enumerate() {
        match runs.last_mut() {
            // A larger letter after a script starts a numerator.
            Some((own, run))
                if *own == level && (level == 0 || letters[at].size < 1.15 * run[0].size || run[0].hangs()) =>
            {
                *run = &letters[at - run.len()..=at];
            }
            _ => runs.push((level, &letters[at..=at])),
        }
    }
    let inner = |run: &[Letter]| row(run, baseline_of(run), depth + 1);
    let (mut tex, mut scripts, mut base) = (String::new(), Vec::new(), None::<&Letter>);
    let mut runs = runs.into_iter().peekable();
    while let Some((level, run)) = runs.next() {
        let is_small = largest(run) < 0.9 * baseline.size;
        let is_attached = base.is_some_and(|base| {
            let is_operand = !OPERATORS.contains(base.sign) && !OPENERS.contains(base.sign);
            LARGE_OPERATORS.contains(base.sign) && scripts.len() < 2
                || is_operand && run[0].left - base.right < 0.25 * base.size
        });
        let is_stacked =
            |other: &[Letter]| run[0].left < other[other.len() - 1].right && other[0].left < run[run.len() - 1].right;
        let is_fraction = level > 0 && !(is_small && is_attached);
        if let Some((_, below)) = runs.next_if(|&(own, other)| is_fraction && own < 0 && is_stacked(other)) {
            let is_matrix = !is_small && is_matrix(run, below, base.is_some_and(|base| OPENERS.contains(base.sign)));
            tex += &match (inner(run), inner(below)) {
                (above, below) if is_matrix => format!(r"\begin{{matrix}}{above}\\{below}\end{{matrix}}"),
                (above, below) => format!(r"\frac{{{above}}}{{{below}}}"),
            };
            (scripts, base) = (Vec::new(), None);
        } else if let Some((_, next)) = runs.next_if(|&(own, other)| {
            level > 0 && own == 0 && LARGE_OPERATORS.contains(other[0].sign) && is_stacked(&other[..1])
        }) {
            tex.extend([plain(&next[..1]), script(1, inner(run)), plain(&next[1..])]);
            (scripts, base) = (if next.len() == 1 { vec![1] } else { Vec::new() }, next.last());
        } else if level == 0 || !is_small {
            let is_apart =
                base.is_some_and(|base| scripts.is_empty() && is_wide(base, &run[0])) || level != 0 && !tex.is_empty();
            tex += if is_apart { r"\;" } else { "" };
            tex += &if level == 0 { plain(run) } else { inner(run) };
            (scripts, base) = (Vec::new(), run.last());
        } else if scripts.is_empty() && run.iter().all(|letter| "′'".contains(letter.sign)) {
            tex += &plain(run);
        } else {
            // TeX takes no second script of a kind.
            if scripts.contains(&level) {
                tex += "{}";
                scripts.clear();
            }
            scripts.push(level);
            tex += &script(level, inner(run));
        }
    }
    tex
}

/// Its rows have cells, or are in brackets and closer than a fraction's parts.
fn is_matrix(above: &[Letter], below: &[Letter], is_bracketed: bool) -> bool {
    let distance = (baseline_of(below).y - baseline_of(above).y) / largest(above);
    is_bracketed && distance < 1.25 || above.windows(2).any(|pair| is_wide(&pair[0], &pair[1]))
}

fn is_wide(one: &Letter, next: &Letter) -> bool {
    next.left - one.right > 0.6 * one.size.max(next.size)
}

fn script(level: i8, tex: String) -> String {
    let sign = if level > 0 { '^' } else { '_' };
    if tex.chars().count() == 1 && tex != "'" {
        format!("{sign}{tex}")
    } else {
        format!("{sign}{{{}}}", tex.replace('\'', r"\prime{}"))
    }
}

/// Letters side by side.
fn plain(letters: &[Letter]) -> String {
    let is_upright = |letter: &Letter| letter.is_alphabetic() && !letter.style.is_italic && letter.sign.is_ascii();
    let words = |cell: &[Letter]| {
        let runs = cell.chunk_by(|one, next| is_upright(one) && is_upright(next) && !next.follows_space);
        String::from_iter(runs.map(|run| match run {
            [letter] => symbol(letter),
            _ => format!(r"\operatorname{{{}}}", String::from_iter(run.iter().map(|letter| letter.sign))),
        }))
    };
    Vec::from_iter(letters.chunk_by(|one, next| !is_wide(one, next)).map(words)).join(r"\;")
}

fn symbol(letter: &Letter) -> String {
    let plain = match letter.sign {
        sign @ ('{' | '}' | '$' | '%' | '#' | '&' | '_') => format!(r"\{sign}"),
        '\\' => "∖".into(),
        '^' => "∧".into(),
        '~' => "∼".into(),
        '−' => "-".into(),
        '′' => "'".into(),
        sign @ ('\u{1d434}'..='\u{1d467}' | '\u{1d6e2}'..='\u{1d71b}' | 'ℎ') => nfkc(&sign.to_string()),
        sign => sign.into(),
    };
    let font = match letter.style.math {
        _ if !letter.sign.is_ascii_alphabetic() => None,
        Some(Alphabet::Blackboard) => Some("mathbb"),
        Some(Alphabet::Script) if letter.sign.is_uppercase() => Some("mathcal"),
        Some(Alphabet::Fraktur) => Some("mathfrak"),
        _ => letter.style.is_bold.then_some("mathbf"),
    };
    let accent = ACCENTS.iter().find(|&&(_, mark, _)| letter.accent == Some(mark)).map(|&(.., command)| command);
    font.into_iter().chain(accent).fold(plain, |inner, command| format!(r"\{command}{{{inner}}}"))
}
