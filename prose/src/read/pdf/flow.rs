//! Whole paragraphs, which go on past a display, a footnote or a figure, and in the next column.

use super::line::{Line, is_alike};
use super::pieces::{Kind, Piece};

/// How far a paragraph's sequel may lie: figures can fill a page or two, with many labels.
const MOST_PAGES: usize = 3;
const MOST_PIECES: usize = 600;
/// How many paragraphs that are not the sequel may come before it.
const MOST_STRANGERS: usize = 3;

const BIBLIOGRAPHIES: &[&str] = &["references", "bibliography", "literature", "literaturecited", "workscited"];
const INDEXES: &[&str] = &["contents", "tableofcontents", "index", "listoffigures", "listoftables"];

pub struct Paragraph<'a> {
    pub kind: Kind,
    /// Text and displays.
    pub pieces: Vec<Piece<'a>>,
}

/// What interrupts a paragraph comes after it.
pub fn paragraphs(mut pieces: Vec<Piece>) -> Vec<Paragraph> {
    mark_lists(&mut pieces);
    let mut pieces = Vec::from_iter(pieces.into_iter().map(Some));
    let mut paragraphs = Vec::new();
    for start in 0..pieces.len() {
        let Some(first) = pieces[start].take() else { continue };
        let (mut paragraph, mut at) = (Paragraph { kind: first.kind, pieces: vec![first] }, start);
        while let Some(skipped) = sequel(&paragraph, &pieces[at + 1..]) {
            at += 1 + skipped;
            paragraph.pieces.extend(pieces[at].take());
        }
        paragraphs.push(paragraph);
    }
    paragraphs
}

/// After its title, a bibliography lasts to the next heading, and an index for as long as its lines end in numbers.
fn mark_lists(pieces: &mut [Piece]) {
    let (mut list, mut has_begun) = (None::<(Kind, f32)>, false);
    for piece in pieces {
        let first = piece.first();
        let signs = first.letters.iter().map(|letter| letter.sign).filter(|sign| sign.is_alphabetic());
        let title = if first.words <= 3 && piece.lines.len() == 1 { String::from_iter(signs) } else { String::new() };
        let is_titled =
            |titles: &[&str]| title.starts_with(char::is_uppercase) && titles.contains(&&*title.to_lowercase());
        let is_heading = matches!(piece.kind, Kind::Heading(_));
        let numbered = piece.lines.iter().filter(|line| line.last_sign().is_ascii_digit()).count();
        match list {
            Some((Kind::Links, _)) if 2 * numbered >= piece.lines.len() => piece.kind = Kind::Links,
            _ if is_titled(BIBLIOGRAPHIES) && first.last_sign().is_alphabetic() => {
                piece.kind = if is_heading { piece.kind } else { Kind::Heading(3) };
                (list, has_begun) = (Some((Kind::Bibliography, first.size)), false);
            }
            // Physicists give theirs no title.
            None if is_entry(first) && piece.kind == Kind::Text => piece.kind = Kind::Bibliography,
            _ if is_heading && is_titled(INDEXES) => list = Some((Kind::Links, first.size)),
            Some((Kind::Links, _)) if piece.kind == Kind::Text && piece.last().ends_sentence() => list = None,
            Some((Kind::Bibliography, size)) if is_heading && first.size > 0.8 * size => list = None,
            // A book on programming has sections of that name too.
            Some((Kind::Bibliography, _)) if !is_heading && piece.kind != Kind::Caption => {
                has_begun |= first.letters[0].sign == '[' || piece.lines.iter().any(|line| has_year(&line.text()));
                piece.kind = if has_begun { Kind::Bibliography } else { piece.kind };
            }
            _ => {}
        }
    }
}

/// "[3] E. Noether" is one, and "[3] shows" is not.
fn is_entry(line: &Line) -> bool {
    let name = line.letters.get(line.first_word().len());
    line.letters[0].sign == '[' && line.is_item() && name.is_some_and(|letter| letter.sign.is_uppercase())
}

fn has_year(text: &str) -> bool {
    text.split(|sign: char| !sign.is_ascii_digit()).any(|number| matches!(number.parse(), Ok(1600..2100)))
}

