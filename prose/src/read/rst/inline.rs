//! The markup within a paragraph, which never nests: emphasis, literals, roles and references.

use crate::document::Block;
use crate::read::directives::{CODE, TextRole, is_name_character, link_title};
use crate::slices::{leading, range_of};

/// How far an end is looked for, in bytes. It keeps time linear.
const REACH: usize = 1000;

/// Longer ones come before those that they begin with. Between single backticks, the default role is in italics.
const DELIMITERS: [(&str, &str, TextRole); 7] = [
    ("**", "**", TextRole::Emphasis),
    ("*", "*", TextRole::Emphasis),
    ("``", "``", TextRole::Code),
    ("_`", "`", TextRole::Plain),
    ("`", "`", TextRole::Emphasis),
    ("|", "|", TextRole::Plain),
    ("[", "]_", TextRole::Hidden),
];

pub fn read(text: &str) -> Block {
    let (mut block, mut at) = (Block::default(), 0);
    while let Some(character) = text[at..].chars().next() {
        let (before, rest) = text.split_at(at);
        let may_open = !before.ends_with(char::is_alphanumeric);
        let Some((role, content, length)) =
            may_open.then(|| markup(&rest[..rest.floor_char_boundary(REACH)])).flatten()
        else {
            let (shown, length) = match (character, rest[character.len_utf8()..].chars().next()) {
                ('\\', Some(space)) if space.is_whitespace() => (&rest[..0], 1 + space.len_utf8()),
                ('\\', Some(escaped)) => (&rest[1..1 + escaped.len_utf8()], 1 + escaped.len_utf8()),
                // The end of a reference, as in `name_`.
                ('_', next) if !may_open && !next.is_some_and(char::is_alphanumeric) => (&rest[..0], 1),
                _ => (&rest[..character.len_utf8()], character.len_utf8()),
            };
            block.prose.push(shown, range_of(shown, text));
            at += length;
            continue;
        };
        let start = block.prose.text.len();
        match role {
            TextRole::Code => block.prose.push(CODE, at..at + length),
            TextRole::Math => block.prose.push(&format!(r"\({content}\)"), at..at + length),
            TextRole::Hidden => {}
            TextRole::Plain | TextRole::Emphasis => {
                block.prose.push(link_title(content), range_of(link_title(content), text))
            }
        }
        block.emphasis.extend((role == TextRole::Emphasis).then_some(start..block.prose.text.len()));
        at += length;
    }
    block
}

/// What a text begins with: its role, its content and its whole length.
fn markup(text: &str) -> Option<(TextRole, &str, usize)> {
    let prefix = role_marker(text).filter(|marker| text[marker.len()..].starts_with('`')).unwrap_or_default();
    let rest = &text[prefix.len()..];
    let &(opener, closer, role) = DELIMITERS.iter().find(|(opener, ..)| rest.starts_with(opener))?;
    let inside = &rest[opener.len()..];
    let closes = |&end: &usize| {
        let is_tight = inside[..end].ends_with(|last: char| !last.is_whitespace() && (last != '\\' || opener == "``"));
        is_tight && !inside[end + closer.len()..].starts_with(char::is_alphanumeric)
    };
    let end = inside.match_indices(closer).map(|(end, _)| end).find(closes)?;
    let (content, after) = (&inside[..end], &inside[end + closer.len()..]);
    // A sign in quotation marks or brackets, as in "*", opens nothing.
    let is_quoted = prefix.is_empty() && opener != "``" && content.starts_with([')', ']', '"', '\'']);
    if content.starts_with(char::is_whitespace) || is_quoted || opener == "[" && content.contains(char::is_whitespace) {
        return None;
    }
    let suffix = role_marker(after).filter(|_| opener == "`").unwrap_or(leading(after, |sign| sign == '_'));
    let role = match [prefix, suffix].into_iter().find(|marker| !marker.is_empty()) {
        Some(marker) if marker.starts_with(':') => TextRole::named(marker.trim_matches(':')),
        Some(_) if opener == "`" => TextRole::Plain,
        _ => role,
    };
    Some((role, content, text.len() - after.len() + suffix.len()))
}

/// `:name:` or `:domain:name:`.
fn role_marker(text: &str) -> Option<&str> {
    Some(leading(text.strip_prefix(':').map(|_| text)?, is_name_character))
        .filter(|marker| marker.len() > 2 && marker.ends_with(':'))
}
