//! What a model reads: words, their word pieces, and windows over them.
//!
//! Training and inference both come through [`Reader`], so the two can't drift apart. A word keeps
//! its range in the caller's text through every step; no offset is searched for afterwards.

mod atoms;
mod emphasis;
mod notation;
mod pieces;
mod stems;
#[cfg(test)]
mod tests;
mod windows;
mod words;

use std::ops::Range;

use definienda_prose::paragraphs::paragraphs;
use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
pub use definienda_prose::text::Text;
pub use emphasis::TYPOGRAPHY_TYPES;
#[cfg(not(target_family = "wasm"))]
pub use pieces::TokenizerKind;
pub use pieces::{Tokenizer, TokenizerSpec};
pub use stems::stemmed;
#[cfg(feature = "train")]
pub use stems::stems;
pub use windows::Window;

/// The longest passage, in bytes.
pub const PASSAGE_LIMIT: usize = 16 << 20;

/// The fewest tokens that a window can have.
pub const SMALLEST_WINDOW: usize = 8;

/// A longer word is read by its first pieces, so that a URL or a gene can't fill a window.
const PIECES_PER_WORD: usize = 24;

/// The bytes of a word that are tokenized, as that takes hundreds of times their size in memory.
const SPELLING_LIMIT: usize = 1024;

/// How text is cut into words. A model is only right with the rules that it was trained with.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum TextRules {
    /// Markup is skipped, a formula is one word, and so is a compound such as `$p$-adic`.
    Scientific,
    /// The tokenizer's own: at spaces and punctuation.
    Plain,
}

pub struct Reader {
    pub tokenizer: Tokenizer,
    pub rules: TextRules,
    /// In tokens, with `[CLS]` and `[SEP]`.
    pub window: usize,
}

/// A passage as a model reads it.
#[derive(Default)]
pub struct Reading {
    /// Where each word lies in the passage.
    pub words: Vec<Range<usize>>,
    pub windows: Vec<Window>,
}

impl Reading {
    /// Where some words lie in the passage.
    pub fn range_of(&self, words: &Range<usize>) -> Range<usize> {
        self.words[words.start].start..self.words[words.end - 1].end
    }

    /// The words that a range of the passage touches.
    pub fn words_in(&self, range: &Range<usize>) -> Range<usize> {
        let first = self.words.partition_point(|word| word.end <= range.start);
        first..self.words.partition_point(|word| word.start < range.end).max(first)
    }
}

/// Where each word lies, and the pieces of each.
type Words = (Vec<Range<usize>>, Vec<Vec<u32>>);

impl Reader {
    pub fn read(&self, text: &str) -> Result<Reading> {
        let (words, pieces) = self.words(text)?;
        Ok(Reading { words, windows: windows::cover(&pieces, self.window, self.tokenizer.ends) })
    }

    /// Each paragraph has windows of its own, so it reads just as it would alone.
    pub fn read_paragraphs(&self, text: &str) -> Result<Reading> {
        check_length(text.len())?;
        let (mut whole, shifted) =
            (Reading::default(), |range: &Range<usize>, by: usize| range.start + by..range.end + by);
        for paragraph in paragraphs(text) {
            let (Reading { words, windows }, before) = (self.read(&text[paragraph.clone()])?, whole.words.len());
            whole.words.extend(words.iter().map(|word| shifted(word, paragraph.start)));
            whole.windows.extend(windows.into_iter().map(|window| Window {
                words: shifted(&window.words, before),
                core: shifted(&window.core, before),
                ..window
            }));
        }
        Ok(whole)
    }

    pub fn words(&self, text: &str) -> Result<Words> {
        check_length(text.len())?;
        let (words, mut pieces): (Vec<_>, Vec<_>) = match self.rules {
            TextRules::Plain => self.tokenizer.split(text)?.into_iter().unzip(),
            TextRules::Scientific => {
                let words = words::join(notation::collapse(atoms::scan(text)));
                words.into_iter().map(|word| Ok((word.range, self.pieces(&word.spelling)?))).collect::<Result<_>>()?
            }
        };
        let most = PIECES_PER_WORD.min((self.window - 2) / 2);
        pieces.iter_mut().for_each(|pieces| pieces.truncate(most));
        Ok((words, pieces))
    }

    /// A hyphen at a line's end may belong to the word or not. The likelier spelling has fewer pieces.
    pub fn pieces(&self, spelling: &str) -> Result<Vec<u32>> {
        let spelling = &spelling[..spelling.floor_char_boundary(SPELLING_LIMIT)];
        if !spelling.contains(words::LINE_END_HYPHEN) {
            return self.tokenizer.pieces(spelling);
        }
        let [with, without] =
            ["-", ""].map(|hyphen| self.tokenizer.pieces(&spelling.replace(words::LINE_END_HYPHEN, hyphen)));
        Ok(std::cmp::min_by_key(with?, without?, Vec::len))
    }
}

pub fn check_length(bytes: usize) -> Result<()> {
    if bytes > PASSAGE_LIMIT {
        return Err(Error::input(format_args!(
            "the passage is longer than the limit of {} MiB; split it into parts",
            PASSAGE_LIMIT >> 20
        )));
    }
    Ok(())
}
