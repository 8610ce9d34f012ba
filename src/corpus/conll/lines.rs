//! The lines that hold words, cut into cells, and whether a text has such lines at all.

use crate::corpus::input::{BYTE_ORDER_MARK, lines, place};
use crate::corpus::tags::{is_explicit_tag, is_tag};
use crate::error::{Error, Result};

/// How many lines tell whether a text is CoNLL.
const SAMPLE: usize = 100;

const DOCUMENT_MARKS: [&str; 3] = ["-DOCSTART-", "#begin document", "#end document"];

/// What joins a word to its tag where a line is a sentence, as in `Ada|NNP|B-PER` and `Ada/B-PER`.
const JOINERS: [char; 2] = ['|', '/'];

const CONLL_U_WIDTH: usize = 10;

/// The labels of syntactic chunks, which CoNLL-2003 has beside its entities.
const CHUNKS: [&str; 14] =
    ["NP", "VP", "PP", "ADJP", "ADVP", "SBAR", "PRT", "CONJP", "INTJ", "LST", "UCP", "NC", "VC", "PC"];

pub struct Line<'a> {
    pub number: usize,
    pub text: &'a str,
    pub cells: Vec<&'a str>,
    pub starts_sentence: bool,
}

/// Why a line looks like CoNLL.
#[derive(Clone, Copy, PartialEq)]
enum Shape {
    /// With the number of cells after the tag.
    Tagged(usize),
    Joined(char),
    /// CoNLL-U and OntoNotes, which have no column of plain tags.
    Treebank,
}

/// Whether there are words with tags, and no header above them.
pub fn starts_tagged(text: &str) -> bool {
    let shapes = sample(text);
    usual(&shapes).is_some_and(|shape| shapes[0] == Some(shape))
}

pub fn is_mostly_tagged(text: &str) -> bool {
    usual(&sample(text)).is_some()
}

/// A line for each word, without the comments.
pub fn words<'a>(text: &'a str, name: &str) -> Result<Vec<Line<'a>>> {
    if let Some(Shape::Joined(joiner)) = usual(&sample(text)) {
        return unjoined(text, joiner, name);
    }
    let mut lines = Vec::from_iter(filled_lines(text));
    let plain = || lines.iter().filter(|line| !line.text.starts_with('#'));
    let is_numbered = plain().next().is_some() && plain().all(|line| line.cells.len() > 2 && is_number(line.cells[0]));
    let has_tags = plain().any(|line| line.shape().is_some() || line.has_explicit_tag());
    let width = plain().next().map(|line| line.cells.len());

    // `#` is also a word, and starts others.
    let mut is_above_sentence = true;
    lines.retain_mut(|line| {
        is_above_sentence |= line.starts_sentence;
        let is_tagged = line.ends_in_tag() || Some(line.cells.len()) == width && line.has_explicit_tag();
        let is_comment = line.text.starts_with('#')
            && (is_above_sentence || is_numbered)
            && (line.text.contains(" = ") || (has_tags || is_numbered) && !is_tagged);
        if !is_comment {
            line.starts_sentence = std::mem::take(&mut is_above_sentence);
        }
        !is_comment
    });
    Ok(lines)
}

/// Also `3-4` and `3.1`, as in CoNLL-U.
pub fn is_number(cell: &str) -> bool {
    cell.splitn(2, ['-', '.']).all(|part| part.parse::<usize>().is_ok())
}

pub fn is_chunk(tag: &str) -> bool {
    tag.get(2..).is_some_and(|label| CHUNKS.contains(&label))
}

pub fn lacks_tag() -> Error {
    Error::input("the line must have a word and its tag")
}

fn filled_lines(text: &str) -> impl Iterator<Item = Line<'_>> {
    let mut is_after_break = true;
    lines(text).filter_map(move |(number, text)| {
        // Files that were joined end to end have a byte-order mark wherever one began.
        let text = text.trim_start_matches(BYTE_ORDER_MARK).trim_end();
        let is_break = text.is_empty() || DOCUMENT_MARKS.iter().any(|mark| text.trim_start().starts_with(mark));
        let starts_sentence = std::mem::replace(&mut is_after_break, is_break);
        let cells = match text.contains('\t') {
            true => text.split('\t').map(str::trim).collect(),
            false => text.split_ascii_whitespace().collect(),
        };
        (!is_break).then_some(Line { number, text, cells, starts_sentence })
    })
}

