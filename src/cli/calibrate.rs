use std::path::PathBuf;

use super::{CorpusArguments, DeviceArgument, OutArguments, print, tell};
use crate::bundle::{Bundle, Task};
use crate::calibrate::{self, Band, Cut};
use crate::corpus;
use crate::engine::record_probe;
use crate::error::{Error, ErrorKind, Result};
use crate::report::{Cell, Table};

/// Make a model's scores say how often it is right, and choose its threshold
#[derive(clap::Args)]
#[command(after_help = "Example:\n  definienda calibrate my-model dev.jsonl --marked-share 0.2 --out calibrated")]
pub struct Arguments {
    /// A model's folder, or a Hugging Face folder or hub name
    model: PathBuf,
    /// Labelled corpora that the model was not trained on
    #[arg(required = true)]
    data: Vec<PathBuf>,
    /// The share of passages that have a span where the model will be used [default: as in DATA]
    #[arg(long, value_name = "SHARE")]
    marked_share: Option<f64>,
    /// Choose a threshold that marks at most this share of the passages that have no span
    #[arg(long, value_name = "SHARE")]
    false_alarms: Option<f64>,
    #[command(flatten)]
    out: OutArguments,
    #[command(flatten)]
    corpus: CorpusArguments,
    #[command(flatten)]
    device: DeviceArgument,
}

pub fn run(Arguments { model, data, marked_share, false_alarms, out, corpus, device }: Arguments) -> Result<()> {
    if marked_share.is_some_and(|share| !(share > 0.0 && share < 1.0)) {
        return Err(Error::usage("--marked-share must be above 0 and below 1"));
    }
    if false_alarms.is_some_and(|share| !(0.0..=1.0).contains(&share)) {
        return Err(Error::usage("--false-alarms must be from 0 to 1"));
    }
    let settings = calibrate::Settings { marked_share, false_alarms };
    let lock = out.lock(&model, &data)?;
    let (out, options) = (out.out, corpus.options());
    let gold = data.iter().map(|path| corpus::read_labelled(path, &options)).collect::<Result<Vec<_>>>()?.concat();
    let mut bundle = Bundle::find(&model)?;
    bundle.spec.expect(Task::Tag).map_err(|error| error.at(model.display()))?;
    if bundle.drop_gate() {
        bundle.probe = Some(record_probe(&bundle)?);
        tell(
            "the model's gate was fitted to its old scores, so it is left out; `train --side-head gate` fits a new one",
        );
    }
    let device = device.device.find()?;
    let trial =
        device.guard(|| calibrate::fit(&mut bundle, &gold, settings, &device)).map_err(|error| match error.kind() {
            ErrorKind::Input => error.at(Vec::from_iter(data.iter().map(|path| path.to_string_lossy())).join(", ")),
            _ => error.at(model.display()),
        })?;
    bundle.save(&out)?;
    drop(lock);
    tell(&format!("{} holds the model, with a minimum score of {}", out.display(), bundle.spec.min_score));
    print(&format!("{}\n{}", bands_table(trial.bands()), cuts_table(&trial.cuts())))
}

fn bands_table(bands: impl Iterator<Item = Band>) -> Table {
    let mut table = Table::new(["spans", "mean score", "right"]);
    bands.for_each(|band| table.push([Cell::Count(band.spans), Cell::Share(band.mean_score), Cell::Share(band.right)]));
    table
}

fn cuts_table(cuts: &[Cut]) -> Table {
    let mut table = Table::new(["min score", "precision", "recall", "f1", "false alarms"]);
    for &Cut { min_score, precision, recall, f1, false_alarms } in cuts {
        table.push([min_score.into(), precision, recall, f1, false_alarms].map(Cell::Share));
    }
    table
}
