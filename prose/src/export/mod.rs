//! The glossary of one or more documents as a file: to read, to study from, or to typeset.

mod latex;
mod merge;

use html_escape::encode_text;

use crate::glossary::{Entry, Kind};
use crate::read::html::{Inset, Typesetter};
use crate::spreadsheet::as_text;
use merge::{Line, Merged};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Text,
    Markdown,
    Csv,
    Html,
    Latex,
}

/// A document's name, which may be empty, and its entries.
pub type Source = (String, Vec<Entry>);

/// Terms and abbreviations come once each and in alphabetical order. Symbols follow, by document and in its order.
pub fn write(sources: &[Source], format: Format) -> String {
    let (merged, typesetter) = (Merged::new(sources), Typesetter::default());
    match format {
        Format::Text => merged.lines().map(text).collect(),
        Format::Markdown => markdown(&merged),
        Format::Csv => csv(&merged),
        Format::Html => html(&merged, &typesetter),
        Format::Latex => latex::write(&merged, &typesetter),
    }
}

fn text(line: &Line) -> String {
    let cells = [&line.name(), line.entry.kind.name(), &line.meaning(), line.source];
    Vec::from_iter(cells.into_iter().filter(|cell| !cell.is_empty()).map(one_line)).join("\t") + "\n"
}

fn markdown(merged: &Merged) -> String {
    let escaped = |text: &str| {
        let words = |words: &str| {
            let escape =
                |sign: char| if r"\`*_[]<>&$|~{}#!".contains(sign) { format!(r"\{sign}") } else { sign.into() };
            String::from_iter(words.chars().map(escape))
        };
        // Where formulas are not known, what is in one would be read as a tag or a link.
        let formula = |formula: &Inset| {
            format!("${}$", formula.content.replace('<', "< ").replace("](", "] (").replace('`', "'"))
        };
        rewritten(&one_line(text), words, formula)
    };
    let sections = merged.sections().map(|(title, lines)| {
        let items = lines.iter().map(|line| format!("- **{}**: {}\n", escaped(&line.name()), escaped(&line.meaning())));
        format!("\n## {}\n\n{}", escaped(&title), String::from_iter(items))
    });
    format!("# Glossary\n{}", String::from_iter(sections))
}

/// Anki makes a card of the first two columns, and sets `\(…\)` as a formula. Without the first two rows it would guess
/// the separator from any colon or bar in the text, and take `a<b` for a tag. It skips other rows that start with `#`.
fn csv(merged: &Merged) -> String {
    let cell = |text: &str| {
        let text = rewritten(&one_line(text), str::to_owned, |formula| format!(r"\({}\)", formula.content));
        format!("\"{}\"", as_text(&text).replace('"', "\"\""))
    };
    let rows = merged
        .lines()
        .map(|line| [&line.name(), &line.meaning(), line.entry.kind.name(), line.source].map(cell).join(",") + "\r\n");
    let file = format!("#separator:Comma\r\n#html:false\r\n#term,meaning,kind,source\r\n{}", String::from_iter(rows));
    // Excel reads UTF-8 only after a byte order mark.
    if file.is_ascii() { file } else { format!("\u{feff}{file}") }
}

fn html(merged: &Merged, typesetter: &Typesetter) -> String {
    const HEAD: &str = "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n\
        <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n<title>Glossary</title>\n<style>\n\
        :root { color-scheme: light dark; font: 1rem/1.5 system-ui, sans-serif }\n\
        main { max-width: 45rem; margin: 2rem auto; padding: 0 1rem }\n\
        dt { margin-top: 0.8rem; font-weight: 600 }\n\
        dd { margin-left: 1.25rem; overflow: auto hidden }\n</style>\n<main>\n<h1>Glossary</h1>\n";
    let formula = |formula: &Inset| typesetter.text(&format!(r"\({}\)", formula.content)).html;
    let set = |text: String| rewritten(&one_line(&text), |words| encode_text(words).into(), formula);
    let sections = merged.sections().map(|(title, lines)| {
        let items =
            lines.iter().map(|line| format!("<dt>{}</dt>\n<dd>{}</dd>\n", set(line.name()), set(line.meaning())));
        format!("<h2>{}</h2>\n<dl>\n{}</dl>\n", encode_text(&title), String::from_iter(items))
    });
    format!("{HEAD}{}</main>\n</html>\n", String::from_iter(sections))
}

/// A text with its words and its formulas each written in their own way.
fn rewritten(text: &str, words: impl Fn(&str) -> String, formula: impl Fn(&Inset) -> String) -> String {
    // A dollar sign that opens no formula may be escaped.
    let words = |text: &str| words(&text.replace(r"\$", "$"));
    let (mut written, mut end) = (String::new(), 0);
    for inset in Inset::find(text) {
        written.extend([words(&text[end..inset.range.start]), formula(&inset)]);
        end = inset.range.end;
    }
    written + &words(&text[end..])
}

/// Also with nothing that a terminal would obey.
pub fn one_line(text: &str) -> String {
    let words = text.split(|sign: char| sign.is_whitespace() || sign.is_control());
    Vec::from_iter(words.filter(|word| !word.is_empty())).join(" ")
}

impl Kind {
    fn title(self) -> &'static str {
        match self {
            Self::Term => "Terms",
            Self::Abbreviation => "Abbreviations",
            Self::Symbol => "Symbols",
        }
    }
}
