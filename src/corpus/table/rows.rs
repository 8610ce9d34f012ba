//! Parting lines into cells.

use csv::{ReaderBuilder, StringRecord};

use crate::error::{Error, Result};

/// For a table of one column, whose commas needn't be quoted. It occurs in no UTF-8 text.
pub const NO_SEPARATOR: u8 = 0xff;

/// A row and its place. It is `None` if it is empty.
pub type Row = (String, Option<StringRecord>);

pub fn rows(separator: u8) -> ReaderBuilder {
    let mut builder = ReaderBuilder::new();
    builder.delimiter(separator).has_headers(false).flexible(true);
    builder
}

pub fn is_blank(cell: &str) -> bool {
    cell.trim().is_empty()
}

/// The csv crate accepts any quoting, so a stray mark would swallow the rows after it unnoticed.
pub fn check_quotes(mut written: &[u8], row: &StringRecord) -> Result<()> {
    for cell in row {
        let quoted = |content: &str| format!("\"{}\"{}", content.replace('"', "\"\""), &cell[content.len()..]);
        let length = if written.starts_with(b"\"") {
            let spellings = [cell, cell.trim_end_matches([' ', '\t'])].map(quoted);
            spellings.iter().find(|spelling| written.starts_with(spelling.as_bytes())).map(String::len)
        } else {
            Some(cell.len())
        };
        let length = length.ok_or_else(|| {
            Error::input("a cell starts with a quotation mark but does not end with it; marks inside one are doubled")
        })?;
        written = written.get(length + 1..).unwrap_or_default();
    }
    Ok(())
}
