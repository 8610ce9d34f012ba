//! Hiding what is not prose.

use std::iter;

/// The text, as long as it was, with spaces for line breaks and with dollar signs for formulas, code and blank lines.
pub fn masked(text: &str) -> String {
    let mut masked = String::with_capacity(text.len());
    while let Some(sign) = text[masked.len()..].chars().next() {
        let rest = &text[masked.len()..];
        match (sign, formula(rest)) {
            (_, Some(length)) => match (&rest.as_bytes()[..length], rest[length..].starts_with('-')) {
                // An initial, as in "$k$-nearest neighbours". An x is code.
                (&[b'$', letter, _] | &[b'\\', b'(', letter @ ..b'x', _, _], true) => {
                    masked.extend(iter::once(char::from(letter)).chain(iter::repeat_n('_', length - 1)));
                }
                _ => masked.extend(iter::repeat_n('$', length)),
            },
            ('\\', _) if rest.starts_with("\\$") => masked.push_str("$$"),
            ('\n', _) if rest[1..].trim_start_matches([' ', '\t', '\r']).starts_with('\n') => masked.push('$'),
            _ if sign.is_whitespace() => masked.extend(iter::repeat_n(' ', sign.len_utf8())),
            _ => masked.push(sign),
        }
    }
    masked
}

/// The length of the formula that a text starts with. No search passes the place where the next one would start.
fn formula(text: &str) -> Option<usize> {
    match text.as_bytes() {
        [b'\\', b'(', rest @ ..] => {
            let end = rest.windows(2).position(|two| matches!(two, b"\\(" | b"\\)"))?;
            (rest[end + 1] == b')').then_some(end + 4)
        }
        [b'$', b'$', rest @ ..] => Some(rest.windows(2).position(|two| two == b"$$")? + 4),
        [b'$', ..] => {
            let (tex, after) = text[1..].split_once('$')?;
            // As in "$5 or $6", and "$HOME or $PATH".
            let opens =
                after.starts_with(char::is_numeric) || tex.ends_with(' ') && after.starts_with(char::is_alphabetic);
            (!opens).then_some(tex.len() + 2)
        }
        _ => None,
    }
}
