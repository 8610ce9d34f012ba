//! A page's columns, and the order of their lines.
//!
//! Most programs draw text in the order in which it is read. That order stands unless the page contradicts it.

use super::line::{Line, WIDE_GAP, is_alike};

/// With more fragments than this, a page is a map or a plot, and comparing each pair would take long.
const MOST_FRAGMENTS: usize = 1500;
const MOST_CUTS: usize = 3;
/// So many lines must stand side by side to make two columns.
const LEAST_ROWS: usize = 4;
/// A line is only too long if it sticks out no further than this into the next column, or runs into its text.
const OVERHANG: f32 = 2.5;

pub fn in_reading_order(fragments: Vec<Line>) -> Vec<Line> {
    let mut columns = Vec::new();
    split(fragments, MOST_CUTS, &mut columns);
    let columns = columns.into_iter().enumerate();
    columns
        .flat_map(|(column, own)| from_top(joined(own)).into_iter().map(move |line| Line { column, ..line }))
        .collect()
}

/// What spans a gutter parts the page into bands, each of which is read from left to right.
fn split(mut fragments: Vec<Line>, cuts: usize, columns: &mut Vec<Vec<Line>>) {
    let Some(gutter) = (cuts > 0).then(|| gutter(&fragments)).flatten() else { return columns.push(fragments) };
    let second =
        fragments.iter().filter(|line| line.is_wordy() && (gutter..gutter + 3.0 * line.size).contains(&line.left));
    let second = Vec::from_iter(second.map(|line| line.baseline).take(MOST_FRAGMENTS));
    let spans = |line: &Line| {
        let (left, right) = ((gutter - line.left) / line.size, (line.right - gutter) / line.size);
        let runs_into_text = || right > 3.0 && second.iter().any(|own| (own - line.baseline).abs() < 0.6 * line.size);
        left > 0.0 && right > 0.0 && (right > OVERHANG || left < 2.0 * OVERHANG) && !runs_into_text()
    };
    fragments.sort_by(|one, other| one.baseline.total_cmp(&other.baseline));
    let rows = fragments.chunk_by(|one, next| next.baseline - one.baseline < 0.3 * one.size.min(next.size));
    let rows = Vec::from_iter(rows.map(|row| (row.iter().any(spans), row.len())));
    let mut fragments = fragments.into_iter();
    for band in rows.chunk_by(|one, next| one.0 == next.0) {
        let own = fragments.by_ref().take(band.iter().map(|&(_, count)| count).sum());
        if band[0].0 {
            columns.push(own.collect());
        } else {
            let (left, right) = own.partition(|line| line.left < gutter);
            [left, right].into_iter().for_each(|side| split(side, cuts - 1, columns));
        }
    }
}

/// Just left of where the most lines of text begin that have another line of text beside them.
fn gutter(fragments: &[Line]) -> Option<f32> {
    let wordy = Vec::from_iter(fragments.iter().filter(|line| line.words >= 3).take(MOST_FRAGMENTS));
    let has_neighbour = |line: &Line| {
        wordy.iter().any(|other| other.right < line.left && (other.baseline - line.baseline).abs() < line.size)
    };
    let mut starts = Vec::from_iter(wordy.iter().filter(|line| has_neighbour(line)));
    starts.sort_by(|one, other| one.left.total_cmp(&other.left));
    let aligned = starts.chunk_by(|one, next| next.left - one.left < 0.15 * one.size);
    let candidates = aligned.filter(|lines| lines.len() >= LEAST_ROWS).filter_map(|lines| {
        let (top, bottom) = lines
            .iter()
            .fold((f32::MAX, f32::MIN), |(top, bottom), line| (top.min(line.baseline), bottom.max(line.baseline)));
        let beside = || fragments.iter().filter(|line| (top..=bottom).contains(&line.baseline));
        // The lines that are aligned may be the indented ones.
        let hanging = beside().filter(|line| line.is_wordy() && line.left > lines[0].left - 3.0 * line.size);
        let gutter = hanging.map(|line| line.left).fold(lines[0].left, f32::min) - 0.45 * lines[0].size;
        let crossing = beside().filter(|line| line.left < gutter && gutter < line.right).count();
        (2 * crossing < lines.len()).then_some((lines.len(), gutter))
    });
    candidates.max_by_key(|&(rows, _)| rows).map(|(_, gutter)| gutter)
}

/// Fragments on one baseline are one line if they are close, or were drawn one after the other as a table's cells are.
fn joined(mut fragments: Vec<Line>) -> Vec<Line> {
    fragments.sort_by(|one, other| one.baseline.total_cmp(&other.baseline));
    let mut lines = Vec::<Line>::new();
    for row in fragments.chunk_by_mut(|one, next| next.baseline - one.baseline < 0.3 * one.size.min(next.size)) {
        row.sort_by(|one, other| one.left.total_cmp(&other.left));
        let first = lines.len();
        for (index, fragment) in row.iter().enumerate() {
            let before = &row[index.saturating_sub(1)];
            match lines[first..].last_mut() {
                Some(_) if is_copy(before, fragment) => {}
                Some(line) if is_one_line(before, fragment) => {
                    line.order = line.order.min(fragment.order);
                    fragment.letters.iter().for_each(|&letter| line.push(letter));
                }
                _ => lines.push(fragment.clone()),
            }
        }
    }
    lines.iter_mut().for_each(Line::measure);
    lines.sort_by_key(|line| line.order);
    lines
}

/// As a shadow is, or text that is drawn twice to look bold.
fn is_copy(one: &Line, other: &Line) -> bool {
    other.left - one.left < 0.2 * one.size && one.text() == other.text()
}

fn is_one_line(left: &Line, right: &Line) -> bool {
    let gap = (right.left - left.right) / left.size.max(right.size);
    // TeX draws a note in the margin just after the line that it stands beside.
    let is_in_margin = !is_alike(left.size, right.size) && left.words > 0 && right.words > 0;
    gap > -1.0 && (gap < WIDE_GAP || (1..=3).contains(&right.order.saturating_sub(left.order)) && !is_in_margin)
}

/// In the order of their drawing, but that none comes before a line above it.
fn from_top(lines: Vec<Line>) -> Vec<Line> {
    if lines.len() > MOST_FRAGMENTS {
        return lines;
    }
    // The parts of a formula are drawn as they are read.
    let is_above = |one: &Line, other: &Line| {
        let least = if one.words < 2 && other.words < 2 { 3.0 } else { 0.7 };
        other.baseline - one.baseline > least * one.size && one.overlaps(other)
    };
    let mut above = Vec::from_iter(lines.iter().map(|line| Some(lines.iter().filter(|it| is_above(it, line)).count())));
    let mut ordered = Vec::with_capacity(lines.len());
    while let Some(next) = above.iter().position(|&count| count == Some(0)) {
        above[next] = None;
        let below = above.iter_mut().zip(&lines).filter(|(_, line)| is_above(&lines[next], line));
        below.filter_map(|(count, _)| count.as_mut()).for_each(|count| *count -= 1);
        ordered.push(lines[next].clone());
    }
    ordered
}
