//! An experiment's results in one place, with their mean and spread over folds and seeds.

use std::collections::BTreeMap;
use std::path::Path;

use html_escape::encode_text;

use super::results::{REPORT, Results, SCORES, is_report};
use super::sweep;
use crate::error::Result;
use crate::evaluate::{Measure, Row};
use crate::files::{self, Output, peek};
use crate::metrics::{mean, spread};
use crate::report::{self, Cell, Chart, Page, Point, SCORE_COLUMNS, Table};

const SUMMARY: &str = "summary.csv";
const TITLE: &str = "Experiment report";
const MEAN_COLUMNS: [&str; 6] = ["precision", "precision_sd", "recall", "recall_sd", "f1", "f1_sd"];

/// Cells that differ only in these are repeats of one setting.
const REPEATS: [&str; 2] = ["seed", "fold"];

pub struct Finished<'a> {
    pub number: usize,
    pub cell: &'a sweep::Cell,
    pub results: Results,
}

/// One line of scores, as each repeat of a setting gave it.
struct Repeated<'a> {
    repeats: &'a [Finished<'a>],
    set: &'a str,
    rows: Vec<&'a Row>,
}

pub fn folder_name(number: usize) -> String {
    format!("cell-{number:03}")
}

/// What [`write`] would replace.
pub fn outputs(out: &Path) -> Vec<Output> {
    let is_scores = |header: String| header.starts_with("cell,") && header.ends_with(&SCORE_COLUMNS.join(","));
    vec![
        Output::new(out.join(SCORES), |path| is_scores(peek::first_line(path))),
        Output::new(out.join(SUMMARY), |path| peek::first_line(path).ends_with(&MEAN_COLUMNS.join(","))),
        Output::new(out.join(REPORT), |path| is_report(path, TITLE)),
    ]
}

/// Writes the files, and gives the main scores as text. The cells are in their order.
pub fn write(finished: &[Finished], extent: &str, out: &Path) -> Result<String> {
    let settings = finished.chunk_by(|a, b| a.cell.name_without(&REPEATS) == b.cell.name_without(&REPEATS));
    let lines = Vec::from_iter(settings.flat_map(Repeated::all));
    let headline = headline(&lines);
    every_score(finished).write_csv(&out.join(SCORES))?;
    means(&lines).write_csv(&out.join(SUMMARY))?;

    let mut page = Page::new(TITLE);
    let method = "Figures are means over folds and seeds, ± the sample's standard deviation.";
    page.section("Scores", &format!("<p>{extent}. {method}</p>\n{}", headline.html()));
    page.section("Learning curve", &learning_curves(&lines)?);
    let link = |Finished { number, cell, .. }: &Finished| {
        let (folder, name) = (folder_name(*number), cell.name_without(&[]));
        format!("<a href=\"{folder}/{REPORT}\">{folder}</a>: {}<br>\n", encode_text(&name))
    };
    page.section("Each cell's curves and mistakes", &String::from_iter(finished.iter().map(link)));
    files::write(&out.join(REPORT), page.html().as_bytes())?;
    Ok(headline.to_string())
}

