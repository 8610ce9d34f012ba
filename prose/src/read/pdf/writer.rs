//! Writing paragraphs out as text, with the blocks that a model reads and the place of each letter.

use std::mem;
use std::ops::Range;

use super::flow::Paragraph;
use super::font::Style;
use super::formulas::{Item, formulas};
use super::hyphens::Vocabulary;
use super::letters::Letter;
use super::line::{Body, Line};
use super::pieces::{Kind, is_equation_number};
use super::positions::Positions;
use super::tex;
use crate::document::{BLOCK_BREAK, Block, BlockRole};
use crate::read::titles;

/// A word with so many letters has no exponent, so a raised number after it points to a note.
const LEAST_MARKED_WORD: usize = 3;
const LONGEST_WORD: usize = 60;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stretch {
    Words,
    Code,
    Formula,
    Display,
}

pub fn write(paragraphs: &[Paragraph], body: &Body, vocabulary: &Vocabulary) -> (String, Vec<Block>, Positions) {
    let mut writer = Writer { text: String::new(), positions: Positions::default(), body, vocabulary };
    let mut blocks = Vec::<Block>::new();
    // What the paragraph before has opened: a list, or a box of which it was only the title.
    let mut inherited = None::<(BlockRole, bool)>;
    for paragraph in paragraphs {
        let title = run_in_heading(paragraph);
        if title > 0 {
            blocks.push(writer.heading(paragraph.pieces[0].first(), title));
            inherited = None;
        }
        let mut block = writer.block(paragraph, title);
        let is_item = paragraph.pieces[0].first().is_item();
        if let Some((role, _)) =
            inherited.filter(|&(_, is_title)| block.role == BlockRole::Paragraph && (is_title || is_item))
        {
            block.role = role;
        }
        match paragraph.kind {
            Kind::Heading(_) => {
                inherited = role_of_box(&block).filter(|_| is_numbered(&block)).map(|role| (role, true))
            }
            Kind::Text => inherited = (block.role != BlockRole::Paragraph).then_some((block.role, false)),
            _ => {}
        }
        blocks.extend(Some(block).filter(|block| !block.prose.text.is_empty()));
    }
    (writer.text, blocks, writer.positions)
}

/// How many letters the heading has that LaTeX sets in bold, a quad before its paragraph's first sentence. A described
/// term has less room after it, and the title of a box stays with its text.
fn run_in_heading(paragraph: &Paragraph) -> usize {
    let line = paragraph.pieces[0].first();
    let length = line.letters.iter().take_while(|letter| letter.style.is_bold).count();
    let (Some(last), Some(next)) = (line.letters[..length].last(), line.letters.get(length)) else { return 0 };
    let hangs = paragraph.pieces[0].lines.get(1).is_some_and(|second| second.left > line.left + line.size);
    let title = &line.letters[..length];
    let is_heading = paragraph.kind == Kind::Text
        && (0.9..1.6).contains(&((next.left - last.right) / line.size))
        && next.sign.is_uppercase()
        && title.iter().all(|letter| !letter.sign.is_ascii_digit())
        && titles::role_of_first_word(&line.text()).is_none();
    if is_heading && !hangs { length } else { 0 }
}

/// By a title such as "Definition 2.1" or "2.1. Definition", which is set apart or has its number.
fn role_of_box(block: &Block) -> Option<BlockRole> {
    let title = block.prose.text.trim_start_matches(|sign: char| sign.is_ascii_digit() || ". ".contains(sign));
    let start = block.prose.text.len() - title.len();
    let is_apart = block.emphasis.iter().any(|range| range.contains(&start)) || is_numbered(block);
    titles::role_of_first_word(title).filter(|_| is_apart && title.starts_with(char::is_uppercase))
}

