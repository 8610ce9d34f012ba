use super::output::ListFormat;
use super::texts::TextArguments;
use super::{MinScoreArgument, VoterArguments};
use crate::bundle::Task;
use crate::corpus::{Goal, prose};
use crate::error::Result;
use crate::infer::labels::vote;

/// Give each passage its labels
#[derive(clap::Args)]
#[command(after_help = "Example:\n  definienda classify abstracts.csv --model my-classifier --format jsonl")]
pub struct Arguments {
    #[command(flatten)]
    input: TextArguments,
    /// How to write the results
    #[arg(long, default_value = "text", ignore_case = true)]
    format: ListFormat,
    #[command(flatten)]
    min_score: MinScoreArgument,
    #[command(flatten)]
    models: VoterArguments,
}

pub fn run(Arguments { input, format, min_score, models }: Arguments) -> Result<()> {
    let models = models.load(Some(Task::Classify), min_score)?;
    let voters = Vec::from_iter(models.iter().map(|model| &model.predictor));
    input.with_goal(Goal::Labels).answer(|passages| {
        let found = vote(&voters, &prose(&passages)?)?;
        Ok(passages.into_iter().zip(found).map(|(passage, labels)| format.write(passage, "labels", labels)).collect())
    })
}
