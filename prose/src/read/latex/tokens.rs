//! LaTeX source as tokens, each of which knows where it stands.

use std::ops::Range;

use crate::error::{Error, Result};
use crate::read::terminal::colour_code;
use crate::slices::{leading, line_ends};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// A backslash, with the letters or the one sign after it.
    Command,
    Open,
    Close,
    Space,
    EmptyLine,
    /// Any other one character.
    Character,
}

#[derive(Clone)]
pub struct Token<'a> {
    pub kind: Kind,
    pub text: &'a str,
    /// Its own bytes, or those of the macro that it came from.
    pub source: Range<usize>,
    /// How many macros it came through.
    pub depth: usize,
}

impl<'a> Token<'a> {
    /// Without the backslash.
    pub fn command(&self) -> Option<&'a str> {
        (self.kind == Kind::Command).then(|| &self.text[1..])
    }
}

pub struct Tokens<'a> {
    source: &'a str,
    position: usize,
    /// What was put back, the next one last.
    pending: Vec<Token<'a>>,
    /// Whether `%` and `\` are ordinary characters.
    pub is_verbatim: bool,
    /// Whether `%` is one, as from `\url` or `\href` to the end of the address.
    is_in_address: bool,
}

impl<'a> Iterator for Tokens<'a> {
    type Item = Token<'a>;

    fn next(&mut self) -> Option<Token<'a>> {
        if let Some(token) = self.pending.pop() {
            return Some(token);
        }
        loop {
            let code = colour_code(&self.source[self.position..]);
            self.position += code;
            if code > 0 {
                continue;
            } else if self.is_verbatim || self.is_in_address || !self.source[self.position..].starts_with('%') {
                break;
            }
            let line_end = self.source[self.position..].trim_start_matches(|sign| !is_line_end(sign));
            let blank = leading(line_end, |sign| sign.is_ascii_whitespace());
            // A comment takes its line's end along, unless an empty line follows.
            self.position = self.source.len() - line_end.len() + if has_empty_line(blank) { 0 } else { blank.len() };
        }
        let rest = &self.source[self.position..];
        let first = rest.chars().next()?;
        let (kind, length) = match first {
            '\\' if !self.is_verbatim => {
                let name = leading(&rest[1..], |letter| letter.is_ascii_alphabetic());
                (Kind::Command, 1 + name.len().max(rest[1..].chars().next().map_or(0, char::len_utf8)))
            }
            '{' => (Kind::Open, 1),
            '}' => (Kind::Close, 1),
            _ if first.is_ascii_whitespace() => {
                let blank = leading(rest, |sign| sign.is_ascii_whitespace());
                (if has_empty_line(blank) { Kind::EmptyLine } else { Kind::Space }, blank.len())
            }
            _ => (Kind::Character, first.len_utf8()),
        };
        self.position += length;
        self.is_in_address &= !matches!(kind, Kind::Close | Kind::Space | Kind::EmptyLine);
        self.is_in_address |= rest.starts_with("\\url{") || rest.starts_with("\\href{");
        Some(Token { kind, text: &rest[..length], source: self.position - length..self.position, depth: 0 })
    }
}

impl<'a> Tokens<'a> {
    /// An optional argument is no longer than this, in tokens. A bracket that isn't closed by then is text.
    const OPTION_LIMIT: usize = 400;

    pub fn new(source: &'a str) -> Self {
        Self::starting_at(source, 0)
    }

    pub fn starting_at(source: &'a str, position: usize) -> Self {
        Self { source, position, pending: Vec::new(), is_verbatim: false, is_in_address: false }
    }

    /// How far the source has been read, counting what was put back.
    pub fn position(&self) -> usize {
        self.position
    }

    /// Where the next token starts, if no macro has been expanded.
    pub fn next_position(&self) -> usize {
        self.pending.last().map_or(self.position, |token| token.source.start)
    }

    pub fn put_back(&mut self, tokens: impl IntoIterator<Item = Token<'a>, IntoIter: DoubleEndedIterator>) {
        self.pending.extend(tokens.into_iter().rev());
    }

