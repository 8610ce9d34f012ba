use std::path::{Path, PathBuf};

use serde_json::{Map, Value, json};

use super::{CorpusArguments, SearchArguments, VoterArguments, inputs, print, tell};
use crate::bundle::Task;
use crate::error::{Error, Result};
use crate::evaluate::{self, Row, Scores};
use crate::files::{Guard, peek};
use crate::metrics::{Counts, Figures, Kind, LabelScores};
use crate::{corpus, report};

/// Score a model, or a file of predictions, on a labelled corpus
#[derive(clap::Args)]
#[command(after_help = "Example:\n  definienda eval test.jsonl --model my-model --csv scores.csv")]
pub struct Arguments {
    /// The corpus with the right answers
    data: PathBuf,
    /// Score this file instead of a model. Rows pair up by `id`, or else by order
    #[arg(long, value_name = "FILE", conflicts_with_all = ["models", "min_score", "no_gate"])]
    predictions: Option<PathBuf>,
    /// What the predictions are [default: tag]
    #[arg(long, requires = "predictions")]
    task: Option<Task>,
    /// Score relations end to end, on the entities that this model finds
    #[arg(long, value_name = "MODEL", conflicts_with = "predictions")]
    tagger: Option<PathBuf>,
    /// Score keyphrases with this model's labels ranked among them
    #[arg(long, value_name = "MODEL", conflicts_with_all = ["predictions", "tagger"])]
    classifier: Option<PathBuf>,
    #[command(flatten)]
    corpus: CorpusArguments,
    /// Write JSON instead of a table
    #[arg(long)]
    json: bool,
    /// Also write the table to this file
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Write a CSV row for each passage: its terms found, cut off, too long, split and missed
    #[arg(long, value_name = "FILE")]
    errors: Option<PathBuf>,
    /// Replace the files of --csv and --errors even if they are of another kind
    #[arg(long)]
    overwrite: bool,
    #[command(flatten)]
    search: SearchArguments,
    #[command(flatten)]
    models: VoterArguments,
}

pub fn run(arguments: Arguments) -> Result<()> {
    let Arguments { data, predictions, task, tagger, classifier, corpus, json, search, models, .. } = arguments;
    let all_models = models.models.iter().chain(&tagger).chain(&classifier);
    let mut guard = inputs::guard(predictions.iter().chain([&data]), all_models, arguments.overwrite);
    let csv = arguments.csv.map(|path| table_file(&mut guard, &path, &report::SCORE_COLUMNS.join(","))).transpose()?;
    let errors_header = format!("id,{},", Kind::ALL.map(Kind::name).join(","));
    let errors = arguments.errors.map(|path| table_file(&mut guard, &path, &errors_header)).transpose()?;
    let implied = tagger.as_ref().map(|_| Task::Relate).or(classifier.as_ref().map(|_| Task::Keyphrases));
    let voters = if predictions.is_some() { Vec::new() } else { models.load(implied, search)? };
    let spec = voters.first().map(|model| &model.predictor.spec);
    let task = spec.map(|spec| spec.task).or(task).unwrap_or(Task::Tag);
    if errors.is_some() && task != Task::Tag {
        return Err(Error::usage("--errors is for the task tag"));
    }
    let options = corpus::Options { goal: evaluate::goal(task), ..corpus.options() };
    let gold = corpus::read_labelled(&data, &options)?;
    let helper =
        models.device.load_helper(Task::Tag, tagger)?.or(models.device.load_helper(Task::Classify, classifier)?);
    let predicted = match predictions {
        Some(path) => evaluate::pair(&gold, &corpus::read_predictions(&path, &options)?)?,
        None => {
            let voters = Vec::from_iter(voters.iter().map(|model| &model.predictor));
            evaluate::predict_together(&gold, &voters, helper.as_ref())?
        }
    };
    for loss in corpus::losses(&gold).into_iter().chain(corpus::losses(&predicted)) {
        tell(&format!("note: {loss}"));
    }
    if task != Task::Tag {
        let rows = evaluate::rows(task, &gold, &predicted, spec.map_or(0.0, |spec| spec.min_score));
        let table = report::scores(&rows);
        csv.map(|path| table.write_csv(&path)).transpose()?;
        return print(&if json {
            format!("{}\n", rows_json(&rows, gold.len()))
        } else {
            format!("{} passages\n\n{table}", gold.len())
        });
    }
    let scores = Scores::new(&gold, &predicted);
    if let Some([spans, _]) = &scores.labels {
        let only = |absent: fn(&Counts) -> usize| spans.labels.iter().find(|(_, counts)| absent(counts) == 0);
        if let (Some((gold, _)), Some((predicted, _))) = (only(|counts| counts.predicted), only(|counts| counts.gold)) {
            tell(&format!("note: if {gold} and {predicted} are one label, add --rename {gold}={predicted}"));
        }
    }
    csv.map(|path| report::scores(&scores.rows()).write_csv(&path)).transpose()?;
    errors.map(|path| report::error_kinds(&gold, &predicted).write_csv(&path)).transpose()?;
    print(&if json { format!("{}\n", to_json(&scores, gold.len())) } else { to_text(&scores, gold.len()) })
}

