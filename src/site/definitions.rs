//! A page's definitions, with what only the site knows: the configuration, and where images are.

use std::ops::Range;

use definienda_prose::glossary::{Excerpt, Image};
use definienda_prose::machine_text::MachineText;
use definienda_prose::read::html::PageText;
use definienda_prose::tagging::Findings;
use definienda_prose::terms as words;
use html_escape::encode_double_quoted_attribute;

use super::config::{Config, Source};
use super::own_files::GLOSSARY;
use super::page::{ADDRESS_LIMIT, Page};
use super::{copies, urls};

pub fn survey(mut page: Page, prose: &PageText, found: &[Findings], min_score: f32, config: &Config) -> Page {
    page.notation = prose.notation(found, min_score, &config.typesetter);
    let added = Vec::from_iter(added(&page, prose, config));
    page.definitions = prose.definitions(found, &added, &config.typesetter);
    page.definitions.iter_mut().for_each(|definition| add_image(&mut definition.excerpt, &page.entry.name));
    page.teasers = copies::teasers(prose, &page.definitions);
    page
}

/// Only one of the site's own, as a card must not call on another host.
pub fn add_image(excerpt: &mut Excerpt, page: &str) {
    let Some(Image { address, description }) = excerpt.image.take() else { return };
    let address = address.trim();
    if address.contains(':') || address.starts_with("//") || address.len().max(description.len()) > ADDRESS_LIMIT {
        return;
    }
    let path = urls::encode(urls::targets(page, address)[0].trim_start_matches('/'));
    let source = if address.starts_with('/') { format!("/{path}") } else { urls::relative(GLOSSARY, &path) };
    let fragment = &mut excerpt.fragment;
    fragment.html += &format!(" <img src=\"{source}\" alt=\"{}\">", encode_double_quoted_attribute(&description));
    description.split_whitespace().for_each(|word| fragment.text.extend([" ", word]));
}

/// The first occurrence of each term that the configuration places on this page, as a passage and a range of it.
fn added(page: &Page, prose: &PageText, config: &Config) -> impl Iterator<Item = (usize, Range<usize>)> {
    config.add.iter().filter_map(move |addition| {
        let Source::Page { route, id } = &addition.source else { return None };
        let from = match id {
            _ if route != page.route() => return None,
            Some(id) => prose.tree.first(|node| node.attribute("id").is_some_and(|found| found == *id))?,
            None => 0,
        };
        let length = addition.name.key.split(' ').count();
        let passages = prose.passages.iter().enumerate();
        passages.filter(|(_, passage)| !passage.is_heading && passage.nodes().end > from).find_map(|(at, passage)| {
            let words = words::split(&passage.text, &passage.insets);
            let phrases = words.windows(length).filter(|phrase| {
                let keys: Vec<&str> = phrase.iter().map(|word| word.key.as_str()).collect();
                addition.name.matches(&keys.join(" "))
            });
            let machine_text = MachineText::of(passage);
            let mut ranges = phrases.map(|phrase| phrase[0].range.start..phrase[length - 1].range.end);
            Some((at, ranges.find(|range| !machine_text.is_cut_by(range))?))
        })
    })
}
