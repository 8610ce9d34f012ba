//! Which uses of terms are linked, and the definition that each leads to.

use std::collections::HashSet;
use std::ops::Range;

use definienda_prose::glossary::{Matcher, Use};
use definienda_prose::read::html::{PageText, Role};

use super::page::{Origin, Page};
use super::terms::{Placed, Term, Terms};

pub struct Link<'a> {
    pub passage: usize,
    pub range: Range<usize>,
    /// From the site's root.
    pub url: &'a str,
}

pub struct Linker<'a> {
    terms: &'a Terms<'a>,
    matcher: Matcher,
}

impl<'a> Linker<'a> {
    pub fn new(terms: &'a Terms<'a>) -> Self {
        Self { terms, matcher: Matcher::new(terms.list.iter().map(|term| &term.forms)) }
    }

    /// The first use of each term in each section of a page.
    pub fn links(&self, pages: &[Page], page: usize, prose: &PageText) -> Vec<Link<'a>> {
        let mut defined: Vec<_> = self.terms.on_page(page).map(|(found, _)| (found.passage, &found.range)).collect();
        defined.sort_by_key(|&(passage, range)| (passage, range.start));
        let (mut links, mut linked) = (Vec::new(), HashSet::new());
        for (index, passage) in prose.passages.iter().enumerate().filter(|(_, passage)| !passage.is_heading) {
            for Use { term, range } in self.matcher.uses(&passage.text, &passage.insets) {
                let next = defined.partition_point(|&(at, defined)| (at, defined.end) <= (index, range.start));
                let is_definition = defined.get(next).is_some_and(|&(at, next)| at == index && next.start < range.end);
                if is_definition || linked.contains(&(passage.section, term)) {
                    continue;
                }
                // In a flex or grid container, a link would tear its line apart.
                if prose.is_arranged(index, &range) {
                    continue;
                }
                let Some(target) = target(&self.terms.list[term], pages, page, index) else { continue };
                // The author's own link or tooltip has served this section.
                linked.insert((passage.section, term));
                let roles = [Role::Interactive, Role::DefinedTerm, Role::GlossaryTerm];
                if !roles.into_iter().any(|role| prose.touches(index, &range, role)) {
                    links.push(Link { passage: index, range, url: &target.url });
                }
            }
        }
        links
    }
}

/// The nearest earlier definition. Without one, a definition that is not known to come later will do.
fn target<'a>(term: &'a Term, pages: &[Page], page: usize, passage: usize) -> Option<&'a Placed<'a>> {
    let has_begun = |placed: &Placed| {
        placed.on_page.is_none_or(|(at, definition)| (at, definition.excerpt.passages.start) <= (page, passage))
    };
    let (earlier, later) = term.definitions.split_at(term.definitions.partition_point(has_begun));
    let is_unordered = |placed: &&Placed| {
        placed
            .on_page
            .is_some_and(|(at, found)| found.origin == Origin::Glossary || pages[at].chain != pages[page].chain)
    };
    let target = earlier.last().or_else(|| later.iter().find(is_unordered))?;
    let on_this_page = target.on_page.filter(|&(at, _)| at == page);
    match on_this_page {
        Some((_, definition)) => (!definition.excerpt.passages.contains(&passage)).then_some(target),
        None => (!term.is_everyday).then_some(target),
    }
}
