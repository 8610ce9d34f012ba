//! How well a phrase spells out a short form.
//!
//! Ab3P (Sohn et al., 2008) tries strategies in the order of their precision: initials, then letters within words, then
//! skipped words. Here each such liberty has a cost, and the cheapest alignment counts.

use super::short_form::MOST_LETTERS;
use super::words::{CLAUSE_WORDS, is_among, is_small};

/// A letter that follows the one before it, as in "ConvNet".
const NEXT_LETTER: u32 = 1;
/// A letter further on in a word, as in "electrocardiogram (ECG)".
const INNER_LETTER: u32 = 3;
/// The same, in a word that did not give its initial.
const STRAY_LETTER: u32 = 8;
const SKIPPED_FUNCTION_WORD: u32 = 1;
/// A number, a letter, or a part of a hyphenated word.
const SKIPPED_PART: u32 = 2;
const SKIPPED_WORD: u32 = 5;
const SKIPPED_CLAUSE_WORD: u32 = 12;
const MISSING_DIGIT: u32 = 4;
const NEVER: u32 = 1000;

/// The words that are written as each digit, from 1.
const DIGITS: [&str; 9] =
    ["one first", "two second to", "three third", "four fourth for", "five fifth", "six", "seven", "eight", "nine"];

/// For each number of a short form's letters, the least that it costs to find them in the words so far.
type Costs = [u32; MOST_LETTERS + 1];

/// The least cost, or something over the budget.
pub fn cost(short: &str, long: &str, budget: u32) -> u32 {
    let singular = short.strip_suffix('s').filter(|stem| stem.len() > 1 && stem.ends_with(char::is_uppercase));
    let signs = singular.unwrap_or(short).chars().filter(|sign| sign.is_alphanumeric());
    let mut letters = Vec::from_iter(signs.map(folded));
    let cost = align(&letters, long, budget);
    // A digit may count initials, as in "W3C".
    match letters.iter().position(|&letter| letter == '2' || letter == '3') {
        Some(at @ 1..) if (3..MOST_LETTERS).contains(&letters.len()) => {
            for _ in '2'..=letters.remove(at) {
                letters.insert(at, letters[at - 1]);
            }
            cost.min(align(&letters, long, budget))
        }
        _ => cost,
    }
}

fn align(letters: &[char], long: &str, budget: u32) -> u32 {
    let mut costs: Costs = [NEVER; _];
    costs[0] = 0;
    let (mut rest, mut is_aside) = (long, false);
    // A long form that can no longer match is given up, as most are after one word.
    while costs.iter().any(|&cost| cost <= budget) {
        for at in (0..letters.len()).filter(|&at| letters[at].is_numeric()) {
            costs[at + 1] = costs[at + 1].min(costs[at] + MISSING_DIGIT);
        }
        let Some(start) = rest.find(char::is_alphanumeric) else { break };
        let (gap, word) = rest.split_at(start);
        let is_number = word.starts_with(char::is_numeric);
        let end = word.find(|sign: char| !sign.is_alphanumeric() || sign.is_numeric() != is_number);
        let (word, after) = word.split_at(end.unwrap_or(word.len()));
        is_aside = gap.contains(['(', '[']) || is_aside && !gap.contains([')', ']']);
        let is_joined = gap.contains('-') || !gap.contains(' ') || after.trim_start().starts_with('-');
        let is_sign = is_number || word.chars().count() == 1;
        let skipped = match () {
            _ if word == "s" => 0,
            _ if is_aside => SKIPPED_FUNCTION_WORD,
            _ if is_small(word) => match is_among(word, CLAUSE_WORDS) {
                true => SKIPPED_CLAUSE_WORD,
                false => SKIPPED_FUNCTION_WORD,
            },
            _ if is_joined || is_sign => SKIPPED_PART,
            _ => SKIPPED_WORD + u32::from(after.is_empty()),
        };
        let before = costs;
        costs = before.map(|cost| cost + skipped);
        // The first word gives the first letter, but for a prefix such as "2,4-" or "non-".
        costs[0] = if (is_sign || word == "non") && !after.starts_with(' ') { before[0] } else { NEVER };
        for from in (0..letters.len()).filter(|&from| before[from] <= budget) {
            take_letters(word, letters, from, before[from], &mut costs);
        }
        rest = after;
    }
    costs[letters.len()]
}

/// Lowers the costs to what they are if a word gives the next letters.
fn take_letters(word: &str, letters: &[char], from: usize, mut cost: u32, costs: &mut Costs) {
    if is_written_as(word, letters[from]) {
        costs[from + 1] = costs[from + 1].min(cost);
    }
    let mut signs = word.chars();
    for (at, &letter) in letters.iter().enumerate().skip(from) {
        let Some((passed, sign)) = signs.by_ref().enumerate().find(|&(_, sign)| folded(sign) == letter) else { return };
        cost += match passed {
            0 if at == from => 0,
            _ if at > from && (sign.is_uppercase() || sign.is_numeric()) => 0,
            0 => NEXT_LETTER,
            _ if at > from => INNER_LETTER,
            _ if at > 0 => STRAY_LETTER,
            _ => NEVER,
        };
        costs[at + 1] = costs[at + 1].min(cost);
    }
}

/// Whether a sign other than its initial may stand for a word, as in "3D", "XSS" and "UX".
fn is_written_as(word: &str, sign: char) -> bool {
    match sign {
        '1'..='9' => is_among(word, DIGITS[sign as usize - '1' as usize]),
        'x' => is_among(word, "cross trans") || matches!(word.as_bytes(), [b'e' | b'E', b'x' | b'X', ..]),
        _ => false,
    }
}

/// In lower case, and as ASCII for the accents of Latin-1, subscripts and the first Greek letters.
fn folded(sign: char) -> char {
    let sign = sign.to_lowercase().next().unwrap_or(sign);
    let (first, plain): (char, &[u8]) = match sign {
        'à'..='ý' => ('à', b"aaaaaaaceeeeiiiidnooooo ouuuuy"),
        '₀'..='₉' => ('₀', b"0123456789"),
        'α'..='ε' => ('α', b"abgde"),
        _ => return sign,
    };
    char::from(plain[sign as usize - first as usize])
}
