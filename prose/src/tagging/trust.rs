//! Whether a document's emphasis tells its terms.
//!
//! A model that is given the emphasis marks little else. But some authors never emphasize a term, and some set a whole
//! definition in italics, so such text has to be read as plain text.

use std::ops::{AddAssign, Range};

use super::{Span, Tagger};
use crate::slices::{self, overlap, range_of};
use crate::text::Text;

// These were chosen on the dev books, as they are and with the emphasis taken off their terms, cut into pages of 15
// paragraphs and more.

/// Spans of plain text that score this much are evidence, whatever the caller's threshold.
pub const CONFIDENT: f32 = 0.3;

/// Emphasis draws a model to words that are no term, so there it must be surer.
const CONFIDENT_OF_EMPHASIS: f32 = 0.6;

/// The sample is read in rounds, each spread over the whole document, until one side leads by so much.
const SAMPLE_BLOCKS: usize = 256;
const ROUND_BLOCKS: usize = 8;
const BLOCK_BYTES: usize = 2000;
const DECISIVE_LEAD: usize = 12;
/// With this lead, the pages so far show their author's habit.
const HABIT_LEAD: usize = 4 * DECISIVE_LEAD;

/// A shorter block is a label or a table's cell, and would waste a place in the sample.
const SAMPLE_WORDS: usize = 3;

/// A term that is found in plain text and is emphasized outweighs so many that are not emphasized.
const CONFIRMED_WEIGHT: usize = 4;
/// One that is found only by its emphasis may be a title or a foreign word, so all of those count for little.
const SUGGESTED_WEIGHT: usize = 2;
const MOST_SUGGESTED: usize = 4;

/// Emphasis singles out a term if it is at most this many times as long.
const EMPHASIS_PER_TERM: usize = 3;

/// A block is emphasized as a whole if more than this share of its words are.
const BACKGROUND_SHARE: f64 = 2.0 / 3.0;

/// Fewer emphasized words than this may be one long term, and are no background for others to stand out from.
const BACKGROUND_WORDS: usize = 6;

/// What stands out in a block, or `None` if the block is to be read as plain text.
pub type Contrast = Option<Vec<Range<usize>>>;

/// The terms that a model is confident of in a sample.
#[derive(Clone, Copy, Default)]
pub struct Evidence {
    /// Those that it finds in plain text, and that are emphasized.
    confirmed: usize,
    /// Those that it finds in plain text, and that are not.
    unemphasized: usize,
    /// Those that it finds only when it is given the emphasis.
    suggested: usize,
}

