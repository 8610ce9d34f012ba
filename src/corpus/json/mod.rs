//! JSON: an object for each passage, on a line of its own or in an array. Its fields tell which tool wrote it.

mod doccano;
mod emphasis;
mod hugging_face;
mod label_studio;
mod own;
mod row;
mod scierc;
mod unannotated;

use std::io::{BufRead, Read};

use serde_json::value::RawValue;

use definienda_prose::document::Syntax;
use definienda_prose::slices::range_of;

use super::input::{BYTE_ORDER_MARK, Input, line_counter, not_utf8, place};
use super::passage::SYNTAX;
use super::{Loss, Options, Passage, Passages, Wanted};
use crate::error::{Error, ErrorKind, Result};
use crate::text::PASSAGE_LIMIT;
pub use doccano::settle_empty_list;
use emphasis::Emphasis;
use hugging_face::TagNames;
pub use own::ALIGNED;
use row::{Row, cause};
pub use unannotated::{drop_second_opinions, find_unannotated, settle_empty_lists};

/// Room for the longest passage with every character escaped.
const LINE_LIMIT: usize = 8 * PASSAGE_LIMIT;

struct Parser {
    wanted: Wanted,
    tag_names: TagNames,
    text_columns: Vec<String>,
}

pub(super) fn read(mut input: Input, options: &Options, wanted: Wanted) -> Result<Passages> {
    let (name, parser) = (
        input.name.clone(),
        Parser { wanted, tag_names: TagNames::new(options, &input), text_columns: options.text_columns.clone() },
    );
    let head = String::from_utf8_lossy(input.peek()?);
    let head = head.trim_start_matches(BYTE_ORDER_MARK).trim_start();
    if head.starts_with('[') || head.lines().next().is_some_and(|line| line.trim_end() == "{") {
        return Ok(Box::new(parser.document(&input.text()?, &name)?.into_iter()));
    }
    Ok(Box::new(lines(input.bytes).filter_map(move |(number, line)| {
        let place = place(&name, number);
        let passage = line.and_then(|line| match line.trim_start_matches(BYTE_ORDER_MARK).trim_end() {
            "" => Ok(None),
            line => parser.passage(line, &place).map(Some),
        });
        passage.map_err(|error| error.at(place)).transpose()
    })))
}

fn lines(mut input: impl BufRead) -> impl Iterator<Item = (usize, Result<String>)> {
    (1..).map_while(move |number| {
        let mut line = Vec::new();
        match input.by_ref().take(LINE_LIMIT as u64).read_until(b'\n', &mut line) {
            Ok(0) => None,
            Ok(LINE_LIMIT) => Some((
                number,
                Err(Error::input(format_args!("the line is longer than the limit of {} MiB", LINE_LIMIT >> 20))),
            )),
            Ok(_) => Some((number, String::from_utf8(line).map_err(|_| not_utf8()))),
            Err(cause) => Some((number, Err(Error::new(ErrorKind::Io, cause)))),
        }
    })
}

impl Parser {
    /// An array of objects, or objects that take several lines each.
    fn document(&self, text: &str, name: &str) -> Result<Vec<Result<Passage>>> {
        let items: serde_json::Result<Vec<&RawValue>> = match text.trim_start().starts_with('[') {
            true => serde_json::from_str(text),
            false => serde_json::Deserializer::from_str(text).into_iter().collect(),
        };
        let items = items.map_err(|fault| {
            let cause = format!("not JSON: {} at column {}", cause(&fault), fault.column());
            Error::input(cause).at(place(name, fault.line()))
        })?;
        let mut line_of = line_counter(text);
        let passage = |(item, number): (&RawValue, usize)| {
            let place = format!("{}, item {number}", place(name, line_of(range_of(item.get(), text).start)));
            // Fields are written back as they came, and must then fit on a line.
            let line = String::from_iter(item.get().split(['\n', '\r']).map(|line| line.trim_ascii()));
            self.passage(&line, &place).map_err(|error| error.at(place))
        };
        Ok(items.into_iter().zip(1..).map(passage).collect())
    }

    fn passage(&self, line: &str, place: &str) -> Result<Passage> {
        let mut row = Row::parse(line, place)?;
        // Answers may come without their text.
        let emphasis = if self.wanted == Wanted::Answers { None } else { Emphasis::of(&row)? };
        let displaced: Option<String> =
            if self.text_columns.is_empty() { None } else { row.get("text").ok().flatten() };
        row.join_text(&self.text_columns)?;
        let mut passage = self.read_by_tool(row)?;
        if displaced.is_some_and(|own| !passage.text.starts_with(&own)) && !passage.with_spans().1.is_empty() {
            passage.lose(Loss::DisplacedSpans);
        }
        let syntax = passage.fields.get(SYNTAX).filter(|_| self.text_columns.is_empty());
        let syntax = syntax.and_then(|name| Syntax::from_name(serde_json::from_str(name.get()).ok()?));
        passage.syntax = syntax.unwrap_or_default();
        emphasis.map_or(Ok(()), |emphasis| emphasis.attach(&mut passage))?;
        Ok(passage)
    }

    fn read_by_tool(&self, row: Row) -> Result<Passage> {
        let has_text = row.has("text");
        if self.text_columns.is_empty() && row.has("tokens") && (row.has("ner_tags") || !has_text) {
            hugging_face::read(row, &self.tag_names, self.wanted)
        } else if row.has("spans") {
            own::read(row, self.wanted)
        } else if row.has("sentences") && !has_text {
            scierc::read(row)
        } else if row.is_object("data") && !has_text {
            label_studio::read(row)
        } else if doccano::wrote(&row) {
            doccano::read(row)
        } else {
            own::read(row, self.wanted)
        }
    }
}
