//! CSV and TSV, as spreadsheets save them: a row for each passage, or for each word.

mod passage_rows;
mod unquoted;
pub mod word_labels;
mod word_rows;

use std::collections::BTreeSet;
use std::io::Cursor;
use std::rc::Rc;

use csv::{ReaderBuilder, StringRecord};

use definienda_prose::slices::line_ends;

use super::input::place;
use super::{Passages, listed};
use crate::error::{Error, Result};
use passage_rows::PassageColumns;
pub use passage_rows::{as_text, is_reserved};
use word_rows::WordColumns;

const SEPARATORS: [u8; 4] = *b",\t;|";

/// For a table of one column, whose commas needn't be quoted. It occurs in no UTF-8 text.
const NO_SEPARATOR: u8 = 0xff;

/// How far down the header is looked for, since a title may stand above it.
const HEADER_REACH: usize = 20;

struct Header {
    names: Vec<String>,
    /// The names in one spelling.
    keys: Vec<String>,
}

enum Layout {
    Passages(PassageColumns),
    Words(WordColumns),
}

/// A row and its place. It is `None` if it is empty.
type Row = (String, Option<StringRecord>);

pub fn read(content: String, name: String, text_columns: &[String]) -> Result<Passages> {
    let (start, separator, layout) = find_header(&content, &name, text_columns)?;
    let rows: Box<dyn Iterator<Item = Result<Row>>> = match unquoted::read(&content, start, separator, &layout, &name) {
        Some(rows) => Box::new(rows.into_iter().map(Ok)),
        None => Box::new(records(content, start, separator, name).skip(1)),
    };
    Ok(match layout {
        Layout::Words(columns) => listed(columns.read(rows)?),
        Layout::Passages(columns) => Box::new(rows.filter_map(move |row| match row {
            Ok((place, row)) => Some(columns.passage(&row?, &place).map_err(|error| error.at(place))),
            Err(error) => Some(Err(error)),
        })),
    })
}

/// Whether a text begins as a table with labels does.
pub fn has_labels(head: &str) -> bool {
    match find_header(head, "", &[]) {
        Ok((.., Layout::Passages(columns))) => columns.has_labels(),
        Ok((.., Layout::Words(_))) => true,
        Err(_) => false,
    }
}

fn records(content: String, mut start: usize, separator: u8, name: String) -> impl Iterator<Item = Result<Row>> {
    let content = Rc::<[u8]>::from(content.into_bytes());
    let reader_at = move |content: &Rc<[u8]>, start: usize| {
        let mut input = Cursor::new(content.clone());
        input.set_position(start as u64);
        rows(separator).from_reader(input)
    };
    let mut reader = reader_at(&content, start);

    // The csv crate passes over empty lines, and its own line numbers lag after those and after CRLF.
    let (mut counted, mut line) = (0, 1);
    let rows = std::iter::from_fn(move || {
        let (from, mut row) = (start + reader.position().byte() as usize, StringRecord::new());
        let is_read = reader.read_record(&mut row).map_err(Error::input);
        let written = &content[..start + reader.position().byte() as usize];
        let is_break = |byte: &&u8| b"\r\n".contains(byte);
        let from = from + written[from..].iter().take_while(is_break).count();
        let breaks = &written[from - written[..from].iter().rev().take_while(is_break).count()..from];
        line += line_ends(&written[counted..from]);
        counted = from;
        let place = place(&name, line);
        let empty = (line_ends(breaks) > 1 && from > start).then(|| Ok((place.clone(), None)));
        let row = match is_read.and_then(|is_read| check_quotes(&written[from..], &row).map(|()| is_read)) {
            Ok(false) => return None,
            Ok(true) => Ok((place, (!row.iter().all(is_blank)).then_some(row))),
            Err(error) => {
                // The lines that a stray mark swallowed are rows, for a caller that skips the bad ones.
                start = from + written[from..].iter().take_while(|byte| !is_break(byte)).count();
                reader = reader_at(&content, start);
                Err(error.at(place))
            }
        };
        Some(empty.into_iter().chain([row]))
    });
    rows.flatten()
}

