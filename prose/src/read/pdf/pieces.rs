//! Lines that belong together within one column, and what they are.

use super::letters::Letter;
use super::line::{Body, Line, is_alike};
use crate::slices::leading;

/// Lines this far before and after one show where its column's margins are.
const NEARBY: usize = 12;
/// No column of text has as many. The labels of a map may, and each is compared with the others.
const MOST_LINES: usize = 400;
const CAPTIONS: &[&str] = &["figure", "fig", "table", "tab", "listing", "scheme", "exhibit", "chart", "algorithm"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Text,
    /// With its level.
    Heading(u8),
    Display,
    Code,
    /// A table's rows, or the labels of a figure.
    Cells,
    /// Of a table of contents.
    Links,
    Caption,
    Note,
    Bibliography,
}

/// A paragraph, or as much of it as one column has without a display.
pub struct Piece<'a> {
    pub lines: &'a [&'a Line],
    pub kind: Kind,
    /// Whether its last line reaches the margin, so that more may follow elsewhere.
    pub is_open: bool,
}

impl<'a> Piece<'a> {
    /// Whether it has the end of a sentence, or is long enough to be part of one.
    pub fn is_prose(&self) -> bool {
        let is_long = self.lines.iter().any(|line| line.words >= 6);
        self.kind == Kind::Text
            && column_gaps(self.first()) == 0
            && (self.is_open || self.last().ends_sentence() || is_long)
    }

    pub fn first(&self) -> &'a Line {
        self.lines[0]
    }

    pub fn last(&self) -> &'a Line {
        self.lines[self.lines.len() - 1]
    }
}

pub fn pieces<'a>(lines: &'a [&'a Line], body: &Body) -> Vec<Piece<'a>> {
    let columns = lines.chunk_by(|one, next| one.shares_column(next)).flat_map(|lines| lines.chunks(MOST_LINES));
    columns.flat_map(|lines| Column { lines, body }.pieces()).collect()
}

struct Column<'a, 'b> {
    lines: &'a [&'a Line],
    body: &'b Body,
}

