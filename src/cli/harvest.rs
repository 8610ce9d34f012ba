use std::path::{Path, PathBuf};

use super::convert::Destination;
use super::{InputArguments, inputs, tell};
use crate::corpus::harvest::{self, Settings};
use crate::corpus::write::{Target, jsonl};
use crate::error::{Error, Result};
use crate::files::peek;

/// Make a corpus from the terms that authors have marked in their documents
#[derive(clap::Args)]
#[command(after_help = "Example:\n  definienda harvest thesis/ --macro defn --out terms.jsonl")]
pub struct Arguments {
    /// Files, or folders to look through
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
    /// The JSON Lines file to write, or - for standard output
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Replace FILE even if it is of another kind
    #[arg(long)]
    overwrite: bool,
    /// A LaTeX command that marks a term wherever it stands; may be repeated
    #[arg(long = "macro", value_name = "NAME")]
    macros: Vec<String>,
    /// A LaTeX environment whose emphasis marks terms, as a definition's does; may be repeated
    #[arg(long = "environment", value_name = "NAME")]
    environments: Vec<String>,
    /// The most paragraphs that define nothing, for each that defines something
    #[arg(long, value_name = "RATIO", default_value_t = 2.0)]
    negatives: f64,
    #[command(flatten)]
    input: InputArguments,
}

pub fn run(Arguments { paths, out, overwrite, macros, environments, negatives, input }: Arguments) -> Result<()> {
    if !(0.0..).contains(&negatives) {
        return Err(Error::usage("--negatives must be a number from 0 up"));
    }
    if Target::of_name(&out).is_some_and(|target| target != Target::Jsonl) {
        let cause = "a harvest is a JSON Lines file, so end its name in .jsonl; `convert` makes other formats of it";
        return Err(Error::usage(cause).at(out.display()));
    }
    let mut guard = inputs::guard(&paths, [], overwrite);
    let is_harvest = |earlier: &Path| peek::has_keys(earlier, &["id", "line", "spans"]);
    let destination = Destination::new(&mut guard, &out, Target::Jsonl, is_harvest)?;
    let macros = macros.iter().map(|name| name.trim_start_matches('\\').to_owned()).collect();
    let harvest = harvest::harvest(&paths, &Settings { reading: input.options(), macros, environments, negatives })?;
    harvest.warnings.iter().for_each(|warning| tell(&format!("warning: {warning}")));
    if harvest.passages.is_empty() {
        return Err(Error::input(format_args!(
            "no term is marked in the {} files; terms are found by <dfn> and :dfn:, by emphasis in a definition's box \
             or environment, or by --macro or --environment",
            harvest.files.len()
        )));
    }
    destination.write(&String::from_iter(harvest.passages.iter().map(jsonl::corpus_row)))?;

    let terms: usize = harvest.passages.iter().map(|passage| passage.term_texts().len()).sum();
    let (files, defining) = (harvest.files.len(), harvest.defining());
    tell(&format!("files: {files}\npassages that define something: {defining}, with {terms} terms"));
    tell(&format!("passages that define nothing: {}", harvest.passages.len() - defining));
    let left_out = [
        ("paragraphs that may define a term without marking it", harvest.doubtful),
        ("repeated paragraphs", harvest.repeats),
        ("paragraphs that define nothing, beyond --negatives", harvest.spare),
    ];
    left_out
        .iter()
        .filter(|(_, count)| *count > 0)
        .for_each(|(what, count)| tell(&format!("left out: {what}: {count}")));
    Ok(())
}
