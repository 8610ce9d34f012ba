use std::path::PathBuf;

use super::output::ListFormat;
use super::texts::TextArguments;
use super::{MinScoreArgument, ModelArguments};
use crate::bundle::Task;
use crate::corpus::{Goal, prose};
use crate::error::Result;
use crate::infer::keyphrases;

/// List the phrases that say what each passage is about, best first
#[derive(clap::Args)]
#[command(after_help = "Example:\n  definienda keyphrases abstracts.jsonl --model my-keyphrases")]
pub struct Arguments {
    #[command(flatten)]
    input: TextArguments,
    /// Rank this model's labels among the phrases, for keywords that don't occur in the text
    #[arg(long, value_name = "MODEL")]
    classifier: Option<PathBuf>,
    /// How to write the results
    #[arg(long, default_value = "text", ignore_case = true)]
    format: ListFormat,
    #[command(flatten)]
    min_score: MinScoreArgument,
    #[command(flatten)]
    model: ModelArguments,
}

pub fn run(
    Arguments { input, classifier, format, min_score, model: ModelArguments { model, device } }: Arguments,
) -> Result<()> {
    let model = device.load_for(Task::Keyphrases, &model, min_score)?;
    let classifier = device.load_helper(Task::Classify, classifier)?;
    input.with_goal(Goal::Keyphrases).answer(|passages| {
        let found = keyphrases::merged(&model.predictor, classifier.as_ref(), &prose(&passages)?, None)?;
        Ok(passages
            .into_iter()
            .zip(found)
            .map(|(passage, phrases)| format.write(passage, "keyphrases", phrases))
            .collect())
    })
}
