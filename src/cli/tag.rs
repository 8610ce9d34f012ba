use super::output::{self, Writer};
use super::texts::TextArguments;
use super::{ModelArguments, SearchArguments, print, tell};
use crate::bundle::Task;
use crate::error::Result;
use crate::evaluate::tagged;
use crate::profile::Recording;

/// Find the terms, or other spans, in text
#[derive(clap::Args)]
#[command(after_help = "Example:\n  definienda tag --text 'A graph is called bipartite if it has no odd cycle.'")]
pub struct Arguments {
    #[command(flatten)]
    input: TextArguments,
    /// How to write the results
    #[arg(long, default_value = "text", ignore_case = true)]
    format: output::Format,
    /// Print the time of each operation to standard error; with `--device cpu`
    #[arg(long)]
    profile: bool,
    #[command(flatten)]
    search: SearchArguments,
    #[command(flatten)]
    model: ModelArguments,
}

pub fn run(Arguments { input, format, profile, search, model }: Arguments) -> Result<()> {
    let model = model.device.load_for(Task::Tag, &model.model, search)?;
    let (recording, mut writer) = (profile.then(Recording::start), Writer::new(format));
    input.answer(|passages| {
        tagged(passages, &model.predictor)?.iter().map(|passage| writer.passage(passage)).collect()
    })?;
    recording.into_iter().for_each(|recording| tell(&recording.finish()));
    print(&writer.finish())
}
