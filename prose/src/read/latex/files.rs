//! Finding the files that a source includes, and keeping their text while it is read.

use std::cell::OnceCell;
use std::collections::HashMap;

use super::macros::Macros;
use crate::document::{SourceFile, Syntax};
use crate::read::includes::{Budget, FILE_LIMIT, Load, folder_of, joined};

/// How a command names its file.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Inclusion {
    Input,
    /// Paths in the file start from its own folder.
    Subfile,
    /// Names a folder first, from which paths in the file start too.
    Import,
    /// The same, with a folder below the current one.
    Subimport,
    /// Names a style without its extension.
    Package,
}

impl Inclusion {
    pub fn of(command: &str) -> Option<Self> {
        Some(match command {
            "input" | "include" | "loadglsentries" => Self::Input,
            "subfile" | "subfileinclude" => Self::Subfile,
            "import" | "inputfrom" | "includefrom" => Self::Import,
            "subimport" | "subinputfrom" | "subincludefrom" => Self::Subimport,
            "usepackage" | "RequirePackage" => Self::Package,
            _ => return None,
        })
    }
}

/// Tokens borrow from a file while more files are loaded, so each has a place that never moves.
pub struct Arena(Vec<OnceCell<(SourceFile, Macros)>>);

impl Arena {
    pub fn new(is_needed: bool) -> Self {
        Self(Vec::from_iter((0..if is_needed { FILE_LIMIT } else { 0 }).map(|_| OnceCell::new())))
    }

    pub fn into_files(self) -> Vec<SourceFile> {
        self.0.into_iter().map_while(OnceCell::into_inner).map(|(file, _)| file).collect()
    }
}

pub struct Files<'a, 'f> {
    arena: &'a Arena,
    /// Without this, no other file is read.
    load: Option<Load<'f>>,
    /// The number of each file that has been loaded. The main one is 0.
    numbers: HashMap<&'a str, usize>,
    budget: Budget,
    /// Those being read, outermost first, each with the folder that its paths start from.
    open: Vec<(usize, String)>,
    /// Those that were asked for and are not there, as happens with those that come with TeX or that it generates.
    pub missing: Vec<String>,
    /// By a file's number, what it took from other files.
    pub preambles: HashMap<usize, String>,
}

impl<'a, 'f> Files<'a, 'f> {
    pub fn new(arena: &'a Arena, load: Option<Load<'f>>) -> Self {
        let (numbers, budget, open, missing, preambles) = Default::default();
        Self { arena, load, numbers, budget, open, missing, preambles }
    }

    pub fn is_followed(&self) -> bool {
        self.load.is_some()
    }

    pub fn current(&self) -> usize {
        self.open.last().map_or(0, |(number, _)| *number)
    }

    /// Makes a file the current one, unless it is missing or has been read. `folder` is what `\import` names.
    pub fn open(
        &mut self,
        inclusion: Inclusion,
        folder: &str,
        name: &str,
    ) -> Result<Option<&'a (SourceFile, Macros)>, String> {
        let Some(load) = self.load.as_mut().filter(|_| !name.is_empty()) else { return Ok(None) };
        let current = self.open.last().map_or("", |(_, folder)| folder);
        let folder = joined(if inclusion == Inclusion::Import { "" } else { current }, folder);
        // TeX tries the extension first, and an imported file may also name one from the main folder.
        let names = match inclusion {
            Inclusion::Package => vec![format!("{name}.sty")],
            _ if name.ends_with(".tex") => vec![name.into()],
            _ => vec![format!("{name}.tex"), name.into()],
        };
        let may_fall_back = !folder.is_empty() && matches!(inclusion, Inclusion::Input | Inclusion::Subfile);
        let starts = [folder.as_str()].into_iter().chain(may_fall_back.then_some(""));
        let paths = Vec::from_iter(starts.flat_map(|start| names.iter().map(move |name| joined(start, name))));
        for path in &paths {
            match self.numbers.get(path.as_str()) {
                Some(number) if self.open.iter().any(|(open, _)| open == number) => {
                    return Err(format!("{path} includes itself"));
                }
                Some(_) => return Ok(None),
                None => {}
            }
            if let Some(source) = load(path)? {
                let folder = if inclusion == Inclusion::Subfile { folder_of(path).to_owned() } else { folder };
                let file = SourceFile { path: path.clone(), source, syntax: Syntax::Latex, ..SourceFile::default() };
                return self.keep(file, folder).map(Some);
            }
        }
        self.missing.extend((inclusion != Inclusion::Package).then(|| joined(&folder, &names[0])));
        Ok(None)
    }

    pub fn close(&mut self) {
        self.open.pop();
    }

    fn keep(&mut self, file: SourceFile, folder: String) -> Result<&'a (SourceFile, Macros), String> {
        self.budget.admit(&file.source, self.open.len())?;
        let macros = Macros::of(&file.source);
        let kept = self.arena.0[self.numbers.len()].get_or_init(|| (file, macros));
        self.numbers.insert(&kept.0.path, self.numbers.len() + 1);
        self.open.push((self.numbers.len(), folder));
        Ok(kept)
    }
}
