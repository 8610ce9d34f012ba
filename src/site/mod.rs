//! Marking a built HTML site. See docs/sites.md.
//!
//! The pages are gone through twice, one at a time: first to find the definitions, then to mark them and their
//! uses. Only the definitions are kept in between, and nothing is written until all of them are known.

mod addresses;
mod cache;
mod catalog;
mod compression;
mod config;
mod copies;
mod definitions;
mod editions;
mod event;
mod exclude;
mod finder;
mod folder;
mod glossary;
mod hydration;
mod marks;
mod order;
mod output;
mod own_files;
mod page;
mod placeholder;
mod plan;
mod quotes;
mod reader;
mod record;
mod review;
mod settings;
mod styles;
mod survey;
mod terms;
mod unlisted;
mod urls;

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use definienda_prose::glossary::{Rejection, Settings, Term, Usage};
use definienda_prose::read::html::{Role, Roles};

use crate::error::{Error, Result};
use crate::files::Lock;
use config::Config;
pub use event::Event;
pub use finder::Finder;
use folder::{Entry, Folder, Listing};
use hydration::Hydration;
use output::Output;
use own_files::{CARDS, CATALOG, CATALOG_SCRIPT, GLOSSARY, GLOSSARY_SCRIPT, GLOSSARY_STYLE, WIDGET};
use plan::Plan;
use quotes::Quotes;
use reader::PageReader;
pub use reader::Skip;
pub use review::is_review;
use review::{Notes, Review};
use survey::{Scope, Survey};
use terms::Terms;
use unlisted::HostRules;

pub struct Options {
    pub input: PathBuf,
    pub output: Option<PathBuf>,
    pub selector: Option<String>,
    pub ignore: Vec<String>,
    pub exclude: Vec<String>,
    pub config: Option<PathBuf>,
    pub review: Option<PathBuf>,
    pub terms_only: bool,
    pub overwrite: bool,
}

#[derive(Default)]
pub struct Summary {
    pub pages: usize,
    pub skipped: BTreeMap<Skip, Vec<String>>,
    /// The pages in `--out` that the site no longer has.
    pub leftovers: Vec<String>,
    pub passages: usize,
    /// Those that the model had to read.
    pub new_passages: usize,
    pub terms: usize,
    /// Of the terms, those that are only spelt out.
    pub abbreviations: usize,
    pub symbols: usize,
    pub definitions: usize,
    /// Of the definitions, those that the author marked or configured.
    pub authored: usize,
    pub everyday: Vec<String>,
    pub links: usize,
    /// The terms that have links, each with how many, from the most down.
    pub most_linked: Vec<(String, usize)>,
    /// The terms that only the lack of approval keeps from being published.
    pub unapproved: Vec<String>,
    /// The review, and how many of its terms wait for a decision.
    pub review: Option<(PathBuf, usize)>,
    pub marked_pages: usize,
    /// Those that hydrate, and got the widget instead of marks.
    pub widget_pages: usize,
    pub glossary: PathBuf,
}

pub struct Site {
    folder: Folder,
    listing: Listing,
    excluded: HashSet<PathBuf>,
    host_rules: HostRules,
    plan: Plan,
    roles: Roles,
    config: Config,
    options: Options,
    _lock: Lock,
}

impl Site {
    /// Takes the output folder, and checks all that can be checked before a model is loaded.
    pub fn open(options: Options, report: &mut impl FnMut(Event)) -> Result<Self> {
        let mut roles = Roles::default();
        options.selector.iter().try_for_each(|css| roles.add(Role::Selected, css)).map_err(Error::usage)?;
        options.ignore.iter().try_for_each(|css| roles.add(Role::Excluded, css)).map_err(Error::usage)?;
        let config = Config::read(options.config.as_deref())?;
        let folder = Folder::new(&options.input, options.output.as_deref())?;
        let _lock = Lock::new(folder.output())?;
        let listing = folder.list()?;
        if !listing.files.iter().any(Entry::is_page) {
            let cause = "there is no HTML page here; name the folder that the site's generator wrote";
            return Err(Error::input(cause).at(options.input.display()));
        }
        options.review.iter().try_for_each(|path| review::check_place(path, &folder, &listing))?;
        let excluded = exclude::resolve(&options.exclude, &folder, &listing)?;
        let host_rules = HostRules::read(&folder, &listing)?;
        let plan = Plan::new(&folder, &listing, options.terms_only)?;
        let site = Self { folder, listing, excluded, host_rules, plan, roles, config, options, _lock };
        for link in site.listing.links.iter().filter(|link| site.folder.is_in_place() && !site.is_excluded(link)) {
            let path = site.folder.source(link);
            if link.is_page() || path.is_dir() {
                report(Event::Warning(format!("{}: a symbolic link is left alone; --out follows it", path.display())));
            }
        }
        Ok(site)
    }

