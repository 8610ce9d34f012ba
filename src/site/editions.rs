//! The editions of a site, such as `1.0/` and `2.0/`, and the parts of each.

use std::collections::{HashMap, HashSet};

use super::page::Page;

/// Folders that a host of documentation names for a version.
const CHANNELS: &[&str] = &["beta", "current", "dev", "devel", "latest", "main", "master", "next", "nightly", "stable"];
/// A folder of any other name is an edition if it has this many pages in common with another, and few besides.
const FEWEST_TWINS: usize = 3;
/// How many pages at the same path, and how many of their definitions, are compared with a page.
const MOST_COMPARED: usize = 20;

/// Gives each page its edition and its part. Pages must have their chains.
pub fn assign(pages: &mut [Page]) {
    let editions = editions(pages);
    let folders = HashSet::<_>::from_iter(pages.iter().flat_map(|page| splits(page.route()).map(|(folder, _)| folder)));
    let places = Vec::from_iter(pages.iter().map(|page| {
        let route = page.route();
        let edition = splits(&page.entry.name).rev().find_map(|(folder, _)| editions.get(folder).copied());
        // `a/index.html` is a page of the root, unless there is more in its folder.
        let part = if folders.contains(route) { route } else { parent(route) };
        (edition.unwrap_or(0), part.to_owned())
    }));
    for (page, place) in pages.iter_mut().zip(places) {
        (page.edition, page.part) = place;
    }
}

/// Numbers the folders whose pages have twins, at the same path in a folder beside them or in the one above.
fn editions(pages: &[Page]) -> HashMap<&str, usize> {
    // By the folder above, and the path from there or from a folder in it.
    let mut holders = HashMap::<_, Vec<&Page>>::new();
    for page in pages {
        holders.entry(("", &*page.entry.name)).or_default().push(page);
        for (folder, rest) in splits(&page.entry.name) {
            holders.entry((parent(folder), rest)).or_default().push(page);
            holders.entry((folder, rest)).or_default().push(page);
        }
    }
    let mut counts = HashMap::<_, (usize, usize)>::new();
    for page in pages {
        for (folder, rest) in splits(&page.entry.name) {
            let mut others = holders[&(parent(folder), rest)].iter().take(MOST_COMPARED);
            let (twins, all) = counts.entry(folder).or_default();
            (*twins, *all) = (*twins + usize::from(others.any(|other| are_twins(page, other))), *all + 1);
        }
    }
    let is_edition = |folder: &str, (twins, all): (usize, usize)| {
        let name = folder.rsplit('/').next().unwrap_or(folder);
        // A bare number may also count the pages of a list.
        let fewest = if name.parse::<usize>().is_ok() { 2 } else { 1 };
        is_version(name) && twins >= fewest && 2 * twins > all || twins >= FEWEST_TWINS && 4 * twins > 3 * all
    };
    let folders = counts.into_iter().filter(|&(folder, counts)| is_edition(folder, counts));
    folders.map(|(folder, _)| folder).zip(1..).collect()
}

/// Chapters may be numbered and alike too, but they follow each other.
fn are_twins(one: &Page, other: &Page) -> bool {
    let letters = |page: &Page| String::from_iter(page.title.matches(char::is_alphabetic));
    let [ours, theirs] = [one, other].map(|page| page.definitions.iter().take(MOST_COMPARED).map(|found| &found.key));
    let shared = ours.clone().filter(|&key| theirs.clone().any(|other| other == key)).count();
    one.chain != other.chain && (letters(one) == letters(other) || 2 * shared > ours.len())
}

/// As `2`, `v1.4`, `3.x`, `2.0-rc1` or `version-2`.
fn is_version(name: &str) -> bool {
    let number = name.trim_start_matches("version").trim_start_matches(['v', '-']);
    let major = number.split(['-', '.']).next().unwrap_or_default();
    CHANNELS.contains(&name) || major.parse::<usize>().is_ok()
}

/// Each folder of a path, outermost first, with the rest of the path.
fn splits(path: &str) -> impl DoubleEndedIterator<Item = (&str, &str)> {
    path.match_indices('/').map(|(at, _)| (&path[..at], &path[at + 1..]))
}

fn parent(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}