impl Evidence {
    /// `blocks` have their emphasis from [`contrast`].
    pub(super) async fn gather<T: Tagger>(blocks: &[Text<'_>], tagger: &mut T) -> Result<Self, T::Error> {
        let (sample, mut evidence) = (sample(blocks), Self::default());
        let rounds = sample.len().div_ceil(ROUND_BLOCKS);
        for round in 0..rounds {
            if evidence.is_enough() {
                break;
            }
            let blocks = Vec::from_iter(sample.iter().skip(round).step_by(rounds).copied());
            let plain = blocks.iter().map(|block| Text::plain(block.text));
            let texts = Vec::from_iter(plain.chain(blocks.iter().copied().filter(has_emphasis)));
            let found = tagger.tag(&texts, CONFIDENT).await?;
            let mut plain =
                Vec::from_iter(texts.iter().zip(found).map(|(text, spans)| sure_terms(tagger, text, spans)));
            let mut styled = plain.split_off(blocks.len()).into_iter();
            for (block, plain) in blocks.iter().zip(plain) {
                let styled = if has_emphasis(block) { styled.next().unwrap_or_default() } else { Vec::new() };
                evidence += Self::of_block(block.emphasis.unwrap_or_default(), &plain, &styled);
            }
        }
        Ok(evidence)
    }

    /// From one reading of each block, as `texts` has it, and so with no more work than the page takes anyway.
    pub(super) async fn glance<T: Tagger>(
        blocks: &[Text<'_>],
        texts: &[Text<'_>],
        tagger: &mut T,
    ) -> Result<Self, T::Error> {
        let mut evidence = Self::default();
        for ((block, text), spans) in blocks.iter().zip(texts).zip(tagger.tag(texts, CONFIDENT).await?) {
            let terms = sure_terms(tagger, text, spans);
            evidence += match (block.emphasis, has_emphasis(text)) {
                (None, _) => continue,
                (Some(emphasis), true) => Self::of_block(emphasis, &[], &terms),
                (Some(emphasis), false) => Self::of_block(emphasis, &terms, &[]),
            };
        }
        Ok(evidence)
    }

    fn of_block(emphasis: &[Range<usize>], plain: &[Range<usize>], styled: &[Range<usize>]) -> Self {
        // A whole sentence in italics does not single out its term.
        let singles_out = |term: &Range<usize>| {
            emphasis.iter().any(|range| overlap(range, term) && range.len() <= EMPHASIS_PER_TERM * term.len())
        };
        let confirmed = plain.iter().filter(|term| singles_out(term)).count();
        let suggested = styled.iter().filter(|term| !plain.iter().any(|other| overlap(other, term))).count();
        Self { confirmed, unemphasized: plain.len() - confirmed, suggested }
    }

    pub fn is_enough(self) -> bool {
        self.support().abs_diff(self.unemphasized) >= DECISIVE_LEAD
    }

    pub fn is_trusted(self) -> bool {
        self.unemphasized <= self.support()
    }

    /// Whether to trust emphasis, once that is beyond doubt.
    pub fn habit(self) -> Option<bool> {
        (self.support().abs_diff(self.unemphasized) >= HABIT_LEAD).then(|| self.is_trusted())
    }

    fn support(self) -> usize {
        CONFIRMED_WEIGHT * self.confirmed + SUGGESTED_WEIGHT * self.suggested.min(MOST_SUGGESTED)
    }
}

impl AddAssign for Evidence {
    fn add_assign(&mut self, other: Self) {
        self.confirmed += other.confirmed;
        self.unemphasized += other.unemphasized;
        self.suggested += other.suggested;
    }
}

fn sure_terms(tagger: &impl Tagger, text: &Text, spans: Vec<Span>) -> Vec<Range<usize>> {
    let least = if has_emphasis(text) { CONFIDENT_OF_EMPHASIS } else { CONFIDENT };
    spans.into_iter().filter(|span| span.score >= least && tagger.is_term(&span.label)).map(|span| span.range).collect()
}

/// What stands out in a block. That is its emphasis, unless nearly all of it is emphasized: then it is what is upright
/// amid the italics, or bold as well, which ranges that overlap tell. With no such contrast, the block is plain text.
pub fn contrast(text: &str, emphasis: &[Range<usize>]) -> Contrast {
    if emphasis.is_empty() {
        return Some(Vec::new());
    }
    let mut starts = Vec::from_iter(emphasis.iter().map(|range| range.start));
    let mut ends = Vec::from_iter(emphasis.iter().map(|range| range.end));
    starts.sort_unstable();
    ends.sort_unstable();
    let passed = |edges: &[usize], at: usize| edges.partition_point(|&edge| edge <= at);
    let depth = |word: &Range<usize>| passed(&starts, word.start).saturating_sub(passed(&ends, word.start));
    let words = Vec::from_iter(words(text).map(|word| (depth(&word), word)));

    let mut depths = Vec::from_iter(words.iter().map(|&(depth, _)| depth).filter(|&depth| depth > 0));
    if depths.len() as f64 / words.len().max(1) as f64 <= BACKGROUND_SHARE {
        return Some(emphasis.to_vec());
    }
    depths.sort_unstable();
    // What comes first is mostly a heading such as "Definition 1", and what is in parentheses its title.
    let runs = words.chunk_by(|one, next| one.0 == next.0).skip(1).filter(|run| run[0].0 != depths[depths.len() / 2]);
    let ranges = runs.map(|run| run[0].1.start..run[run.len() - 1].1.end);
    let ranges = Vec::from_iter(ranges.filter(|range| !text[..range.start].ends_with('(')));
    (depths.len() >= BACKGROUND_WORDS && !ranges.is_empty()).then_some(ranges)
}

/// Without formulas and numbers, which stay upright amid italics.
fn words(text: &str) -> impl Iterator<Item = Range<usize>> {
    let runs = text.split_whitespace().map(|run| run.rsplit_once(r"\)-").map_or(run, |(_, word)| word));
    let runs = runs.filter(|run| !run.contains(['$', '\\']));
    runs.flat_map(slices::words).filter(|word| word.contains(char::is_alphabetic)).map(|word| range_of(word, text))
}

/// The starts of evenly spread blocks.
fn sample<'a>(blocks: &[Text<'a>]) -> Vec<Text<'a>> {
    let is_useful = |block: &&Text| block.emphasis.is_some() && words(block.text).nth(SAMPLE_WORDS - 1).is_some();
    let useful = Vec::from_iter(blocks.iter().filter(is_useful));
    let count = useful.len().min(SAMPLE_BLOCKS);
    let chosen = (0..count).map(|index| *useful[index * useful.len() / count]);
    chosen.map(|block| Text { text: &block.text[..block.text.floor_char_boundary(BLOCK_BYTES)], ..block }).collect()
}

pub(super) fn has_emphasis(block: &Text) -> bool {
    block.emphasis.is_some_and(|ranges| !ranges.is_empty())
}
