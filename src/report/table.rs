//! One table, written for a terminal, a spreadsheet or a page.

use std::fmt;
use std::path::Path;

use definienda_prose::spreadsheet::as_text;
use html_escape::encode_text;

use crate::error::{Error, Result};
use crate::files;

#[derive(Clone)]
pub enum Cell {
    Text(String),
    Count(usize),
    Share(f64),
    /// A mean with its standard deviation, for people. A spreadsheet gets a column for each.
    Mean(f64, Option<f64>),
}

pub struct Table {
    header: Vec<String>,
    rows: Vec<Vec<Cell>>,
}

impl From<&str> for Cell {
    fn from(text: &str) -> Self {
        Self::Text(text.to_owned())
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Text(text) => formatter.write_str(text),
            Self::Count(count) => write!(formatter, "{count}"),
            Self::Share(share) | Self::Mean(share, None) => write!(formatter, "{share:.3}"),
            Self::Mean(mean, Some(spread)) => write!(formatter, "{mean:.3} ± {spread:.3}"),
        }
    }
}

impl Cell {
    /// A spreadsheet would run text that starts like a formula. After an apostrophe it does not.
    fn for_spreadsheet(&self) -> String {
        match self {
            Self::Text(text) => as_text(text),
            Self::Share(share) => format!("{share:.6}"),
            _ => self.to_string(),
        }
    }
}

impl Table {
    pub fn new(header: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { header: header.into_iter().map(Into::into).collect(), rows: Vec::new() }
    }

    pub fn push(&mut self, row: impl IntoIterator<Item = Cell>) {
        self.rows.push(row.into_iter().collect());
    }

    pub fn write_csv(&self, path: &Path) -> Result<()> {
        let mut writer = csv::Writer::from_writer(Vec::new());
        let rows = self.rows.iter().map(|row| row.iter().map(Cell::for_spreadsheet).collect());
        for row in [self.header.clone()].into_iter().chain(rows) {
            writer.write_record(row).map_err(|cause| Error::io(path, cause))?;
        }
        files::write(path, &writer.into_inner().map_err(|cause| Error::io(path, cause))?)
    }

    pub fn html(&self) -> String {
        let is_numeric = Vec::from_iter((0..self.header.len()).map(|column| self.is_numeric(column)));
        let line = |tag: &str, cells: Vec<String>| {
            let cells = cells.iter().zip(&is_numeric).map(|(cell, &is_numeric)| {
                let class = if is_numeric { " class=\"number\"" } else { "" };
                format!("<{tag}{class}>{}</{tag}>", encode_text(cell))
            });
            format!("<tr>{}</tr>\n", String::from_iter(cells))
        };
        let rows = self.lines().enumerate().map(|(index, cells)| line(if index == 0 { "th" } else { "td" }, cells));
        format!("<table>\n{}</table>", String::from_iter(rows))
    }

    fn lines(&self) -> impl Iterator<Item = Vec<String>> {
        [self.header.clone()].into_iter().chain(self.rows.iter().map(|row| row.iter().map(Cell::to_string).collect()))
    }

    fn is_numeric(&self, column: usize) -> bool {
        self.rows.iter().any(|row| !matches!(row[column], Cell::Text(_)))
    }
}

impl fmt::Display for Table {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let lines = Vec::from_iter(self.lines());
        let width = |column: usize| lines.iter().map(|line| line[column].chars().count()).max().unwrap_or(0);
        let columns = Vec::from_iter((0..self.header.len()).map(|column| (width(column), self.is_numeric(column))));
        for line in &lines {
            let cells = line.iter().zip(&columns).map(|(cell, &(width, is_numeric))| {
                if is_numeric { format!("{cell:>width$}") } else { format!("{cell:<width$}") }
            });
            writeln!(formatter, "{}", Vec::from_iter(cells).join("  ").trim_end())?;
        }
        Ok(())
    }
}
