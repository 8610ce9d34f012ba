//! The commands and environments that authors declare.

use std::cell::RefCell;
use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::Arc;

use super::acronyms::{self, Entry};
use super::tokens::{Kind, Token, Tokens, settings, written};
use crate::error::Result;

/// A body with one of these is a program, which only TeX can run.
const PROGRAMMING: &[&str] = &["\\if", "\\def", "\\let", "\\csname", "\\expandafter", "\\futurelet", "\\catcode", "@"];

/// Stands for the code that begins an environment whose content is code, or is not printed.
pub(super) const VERBATIM: &str = "\\verbatim";
/// How much of the code that begins an environment is kept, in bytes, since each use gets a copy.
const OPENING_LIMIT: usize = 1000;

#[derive(Default)]
pub struct Macros {
    commands: HashMap<String, Written<Macro>>,
    /// For a theorem its heading, and for another environment the code that begins it.
    environments: HashMap<String, Written<String>>,
    entries: HashMap<String, Written<Entry>>,
    declarations: HashSet<Arc<str>>,
}

/// With the source of its declaration.
type Written<T> = (T, Arc<str>);

pub(super) struct Macro {
    parameters: usize,
    /// Makes the first parameter optional.
    default: Option<String>,
    pub body: String,
}

pub(super) enum Declaration {
    Command(String, Macro),
    /// A command that is not expanded.
    Program(String, Macro),
    Environment(String, String),
    Entry(String, Entry),
    Other,
}

impl Macros {
    /// Adds what a source declares. Of two declarations of a name, the later counts.
    pub fn learn(&mut self, source: &str) {
        let mut tokens = Tokens::new(source);
        while let Some(token) = tokens.next() {
            // A fault is reported when the source is read as prose.
            let Some(Ok(Some(declared))) = token.command().map(|command| declaration(command, &mut tokens)) else {
                continue;
            };
            let text = Arc::<str>::from(source[token.source.start..tokens.next_position()].trim_end());
            self.declarations.insert(text.clone());
            match declared {
                Declaration::Command(name, own) => _ = self.commands.insert(name, (own, text)),
                Declaration::Environment(name, title) => {
                    self.environments
                        .insert(name, (title[..title.floor_char_boundary(OPENING_LIMIT)].to_owned(), text));
                }
                Declaration::Entry(key, entry) => _ = self.entries.insert(key, (entry, text)),
                Declaration::Program(..) | Declaration::Other => {}
            }
        }
    }

    pub(super) fn has_written(&self, declaration: &str) -> bool {
        self.declarations.contains(declaration)
    }

    pub(super) fn of(source: &str) -> Self {
        let mut macros = Self::default();
        macros.learn(source);
        macros
    }
}

/// The macros of all the files read so far, over those that the caller knows.
pub(super) struct Declared<'a> {
    commands: HashMap<&'a str, &'a Written<Macro>>,
    environments: HashMap<&'a str, &'a Written<String>>,
    entries: HashMap<&'a str, &'a Written<Entry>>,
    shared: &'a Macros,
    /// The declarations that have been looked up.
    pub consulted: RefCell<BTreeSet<Arc<str>>>,
}

impl<'a> Declared<'a> {
    pub fn over(shared: &'a Macros) -> Self {
        let (commands, environments, entries, consulted) = Default::default();
        Self { commands, environments, entries, shared, consulted }
    }

    pub fn add(&mut self, macros: &'a Macros) {
        self.commands.extend(macros.commands.iter().map(|(name, declared)| (name.as_str(), declared)));
        self.environments.extend(macros.environments.iter().map(|(name, title)| (name.as_str(), title)));
        self.entries.extend(macros.entries.iter().map(|(key, entry)| (key.as_str(), entry)));
    }

    /// A file may declare a command anew after including another that has it.
    pub fn restore(&mut self, macros: &'a Macros, name: &str) {
        self.commands.extend(macros.commands.get_key_value(name).map(|(name, declared)| (name.as_str(), declared)));
    }

    pub fn command(&self, name: &str) -> Option<&'a Macro> {
        self.consult(self.commands.get(name).copied().or_else(|| self.shared.commands.get(name)))
    }

    pub fn entry(&self, key: &str) -> Option<&'a Entry> {
        self.consult(self.entries.get(key).copied().or_else(|| self.shared.entries.get(key)))
    }

    pub fn environment(&self, name: &str) -> Option<&'a str> {
        self.consult(self.environments.get(name).copied().or_else(|| self.shared.environments.get(name)))
            .map(String::as_str)
    }

    fn consult<T>(&self, found: Option<&'a Written<T>>) -> Option<&'a T> {
        let (declared, text) = found?;
        self.consulted.borrow_mut().insert(text.clone());
        Some(declared)
    }
}

