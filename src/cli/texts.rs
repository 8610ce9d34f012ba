//! The input of the commands that run a model on text.

use std::path::PathBuf;

use super::{InputArguments, print, tell};
use crate::corpus::stream::Stream;
use crate::corpus::{self, Goal, Passage};
use crate::error::Result;

#[derive(clap::Args)]
pub struct TextArguments {
    /// Files to read, also PDFs, or folders of documents or of brat [default: standard input]
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Read this text instead
    #[arg(long, conflicts_with = "files", allow_hyphen_values = true)]
    text: Option<String>,
    #[command(flatten)]
    input: InputArguments,
    /// Name and count the rows that can't be read, and go on
    #[arg(long)]
    skip_bad_rows: bool,
    #[arg(skip)]
    goal: Goal,
}

impl TextArguments {
    /// Reads the text as training for that goal does. By default it is read for spans.
    pub fn with_goal(self, goal: Goal) -> Self {
        Self { goal, ..self }
    }

    /// Prints what `answer` makes of the passages, as many at a time as have come. Those before a bad one are answered.
    pub fn answer(self, mut answer: impl FnMut(Vec<Passage>) -> Result<String>) -> Result<()> {
        let stream = Stream {
            paths: if self.files.is_empty() { vec![corpus::STANDARD_INPUT.into()] } else { self.files },
            text: self.text.map(|text| (text, "--text")),
            options: corpus::Options { goal: self.goal, ..self.input.options() },
            skips_bad_rows: self.skip_bad_rows,
            warn: |warning| tell(&format!("warning: {warning}")),
        };
        let skipped = stream.answer(|passages| print(&answer(passages)?))?;
        if skipped > 0 {
            tell(&format!("skipped rows: {skipped}"));
        }
        Ok(())
    }
}
