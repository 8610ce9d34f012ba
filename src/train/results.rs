//! What a finished run leaves beside its model: its scores, and a report of how it went.

use std::collections::BTreeMap;
use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::record::{Record, Scoring};
use super::run::Run;
use super::schedule::Schedule;
use super::{Event, Recipe, Task};
use crate::bundle::Bundle;
use crate::corpus::write::jsonl;
use crate::error::{Error, Result};
use crate::evaluate::Row;
use crate::files::{self, Output, peek};
use crate::metrics::mean;
use crate::report::{self, Chart, Page, Point, SCORE_COLUMNS, Table};

pub const RESULTS: &str = "results.json";
pub const SCORES: &str = "scores.csv";
pub const REPORT: &str = "report.html";
pub const FOLD: &str = "fold.jsonl";
const TITLE: &str = "Training report";

/// A longer run's losses are drawn as the means of several steps.
const LOSS_POINTS: usize = 200;

#[derive(Serialize, Deserialize)]
pub struct Results {
    /// See [`identity`].
    pub recipe: Value,
    /// A hash of the corpora. Results of the first release have none.
    pub data_hash: Option<String>,
    /// Of a cell's base, teacher and word vectors.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sources_hash: Option<String>,
    /// How many were trained on.
    pub passages: usize,
    /// By the name of the set.
    pub scores: BTreeMap<String, Vec<Row>>,
}

/// What tells one cell of an experiment from another, wherever each was run from.
pub fn identity(recipe: &Recipe) -> Result<Value> {
    let base = ("base".into(), recipe.base.file_name().unwrap_or_default().to_string_lossy().into());
    Ok(recipe.settings()?.into_iter().chain([base]).collect())
}

/// The files that every run ends with.
pub fn outputs(out: &Path) -> [Output; 3] {
    [
        Output::new(out.join(RESULTS), |path| peek::has_keys(path, &["recipe", "passages", "scores"])),
        Output::new(out.join(SCORES), |path| peek::first_line(path) == format!("set,{}", SCORE_COLUMNS.join(","))),
        Output::new(out.join(REPORT), |path| is_report(path, TITLE)),
    ]
}

/// Whether a page begins as ours with this title do, up to their styles, which a release may change.
pub fn is_report(path: &Path, title: &str) -> bool {
    Page::new(title).html().split_once("<style>").is_some_and(|(start, _)| peek::head(path).starts_with(start))
}

impl<T: Task> Run<'_, T> {
    /// Scores the model that was kept, and writes the results.
    pub(super) fn conclude(
        &self,
        model: Bundle,
        record: &Record,
        schedule: &Schedule,
        report: &mut dyn FnMut(Event),
    ) -> Result<()> {
        let (out, metric) = (self.context.out, T::METRIC.name());
        let (names, sets): (Vec<_>, Vec<_>) = self.splits.scored().into_iter().unzip();
        let assessed = Vec::from_iter(names.into_iter().zip(self.task.assess(model, &sets, self.context.device)?));
        let mut lines = Vec::from_iter(assessed.iter().map(|(name, set)| format!("{name} {metric} {:.3}", set.score)));
        if let Some(before) = record.before {
            lines[0] += &format!(", from {before:.3} before training");
        }
        let mut table = Table::new(["set"].into_iter().chain(SCORE_COLUMNS));
        for (name, set) in &assessed {
            set.rows.iter().for_each(|row| table.push([(*name).into()].into_iter().chain(report::score_cells(row))));
        }

        let mut page = Page::new(TITLE);
        let step = self.kept(record).map_or(0, |kept| kept.step);
        page.section("Result", &format!("<p>With the weights of step {step}: {}.</p>", lines.join("; ")));
        page.section("Curves", &self.charts(record, schedule)?);
        if !assessed[0].1.rows.is_empty() {
            page.section("Scores", &table.html());
            table.write_csv(&out.join(SCORES))?;
        }
        // The test set's are left out: what is learnt from reading them would leak into the next run.
        if let Some(mistakes) = &assessed[0].1.mistakes {
            page.section(&format!("Worst mistakes on {}", assessed[0].0), mistakes);
        }
        page.preformatted("Data", self.overview);
        page.preformatted("Settings", &self.settings()?);
        files::write(&out.join(REPORT), page.html().as_bytes())?;

        if !self.splits.fold.is_empty() {
            files::write(
                &out.join(FOLD),
                String::from_iter(self.splits.fold.iter().map(jsonl::corpus_row)).as_bytes(),
            )?;
        }
        let scores = assessed.into_iter().map(|(name, set)| (name.to_owned(), set.rows)).collect();
        let results = Results {
            recipe: identity(self.recipe)?,
            data_hash: Some(self.splits.hash.clone()),
            sources_hash: self.context.sources_hash.map(String::from),
            passages: self.splits.train.len(),
            scores,
        };
        files::write(&out.join(RESULTS), &serde_json::to_vec_pretty(&results).map_err(Error::input)?)?;
        report(Event::Note(format!("{} shows how it went", out.join(REPORT).display())));
        report(Event::Result(lines.join("\n") + "\n"));
        Ok(())
    }

    fn charts(&self, record: &Record, schedule: &Schedule) -> Result<String> {
        let (watched, metric) = (self.splits.watched().0, T::METRIC.name());
        let stride = record.losses.len().div_ceil(LOSS_POINTS).max(1);
        let losses = record.losses.chunks(stride).enumerate().map(|(index, losses)| {
            Point::new(index * stride + losses.len(), mean(&Vec::from_iter(losses.iter().copied().map(f64::from))))
        });
        let curve = |across: &dyn Fn(usize) -> usize, score: fn(&Scoring) -> Option<f32>| {
            Vec::from_iter(record.scores.iter().filter_map(|at| Some(Point::new(across(at.step), score(at)?))))
        };
        let before = record.before.map(|score| Point::new(0, score));
        let by_step = before.into_iter().chain(curve(&|step| step, |at| Some(at.score))).collect();
        let seen = |step| schedule.examples_by(step);
        let learning = vec![
            (watched.into(), curve(&seen, |at| Some(at.score))),
            ("a sample of train".into(), curve(&seen, |at| at.train_score)),
        ];
        let charts = [
            Chart { title: "Loss", across: "step", lines: vec![("train".into(), losses.collect())] },
            Chart { title: metric, across: "step", lines: vec![(watched.into(), by_step)] },
            Chart { title: &format!("Learning curve: {metric}"), across: "examples seen", lines: learning },
        ];
        charts.iter().map(Chart::html).collect()
    }

    /// Every key that has a value.
    fn settings(&self) -> Result<String> {
        let keys = self.recipe.keys()?.into_iter();
        let given = keys.filter(|(_, value)| !["null", "[]", "{}"].contains(&&*value.to_string()));
        Ok(given.map(|(key, value)| format!("{key} = {value}\n")).collect())
    }
}
