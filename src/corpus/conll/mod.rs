//! CoNLL: a line for each word, with its tags in columns, and an empty line after each sentence. Every shared task had
//! its own columns, and no file names them, so they are told by what they hold.

mod columns;
mod layers;
mod lines;

use super::input::place;
use super::passage::Fields;
use super::tags::append;
use super::{Loss, Passage};
use crate::error::Result;
use columns::Columns;
use layers::Layers;
pub use lines::{is_mostly_tagged, starts_tagged};

pub fn read(text: &str, name: &str) -> Result<Vec<Passage>> {
    let mut lines = lines::words(text, name)?;
    let columns = Columns::align(&mut lines);
    let layers = Layers::find(&lines, columns);
    if columns.word == 1 {
        lines = columns::without_ranges(lines, |line| layers.has_tag(line));
    }

    let (mut passages, mut tags) = (Vec::new(), Vec::new());
    for sentence in lines.chunk_by(|_, next| !next.starts_sentence) {
        let mut passage = Passage::row(&place(name, sentence[0].number), String::new(), Fields::new());
        let words = sentence.iter().map(|line| append(&mut passage.text, line.cell(columns.word)));
        let words = Vec::from_iter(words);
        tags.push(layers.decode(sentence, &words, name)?);
        if sentence.iter().any(|line| layers.misses_tags(line)) {
            passage.lose(if layers.is_empty() { Loss::NoTagColumn } else { Loss::UnreadTags });
        }
        passages.push(passage);
    }
    layers.attach(tags, &mut passages);
    Ok(passages)
}
