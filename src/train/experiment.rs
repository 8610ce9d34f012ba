//! Runs the cells of an experiment. Each has a folder to itself, so any machine can run any of them.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::{fs, io};

use super::results::{RESULTS, Results, identity};
use super::splits::Splits;
use super::summary::{self, Finished};
use super::sweep::Cell;
use super::{Event, Recipe, RunContext, Start, sources, train};
use crate::error::{Error, Result};
use crate::files::{Guard, Lock};
use crate::report::{self, Table};

pub struct Experiment<'a> {
    cells: Vec<Cell>,
    out: &'a Path,
}

impl<'a> Experiment<'a> {
    pub fn new(recipe: &Recipe, out: &'a Path) -> Result<Self> {
        recipe.check()?;
        if !recipe.is_experiment() {
            return Err(Error::usage("there are no cells: the recipe has neither `folds` nor a `sweep`"));
        }
        let cells = Cell::all(recipe)?;
        for cell in &cells {
            cell.recipe.check().map_err(|error| error.at(cell.name_without(&[])))?;
        }
        Ok(Self { cells, out })
    }

    /// Takes the folder of one cell, so that others can run beside it, or else that of the whole experiment.
    ///
    /// Each locks its own folder before it looks at the other kind, so of two that overlap at most one goes on.
    pub fn lock(&self, cell: Option<usize>, guard: &Guard) -> Result<Lock> {
        if let Some(number) = cell {
            let recipe = &self.cell(number)?.recipe;
            let lock = guard.folder(&self.folder(number), |folder| recipe.outputs(folder))?;
            return Lock::check_free(self.out).map(|()| lock);
        }
        let lock = guard.folder(self.out, summary::outputs)?;
        for (number, cell) in (1..).zip(&self.cells) {
            let folder = self.folder(number);
            Lock::check_free(&folder)?;
            guard.check(&cell.recipe.outputs(&folder))?;
        }
        Ok(lock)
    }

    /// Runs the cell with this number, counted from 1.
    pub fn run_cell(&self, number: usize, context: RunContext, report: &mut dyn FnMut(Event)) -> Result<()> {
        let (cell, count) = (self.cell(number)?, self.cells.len());
        report(Event::Note(format!("\ncell {number} of {count}: {}", cell.name_without(&[]))));
        let (out, hash) = (&self.folder(number), sources::hash(&cell.recipe)?);
        train(&cell.recipe, RunContext { out, sources_hash: Some(&hash), ..context }, report)
    }

    /// Runs every cell, or on resuming those that have not finished, and sums them up.
    pub fn run(&self, context: RunContext, guard: &Guard, report: &mut dyn FnMut(Event)) -> Result<()> {
        let numbers = 1..=self.cells.len();
        // Better now than after hours of the cells before.
        numbers.clone().try_for_each(|number| context.start.check(&self.folder(number)))?;
        if context.start == Start::Resume {
            let finished = self.finished()?;
            self.check_data(&finished, Some(&Splits::read(&self.cells[0].recipe)?.hash))?;
            self.check_sources(&finished, |recipe, _| sources::hash(recipe))?;
        }
        for number in numbers {
            if context.start != Start::Resume || self.results(number)?.is_none() {
                let _lock = Lock::new(&self.folder(number))?;
                self.run_cell(number, context, &mut |event| match event {
                    Event::Result(lines) => report(Event::Note(lines.trim_end().to_owned())),
                    event => report(event),
                })?;
            }
        }
        self.summarize(guard, report)
    }

    /// A line for each cell, with whether it has finished.
    pub fn list(&self) -> Result<String> {
        let keys = self.cells[0].values.iter().map(|(key, _)| *key);
        let mut table = Table::new(["cell"].into_iter().chain(keys).chain(["finished"]));
        for (number, cell) in (1..).zip(&self.cells) {
            let finished = if self.results(number)?.is_some() { "yes" } else { "no" };
            let values = cell.values.iter().map(|(_, value)| value.as_str()).chain([finished]).map(Into::into);
            table.push([report::Cell::Count(number)].into_iter().chain(values));
        }
        Ok(table.to_string())
    }

    /// Writes the tables and the report of the cells that have finished. It takes no lock, as others may still be running.
    pub fn summarize(&self, guard: &Guard, report: &mut dyn FnMut(Event)) -> Result<()> {
        guard.check(&summary::outputs(self.out))?;
        let finished = self.finished()?;
        // Against each other, since the corpora need not be where results are gathered.
        self.check_data(&finished, finished.iter().find_map(|cell| cell.results.data_hash.as_deref()))?;
        self.check_sources(&finished, |_, first| Ok(first.to_owned()))?;
        if finished.is_empty() {
            return Err(Error::input("no cell has finished here").at(self.out.display()));
        }
        let extent = format!("{} of {} cells have finished", finished.len(), self.cells.len());
        let table = summary::write(&finished, &extent, self.out)?;
        report(Event::Note(format!("\n{extent}; {} has their tables and report", self.out.display())));
        report(Event::Result(table));
        Ok(())
    }

    fn finished(&self) -> Result<Vec<Finished<'_>>> {
        let mut finished = Vec::new();
        for (number, cell) in (1..).zip(&self.cells) {
            finished.extend(self.results(number)?.map(|results| Finished { number, cell, results }));
        }
        Ok(finished)
    }

    fn check_data(&self, finished: &[Finished], hash: Option<&str>) -> Result<()> {
        let differs = |cell: &&Finished| cell.results.data_hash.as_deref().is_some_and(|own| Some(own) != hash);
        finished.iter().find(differs).map_or(Ok(()), |cell| {
            let fault = "this cell was run on other data; give all cells the same, or run them again with --overwrite";
            Err(Error::input(fault).at(self.folder(cell.number).join(RESULTS).display()))
        })
    }

    /// `expected` gives the hash for all the cells of one base, from the recipe and the hash of the first.
    fn check_sources(&self, finished: &[Finished], expected: impl Fn(&Recipe, &str) -> Result<String>) -> Result<()> {
        let mut by_base = HashMap::new();
        for Finished { number, cell: Cell { recipe, .. }, results } in finished {
            let Some(own) = &results.sources_hash else { continue };
            if !by_base.contains_key(&recipe.base) {
                by_base.insert(&recipe.base, expected(recipe, own)?);
            }
            if by_base[&recipe.base] != *own {
                let fault = "this cell was run with another base, teacher or word vectors; give all cells the same, \
                    or run them again with --overwrite";
                return Err(Error::input(fault).at(self.folder(*number).join(RESULTS).display()));
            }
        }
        Ok(())
    }

    fn cell(&self, number: usize) -> Result<&Cell> {
        let (cell, count) = (number.checked_sub(1).and_then(|index| self.cells.get(index)), self.cells.len());
        cell.ok_or_else(|| Error::usage(format_args!("there is no cell {number}: they are 1 to {count}")))
    }

    fn folder(&self, number: usize) -> PathBuf {
        self.out.join(summary::folder_name(number))
    }

    fn results(&self, number: usize) -> Result<Option<Results>> {
        let path = self.folder(number).join(RESULTS);
        let results: Results = match fs::read(&path) {
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => return Ok(None),
            read => serde_json::from_slice(&read.map_err(|cause| Error::io(&path, cause))?)
                .map_err(|cause| Error::input(cause).at(path.display()))?,
        };
        if results.recipe != identity(&self.cells[number - 1].recipe)? {
            let fault = "this cell was run with other settings; give the same, or run it again with --overwrite";
            return Err(Error::input(fault).at(path.display()));
        }
        Ok(Some(results))
    }
}
