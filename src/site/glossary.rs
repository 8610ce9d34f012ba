//! The glossary page, which can be read without its script.

use std::borrow::Cow;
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
    let symbols = symbols(pages);
    let to_symbols = (!symbols.is_empty()).then(|| "<a href=\"#symbols\">Symbols</a>".into());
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
{sections}{symbols}</main>
</body>
</html>
"#,
        language = encode_double_quoted_attribute(language),
        robots = if is_noindex { "\n<meta name=\"robots\" content=\"noindex\">" } else { "" },
        home = home.unwrap_or_default(),
        letters = Vec::from_iter(letters.chain(to_symbols)).join(" "),
        sections = if groups.is_empty() { "<p>No terms.</p>\n".into() } else { sections.collect::<String>() },
    )
}

/// By page, since a symbol's meaning holds for no other.
fn symbols(pages: &[Page]) -> String {
    let lists = String::from_iter(pages.iter().filter(|page| !page.notation.symbols.is_empty()).map(|page| {
        let mut shown = HashSet::new();
        let symbols = page.notation.symbols.iter().enumerate();
        let items = symbols.filter(|(_, own)| shown.insert((&own.name.text, &own.meaning.text))).map(|(index, own)| {
            let address = urls::relative(GLOSSARY, &format!("{}#{}", page.url, page.symbol_id(index)));
            format!("<dt><a href=\"{address}\">{}</a></dt><dd>{}</dd>\n", own.name.html, own.meaning.html)
        });
        format!("<details>\n<summary>{}</summary>\n<dl>\n{}</dl>\n</details>\n", title(page), String::from_iter(items))
    }));
    if lists.is_empty() {
        lists
    } else {
        format!("<section class=\"symbols\">\n<h2 id=\"symbols\">Symbols</h2>\n{lists}</section>\n")
    }
}

fn initial(term: &Term) -> String {
    match words::slug(&term.name.text).chars().next() {
        Some(letter) if letter.is_alphabetic() => letter.to_uppercase().collect(),
        _ => "0–9".into(),
    }
}

/// Its meanings, the best first, and then links to its other definitions.
fn entry(term: &Term, addresses: &Addresses, pages: &[Page]) -> String {
    let aliases: Vec<_> = term.other_names().into_iter().map(encode_text).collect();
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
    format!("<a href=\"{}\">{}</a>", urls::relative(GLOSSARY, url), title(page))
}

fn title(page: &Page) -> Cow<'_, str> {
    page.title_html.as_deref().map_or_else(|| encode_text(&page.title), Into::into)
}
