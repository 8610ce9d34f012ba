//! Tables that were written without quoting, where a `"` that starts a cell is part of the text. Read as CSV, it would
//! swallow the rows up to the next one.

use csv::StringRecord;
use definienda_prose::slices::line_ends;

use super::layout::Layout;
use super::rows::{NO_SEPARATOR, Row, check_quotes, is_blank, rows};
use crate::corpus::input::{lines, place};

/// The rows below the header, if every line with a mark is a whole row, and some mark is not one of CSV's.
pub fn read(content: &str, start: usize, separator: u8, layout: &Layout, name: &str) -> Option<Vec<Row>> {
    let fits = |row: &StringRecord| match layout {
        Layout::Words(columns) => columns.is_whole(row),
        // Prose has commas, so by chance each line of a quoted cell could have as many as the header.
        Layout::Passages(columns) => separator == b'\t' && columns.is_whole(row),
    };
    let as_written = |line: &str| StringRecord::from_iter(line.split(char::from(separator)));
    let has_stray_mark = |line: &str| line.split(char::from(separator)).any(has_stray_mark);
    let body = || lines(&content[start..]).skip(1);
    if separator == NO_SEPARATOR || !body().any(|(_, line)| has_stray_mark(line) && fits(&as_written(line))) {
        return None;
    }

    // Some writers quote only the cells that hold the separator.
    let as_quoted = |line: &str| {
        let row = rows(separator).from_reader(line.as_bytes()).into_records().next()?.ok()?;
        (check_quotes(line.as_bytes(), &row).is_ok() && fits(&row)).then_some(row)
    };
    let above = line_ends(&content.as_bytes()[..start]);
    let row = |(number, line): (usize, &str)| {
        let row = match as_written(line) {
            row if row.iter().all(is_blank) => None,
            // A faulty row with no mark has a cause of its own, which reading it will name.
            row if fits(&row) || !line.contains('"') => Some(row),
            _ => Some(as_quoted(line)?),
        };
        Some((place(name, above + number), row))
    };
    body().map(row).collect()
}

fn has_stray_mark(cell: &str) -> bool {
    let Some(rest) = cell.strip_prefix('"') else { return false };
    rest.trim_end().strip_suffix('"').is_none_or(|inside| inside.replace("\"\"", "").contains('"'))
}
