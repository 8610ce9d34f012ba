//! TeX's `\if … \else … \fi`. A branch that is surely not printed is skipped, and in doubt both are read.

use std::cmp::Ordering;
use std::collections::{BTreeMap, HashMap};

use super::tokens::{Kind, Token, Tokens, written};
use super::vocabulary;
use crate::error::Result;

/// How the names start of commands that only look like conditionals, and have no `\fi`.
const LOOKALIKES: &[&str] = &["ifthenelse", "ifdef", "ifundef", "ifcs", "ifbool", "iftoggle", "ifstr"];
/// Those of TeX and its engines, without their `if`.
const BUILT_IN: &str =
    "true false x cat num dim odd case defined csname mmode hmode vmode inner void eof pdf xetex luatex";

#[derive(Default)]
pub struct Conditionals {
    /// The value of each `\newif`, by its name without `if`, where that is known.
    switches: HashMap<String, Option<bool>>,
    /// For each open conditional, whether its value is known.
    open: Vec<bool>,
    /// How many of those are not.
    doubts: usize,
    /// The body of each command that has been defined so far, where that is known.
    bodies: HashMap<String, Option<String>>,
    /// Whether the whole preamble has been read, so that a command which nobody defined is undefined.
    pub knows_every_macro: bool,
    /// For each switch or command that has been tested, LaTeX that gives it the value that it first had.
    pub consulted: BTreeMap<String, String>,
}

/// What `\ifx` compares.
#[derive(PartialEq)]
enum Meaning {
    Undefined,
    Macro(String),
    /// One of TeX or LaTeX.
    BuiltIn(String),
}

impl Conditionals {
    /// Reads a command that is part of a conditional or sets a switch, and tells whether it is one. A command that
    /// `is_in_group` may never run, or hold only there.
    pub fn read(&mut self, token: &Token, tokens: &mut Tokens, is_in_group: bool) -> Result<bool> {
        let name = token.command().unwrap_or_default();
        match name {
            "newif" => self.set(&tokens.name()?, Some(false), false),
            "let" => {
                let target = tokens.name()?;
                tokens.skip_spaces();
                tokens.eat("=");
                let value = tokens.name()?;
                self.set(&target, value.strip_prefix("\\if").and_then(|value| value.parse().ok()), is_in_group);
                let body = self.bodies.get(value.trim_start_matches('\\')).cloned().flatten();
                self.define(target.trim_start_matches('\\'), body, is_in_group);
            }
            "else" if self.open.last() == Some(&true) => {
                self.skip_branch(token, tokens, false)?;
                self.close();
            }
            "else" => {}
            "fi" => self.close(),
            _ if self.is_known(name) || looks_like_switch(name, tokens) => {
                let value = self.test(name, tokens)?;
                if value != Some(false) || self.skip_branch(token, tokens, true)? {
                    self.open.push(value.is_some());
                    self.doubts += usize::from(value.is_none());
                }
            }
            _ => {
                let setting = [true, false].into_iter().find_map(|value| {
                    let switch = name.strip_suffix(if value { "true" } else { "false" })?;
                    self.switches.contains_key(switch).then_some((switch, value))
                });
                let Some((switch, value)) = setting else { return Ok(false) };
                self.set(&format!("\\if{switch}"), Some(value), is_in_group);
            }
        }
        Ok(true)
    }

    fn set(&mut self, command: &str, value: Option<bool>, is_in_group: bool) {
        if let Some(switch) = command.strip_prefix("\\if") {
            self.switches.insert(switch.to_owned(), value.filter(|_| self.doubts == 0 && !is_in_group));
        }
    }

    pub fn define(&mut self, name: &str, body: Option<String>, is_in_group: bool) {
        self.bodies.insert(name.to_owned(), body.filter(|_| self.doubts == 0 && !is_in_group));
    }

    pub fn defines(&self, name: &str) -> bool {
        self.bodies.contains_key(name)
    }

    fn meaning(&mut self, command: &Token) -> Option<Meaning> {
        let name = command.command()?;
        let (meaning, written) = match self.bodies.get(name) {
            Some(body) => {
                body.as_ref().map(|body| (Meaning::Macro(body.clone()), format!("\\def\\{name}{{{body}}}")))?
            }
            None if name == "empty" => return Some(Meaning::Macro(String::new())),
            None if name == "undefined" => return Some(Meaning::Undefined),
            None if name == "relax" || name.starts_with("pdf") || vocabulary::command(name).is_some() => {
                return Some(Meaning::BuiltIn(name.to_owned()));
            }
            None if !self.knows_every_macro || name == "csname" => return None,
            None => (Meaning::Undefined, String::new()),
        };
        if meaning == Meaning::Undefined {
            self.consulted.insert(String::new(), "\\documentclass{article}".into());
        }
        self.consulted.entry(name.to_owned()).or_insert(written);
        Some(meaning)
    }

    /// What a token prints, if it is a character or a macro that is known.
    fn expanded(&mut self, token: &Token) -> Option<String> {
        match token.kind {
            Kind::Command => match self.meaning(token)? {
                Meaning::Macro(body) if !body.contains('\\') => Some(body),
                _ => None,
            },
            _ => Some(token.text.to_owned()),
        }
    }

    pub fn depth(&self) -> usize {
        self.open.len()
    }

