//! The elements that a selector can match, whatever a reader points at, checks or opens.

use cssparser::{Parser, ParserInput, Token};
use lol_html::Selector;

use super::syntax::inside;

/// The last word of a class, attribute or pseudo-class that changes as a page is used.
const STATES: &str = "active checked closed collapsed current expanded focus hover loaded open opened ready revealed \
    selected show shown state target visible within";

/// lol_html recurses on a selector's parts.
const SELECTOR_BYTES: usize = 1000;

pub struct Subject {
    /// Without its states and siblings.
    pub selector: Selector,
    /// The classes and ids without which a page has no match.
    pub names: Vec<String>,
    /// How many ids, classes and types it had.
    pub specificity: [u16; 3],
    /// Whether it had a state or a sibling, and so may not match now.
    pub has_state: bool,
}

impl Subject {
    /// Gives nothing for pseudo-elements, and for what lol_html can't match.
    pub(super) fn parse(css: &str) -> Option<Self> {
        let mut input = ParserInput::new(Some(css).filter(|css| css.len() <= SELECTOR_BYTES)?);
        let mut parser = Parser::new(&mut input);
        let (mut names, mut specificity, mut has_state) = (Vec::new(), [0; 3], false);
        // The compound selector that is being read follows `ancestors` and `combinator`.
        let (mut ancestors, mut combinator, mut compound, mut next) = (String::new(), "", None::<String>, None);
        loop {
            let start = parser.position();
            let Ok(token) = parser.next_including_whitespace().cloned() else { break };
            let (rank, is_state, name) = match token {
                Token::WhiteSpace(_) | Token::Delim('>' | '+' | '~') => {
                    next = if let Token::Delim(sign) = token { Some(sign) } else { next.or(Some(' ')) };
                    continue;
                }
                Token::IDHash(id) => (Some(0), false, Some(id.to_string())),
                Token::Delim('.') => {
                    let class = parser.expect_ident().ok()?.to_string();
                    (Some(1), is_state(&class), Some(class))
                }
                Token::SquareBracketBlock => (Some(1), names_state(inside(&mut parser)), None),
                Token::Colon => match parser.next().ok()?.clone() {
                    Token::Ident(class) => (Some(1), is_state(&class), None),
                    Token::Function(_) => (Some(1), names_state(inside(&mut parser)), None),
                    _ => return None,
                },
                Token::Ident(_) => (Some(2), false, None),
                Token::Delim('*') => (None, false, None),
                _ => return None,
            };
            match (next.take(), compound.take()) {
                (Some('+' | '~'), _) => has_state = true,
                (Some(sign), Some(outer)) => {
                    ancestors.extend([combinator, or_any(&outer)]);
                    combinator = if sign == '>' { " > " } else { " " };
                }
                (_, open) => compound = open,
            }
            let compound = compound.get_or_insert_default();
            rank.into_iter().for_each(|rank: usize| specificity[rank] += 1);
            has_state |= is_state;
            if !is_state {
                let part = parser.slice_from(start);
                let is_root = part == ":root" && compound.is_empty();
                compound.push_str(if is_root { "html" } else { part });
                names.extend(name);
            }
        }
        // `.active` alone would match everything.
        let compound = compound.filter(|compound| !compound.is_empty() || combinator == " > ")?;
        let selector = [&ancestors, combinator, or_any(&compound)].concat().parse().ok()?;
        Some(Self { selector, names, specificity, has_state })
    }
}

fn or_any(compound: &str) -> &str {
    if compound.is_empty() { "*" } else { compound }
}

fn is_state(name: &str) -> bool {
    let last = name.rsplit(['-', '_']).next().unwrap_or_default();
    let is_denial = name.split(['-', '_']).any(|word| word == "no" || word == "not");
    ["no-js", "aria-hidden"].contains(&name) || !is_denial && STATES.split(' ').any(|state| state == last)
}

fn names_state(css: &str) -> bool {
    css.split(|sign: char| !sign.is_alphanumeric() && sign != '-').any(is_state)
}
