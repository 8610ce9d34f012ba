//! Why a source can't be read.

use std::fmt::{self, Display};

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

/// A sentence for the user. It starts with the line, where there is one, and leaves the file to the caller.
#[derive(Debug)]
pub struct Error(String);

impl Error {
    pub(crate) fn new(cause: impl Display) -> Self {
        Self(cause.to_string())
    }

    pub(crate) fn at(self, place: impl Display) -> Self {
        Self(format!("{place}: {self}"))
    }
}

impl Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

impl std::error::Error for Error {}