    /// A package's programs may seem to leave conditionals open.
    pub fn close_to(&mut self, depth: usize) {
        (depth..self.open.len()).for_each(|_| self.close());
    }

    fn close(&mut self) {
        self.doubts -= usize::from(self.open.pop() == Some(false));
    }

    fn is_known(&self, command: &str) -> bool {
        command.strip_prefix("if").is_some_and(|name| {
            name.is_empty() || BUILT_IN.split(' ').any(|known| known == name) || self.switches.contains_key(name)
        })
    }

    /// Takes what a conditional compares, and gives its value if that is known.
    fn test(&mut self, name: &str, tokens: &mut Tokens) -> Result<Option<bool>> {
        Ok(match name {
            "iftrue" => Some(true),
            "iffalse" => Some(false),
            "if" | "ifx" => {
                let first = operand(tokens);
                if first.as_ref().is_some_and(|first| first.kind == Kind::Command) {
                    tokens.skip_spaces();
                }
                let second = tokens.take_if(|token| !matches!(token.kind, Kind::Open | Kind::Close));
                first.zip(second).and_then(|(first, second)| self.compare(name, &first, &second, tokens))
            }
            "ifnum" => self.compare_numbers(tokens)?,
            "ifdefined" => {
                let command = operand(tokens).filter(|_| tokens.eat("@").is_none());
                command.and_then(|command| self.meaning(&command)).map(|meaning| meaning != Meaning::Undefined)
            }
            _ => {
                let value = self.switches.get(&name[2..]).copied().flatten();
                if let Some(value) = value {
                    self.consulted.entry(name.to_owned()).or_insert_with(|| format!("\\let\\{name}\\if{value}"));
                }
                value
            }
        })
    }

    fn compare(&mut self, name: &str, first: &Token, second: &Token, tokens: &mut Tokens) -> Option<bool> {
        // In a preamble, `@` is a part of a longer name.
        if [first, second].iter().any(|token| token.text.ends_with('@')) || tokens.is_next("@") {
            return None;
        }
        if name == "ifx" && first.kind == Kind::Command && second.kind == Kind::Command {
            return Some(self.meaning(first)? == self.meaning(second)?);
        }
        let is_expanded = name == "if" || first.kind != Kind::Command && second.kind != Kind::Command;
        let signs = self.expanded(first).zip(self.expanded(second));
        let signs = signs.filter(|(first, second)| is_expanded && first.chars().count() == 1 && !second.is_empty());
        // `\if0` is a way to comment out, whatever follows it.
        signs.map(|(first, second)| second.starts_with(&first)).or((first.text == "0").then_some(false))
    }

    fn compare_numbers(&mut self, tokens: &mut Tokens) -> Result<Option<bool>> {
        let left = self.number(tokens)?;
        let relations = [("<", Ordering::Less), ("=", Ordering::Equal), (">", Ordering::Greater)];
        let Some((_, relation)) = relations.into_iter().find(|(sign, _)| tokens.eat(sign).is_some()) else {
            return Ok(None);
        };
        Ok(left.zip(self.number(tokens)?).map(|(left, right)| left.cmp(&right) == relation))
    }

    /// Takes a number, whose value is known if it is written in digits, here or in a macro.
    fn number(&mut self, tokens: &mut Tokens) -> Result<Option<i64>> {
        tokens.skip_spaces();
        let is_digit = |token: &Token| token.text.starts_with(|sign: char| sign.is_ascii_digit() || sign == '-');
        let mut digits = written(&Vec::from_iter(std::iter::from_fn(|| tokens.take_if(is_digit))));
        if let Some(command) = tokens.take_if(|token| digits.is_empty() && token.kind == Kind::Command) {
            if tokens.is_next("{") {
                tokens.argument()?;
            } else {
                digits = self.expanded(&command).unwrap_or_default();
            }
        }
        tokens.skip_spaces();
        Ok(digits.trim().parse().ok())
    }

    /// Skips to the end of a branch, and tells whether another follows.
    fn skip_branch(&self, start: &Token, tokens: &mut Tokens, stops_at_else: bool) -> Result<bool> {
        let mut depth = 0;
        while let Some(token) = tokens.next() {
            match token.text {
                "\\else" if depth == 0 && stops_at_else => return Ok(true),
                "\\fi" if depth == 0 => return Ok(false),
                "\\fi" => depth -= 1,
                "\\newif" => _ = tokens.argument()?,
                // A wrong guess here would skip the rest of the document.
                _ => depth += usize::from(token.command().is_some_and(|name| self.is_known(name))),
            }
        }
        Err(tokens.fault(start, format_args!("the \\fi of {} never comes", start.text)))
    }
}

/// A class may declare switches of its own, which are told from other commands by having no argument.
fn looks_like_switch(name: &str, tokens: &mut Tokens) -> bool {
    let is_lookalike = name == "iff" || LOOKALIKES.iter().any(|start| name.starts_with(start));
    name.starts_with("if") && !is_lookalike && !tokens.is_next("{")
}

fn operand<'a>(tokens: &mut Tokens<'a>) -> Option<Token<'a>> {
    tokens.skip_spaces();
    tokens.take_if(|token| !matches!(token.kind, Kind::Open | Kind::Close))
}