/// "Definition 2.1 (Girth)" is, and "Definition 2.1 says" is not.
fn is_numbered(block: &Block) -> bool {
    let mut words = block.prose.text.split(' ').skip(1);
    words.next().is_some_and(|word| word.starts_with(|sign: char| sign.is_ascii_digit()))
        && !words.next().is_some_and(|word| word.starts_with(char::is_lowercase))
}

struct Writer<'a> {
    text: String,
    positions: Positions,
    body: &'a Body,
    vocabulary: &'a Vocabulary,
}

impl Writer<'_> {
    fn heading(&mut self, line: &Line, length: usize) -> Block {
        let (mut block, items) =
            (Block { role: BlockRole::Heading, ..Block::default() }, self.items(&[line], Kind::Text));
        self.write(&items[..length.min(items.len())], Stretch::Words, &mut block, &mut Vec::new());
        block
    }

    /// Without its first `skipped` letters.
    fn block(&mut self, paragraph: &Paragraph, mut skipped: usize) -> Block {
        let (role, level) = match paragraph.kind {
            Kind::Text | Kind::Display => (BlockRole::Paragraph, 0),
            Kind::Heading(level) => (BlockRole::Heading, level),
            Kind::Code | Kind::Cells => (BlockRole::Cell, 0),
            Kind::Links => (BlockRole::Links, 0),
            Kind::Caption => (BlockRole::Caption, 0),
            Kind::Note => (BlockRole::Note, 0),
            Kind::Bibliography => (BlockRole::Bibliography, 0),
        };
        let mut block = Block { role, level, ..Block::default() };
        let mut styles = Vec::new();
        for pieces in paragraph.pieces.chunk_by(|one, next| (one.kind == Kind::Display) == (next.kind == Kind::Display))
        {
            let mut lines = Vec::from_iter(pieces.iter().flat_map(|piece| piece.lines.iter().copied()));
            if pieces[0].kind == Kind::Display {
                lines.sort_by_key(|line| (line.page, line.column, line.order));
            }
            let mut items = self.items(&lines, pieces[0].kind);
            items.drain(..mem::take(&mut skipped).min(items.len()));
            for (range, stretch) in self.stretches(&items, pieces[0].kind) {
                self.write(&items[range], stretch, &mut block, &mut styles);
            }
        }
        block.emphasis = emphasis(&styles, |style| style.is_italic);
        block.emphasis.extend(emphasis(&styles, |style| style.is_bold));
        for range in &mut block.emphasis {
            // A formula has no italics of its own to show that it is part of a term such as "k-regular".
            let before = block.placeholders.partition_point(|(own, _)| own.end < range.start);
            let joined =
                block.placeholders[..before].last().filter(|(own, _)| block.prose.text[own.end..range.start] == *"-");
            range.start = joined.map_or(range.start, |(own, _)| own.start);
        }
        block.emphasis.sort_by_key(|range| range.start);
        if role == BlockRole::Paragraph {
            block.role = role_of_box(&block).unwrap_or(role);
        }
        block
    }

    /// The letters of some lines, without the marks of notes and the hyphens of broken words.
    fn items(&mut self, lines: &[&Line], kind: Kind) -> Vec<Item> {
        let mut items = Vec::<Item>::new();
        for line in lines {
            let index = self.positions.add_line(line);
            let Line { baseline, size, .. } = **line;
            let own = line.letters.iter().map(|&letter| Item {
                letter,
                rise: line.rise_of(&letter),
                line: index,
                baseline,
                size,
            });
            let mut own = Vec::from_iter(own);
            own[0].letter.follows_space =
                matches!(kind, Kind::Code | Kind::Display) || self.break_line(&mut items, &own);
            own.retain(|item| item.letter.sign != '\u{ad}' || item.letter.right >= line.right);
            let mut follows_space = false;
            for run in
                own.chunk_by_mut(|one, next| one.rise == next.rise && (one.rise == 0 || !next.letter.follows_space))
            {
                let is_mark = kind != Kind::Display && is_note_mark(&items, run);
                run[0].letter.follows_space |= follows_space && run[0].letter.sign.is_alphanumeric();
                follows_space = is_mark && run[0].letter.follows_space;
                items.extend(run.iter().filter(|_| !is_mark));
            }
        }
        items.iter_mut().filter(|item| item.letter.sign == '\u{ad}').for_each(|item| item.letter.sign = '-');
        spell_logos(&mut items);
        let mut items = if kind == Kind::Display { unnumbered(&items) } else { items };
        items.first_mut().into_iter().for_each(|first| first.letter.follows_space = true);
        items
    }

    /// Tells whether a space stands for the break.
    fn break_line(&self, before: &mut Vec<Item>, next: &[Item]) -> bool {
        let Some((last, stem)) = before.split_last() else { return true };
        let is_part = |item: &Item| item.letter.is_alphabetic() || item.letter.sign == '-';
        let stem =
            stem[stem.len().saturating_sub(LONGEST_WORD)..].rsplit(|item| !is_part(item)).next().unwrap_or_default();
        let stem = &stem[stem.iter().rposition(|item| item.letter.follows_space).unwrap_or(0)..];
        let rest =
            next.iter().enumerate().take_while(|(at, item)| is_part(item) && (*at == 0 || !item.letter.follows_space));
        let stem = String::from_iter(stem.iter().map(|item| item.letter.sign));
        let rest = String::from_iter(rest.map(|(_, item)| item.letter.sign));
        match last.letter.sign {
            _ if last.letter.follows_space => true,
            _ if next[0].letter.sign == '—' => false,
            '.' | '_' | '?' | '=' if !next[0].letter.sign.is_uppercase() && ends_in_address(before) => false,
            // As in "two- and three-dimensional".
            '-' if ["and", "or"].contains(&&*rest) && !self.vocabulary.knows(&(stem.clone() + &rest)) => true,
            '-' | '\u{ad}' => {
                let is_broken =
                    last.letter.sign == '\u{ad}' && !stem.is_empty() || self.vocabulary.is_broken(&stem, &rest);
                before.pop_if(|_| is_broken);
                false
            }
            sign => !"–—/".contains(sign) && !('\u{2e80}'..='\u{9fff}').contains(&sign),
        }
    }

    fn stretches(&self, items: &[Item], kind: Kind) -> Vec<(Range<usize>, Stretch)> {
        match kind {
            Kind::Code => return vec![(0..items.len(), Stretch::Code)],
            Kind::Display => return vec![(0..items.len(), Stretch::Display)],
            _ => {}
        }
        let mut kinds = Vec::from_iter(items.iter().map(|item| match item.letter.style.is_monospace {
            true if !self.body.is_monospace => (Stretch::Code, 0),
            _ => (Stretch::Words, 0),
        }));
        formulas(items).into_iter().for_each(|range| kinds[range.clone()].fill((Stretch::Formula, range.start)));
        let runs = kinds.chunk_by(|one, next| one == next);
        runs.scan(0, |start, run| Some((mem::replace(start, *start + run.len())..*start, run[0].0))).collect()
    }

    /// Notes in `styles` how each letter of the block's words is set.
    fn write(&mut self, items: &[Item], stretch: Stretch, block: &mut Block, styles: &mut Vec<(Range<usize>, Letter)>) {
        let Some(first) = items.first() else { return };
        if block.prose.text.is_empty() {
            self.text += if self.text.is_empty() { "" } else { BLOCK_BREAK };
        } else if first.letter.follows_space {
            self.write_words(" ", block);
        }
        let (start, is_formula) = (self.text.len(), matches!(stretch, Stretch::Formula | Stretch::Display));
        for (index, &Item { letter, line, .. }) in items.iter().enumerate() {
            let space = if index > 0 && letter.follows_space && !is_formula { " " } else { "" };
            self.positions.add_letter(self.text.len() + space.len(), line, letter.left, letter.right);
            let written = String::from_iter(space.chars().chain([letter.sign]).chain(letter.accent));
            match stretch {
                Stretch::Words => {
                    let at = block.prose.text.len() + space.len();
                    self.write_words(&written, block);
                    styles.push((at..block.prose.text.len(), letter));
                }
                Stretch::Code => self.text += &written,
                Stretch::Formula | Stretch::Display => {}
            }
        }
        if is_formula {
            let (tex, dollars) =
                if stretch == Stretch::Display { (tex::display(items), "$$") } else { (tex::inline(items), "$") };
            self.text.extend([dollars, &tex, dollars]);
            block.push_formula(&tex, stretch == Stretch::Display, start..self.text.len());
        } else if stretch == Stretch::Code {
            block.push_code(&self.text[start..], start..self.text.len());
        }
    }

    fn write_words(&mut self, words: &str, block: &mut Block) {
        block.prose.push(words, self.text.len()..self.text.len() + words.len());
        self.text += words;
    }
}

