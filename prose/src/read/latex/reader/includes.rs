//! A file's preamble and body, and the files that it includes.

use std::mem;

use super::Reader;
use crate::error::Result;
use crate::read::latex::files::Inclusion;
use crate::read::latex::macros::{Declaration, Macros};
use crate::read::latex::tokens::{Kind, Token, Tokens, nesting};
use crate::read::latex::vocabulary;

/// How many tokens macros may make for each byte of the source.
const EXPANSION_PER_BYTE: usize = 8;

type Read<'a, R> = fn(&mut R, &'a str, &'a Macros) -> Result<()>;

impl<'a> Reader<'a, '_> {
    pub(super) fn read_file(&mut self, source: &'a str, own: &'a Macros) -> Result<()> {
        let (start, outer_hosts) = (body_start(source).unwrap_or(0), self.hosts.len());
        self.read_preamble(&source[..start], own)?;
        let outer = (self.macros.consulted.take(), mem::take(&mut self.conditionals.consulted));
        // The paragraph around a note must not go on in another file.
        let outer_groups = mem::replace(&mut self.outer_groups, if outer_hosts > 0 { self.groups.len() } else { 0 });
        self.allowance += EXPANSION_PER_BYTE * source.len();
        self.tokens = Tokens::starting_at(source, start);
        while let Some(token) = self.tokens.next() {
            self.read(&token)?;
        }
        if let Some(host) = self.hosts.get(outer_hosts) {
            return Err(self.tokens.fault(&host.brace, "a brace is never closed"));
        }
        self.end_paragraph();
        (self.outer_groups, self.is_in_definition) = (outer_groups, false);

        let declarations = self.macros.consulted.replace(outer.0).into_iter().filter(|text| !own.has_written(text));
        let conditions = mem::replace(&mut self.conditionals.consulted, outer.1).into_values();
        let preamble = Vec::from_iter(conditions.map(Into::into).chain(declarations).filter(|text| !text.is_empty()));
        self.files.preambles.insert(self.files.current(), preamble.join("\n"));
        Ok(())
    }

    /// Takes in a file's macros and switches, and those of the files that it includes. Nothing here is printed.
    pub(super) fn read_preamble(&mut self, preamble: &'a str, own: &'a Macros) -> Result<()> {
        self.macros.add(own);
        self.tokens = Tokens::new(preamble);
        let mut depth = 0;
        while let Some(token) = self.tokens.next() {
            depth += nesting(&token);
            let Some(name) = token.command() else { continue };
            // A preamble may hold any program, so what looks like a fault in it is passed over.
            if self.conditionals.read(&token, &mut self.tokens, depth > 0).unwrap_or(true) {
                continue;
            }
            match Inclusion::of(name) {
                Some(Inclusion::Package) => self.use_packages(&token),
                Some(inclusion) if self.files.is_followed() => self.include(inclusion, &token, Self::read_preamble)?,
                Some(_) => self.conditionals.knows_every_macro = false,
                // A subfile's class names the file that has its preamble.
                None if name == "documentclass" && self.files.current() == 0 => {
                    self.conditionals.knows_every_macro =
                        self.skip_arguments(0).and_then(|()| self.tokens.name()).is_ok_and(|class| class != "subfiles");
                }
                None if name == "glsunset" => _ = self.mark_used(),
                None => {
                    if let Ok(Some(Declaration::Command(name, _))) = self.declaration(name, depth > 0) {
                        self.macros.restore(own, &name);
                    }
                }
            }
        }
        Ok(())
    }

    /// An author's own package lies beside the main file. Any other is TeX's, and is not missed.
    fn use_packages(&mut self, token: &Token) {
        let names = self.skip_arguments(0).and_then(|()| self.path()).unwrap_or_default();
        for name in names.split(',') {
            let open = self.conditionals.depth();
            _ = self.read_included(Inclusion::Package, ["", name.trim()], token, Self::read_preamble);
            self.conditionals.close_to(open);
        }
    }

    pub(super) fn include(&mut self, inclusion: Inclusion, token: &Token, read: Read<'a, Self>) -> Result<()> {
        self.end_paragraph();
        self.skip_arguments(0)?;
        let has_folder = matches!(inclusion, Inclusion::Import | Inclusion::Subimport);
        let (folder, name) = (if has_folder { self.path()? } else { String::new() }, self.path()?);
        self.read_included(inclusion, [&folder, &name], token, read)?;
        self.conditionals.knows_every_macro &= self.files.is_followed() && self.files.missing.is_empty();
        Ok(())
    }

    fn read_included(
        &mut self,
        inclusion: Inclusion,
        [folder, name]: [&str; 2],
        token: &Token,
        read: Read<'a, Self>,
    ) -> Result<()> {
        let opened = self.files.open(inclusion, folder, name).map_err(|cause| self.tokens.fault(token, cause))?;
        let Some((file, macros)) = opened else { return Ok(()) };
        let outer = mem::replace(&mut self.tokens, Tokens::new(""));
        self.is_in_definition = false;
        let result = read(self, &file.source, macros).map_err(|error| outer.fault(token, error.at(&file.path)));
        self.tokens = outer;
        self.files.close();
        result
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
