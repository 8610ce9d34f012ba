//! Pairs that a sentence states: "X stands for Y", "Y, abbreviated X".

use super::Found;
use super::short_form::{CLOSE, ShortForm};
use super::words::{QUOTES, after_links, after_phrase, before_links, last_word};
use crate::slices::range_of;

/// Where the short form stands.
#[derive(Clone, Copy)]
enum Order {
    /// "X cue Y".
    First,
    /// "Y cue X".
    Last,
    /// "Y, or X cue".
    Between,
}

/// Each with whether it can only speak of an abbreviation.
const CUES: [(&str, Order, bool); 11] = [
    ("stands for", Order::First, false),
    ("standing for", Order::First, false),
    ("short for", Order::First, true),
    ("acronym for", Order::First, true),
    ("abbreviation for", Order::First, true),
    ("abbreviation of", Order::First, true),
    ("abbreviated", Order::Last, true),
    ("hereafter", Order::Last, false),
    ("henceforth", Order::Last, false),
    ("or", Order::Last, false),
    ("for short", Order::Between, true),
];

/// Reads the text on either side of a space, or of a bracket that opens a remark.
pub fn read(before: &str, after: &str, found: Found) {
    for (cue, order, is_sure) in CUES {
        let Some(after) = after_phrase(after, cue).map(after_links) else { continue };
        let short = match order {
            Order::First | Order::Between => last_word(before_links(before)),
            Order::Last => first_word(after),
        };
        let Some(short) = ShortForm::new(short) else { continue };
        let short = if is_sure { short.announced() } else { short };
        let long = match order {
            Order::First => short.starting(after),
            // Most often "or" joins two things.
            Order::Last if cue == "or" => {
                let rest = after[range_of(short.text, after).end..].trim_start_matches(QUOTES);
                let is_set_off = before.ends_with(',') && !rest.starts_with(' ') && short.is_acronym();
                is_set_off.then(|| short.within(CLOSE - 2).ending(before)).flatten()
            }
            Order::Last => short.ending(before_links(before)),
            Order::Between => {
                short.ending(before_links(before[..range_of(short.text, before).start].trim_end_matches(QUOTES)))
            }
        };
        if let Some(long) = long {
            found(short.text, long);
        }
    }
}

/// Without the signs after it, but with the last stop of "U.S.".
fn first_word(text: &str) -> &str {
    let word = text.split([' ', ',', ';', ')', ']', '—']).next().unwrap_or(text).trim_end_matches(QUOTES);
    word.strip_suffix(['.', ':']).filter(|stem| !stem.contains('.')).unwrap_or(word)
}
