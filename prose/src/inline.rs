//! The TeX, Markdown and HTML that people paste along with a definition.
//!
//! What is not clearly markup stays text, so an unclosed delimiter never hides the prose after it.
//! Every search ends at the next opener of its kind or after a fixed distance, so time is linear.

use crate::slices::leading;

/// How far a closing `*`, `>` or `}` is looked for, in bytes.
const REACH: usize = 200;

const MATH_ENVIRONMENTS: &[&str] =
    &["align", "alignat", "displaymath", "eqnarray", "equation", "gather", "math", "multline"];
/// Commands that print nothing, or nothing but spacing and a change of font.
const SWITCHES: &[&str] = &["bf", "bfseries", "em", "it", "item", "itshape", "noindent", "par", "rm", "sc", "sl", "tt"];
const INLINE_ELEMENTS: &[&str] = &["a", "b", "code", "dfn", "em", "i", "mark", "span", "strong", "u"];
const BLOCK_ELEMENTS: &[&str] = &["br", "dd", "div", "dl", "dt", "li", "ol", "p", "ul"];

pub enum Construct<'a> {
    /// One character, however it is escaped.
    Character(char),
    /// A letter and a combining accent.
    Accented(char, char),
    /// With what lies between its delimiters.
    Formula(&'a str),
    /// Markup that may stand inside a word.
    Inline,
    /// Markup that parts words.
    Block,
}

/// A construct and its length in bytes.
type Found<'a> = Option<(Construct<'a>, usize)>;

pub struct Source<'a> {
    text: &'a str,
    /// For each open brace, whether it is TeX's and not the text's own.
    braces: Vec<bool>,
    /// Where the closers of open Markdown emphasis lie, and their lengths.
    emphasis: Vec<(usize, usize)>,
}

impl<'a> Source<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, braces: Vec::new(), emphasis: Vec::new() }
    }

    /// What starts at `start`, unless that is an ordinary character. Positions must only increase.
    pub fn construct_at(&mut self, start: usize) -> Found<'a> {
        let (before, rest) = self.text.split_at(start);
        match rest.chars().next()? {
            '$' => dollars(rest),
            '\\' => self.command(rest),
            '<' => element(rest),
            '{' => self.open_brace(rest),
            '}' => self.braces.pop()?.then_some((Construct::Inline, 1)),
            '*' | '_' => self.emphasis(before, rest),
            '~' if before.ends_with(char::is_alphabetic) => Some((Construct::Block, 1)),
            '\u{ad}' => {
                let spaces = &rest[2..rest.len() - rest[2..].trim_start().len()];
                spaces.contains('\n').then_some((Construct::Inline, 2 + spaces.len()))
            }
            _ => None,
        }
    }

    fn open_brace(&mut self, rest: &'a str) -> Found<'a> {
        // Wikipedia's copy of a formula.
        let formula = [r"{\displaystyle", r"{\textstyle"].into_iter().find(|opener| rest.starts_with(opener)).and_then(
            |opener| {
                let (mut depth, inside) = (1, up_to_next(opener, &rest[opener.len()..]));
                let end = unescaped(inside).find(|&(_, character)| {
                    depth += i32::from(character == '{') - i32::from(character == '}');
                    depth == 0
                })?;
                Some((Construct::Formula(&inside[..end.0]), opener.len() + end.0 + 1))
            },
        );
        formula.or_else(|| {
            let is_group = rest.starts_with(r"{\");
            self.braces.push(is_group);
            is_group.then_some((Construct::Inline, 1))
        })
    }

    fn command(&mut self, rest: &'a str) -> Found<'a> {
        let name = leading(&rest[1..], |letter| letter.is_ascii_alphabetic());
        let (length, after) = (1 + name.len(), &rest[1 + name.len()..]);
        let argument =
            after.strip_prefix('{').and_then(|inside| nearby(inside).split_once('}')).map(|(argument, _)| argument);
        match (name, argument) {
            ("", _) => control_symbol(rest),
            ("begin" | "end" | "label" | "index" | "cite" | "ref" | "eqref", Some(argument)) => {
                let opener = &rest[..length + argument.len() + 2];
                let is_math = name == "begin" && MATH_ENVIRONMENTS.contains(&argument.trim_end_matches('*'));
                let formula = is_math.then(|| delimited(rest, opener, &format!(r"\end{{{argument}}}"))).flatten();
                let other = if name.ends_with("ref") { Construct::Formula("") } else { Construct::Block };
                formula.or(Some((other, opener.len())))
            }
            _ if after.starts_with('{') => {
                self.braces.push(true);
                Some((Construct::Inline, length + 1))
            }
            _ if SWITCHES.contains(&name) => Some((Construct::Block, length)),
            _ => Some((Construct::Formula(""), length)),
        }
    }

    fn emphasis(&mut self, before: &str, rest: &str) -> Found<'a> {
        self.emphasis.retain(|&(closer, _)| closer >= before.len());
        if let Some(&(_, length)) = self.emphasis.iter().find(|(closer, _)| *closer == before.len()) {
            return Some((Construct::Inline, length));
        }
        let marker = leading(nearby(rest), |sign| rest.starts_with(sign));
        let inside = nearby(&rest[marker.len()..]);
        let is_edge = |character: char| character.is_alphanumeric() || "$()".contains(character);
        let opens = before.chars().next_back().is_none_or(|last| last.is_whitespace() || "([\"“*_".contains(last));
        if !opens || !inside.starts_with(is_edge) {
            return None;
        }
        let closes = |&end: &usize| {
            inside[..end].ends_with(|last| is_edge(last) || ".:".contains(last))
                && !inside[end + marker.len()..].starts_with(char::is_alphanumeric)
        };
        let end = inside.match_indices(marker).map(|(end, _)| end).find(closes)?;
        self.emphasis.push((before.len() + marker.len() + end, marker.len()));
        Some((Construct::Inline, marker.len()))
    }
}

/// A backslash and one sign.
fn control_symbol(rest: &str) -> Found<'_> {
    let accented = |accent| match rest.as_bytes()[2..] {
        [letter, ..] if letter.is_ascii_alphabetic() => Some((Construct::Accented(letter.into(), accent), 3)),
        [b'{', letter, b'}', ..] if letter.is_ascii_alphabetic() => {
            Some((Construct::Accented(letter.into(), accent), 5))
        }
        _ => None,
    };
    match rest[1..].chars().next()? {
        '(' => delimited(rest, r"\(", r"\)"),
        '[' => delimited(rest, r"\[", r"\]"),
        '`' => accented('\u{300}'),
        '\'' => accented('\u{301}'),
        '^' => accented('\u{302}'),
        '~' => accented('\u{303}'),
        '"' => accented('\u{308}'),
        '-' | '/' => Some((Construct::Inline, 2)),
        '\\' | ',' | ';' | ' ' => Some((Construct::Block, 2)),
        sign @ ('$' | '%' | '&' | '#' | '_' | '{' | '}' | '*') => Some((Construct::Character(sign), 2)),
        _ => None,
    }
}

