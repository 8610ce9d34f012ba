use std::path::PathBuf;

use super::{CorpusArguments, DeviceArgument, inputs, print, progress, tell};
use crate::Device;
use crate::bundle::Task;
use crate::engine::device::ResolvedDevice;
use crate::error::Result;
use crate::model::{Head, Side};
use crate::train::{self, Experiment, Recipe, RunContext, Start};

/// Train a model. Flags override the recipe's values
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  definienda train --base sentence-transformers/allenai-specter --layers 4 --train terms.jsonl --out my-model"
)]
pub struct Arguments {
    /// A TOML file of settings
    recipe: Option<PathBuf>,
    /// The folder for the model and its checkpoint
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// What to learn [default: tag]
    #[arg(long)]
    task: Option<Task>,
    /// The model to start from, or `bilstm` for a new BiLSTM [default: default]
    #[arg(long, value_name = "MODEL")]
    base: Option<PathBuf>,
    /// Start a BiLSTM from these vectors, in GloVe's text format
    #[arg(long, value_name = "FILE")]
    word_vectors: Option<PathBuf>,
    /// Keep only the base's first N layers
    #[arg(long, value_name = "N")]
    layers: Option<usize>,
    /// How words' scores become tags [default: crf, or a tagging base's own]
    #[arg(long)]
    head: Option<Head>,
    /// Leave the base as it is, and give it a small head for this
    #[arg(long, value_name = "HEAD")]
    side_head: Option<Side>,
    /// A corpus to learn from; may be repeated
    #[arg(long, value_name = "FILE")]
    train: Vec<PathBuf>,
    /// A corpus by which the best weights are chosen [default: a tenth of --train, held out]
    #[arg(long, value_name = "FILE")]
    dev: Vec<PathBuf>,
    /// A corpus to score the result on
    #[arg(long, value_name = "FILE")]
    test: Vec<PathBuf>,
    #[command(flatten)]
    corpus: CorpusArguments,
    /// Learn from only N of the passages, drawn at random
    #[arg(long, value_name = "N")]
    train_size: Option<usize>,
    /// Also learn what this model predicts
    #[arg(long, value_name = "MODEL")]
    teacher: Option<PathBuf>,
    /// Unlabelled text for the teacher to label; may be repeated
    #[arg(long, value_name = "PATH")]
    raw: Vec<PathBuf>,
    /// Passes over the training set [default: 3, or as many as --max-steps needs]
    #[arg(long, value_name = "N")]
    epochs: Option<usize>,
    /// Take no more than N steps
    #[arg(long, value_name = "N")]
    max_steps: Option<usize>,
    /// Stop once N scorings in a row bring no gain
    #[arg(long, value_name = "N")]
    patience: Option<usize>,
    /// The encoder's peak learning rate [default: 1e-4; for a BiLSTM, 2e-3]
    #[arg(long, value_name = "X")]
    lr: Option<f32>,
    /// Windows in a batch [default: 16]
    #[arg(long, value_name = "N")]
    batch_size: Option<usize>,
    /// Batches in a step [default: 1]
    #[arg(long, value_name = "N")]
    accumulate: Option<usize>,
    /// Leave the embeddings and the first N layers as they are
    #[arg(long, value_name = "N")]
    freeze_layers: Option<usize>,
    /// On CUDA, take the linear layers' products in bf16
    #[arg(long)]
    bf16: bool,
    /// Decides the order of examples, dropout and a new head [default: 0]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Cross-validate in K folds
    #[arg(long, value_name = "K")]
    folds: Option<usize>,
    /// Run only this cell of an experiment, counted from 1
    #[arg(long, value_name = "N", group = "part")]
    cell: Option<usize>,
    /// List an experiment's cells, and run none
    #[arg(long, group = "part")]
    list: bool,
    /// Write the tables and report of the cells that have finished, and run none
    #[arg(long, group = "part")]
    summarize: bool,
    /// Go on with the run in DIR, which must have had the same settings
    #[arg(long)]
    resume: bool,
    /// Replace the run or model in DIR, and any other file that has the name of an output
    #[arg(long, conflicts_with = "resume")]
    overwrite: bool,
    #[command(flatten)]
    device: DeviceArgument,
}

