//! Splitting CSS into its selectors, declarations and blocks.

use cssparser::{ParseError, Parser, ParserInput, Token};

/// A selector, a declaration or the start of a rule, with the block that follows it.
pub type Item<'a> = (&'a str, Option<&'a str>);

/// Each item ends at a `separator` or with its block.
pub fn split<'a>(css: &'a str, separator: &Token<'a>) -> Vec<Item<'a>> {
    let mut input = ParserInput::new(css);
    let (mut parser, mut items) = (Parser::new(&mut input), Vec::new());
    while !parser.is_exhausted() {
        parser.skip_whitespace();
        let start = parser.position();
        let last = loop {
            match parser.next() {
                Ok(token) if token != separator && *token != Token::CurlyBracketBlock => {}
                token => break token.ok().cloned(),
            }
        };
        let head = parser.slice_from(start);
        let head = head[..head.len() - usize::from(last.is_some())].trim_end();
        items.push((head, (last == Some(Token::CurlyBracketBlock)).then(|| inside(&mut parser))));
    }
    items
}

pub fn rest<'a>(parser: &mut Parser<'a, '_>) -> &'a str {
    let start = parser.position();
    while parser.next().is_ok() {}
    parser.slice_from(start)
}

/// The content of the block or function that the last token opened.
pub fn inside<'a>(parser: &mut Parser<'a, '_>) -> &'a str {
    parser.parse_nested_block(|block| Ok::<_, ParseError<()>>(rest(block))).unwrap_or_default()
}