impl<'a> Column<'a, '_> {
    fn pieces(&self) -> Vec<Piece<'a>> {
        let mut starts = Vec::<(usize, Kind)>::new();
        for index in 0..self.lines.len() {
            let kind = self.kind_of_line(index);
            let goes_on = starts.last().is_some_and(|&(start, own)| match (own, kind) {
                (Kind::Text, Kind::Text) => self.goes_on(start, index),
                (Kind::Text, _) => self.is_wrapped(start, index),
                (Kind::Display, Kind::Cells) => self.may_be_in_display(index) && self.step(index) < 2.0,
                (Kind::Display, Kind::Text) => self.may_be_in_display(index) && self.step(index) < 1.0,
                (Kind::Display, Kind::Display) => self.step(index) < 4.0,
                _ => own == kind && (-0.5..2.0).contains(&self.step(index)),
            });
            match starts.last_mut() {
                // A numerator or a matrix may come before the first symbol.
                Some((start, own @ Kind::Cells)) if kind == Kind::Display && self.opens_display(*start, index) => {
                    *own = kind
                }
                _ if goes_on => {}
                _ => starts.push((index, kind)),
            }
        }
        let ends = starts.iter().skip(1).map(|&(start, _)| start).chain([self.lines.len()]);
        let piece = |(&(start, kind), end): (&(usize, Kind), usize)| {
            let lines = &self.lines[start..end];
            let kind = if kind == Kind::Text { self.kind_of_text(start, end) } else { kind };
            let last = self.lines[end - 1];
            Piece { lines, kind, is_open: last.words >= 3 && self.room(end - 1) < 5.0 && column_gaps(last) == 0 }
        };
        let mut pieces = Vec::from_iter(starts.iter().zip(ends).map(piece));
        // A table's heads and a figure's labels may have the size and the words of running text.
        for at in 0..pieces.len() {
            let kind_at = |index: usize| pieces.get(index).map(|piece| piece.kind);
            let is_after = at == 0 || matches!(kind_at(at - 1), Some(Kind::Cells | Kind::Caption));
            let is_label = matches!(pieces[at].kind, Kind::Text | Kind::Heading(4)) && !pieces[at].is_prose();
            if is_label && is_after && kind_at(at + 1).is_some_and(|kind| kind == Kind::Cells || kind == Kind::Caption)
            {
                pieces[at].kind = Kind::Cells;
            }
        }
        pieces
    }

    fn opens_display(&self, start: usize, index: usize) -> bool {
        (start..index).all(|own| self.may_be_in_display(own)) && self.step(index) < 2.0
    }

    /// As a number, a limit or the name of a function may.
    fn may_be_in_display(&self, index: usize) -> bool {
        let line = self.lines[index];
        line.words == 0 || line.words < 3 && line.left > self.margins(index).0 + 2.5 * line.size
    }

    /// From the line before, in lines.
    fn step(&self, index: usize) -> f32 {
        let (before, line) = (self.lines[index - 1], self.lines[index]);
        (line.baseline - before.baseline) / (self.body.leading * before.size.max(line.size))
    }

    /// Of the running text near a line.
    fn margins(&self, index: usize) -> (f32, f32) {
        let line = self.lines[index];
        let near = self.lines[index.saturating_sub(NEARBY)..].iter().take(2 * NEARBY);
        let near =
            near.filter(|other| other.is_wordy() && other.size < 1.3 * line.size && other.size > 0.77 * line.size);
        let left = near.clone().map(|other| other.left).fold(line.left, f32::min);
        let mut rights = Vec::from_iter(near.map(|other| other.right));
        rights.sort_by(|one, other| other.total_cmp(one));
        // A few lines may be too long.
        (left, rights.get(rights.len() / 6).map_or(line.right, |right| right.max(line.right)))
    }

    /// What a line leaves free at its end. An abstract or a quotation has a margin of its own.
    fn room(&self, index: usize) -> f32 {
        let line = self.lines[index];
        let near = self.lines[index.saturating_sub(2)..].iter().take(5);
        let is_flush = |other: &&&Line| other.is_wordy() && (other.right - line.right).abs() < 0.02 * line.size;
        if near.filter(is_flush).count() > 1 {
            return 0.0;
        }
        if line.right - line.left < 10.0 * line.size {
            f32::MAX
        } else {
            (self.margins(index).1 - line.right) / line.size
        }
    }

    /// Whether a line's first word did not fit the line before.
    fn follows_full_line(&self, index: usize) -> bool {
        let (line, word) = (self.lines[index], self.lines[index].first_word());
        self.room(index - 1) < (word[word.len() - 1].right - line.left) / line.size + 0.6
    }

    /// Whether a line that does not look like text only holds the rest of a sentence, such as a formula or an address.
    fn is_wrapped(&self, start: usize, index: usize) -> bool {
        let (before, line) = (self.lines[index - 1], self.lines[index]);
        let indent = (line.left - before.left) / line.size;
        (-4.0..if index == start + 1 { 3.0 } else { 0.5 }).contains(&indent)
            && (0.6..if indent.abs() < 0.1 { 1.6 } else { 1.3 }).contains(&self.step(index))
            && !has_equation_number(line)
            && !has_note_mark(line)
            && before.words >= 2
            && (self.room(index - 1) < 2.0 || !before.ends_sentence() && self.follows_full_line(index))
            && column_gaps(line) < 2
    }

    fn goes_on(&self, start: usize, index: usize) -> bool {
        let (before, line, step) = (self.lines[index - 1], self.lines[index], self.step(index));
        let is_unfinished = !before.ends_sentence();
        let is_full = self.follows_full_line(index);
        // A tall formula pushes lines apart.
        let most_step = if is_unfinished && is_full && before.is_wordy() { 1.45 } else { 1.2 };
        let is_next = (0.4..most_step).contains(&step) && before.overlaps(line);
        if !is_next
            || !is_alike(before.size, line.size)
            || line.has_bullet()
            || has_note_mark(line) && line.size < 0.95 * self.body.size
            || line.is_item() && !(is_full && is_unfinished)
        {
            return false;
        }
        let is_bold = |line: &Line| line.share(|letter| letter.style.is_bold) > 0.9;
        if self.lines[start..index].iter().rev().take(3).all(|line| is_bold(line))
            && !line.letters[0].style.is_bold
            && !is_full
        {
            return false;
        }
        let indent = (line.left - before.left) / line.size;
        let is_centred = (indent + (line.right - before.right) / line.size).abs() < 0.3 && indent.abs() > 0.3;
        if is_unfinished {
            let is_long = self.room(index - 1) < 8.0 && (indent < 0.7 || index == start + 1);
            return line.starts_in_lower_case() || is_full || is_long || is_centred || before.last_sign() == ',';
        }
        // The second line may be indented too, where it hangs. Then the third is no further left.
        let third = self.lines.get(index + 1).filter(|_| (0.4..1.2).contains(&self.step(index + 1)));
        let hangs = before.is_item() || third.is_none_or(|third| third.left > line.left - 0.5 * line.size);
        let is_aligned = if index == start + 1 { indent < 0.7 || hangs } else { indent.abs() < 0.7 };
        is_full && is_aligned || line.starts_in_lower_case() && indent.abs() < 0.7 && self.room(index - 1) < 8.0
    }

    /// Whether a line comes right under the one before, as in a list.
    fn follows_at_once(&self, index: usize) -> bool {
        index < self.lines.len() && self.step(index) < 1.1
    }

    fn kind_of_line(&self, index: usize) -> Kind {
        let line = self.lines[index];
        let (gaps, text) = (column_gaps(line), line.text());
        let is_typed = |letter: &Letter| letter.style.is_monospace || letter.sign.is_ascii_digit() || letter.is_math();
        let indent = (line.left - self.margins(index).0) / line.size;
        let has_relation = text.contains(['=', '≤', '≥', '∈', '<']) || line.letters.iter().any(Letter::is_math);
        let is_equation =
            has_relation && has_equation_number(line) && (indent > 1.0 || !line.is_wordy() || line.is_mathematical());
        let digits = line.letters.iter().filter(|letter| letter.sign.is_ascii_digit()).count();
        let is_row = gaps >= 2 && (line.words >= 2 || line.words == 1 && 3 * digits > line.letters.len());
        if (text.contains(". . . . .") || text.contains(".....")) && text.ends_with(char::is_alphanumeric) {
            Kind::Links
        } else if !self.body.is_monospace
            && line.letters.iter().all(is_typed)
            && line.letters.iter().any(|letter| letter.style.is_monospace)
        {
            Kind::Code
        } else if is_equation
            || line.is_mathematical() && !line.is_item() && (line.words < 2 || indent > 2.5) && !is_row
        {
            Kind::Display
        } else if gaps >= 2 || line.words == 0 {
            Kind::Cells
        } else {
            Kind::Text
        }
    }

    fn kind_of_text(&self, start: usize, end: usize) -> Kind {
        let lines = &self.lines[start..end];
        let (first, last, scale) = (lines[0], lines[lines.len() - 1], lines[0].size / self.body.size);
        let (text, words) = (first.text(), lines.iter().map(|line| line.words).sum::<usize>());
        let is_all = |has: fn(&Letter) -> bool| lines.iter().all(|line| line.share(has) > 0.9);
        let is_title = lines.len() <= 3 && words <= 20 && !".,;:".contains(last.last_sign()) && !first.has_bullet();
        let stands_out = is_all(|letter| letter.style.is_bold)
            || is_all(|letter| letter.sign.is_uppercase()) && first.letters.len() > 7
            || lines.len() == 1 && has_section_number(&text) && !self.follows_at_once(end);
        let mut below = self.lines[end..].iter().filter(|line| line.overlaps(first));
        let is_at_foot = !below.any(|line| line.is_wordy() && line.size > 0.95 * self.body.size);
        let is_at_margin = scale > 0.95
            && first.left < self.margins(start).0 + 2.5 * first.size
            && self.lines.iter().any(|line| line.is_wordy());
        if is_caption(&text) {
            Kind::Caption
        } else if is_title && (scale > 1.12 || scale > 0.85 && stands_out) && !first.starts_in_lower_case() {
            Kind::Heading([1.6, 1.3, 1.12].into_iter().filter(|&least| scale < least).count() as u8 + 1)
        } else if scale < 0.95 && is_at_foot && (has_note_mark(first) || "*∗†‡".contains(first.letters[0].sign)) {
            Kind::Note
        } else if !last.ends_sentence()
            && !first.is_item()
            && !is_at_margin
            && words < if scale < 0.85 { 7 * lines.len().min(2) } else { 3 }
        {
            Kind::Cells
        } else {
            Kind::Text
        }
    }
}