impl<'a> Repeated<'a> {
    fn all(repeats: &'a [Finished<'a>]) -> impl Iterator<Item = Self> {
        let mut lines: BTreeMap<_, Vec<&Row>> = BTreeMap::new();
        for (set, rows) in repeats.iter().flat_map(|finished| &finished.results.scores) {
            rows.iter().for_each(|row| lines.entry((set, row.measure, &row.label)).or_default().push(row));
        }
        lines.into_iter().map(move |((set, ..), rows)| Self { repeats, set, rows })
    }

    fn setting(&self) -> impl Iterator<Item = &'a (&'static str, String)> {
        self.repeats[0].cell.values.iter().filter(|(key, _)| !REPEATS.contains(key))
    }

    fn header(&self) -> impl Iterator<Item = &'static str> {
        self.setting().map(|(key, _)| *key).chain(["set", "measure", "label", "runs"])
    }

    fn names(&self) -> impl Iterator<Item = Cell> {
        let setting = self.setting().map(|(_, value)| value.as_str()).chain([self.set]).map(Cell::from);
        setting.chain(report::row_names(self.rows[0])).chain([Cell::Count(self.rows.len())])
    }

    /// The mean and spread of precision, recall and F1.
    fn figures(&self) -> [(f64, Option<f64>); 3] {
        [0, 1, 2].map(|which| {
            let figure = |Row { figures, .. }: &&Row| [figures.precision, figures.recall, figures.f1][which];
            let values = Vec::from_iter(self.rows.iter().map(figure));
            (mean(&values), spread(&values))
        })
    }

    /// Whether it is the score by which models are compared on its set.
    fn is_main(&self) -> bool {
        let main = &self.repeats[0].results.scores[self.set][0];
        (self.rows[0].measure, &self.rows[0].label) == (main.measure, &main.label)
    }
}

/// Each set's main score, with the token-level one or the paper's beside it.
fn headline(lines: &[Repeated]) -> Table {
    let mut table = Table::new(lines[0].header().chain(["precision", "recall", "f1"]));
    for line in lines {
        let Row { measure, label, .. } = line.rows[0];
        let has_spans = line.repeats[0].results.scores[line.set][0].measure == Measure::Strict;
        let beside = if has_spans { Measure::TokenLevel } else { Measure::LenientTerms };
        if line.is_main() || (*measure == beside && label.is_none()) {
            table.push(line.names().chain(line.figures().map(|(mean, spread)| Cell::Mean(mean, spread))));
        }
    }
    table
}

fn means(lines: &[Repeated]) -> Table {
    let mut table = Table::new(lines[0].header().chain(MEAN_COLUMNS));
    for line in lines {
        let figures = line.figures().map(|(mean, spread)| [Cell::Share(mean), spread.map_or("".into(), Cell::Share)]);
        table.push(line.names().chain(figures.into_iter().flatten()));
    }
    table
}

fn every_score(finished: &[Finished]) -> Table {
    let keys = finished[0].cell.values.iter().map(|(key, _)| *key);
    let mut table = Table::new(["cell"].into_iter().chain(keys).chain(["set"]).chain(SCORE_COLUMNS));
    for Finished { number, cell, results } in finished {
        for (set, row) in results.scores.iter().flat_map(|(set, rows)| rows.iter().map(move |row| (set, row))) {
            let names = cell.values.iter().map(|(_, value)| value).chain([set]).map(|name| name.as_str().into());
            table.push([Cell::Count(*number)].into_iter().chain(names).chain(report::score_cells(row)));
        }
    }
    table
}

/// A chart for each set, with a line for each setting across the training sizes.
fn learning_curves(lines: &[Repeated]) -> Result<String> {
    let mut sets: BTreeMap<&str, BTreeMap<String, Vec<Point>>> = BTreeMap::new();
    for line in lines.iter().filter(|line| line.is_main()) {
        let Finished { cell, results, .. } = &line.repeats[0];
        let [.., (f1, spread)] = line.figures();
        let name = Some(cell.name_without(&["train_size", REPEATS[0], REPEATS[1]])).filter(|name| !name.is_empty());
        let points = sets.entry(line.set).or_default().entry(name.unwrap_or("mean".into())).or_default();
        points.push(Point { spread: spread.unwrap_or(0.0), ..Point::new(results.passages, f1) });
        points.sort_by(|a, b| a.x.total_cmp(&b.x));
    }
    let chart = |(set, lines): (&str, BTreeMap<_, _>)| {
        Chart { title: &format!("F1 on {set}"), across: "passages trained on", lines: lines.into_iter().collect() }
            .html()
    };
    sets.into_iter().map(chart).collect()
}
