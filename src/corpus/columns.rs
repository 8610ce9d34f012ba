//! The columns or fields that hold a row's text.

/// The name that a field `text` gets where the passage is made of others.
pub const DISPLACED_TEXT: &str = "original_text";

/// What is read as the text, where there is none by that name.
pub const TITLE_AND_ABSTRACT: [&str; 2] = ["title", "abstract"];

/// A column's name in one spelling.
pub fn key(name: &str) -> String {
    name.trim().to_lowercase().replace([' ', '-'], "_")
}

/// Several cells as one text.
pub fn join<'a>(cells: impl IntoIterator<Item = &'a str>) -> String {
    Vec::from_iter(cells.into_iter().filter(|cell| !cell.trim().is_empty())).join("\n\n")
}
