//! The cells of grid tables and simple tables.

use std::mem;

/// `+---+---+`, or `=====  =====`.
pub fn is_border(line: &str) -> bool {
    let is_grid = (line.starts_with("+-") || line.starts_with("+=")) && line.ends_with('+');
    line.chars().all(|sign| "+-= ".contains(sign)) && (is_grid || line.starts_with("==") && line.contains(" ="))
}

/// The lines of each cell below a top border, and how many lines the table takes of those given.
pub fn cells<'a>(top: &str, lines: impl Iterator<Item = &'a str>) -> (Vec<Vec<&'a str>>, usize) {
    let (mut cells, mut row, mut length) = (Vec::new(), Vec::<Vec<&str>>::new(), 0);
    for line in lines.take_while(|line| !line.is_empty()) {
        length += 1;
        if line.chars().all(|sign| "+-= ".contains(sign)) {
            cells.extend(mem::take(&mut row));
        } else if top.starts_with('+') {
            for (column, part) in grid_parts(line).enumerate() {
                row.resize_with(row.len().max(column + 1), Vec::new);
                row[column].push(part.trim());
            }
        } else {
            cells.extend(line.split("  ").map(|cell| vec![cell.trim()]));
        }
    }
    cells.extend(row);
    (cells, length)
}

/// A bar in a literal parts no cells.
fn grid_parts(line: &str) -> impl Iterator<Item = &str> {
    let is_balanced = line.matches("``").count().is_multiple_of(2);
    let (mut is_in_literal, mut last) = (false, ' ');
    line.split(move |sign| {
        is_in_literal ^= is_balanced && mem::replace(&mut last, sign) == '`' && sign == '`';
        sign == '|' && !is_in_literal
    })
}
