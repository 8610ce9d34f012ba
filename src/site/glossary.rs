//! The glossary page, which can be read without its script.

use std::collections::HashSet;

use definienda_prose::glossary::Term;
use definienda_prose::terms as words;
use html_escape::{encode_double_quoted_attribute, encode_text};

use super::own_files::GLOSSARY;
use super::page::Page;
use super::terms::{Addresses, Terms};
use super::urls;

const GENERATOR: &str = r#"<meta name="generator" content="definienda">"#;

pub fn html(pages: &[Page], terms: &Terms, language: &str, is_noindex: bool) -> String {
    let list = Vec::from_iter(terms.glossary.terms.iter().zip(&terms.list));
    let groups = Vec::from_iter(list.chunk_by(|(a, _), (b, _)| initial(a) == initial(b)));
    let letters = groups.iter().map(|group| format!("<a href=\"#letter-{0}\">{0}</a>", initial(group[0].0)));
    let sections = groups.iter().map(|group| {
        let entries: String = group.iter().map(|(term, addresses)| entry(term, addresses, pages)).collect();
        format!("<section>\n<h2 id=\"letter-{0}\">{0}</h2>\n<dl>\n{entries}</dl>\n</section>\n", initial(group[0].0))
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
<script src="glossary.js"></script>
</head>
<body>
<main>
{home}<h1>Glossary</h1>
<div id="definienda-bar">
<div role="search"><input type="search" aria-label="Search" placeholder="Search"> <span role="status"></span></div>
<nav aria-label="Letters">{letters}</nav>
</div>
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

/// Its meanings, the best first, and then links to its other definitions.
fn entry(term: &Term, addresses: &Addresses, pages: &[Page]) -> String {
    let aliases: Vec<_> = term.aliases.iter().map(|alias| encode_text(alias)).collect();
    let aliases = if aliases.is_empty() { String::new() } else { format!(" <small>{}</small>", aliases.join(", ")) };
    let source = |index: usize| Some(link(&addresses.urls[index], &pages[term.definitions[index].page?]));
    let order = [term.best].into_iter().chain((0..term.definitions.len()).filter(|&index| index != term.best));
    let (meanings, others): (Vec<_>, Vec<_>) = order.partition(|&index| term.definitions[index].is_meaning);
    // Editions repeat each other.
    let mut shown = HashSet::new();
    let meanings = meanings.into_iter().filter(|&index| shown.insert(&term.definitions[index].excerpt.text));
    let mut definitions = String::from_iter(meanings.map(|index| {
        let source = source(index).map(|link| format!("<p class=\"source\">{link}</p>"));
        format!("<dd><div>{}</div>{}</dd>\n", term.definitions[index].excerpt.html, source.unwrap_or_default())
    }));
    if !others.is_empty() {
        let links = Vec::from_iter(others.into_iter().filter_map(source)).join(", ");
        definitions += &format!("<dd><p class=\"source\">Also in {links}</p></dd>\n");
    }
    format!("<dt id=\"{}\">{}{aliases}</dt>\n{definitions}", addresses.id, term.name.html)
}

fn link(url: &str, page: &Page) -> String {
    let title = page.title_html.as_deref().map_or_else(|| encode_text(&page.title), Into::into);
    format!("<a href=\"{}\">{title}</a>", urls::relative(GLOSSARY, url))
}