fn rows(separator: u8) -> ReaderBuilder {
    let mut builder = ReaderBuilder::new();
    builder.delimiter(separator).has_headers(false).flexible(true);
    builder
}

fn is_blank(cell: &str) -> bool {
    cell.trim().is_empty()
}

/// The csv crate accepts any quoting, so a stray mark would swallow the rows after it unnoticed.
fn check_quotes(mut written: &[u8], row: &StringRecord) -> Result<()> {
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

/// Where the header starts, and the separator that makes it one.
fn find_header(content: &str, name: &str, text_columns: &[String]) -> Result<(usize, u8, Layout)> {
    let mut start = 0;
    for line in content.split_inclusive(['\n', '\r']).take(2 * HEADER_REACH) {
        let here = |error: Error| error.at(place(name, 1 + line_ends(&content.as_bytes()[..start])));
        let mut layouts = Vec::new();
        for separator in SEPARATORS {
            let cells =
                rows(separator).from_reader(line.as_bytes()).into_records().flatten().next().unwrap_or_default();
            layouts.extend(
                Layout::new(&cells, text_columns).map_err(here)?.map(|layout| (cells.len(), separator, layout)),
            );
        }
        if let Some((width, separator, layout)) = layouts.into_iter().max_by_key(|&(width, ..)| width) {
            return Ok((start, if width > 1 { separator } else { NO_SEPARATOR }, layout));
        }
        start += line.len();
    }
    let cause = match text_columns {
        [] => "there is no header row with a `sentence` or `text` column, or with `word` and `tag`; name another with --text-column".into(),
        named => format!("there is no header row with `{}`", named.join("` and `")),
    };
    Err(Error::input(cause).at(place(name, 1)))
}

impl Layout {
    fn new(cells: &StringRecord, text_columns: &[String]) -> Result<Option<Self>> {
        let names: Vec<String> = cells.iter().map(|cell| cell.trim().to_owned()).collect();
        let header = Header { keys: names.iter().map(|name| key(name)).collect(), names };
        let mut seen = BTreeSet::new();
        let repeated = header.keys.iter().find(|key| !key.is_empty() && !seen.insert(*key)).cloned();
        let words = if text_columns.is_empty() { WordColumns::find(header) } else { Err(header) };
        let layout = match words {
            Ok(columns) => Some(Self::Words(columns)),
            Err(header) => PassageColumns::find(header, text_columns).map(Self::Passages),
        };
        match repeated.filter(|_| layout.is_some()) {
            Some(key) => Err(Error::input(format_args!("the header has two `{key}` columns"))),
            None => Ok(layout),
        }
    }
}

/// A column's name in one spelling.
pub fn key(name: &str) -> String {
    name.trim().to_lowercase().replace([' ', '-'], "_")
}

impl Header {
    /// The column with the first of these names that there is.
    fn column(&self, names: &[&str]) -> Option<usize> {
        names.iter().find_map(|name| self.keys.iter().position(|key| key == name))
    }

    /// The named columns but for those that are `used`.
    fn others(&self, used: &[Option<usize>]) -> Vec<usize> {
        (0..self.names.len())
            .filter(|&column| !used.contains(&Some(column)) && !self.names[column].is_empty())
            .collect()
    }

    /// Whether a row has a cell for each named column.
    fn is_filled_by(&self, row: &StringRecord) -> bool {
        self.check_width(row, &[self.names.iter().rposition(|name| !name.is_empty())]).is_ok()
    }

    /// A row may stop short of the columns that are not `needed`.
    fn check_width(&self, row: &StringRecord, needed: &[Option<usize>]) -> Result<()> {
        if needed.iter().flatten().any(|&column| column >= row.len())
            || !row.iter().skip(self.names.len()).all(is_blank)
        {
            let (found, expected) = (row.len(), self.names.len());
            return Err(Error::input(format_args!(
                "the header has {expected} cells and this row {found}; is a quotation mark missing?"
            )));
        }
        Ok(())
    }
}
