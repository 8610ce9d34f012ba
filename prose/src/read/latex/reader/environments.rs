//! `\begin` and `\end`.

use super::Reader;
use crate::document::BlockRole;
use crate::error::Result;
use crate::read::latex::theorems::role_of_environment;
use crate::read::latex::tokens::{Kind, Token, Tokens};
use crate::read::latex::{macros, vocabulary};

pub(super) struct Environment {
    name: String,
    /// What its name or declaration says that it holds.
    pub role: Option<BlockRole>,
}

impl<'a> Reader<'a, '_> {
    pub(super) fn begin(&mut self, token: &Token<'a>) -> Result<()> {
        let name = self.tokens.name()?;
        let closer = format!("\\end{{{name}}}");
        let declared = self.macros.environment(&name).unwrap_or_default();
        let closes = |name: &str| self.macros.command(name).is_some_and(|found| found.body.contains(&closer));
        let is_verbatim = declared == macros::VERBATIM;
        match if is_verbatim { vocabulary::Environment::NoProse } else { vocabulary::environment(&name) } {
            vocabulary::Environment::Formula => self.formula(token, &closer, if name == "math" { "$" } else { "$$" }),
            vocabulary::Environment::NoProse if self.tokens.skip_past(&closer, closes) => {
                self.end_paragraph();
                Ok(())
            }
            vocabulary::Environment::NoProse => Err(self.tokens.fault(token, format_args!("{closer} never comes"))),
            vocabulary::Environment::Inline => Ok(()),
            vocabulary::Environment::List(role, arguments) => {
                self.enter(token, name, Some(role))?;
                (0..arguments).try_for_each(|_| self.skip_arguments(1))
            }
            vocabulary::Environment::Block => {
                let is_named = self.settings.definition_environments.contains(&name);
                let role = if is_named { Some(BlockRole::Definition) } else { role_of_environment(&name, declared) };
                self.enter(token, name, role)?;
                self.skip_settings()
            }
        }
    }

    pub(super) fn end(&mut self) -> Result<()> {
        let name = self.tokens.name()?;
        if name == "document" {
            self.tokens = Tokens::new("");
        } else if let Some(depth) = self.environments.iter().rposition(|open| open.name == name) {
            self.end_paragraph();
            self.environments.truncate(depth);
            self.is_in_definition &= self.environments.iter().any(|open| open.role == Some(BlockRole::Definition));
            self.end_emphasis(self.scope() + 1);
        }
        Ok(())
    }

    /// Titles, labels and widths follow `\begin{…}`. So does a body that is wrapped in `{\rm …}`.
    fn skip_settings(&mut self) -> Result<()> {
        while self.tokens.option().is_some() {}
        while let Some(open) = self.tokens.eat("{") {
            if let Some(first) = self.tokens.take_if(|first| first.kind != Kind::Character || first.text == "$") {
                let is_body = first.kind != Kind::Close && first.command().is_none_or(vocabulary::is_switch);
                self.tokens.put_back([first]);
                if is_body {
                    self.tokens.put_back([open]);
                    break;
                }
            }
            self.tokens.rest_of_group(&open)?;
        }
        Ok(())
    }

    fn enter(&mut self, token: &Token, name: String, role: Option<BlockRole>) -> Result<()> {
        self.check_depth(token)?;
        self.end_paragraph();
        self.environments.push(Environment { name, role });
        Ok(())
    }

    pub(super) fn is_in_table(&self) -> bool {
        self.hosts.is_empty() && self.environments.last().is_some_and(|open| open.role == Some(BlockRole::Cell))
    }

    /// The rest of booktabs' `\cmidrule(lr){2-3}`.
    pub(super) fn skip_rule(&mut self) -> Result<()> {
        self.skip_arguments(0)?;
        while self.tokens.take_if(|token| token.kind == Kind::Character).is_some() {}
        self.skip_arguments(1)
    }
}