/// Where to write a table whose header starts so. One with other columns, such as a corpus, is of another kind.
fn table_file(guard: &mut Guard, path: &Path, header: &str) -> Result<PathBuf> {
    let is_own = |earlier: &Path| peek::first_line(earlier).starts_with(header);
    let has_no_columns = |earlier: &Path| !peek::head(earlier).contains([',', ';', '\t']);
    let is_csv = |earlier: &Path| corpus::Format::of_name(earlier) == Some(corpus::Format::Csv);
    guard.file(path, |earlier| is_own(earlier) || (is_csv(earlier) && has_no_columns(earlier)), is_own)
}

fn rows_json(rows: &[Row], passages: usize) -> Value {
    let row = |Row { measure, label, figures }: &Row| {
        let mut row = figures_json(*figures);
        (row["measure"], row["label"]) = (json!(measure), json!(label));
        row
    };
    json!({"passages": passages, "f1": rounded(rows[0].figures.f1), "scores": Value::from_iter(rows.iter().map(row))})
}

/// As it is printed in the table.
fn rounded(score: f64) -> f64 {
    format!("{score:.3}").parse().unwrap_or(score)
}

fn figures_json(Figures { precision, recall, f1, gold, predicted }: Figures) -> Value {
    let [precision, recall, f1] = [precision, recall, f1].map(rounded);
    json!({"precision": precision, "recall": recall, "f1": f1, "gold": gold, "predicted": predicted})
}

fn labels_json(scores: &LabelScores) -> Value {
    let mut all = figures_json(scores.all.figures());
    let labels = scores.labels.iter().map(|(label, counts)| (label.clone(), figures_json(counts.figures())));
    all["labels"] = Map::from_iter(labels).into();
    all
}

fn to_json(Scores { labels, terms }: &Scores, passages: usize) -> Value {
    let exact = terms.exact.figures();
    json!({
        "passages": passages,
        "precision": rounded(exact.precision),
        "recall": rounded(exact.recall),
        "exact_f1": rounded(exact.f1),
        "paper_f1": rounded(terms.lenient.figures().f1),
        "false_alarm": terms.false_alarm().map(rounded),
        "kinds": Map::from_iter(Kind::ALL.map(|kind| (kind.name().to_owned(), terms.kinds[&kind].into()))),
        "strict": labels.as_ref().map(|[spans, _]| labels_json(spans)),
        "strict_macro": labels.as_ref().map(|[spans, _]| figures_json(spans.macro_average())),
        "token_level": labels.as_ref().map(|[_, tokens]| labels_json(tokens)),
    })
}

fn to_text(scores: &Scores, passages: usize) -> String {
    let kinds = Kind::ALL.map(|kind| format!("{} {}", scores.terms.kinds[&kind], kind.name().replace('_', " ")));
    let mut text = format!("{passages} passages\n\n{}\nTerms: {}\n", report::scores(&scores.rows()), kinds.join(", "));
    if let Some(share) = scores.terms.false_alarm() {
        text += &format!("False alarms: {share:.3} of the passages that define nothing got a term\n");
    }
    text
}
