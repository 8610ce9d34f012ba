//! TeX's `\if … \else … \fi`. A branch that is surely not printed is skipped, and in doubt both are read.

use std::cmp::Ordering;
use std::collections::HashMap;

use super::tokens::{Kind, Token, Tokens, written};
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

    fn close(&mut self) {
        self.doubts -= usize::from(self.open.pop() == Some(false));
    }

    fn is_known(&self, command: &str) -> bool {
        command.strip_prefix("if").is_some_and(|name| {
            name.is_empty() || BUILT_IN.split(' ').any(|known| known == name) || self.switches.contains_key(name)
        })
    }

    /// Takes what a conditional compares, and gives its value if that is known.
    fn test(&self, name: &str, tokens: &mut Tokens) -> Result<Option<bool>> {
        Ok(match name {
            "iftrue" => Some(true),
            "iffalse" => Some(false),
            "if" | "ifx" => {
                tokens.skip_spaces();
                let mut operand = || tokens.take_if(|token| !matches!(token.kind, Kind::Open | Kind::Close));
                let (first, second) = (operand(), operand());
                // In a preamble, `\if@` starts a longer name.
                let is_literal = |token: &Token| token.kind == Kind::Character && token.text != "@";
                // `\if0` is a way to comment out, whatever follows it.
                first.filter(is_literal).zip(second).and_then(|(first, second)| {
                    (second.kind != Kind::Command || first.text == "0").then_some(first.text == second.text)
                })
            }
            "ifnum" => compare_numbers(tokens)?,
            "ifdefined" => tokens.argument().map(|_| None)?,
            _ => self.switches.get(&name[2..]).copied().flatten(),
        })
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

fn compare_numbers(tokens: &mut Tokens) -> Result<Option<bool>> {
    let left = number(tokens)?;
    let relations = [("<", Ordering::Less), ("=", Ordering::Equal), (">", Ordering::Greater)];
    let Some((_, relation)) = relations.into_iter().find(|(sign, _)| tokens.eat(sign).is_some()) else {
        return Ok(None);
    };
    Ok(left.zip(number(tokens)?).map(|(left, right)| left.cmp(&right) == relation))
}

/// Takes a number, whose value is known if it is written in digits.
fn number(tokens: &mut Tokens) -> Result<Option<i64>> {
    tokens.skip_spaces();
    let is_digit = |token: &Token| token.text.starts_with(|sign: char| sign.is_ascii_digit() || sign == '-');
    let digits = written(&Vec::from_iter(std::iter::from_fn(|| tokens.take_if(is_digit))));
    if digits.is_empty() && tokens.take_if(|token| token.kind == Kind::Command).is_some() && tokens.is_next("{") {
        tokens.argument()?;
    }
    tokens.skip_spaces();
    Ok(digits.parse().ok())
}
