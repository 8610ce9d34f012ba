//! The command line: arguments and printing, nothing else. See docs/cli.md.

mod bench;
mod calibrate;
mod classify;
mod convert;
mod eval;
mod export;
mod glossary;
mod harvest;
mod info;
mod inputs;
mod keyphrases;
mod output;
mod progress;
mod quantize;
mod relate;
mod serve;
mod site;
mod tag;
mod texts;
mod train;

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{Args, CommandFactory, Parser, Subcommand};

use crate::bundle::{Bundle, MANIFEST, Task};
use crate::corpus;
use crate::error::{Error, ErrorKind, Result};
use crate::files::Lock;
use crate::infer::Predictor;
use crate::{Device, Model, Options};

/// Finds the terms that a scientific text defines.
#[derive(Parser)]
#[command(version)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Tag(tag::Arguments),
    Glossary(glossary::Arguments),
    Classify(classify::Arguments),
    Relate(relate::Arguments),
    Keyphrases(keyphrases::Arguments),
    Train(Box<train::Arguments>),
    Eval(eval::Arguments),
    Quantize(quantize::Arguments),
    Calibrate(calibrate::Arguments),
    Export(export::Arguments),
    Convert(convert::Arguments),
    Harvest(harvest::Arguments),
    #[command(hide = true)]
    Serve(serve::Arguments),
    Site(site::Arguments),
    Info(info::Arguments),
    Bench(bench::Arguments),
    /// Print a script that completes commands and flags in a shell
    #[command(after_help = "Example:\n  source <(definienda completions bash)")]
    Completions {
        shell: clap_complete::Shell,
    },
}

#[derive(Args)]
struct DeviceArgument {
    /// auto, cpu, wgpu, cuda or cuda:N
    #[arg(long, default_value = "auto")]
    device: Device,
}

#[derive(Args)]
struct ModelArguments {
    /// A model's folder, a Hugging Face folder or hub name, or `default`: the built-in model
    #[arg(long, default_value = "default")]
    model: PathBuf,
    #[command(flatten)]
    device: DeviceArgument,
}

#[derive(Args)]
struct VoterArguments {
    /// A model's folder, a Hugging Face folder or hub name, or `default`. Classifiers vote if it is repeated
    #[arg(long = "model", value_name = "MODEL", default_value = "default")]
    models: Vec<PathBuf>,
    #[command(flatten)]
    device: DeviceArgument,
}

#[derive(Args, Clone, Copy, Default)]
struct MinScoreArgument {
    /// Leave out what scores less than P [default: the model's own threshold]
    #[arg(long, value_name = "P")]
    min_score: Option<f32>,
}

#[derive(Args, Clone, Copy)]
struct SearchArguments {
    #[command(flatten)]
    min_score: MinScoreArgument,
    /// Read all text with the whole model: slower, for a few more terms. A lower --min-score does so too
    #[arg(long)]
    no_gate: bool,
}

impl From<MinScoreArgument> for SearchArguments {
    fn from(min_score: MinScoreArgument) -> Self {
        Self { min_score, no_gate: false }
    }
}

#[derive(Args)]
struct OutArguments {
    /// The folder for the result
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Replace the model in DIR
    #[arg(long)]
    overwrite: bool,
}

#[derive(Args)]
struct InputArguments {
    /// The input's format [default: by its extension]
    #[arg(long, value_name = "FORMAT", ignore_case = true)]
    from: Option<corpus::Format>,
    /// The input's encoding, such as windows-1252 or utf-16 [default: utf-8]
    #[arg(long, value_name = "NAME")]
    encoding: Option<String>,
    /// The column or field with the text; repeat it to join several [default: text, or title and abstract]
    #[arg(long = "text-column", value_name = "NAME")]
    text_columns: Vec<String>,
    /// Read this, which stands between sentences, as a space
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    sentence_separator: Option<String>,
}

#[derive(Args)]
struct CorpusArguments {
    #[command(flatten)]
    input: InputArguments,
    /// Read the corpus's label OLD as NEW; may be repeated
    #[arg(long, value_name = "OLD=NEW", value_parser = parse_rename)]
    rename: Vec<(String, String)>,
    /// Leave out the corpus's spans and relations with this label; may be repeated
    #[arg(long, value_name = "LABEL")]
    drop: Vec<String>,
    /// The tags that numbers in `ner_tags` stand for, in order: O,B-PER,I-PER [default: from dataset_info.json]
    #[arg(long, value_name = "TAGS", value_delimiter = ',')]
    tag_names: Vec<String>,
    /// The column or field with a passage's labels or keyphrases [default: labels; keyphrases or keywords]
    #[arg(long, value_name = "NAME")]
    label_column: Option<String>,
    /// What parts the labels in a cell [default: any of ; | and , but only ; for keywords]
    #[arg(long, value_name = "TEXT", value_parser = clap::builder::NonEmptyStringValueParser::new())]
    label_separator: Option<String>,
}