/// From the first letter of a style to the last, over the spaces, signs and formulas between.
fn emphasis(letters: &[(Range<usize>, Letter)], has: fn(&Style) -> bool) -> Vec<Range<usize>> {
    let counts = |letter: &Letter| letter.sign.is_alphanumeric() || "()".contains(letter.sign) && has(&letter.style);
    let letters = Vec::from_iter(letters.iter().filter(|(_, letter)| counts(letter)));
    let runs = letters.chunk_by(|one, next| has(&one.1.style) == has(&next.1.style)).filter(|run| has(&run[0].1.style));
    runs.map(|run| run[0].0.start..run[run.len() - 1].0.end).collect()
}

fn ends_in_address(items: &[Item]) -> bool {
    let near = &items[items.len().saturating_sub(2 * LONGEST_WORD)..];
    let word = &near[near.iter().rposition(|item| item.letter.follows_space).unwrap_or(0)..];
    String::from_iter(word.iter().map(|item| item.letter.sign)).contains("://")
}

/// Whether a raised run points to a note or a source, or opens a note.
fn is_note_mark(before: &[Item], run: &[Item]) -> bool {
    let is_mark = |item: &Item| item.letter.sign.is_ascii_digit() || ",–-*∗†‡§¶".contains(item.letter.sign);
    if run[0].rise <= 0 || !run.iter().all(is_mark) {
        return false;
    }
    let word = before.iter().rev().take(LEAST_MARKED_WORD);
    let is_word = word.clone().all(|item| item.letter.is_alphabetic() && item.rise == 0)
        && word.take(LEAST_MARKED_WORD - 1).all(|item| !item.letter.follows_space);
    match before {
        [.., inner, last] if ")]".contains(last.letter.sign) => {
            inner.letter.is_alphabetic() && !inner.letter.style.is_italic
        }
        [.., last] => is_word || !last.letter.is_math() && ".,;:!?”’".contains(last.letter.sign),
        [] => true,
    }
}

/// TeX's logos have a lowered E, and LaTeX's a raised A.
fn spell_logos(items: &mut [Item]) {
    for at in 1..items.len().saturating_sub(1) {
        let [before, own, after] = [at - 1, at, at + 1].map(|index| items[index].letter);
        let is_logo = [['T', 'E', 'X'], ['L', 'A', 'T']].contains(&[before.sign, own.sign, after.sign]);
        if is_logo && (own.baseline - before.baseline).abs() > 0.1 * before.size {
            (items[at].letter.sign, items[at].rise) = (own.sign.to_ascii_lowercase(), 0);
        }
    }
}

/// A display's letters without the numbers of its equations.
fn unnumbered(items: &[Item]) -> Vec<Item> {
    let cells = items
        .chunk_by(|one, next| one.line == next.line && next.letter.left - one.letter.right < 0.9 * one.letter.size);
    cells.filter(|cell| !is_equation_number(cell.iter().map(|item| &item.letter))).flatten().copied().collect()
}
