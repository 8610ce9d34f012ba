//! A table's first row, which names its columns.

use csv::StringRecord;

use super::rows::is_blank;
use crate::error::{Error, Result};

pub struct Header {
    pub names: Vec<String>,
    /// The names in one spelling.
    pub keys: Vec<String>,
}

impl Header {
    /// The column with the first of these names that there is.
    pub fn column(&self, names: &[&str]) -> Option<usize> {
        names.iter().find_map(|name| self.keys.iter().position(|key| key == name))
    }

    /// The named columns but for those that are `used`.
    pub fn others(&self, used: &[Option<usize>]) -> Vec<usize> {
        (0..self.names.len())
            .filter(|&column| !used.contains(&Some(column)) && !self.names[column].is_empty())
            .collect()
    }

    /// Whether a row has a cell for each named column.
    pub fn is_filled_by(&self, row: &StringRecord) -> bool {
        self.check_width(row, &[self.names.iter().rposition(|name| !name.is_empty())]).is_ok()
    }

    /// A row may stop short of the columns that are not `needed`.
    pub fn check_width(&self, row: &StringRecord, needed: &[Option<usize>]) -> Result<()> {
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