    /// The files that marking would replace, each with whether an earlier run wrote it.
    pub fn replaced(&self) -> &[(PathBuf, bool)] {
        &self.plan.replaced
    }

    /// Tells this site from others, wherever the command is run.
    pub fn identity(&self) -> &Path {
        self.folder.real_input()
    }

    pub fn mark(&self, mut finder: Finder, report: &mut impl FnMut(Event)) -> Result<Summary> {
        let reader = PageReader::new(&self.folder, &self.roles, &self.config);
        let is_excluded = &|entry: &Entry| self.is_excluded(entry);
        let quotes = &Quotes::new(&self.config);
        let scope = Scope { host_rules: &self.host_rules, config: &self.config, quotes, is_excluded };
        let mut survey = Survey::take(&self.listing.files, &scope, &reader, &mut finder, report)?;
        self.check(&survey, &reader, report)?;
        order::sort(&mut survey.pages);
        editions::assign(&mut survey.pages);
        copies::mark(&mut survey.pages);
        addresses::assign(&mut survey.pages);
        terms::check_additions(&survey.pages, &self.config)?;
        let choices = quotes.choose(&mut survey.pages);
        let (names, decisions) = self.config.decisions(&choices);
        let settings = Settings {
            min_score: finder.min_score(),
            only_approved: self.config.only_approved,
            decisions: &decisions,
            spread: &survey.spread,
            is_everyday: &|word| finder.is_everyday(word),
        };
        let terms = Terms::gather(&survey.pages, &settings);
        let unmatched = terms.glossary.unmatched.iter().map(|&index| names[index]);
        self.config.warnings(unmatched, &choices).into_iter().for_each(|warning| report(Event::Warning(warning)));
        let mut summary = Summary::default();
        (summary.passages, summary.new_passages) = finder.finish(report);

        let mut output = Output::begin(&self.folder, &self.plan, self.options.overwrite)?;
        let (pages, glossary) = (&survey.pages, &terms.glossary);
        let (mut usage, mut symbols) = (Usage::of(glossary), Vec::new());
        let mut notes = self.options.review.as_ref().map(|_| Notes::new(glossary, pages, &self.config.typesetter));
        let has_widget = self.has_widget();
        for (index, page) in pages.iter().enumerate() {
            let prose = reader.reread(page)?;
            let links = glossary.uses(index, &prose);
            glossary.count(index, &links, &mut usage);
            notes.iter_mut().for_each(|notes| notes.add(index, &prose));
            if !page.notation.symbols.is_empty() {
                let mut json = page.notation.json(&prose);
                (0..page.notation.symbols.len()).for_each(|at| json["symbols"][at]["id"] = page.symbol_id(at).into());
                symbols.push((index, json.to_string()));
            }
            // The marks of an earlier run may lead to what is now excluded, so they never stay as they are.
            let is_due = !self.options.terms_only || page.has_marks && self.plan.has_cards();
            if is_due && page.hydration == Hydration::Static {
                summary.links += links.iter().filter(|link| link.is_marked).count();
                summary.marked_pages += 1;
                let marked = marks::insert(&prose, page, index, &terms, &links);
                output.write(&page.entry, &marked, Some(&prose.tree.source))?;
            } else if is_due && page.hydration == Hydration::WithoutWidget && has_widget {
                summary.widget_pages += 1;
                output.write(&page.entry, &marks::insert_widget(&prose, page), Some(&prose.tree.source))?;
            } else {
                self.write_unmarked(&page.entry, &self.folder.source(&page.entry), &mut output)?;
            }
            report(Event::Progress { stage: "Writing", done: index + 1, total: pages.len() });
        }
        self.write_own_files(&survey, &terms, &usage, &symbols, &mut output)?;
        for entry in survey.skipped.values().flatten() {
            self.write_unmarked(entry, &self.folder.source(entry), &mut output)?;
        }
        for entry in &self.plan.leftovers {
            self.write_unmarked(entry, &self.folder.destination(entry), &mut output)?;
        }
        output.finish()?.into_iter().for_each(|warning| report(Event::Warning(warning)));
        if let (Some(path), Some(notes)) = (&self.options.review, &notes) {
            let review = Review::new(notes, &usage, &self.config, (&names, &decisions), &choices);
            review.write(path, &self.folder, self.options.config.as_deref())?;
            summary.review = Some((path.clone(), review.new_terms()));
        }

        let linked = glossary.terms.iter().zip(&usage).filter(|(_, usage)| usage.links > 0);
        summary.most_linked.extend(linked.map(|(term, usage)| (term.name.text.clone(), usage.links)));
        summary.most_linked.sort_by_key(|&(_, links)| Reverse(links));
        let is_unapproved = |term: &&Term| term.others.iter().any(|it| it.rejection == Some(Rejection::NotApproved));
        summary.unapproved.extend(glossary.rejected.iter().filter(is_unapproved).map(|term| term.name.text.clone()));
        let definitions = || glossary.terms.iter().flat_map(|term| &term.definitions);
        let names = |entries: &[&Entry]| entries.iter().map(|entry| entry.name.clone()).collect();
        Ok(Summary {
            pages: pages.len(),
            skipped: survey.skipped.iter().map(|(&reason, entries)| (reason, names(entries))).collect(),
            leftovers: self.plan.leftovers.iter().map(|entry| entry.name.clone()).collect(),
            terms: terms.list.len(),
            abbreviations: glossary.terms.iter().filter(|term| term.is_abbreviation()).count(),
            symbols: pages.iter().map(|page| page.notation.symbols.len()).sum(),
            definitions: definitions().count(),
            authored: definitions().filter(|ranked| ranked.definition.evidence.origin.is_authored()).count(),
            everyday: glossary
                .terms
                .iter()
                .filter(|term| term.is_everyday)
                .map(|term| term.name.text.clone())
                .collect(),
            glossary: self.folder.destination(&Entry::named(GLOSSARY)),
            ..summary
        })
    }

