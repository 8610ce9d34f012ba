//! What a reader is shown of a document's terms.
//!
//! Each page gives its candidates, with [`PageText::definitions`](crate::read::html::PageText::definitions).
//! [`Glossary::new`] then chooses among those of all pages, and [`Glossary::uses`] leads each use to one of them.

mod alone;
mod candidates;
mod completion;
mod decisions;
mod definition;
mod excerpt;
mod json;
mod labels;
mod links;
mod ranking;
mod short_forms;
mod spread;
mod topics;
mod uses;

use std::collections::BTreeMap;

use crate::read::html::Fragment;
use crate::terms::{self, Forms};
pub use alone::{Entry, Kind, entries};
pub use decisions::{Action, Decision};
use decisions::{Decided, Synonyms};
pub use definition::{Definition, Evidence, Origin};
pub use excerpt::{Excerpt, Image};
pub use links::{Link, Usage};
use ranking::Ranker;
pub use ranking::{Ranked, Rejection};
pub use spread::Spread;
pub use topics::Topic;
pub use uses::{Matcher, Use};

#[derive(Clone, Copy, Default)]
pub struct Page<'a> {
    /// In the page's order.
    pub definitions: &'a [Definition],
    /// No link leads from one edition to another.
    pub edition: usize,
    /// The order of two pages is known only if they have the same chain.
    pub chain: usize,
    /// The part of the document that it is in, as a path such as `algebra/rings`.
    pub part: &'a str,
}

/// Only `decisions` must live as long as the glossary.
pub struct Settings<'a, 'b> {
    pub min_score: f32,
    /// Whether to publish only the terms that the author has kept, chosen or added.
    pub only_approved: bool,
    pub decisions: &'a [Decision],
    pub spread: &'b Spread,
    /// Whether a word is among the commonest of the language.
    pub is_everyday: &'b dyn Fn(&str) -> bool,
}

pub struct Glossary<'a> {
    /// In alphabetical order.
    pub terms: Vec<Term<'a>>,
    /// The terms that have candidates, but no definition to publish.
    pub rejected: Vec<Term<'a>>,
    /// The indices of the decisions about terms that have no candidate.
    pub unmatched: Vec<usize>,
    pages: Vec<Page<'a>>,
    /// Each page's published definitions in its order, as indices of a term and of one of its definitions.
    by_page: Vec<Vec<(usize, usize)>>,
    matcher: Matcher,
}

pub struct Term<'a> {
    pub name: Fragment,
    /// Stands for all of its names.
    pub key: String,
    pub forms: Forms,
    pub aliases: Vec<&'a str>,
    /// Where it is given a short form, which is then its name unless the term itself is defined.
    pub abbreviation: Option<&'a Definition>,
    /// Whether its uses are linked only on the pages that define it.
    pub is_everyday: bool,
    /// The indices of the decisions about it.
    pub decisions: Vec<usize>,
    /// Those that are published, in reading order.
    pub definitions: Vec<Ranked<'a>>,
    /// An index of `definitions`.
    pub best: usize,
    /// The candidates that are not published, best first.
    pub others: Vec<Ranked<'a>>,
}