/// Reads the rest of a declaration, if `command` starts one.
pub(super) fn declaration(command: &str, tokens: &mut Tokens) -> Result<Option<Declaration>> {
    let option = |tokens: &mut Tokens| tokens.option().map(|option| written(&option));
    let name = |tokens: &mut Tokens| {
        tokens.eat("*");
        tokens.name()
    };
    Ok(Some(match command {
        "newcommand" | "renewcommand" | "providecommand" | "DeclareRobustCommand" => {
            let (name, count, default) = (name(tokens)?, option(tokens), option(tokens));
            let parameters = count.and_then(|count| count.trim().parse::<u8>().ok()).unwrap_or(0).into();
            Macro { parameters, default, body: written(&tokens.argument()?) }.declared(&name)
        }
        "DeclareMathOperator" => {
            let (name, words) = (name(tokens)?, written(&tokens.argument()?));
            Macro { parameters: 0, default: None, body: format!(r"\operatorname{{{words}}}") }.declared(&name)
        }
        "def" | "gdef" | "edef" | "xdef" => {
            let name = tokens.name()?;
            let pattern =
                std::iter::from_fn(|| tokens.take_if(|token| !matches!(token.kind, Kind::Open | Kind::EmptyLine)));
            let (pattern, body) = (written(&Vec::from_iter(pattern)), written(&tokens.argument()?));
            match "#1#2#3#4#5#6#7#8#9".starts_with(pattern.trim()) {
                true => Macro { parameters: pattern.trim().len() / 2, default: None, body }.declared(&name),
                false => Declaration::Other,
            }
        }
        "newenvironment" | "renewenvironment" => {
            let (name, ..) = (name(tokens)?, option(tokens), option(tokens));
            let (opening, _) = (tokens.name()?, tokens.argument()?);
            Declaration::Environment(name, opening)
        }
        "newtheorem" | "spnewtheorem" | "newmdtheoremenv" | "newtcbtheorem" => {
            let (_, name, _) = (option(tokens), name(tokens)?, option(tokens));
            let (title, _) = (tokens.name()?, option(tokens));
            Declaration::Environment(name, title)
        }
        "declaretheorem" => {
            let (before, name, after) = (tokens.option(), name(tokens)?, tokens.option());
            let settings = settings(&before.or(after).unwrap_or_default());
            let title = settings.into_iter().find(|(key, _)| ["name", "title", "heading"].contains(&key.as_str()));
            Declaration::Environment(name, title.map(|(_, title)| title).unwrap_or_default())
        }
        "excludecomment" | "excludeversion" => Declaration::Environment(name(tokens)?, VERBATIM.into()),
        "lstnewenvironment" | "DefineVerbatimEnvironment" => {
            let (name, ..) = (name(tokens)?, option(tokens), option(tokens), tokens.argument()?, tokens.argument()?);
            Declaration::Environment(name, VERBATIM.into())
        }
        "newminted" => {
            let (own, language, _) = (option(tokens), name(tokens)?, tokens.argument()?);
            Declaration::Environment(own.unwrap_or(language + "code"), VERBATIM.into())
        }
        _ => return Ok(acronyms::declaration(command, tokens)?.map(|(key, entry)| Declaration::Entry(key, entry))),
    }))
}

impl Macro {
    fn declared(self, name: &str) -> Declaration {
        match name.strip_prefix('\\') {
            Some(name) if !PROGRAMMING.iter().any(|sign| self.body.contains(sign)) => {
                Declaration::Command(name.to_owned(), self)
            }
            Some(name) => Declaration::Program(name.to_owned(), self),
            None => Declaration::Other,
        }
    }

    pub fn is_constant(&self) -> bool {
        self.parameters == 0 && self.default.is_none()
    }

    /// Takes the arguments after `call`, and gives the body with them in it, but no more than `most` tokens.
    pub fn expand<'a>(&'a self, call: &Token, tokens: &mut Tokens<'a>, most: usize) -> Result<Vec<Token<'a>>> {
        let called = |token: Token<'a>| Token { source: call.source.clone(), depth: call.depth + 1, ..token };
        let mut arguments = Vec::new();
        if let Some(default) = &self.default {
            arguments.push(tokens.option().unwrap_or_else(|| Tokens::new(default).map(called).collect()));
        }
        while arguments.len() < self.parameters {
            arguments.push(tokens.argument()?);
        }

        let (mut body, mut expansion) = (Tokens::new(&self.body), Vec::new());
        while expansion.len() < most
            && let Some(token) = body.next()
        {
            let number = if token.text == "#" { body.next().and_then(|digit| digit.text.parse().ok()) } else { None };
            match number.and_then(|number: usize| arguments.get(number.checked_sub(1)?)) {
                Some(argument) => expansion.extend(argument.iter().cloned()),
                None => expansion.push(called(token)),
            }
        }
        Ok(expansion)
    }
}
