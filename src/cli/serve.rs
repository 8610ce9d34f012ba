//! Keeps a model loaded for the Python package, whose side of this is python/definienda/_process.py.
//!
//! A request is a line of JSON on standard input. Its answer is the rows that `tag` or `glossary` would write, and then
//! `["done", LABELS]` or `["error", KIND, MESSAGE]`. `["warning", MESSAGE]` may come before that. Loading is answered in
//! the same way, without a request.

use std::io;
use std::path::PathBuf;

use serde::Deserialize;
use serde_json::{Value, json};

use super::{ModelArguments, SearchArguments, glossary, print};
use crate::Model;
use crate::bundle::Task;
use crate::corpus;
use crate::corpus::stream::Stream;
use crate::corpus::write::jsonl;
use crate::error::{Error, Result};
use crate::evaluate::tagged;

/// Answer the Python package on standard input and output. Other programs should use `tag`, as this may change
#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    search: SearchArguments,
    #[command(flatten)]
    model: ModelArguments,
}

#[derive(Deserialize)]
struct Request {
    wants_glossary: bool,
    /// JSON Lines, which are read instead of `paths`.
    rows: Option<String>,
    #[serde(default)]
    paths: Vec<PathBuf>,
    from: Option<corpus::Format>,
    encoding: Option<String>,
}

pub fn run(Arguments { search, model }: Arguments) -> Result<()> {
    let model = match model.device.load_for(Task::Tag, &model.model, search) {
        Ok(model) => model,
        Err(error) => return report(&error),
    };
    model.warning().into_iter().for_each(warn);
    let done = json!(["done", model.labels()]);
    send(&done)?;
    for line in io::stdin().lines() {
        let line = line.map_err(|cause| Error::io("standard input".as_ref(), cause))?;
        match serde_json::from_str(&line).map_err(Error::usage).and_then(|request| answer(request, &model)) {
            Ok(()) => send(&done)?,
            Err(error) => report(&error)?,
        }
    }
    Ok(())
}

fn answer(Request { wants_glossary, rows, paths, from, encoding }: Request, model: &Model) -> Result<()> {
    let (options, reads_files) = (corpus::Options { from, encoding, ..Default::default() }, rows.is_none());
    let stream = Stream { paths, text: rows.map(|rows| (rows, "rows")), options, skips_bad_rows: false, warn };
    let answered = stream.answer(|passages| {
        // Offsets in one of a file's many rows would not say which.
        if let Some(row) = passages.iter().find(|passage| reads_files && passage.is_row) {
            return Err(Error::input("this is a corpus and not a document; pass its texts as a list").at(&row.place));
        }
        let written: String = match wants_glossary {
            true => glossary::rows(passages, model)?,
            false => tagged(passages, &model.predictor)?.iter().map(jsonl::predicted_row).collect(),
        };
        print(&written)
    });
    answered.map(drop)
}

fn send(message: &Value) -> Result<()> {
    print(&format!("{message}\n"))
}

fn report(error: &Error) -> Result<()> {
    send(&json!(["error", format!("{:?}", error.kind()), error.to_string()]))
}

fn warn(warning: &str) {
    // If nothing can be written, the answer that follows says so.
    let _ = send(&json!(["warning", warning]));
}
