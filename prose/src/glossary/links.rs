//! Which uses of terms are linked, and the definition that each leads to.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use super::ranking::{MARGIN, Ranked, best_of};
use super::{Glossary, Origin, Use};
use crate::document::BlockRole;
use crate::read::html::{PageText, Role};

/// A use of a term.
pub struct Link {
    pub term: usize,
    /// The index of the term's definition that it leads to. Some have none, as those before the term is introduced.
    pub definition: Option<usize>,
    pub passage: usize,
    pub range: Range<usize>,
    /// Whether it is shown as a link, which only the first in a section is.
    pub is_marked: bool,
}

/// How a term is used in the whole document.
#[derive(Clone, Default)]
pub struct Usage {
    /// Those that lead to a definition.
    pub uses: usize,
    /// Those that are shown as links.
    pub links: usize,
    /// Each page that uses it with another [`Glossary::target`] than the one before, and that target.
    pub targets: Vec<(usize, Option<usize>)>,
}

impl Usage {
    /// One for each term, with nothing counted yet.
    pub fn of(glossary: &Glossary) -> Vec<Self> {
        vec![Self::default(); glossary.terms.len()]
    }
}

impl Glossary<'_> {
    /// Every use on a page, in order.
    pub fn uses(&self, page: usize, text: &PageText) -> Vec<Link> {
        let ranked = |&(term, position): &(usize, usize)| &self.terms[term].definitions[position];
        let (defined, mut meanings) = (self.on_page(page), HashMap::<_, Vec<_>>::new());
        for place in defined.iter().filter(|place| ranked(place).is_meaning) {
            meanings.entry(place.0).or_default().push((place.1, &ranked(place).definition.excerpt.passages));
        }
        let is_definition = |passage: usize, range: &Range<usize>| {
            let end = |place: &(usize, usize)| (ranked(place).definition.passage, ranked(place).definition.range.end);
            let next = defined.get(defined.partition_point(|place| end(place) <= (passage, range.start)));
            next.map(|place| ranked(place).definition)
                .is_some_and(|next| next.passage == passage && next.range.start < range.end)
        };

        let (mut links, mut served, mut targets) = (Vec::new(), HashSet::new(), HashMap::new());
        for (passage, block) in text.passages.iter().enumerate() {
            if matches!(block.role, BlockRole::Heading | BlockRole::Bibliography) {
                continue;
            }
            for Use { term, range } in self.matcher.uses(&block.text, &block.insets) {
                if is_definition(passage, &range) {
                    continue;
                }
                let own = meanings.get(&term).map_or(&[][..], Vec::as_slice);
                let definition = match own[..own.partition_point(|(_, quoted)| quoted.start <= passage)].last() {
                    Some(&(position, quoted)) => (!quoted.contains(&passage)).then_some(position),
                    None => *targets.entry(term).or_insert_with(|| self.target(term, page)),
                };
                // In a flex or grid container, a link would tear its line apart.
                let is_first =
                    definition.is_some() && !text.is_arranged(passage, &range) && served.insert((block.section, term));
                // The author's own link or tooltip serves its section too.
                let roles = [Role::Interactive, Role::DefinedTerm, Role::GlossaryTerm];
                let is_marked = is_first && !roles.into_iter().any(|role| text.touches(passage, &range, role));
                links.push(Link { term, definition, passage, range, is_marked });
            }
        }
        links
    }

    /// Adds a page's uses to `usage`. Pages must come in reading order.
    pub fn count(&self, page: usize, links: &[Link], usage: &mut [Usage]) {
        let mut seen = HashSet::new();
        for link in links {
            let usage = &mut usage[link.term];
            usage.uses += usize::from(link.definition.is_some());
            usage.links += usize::from(link.is_marked);
            if seen.insert(link.term) {
                let target = self.target(link.term, page);
                if usage.targets.last().and_then(|&(_, last)| last) != target {
                    usage.targets.push((page, target));
                }
            }
        }
    }

    /// The definition that a term's uses on a page lead to, until the page gives it a meaning itself.
    pub fn target(&self, term: usize, page: usize) -> Option<usize> {
        let (term, here) = (&self.terms[term], &self.pages[page]);
        let place = |ranked: &Ranked| ranked.page.map_or(here, |page| &self.pages[page]);
        let own = || term.definitions.iter().enumerate().filter(|(_, ranked)| place(ranked).edition == here.edition);
        let is_earlier = |ranked: &Ranked| ranked.page < Some(page);
        let is_known = |ranked: &Ranked| {
            is_earlier(ranked)
                || ranked.definition.evidence.origin == Origin::Glossary
                || place(ranked).chain != here.chain
        };
        if term.is_everyday || !own().any(|(_, ranked)| is_known(ranked)) {
            return None;
        }

        let mut meanings = Vec::from_iter(own().filter(|(_, ranked)| ranked.is_meaning));
        let closest = meanings.iter().map(|(_, ranked)| closeness(place(ranked).part, here.part)).max()?;
        meanings.retain(|(_, ranked)| closeness(place(ranked).part, here.part) == closest);
        let (position, best) = meanings[best_of(meanings.iter().map(|&(_, ranked)| ranked))?];
        // An author who states a definition again means it from there on.
        let is_restated =
            |ranked: &Ranked| ranked.is_stated() && ranked.rank + MARGIN >= best.rank && is_earlier(ranked);
        Some(meanings.iter().rfind(|(_, ranked)| is_restated(ranked)).map_or(position, |&(position, _)| position))
    }
}

/// How many folders two parts share, and whether they are the same.
fn closeness(one: &str, other: &str) -> (usize, bool) {
    let shared = one.split('/').zip(other.split('/')).take_while(|(one, other)| one == other && !one.is_empty());
    (shared.count(), one == other)
}
