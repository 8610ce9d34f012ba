//! The author's own macros and acronyms, where they are declared and where they are used.

use super::groups::Style;
use super::{Reader, cover};
use crate::error::Result;
use crate::read::latex::acronyms::{Form, Usage};
use crate::read::latex::macros::{self, Declaration, Macro};
use crate::read::latex::tokens::{Kind, Token, Tokens, written};
use crate::read::latex::vocabulary;

/// How deep macros are expanded, as one may call itself.
const MACRO_DEPTH: usize = 8;

impl<'a> Reader<'a, '_> {
    pub(super) fn expandable(&self, token: &Token) -> Option<&'a Macro> {
        let name = token.command().filter(|_| token.depth < MACRO_DEPTH && self.allowance > 0)?;
        self.macros.command(name)
    }

    pub(super) fn expand(&mut self, declared: &'a Macro, token: &Token) -> Result<Vec<Token<'a>>> {
        let expansion = declared.expand(token, &mut self.tokens, self.allowance)?;
        self.allowance = self.allowance.saturating_sub(1 + expansion.len());
        Ok(expansion)
    }

    pub(super) fn named_macro(&mut self, name: &str, token: &Token<'a>) -> Result<()> {
        let declared = self.expandable(token).filter(|_| vocabulary::command(name).is_none());
        if let Some(declared) = declared.filter(|declared| declared.body.contains('#')) {
            let mut expansion = self.expand(declared, token)?;
            expansion.push(Token { kind: Kind::Close, text: "}", depth: token.depth + 1, ..token.clone() });
            self.tokens.put_back(expansion);
            return self.open(token, Some(Style::Named));
        }
        self.skip_arguments(0)?;
        self.tokens.skip_spaces();
        match self.tokens.eat("{") {
            Some(open) => self.open(&open, Some(Style::Named))?,
            None => self.style_rest(Style::Named),
        }
        // Its declaration is not at hand, and a term is mostly set apart.
        if !self.groups.is_empty() {
            self.begin_emphasis();
        }
        Ok(())
    }

    pub(super) fn acronym(&mut self, usage: Usage, token: &Token<'a>) -> Result<()> {
        self.skip_arguments(0)?;
        self.tokens.skip_spaces();
        let Some(open) = self.tokens.eat("{") else { return Ok(()) };
        let key = self.tokens.rest_of_group(&open)?;
        // The closing brace follows the key, unless a macro has brought the two together.
        let mut source = cover(token, key.last());
        source.end += usize::from(token.depth == 0 && self.tokens.has_closing_brace_at(source.end));
        let key = written(&key).trim().to_owned();
        let entry = self.macros.entry(&key).filter(|_| token.depth < MACRO_DEPTH && self.allowance > 0);
        let Some(entry) = entry else {
            // Its declaration is not at hand. A key of plain words is mostly what is printed, and LaTeX shows "??".
            let is_plain = usage.form != Form::Long && key.chars().all(|sign| sign.is_alphabetic() || sign == ' ');
            self.push(if is_plain { &key } else { "??" }, source);
            return Ok(());
        };
        let (file, spelt_in) = (self.files.current(), self.used.get(&key).copied());
        if spelt_in.is_some_and(|other| other != file) {
            self.macros.consulted.borrow_mut().insert(format!("\\glsunset{{{key}}}").into());
        }
        let is_first = usage.form == Form::Automatic && spelt_in.is_none();
        if is_first {
            self.used.insert(key, file);
        }
        self.acronyms.extend(entry.forms().map(|forms| (self.serial, self.paragraph.prose.text.len(), forms)));
        let printed = entry.printed(usage, is_first).into_iter().flat_map(Tokens::new).take(self.allowance);
        let mut printed =
            Vec::from_iter(printed.map(|own| Token { source: source.clone(), depth: token.depth + 1, ..own }));
        self.allowance = self.allowance.saturating_sub(1 + printed.len());
        if usage.is_capitalized && printed.first().is_some_and(|first| first.text.starts_with(char::is_lowercase)) {
            self.push(&printed.remove(0).text.to_uppercase(), source);
        }
        self.tokens.put_back(printed);
        Ok(())
    }

    /// `\glsunset{key}`, after which an acronym is no longer spelt out.
    pub(super) fn mark_used(&mut self) -> Result<()> {
        self.used.insert(self.tokens.name()?, self.files.current());
        Ok(())
    }

    /// Reads the rest of a declaration, if `command` starts one. Its file's macros are known from the start, but
    /// conditionals must see them in order.
    pub(super) fn declaration(&mut self, command: &str, is_in_group: bool) -> Result<Option<Declaration>> {
        let declaration = macros::declaration(command, &mut self.tokens)?;
        if let Some(Declaration::Command(name, own) | Declaration::Program(name, own)) = &declaration
            && !(command == "providecommand" && self.conditionals.defines(name))
        {
            self.conditionals.define(name, Some(own.body.clone()), is_in_group);
        }
        Ok(declaration)
    }
}
