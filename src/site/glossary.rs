//! The glossary page, which needs no script.

use std::collections::HashSet;

use definienda_prose::terms as words;
use html_escape::{encode_double_quoted_attribute, encode_text};

use super::own_files::GLOSSARY;
use super::page::Page;
use super::terms::{Term, Terms};
use super::urls;

const GENERATOR: &str = r#"<meta name="generator" content="definienda">"#;

pub fn html(pages: &[Page], terms: &Terms, language: &str, is_noindex: bool) -> String {
    let groups: Vec<&[Term]> = terms.list.chunk_by(|a, b| initial(a) == initial(b)).collect();
    let letters = groups.iter().map(|group| format!("<a href=\"#letter-{0}\">{0}</a>", initial(&group[0])));
    let sections = groups.iter().map(|group| {
        let entries: String = group.iter().map(|term| entry(term, pages)).collect();
        format!("<section>\n<h2 id=\"letter-{0}\">{0}</h2>\n<dl>\n{entries}</dl>\n</section>\n", initial(&group[0]))
    });
    let home = pages.first().map(|page| format!("<p class=\"home\">{}</p>\n", link(&page.url, page)));
    format!(
        r#"<!doctype html>
<html lang="{language}">
<head>
<meta charset="utf-8">
{GENERATOR}{robots}
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Glossary</title>
<link rel="stylesheet" href="glossary.css">
</head>
<body>
<main>
{home}<h1>Glossary</h1>
<nav aria-label="Letters">{letters}</nav>
{sections}</main>
</body>
</html>
"#,
        language = encode_double_quoted_attribute(language),
        robots = if is_noindex { "\n<meta name=\"robots\" content=\"noindex\">" } else { "" },
        home = home.unwrap_or_default(),
        letters = letters.collect::<Vec<_>>().join(" "),
        sections = if groups.is_empty() { "<p>No terms.</p>\n".into() } else { sections.collect::<String>() },
    )
}

fn initial(term: &Term) -> String {
    match words::slug(&term.name.text).chars().next() {
        Some(letter) if letter.is_alphabetic() => letter.to_uppercase().collect(),
        _ => "0–9".into(),
    }
}

fn entry(term: &Term, pages: &[Page]) -> String {
    let aliases: Vec<_> = term.aliases.iter().map(|alias| encode_text(&alias.text)).collect();
    let aliases = if aliases.is_empty() { String::new() } else { format!(" <small>{}</small>", aliases.join(", ")) };
    // mdBook's home page repeats its first chapter.
    let mut shown = HashSet::new();
    let definitions = term.definitions.iter().filter(|placed| shown.insert(&placed.excerpt.text)).map(|placed| {
        let source =
            placed.on_page.map(|(page, _)| format!("<p class=\"source\">{}</p>", link(&placed.url, &pages[page])));
        format!("<dd><div>{}</div>{}</dd>\n", placed.excerpt.html, source.unwrap_or_default())
    });
    format!("<dt id=\"{}\">{}{aliases}</dt>\n{}", term.id, term.name.html, definitions.collect::<String>())
}

fn link(url: &str, page: &Page) -> String {
    format!("<a href=\"{}\">{}</a>", urls::relative(GLOSSARY, url), encode_text(&page.title))
}
