//! Running heads and feet, and the numbers of pages and lines, which are no part of the text.

use std::collections::BTreeMap;
use std::ptr;

use super::line::Line;

/// How many lines deep they may lie in a page.
const DEPTH: usize = 3;
/// Left and right pages may differ, and a chapter's first page has no head.
const REACH: usize = 4;
const MOST_WORDS: usize = 12;
const MOST_EDGES: usize = 60;
const LEAST_LINE_NUMBERS: usize = 6;

/// The lines at the top or the bottom of a page that white space sets apart from the rest.
struct Edge<'a> {
    line: &'a Line,
    /// Its letters, without its numbers.
    key: String,
    /// A page's number may also stand close to a notice.
    is_apart: bool,
    /// Whether no other row is close to it.
    is_one_row: bool,
}

/// The other lines of the pages that are wanted, in order.
pub fn without(pages: &BTreeMap<usize, Vec<Line>>, is_wanted: impl Fn(usize) -> bool) -> Vec<&Line> {
    let is_near = |number: usize| (number.saturating_sub(REACH)..=number + REACH).any(&is_wanted);
    let near = pages.iter().filter(|&(&number, _)| is_near(number));
    let edges = BTreeMap::from_iter(near.map(|(&number, lines)| (number, edges(lines))));
    let mut kept = Vec::new();
    for (&number, lines) in pages.iter().filter(|&(&number, _)| is_wanted(number)) {
        let near =
            edges.range(number.saturating_sub(REACH)..=number + REACH).map(|(own, edges)| (&*pages[own], &**edges));
        let near = Nearby(near.collect());
        let dropped = Vec::from_iter(edges[&number].iter().filter(|edge| near.is_furniture(edge)));
        kept.extend(lines.iter().filter(|line| !dropped.iter().any(|edge| ptr::eq(edge.line, *line))));
    }
    kept
}

/// The lines and the edges of a page and of those around it.
struct Nearby<'a>(Vec<(&'a [Line], &'a [Edge<'a>])>);

impl Nearby<'_> {
    fn is_furniture(&self, edge: &Edge) -> bool {
        let Edge { line, is_apart, .. } = *edge;
        let mut level = self.others(line).filter(|other| is_level(line, other.line));
        if !is_apart {
            return level.any(|other| is_numbered_alike(line, other.line));
        }
        let is_headed = || ends_apart(line) && self.others(line).any(|other| is_numbered_alike(line, other.line));
        // A head that names a short section is on one page only, but where the others are.
        let may_be_head = edge.is_one_row && line.words <= MOST_WORDS && !line.ends_sentence();
        let is_usual = |other: &Edge| {
            other.key == edge.key || is_numbered_alike(line, other.line) || may_be_head && self.is_repeated(other)
        };
        is_page_number(line) || is_headed() || !is_text(line) && level.any(is_usual) && self.is_in_margin(line)
    }

    /// The edges of the other pages that stand apart.
    fn others(&self, line: &Line) -> impl Iterator<Item = &Edge<'_>> {
        self.0.iter().flat_map(|(_, edges)| *edges).filter(move |other| other.is_apart && other.line.page != line.page)
    }

    fn is_repeated(&self, edge: &Edge) -> bool {
        !edge.key.is_empty()
            && self.others(edge.line).any(|other| other.key == edge.key && is_level(edge.line, other.line))
    }

    /// Two pages may start with the same heading, but then others start with text. A first page has its own design.
    fn is_in_margin(&self, line: &Line) -> bool {
        let has_text_there = |(lines, edges): &&(&[Line], &[Edge])| {
            let is_edge = |own: &Line| edges.iter().any(|edge| ptr::eq(edge.line, own));
            lines.iter().any(|own| is_level(line, own) && !is_edge(own))
        };
        self.0.iter().filter(has_text_there).count() < 2
    }
}

fn is_level(one: &Line, other: &Line) -> bool {
    (one.baseline - other.baseline).abs() < 0.3 * one.size
}

