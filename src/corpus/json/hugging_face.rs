//! Rows of a Hugging Face data set: `tokens`, and `ner_tags` as strings or numbers.

use std::cell::OnceCell;
use std::fs;
use std::ops::Range;
use std::path::PathBuf;

use definienda_prose::slices::range_of;
use serde_json::Value;

use super::row::{Name, Row};
use crate::corpus::input::Input;
use crate::corpus::passage::field;
use crate::corpus::tags::{Decoder, append};
use crate::corpus::{Options, Passage, Wanted};
use crate::error::{Error, Result};

/// Where the `datasets` library describes a data set's columns.
const INFO: &str = "dataset_info.json";

/// What the numbers stand for, which the rows themselves don't say.
pub struct TagNames {
    given: Vec<String>,
    info: Option<PathBuf>,
    described: OnceCell<Option<Vec<String>>>,
}

impl TagNames {
    pub fn new(options: &Options, input: &Input) -> Self {
        // The list may be pasted as Python prints it.
        let given = options.tag_names.iter().map(|name| name.trim_matches([' ', '[', ']', '\'', '"']).to_owned());
        let info = input.path.as_ref().map(|path| path.with_file_name(INFO));
        Self { given: given.collect(), info, described: OnceCell::new() }
    }

    fn tag<'a>(&'a self, written: &'a str, column: &str) -> Result<&'a str> {
        let Ok(number) = written.parse::<usize>() else { return Ok(written) };
        let described = || {
            let info: Value = fs::read_to_string(self.info.as_ref()?).ok()?.parse().ok()?;
            serde_json::from_value(info["features"][column]["feature"]["names"].clone()).ok()
        };
        let names =
            if self.given.is_empty() { self.described.get_or_init(described).as_ref() } else { Some(&self.given) };
        let names = names.ok_or_else(|| {
            Error::input(format_args!(
                "`{column}` has numbers; say what they stand for, as in --tag-names O,B-PER,I-PER, or put a {INFO} \
                 with their names beside the file"
            ))
        })?;
        let unnamed = || Error::input(format_args!("`{column}` has {number}, but only {} tags are named", names.len()));
        names.get(number).map(String::as_str).ok_or_else(unnamed)
    }
}

pub(super) fn read(mut row: Row, names: &TagNames, wanted: Wanted) -> Result<Passage> {
    let tokens: Vec<String> = row.get("tokens")?.unwrap_or_default();
    let column = if row.has("ner_tags") { "ner_tags" } else { "tags" };
    let tags = row.take::<Vec<Name>>(column)?.filter(|_| wanted != Wanted::Text);

    let own: Option<String> = row.take("text")?;
    let (text, words) = match own.as_ref().and_then(|text| find(&tokens, text).map(|words| (text.clone(), words))) {
        Some(found) => found,
        None => {
            row.fields.extend(own.map(|text| ("original_text".to_owned(), field(&text))));
            let mut text = String::new();
            let words = tokens.iter().map(|token| append(&mut text, token)).collect();
            (text, words)
        }
    };
    let mut passage = row.into_passage(text);
    let Some(tags) = tags else { return Ok(passage) };
    if tags.len() != words.len() {
        return Err(Error::input(format_args!("there are {} `tokens`, but {} `{column}`", words.len(), tags.len())));
    }
    let mut decoder = Decoder::default();
    words.into_iter().zip(&tags).try_for_each(|(word, Name(tag))| decoder.push(word, names.tag(tag, column)?))?;
    decoder.attach(&mut passage);
    Ok(passage)
}

/// Where the tokens lie in a text, if it is made of them and of spaces.
fn find(tokens: &[String], text: &str) -> Option<Vec<Range<usize>>> {
    let mut rest = text;
    let next = |token: &String| {
        let (word, after) = rest.trim_start().split_at_checked(token.trim().len())?;
        rest = after;
        (word == token.trim()).then(|| range_of(word, text))
    };
    tokens.iter().map(next).collect::<Option<_>>().filter(|_| rest.trim().is_empty())
}
