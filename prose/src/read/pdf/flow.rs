//! Whole paragraphs, which go on past a display, a footnote or a figure, and in the next column.

use super::line::{Line, is_alike};
use super::pieces::{Kind, Piece};

/// How far a paragraph's sequel may lie: figures can fill a page or two, with many labels.
const MOST_PAGES: usize = 3;
const MOST_PIECES: usize = 600;
/// How many pieces of text that are not the sequel may come before it, such as a table's.
const MOST_STRANGERS: usize = 8;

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
    if end.ends_sentence() && end.last_sign() != ':' {
        return None;
    }

    // Footnotes and figures are mostly in another size, and only a caption vouches for what is not.
    let (mut strangers, mut has_caption) = (0, false);
    while let Some((index, next)) = rest.next().filter(|_| strangers <= MOST_STRANGERS) {
        let is_elsewhere = has_caption || !next.first().shares_column(end);
        let is_within_reach = is_alike(size, next.first().size) && (has_caption || strangers < 2);
        if next.kind == Kind::Display && is_within_reach && is_elsewhere && strangers == 0 {
            let mut later = rest.clone().map(|(_, piece)| piece.kind).take_while(|&kind| kind != Kind::Text);
            if !later.any(|kind| kind == Kind::Caption) {
                return Some(index);
            }
        }
        let is_cut = !end.ends_sentence() && (last.is_open || last.kind == Kind::Display && strangers == 0);
        let is_plain = next.kind == Kind::Text && !next.has_opening && !next.first().letters[0].style.is_bold;
        let may_follow = is_plain && is_elsewhere && last.kind != Kind::Display && strangers == 0;
        if is_cut && is_within_reach && (may_follow || is_rest_of_sentence(next, last)) {
            return Some(index);
        }
        has_caption |= next.kind == Kind::Caption;
        strangers += match next.kind {
            Kind::Heading(_) | Kind::Bibliography => 2,
            Kind::Code if next.first().size > 0.85 * size && is_just_below(end, next.first()) => 2,
            Kind::Text if is_alike(size, next.first().size) => 1,
            _ => 0,
        };
    }
    None
}

/// A sentence's last words may look like a label.
fn is_rest_of_sentence(next: &Piece, last: &Piece) -> bool {
    let first = next.first();
    let is_text = next.kind == Kind::Text
        || next.kind == Kind::Cells && next.lines.len() == 1 && first.words < 3 && last.kind == Kind::Display;
    is_text && (first.starts_in_lower_case() || first.letters[0].is_math() && last.is_open && !next.has_opening)
}

fn is_just_below(one: &Line, other: &Line) -> bool {
    one.shares_column(other) && (-2.0..4.5).contains(&((other.baseline - one.baseline) / one.size))
}