/// The index of the piece that goes on with a paragraph.
fn sequel(paragraph: &Paragraph, rest: &[Option<Piece>]) -> Option<usize> {
    let last = paragraph.pieces.last().filter(|_| matches!(paragraph.kind, Kind::Text | Kind::Note))?;
    let (end, size) = (last.last(), paragraph.pieces[0].first().size);
    let rest = rest.iter().take(MOST_PIECES).enumerate().filter_map(|(index, piece)| Some((index, piece.as_ref()?)));
    let mut rest = rest.take_while(|(_, piece)| piece.first().page <= end.page + MOST_PAGES);
    let (index, next) = rest.clone().next()?;
    if is_just_below(end, next.first()) && !matches!(next.kind, Kind::Note | Kind::Caption) {
        let is_close =
            last.kind == Kind::Display || last.is_open || next.first().baseline - end.baseline < 1.7 * end.size;
        if next.kind == Kind::Display || !end.ends_sentence() && is_close && is_rest_of_sentence(next, last) {
            return Some(index);
        } else if is_alike(size, next.first().size) && next.kind != Kind::Cells {
            return None;
        }
    }
    if end.ends_sentence() {
        // The stop may be that of an abbreviation or an address.
        let section = rest.clone().take_while(|(_, piece)| !matches!(piece.kind, Kind::Heading(_)));
        let mut in_size = section.filter(|(_, piece)| is_alike(size, piece.first().size));
        let is_sequel =
            |next: &Piece| next.is_prose() && next.first().starts_in_lower_case() && !next.first().shares_column(end);
        if let Some((index, _)) = in_size.next().filter(|(_, next)| last.is_open && is_sequel(next)) {
            return Some(index);
        }
    }
    if end.ends_sentence() && end.last_sign() != ':' {
        return None;
    }

    // Footnotes and figures are mostly in another size, and only a caption vouches for what is not.
    let is_cut = !end.ends_sentence() && (last.is_open || last.kind == Kind::Display);
    let (mut strangers, mut has_caption) = (0, false);
    while let Some((index, next)) = rest.next() {
        let (first, is_in_size) = (next.first(), is_alike(size, next.first().size));
        let is_elsewhere = has_caption || !first.shares_column(end);
        let ahead = rest
            .clone()
            .map(|(_, piece)| piece)
            .take_while(|piece| !piece.is_prose() || !is_alike(size, piece.first().size));
        let is_in_figure = || {
            ahead.clone().take_while(|piece| piece.first().page == first.page).any(|piece| piece.kind == Kind::Caption)
        };
        let is_narrow = first.right - first.left < 0.45 * (end.right - end.left) && !next.last().ends_sentence();
        match next.kind {
            Kind::Caption => has_caption = true,
            Kind::Bibliography if is_in_size => return None,
            Kind::Code if first.size > 0.85 * size && is_just_below(end, first) => return None,
            Kind::Heading(_) | Kind::Code if is_in_figure() => {}
            Kind::Heading(_) => return None,
            _ if !is_in_size => {}
            Kind::Text if !is_cut || strangers > MOST_STRANGERS => return None,
            Kind::Code if !has_caption => return None,
            Kind::Display if is_elsewhere && !has_caption && strangers == 0 && !is_in_figure() => return Some(index),
            Kind::Text if next.is_prose() && !(is_narrow && is_in_figure()) => {
                let is_plain = !first.is_item() && !first.letters[0].style.is_bold && last.kind != Kind::Display;
                // A notice at the foot of a first page, or a table's cell, may come before the sequel.
                let is_aside = !next.is_open && strangers < MOST_STRANGERS && (first.page == end.page || has_caption);
                if is_cut && is_rest_of_sentence(next, last) {
                    return Some(index);
                } else if is_cut && is_aside && is_continued(rest.clone().map(|(_, piece)| piece), size) {
                    strangers += 1;
                } else {
                    return Some(index).filter(|_| is_cut && is_plain && is_elsewhere && strangers == 0);
                }
            }
            Kind::Text | Kind::Cells
                if is_cut && is_rest_of_sentence(next, last) && !has_caption && !is_in_figure() =>
            {
                return Some(index);
            }
            Kind::Text if !has_caption && !is_in_figure() => strangers += 1,
            _ => {}
        }
    }
    None
}

/// Whether the rest of a sentence comes soon, and before any other paragraph that it could be the rest of.
fn is_continued<'a>(rest: impl Iterator<Item = &'a Piece<'a>>, size: f32) -> bool {
    let mut prose = rest.filter(|piece| piece.is_prose() && is_alike(size, piece.first().size)).take(MOST_STRANGERS);
    let found = prose.find(|piece| piece.first().starts_in_lower_case() || !piece.last().ends_sentence());
    found.is_some_and(|piece| piece.first().starts_in_lower_case())
}

/// A sentence's last words may look like a label.
fn is_rest_of_sentence(next: &Piece, last: &Piece) -> bool {
    let first = next.first();
    let is_short = next.kind == Kind::Cells && next.lines.len() == 1 && first.words < 3 && last.kind == Kind::Display;
    let goes_on = first.starts_in_lower_case() || first.letters[0].is_math() && last.is_open && !first.is_item();
    (next.kind == Kind::Text || is_short) && goes_on
}

fn is_just_below(one: &Line, other: &Line) -> bool {
    one.shares_column(other) && (-2.0..4.5).contains(&((other.baseline - one.baseline) / one.size))
}