/// The gaps that part a row's cells. Those of a justified line are all alike.
fn column_gaps(line: &Line) -> usize {
    let pairs = line.letters.windows(2).filter(|pair| pair[1].follows_space);
    // A typist's two spaces after a sentence are stretched with the rest.
    let share = |pair: &[Letter]| if line.is_wordy() && ".?!:".contains(pair[0].sign) { 0.5 } else { 1.0 };
    let gaps = Vec::from_iter(pairs.map(|pair| share(pair) * (pair[1].left - pair[0].right) / line.size));
    let narrowest = gaps.iter().copied().fold(f32::MAX, f32::min);
    let is_justified = line.words > gaps.len().max(2) - 1 && narrowest > 0.5;
    let least = if is_justified { (3.2 * narrowest).min(4.0) } else { 1.15 };
    gaps.iter().skip(usize::from(line.is_item())).filter(|&&gap| gap > least).count()
}

fn has_note_mark(line: &Line) -> bool {
    let (first, rest) = (&line.letters[0], line.letters.iter().find(|letter| line.rise_of(letter) <= 0));
    line.rise_of(first) > 0 && !first.sign.is_alphabetic() && rest.is_some_and(|rest| !rest.is_math())
}

/// Such as "(2.1)", at either margin.
fn has_equation_number(line: &Line) -> bool {
    let cells = || line.letters.chunk_by(|one, next| next.left - one.right < 0.9 * line.size);
    cells().nth(1).is_some() && [cells().next(), cells().next_back()].into_iter().flatten().any(is_equation_number)
}

