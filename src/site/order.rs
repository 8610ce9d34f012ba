//! The order in which a site is read.

use definienda_prose::read::html::{NodeId, Role, Tree};
use definienda_prose::slices::bare_words;

use super::page::Page;
use super::urls::{self, Routes};

/// How many nodes of a link may hold its label.
const LABEL_NODES: usize = 12;

/// The address of a page's next link. Few generators use `rel` for it, but all call it "next" somewhere.
pub fn next_link(tree: &Tree) -> Option<String> {
    let leaves = |id: NodeId| tree[id].attribute("href").is_some_and(|address| !address.starts_with('#'));
    let links = || tree.elements().filter(|&(id, node)| (node.is(Role::Link) || node.is(Role::NextLink)) && leaves(id));
    let tests: [&dyn Fn(NodeId) -> bool; 3] =
        [&|id| tree[id].is(Role::NextLink), &|id| is_named_next(tree, id), &|id| is_labelled_next(tree, id)];
    let (link, _) = tests.iter().find_map(|is_next| links().find(|&(id, _)| is_next(id)))?;
    Some(tree[link].attribute("href")?.into())
}

fn is_named_next(tree: &Tree, link: NodeId) -> bool {
    let has_word = |id: NodeId, name| tree[id].attribute(name).is_some_and(|value| bare_words(&value).any(is_next));
    let is_only_link = |id: NodeId| {
        tree.subtree(id).len() <= 2 * LABEL_NODES
            && tree.subtree(id).filter(|&inner| tree[inner].is(Role::Link)).count() == 1
    };
    ["class", "id", "rel"].into_iter().any(|name| has_word(link, name))
        || tree.lineage(link).skip(1).take(2).any(|outer| has_word(outer, "class") && is_only_link(outer))
        || tree[link].attribute("accesskey").is_some_and(|key| key.eq_ignore_ascii_case("n"))
}

/// As "Next", "[Next chapter]" or "Next: Rings", but not a chapter's own title, such as "Next steps".
fn is_labelled_next(tree: &Tree, link: NodeId) -> bool {
    let is_label = |text: &str| {
        let mut words = bare_words(text.split(':').next().unwrap_or_default());
        let is_unit = |word: &str| ["chapter", "page", "section", "topic"].contains(&&*word.to_lowercase());
        words.next().is_some_and(is_next) && words.next().is_none_or(is_unit)
    };
    let mut before = (link.saturating_sub(3)..link).rev().filter(|&id| tree[id].is_text()).map(|id| tree.text(id));
    before.find(|text| !text.trim().is_empty()).is_some_and(|text| text.trim_end().ends_with(':') && is_label(&text))
        || tree.subtree(link).take(LABEL_NODES).any(|id| match tree[id].is_text() {
            true => is_label(&tree.text(id)),
            false => ["title", "aria-label", "alt"]
                .iter()
                .filter_map(|name| tree[id].attribute(name))
                .any(|text| is_label(&text)),
        })
}

fn is_next(word: &str) -> bool {
    word.eq_ignore_ascii_case("next")
}

/// Sorts pages by their next links. Chains that no link relates go by their names, the home page's first.
pub fn sort(pages: &mut Vec<Page>) {
    pages.sort_by_cached_key(|page| natural_key(&page.entry.name));
    let routes = Routes::new(pages);
    let next = Vec::from_iter(pages.iter().map(|page| routes.find(page, page.next.as_ref()?)));

    let mut places = vec![(0, 0); pages.len()];
    for (chain, members) in chains(&next).into_iter().enumerate() {
        members.into_iter().enumerate().for_each(|(position, page)| places[page] = (chain, position));
    }
    let mut placed: Vec<_> = places.into_iter().zip(pages.drain(..)).collect();
    placed.sort_by_key(|&(place, _)| place);
    for ((chain, _), mut page) in placed {
        page.chain = chain;
        pages.push(page);
    }
}

/// Groups pages so that each comes before its next. Several may have the same next, and links may run in a circle.
fn chains(next: &[Option<usize>]) -> Vec<Vec<usize>> {
    let mut previous = vec![Vec::new(); next.len()];
    (0..next.len()).for_each(|page| next[page].into_iter().for_each(|next| previous[next].push(page)));
    let (mut is_passed, mut is_placed, mut chains) = (vec![false; next.len()], vec![false; next.len()], Vec::new());
    for first in 0..next.len() {
        if is_placed[first] {
            continue;
        }
        let mut last = first;
        is_passed[last] = true;
        while let Some(page) = next[last].filter(|&page| !is_passed[page]) {
            (last, is_passed[page]) = (page, true);
        }
        let (mut backwards, mut pending) = (Vec::new(), vec![last]);
        while let Some(page) = pending.pop() {
            if !std::mem::replace(&mut is_placed[page], true) {
                backwards.push(page);
                pending.extend(&previous[page]);
            }
        }
        backwards.reverse();
        chains.push(backwards);
    }
    chains
}

/// Puts a folder's index before its other pages, and `ch2` before `ch10`.
fn natural_key(name: &str) -> Vec<(usize, Vec<u8>)> {
    let runs = urls::route(name).as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit());
    let key = |run: &[u8]| {
        let zeros = run.iter().take_while(|&&byte| byte == b'0').count();
        if run[0].is_ascii_digit() { (run.len() - zeros, run[zeros..].to_vec()) } else { (usize::MAX, run.to_vec()) }
    };
    runs.map(key).collect()
}