    pub fn take_if(&mut self, is_wanted: impl FnOnce(&Token) -> bool) -> Option<Token<'a>> {
        let token = self.next()?;
        if is_wanted(&token) {
            return Some(token);
        }
        self.pending.push(token);
        None
    }

    pub fn eat(&mut self, text: &str) -> Option<Token<'a>> {
        self.take_if(|token| token.text == text)
    }

    /// Whether a token comes next, perhaps after a space. Nothing is taken.
    pub fn is_next(&mut self, text: &str) -> bool {
        let (space, found) = (self.take_if(|token| token.kind == Kind::Space), self.eat(text));
        let is_next = found.is_some();
        self.put_back(space.into_iter().chain(found));
        is_next
    }

    pub fn skip_spaces(&mut self) {
        while self.take_if(|token| token.kind == Kind::Space).is_some() {}
    }

    /// What lies between the next braces, or else the next token.
    pub fn argument(&mut self) -> Result<Vec<Token<'a>>> {
        self.skip_spaces();
        match self.eat("{") {
            Some(open) => self.rest_of_group(&open),
            None => Ok(Vec::from_iter(self.take_if(|token| !matches!(token.kind, Kind::Close | Kind::EmptyLine)))),
        }
    }

    pub fn rest_of_group(&mut self, open: &Token) -> Result<Vec<Token<'a>>> {
        let (mut tokens, mut depth) = (Vec::new(), 1);
        loop {
            let token = self.next().ok_or_else(|| self.fault(open, "a brace is never closed"))?;
            depth += nesting(&token);
            if depth == 0 {
                return Ok(tokens);
            }
            tokens.push(token);
        }
    }

    /// What lies between the next brackets, if they come next.
    pub fn option(&mut self) -> Option<Vec<Token<'a>>> {
        let mut taken = Vec::from_iter(self.take_if(|token| token.kind == Kind::Space));
        if let Some(open) = self.eat("[") {
            taken.push(open);
            let (start, mut depth) = (taken.len(), 0);
            while depth >= 0
                && taken.len() < Self::OPTION_LIMIT
                && let Some(token) = self.take_if(|token| token.kind != Kind::EmptyLine)
            {
                if depth == 0 && token.text == "]" {
                    return Some(taken.split_off(start));
                }
                depth += nesting(&token);
                taken.push(token);
            }
        }
        self.put_back(taken);
        None
    }

    /// The next argument as it is written.
    pub fn name(&mut self) -> Result<String> {
        Ok(written(&self.argument()?).trim().to_owned())
    }

    /// Reads on past `\end{…}` or a command that stands for it, and tells whether one came.
    pub fn skip_past(&mut self, end: &str, stands_for_end: impl Fn(&str) -> bool) -> bool {
        let past_end = |text: &str| {
            text.match_indices('\\').find_map(|(at, _)| {
                let name = leading(&text[at + 1..], |sign| sign.is_ascii_alphabetic());
                let literal = text[at..].starts_with(end).then(|| at + end.len());
                literal.or_else(|| stands_for_end(name).then(|| at + 1 + name.len()))
            })
        };
        let pending = String::from_iter(self.pending.iter().rev().map(|token| token.text));
        if let Some(mut left) = past_end(&pending) {
            while let Some(token) = self.pending.pop_if(|_| left > 0) {
                left = left.saturating_sub(token.text.len());
            }
            return true;
        }
        // What was only looked at may be the beginning of `end`.
        let first = self.pending.drain(..).filter(|token| token.depth == 0).map(|token| token.source.start).min();
        let from = first.unwrap_or(self.position);
        let found = past_end(&self.source[from..]).map(|length| from + length);
        self.position = found.unwrap_or(self.source.len());
        found.is_some()
    }

    pub fn has_closing_brace_at(&self, position: usize) -> bool {
        self.source.as_bytes().get(position) == Some(&b'}')
    }

    pub fn fault(&self, token: &Token, cause: impl std::fmt::Display) -> Error {
        let line = 1 + line_ends(&self.source.as_bytes()[..token.source.start]);
        Error::new(cause).at(format_args!("line {line}"))
    }
}

pub fn written(tokens: &[Token]) -> String {
    tokens.iter().map(|token| token.text).collect()
}

/// The pairs of a list such as `name=ring, plural={rings, too}`, without the braces around a value.
pub fn settings(tokens: &[Token]) -> Vec<(String, String)> {
    let mut depth = 0;
    let pairs = tokens.split(|token| {
        depth += nesting(token);
        depth == 0 && token.text == ","
    });
    let pair = |tokens: &[Token]| {
        let pair = written(tokens);
        let (key, value) = pair.split_once('=').map(|(key, value)| (key.trim(), value.trim()))?;
        let bare = value.strip_prefix('{').and_then(|value| value.strip_suffix('}')).filter(|bare| !bare.contains('{'));
        Some((key.to_owned(), bare.unwrap_or(value).to_owned()))
    };
    pairs.filter_map(pair).collect()
}

pub fn nesting(token: &Token) -> isize {
    isize::from(token.kind == Kind::Open) - isize::from(token.kind == Kind::Close)
}

fn is_line_end(sign: char) -> bool {
    sign == '\n' || sign == '\r'
}

fn has_empty_line(blank: &str) -> bool {
    blank.matches('\n').count().max(blank.matches('\r').count()) > 1
}