impl<'a> Glossary<'a> {
    /// `pages` are in reading order.
    pub fn new(pages: &[Page<'a>], settings: &Settings<'a, '_>) -> Self {
        let found = || pages.iter().enumerate().flat_map(|(at, page)| page.definitions.iter().map(move |it| (at, it)));
        let synonyms = Synonyms::new(&Vec::from_iter(found().map(|(_, definition)| definition)), settings.decisions);
        let mut decided = Decided::by_term(settings.decisions, &synonyms);
        let mut groups = BTreeMap::<String, Vec<_>>::new();
        for (key, decided) in decided.iter().filter(|(_, decided)| !decided.written.is_empty()) {
            groups.insert(key.clone(), decided.written.iter().map(|&definition| (None, definition)).collect());
        }
        for (page, definition) in found() {
            groups.entry(synonyms.main(&definition.key).to_owned()).or_default().push((Some(page), definition));
        }

        let ranker = Ranker::new(pages, settings);
        let mut all = Vec::from_iter(groups.into_iter().map(|(key, found)| {
            let decided = decided.remove(&key).unwrap_or_default();
            Term::new(key, ranker.rank(&found, &decided), decided, settings.is_everyday)
        }));
        all.sort_by_cached_key(|term| terms::slug(&term.name.text));
        let (terms, rejected): (Vec<_>, _) = all.into_iter().partition(|term| !term.definitions.is_empty());
        let mut unmatched = Vec::from_iter(decided.into_values().flat_map(|decided| decided.indices));
        unmatched.sort_unstable();

        let mut by_page = vec![Vec::new(); pages.len()];
        for (index, term) in terms.iter().enumerate() {
            for (position, ranked) in term.definitions.iter().enumerate() {
                ranked.page.into_iter().for_each(|page| by_page[page].push((index, position)));
            }
        }
        for own in &mut by_page {
            own.sort_by_key(|&(term, position)| {
                let definition = terms[term].definitions[position].definition;
                (definition.passage, definition.range.start)
            });
        }
        let matcher = Matcher::new(terms.iter().map(|term| &term.forms));
        Self { terms, rejected, unmatched, pages: pages.to_vec(), by_page, matcher }
    }

    /// A page's published definitions in its order, as indices of a term and of one of its definitions.
    pub fn on_page(&self, page: usize) -> &[(usize, usize)] {
        &self.by_page[page]
    }
}

impl<'a> Term<'a> {
    fn new(key: String, all: Vec<Ranked<'a>>, decided: Decided<'a>, is_everyday: &dyn Fn(&str) -> bool) -> Self {
        let (definitions, mut others): (Vec<_>, Vec<_>) = all.into_iter().partition(|it| it.rejection.is_none());
        others.sort_by(|one, other| other.rank.total_cmp(&one.rank));
        let named = if definitions.is_empty() { &others } else { &definitions };
        let found = || named.iter().map(|ranked| ranked.definition);
        let is_defined = named.iter().any(|ranked| !ranked.is_abbreviation());
        let short_forms = definitions.iter().chain(&others).filter(|ranked| ranked.is_abbreviation());
        let abbreviation = short_forms.map(|ranked| ranked.definition).min_by_key(|it| it.key.len());
        // The singular, and not as the first word of a sentence, if a page has it so.
        let plainest = found()
            .min_by_key(|it| (it.key != key, it.long_key.is_some(), it.name.text.starts_with(char::is_uppercase)));
        let is_own =
            |short: &Definition| is_defined && plainest.is_some_and(|own| terms::is_same(&own.key, &short.key));
        // An `<abbr>` around a term in lower case is only a tooltip.
        let abbreviation = abbreviation.filter(|short| !is_own(short) || short.name.text.contains(char::is_uppercase));
        let long_form = abbreviation.filter(|short| is_own(short)).map(|short| &short.excerpt.fragment);
        let name = long_form.or(plainest.map(|definition| &definition.name));
        let name = decided.name.or(name).cloned().unwrap_or_default();
        let short = abbreviation.map(|it| it.name.text.as_str());
        let singular =
            short.and_then(|short| short.strip_suffix('s').filter(|rest| rest.ends_with(char::is_uppercase)));
        let names = found().map(|definition| &*definition.name.text).chain(decided.aliases.iter().copied());
        let own_key = if is_defined { &key } else { abbreviation.map_or(&key, |it| &it.key) };
        let best = ranking::best_of(definitions.iter()).unwrap_or(0);
        let is_local = !decided.is_kept && definitions.get(best).is_some_and(|best| best.is_local);
        let is_common =
            || is_local || is_everyday(own_key) || terms::singulars(own_key).iter().any(|form| is_everyday(form));
        Self {
            forms: Forms::of(names.chain(short).chain(singular).chain([&*name.text])),
            is_everyday: decided.links_everywhere.map_or_else(is_common, |everywhere| !everywhere),
            abbreviation,
            best,
            aliases: decided.aliases,
            decisions: decided.indices,
            name,
            key,
            definitions,
            others,
        }
    }
}

impl Term<'_> {
    /// Whether all that is known of it is what it stands for.
    pub fn is_abbreviation(&self) -> bool {
        self.definitions.get(self.best).or(self.others.first()).is_some_and(Ranked::is_abbreviation)
    }

    /// The other names to show beside its own.
    pub fn other_names(&self) -> Vec<&str> {
        let short = self.abbreviation.map(|short| &*short.name.text).filter(|_| !self.is_abbreviation());
        short.filter(|short| !self.aliases.contains(short)).into_iter().chain(self.aliases.iter().copied()).collect()
    }
}
