//! Finding the later uses of terms, and the definition that each should lead to.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use definienda_prose::machine_text::MachineText;
use definienda_prose::read::html::{Passage, Prose, Role};
use definienda_prose::terms::{self as words, Word, is_acronym};

use super::definitions::Origin;
use super::page::Page;
use super::terms::{Placed, Term, Terms};

pub struct Link<'a> {
    pub passage: usize,
    pub range: Range<usize>,
    /// From the site's root.
    pub url: &'a str,
}

#[derive(Clone, Copy)]
struct Form {
    term: usize,
    needs_capitals: bool,
}

pub struct Matcher<'a> {
    terms: &'a Terms<'a>,
    /// The key of each form of each term, and of its first words.
    forms: HashMap<String, Option<Form>>,
}

impl<'a> Matcher<'a> {
    pub fn new(terms: &'a Terms<'a>) -> Self {
        let names = terms.list.iter().enumerate().flat_map(|(term, Term { name, key, aliases, .. })| {
            let names = aliases.iter().map(|alias| (&alias.text, &alias.key)).chain([(&name.text, key)]);
            names.map(move |(text, key)| (key, Form { term, needs_capitals: is_acronym(text) }))
        });
        // A lone letter or formula means something else on every page.
        let is_word = |word: &str| word.chars().count() > 1 && !word.starts_with('$');
        let names = names.filter(|(key, _)| key.split(' ').any(is_word));
        let inflected = names.clone().flat_map(|(key, form)| {
            words::plurals(key).into_iter().chain(words::singulars(key)).map(move |key| (key, form))
        });
        let mut forms = HashMap::new();
        // A term's own name comes last, and so wins over another's plural.
        for (key, form) in inflected.chain(names.map(|(key, form)| (key.clone(), form))) {
            key.match_indices(' ').for_each(|(end, _)| _ = forms.entry(key[..end].to_owned()).or_default());
            forms.insert(key, Some(form));
        }
        Self { terms, forms }
    }

    /// The first use of each term in each section of a page.
    pub fn links(&self, pages: &[Page], page: usize, prose: &Prose) -> Vec<Link<'a>> {
        let mut defined: Vec<_> = self.terms.on_page(page).map(|(found, _)| (found.passage, &found.range)).collect();
        defined.sort_by_key(|&(passage, range)| (passage, range.start));
        let (mut links, mut linked) = (Vec::new(), HashSet::new());
        for (index, passage) in prose.passages.iter().enumerate().filter(|(_, passage)| !passage.is_heading) {
            for (term, range) in self.uses(passage) {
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

    /// Longest first, from left to right, and never a part of a hyphenated word or an address.
    fn uses(&self, passage: &Passage) -> Vec<(usize, Range<usize>)> {
        let words = words::split(&passage.text, &passage.insets);
        let (mut uses, mut rest) = (Vec::new(), &words[..]);
        while let [first, ..] = rest {
            let found = self.longest(&passage.text, rest).filter(|_| !first.is_tied);
            uses.extend(found.map(|(term, length)| (term, first.range.start..rest[length - 1].range.end)));
            rest = &rest[found.map_or(1, |(_, length)| length)..];
        }
        // A formula may be a part of a use, but not all of it.
        uses.retain(|(_, range)| passage.insets_in(range).iter().all(|inset| inset.range != *range));
        if !uses.is_empty() {
            let machine_text = MachineText::of(passage);
            uses.retain(|(_, range)| !machine_text.is_cut_by(range));
        }
        uses
    }

    /// The term that the words start with, and how many of them it takes.
    fn longest(&self, text: &str, words: &[Word]) -> Option<(usize, usize)> {
        let (mut key, mut longest) = (String::new(), None);
        for (index, word) in words.iter().enumerate() {
            key.push_str(&word.key);
            let Some(form) = self.forms.get(&key) else { break };
            let ends_word = words.get(index + 1).is_none_or(|next| !next.is_tied);
            let form = form.filter(|form| ends_word && (!form.needs_capitals || is_acronym(&text[word.range.clone()])));
            longest = form.map(|form| (form.term, index + 1)).or(longest);
            key.push(' ');
        }
        longest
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
