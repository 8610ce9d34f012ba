//! Reading text beside the model that answers it, so that a row from a pipe is answered without waiting for the next.

use std::path::PathBuf;
use std::sync::mpsc::{self, SyncSender};
use std::{iter, thread};

use super::documents::{Documents, warnings};
use super::options::Options;
use super::passage::Passage;
use crate::error::{ErrorKind, Result};

/// The places in the queue, and the bytes of text that take one more. Memory does not grow with the input.
const QUEUE: usize = 512;
const PLACE: usize = 256;

/// `None` only takes up a place.
type Queue = SyncSender<Option<Result<Passage>>>;

pub struct Stream {
    /// Files and folders.
    pub paths: Vec<PathBuf>,
    /// Is read instead, with what messages call it.
    pub text: Option<(String, &'static str)>,
    pub options: Options,
    pub skips_bad_rows: bool,
    pub warn: fn(&str),
}

impl Stream {
    /// Gives `answer` as many passages at a time as have come. Those before a bad one are answered. Returns how many
    /// rows were skipped.
    pub fn answer(self, mut answer: impl FnMut(Vec<Passage>) -> Result<()>) -> Result<usize> {
        let (queue, waiting) = mpsc::sync_channel(QUEUE);
        let reader = thread::spawn(move || self.read(&queue));
        for first in &waiting {
            let (mut passages, mut fault) = (Vec::new(), Ok(()));
            for row in iter::once(first).chain(waiting.try_iter()).take(QUEUE).flatten() {
                fault = row.map(|passage| passages.push(passage));
            }
            answer(passages)?;
            fault?;
        }
        Ok(reader.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)).unwrap_or(0))
    }

    /// Gives the number of rows that it skipped, or `None` if it stopped at an error.
    fn read(self, queue: &Queue) -> Option<usize> {
        let (Self { paths, text, options, skips_bad_rows, warn }, mut skipped) = (self, 0);
        let stop = |error| drop(queue.send(Some(Err(error))));
        let mut send = |row: Result<Passage>| match row {
            Err(error) if skips_bad_rows && error.kind() == ErrorKind::Input => {
                warn(&format!("{error}; the row is skipped"));
                skipped += 1;
                Some(())
            }
            row => {
                let passage = row.map_err(stop).ok()?;
                warnings(&passage).iter().for_each(|warning| warn(warning));
                let included = passage.document.iter().flat_map(|document| &document.files[1..]);
                let bytes = passage.text.len() + included.map(|file| file.source.len()).sum::<usize>();
                queue.send(Some(Ok(passage))).ok()?;
                (0..(bytes / PLACE).min(QUEUE)).try_for_each(|_| queue.send(None).ok())
            }
        };
        let mut documents = Documents::new(&paths, &options);
        if let Some((text, name)) = text {
            documents.open_text(text, name).map_err(stop).ok()?.try_for_each(&mut send)?;
        } else {
            for path in &paths {
                for file in documents.files(path).map_err(stop).ok()? {
                    documents.open(&file).map_err(stop).ok()?.try_for_each(&mut send)?;
                }
            }
        }
        Some(skipped)
    }
}
