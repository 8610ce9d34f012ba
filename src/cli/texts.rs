//! The input of the commands that run a model on text. It is read beside the model, so that a row
//! from a pipe is answered without waiting for the next.

use std::path::PathBuf;
use std::sync::mpsc::{self, SyncSender};
use std::{iter, thread};

use super::{InputArguments, print, tell};
use crate::corpus::documents::{Documents, warnings};
use crate::corpus::{self, Goal, Passage};
use crate::error::{ErrorKind, Result};

/// The places in the queue, and the bytes of text that take one more. Memory does not grow with the input.
const QUEUE: usize = 512;
const PLACE: usize = 256;

/// `None` only takes up a place.
type Queue = SyncSender<Option<Result<Passage>>>;

#[derive(clap::Args)]
pub struct TextArguments {
    /// Files to read, or folders of documents or of brat [default: standard input]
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
        let (queue, waiting) = mpsc::sync_channel(QUEUE);
        let reader = thread::spawn(move || self.read(&queue));
        for first in &waiting {
            let (mut passages, mut fault) = (Vec::new(), Ok(()));
            for row in iter::once(first).chain(waiting.try_iter()).take(QUEUE).flatten() {
                fault = row.map(|passage| passages.push(passage));
            }
            print(&answer(passages)?)?;
            fault?;
        }
        let skipped = reader.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        skipped.into_iter().filter(|&count| count > 0).for_each(|count| tell(&format!("skipped rows: {count}")));
        Ok(())
    }

    /// Gives the number of rows that it skipped, or `None` if it stopped at an error.
    fn read(self, queue: &Queue) -> Option<usize> {
        let Self { mut files, text, input, skip_bad_rows, goal } = self;
        let (options, mut skipped) = (corpus::Options { goal, ..input.options() }, 0);
        if files.is_empty() {
            files.push(corpus::STANDARD_INPUT.into());
        }
        let stop = |error| drop(queue.send(Some(Err(error))));
        let mut send = |row: Result<Passage>| match row {
            Err(error) if skip_bad_rows && error.kind() == ErrorKind::Input => {
                tell(&format!("warning: {error}; the row is skipped"));
                skipped += 1;
                Some(())
            }
            row => {
                let passage = row.map_err(stop).ok()?;
                warnings(&passage).iter().for_each(|warning| tell(&format!("warning: {warning}")));
                let included = passage.document.iter().flat_map(|document| &document.files[1..]);
                let bytes = passage.text.len() + included.map(|file| file.source.len()).sum::<usize>();
                queue.send(Some(Ok(passage))).ok()?;
                (0..(bytes / PLACE).min(QUEUE)).try_for_each(|_| queue.send(None).ok())
            }
        };
        let mut documents = Documents::new(&files, &options);
        if let Some(text) = text {
            documents.open_text(text, "--text").map_err(stop).ok()?.try_for_each(&mut send)?;
        } else {
            for path in &files {
                for file in documents.files(path).map_err(stop).ok()? {
                    documents.open(&file).map_err(stop).ok()?.try_for_each(&mut send)?;
                }
            }
        }
        Some(skipped)
    }
}