pub fn is_equation_number<'a>(letters: impl IntoIterator<Item = &'a Letter>) -> bool {
    let text = String::from_iter(letters.into_iter().map(|letter| letter.sign));
    let inside = text.strip_prefix('(').and_then(|rest| rest.strip_suffix(')')).unwrap_or_default();
    inside.len() < 10
        && inside.contains(|sign: char| sign.is_ascii_digit())
        && inside.chars().all(|sign| sign.is_ascii_alphanumeric() || ".-′".contains(sign))
}

/// Such as "2.1" or "A.3.", before a word with a capital.
fn has_section_number(text: &str) -> bool {
    let Some((number, title)) = text.split_once(' ') else { return false };
    let parts = Vec::from_iter(number.trim_end_matches('.').split('.'));
    parts.len() > 1 && parts[1..].iter().all(|part| part.parse::<u8>().is_ok()) && title.starts_with(char::is_uppercase)
}

/// "Figure 2: …" is one, and "Figure 2 shows …" is not.
fn is_caption(text: &str) -> bool {
    let name = leading(text, char::is_alphabetic);
    let rest = text[name.len()..].trim_start_matches(['.', ' ']);
    let number = leading(rest, |sign| sign.is_ascii_digit() || sign.is_ascii_uppercase() || ".-".contains(sign));
    CAPTIONS.contains(&&*name.to_lowercase())
        && (number.contains(|sign: char| sign.is_ascii_digit())
            || !number.is_empty() && number.chars().all(|sign| "IVX.".contains(sign)))
        && !rest[number.len()..].trim_start().starts_with(|sign: char| sign.is_lowercase() || ",)".contains(sign))
}
