//! Reading a document's prose, paragraph by paragraph.

use std::collections::HashSet;
use std::mem;
use std::ops::Range;
use std::rc::Rc;

use unicode_normalization::UnicodeNormalization;

use super::acronyms::{Form, Usage};
use super::conditionals::Conditionals;
use super::emphasis::Emphasis;
use super::files::{Files, Inclusion, MissingFile};
use super::macros::{self, Declaration, Declared, Macro, Macros};
use super::paragraph::{Environment, Paragraph};
use super::theorems::role_of_environment;
use super::tokens::{Kind, Token, Tokens, nesting, written};
use super::vocabulary::{self, Command};
use crate::document::BlockRole;
use crate::error::Result;

/// How deep macros are expanded, as one may call itself.
const MACRO_DEPTH: usize = 8;
/// How many tokens macros may make for each byte of the source.
const EXPANSION_PER_BYTE: usize = 8;
/// TeX stops nesting at 255.
const DEPTH_LIMIT: usize = 512;

/// The prose after `\begin{document}`, or all of it if there is no such line. `shared` has the macros of the files
/// around this one, and `named` the commands to look out for, without their backslashes.
pub fn read(source: &str, shared: &Macros, named: &[String]) -> Result<Vec<Paragraph>> {
    let own = Macros::of(source);
    let mut reader = Reader::new(Declared::over(shared), named, None);
    reader.read_file(source, &own)?;
    Ok(reader.paragraphs)
}

/// The same, with the prose of the files that it includes.
pub(super) fn read_project(source: &str, files: Files) -> Result<(Vec<Paragraph>, Vec<MissingFile>)> {
    let (own, shared) = (Macros::of(source), Macros::default());
    let mut reader = Reader::new(Declared::over(&shared), &[], Some(files));
    reader.read_file(source, &own)?;
    Ok((reader.paragraphs, reader.files.map(|files| files.missing).unwrap_or_default()))
}

/// Where the text after `\begin{document}` starts.
fn body_start(source: &str) -> Option<usize> {
    let (mut tokens, mut depth) = (Tokens::new(source), 0);
    while let Some(token) = tokens.next() {
        depth += nesting(&token);
        let name = if token.text == "\\begin" { tokens.name().unwrap_or_default() } else { continue };
        if name == "document" {
            return Some(tokens.position());
        }
        // A listing may show the line. Within a macro's body, it may well never end.
        if depth == 0 && matches!(vocabulary::environment(&name), vocabulary::Environment::NoProse) {
            tokens.skip_past(&format!("\\end{{{name}}}"), |_| false);
        }
    }
    None
}

struct Reader<'a, 'f> {
    tokens: Tokens<'a>,
    macros: Declared<'a>,
    /// Without these, no other file is read.
    files: Option<Files<'f>>,
    named: &'a [String],
    /// How many more tokens may be read again or made by macros.
    allowance: usize,
    /// For each open brace, what ends with it, and at which paragraph and byte of the prose that began.
    groups: Vec<Vec<(Style, (usize, usize))>>,
    environments: Vec<Rc<Environment>>,
    emphasis: Emphasis,
    paragraph: Paragraph,
    /// Tells this paragraph from the others.
    serial: usize,
    paragraphs_begun: usize,
    paragraphs: Vec<Paragraph>,
    /// The paragraphs that open notes have interrupted, outermost first.
    hosts: Vec<Host<'a>>,
    /// They follow the paragraph that they were written in.
    notes: Vec<Paragraph>,
    conditionals: Conditionals,
    /// The keys of the acronyms that have been spelt out.
    used: HashSet<String>,
}

/// A paragraph that goes on after a note.
struct Host<'a> {
    paragraph: Paragraph,
    emphasis: Emphasis,
    serial: usize,
    /// The one that opens the note.
    brace: Token<'a>,
}

#[derive(Clone, Copy)]
enum Style {
    Stressed,
    Named,
    Heading(BlockRole),
    Note,
}

