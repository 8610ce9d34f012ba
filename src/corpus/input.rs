//! From a file's bytes to its text and lines.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Cursor, Read};
use std::mem;
use std::path::{Path, PathBuf};

use definienda_prose::slices::{self, line_ends};
use encoding_rs::Encoding;

pub use super::folder::files_in;
use super::{Options, binary};
use crate::error::{Error, Result};
use crate::text::{PASSAGE_LIMIT, check_length};

pub const STANDARD_INPUT: &str = "-";

/// Says how a file is encoded, and is no part of its text.
pub const BYTE_ORDER_MARK: char = '\u{feff}';

/// How much of a file is looked at to tell its format, in bytes.
const HEAD: u64 = 16 << 10;

pub struct Input {
    /// Meant to be UTF-8, but not checked yet.
    pub bytes: Box<dyn BufRead>,
    /// What messages call it.
    pub name: String,
    pub path: Option<PathBuf>,
}

impl Input {
    pub fn open(path: &Path, options: &Options) -> Result<Self> {
        Self::open_bytes(path)?.into_text(options)
    }

    pub fn open_bytes(path: &Path) -> Result<Self> {
        if path == STANDARD_INPUT {
            return Ok(Self { bytes: Box::new(io::stdin().lock()), name: "standard input".into(), path: None });
        }
        let file = File::open(path).map_err(|cause| Error::io(path, cause))?;
        Ok(Self { bytes: Box::new(BufReader::new(file)), name: path.display().to_string(), path: Some(path.into()) })
    }

    pub fn into_text(self, options: &Options) -> Result<Self> {
        let mut input = self;
        input.check_start(binary::check_signature)?;
        if let Some(label) = &options.encoding {
            input = input.decoded(label)?;
        }
        input.check_start(binary::check_controls)?;
        Ok(input)
    }

    /// Only what has come already, so that rows from a pipe don't wait for more.
    pub fn peek(&mut self) -> Result<&[u8]> {
        self.bytes.fill_buf().map_err(|cause| Error::io(self.name.as_ref(), cause))
    }

    fn check_start(&mut self, check: fn(&[u8]) -> Result<()>) -> Result<()> {
        let start = self.peek()?;
        check(&start[..start.len().min(HEAD as usize)]).map_err(|error| error.at(&self.name))
    }

    pub fn of_text(text: String, name: &str) -> Self {
        Self { bytes: Box::new(Cursor::new(text)), name: name.into(), path: None }
    }

    fn decoded(mut self, label: &str) -> Result<Self> {
        let encoding = Encoding::for_label_no_replacement(label.as_bytes()).ok_or_else(|| {
            Error::usage(format_args!("{label:?} is not an encoding's name, as windows-1252, latin1 and utf-16 are"))
        })?;
        let bytes = self.take(u64::MAX)?;
        let (text, encoding, is_faulty) = encoding.decode(&bytes);
        if is_faulty {
            let before = text.split(char::REPLACEMENT_CHARACTER).next().unwrap_or_default();
            let cause = format!("the text is not {}; is --encoding right?", encoding.name());
            return Err(Error::input(cause).at(place(&self.name, 1 + line_ends(before.as_bytes()))));
        }
        Ok(Self { bytes: Box::new(Cursor::new(text.into_owned())), ..self })
    }

    /// How the text begins. That is still there to be read afterwards.
    pub fn head(&mut self) -> Result<String> {
        let bytes = self.take(HEAD)?;
        let head = String::from_utf8_lossy(&bytes).trim_start_matches(BYTE_ORDER_MARK).to_owned();
        let rest = mem::replace(&mut self.bytes, Box::new(io::empty()));
        self.bytes = Box::new(Cursor::new(bytes).chain(rest));
        Ok(head)
    }

    pub fn text(mut self) -> Result<String> {
        let bytes = self.take(u64::MAX)?;
        self.checked(bytes)
    }

    /// All of the text, without reading on where that is too long for a passage.
    pub fn one_passage(mut self) -> Result<String> {
        let bytes = self.take(PASSAGE_LIMIT as u64 + 1)?;
        check_length(bytes.len()).map_err(|error| error.at(&self.name))?;
        self.checked(bytes)
    }

    fn take(&mut self, most: u64) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.bytes.by_ref().take(most).read_to_end(&mut bytes).map_err(|cause| Error::io(self.name.as_ref(), cause))?;
        Ok(bytes)
    }

    fn checked(&self, bytes: Vec<u8>) -> Result<String> {
        let mut text = String::from_utf8(bytes).map_err(|fault| {
            not_utf8().at(place(&self.name, 1 + line_ends(&fault.as_bytes()[..fault.utf8_error().valid_up_to()])))
        })?;
        text.drain(..text.len() - text.trim_start_matches(BYTE_ORDER_MARK).len());
        Ok(text)
    }
}

pub fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|own| extensions.iter().any(|extension| own.eq_ignore_ascii_case(extension)))
}

/// Each line with its number. It may end in LF, CRLF or CR.
pub fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    (1..).zip(slices::lines(text).map(|(line, _)| line))
}

/// Gives the line of each position in a text. That takes one pass if they come in order.
pub fn line_counter(text: &str) -> impl FnMut(usize) -> usize {
    let (mut counted, mut line) = (0, 1);
    move |position| {
        line += line_ends(&text.as_bytes()[counted..position.max(counted)]);
        counted = position.max(counted);
        line
    }
}

pub fn not_utf8() -> Error {
    Error::input("the text is not UTF-8; name its encoding, as in --encoding windows-1252")
}

pub fn place(name: &str, line: usize) -> String {
    format!("{name}, line {line}")
}