pub fn run(arguments: Arguments) -> Result<()> {
    let Arguments { cell, list, summarize, device: DeviceArgument { device }, .. } = arguments;
    let start = match (arguments.resume, arguments.overwrite) {
        (true, _) => Start::Resume,
        (_, true) => Start::Overwrite,
        _ => Start::Fresh,
    };
    let (out, recipe_file) = (&arguments.out.clone(), arguments.recipe.clone());
    let recipe = arguments.into_recipe()?;
    let experiment =
        (list || summarize || cell.is_some() || recipe.is_experiment()).then(|| Experiment::new(&recipe, out));
    let corpora =
        [&recipe.train, &recipe.dev, &recipe.test, &recipe.tag.raw, &recipe.tag.labels_only].into_iter().flatten();
    let read = corpora.chain(&recipe.bilstm.word_vectors).chain(&recipe_file);
    let guard = inputs::guard(read, recipe.models(), start == Start::Overwrite);

    match experiment.transpose()? {
        Some(experiment) if list => print(&experiment.list()?),
        Some(experiment) if summarize => progress::show(|report| experiment.summarize(&guard, report)),
        experiment => progress::show(|report| {
            let _lock = match &experiment {
                Some(experiment) => experiment.lock(cell, &guard)?,
                None => guard.folder(out, |out| recipe.outputs(out))?,
            };
            let context = RunContext { out, start, device: &announce(device)?, sources_hash: None };
            match (experiment, cell) {
                (Some(experiment), Some(number)) => experiment.run_cell(number, context, report),
                (Some(experiment), None) => experiment.run(context, &guard, report),
                (None, _) => train::train(&recipe, context, report),
            }
        }),
    }
}

/// Nobody should train for days on a CPU by accident.
fn announce(asked: Device) -> Result<ResolvedDevice> {
    let found = asked.find()?;
    tell(&match asked {
        _ if found.is_cuda() => format!("device: {found}"),
        Device::Auto => format!(
            "device: {found}, since {}",
            Device::Cuda(0).find().err().map_or(String::new(), |why| why.to_string())
        ),
        _ => format!("device: {found} and not CUDA, since --device {asked} was given"),
    });
    Ok(found)
}

impl Arguments {
    /// The recipe with the flags in place of its values, and of the lists that it sweeps over.
    fn into_recipe(self) -> Result<Recipe> {
        fn swept<T, V: From<T>>(flag: Option<T>, value: &mut V, list: &mut Vec<T>) {
            if let Some(flag) = flag {
                *value = flag.into();
                list.clear();
            }
        }
        fn listed<T>(flags: Vec<T>, values: &mut Vec<T>) {
            if !flags.is_empty() {
                *values = flags;
            }
        }

        let mut recipe = self.recipe.as_deref().map(Recipe::read).transpose()?.unwrap_or_default();
        let sweep = &mut recipe.sweep;
        swept(self.base, &mut recipe.base, &mut sweep.base);
        swept(self.layers, &mut recipe.layers, &mut sweep.layers);
        swept(self.head, &mut recipe.head, &mut sweep.head);
        swept(self.lr, &mut recipe.lr, &mut sweep.lr);
        swept(self.epochs, &mut recipe.epochs, &mut sweep.epochs);
        swept(self.train_size, &mut recipe.train_size, &mut sweep.train_size);
        swept(self.seed, &mut recipe.seed, &mut sweep.seed);

        let corpus = self.corpus.options();
        listed(self.train, &mut recipe.train);
        listed(self.dev, &mut recipe.dev);
        listed(self.test, &mut recipe.test);
        listed(self.raw, &mut recipe.tag.raw);
        listed(corpus.tag_names, &mut recipe.tag_names);
        listed(corpus.text_columns, &mut recipe.text_columns);
        recipe.bilstm.word_vectors = self.word_vectors.or(recipe.bilstm.word_vectors);
        recipe.tag.teacher = self.teacher.or(recipe.tag.teacher);
        recipe.tag.side_head = self.side_head.or(recipe.tag.side_head);
        recipe.rename.extend(corpus.rename);
        recipe.drop.extend(corpus.drop);
        Ok(Recipe {
            task: self.task.unwrap_or(recipe.task),
            from: corpus.from.or(recipe.from),
            encoding: corpus.encoding.or(recipe.encoding),
            sentence_separator: corpus.sentence_separator.or(recipe.sentence_separator),
            label_column: corpus.label_column.or(recipe.label_column),
            label_separator: corpus.label_separator.or(recipe.label_separator),
            max_steps: self.max_steps.or(recipe.max_steps),
            patience: self.patience.or(recipe.patience),
            batch_size: self.batch_size.unwrap_or(recipe.batch_size),
            accumulate: self.accumulate.unwrap_or(recipe.accumulate),
            freeze_layers: self.freeze_layers.or(recipe.freeze_layers),
            bf16: self.bf16 || recipe.bf16,
            folds: self.folds.or(recipe.folds),
            ..recipe
        })
    }
}
