//! Whether a header is that of a row for each passage, or for each word.

use std::collections::BTreeSet;

use csv::StringRecord;

use super::header::Header;
use super::passage_rows::PassageColumns;
use super::word_rows::WordColumns;
use crate::corpus::columns::key;
use crate::error::{Error, Result};

pub enum Layout {
    Passages(PassageColumns),
    Words(WordColumns),
}

impl Layout {
    pub fn new(cells: &StringRecord, text_columns: &[String]) -> Result<Option<Self>> {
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