    fn is_excluded(&self, entry: &Entry) -> bool {
        entry.path.ancestors().any(|path| self.excluded.contains(path))
    }

    fn has_widget(&self) -> bool {
        self.folder.source(&Entry::named(WIDGET)).is_file()
    }

    /// Whether the options fit the pages.
    fn check(&self, survey: &Survey, reader: &PageReader, report: &mut impl FnMut(Event)) -> Result<()> {
        if let (Some(selector), true) = (&self.options.selector, survey.pages.is_empty())
            && survey.skipped.contains_key(&Skip::NoProse)
        {
            return Err(Error::usage(format_args!("--selector {selector:?} finds no text on any page")));
        }
        for (_, css) in self.options.ignore.iter().enumerate().filter(|&(index, _)| !reader.has_ignored(index)) {
            report(Event::Warning(format!("--ignore {css:?} matches nothing on any page")));
        }
        let without_widget = survey.pages.iter().find(|page| page.hydration == Hydration::WithoutWidget);
        if let (Some(page), false) = (without_widget, self.options.terms_only || self.has_widget()) {
            report(Event::Warning(hydration::advice(&page.entry.name, &self.options.input)));
        }
        Ok(())
    }

    fn write_own_files(
        &self,
        survey: &Survey,
        terms: &Terms,
        usage: &[Usage],
        symbols: &[(usize, String)],
        output: &mut Output,
    ) -> Result<()> {
        let json = catalog::json(&survey.pages, terms, usage);
        let mut write = |name, content: &str| output.write(&Entry::named(name), content, None);
        write(CATALOG, &catalog::with_symbols(&json, symbols))?;
        write(GLOSSARY_STYLE, include_str!("glossary.css"))?;
        write(GLOSSARY_SCRIPT, include_str!("../../assets/glossary.js"))?;
        write(GLOSSARY, &glossary::html(&survey.pages, terms, &self.config.language, survey.is_noindex))?;
        if self.plan.has_cards() {
            write(CATALOG_SCRIPT, &catalog::script(&json))?;
            write(CARDS, include_str!("../../assets/cards.js"))?;
        }
        Ok(())
    }

    /// Writes the page at `path` as it was before any run. One that is no text can't have been marked.
    fn write_unmarked(&self, entry: &Entry, path: &Path, output: &mut Output) -> Result<()> {
        let Some(source) = reader::read_marked(path)? else { return Ok(()) };
        let original = marks::without_ours(source, &entry.name, &self.roles);
        output.write(entry, &original, Some(&original))
    }
}
