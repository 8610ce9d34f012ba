//! Finding the elements that a selector matches.
//!
//! Each part of a selector is applied to a whole set of elements at once, so none, not even `~` or `:has`, takes more
//! than a pass over the page. Sets are sorted lists.

use std::collections::{HashMap, HashSet};
use std::iter::successors;

use super::attribute::is_or_has_subtag;
use super::elements::{ElementId, Elements};
use super::selector::{Combinator, Nth, Selector, Step, Test};

/// When a selector must match, as a reader points at, checks and opens things.
#[derive(Clone, Copy)]
pub enum When {
    Always,
    AtFirst,
    Ever,
}

impl When {
    /// `:not(A)` always matches where `A` doesn't ever.
    fn negated(self) -> Self {
        match self {
            Self::Always => Self::Ever,
            Self::AtFirst => Self::AtFirst,
            Self::Ever => Self::Always,
        }
    }
}

impl Elements<'_> {
    pub fn matching(&self, selector: &Selector, among: &[ElementId], when: When) -> Vec<ElementId> {
        self.steps(&selector.steps, among, when)
    }

    fn steps(&self, steps: &[Step], among: &[ElementId], when: When) -> Vec<ElementId> {
        let Some((Step { combinator, tests }, earlier)) = steps.split_last() else { return Vec::new() };
        let mut found = self.compound(tests, among, when);
        if earlier.is_empty() || found.is_empty() {
            return found;
        }
        let reached = self.reached(&found, *combinator);
        let mut anchors = HashSet::<_>::from_iter(self.steps(earlier, &reached, when));
        let leads_to = |anchors: &HashSet<_>, id| self.back(id, *combinator).is_some_and(|to| anchors.contains(&to));
        for id in reached.into_iter().filter(|_| is_repeated(*combinator)) {
            anchors.extend(leads_to(&anchors, id).then_some(id));
        }
        found.retain(|&id| leads_to(&anchors, id));
        found
    }

    /// The element that is one move to the left of a combinator.
    fn back(&self, id: ElementId, combinator: Combinator) -> Option<ElementId> {
        match combinator {
            Combinator::Descendant | Combinator::Child => self.list[id].parent,
            Combinator::NextSibling | Combinator::LaterSibling => self.list[id].previous,
        }
    }

    /// All that can stand to the left of a combinator that has one of `ids` to its right.
    fn reached(&self, ids: &[ElementId], combinator: Combinator) -> Vec<ElementId> {
        let (mut seen, mut reached) = (HashSet::new(), Vec::new());
        let next = |&id: &ElementId| self.back(id, combinator).filter(|_| is_repeated(combinator));
        for &id in ids {
            reached.extend(successors(self.back(id, combinator), next).take_while(|&id| seen.insert(id)));
        }
        reached.sort_unstable();
        reached
    }

    fn compound(&self, tests: &[Test], among: &[ElementId], when: When) -> Vec<ElementId> {
        // Most rules of a theme name a class that the page lacks, and end here at no cost.
        let named =
            tests.iter().filter_map(|test| if let Test::Name(name) = test { Some(self.named(name)) } else { None });
        let first = named.min_by_key(|ids| ids.len()).map_or_else(|| among.to_vec(), |ids| common(ids, among));
        tests.iter().fold(first, |ids, test| if ids.is_empty() { ids } else { self.passing(test, ids, when) })
    }

    fn passing(&self, test: &Test, mut ids: Vec<ElementId>, when: When) -> Vec<ElementId> {
        let node = |id| &self.tree[self.node(id)];
        match test {
            Test::Name(name) => return common(self.named(name), &ids),
            Test::Attribute(attribute) => ids.retain(|&id| attribute.is_on(node(id))),
            Test::Is(list) => return self.matching_any(list, &ids, when),
            Test::Not(list) => {
                let matched = self.matching_any(list, &ids, when.negated());
                ids.retain(|id| matched.binary_search(id).is_err());
            }
            Test::Has(list) => return union(list.iter().map(|inner| common(&self.having(inner, when), &ids))),
            Test::Nth(nth) => return common(&self.at_places(nth, &ids, when), &ids),
            Test::Language(wanted) => ids.retain(|&id| {
                let language =
                    successors(Some(id), |&id| self.list[id].parent).find_map(|id| node(id).attribute("lang"));
                language.is_some_and(|language| is_or_has_subtag(&language.to_ascii_lowercase(), wanted))
            }),
            Test::Empty => ids.retain(|&id| node(id).after == self.node(id) + 1),
            Test::State(at_first) => match when {
                When::Always => ids.clear(),
                When::AtFirst => return self.passing(at_first, ids, when),
                When::Ever => {}
            },
        }
        ids
    }

    fn matching_any(&self, list: &[Selector], among: &[ElementId], when: When) -> Vec<ElementId> {
        union(list.iter().map(|selector| self.matching(selector, among, when)))
    }

    /// The elements from which the argument of `:has` finds something.
    fn having(&self, selector: &Selector, when: When) -> Vec<ElementId> {
        let back = |ids: Vec<_>, step: &Step| self.reached(&self.compound(&step.tests, &ids, when), step.combinator);
        selector.steps.iter().rev().fold(self.all(), back)
    }

    /// Those of `ids` and their siblings that are at the right places.
    fn at_places(&self, nth: &Nth, ids: &[ElementId], when: When) -> Vec<ElementId> {
        let children =
            |parent: usize| Vec::from_iter(successors(self.list[parent].last_child, |&id| self.list[id].previous));
        let mut siblings = union(self.reached(ids, Combinator::Child).into_iter().map(children));
        if let Some(list) = &nth.of {
            siblings = self.matching_any(list, &siblings, when);
        }
        if nth.from_end {
            siblings.reverse();
        }
        let mut counts = HashMap::<_, i64>::new();
        siblings.retain(|&id| {
            let count = counts.entry((self.list[id].parent, nth.of_type.then_some(self.list[id].name))).or_default();
            *count += 1;
            let (distance, step) = (*count - i64::from(nth.offset), i64::from(nth.step));
            distance == 0 || distance.signum() == step.signum() && distance % step == 0
        });
        siblings.sort_unstable();
        siblings
    }
}

/// Whether a combinator goes on to the parent's parent, or the sibling's sibling.
fn is_repeated(combinator: Combinator) -> bool {
    matches!(combinator, Combinator::Descendant | Combinator::LaterSibling)
}

fn common(a: &[ElementId], b: &[ElementId]) -> Vec<ElementId> {
    let (fewer, more) = if a.len() <= b.len() { (a, b) } else { (b, a) };
    fewer.iter().copied().filter(|id| more.binary_search(id).is_ok()).collect()
}

fn union(sets: impl Iterator<Item = Vec<ElementId>>) -> Vec<ElementId> {
    let mut ids = Vec::from_iter(sets.flatten());
    ids.sort_unstable();
    ids.dedup();
    ids
}