fn delimited<'a>(rest: &'a str, opener: &str, closer: &str) -> Found<'a> {
    let (content, _) = up_to_next(opener, &rest[opener.len()..]).split_once(closer)?;
    Some((Construct::Formula(content), opener.len() + content.len() + closer.len()))
}

/// Dollar signs are also prices and slips, so what they enclose must not look like prose.
fn dollars(rest: &str) -> Found<'_> {
    if let Some(inside) = rest.strip_prefix("$$") {
        let (content, _) = inside.split_once("$$")?;
        return (prose_words(content) < 6).then_some((Construct::Formula(content), content.len() + 4));
    }
    let (length, _) = unescaped(&rest[1..]).find(|&(_, character)| character == '$')?;
    let (content, after) = (&rest[1..=length], &rest[length + 2..]);
    let [opens_price, closes_price] =
        [content, after].map(|text| text.starts_with(|digit: char| digit.is_ascii_digit()));
    let is_formula = match prose_words(content) {
        0 => !(opens_price && closes_price),
        1..4 => content.trim() == content && !closes_price,
        _ => false,
    };
    is_formula.then_some((Construct::Formula(content), length + 2))
}

/// Counts the words of three letters or more that stand outside braces, as those of `\text` don't.
fn prose_words(content: &str) -> usize {
    let mut depth = 0;
    let is_prose = |chunk: &&str| {
        let word = chunk.trim_end_matches(['.', ',', ';', ':']);
        depth += chunk.matches('{').count() as isize - chunk.matches('}').count() as isize;
        depth == 0 && word.len() >= 3 && word.chars().all(|letter| letter.is_ascii_alphabetic())
    };
    content.split_whitespace().filter(is_prose).count()
}

fn element(rest: &str) -> Found<'_> {
    let tag = rest[1..].strip_prefix('/').unwrap_or(&rest[1..]);
    let name = leading(tag, |letter| letter.is_ascii_alphabetic());
    if name == "math" && rest.starts_with("<math") {
        return delimited(rest, "<math", "</math>");
    }
    // In `a<b and c>d`, what would be attributes has no `=`.
    let (attributes, _) = nearby(&tag[name.len()..]).split_once('>')?;
    let is_tag = matches!(attributes.trim(), "" | "/") || (attributes.starts_with(' ') && attributes.contains("=\""));
    let construct = match name {
        _ if !is_tag => return None,
        _ if INLINE_ELEMENTS.contains(&name) => Construct::Inline,
        _ if BLOCK_ELEMENTS.contains(&name) => Construct::Block,
        _ => return None,
    };
    Some((construct, rest.len() - tag.len() + name.len() + attributes.len() + 1))
}

fn nearby(text: &str) -> &str {
    &text[..text.floor_char_boundary(REACH)]
}

/// In `\\[2pt]`, which is a line break, `\[` opens nothing.
fn up_to_next<'a>(opener: &str, text: &'a str) -> &'a str {
    let is_escaped = |start: usize| opener.starts_with('\\') && ends_in_escape(&text[..start]);
    text.match_indices(opener).find(|&(start, _)| !is_escaped(start)).map_or(text, |(start, _)| &text[..start])
}

fn ends_in_escape(before: &str) -> bool {
    (before.len() - before.trim_end_matches('\\').len()) % 2 == 1
}

/// The characters that no backslash escapes, with their positions.
fn unescaped(text: &str) -> impl Iterator<Item = (usize, char)> {
    let mut escaped = false;
    text.char_indices().filter(move |&(_, character)| {
        let is_free = !escaped;
        escaped = is_free && character == '\\';
        is_free
    })
}
