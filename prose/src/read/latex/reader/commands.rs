//! What a command does to the prose.

use unicode_normalization::UnicodeNormalization;

use super::groups::Style;
use super::{Reader, cover};
use crate::document::BlockRole;
use crate::error::Result;
use crate::read::latex::acronyms::Usage;
use crate::read::latex::files::Inclusion;
use crate::read::latex::tokens::{Kind, Token, Tokens, nesting, written};
use crate::read::latex::vocabulary::{self, Command};

impl<'a> Reader<'a, '_> {
    pub(super) fn command(&mut self, name: &str, token: &Token<'a>) -> Result<()> {
        if self.settings.term_commands.iter().any(|named| named == name) {
            return self.named_macro(name, token);
        }
        if vocabulary::ends_stress(name) || name == "mdseries" {
            self.end_emphasis(self.scope());
        }
        // An author may well have an `\import` or an `\ac` of their own.
        if self.macros.command(name).is_none() {
            if let Some(inclusion) = Inclusion::of(name).filter(|&own| own != Inclusion::Package) {
                return self.include(inclusion, token, Self::read_file);
            } else if let Some(usage) = Usage::of(name)
                && ["{", "[", "*"].iter().any(|start| self.tokens.is_next(start))
            {
                return self.acronym(usage, token);
            } else if self.conditionals.read(token, &mut self.tokens, !self.groups.is_empty())? {
                return Ok(());
            }
        }
        match name {
            "begin" => self.begin(token)?,
            "end" => self.end()?,
            "(" => self.formula(token, "\\)", "$")?,
            "[" => self.formula(token, "\\]", "$$")?,
            "ensuremath" => {
                let formula = self.tokens.argument()?;
                self.push(&format!("${}$", written(&formula).trim()), cover(token, formula.last()));
            }
            "acresetall" | "glsresetall" => self.used.clear(),
            "glsunset" | "acused" => self.mark_used()?,
            "\\" | "tabularnewline" if self.is_in_table() => self.known(Command::Parts(0), token)?,
            "cmidrule" => self.skip_rule()?,
            "endinput" => self.tokens = Tokens::new(""),
            _ => match (vocabulary::command(name), self.expandable(token)) {
                (Some(command), _) => self.known(command, token)?,
                (None, Some(declared)) => {
                    let expansion = self.expand(declared, token)?;
                    self.tokens.put_back(expansion);
                }
                _ if self.declaration(name, !self.groups.is_empty())?.is_some() => {}
                _ => self.unknown(name, token),
            },
        }
        Ok(())
    }

    fn known(&mut self, command: Command, token: &Token<'a>) -> Result<()> {
        match command {
            Command::Prints(text, arguments) => {
                self.skip_arguments(arguments)?;
                self.print(text, token);
            }
            Command::Parts(arguments) => {
                self.skip_arguments(arguments)?;
                self.end_paragraph();
            }
            Command::Letter(letter) => {
                self.print(letter, token);
                if letter.starts_with(char::is_alphabetic) {
                    self.tokens.skip_spaces();
                }
            }
            Command::Accent(accent) => {
                let base = self.tokens.argument()?;
                let letter = written(&base).replace('\\', "");
                let accented = if letter.trim().is_empty() {
                    token.text[1..].to_owned()
                } else {
                    format!("{}{accent}", letter.trim())
                };
                self.push(&String::from_iter(accented.nfc()), cover(token, base.last()));
            }
            Command::Stress => self.styled_argument(Style::Stressed)?,
            Command::StressOn => {
                self.style_rest(Style::Stressed);
                self.begin_emphasis();
            }
            Command::Heading | Command::Caption => {
                self.skip_arguments(0)?;
                self.end_paragraph();
                let role = if command == Command::Caption { BlockRole::Caption } else { BlockRole::Heading };
                self.paragraph.level = token.command().map_or(0, vocabulary::level);
                self.styled_argument(Style::Heading(role))?;
            }
            Command::Note => self.begin_note()?,
            Command::Verbatim => self.verbatim(),
            Command::Code(arguments) => {
                // A look ahead for options must not take the code's first sign for a comment.
                self.tokens.is_verbatim = true;
                self.skip_arguments(arguments)?;
                self.verbatim();
            }
        }
        Ok(())
    }

    /// A command with a capital and no argument mostly prints its own name, as `\LaTeX` does.
    fn unknown(&mut self, name: &str, token: &Token) {
        self.tokens.eat("*");
        if let Some(open) = self.tokens.eat("{") {
            let close = self.tokens.eat("}");
            if close.is_none() {
                return self.tokens.put_back([open]);
            }
        } else if let Some(bracket) = self.tokens.eat("[") {
            self.tokens.put_back([bracket]);
            self.tokens.option();
            return;
        }
        if name.starts_with(|letter: char| letter.is_ascii_uppercase()) {
            self.print(name, token);
        }
    }

    fn verbatim(&mut self) {
        self.tokens.is_verbatim = true;
        self.tokens.eat("*");
        let closer = self.tokens.next().map_or("", |open| if open.kind == Kind::Open { "}" } else { open.text });
        let mut depth = 0;
        while let Some(token) =
            self.tokens.take_if(|token| (token.text != closer || depth > 0) && !token.text.contains(['\n', '\r']))
        {
            depth += if closer == "}" { nesting(&token) } else { 0 };
            self.print(if token.kind == Kind::Space { " " } else { token.text }, &token);
        }
        self.tokens.eat(closer);
        self.tokens.is_verbatim = false;
    }
}
