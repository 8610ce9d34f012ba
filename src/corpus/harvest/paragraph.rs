//! A document's blocks as the rows of a corpus have them: on one line, with their code and formulas written out.

use std::collections::BTreeSet;
use std::iter;
use std::ops::Range;

use definienda_prose::document::{Block, BlockRole, Document, Syntax};
use definienda_prose::formulas::formulas;
use definienda_prose::slices::range_of;

use crate::corpus::input::line_counter;

#[derive(Default)]
pub struct Paragraph {
    /// With formulas between dollar signs.
    pub text: String,
    pub line: usize,
    /// How many it has outside formulas and code.
    pub words: usize,
    /// Whether it only names something, as a heading does.
    pub is_label: bool,
    /// Whether the author set it apart as a definition.
    pub is_definition: bool,
    /// What the author marked as a term.
    pub terms: Vec<Range<usize>>,
    /// What may be a term, in a definition.
    pub stressed: Vec<Range<usize>>,
    /// All that a reader sees in italics or bold.
    emphasis: Vec<Range<usize>>,
}

/// Those of each of a document's files. A definition in LaTeX is one, with all its paragraphs and items.
pub fn paragraphs(document: &Document) -> Vec<Vec<Paragraph>> {
    let mut files =
        Vec::from_iter(document.files.iter().map(|file| (Vec::<Paragraph>::new(), line_counter(&file.source))));
    let is_latex = document.syntax == Syntax::Latex;
    for (block, &file) in document.blocks.iter().zip(document.block_files()) {
        if is_latex && matches!(block.role, BlockRole::Note | BlockRole::Cell | BlockRole::Bibliography) {
            continue;
        }
        let (paragraphs, line_of) = &mut files[file];
        match paragraphs.last_mut() {
            Some(last) if block.continues_definition => last.append(block),
            _ => {
                let mut paragraph = Paragraph {
                    line: line_of(block.start()),
                    is_label: block.role == BlockRole::Heading || is_latex && block.role == BlockRole::Caption,
                    is_definition: block.role == BlockRole::Definition,
                    ..Paragraph::default()
                };
                paragraph.append(block);
                paragraphs.push(paragraph);
            }
        }
    }
    files.into_iter().map(|(paragraphs, _)| paragraphs).collect()
}

impl Paragraph {
    fn append(&mut self, block: &Block) {
        let marks = [&block.terms, &block.stressed, &block.emphasis]
            .map(|ranges| Vec::from_iter(ranges.iter().map(|range| widened(block, range))));
        let edges = marks.iter().flatten().flat_map(|range| [range.start, range.end]);
        let edges = Vec::from_iter(BTreeSet::from_iter(edges.chain([block.prose.text.len()])));

        self.write(" ");
        let (mut start, mut moved) = (0, Vec::new());
        for &edge in &edges {
            for (placeholder, written) in block.placeholders_in(&(start..edge)) {
                self.write(&block.prose.text[start..placeholder.start]);
                self.write(written);
                start = placeholder.end;
            }
            self.write(&block.prose.text[start..edge]);
            moved.push(self.text.len());
            start = edge;
        }
        self.text.truncate(self.text.trim_end().len());
        let moved = |edge: usize| moved[edges.partition_point(|&other| other < edge)].min(self.text.len());
        for (own, ranges) in [&mut self.terms, &mut self.stressed, &mut self.emphasis].into_iter().zip(marks) {
            own.extend(ranges.into_iter().map(|range| moved(range.start)..moved(range.end)));
        }
        self.words += words_in(&block.prose.text);
    }

    /// With one space for each run of them, or for what the HTML reader left out.
    fn write(&mut self, text: &str) {
        for sign in text.chars() {
            if !sign.is_whitespace() && sign != '\u{200b}' {
                self.text.push(sign);
            } else if !self.text.is_empty() && !self.text.ends_with(' ') {
                self.text.push(' ');
            }
        }
    }

    /// In order and apart, with no space at either end.
    pub fn merged_emphasis(&self) -> Vec<Range<usize>> {
        let mut ranges = self.emphasis.clone();
        ranges.sort_by_key(|range| range.start);
        ranges.dedup_by(|next, kept| {
            let joins = next.start <= kept.end;
            if joins {
                kept.end = kept.end.max(next.end);
            }
            joins
        });
        let slices = ranges.into_iter().map(|range| self.text[range].trim()).filter(|slice| !slice.is_empty());
        slices.map(|slice| range_of(slice, &self.text)).collect()
    }
}

/// A mark that starts or ends inside a formula takes all of it.
fn widened(block: &Block, range: &Range<usize>) -> Range<usize> {
    let placeholders = block.placeholders_in(range).iter();
    placeholders.fold(range.clone(), |range, (own, _)| range.start.min(own.start)..range.end.max(own.end))
}

/// Counts the words outside formulas.
pub fn words_in(text: &str) -> usize {
    let (mut words, mut start) = (0, 0);
    for formula in formulas(text).map(|(range, _)| range).chain(iter::once(text.len()..text.len())) {
        words +=
            text[start..formula.start].split_whitespace().filter(|word| word.contains(char::is_alphabetic)).count();
        start = formula.end;
    }
    words
}
