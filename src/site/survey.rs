//! The first pass: which pages take part, and what each defines.

use std::collections::BTreeMap;
use std::mem;

use definienda_prose::glossary::Spread;
use definienda_prose::read::html::PageText;
use definienda_prose::tagging::Blocks;
use definienda_prose::tagging::trust::Evidence;

use super::config::Config;
use super::definitions;
use super::event::Event;
use super::finder::Finder;
use super::folder::Entry;
use super::own_files::GLOSSARY;
use super::page::Page;
use super::quotes::Quotes;
use super::reader::{PageReader, Reading, Skip};
use super::unlisted::{HostRules, Sign, Signs};
use crate::error::Result;

/// What decides which pages and terms take part.
pub struct Scope<'a> {
    pub host_rules: &'a HostRules,
    pub config: &'a Config,
    pub quotes: &'a Quotes<'a>,
    pub is_excluded: &'a dyn Fn(&Entry) -> bool,
}

#[derive(Default)]
pub struct Survey<'a> {
    pub pages: Vec<Page>,
    pub skipped: BTreeMap<Skip, Vec<&'a Entry>>,
    /// Whether every page asks not to be indexed, as in a preview.
    pub is_noindex: bool,
    pub spread: Spread,
    /// What all pages show of the author's use of emphasis.
    evidence: Evidence,
    /// The pages that show too little of it by themselves, and wait for the others.
    undecided: Vec<Page>,
}

impl<'a> Survey<'a> {
    pub fn take(
        files: &'a [Entry],
        scope: &Scope,
        reader: &PageReader,
        finder: &mut Finder,
        report: &mut impl FnMut(Event),
    ) -> Result<Self> {
        let entries = Vec::from_iter(files.iter().filter(|entry| entry.is_page() && entry.name != GLOSSARY));
        let mut survey = Self::default();
        // A sign that every page has, as in a preview, sets none apart. The glossary must be behind it too.
        let mut common = scope.host_rules.signs(GLOSSARY);
        common.extend([Sign::Noindex, Sign::Draft]);
        let mut waiting = Vec::<(&Entry, Signs)>::new();
        for &entry in &entries {
            let Reading { mut signs, is_content, page } = reader.read(entry)?;
            signs.extend(scope.host_rules.signs(&entry.name));
            if is_content {
                common.retain(|sign| signs.contains(sign));
            }
            match page {
                _ if (scope.is_excluded)(entry) => survey.skip(entry, Skip::Excluded),
                Ok(_) if !signs.is_empty() => waiting.push((entry, signs)),
                Ok((page, prose)) => survey.add(page, &prose, scope, finder)?,
                Err(refusal) => {
                    refusal.warning.into_iter().for_each(|warning| report(Event::Warning(warning)));
                    survey.skip(entry, refusal.skip);
                }
            }
            if waiting.last().is_none_or(|&(last, _)| last.path != entry.path) {
                report(survey.progress(entries.len()));
            }
        }
        for (entry, signs) in waiting {
            match signs.is_subset(&common).then(|| reader.read(entry)).transpose()? {
                Some(Reading { page: Ok((page, prose)), .. }) => survey.add(page, &prose, scope, finder)?,
                _ => survey.skip(entry, Skip::Unlisted),
            }
            report(survey.progress(entries.len()));
        }
        let undecided = mem::take(&mut survey.undecided);
        let total = undecided.len();
        for (done, page) in (1..).zip(undecided) {
            let prose = reader.reread(&page)?;
            survey.find(page, (&prose, &Blocks::of_page(&prose)), survey.evidence.is_trusted(), scope, finder)?;
            report(Event::Progress { stage: "Finishing", done, total });
        }
        survey.is_noindex = common.contains(&Sign::Noindex);
        Ok(survey)
    }

    fn add(&mut self, page: Page, prose: &PageText, scope: &Scope, finder: &mut Finder) -> Result<()> {
        let blocks = Blocks::of_page(prose);
        match pollster::block_on(self.decide(&blocks, finder)).map_err(|error| error.at(&page.entry.name))? {
            Some(is_trusted) => self.find(page, (prose, &blocks), is_trusted, scope, finder)?,
            None => self.undecided.push(page),
        }
        Ok(())
    }

    /// Whether to read a page with its emphasis, unless that has to wait.
    async fn decide(&mut self, blocks: &Blocks<'_>, finder: &mut Finder) -> Result<Option<bool>> {
        // Weighing reads a page twice, so once the author's habit is known, it is kept for pages that seem to break it.
        if let Some(habit) = self.evidence.habit() {
            let seen = blocks.glance(habit, finder).await?;
            if !seen.is_enough() || seen.is_trusted() == habit {
                // A reading with emphasis confirms no term, and would only count against the habit.
                self.evidence += if habit { Evidence::default() } else { seen };
                return Ok(Some(habit));
            }
        }
        let Some(evidence) = blocks.weigh(finder).await? else { return Ok(Some(false)) };
        self.evidence += evidence;
        Ok(evidence.is_enough().then(|| evidence.is_trusted()))
    }

    fn find(
        &mut self,
        page: Page,
        (prose, blocks): (&PageText, &Blocks),
        is_trusted: bool,
        scope: &Scope,
        finder: &mut Finder,
    ) -> Result<()> {
        let found = finder.find(prose, blocks, is_trusted).map_err(|error| error.at(&page.entry.name))?;
        self.spread.add(prose);
        let page = definitions::survey(page, prose, &found, finder.min_score(), scope.config);
        self.pages.push(Page { matches: scope.quotes.matches(&page, prose), ..page });
        Ok(())
    }

    fn skip(&mut self, entry: &'a Entry, reason: Skip) {
        self.skipped.entry(reason).or_default().push(entry);
    }

    fn progress(&self, total: usize) -> Event {
        let done = self.pages.len() + self.undecided.len() + self.skipped.values().map(Vec::len).sum::<usize>();
        Event::Progress { stage: "Reading", done, total }
    }
}
