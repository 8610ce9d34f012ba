//! Which column has the words, and putting every line's cells under the same columns.

use std::collections::BTreeMap;

use definienda_prose::slices::range_of;

use super::lines::{Line, is_chunk, is_number};
use crate::corpus::tags::{is_explicit_tag, is_tag};

/// The most columns before the word: a document, a part, a sentence and the word's number.
const MOST_LEADING: usize = 4;

/// A width is common unless another has this many times its lines.
const COMMON: usize = 5;

#[derive(Clone, Copy)]
pub struct Columns {
    pub word: usize,
    /// The usual number of cells.
    pub width: usize,
    pub is_ontonotes: bool,
}

impl Columns {
    pub fn align(lines: &mut [Line]) -> Self {
        let is_ontonotes = !lines.is_empty() && lines.iter().all(Line::is_ontonotes);
        let width = usual_width(lines);
        let columns = Self { word: if is_ontonotes { 3 } else { word_column(lines, width) }, width, is_ontonotes };
        if !is_ontonotes {
            let ends_in_tags = holds_mostly(lines, Line::ends_in_tag);
            lines.iter_mut().for_each(|line| columns.fit(line, ends_in_tags));
        }
        if !lines.iter().skip(1).any(|line| line.starts_sentence) {
            (0..columns.word).for_each(|column| end_sentences_by(lines, column));
        }
        columns
    }

    fn fit(self, line: &mut Line, ends_in_tags: bool) {
        let (word, found, has_tabs) = (self.word, line.cells.len(), line.text.contains('\t'));
        if found < self.width {
            // After a word and its part of speech, a chunk is no entity: the line has lost its last column.
            let ends_in_chunk = found > word + 2 && is_chunk(line.cell(found - 1));
            if word == 0 && found + 1 == self.width && line.text.starts_with(' ') && is_tag(line.cell(found - 1)) {
                // The word is itself a space.
                line.cells.insert(0, "");
            } else if ends_in_tags && found > word + 1 && line.ends_in_tag() && !ends_in_chunk {
                line.cells.splice(word + 1..word + 1, std::iter::repeat_n("_", self.width - found));
            }
            return;
        }
        let surplus = word + 1..word + 1 + found - self.width;
        // Further tags are those of nested spans.
        if surplus.is_empty() || line.cells[surplus.clone()].iter().any(|cell| is_explicit_tag(cell)) {
            return;
        }
        if !has_tabs {
            let [first, last] = [word, surplus.end - 1].map(|column| range_of(line.cells[column], line.text));
            line.cells[word] = &line.text[first.start..last.end];
        }
        if !has_tabs || ends_in_tags && line.ends_in_tag() {
            line.cells.drain(surplus);
        }
    }
}

/// The commonest, unless what those lines have more than others is the rest of a word, or a nested span's tag.
fn usual_width(lines: &[Line]) -> usize {
    let has_tags = holds_mostly(lines, Line::ends_in_tag);
    let is_indented = |line: &Line| line.text.starts_with(' ');
    // A word that is a space leaves no cell.
    let are_indented = holds_mostly(lines, is_indented);
    let mut counts = BTreeMap::<usize, (usize, usize)>::new();
    for line in lines.iter().filter(|line| (!has_tags || line.ends_in_tag()) && (are_indented || !is_indented(line))) {
        let (count, with_part_of_speech) = counts.entry(line.cells.len()).or_default();
        let second = line.cell(1);
        *count += 1;
        *with_part_of_speech +=
            usize::from(second.is_ascii() && !second.contains(char::is_lowercase) && !is_explicit_tag(second));
    }
    match counts.iter().max_by_key(|(_, (count, _))| count) {
        Some((&width, &(most, with_part_of_speech))) if 2 * with_part_of_speech > most => width,
        Some((_, &(most, _))) => {
            counts.iter().find(|(_, (count, _))| COMMON * count > most).map_or(1, |(&width, _)| width)
        }
        None => 1,
    }
}

/// The first that holds neither numbers, nor the ids of documents or sentences, nor tags.
fn word_column(lines: &[Line], width: usize) -> usize {
    let holds_tags = |column: usize| holds_mostly(lines, |line| is_explicit_tag(line.cell(column)));
    let ends_in_tags = holds_mostly(lines, Line::ends_in_tag);
    if width > 1 && holds_tags(0) && !holds_tags(width - 1) {
        return 1;
    }
    let holds_numbers =
        |column: usize| lines.iter().all(|line| is_number(line.cell(column))) || counts_up(lines, column);
    let candidates = (0..width - usize::from(ends_in_tags)).take(MOST_LEADING + 1);
    let mut candidates = candidates.take_while(|&column| column == 0 || !holds_tags(column));
    candidates.find(|&column| !holds_numbers(column) && !holds_ids(lines, column)).unwrap_or(0)
}

fn holds_ids(lines: &[Line], column: usize) -> bool {
    neighbours_mostly(lines, column, |one, next| one == next)
}

/// So that one damaged number does not make all the numbers words.
fn counts_up(lines: &[Line], column: usize) -> bool {
    neighbours_mostly(
        lines,
        column,
        |one, next| matches!([one, next].map(str::parse::<usize>), [Ok(one), Ok(next)] if next.checked_sub(one) == Some(1)),
    )
}

fn neighbours_mostly(lines: &[Line], column: usize, fit: impl Fn(&str, &str) -> bool) -> bool {
    let neighbours = || lines.windows(2).filter(|pair| !pair[1].starts_sentence);
    2 * neighbours().filter(|pair| fit(pair[0].cell(column), pair[1].cell(column))).count() > neighbours().count()
}

fn holds_mostly<'a>(lines: &[Line<'a>], fits: impl Fn(&Line<'a>) -> bool) -> bool {
    2 * lines.iter().filter(|line| fits(line)).count() > lines.len()
}

/// In a file with no empty lines, a sentence ends where an id changes or the words' numbers start again.
fn end_sentences_by(lines: &mut [Line], column: usize) {
    let is_id = holds_ids(lines, column);
    for next in 1..lines.len() {
        let [before, own] = [next - 1, next].map(|index| lines[index].cell(column));
        let restarts = matches!([before, own].map(str::parse::<usize>), [Ok(before), Ok(own)] if own < before);
        lines[next].starts_sentence |= if is_id { own != before && !is_tag(own) } else { restarts };
    }
}

/// CoNLL-U has a token of several words twice: as `3-4`, and as its words. The one with the tag is kept, or else the
/// words. An empty node, `3.1`, is not in the text.
pub fn without_ranges<'a>(lines: Vec<Line<'a>>, has_tag: impl Fn(&Line<'a>) -> bool) -> Vec<Line<'a>> {
    let number = |cell: &str| cell.parse::<usize>().ok();
    if !holds_mostly(&lines, |line| number(line.cell(0)).is_some()) {
        return lines;
    }
    let (mut kept, mut covered, mut starts_sentence) = (Vec::new(), 0, false);
    let mut lines = lines.into_iter().peekable();
    while let Some(mut line) = lines.next() {
        if line.starts_sentence {
            (covered, starts_sentence) = (0, true);
        }
        let is_kept = match line.cell(0).split_once('-') {
            Some((_, last)) if has_tag(&line) && !lines.peek().is_some_and(&has_tag) => {
                covered = number(last).unwrap_or(0);
                true
            }
            Some(_) => false,
            None => number(line.cell(0)).is_some_and(|own| covered == 0 || own > covered),
        };
        if is_kept || !is_number(line.cell(0)) {
            line.starts_sentence = std::mem::take(&mut starts_sentence);
            kept.push(line);
        }
    }
    kept
}
