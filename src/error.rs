//! The one error type. Messages read from the outside in: file, line, cause.

use std::fmt::{self, Display};

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

/// What an [`Error`] is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A text, corpus or recipe is malformed or past a limit.
    Input,
    /// A model is missing, damaged or of a kind that can't be run.
    Model,
    /// A device is missing, failed or gave wrong results.
    Device,
    /// A file could not be read or written.
    Io,
    /// An option is missing or has an impossible value.
    Usage,
}

/// Why something failed. It displays as a sentence meant for the user.
#[derive(Debug)]
pub struct Error {
    kind: ErrorKind,
    message: String,
}

impl Error {
    /// What the error is about.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    pub(crate) fn new(kind: ErrorKind, cause: impl Display) -> Self {
        Self { kind, message: cause.to_string() }
    }

    pub(crate) fn input(cause: impl Display) -> Self {
        Self::new(ErrorKind::Input, cause)
    }

    pub(crate) fn model(cause: impl Display) -> Self {
        Self::new(ErrorKind::Model, cause)
    }

    pub(crate) fn device(cause: impl Display) -> Self {
        Self::new(ErrorKind::Device, cause)
    }

    pub(crate) fn usage(cause: impl Display) -> Self {
        Self::new(ErrorKind::Usage, cause)
    }

    #[cfg(not(target_family = "wasm"))]
    pub(crate) fn io(path: &std::path::Path, cause: impl Display) -> Self {
        Self::new(ErrorKind::Io, cause).at(path.display())
    }

    /// Says where it happened: in which file, or on which line.
    pub(crate) fn at(self, place: impl Display) -> Self {
        Self::new(self.kind, format_args!("{place}: {}", self.message))
    }

    /// Names the file, for a message that starts with its line.
    #[cfg(feature = "train")]
    pub(crate) fn in_file(self, file: impl Display) -> Self {
        Self::new(self.kind, format_args!("{file}, {}", self.message))
    }
}

#[cfg(not(target_family = "wasm"))]
impl From<definienda_prose::Error> for Error {
    fn from(cause: definienda_prose::Error) -> Self {
        Self::input(cause)
    }
}

impl Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.message)
    }
}

impl std::error::Error for Error {}
