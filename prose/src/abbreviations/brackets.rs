//! Pairs of which one form, or both, stand in brackets.

use super::Found;
use super::short_form::{CLOSE, INITIALS, ShortForm};
use super::words::{after_links, last_word, unquoted};
use crate::slices::range_of;

/// Reads the text on either side of an opening bracket.
pub fn read(before: &str, after: &str, found: Found) {
    let Some(inside) = inside(after) else { return };
    let items = inside.split([';', ':']).flat_map(|part| part.split(", ")).flat_map(|part| part.split(" or "));
    let items = Vec::from_iter(items.map(|item| unquoted(after_links(item))));
    // As in "(odds ratio, OR)". This comes first, as the words outside may match by chance.
    for two in items.windows(2) {
        for (short, long) in [(two[1], two[0]), (two[0], two[1])] {
            let short = ShortForm::new(short).filter(|short| short.is_acronym());
            if let Some(short) = short.filter(|short| short.within(CLOSE).is_short_for(long)) {
                found(short.text, long);
            }
        }
    }
    if !short_inside(before, inside, &items, found) {
        long_inside(before, inside, items[0], found);
    }
}

/// Up to the bracket that closes, unless they nest as only code does.
fn inside(text: &str) -> Option<&str> {
    let mut depth = 0;
    let end = text.bytes().position(|sign| {
        depth += i32::from(matches!(sign, b'(' | b'[')) - i32::from(matches!(sign, b')' | b']'));
        !(0..3).contains(&depth)
    })?;
    (depth < 0).then_some(&text[..end])
}

/// "Long (SHORT)", and lists such as "long and long (SHORT and SHORT)", which pair from their ends.
fn short_inside(before: &str, inside: &str, items: &[&str], found: Found) -> bool {
    let names = items.iter().flat_map(|item| item.split(" and "));
    let mut rest = before;
    for short in Vec::from_iter(names.map_while(ShortForm::new).take(6)).into_iter().rev() {
        // An author, as in "(WHO, 2020)", may match the words before it by chance.
        let short = if is_dated(&inside[range_of(short.text, inside).end..]) { short.within(INITIALS) } else { short };
        // With no space it is a call or an index, unless it follows a phrase.
        let is_apart = |long: &&str| before.ends_with(' ') || short.is_acronym() && long.contains(' ');
        if let Some(long) = short.ending(rest).filter(is_apart) {
            found(short.text, long);
            rest = before[..range_of(long, before).start].trim_end();
            rest = [" the", " and", " or"].iter().fold(rest, |rest, word| rest.strip_suffix(word).unwrap_or(rest));
        }
    }
    rest.len() < before.len()
}

fn is_dated(after: &str) -> bool {
    [", 19", ", 20", ", n.d."].iter().any(|date| after.starts_with(date))
}

/// "SHORT (long)".
fn long_inside(before: &str, inside: &str, first: &str, found: Found) {
    let Some(short) = ShortForm::new(last_word(before)).filter(|_| before.ends_with(' ')) else { return };
    // Brackets after a name hold all kinds of remarks, and a word with a capital may just open its sentence.
    let short = short.within(if short.is_acronym() { CLOSE + 2 } else { INITIALS });
    let whole = unquoted(after_links(inside));
    if short.is_short_for(whole) {
        found(short.text, whole);
    } else if short.within(CLOSE / 2).is_short_for(first) {
        found(short.text, first);
    }
}
