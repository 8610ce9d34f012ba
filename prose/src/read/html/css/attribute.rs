//! Attribute selectors, such as `[lang|=en]`.

use cssparser::{Parser, ParserInput, Token};

use crate::read::html::Node;

pub struct Attribute {
    name: String,
    wanted: String,
    fits: fn(&str, &str) -> bool,
    ignores_case: bool,
}

impl Attribute {
    /// Takes what stands between the brackets.
    pub fn parse(css: &str) -> Option<Self> {
        let mut input = ParserInput::new(css);
        let mut parser = Parser::new(&mut input);
        let name = parser.expect_ident().ok()?.to_ascii_lowercase();
        let fits: fn(&str, &str) -> bool = match parser.next() {
            Err(_) => return Some(Self { name, wanted: String::new(), fits: |_, _| true, ignores_case: false }),
            Ok(Token::Delim('=')) => |value, wanted| value == wanted,
            Ok(Token::IncludeMatch) => |value, wanted| value.split_ascii_whitespace().any(|word| word == wanted),
            Ok(Token::DashMatch) => is_or_has_subtag,
            Ok(Token::PrefixMatch) => |value, wanted| !wanted.is_empty() && value.starts_with(wanted),
            Ok(Token::SuffixMatch) => |value, wanted| !wanted.is_empty() && value.ends_with(wanted),
            Ok(Token::SubstringMatch) => |value, wanted| !wanted.is_empty() && value.contains(wanted),
            Ok(_) => return None,
        };
        let wanted = parser.expect_ident_or_string().ok()?.to_string();
        let ignores_case = parser.expect_ident_matching("i").is_ok() || ["lang", "type"].contains(&&*name);
        let wanted = if ignores_case { wanted.to_ascii_lowercase() } else { wanted };
        Some(Self { name, wanted, fits, ignores_case })
    }

    pub fn is_on(&self, node: &Node) -> bool {
        node.attribute(&self.name).is_some_and(|value| {
            let value = if self.ignores_case { value.to_ascii_lowercase().into() } else { value };
            (self.fits)(&value, &self.wanted)
        })
    }
}

/// As `en` and `en-gb` are to `en`.
pub fn is_or_has_subtag(value: &str, wanted: &str) -> bool {
    value.strip_prefix(wanted).is_some_and(|rest| rest.is_empty() || rest.starts_with('-'))
}
