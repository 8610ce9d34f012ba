//! Finding the files that a source includes, and keeping their text while it is read.

use std::cell::OnceCell;
use std::collections::HashMap;

use super::macros::Macros;

const FILE_LIMIT: usize = 4096;
const BYTE_LIMIT: usize = 256 << 20;
/// TeX Live stops at 15.
const DEPTH_LIMIT: usize = 32;

pub struct IncludedFile {
    /// As it was given to `load`.
    pub path: String,
    pub source: String,
}

/// A file that was asked for and is not there, as happens with those that come with TeX or that it generates.
#[derive(Debug, PartialEq, Eq)]
pub struct MissingFile {
    pub path: String,
    /// The file that asks for it, numbered as a block's is.
    pub included_by: usize,
}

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
}

impl Inclusion {
    pub fn of(command: &str) -> Option<Self> {
        Some(match command {
            "input" | "include" | "loadglsentries" => Self::Input,
            "subfile" | "subfileinclude" => Self::Subfile,
            "import" | "inputfrom" | "includefrom" => Self::Import,
            "subimport" | "subinputfrom" | "subincludefrom" => Self::Subimport,
            _ => return None,
        })
    }
}

/// Tokens borrow from a file while more files are loaded, so each has a place that never moves.
pub struct Arena(Vec<OnceCell<(IncludedFile, Macros)>>);

impl Arena {
    pub fn new() -> Self {
        Self(Vec::from_iter((0..FILE_LIMIT).map(|_| OnceCell::new())))
    }

    pub fn into_files(self) -> Vec<IncludedFile> {
        self.0.into_iter().map_while(OnceCell::into_inner).map(|(file, _)| file).collect()
    }
}

pub type Load<'a> = &'a mut dyn FnMut(&str) -> Result<Option<String>, String>;

pub struct Files<'a> {
    arena: &'a Arena,
    load: Load<'a>,
    /// The number of each file that has been loaded.
    numbers: HashMap<&'a str, usize>,
    bytes: usize,
    /// Those being read, outermost first, each with the folder that its paths start from.
    open: Vec<(usize, String)>,
    pub missing: Vec<MissingFile>,
}

impl<'a> Files<'a> {
    pub fn new(arena: &'a Arena, load: Load<'a>) -> Self {
        Self { arena, load, numbers: HashMap::new(), bytes: 0, open: Vec::new(), missing: Vec::new() }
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
    ) -> Result<Option<&'a (IncludedFile, Macros)>, String> {
        let current = self.open.last().map_or("", |(_, folder)| folder);
        let folder = joined(if inclusion == Inclusion::Import { "" } else { current }, folder);
        // TeX tries the extension first, and an imported file may also name one from the main folder.
        let names = if name.ends_with(".tex") { vec![name.into()] } else { vec![format!("{name}.tex"), name.into()] };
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
            if let Some(source) = (self.load)(path)? {
                let own_folder = path.rsplit_once('/').map_or("", |(folder, _)| folder);
                let folder = if inclusion == Inclusion::Subfile { own_folder.to_owned() } else { folder };
                return self.keep(IncludedFile { path: path.clone(), source }, folder).map(Some);
            }
        }
        self.missing.push(MissingFile { path: joined(&folder, &names[0]), included_by: self.current() });
        Ok(None)
    }

    pub fn close(&mut self) {
        self.open.pop();
    }

    fn keep(&mut self, file: IncludedFile, folder: String) -> Result<&'a (IncludedFile, Macros), String> {
        self.bytes += file.source.len();
        let place = self.arena.0.get(self.numbers.len()).ok_or(format!("more than {FILE_LIMIT} files are included"))?;
        if self.open.len() >= DEPTH_LIMIT {
            return Err(format!("files are included more than {DEPTH_LIMIT} deep"));
        } else if self.bytes > BYTE_LIMIT {
            return Err(format!("more than {} MB are included", BYTE_LIMIT >> 20));
        }
        let macros = Macros::of(&file.source);
        let kept = place.get_or_init(|| (file, macros));
        self.numbers.insert(&kept.0.path, self.numbers.len() + 1);
        self.open.push((self.numbers.len(), folder));
        Ok(kept)
    }
}

/// One spelling for each path: no `.`, and `..` only at the start.
fn joined(folder: &str, path: &str) -> String {
    let whole = if path.starts_with('/') || folder.is_empty() { path.to_owned() } else { format!("{folder}/{path}") };
    let mut parts = Vec::new();
    for part in whole.split('/').filter(|part| !["", "."].contains(part)) {
        if part != ".." || parts.pop_if(|last| *last != "..").is_none() {
            parts.push(part);
        }
    }
    format!("{}{}", if whole.starts_with('/') { "/" } else { "" }, parts.join("/"))
}