fn sample(text: &str) -> Vec<Option<Shape>> {
    let is_comment = |line: &Line| line.text.starts_with('#') && (line.text.contains(" = ") || line.shape().is_none());
    filled_lines(text).filter(|line| !is_comment(line)).take(SAMPLE).map(|line| line.shape()).collect()
}

fn usual(shapes: &[Option<Shape>]) -> Option<Shape> {
    let count = |shape: Shape| shapes.iter().filter(|&&other| other == Some(shape)).count();
    shapes.iter().flatten().copied().find(|&shape| 2 * count(shape) > shapes.len())
}

/// Gives each `word|POS|tag` a line. A line of the file is a sentence, unless none has a second word.
fn unjoined<'a>(text: &'a str, joiner: char, name: &str) -> Result<Vec<Line<'a>>> {
    let is_comment = |line: &Line| line.text.starts_with('#') && !is_joined(line.cells[0], joiner);
    let lines = Vec::from_iter(filled_lines(text).filter(|line| !is_comment(line)));
    let items = || lines.iter().flat_map(|line| line.text.split_ascii_whitespace());
    let joined = || items().filter(|item| is_joined(item, joiner));
    // The word itself may hold the joiner.
    let width = joined().map(|item| item.split(joiner).count()).min().unwrap_or(0);
    let has_sentences = items().count() > lines.len();

    let mut words = Vec::new();
    for line in &lines {
        for (index, text) in line.text.split_ascii_whitespace().enumerate() {
            if !text.contains(joiner) {
                let cause = format!("{text:?} has no tag; here a word and its tag are joined by {joiner}");
                return Err(Error::input(cause).at(place(name, line.number)));
            }
            let mut cells = Vec::from_iter(text.rsplitn(width, joiner));
            cells.reverse();
            let starts_sentence = if has_sentences { index == 0 } else { line.starts_sentence };
            words.push(Line { number: line.number, text, cells, starts_sentence });
        }
    }
    Ok(words)
}

fn is_joined(item: &str, joiner: char) -> bool {
    item.rsplit_once(joiner).is_some_and(|(word, tag)| !word.is_empty() && is_explicit_tag(tag))
}

impl<'a> Line<'a> {
    /// Empty past the last.
    pub fn cell(&self, column: usize) -> &'a str {
        self.cells.get(column).copied().unwrap_or_default()
    }

    pub fn ends_in_tag(&self) -> bool {
        matches!(self.cells[..], [_, .., last] if is_tag(last))
    }

    fn has_explicit_tag(&self) -> bool {
        self.cells.len() > 1 && self.cells.iter().any(|cell| is_explicit_tag(cell))
    }

    fn shape(&self) -> Option<Shape> {
        let (cells, has_tabs) = (&self.cells, self.text.contains('\t'));
        let is_mostly_joined =
            |&joiner: &char| 2 * cells.iter().filter(|cell| is_joined(cell, joiner)).count() > cells.len();
        if let Some(joiner) = JOINERS.into_iter().find(is_mostly_joined).filter(|_| !has_tabs) {
            return Some(Shape::Joined(joiner));
        }
        // Between spaces, a tag amid other cells could as well be a word of prose, like `B-tree`.
        let explicit = cells.iter().rev().position(|cell| is_explicit_tag(cell));
        let explicit = explicit.filter(|_| has_tabs || cells.len() == 2 && cells[0] == "O");
        let is_conll_u = has_tabs && cells.len() == CONLL_U_WIDTH && is_number(cells[0]);
        if is_conll_u || self.is_ontonotes() {
            return Some(Shape::Treebank);
        }
        explicit.or(self.ends_in_tag().then_some(0)).map(Shape::Tagged)
    }

    /// CoNLL-2012: a document, a part and a number come before the word, and a bit of its parse after.
    pub fn is_ontonotes(&self) -> bool {
        self.cells.len() >= 12 && is_number(self.cells[1]) && is_number(self.cells[2]) && self.cells[5].contains('*')
    }
}