/// Whether its first or last word is far from the rest, as a page's number is from its head.
fn ends_apart(line: &Line) -> bool {
    let cells = || line.letters.chunk_by(|one, next| next.left - one.right < 2.0 * line.size);
    [cells().next(), cells().next_back()]
        .into_iter()
        .flatten()
        .any(|cell| cell.iter().all(|letter| letter.sign.is_ascii_digit()))
}

fn edges(lines: &[Line]) -> Vec<Edge<'_>> {
    let mut sorted = Vec::from_iter(lines);
    sorted.sort_by(|one, other| one.baseline.total_cmp(&other.baseline));
    let is_close = |one: &&Line, next: &&Line| next.baseline - one.baseline < 1.55 * one.size.min(next.size);
    let groups = Vec::from_iter(sorted.chunk_by(is_close));
    let count = groups.len();
    let is_shallow = |group: &[&Line]| {
        let (first, last) = (group[0], group[group.len() - 1]);
        last.baseline - first.baseline < DEPTH as f32 * first.size && group.len() <= 3 * DEPTH
    };
    // The last group but one counts only above a page's number.
    let is_outermost = |index: usize| {
        index == 0
            || index + 1 == count
            || index + 2 == count && groups[index + 1].iter().all(|line| is_page_number(line))
    };
    let key = |line: &Line| line.letters.iter().map(|letter| letter.sign).filter(|sign| sign.is_alphabetic()).collect();
    let edges = groups.iter().enumerate().flat_map(|(index, group)| {
        let is_apart = is_shallow(group) && is_outermost(index);
        let lines = group.iter().filter(move |line| is_apart || index + 2 >= count && is_page_number(line));
        let is_one_row = is_level(group[0], group[group.len() - 1]);
        lines.map(move |line| Edge { line, key: key(line), is_apart, is_one_row })
    });
    edges.take(MOST_EDGES).collect()
}

/// Without the numbers that a manuscript has beside its lines.
pub fn without_line_numbers(mut fragments: Vec<Line>) -> Vec<Line> {
    let wordy = || fragments.iter().filter(|line| line.is_wordy());
    let (left, right) =
        wordy().fold((f32::MAX, f32::MIN), |(left, right), line| (left.min(line.left), right.max(line.right)));
    let number =
        |line: &Line| (line.right < left || line.left > right).then(|| line.text().parse::<u32>().ok()).flatten();
    let numbers = Vec::from_iter(fragments.iter().filter_map(number));
    let steps = numbers.windows(2).filter(|pair| [1, 5].contains(&pair[1].wrapping_sub(pair[0]))).count();
    if left < right && steps >= LEAST_LINE_NUMBERS {
        fragments.retain(|line| number(line).is_none());
    }
    fragments
}

/// The end of a sentence, a formula or code is text wherever it stands.
fn is_text(line: &Line) -> bool {
    let is_code = line.letters.iter().all(|letter| letter.style.is_monospace) && line.words < 4;
    is_code || line.starts_in_lower_case() && line.ends_sentence() || line.is_mathematical() && line.words == 0
}

fn is_page_number(line: &Line) -> bool {
    let text = line.text().to_lowercase();
    let is_number = |word: &str| {
        word.len() <= 5
            && (word.chars().all(|sign| sign.is_ascii_digit()) || word.chars().all(|sign| "ivxl".contains(sign)))
    };
    let words = Vec::from_iter(text.split([' ', '-', '–', '/']).filter(|word| !["", "page", "of"].contains(word)));
    (1..=2).contains(&words.len()) && words.into_iter().all(is_number) && !line.letters[0].is_math()
}

/// Whether each starts or ends with a number, and those differ as the pages do.
fn is_numbered_alike(one: &Line, other: &Line) -> bool {
    let offsets = |line: &Line| {
        let text = line.text();
        // The number of a footnote is raised.
        let first = text.split(' ').next().filter(|_| line.rise_of(&line.letters[0]) <= 0);
        let ends = [first, text.rsplit(' ').next()].into_iter().flatten();
        Vec::from_iter(ends.filter_map(|word| Some(i64::from(word.parse::<u16>().ok()?) - line.page as i64)))
    };
    let others = offsets(other);
    offsets(one).iter().any(|offset| others.contains(offset))
}
