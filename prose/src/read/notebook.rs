//! The Markdown cells of a Jupyter notebook. See <https://nbformat.readthedocs.io/en/latest/format_description.html>.

use std::collections::BTreeMap;

use serde_json::value::RawValue;

use super::includes::Content;
use super::markdown::{self, Dialect};
use crate::error::{Error, Result};
use crate::mapped::Mapped;
use crate::slices::{line_ends, range_of};

/// Its values are slices of the source, and so know their place.
type Object<'a> = BTreeMap<String, &'a RawValue>;

pub fn read(source: &str) -> Result<Content> {
    let notebook: Object = serde_json::from_str(source.trim_start_matches('\u{feff}')).map_err(|fault| {
        Error::new(format_args!("not a notebook: {fault}")).at(format_args!("line {}", fault.line()))
    })?;
    let cells = notebook.get("cells").and_then(|cells| serde_json::from_str::<Vec<&RawValue>>(cells.get()).ok());
    let cells =
        cells.ok_or_else(|| Error::new("there is no list of `cells`, as a notebook of format 4 has").at("line 1"))?;
    let mut content = Content::default();
    for cell in cells {
        let line = || 1 + line_ends(&source.as_bytes()[..range_of(cell.get(), source).start]);
        read_cell(cell, source, &mut content)
            .map_err(|fault| fault.at(format_args!("line {}: in the cell", line())))?;
    }
    Ok(content)
}

fn read_cell(cell: &RawValue, source: &str, notebook: &mut Content) -> Result<()> {
    let cell: Object = serde_json::from_str(cell.get()).unwrap_or_default();
    let field = |name: &str| cell.get(name).copied().ok_or_else(|| Error::new(format_args!("there is no `{name}`")));
    if field("cell_type")?.get() != r#""markdown""# {
        return Ok(());
    }
    let (written, mut text) = (field("source")?, Mapped::default());
    for string in serde_json::from_str(written.get()).unwrap_or_else(|_| vec![written]) {
        let content = string.get().strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
        unescape(content.ok_or_else(|| Error::new("`source` is not a string or a list of them"))?, source, &mut text);
    }
    notebook.embed(markdown::read(&text.text, Dialect::Markdown)?, &text);
    Ok(())
}

/// `content` is that of a valid JSON string. Each escape is decoded alone, so that the text keeps its places.
fn unescape(mut content: &str, source: &str, text: &mut Mapped) {
    while !content.is_empty() {
        let (plain, rest) = content.split_at(content.find('\\').unwrap_or(content.len()));
        text.push(plain, range_of(plain, source));
        // A sign, a unit of UTF-16, or a pair of them. A lone half of a pair decodes as none of these.
        let decode = |length| Some((length, serde_json::from_str(&format!("\"{}\"", rest.get(..length)?)).ok()?));
        let (length, decoded): (usize, String) =
            [2, 6, 12].into_iter().find_map(decode).unwrap_or((rest.len().min(6), char::REPLACEMENT_CHARACTER.into()));
        if length > 0 {
            text.push(&decoded, range_of(&rest[..length], source));
        }
        content = &rest[length..];
    }
}
