//! Formulas, which stay TeX.

use super::{Reader, cover};
use crate::error::Result;
use crate::read::latex::macros::Macro;
use crate::read::latex::tokens::{Kind, Token, nesting};

impl<'a> Reader<'a, '_> {
    /// Reads up to `closer`, and prints the TeX between two `delimiter`s.
    pub(super) fn formula(&mut self, opener: &Token<'a>, closer: &str, delimiter: &str) -> Result<()> {
        let (mut tex, mut depth, mut last) = (String::new(), 0, opener.clone());
        let is_environment = closer.starts_with("\\end");
        loop {
            // As in TeX, an empty line ends a formula that was left open.
            let Some(token) = self.tokens.take_if(|token| is_environment || token.kind != Kind::EmptyLine) else {
                if is_environment {
                    return Err(self.tokens.fault(opener, format_args!("{closer} never comes")));
                }
                break;
            };
            let ends_formula = |declared: &&Macro| !closer.starts_with('$') && declared.body.contains(closer);
            if let Some(declared) = self.expandable(&token).filter(ends_formula) {
                let expansion = self.expand(declared, &token)?;
                self.tokens.put_back(expansion);
                continue;
            }
            depth += nesting(&token);
            last = token;
            let text = match last.text {
                "\\label" => self.tokens.argument().map(|_| String::new())?,
                "\\end" => format!("\\end{{{}}}", self.tokens.name()?),
                "$" if depth <= 0 && closer == "$$" => self.tokens.eat("$").map_or("$", |_| "$$").to_owned(),
                text => text.to_owned(),
            };
            if text == closer && (depth <= 0 || is_environment) {
                break;
            }
            tex += &text;
        }

        let tex = Vec::from_iter(tex.split_whitespace()).join(" ");
        // What was a control space must not come to escape the delimiter.
        let guard = if tex.ends_with('\\') { " " } else { "" };
        let space = if delimiter == "$$" { " " } else { "" };
        if !tex.is_empty() {
            self.print(space, opener);
            self.push(&format!("{delimiter}{tex}{guard}{delimiter}"), cover(opener, Some(&last)));
            self.print(space, &last);
        }
        Ok(())
    }
}