impl<'a, 'f: 'a> Reader<'a, 'f> {
    fn new(macros: Declared<'a>, named: &'a [String], files: Option<Files<'f>>) -> Self {
        Self {
            tokens: Tokens::new(""),
            macros,
            files,
            named,
            allowance: 1 << 16,
            groups: Vec::new(),
            environments: Vec::new(),
            emphasis: Emphasis::default(),
            paragraph: Paragraph::default(),
            serial: 0,
            paragraphs_begun: 0,
            paragraphs: Vec::new(),
            hosts: Vec::new(),
            notes: Vec::new(),
            conditionals: Conditionals::default(),
            used: HashSet::new(),
        }
    }

    fn read_file(&mut self, source: &'a str, own: &'a Macros) -> Result<()> {
        let start = body_start(source).unwrap_or(0);
        self.read_preamble(&source[..start], own)?;
        self.allowance += EXPANSION_PER_BYTE * source.len();
        self.tokens = Tokens::starting_at(source, start);
        while let Some(token) = self.tokens.next() {
            self.read(&token)?;
        }
        if let Some(host) = self.hosts.first() {
            return Err(self.tokens.fault(&host.brace, "a brace is never closed"));
        }
        self.end_paragraph();
        Ok(())
    }

    /// Takes in a file's macros and switches, and those of the files that it includes. Nothing here is printed.
    fn read_preamble(&mut self, preamble: &'a str, own: &'a Macros) -> Result<()> {
        self.macros.add(own);
        self.tokens = Tokens::new(preamble);
        let mut depth = 0;
        while let Some(token) = self.tokens.next() {
            depth += nesting(&token);
            let Some(name) = token.command() else { continue };
            // A preamble may hold any program, so what looks like a fault in it is passed over.
            if self.conditionals.read(&token, &mut self.tokens, depth > 0).unwrap_or(true) {
                continue;
            } else if let Some(inclusion) = Inclusion::of(name).filter(|_| self.files.is_some()) {
                self.include(inclusion, &token, Self::read_preamble)?;
            } else if let Ok(Some(Declaration::Command(name, _))) = macros::declaration(name, &mut self.tokens) {
                self.macros.restore(own, &name);
            }
        }
        Ok(())
    }

    fn include(
        &mut self,
        inclusion: Inclusion,
        token: &Token,
        read: fn(&mut Self, &'a str, &'a Macros) -> Result<()>,
    ) -> Result<()> {
        self.end_paragraph();
        self.skip_arguments(0)?;
        let has_folder = matches!(inclusion, Inclusion::Import | Inclusion::Subimport);
        let (folder, name) = (if has_folder { self.path()? } else { String::new() }, self.path()?);
        // The paragraph around a note must not go on in another file.
        let Some(files) = self.files.as_mut().filter(|_| !name.is_empty() && self.hosts.is_empty()) else {
            return Ok(());
        };
        let opened = files.open(inclusion, &folder, &name).map_err(|cause| self.tokens.fault(token, cause))?;
        if let Some((file, macros)) = opened {
            let outer = mem::replace(&mut self.tokens, Tokens::new(""));
            read(self, &file.source, macros).map_err(|error| outer.fault(token, error.at(&file.path)))?;
            self.tokens = outer;
            self.files.iter_mut().for_each(Files::close);
        }
        Ok(())
    }

    /// The name of a file, with its macros expanded. After TeX's own `\input` it has no braces, and ends at a space.
    fn path(&mut self) -> Result<String> {
        self.tokens.skip_spaces();
        let mut left = match self.tokens.eat("{") {
            Some(open) => self.tokens.rest_of_group(&open)?,
            None => std::iter::from_fn(|| self.tokens.take_if(|token| token.kind == Kind::Character)).collect(),
        };
        left.reverse();
        let mut path = String::new();
        while let Some(token) = left.pop() {
            match self.expandable(&token).filter(|declared| declared.is_constant()) {
                Some(declared) => left.extend(self.expand(declared, &token)?.into_iter().rev()),
                None if ["\"", "{", "}"].contains(&token.text) => {}
                None => path += token.text,
            }
        }
        Ok(path.trim().to_owned())
    }

    fn read(&mut self, token: &Token<'a>) -> Result<()> {
        match (token.kind, token.text) {
            (Kind::Command, text) => self.command(&text[1..], token)?,
            (Kind::Open, _) => self.open(token, None)?,
            (Kind::Close, _) => self.close(),
            (Kind::EmptyLine, _) => self.end_paragraph(),
            (Kind::Space, _) | (_, "~" | "&") => self.print(" ", token),
            (_, "$") if self.tokens.eat("$").is_some() => self.formula(token, "$$", "$$")?,
            (_, "$") => self.formula(token, "$", "$")?,
            (_, "-") => self.ligature(token, &["-", "–", "—"]),
            (_, "`") => self.ligature(token, &["‘", "“"]),
            (_, "'") => self.ligature(token, &["'", "”"]),
            (_, text) => self.print(text, token),
        }
        Ok(())
    }

    fn print(&mut self, text: &str, token: &Token) {
        self.paragraph.push(text, token.source.clone());
    }

    /// `signs` has what the character prints once, twice and so on.
    fn ligature(&mut self, first: &Token, signs: &[&str]) {
        let more = Vec::from_iter(std::iter::from_fn(|| self.tokens.eat(first.text)).take(signs.len() - 1));
        self.paragraph.push(signs[more.len()], cover(first, more.last()));
    }

    fn command(&mut self, name: &str, token: &Token<'a>) -> Result<()> {
        if self.named.iter().any(|named| named == name) {
            return self.named_macro(name, token);
        }
        if vocabulary::ends_stress(name) || name == "mdseries" {
            self.end_emphasis(self.scope());
        }
        // An author may well have an `\import` or an `\ac` of their own.
        if self.macros.command(name).is_none() {
            if let Some(inclusion) = Inclusion::of(name) {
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
                self.paragraph.push(&format!("${}$", written(&formula).trim()), cover(token, formula.last()));
            }
            "acresetall" | "glsresetall" => self.used = HashSet::new(),
            "endinput" => self.tokens = Tokens::new(""),
            _ => match (vocabulary::command(name), self.expandable(token)) {
                (Some(command), _) => self.known(command, token)?,
                (None, Some(declared)) => {
                    let expansion = self.expand(declared, token)?;
                    self.tokens.put_back(expansion);
                }
                _ if macros::declaration(name, &mut self.tokens)?.is_some() => {}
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
                self.paragraph.push(&String::from_iter(accented.nfc()), cover(token, base.last()));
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

    fn acronym(&mut self, usage: Usage, token: &Token<'a>) -> Result<()> {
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
            self.paragraph.push(if is_plain { &key } else { "??" }, source);
            return Ok(());
        };
        let is_first = usage.form == Form::Automatic && self.used.insert(key);
        let printed = entry.printed(usage, is_first).into_iter().flat_map(Tokens::new).take(self.allowance);
        let mut printed =
            Vec::from_iter(printed.map(|own| Token { source: source.clone(), depth: token.depth + 1, ..own }));
        self.allowance = self.allowance.saturating_sub(1 + printed.len());
        if usage.is_capitalized && printed.first().is_some_and(|first| first.text.starts_with(char::is_lowercase)) {
            self.paragraph.push(&printed.remove(0).text.to_uppercase(), source);
        }
        self.tokens.put_back(printed);
        Ok(())
    }

    fn begin_note(&mut self) -> Result<()> {
        self.skip_arguments(0)?;
        self.tokens.skip_spaces();
        let Some(brace) = self.tokens.eat("{") else { return Ok(()) };
        self.open(&brace, Some(Style::Note))?;
        let (paragraph, emphasis) = (mem::take(&mut self.paragraph), mem::take(&mut self.emphasis));
        self.hosts.push(Host { paragraph, emphasis, serial: self.serial, brace });
        self.end_paragraph();
        Ok(())
    }

    fn end_note(&mut self) {
        self.end_paragraph();
        if let Some(host) = self.hosts.pop() {
            (self.paragraph, self.emphasis, self.serial) = (host.paragraph, host.emphasis, host.serial);
        }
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

    fn named_macro(&mut self, name: &str, token: &Token<'a>) -> Result<()> {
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

    fn skip_arguments(&mut self, count: usize) -> Result<()> {
        self.tokens.eat("*");
        while self.tokens.option().is_some() {}
        (0..count).try_for_each(|_| self.tokens.argument().map(drop))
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

    fn expandable(&self, token: &Token) -> Option<&'a Macro> {
        let name = token.command().filter(|_| token.depth < MACRO_DEPTH && self.allowance > 0)?;
        self.macros.command(name)
    }

    fn expand(&mut self, declared: &'a Macro, token: &Token) -> Result<Vec<Token<'a>>> {
        let expansion = declared.expand(token, &mut self.tokens, self.allowance)?;
        self.allowance = self.allowance.saturating_sub(1 + expansion.len());
        Ok(expansion)
    }

    /// Reads up to `closer`, and prints the TeX between two `delimiter`s.
    fn formula(&mut self, opener: &Token<'a>, closer: &str, delimiter: &str) -> Result<()> {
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
            self.paragraph.push(&format!("{delimiter}{tex}{guard}{delimiter}"), cover(opener, Some(&last)));
            self.print(space, &last);
        }
        Ok(())
    }

    fn begin(&mut self, token: &Token<'a>) -> Result<()> {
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
            vocabulary::Environment::Block => {
                self.check_depth(token)?;
                self.end_paragraph();
                self.environments.push(Rc::new(Environment {
                    role: role_of_environment(&name, declared),
                    name,
                    declared: declared.into(),
                    start: token.source.start,
                }));
                self.skip_settings()
            }
        }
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

    fn end(&mut self) -> Result<()> {
        let name = self.tokens.name()?;
        if name == "document" {
            self.tokens = Tokens::new("");
        } else if let Some(depth) = self.environments.iter().rposition(|open| open.name == name) {
            self.end_paragraph();
            self.environments.truncate(depth);
            self.end_emphasis(self.scope() + 1);
        }
        Ok(())
    }

    fn styled_argument(&mut self, style: Style) -> Result<()> {
        self.tokens.skip_spaces();
        self.tokens.eat("{").map_or(Ok(()), |open| self.open(&open, Some(style)))
    }

    /// Outside all braces, a switch sets whole paragraphs, which marks nothing.
    fn style_rest(&mut self, style: Style) {
        let here = self.here();
        self.groups.last_mut().into_iter().for_each(|group| group.push((style, here)));
    }

    fn scope(&self) -> usize {
        self.groups.len() + self.environments.len()
    }

    fn begin_emphasis(&mut self) {
        self.emphasis.begin(self.scope(), self.paragraph.prose.text.len());
    }

    fn end_emphasis(&mut self, scope: usize) {
        self.emphasis.end(scope, self.paragraph.prose.text.len());
    }

    fn here(&self) -> (usize, usize) {
        (self.serial, self.paragraph.prose.text.len())
    }

    fn open(&mut self, token: &Token, style: Option<Style>) -> Result<()> {
        self.check_depth(token)?;
        self.groups.push(Vec::from_iter(style.map(|style| (style, self.here()))));
        if matches!(style, Some(Style::Stressed)) {
            self.begin_emphasis();
        }
        Ok(())
    }

    fn check_depth(&self, token: &Token) -> Result<()> {
        if self.scope() >= DEPTH_LIMIT {
            return Err(self.tokens.fault(token, format_args!("groups are nested more than {DEPTH_LIMIT} deep")));
        }
        Ok(())
    }

    fn close(&mut self) {
        let styles = self.groups.pop().unwrap_or_default();
        self.end_emphasis(self.scope() + 1);
        for (style, (paragraph, start)) in styles.into_iter().rev() {
            let range = Some(start..self.paragraph.prose.text.len());
            let range = range.filter(|range| paragraph == self.serial && !range.is_empty());
            match style {
                Style::Stressed => self.paragraph.stressed.extend(range),
                Style::Named => self.paragraph.named.extend(range),
                Style::Heading(role) => {
                    (self.paragraph.is_heading, self.paragraph.role) = (true, role);
                    self.end_paragraph();
                }
                Style::Note => self.end_note(),
            }
        }
    }

    fn end_paragraph(&mut self) {
        let paragraph = mem::take(&mut self.paragraph);
        let emphasis = self.emphasis.end_paragraph(paragraph.prose.text.len());
        let is_note = !self.hosts.is_empty();
        if is_note || !paragraph.prose.text.is_empty() {
            self.paragraphs_begun += 1;
            self.serial = self.paragraphs_begun;
        }
        if !paragraph.prose.text.is_empty() {
            let file = self.files.as_ref().map_or(0, Files::current);
            let boxed = self.environments.iter().rev().find_map(|environment| environment.role);
            let role = match boxed {
                _ if is_note => BlockRole::Note,
                Some(role) if !paragraph.is_heading => role,
                _ => paragraph.role,
            };
            let paragraph = Paragraph { file, role, environments: self.environments.clone(), emphasis, ..paragraph };
            if is_note { &mut self.notes } else { &mut self.paragraphs }.push(paragraph);
        }
        if !is_note {
            self.paragraphs.append(&mut self.notes);
        }
    }
}

/// The source from one token to another, which a macro may have brought from before it.
fn cover(first: &Token, last: Option<&Token>) -> Range<usize> {
    first.source.start..last.map_or(0, |last| last.source.end).max(first.source.end)
}
