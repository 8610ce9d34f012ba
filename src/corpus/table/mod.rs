//! CSV and TSV, as spreadsheets save them: a row for each passage, or for each word.

mod header;
mod layout;
mod passage_rows;
mod rows;
mod unquoted;
pub mod word_labels;
mod word_rows;

use std::io::Cursor;
use std::rc::Rc;

use csv::StringRecord;
use definienda_prose::slices::line_ends;

use super::input::place;
use super::passage::{Passages, listed};
use crate::error::{Error, Result};
use layout::Layout;
pub use passage_rows::is_reserved;
use rows::{NO_SEPARATOR, Row, check_quotes, is_blank, rows};

const SEPARATORS: [u8; 4] = *b",\t;|";

/// How far down the header is looked for, since a title may stand above it.
const HEADER_REACH: usize = 20;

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
