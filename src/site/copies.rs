//! Definitions that only repeat another page's, as those on a tag page or in a one-page version do.

use std::collections::{HashMap, HashSet};

use definienda_prose::glossary::Definition;
use definienda_prose::read::html::{PageText, Role};
use definienda_prose::slices::bare_words;

use super::page::{ADDRESS_LIMIT, Page};
use super::urls::Routes;

/// A shorter text may be the same by chance.
const FEWEST_WORDS: usize = 4;

/// For each definition under a heading that links to another page, as a teaser's does: its index, and that link.
pub fn teasers(prose: &PageText, definitions: &[Definition]) -> Vec<(usize, String)> {
    let tree = &prose.tree;
    let links = prose.passages.iter().filter(|passage| passage.is_heading).filter_map(|heading| {
        let mut nodes =
            heading.nodes_in(&heading.whole()).filter(|&id| tree[id].is_text()).flat_map(|id| tree.lineage(id));
        let address = tree[nodes.find(|&id| tree[id].is(Role::Link))?].attribute("href")?;
        (!address.starts_with('#') && address.len() <= ADDRESS_LIMIT).then_some((heading.section, address))
    });
    let links = HashMap::<_, _>::from_iter(links);
    let link = |definition: &Definition| Some(links.get(&prose.passages[definition.passage].section)?.to_string());
    definitions.iter().enumerate().filter_map(|(index, definition)| Some((index, link(definition)?))).collect()
}

pub fn mark(pages: &mut [Page]) {
    for find in [referring, repeated] {
        for (page, index) in find(pages) {
            pages[page].definitions[index].is_copy = true;
        }
    }
}

fn definitions(pages: &[Page]) -> impl Iterator<Item = ((usize, usize), &Definition)> {
    let indexed = pages.iter().enumerate();
    indexed.flat_map(|(at, page)| page.definitions.iter().enumerate().map(move |(index, found)| ((at, index), found)))
}

/// Those whose heading or canonical link names a page that defines the term itself.
fn referring(pages: &[Page]) -> Vec<(usize, usize)> {
    let (routes, mut sources) = (Routes::new(pages), HashMap::new());
    for (at, page) in pages.iter().enumerate() {
        let other = |address: &str| {
            routes.find(page, address).filter(|&other| other != at && pages[other].edition == page.edition)
        };
        if let Some(canonical) = page.canonical.as_deref().and_then(other) {
            sources.extend((0..page.definitions.len()).map(|index| ((at, index), canonical)));
        }
        sources.extend(page.teasers.iter().filter_map(|(index, address)| Some(((at, *index), other(address)?))));
    }
    let originals = definitions(pages).filter(|(place, _)| !sources.contains_key(place));
    let originals = HashSet::<_>::from_iter(originals.map(|((page, _), definition)| (page, &definition.key)));
    let is_copy =
        |(page, index): (usize, usize), source| originals.contains(&(source, &pages[page].definitions[index].key));
    sources.iter().filter(|&(&place, &source)| is_copy(place, source)).map(|(&place, _)| place).collect()
}

/// Those that a likelier original has word for word.
fn repeated(pages: &[Page]) -> Vec<(usize, usize)> {
    let mut twins = HashMap::<_, Vec<_>>::new();
    for (place, Definition { key, excerpt, is_copy, long_key, .. }) in definitions(pages) {
        if !is_copy && long_key.is_none() && bare_words(&excerpt.fragment.text).count() >= FEWEST_WORDS {
            twins.entry((pages[place.0].edition, key, &excerpt.fragment.text)).or_default().push(place);
        }
    }
    twins.retain(|_, places| places.iter().any(|place| place.0 != places[0].0));
    let (mut repeats, mut chain_lengths) = (vec![0; pages.len()], vec![0; pages.len()]);
    twins.values().flatten().for_each(|&(page, _)| repeats[page] += 1);
    pages.iter().for_each(|page| chain_lengths[page.chain] += 1);

    // An original is a whole page, and has its place among the chapters. A page that gathers others repeats more.
    let doubt = |&(at, index): &(usize, usize)| {
        let (page, definition) = (&pages[at], &pages[at].definitions[index]);
        let is_loose = chain_lengths[page.chain] == 1;
        let gathers = is_loose.then_some((repeats[at], definition.passage));
        (!definition.evidence.origin.is_authored(), page.title == page.entry.name, page.route().is_empty(), gathers, at)
    };
    let copies = |places: Vec<(usize, usize)>| {
        let original = places.iter().copied().min_by_key(doubt).map(|(page, _)| page);
        places.into_iter().filter(move |&(page, _)| Some(page) != original)
    };
    twins.into_values().flat_map(copies).collect()
}
