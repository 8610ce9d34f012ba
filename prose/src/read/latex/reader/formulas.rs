//! Formulas, which stay TeX.

use super::{Reader, cover};
use crate::error::Result;
use crate::read::latex::macros::Macro;
use crate::read::latex::tokens::{Kind, Token, Tokens, nesting};

/// The most tokens that macros may bring into a formula, for each of its bytes.
const GROWTH: usize = 16;
/// Environments whose rows mean nothing without one around them.
const ALIGNMENTS: &[&str] = &["{align}", "{align*}", "eqnarray", "flalign", "gather", "multline"];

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
            let start = self.paragraph.prose.text.len();
            self.push(&format!("{delimiter}{tex}{guard}{delimiter}"), cover(opener, Some(&last)));
            let mut shown = self.without_macros(&tex).unwrap_or_else(|| tex.clone());
            shown = shown.replace("{split}", "{aligned}");
            if closer.contains("alignat") {
                shown = format!(r"\begin{{alignedat}}{shown}\end{{alignedat}}");
            } else if ALIGNMENTS.iter().any(|name| closer.contains(name)) {
                shown = format!(r"\begin{{aligned}}{shown}\end{{aligned}}");
            }
            if shown != tex {
                let own = start..self.paragraph.prose.text.len();
                self.paragraph.placeholders.push((own, format!("{delimiter}{shown}{guard}{delimiter}")));
            }
            self.print(space, &last);
        }
        Ok(())
    }

    /// A formula as it can be set outside its document, unless it has no macro or grows too long.
    fn without_macros(&self, tex: &str) -> Option<String> {
        let (mut tokens, mut expanded) = (Tokens::new(tex.contains('\\').then_some(tex)?), String::new());
        let (mut allowance, mut ends_in_command) = (GROWTH * tex.len(), false);
        while let Some(token) = tokens.next() {
            if let Some(declared) = token.command().and_then(|name| self.macros.command(name)) {
                let expansion = declared.expand(&token, &mut tokens, allowance).ok()?;
                allowance = allowance.checked_sub(1 + expansion.len())?;
                tokens.put_back(expansion);
            } else if token.command() == Some("tag") {
                tokens.eat("*");
                tokens.argument().ok()?;
            } else if !matches!(token.command(), Some("ensuremath" | "xspace" | "nonumber" | "notag")) {
                let is_joined = ends_in_command && token.text.starts_with(char::is_alphabetic);
                expanded.extend([if is_joined { " " } else { "" }, token.text]);
                ends_in_command = token.command().is_some_and(|name| name.ends_with(char::is_alphabetic));
            }
        }
        (!expanded.contains('$') && !expanded.trim().is_empty()).then_some(expanded)
    }
}
