use std::collections::BTreeSet;
use std::path::PathBuf;

use super::output::{self, Writer};
use super::texts::TextArguments;
use super::{MinScoreArgument, ModelArguments, print, tell};
use crate::bundle::Task;
use crate::corpus::Goal;
use crate::error::Result;
use crate::evaluate::{related, tagged};

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    /// A line for each relation: its head, label, tail, score and passage, parted by tabs
    Text,
    /// A row for each passage, with its fields, `spans` and `relations`
    Jsonl,
    /// The annotation file for one passage
    Brat,
}

/// Find the relations between entities
#[derive(clap::Args)]
#[command(after_help = "Example:\n  definienda relate abstracts.jsonl --model my-relations --tagger my-entities")]
pub struct Arguments {
    #[command(flatten)]
    input: TextArguments,
    /// Find the entities with this model [default: take the input's spans]
    #[arg(long, value_name = "MODEL")]
    tagger: Option<PathBuf>,
    /// How to write the results
    #[arg(long, default_value = "text", ignore_case = true)]
    format: Format,
    #[command(flatten)]
    min_score: MinScoreArgument,
    #[command(flatten)]
    model: ModelArguments,
}

pub fn run(
    Arguments { input, tagger, format, min_score, model: ModelArguments { model, device } }: Arguments,
) -> Result<()> {
    let model = device.load_for(Task::Relate, &model, min_score)?.predictor;
    let tagger = device.load_helper(Task::Tag, tagger)?;
    let known = model.spec.pairing.as_ref().map(|pairing| pairing.types.clone()).unwrap_or_default();
    let mut seen = BTreeSet::from_iter(known.clone());
    let mut writer =
        Writer::new(if matches!(format, Format::Brat) { output::Format::Brat } else { output::Format::Jsonl });
    let input = if tagger.is_some() { input } else { input.with_goal(Goal::Relations) };
    input.answer(|passages| {
        for passage in tagger.iter().try_fold(passages, tagged)? {
            let passage = related(passage, &model)?;
            for span in passage.with_spans().1.iter().filter(|span| seen.insert(span.label.clone())) {
                tell(&format!(
                    "warning: {}: the model relates no {}, only {}",
                    passage.place,
                    span.label,
                    known.join(", ")
                ));
            }
            print(&if matches!(format, Format::Text) {
                output::relation_lines(&passage)
            } else {
                writer.passage(&passage)?
            })?;
        }
        Ok(String::new())
    })?;
    print(&writer.finish())
}
