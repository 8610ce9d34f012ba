//! The markup within a paragraph, which never nests: emphasis, literals, roles and references.

use crate::document::{Block, BlockRole};
use crate::read::directives::{TextRole, is_name_character, link_title};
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

/// The role is `Links` if all its words are in links.
pub fn read(text: &str) -> Block {
    let (mut block, mut at) = (Block::default(), 0);
    let (mut has_link, mut has_unlinked_words) = (false, false);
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
            has_unlinked_words |= character.is_alphabetic();
            block.prose.push(shown, range_of(shown, text));
            at += length;
            continue;
        };
        let (start, written) = (block.prose.text.len(), &rest[..length]);
        let is_link = written.ends_with('_') || written.starts_with(":doc:") || written.starts_with(":ref:");
        *if is_link { &mut has_link } else { &mut has_unlinked_words } = true;
        match role {
            TextRole::Code => block.push_code(shown_code(content, written), at..at + length),
            TextRole::Math => block.push_formula(content, false, at..at + length),
            TextRole::Hidden => {}
            TextRole::Plain | TextRole::Emphasis | TextRole::Term => {
                block.prose.push(link_title(content), range_of(link_title(content), text))
            }
        }
        if matches!(role, TextRole::Emphasis | TextRole::Term) {
            let range = start..block.prose.text.len();
            block.emphasis.push(range.clone());
            if role == TextRole::Term { &mut block.terms } else { &mut block.stressed }.push(range);
        }
        at += length;
    }
    Block { role: if has_link && !has_unlinked_words { BlockRole::Links } else { BlockRole::Paragraph }, ..block }
}

/// Sphinx shows ``:class:`~package.Ring` `` as `Ring`.
fn shown_code<'a>(content: &'a str, written: &str) -> &'a str {
    if !written.starts_with(':') {
        return content;
    }
    let title = link_title(content).trim_start_matches(['!', '.']);
    title.strip_prefix('~').and_then(|path| path.rsplit('.').next()).unwrap_or(title)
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