/// Runs the command that the process was given.
pub fn main() -> ExitCode {
    corpus::pdf::serve_if_asked();
    #[cfg(feature = "wgpu")]
    if crate::engine::adapter::was_trial() {
        return ExitCode::SUCCESS;
    }
    let result = match Arguments::parse().command {
        Command::Tag(arguments) => tag::run(arguments),
        Command::Glossary(arguments) => glossary::run(arguments),
        Command::Classify(arguments) => classify::run(arguments),
        Command::Relate(arguments) => relate::run(arguments),
        Command::Keyphrases(arguments) => keyphrases::run(arguments),
        Command::Train(arguments) => train::run(*arguments),
        Command::Eval(arguments) => eval::run(arguments),
        Command::Quantize(arguments) => quantize::run(arguments),
        Command::Calibrate(arguments) => calibrate::run(arguments),
        Command::Export(arguments) => export::run(arguments),
        Command::Convert(arguments) => convert::run(arguments),
        Command::Harvest(arguments) => harvest::run(arguments),
        Command::Serve(arguments) => serve::run(arguments),
        Command::Site(arguments) => site::run(arguments),
        Command::Info(arguments) => info::run(arguments),
        Command::Bench(arguments) => bench::run(arguments),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "definienda", &mut script);
            print(&String::from_utf8_lossy(&script))
        }
    };
    let Err(error) = result else { return ExitCode::SUCCESS };
    tell(&format!("error: {error}"));
    ExitCode::from(if error.kind() == ErrorKind::Usage { 2 } else { 1 })
}

impl DeviceArgument {
    fn load(&self, path: &Path, search: impl Into<SearchArguments>) -> Result<Model> {
        let SearchArguments { min_score: MinScoreArgument { min_score }, no_gate } = search.into();
        let model = Model::load(path, Options { device: self.device, min_score, no_gate })?;
        if let Some(warning) = model.warning() {
            tell(&format!("warning: {warning}"));
        }
        Ok(model)
    }

    fn load_for(&self, task: Task, path: &Path, search: impl Into<SearchArguments>) -> Result<Model> {
        let model = self.load(path, search)?;
        model.predictor.spec.expect(task).map_err(|error| error.at(path.display()))?;
        Ok(model)
    }

    /// A second model, which keeps its own thresholds.
    fn load_helper(&self, task: Task, path: Option<PathBuf>) -> Result<Option<Predictor>> {
        path.map(|path| Ok(self.load_for(task, &path, MinScoreArgument::default())?.predictor)).transpose()
    }
}

impl VoterArguments {
    fn load(&self, task: Option<Task>, search: impl Into<SearchArguments> + Copy) -> Result<Vec<Model>> {
        let load = |path: &PathBuf| match task.or((self.models.len() > 1).then_some(Task::Classify)) {
            Some(task) => self.device.load_for(task, path, search),
            None => self.device.load(path, search),
        };
        self.models.iter().map(load).collect()
    }
}

impl OutArguments {
    /// Takes the folder for a model that is made from `model` and `corpora`.
    fn lock<'a>(&self, model: &'a PathBuf, corpora: impl IntoIterator<Item = &'a PathBuf>) -> Result<Lock> {
        let lock = inputs::guard(corpora, [model], self.overwrite).folder(&self.out, Bundle::saved_files)?;
        if self.out.join(MANIFEST).exists() && !self.overwrite {
            return Err(Error::input("it holds a model already; replace that with --overwrite").at(self.out.display()));
        }
        Ok(lock)
    }
}

impl InputArguments {
    fn options(self) -> corpus::Options {
        let Self { from, encoding, text_columns, sentence_separator } = self;
        corpus::Options { from, encoding, text_columns, sentence_separator, ..corpus::Options::default() }
    }
}

impl CorpusArguments {
    fn options(self) -> corpus::Options {
        let Self { input, rename, drop, tag_names, label_column, label_separator } = self;
        corpus::Options {
            rename: rename.into_iter().collect(),
            drop,
            tag_names,
            label_column,
            label_separator,
            ..input.options()
        }
    }
}

fn parse_rename(pair: &str) -> Result<(String, String)> {
    let (old, new) = pair
        .split_once('=')
        .filter(|(old, new)| !old.is_empty() && !new.is_empty())
        .ok_or_else(|| Error::usage("expected OLD=NEW"))?;
    Ok((old.to_owned(), new.to_owned()))
}

/// Writes a result. When its reader has gone, as `head` does, the command ends quietly.
fn print(text: &str) -> Result<()> {
    let mut out = io::stdout().lock();
    match out.write_all(text.as_bytes()).and_then(|()| out.flush()) {
        Err(cause) if cause.kind() == io::ErrorKind::BrokenPipe => std::process::exit(0),
        written => written.map_err(|cause| Error::io("standard output".as_ref(), cause)),
    }
}

/// Writes a line of progress or an error. Unlike `eprintln!`, it outlives a closed terminal.
fn tell(line: &str) {
    let _ = writeln!(io::stderr(), "{line}");
}
