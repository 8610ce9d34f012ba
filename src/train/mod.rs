//! One training loop. It knows a task only through [`Task`], and a device only through a learner.

mod bilstm;
mod checkpoint;
mod classify;
mod cut;
mod experiment;
mod gate;
mod heads;
mod learner;
mod losses;
mod masked;
mod overview;
mod parts;
mod recipe;
mod record;
#[cfg(feature = "cli")]
mod rehearsal;
mod relate;
mod results;
mod run;
mod schedule;
mod side;
mod sources;
mod splits;
mod summary;
mod sweep;
mod tag;
mod teacher;
mod thresholds;
mod trial_step;
mod typography;

use std::collections::BTreeMap;
use std::path::Path;

use crate::bundle::{self, Bundle};
use crate::corpus::Passage;
use crate::engine::device::ResolvedDevice;
use crate::error::{Error, ErrorKind, Result};
use crate::evaluate::{self, Row};
use crate::infer::Predictor;
use crate::kernels::{Kernels, Matrix};
use crate::model::{Dropout, EncoderKind, Parameters, Side};
use crate::report::worst_mistakes;
use crate::text::TextRules;
pub use checkpoint::Start;
pub use experiment::Experiment;
use losses::Loss;
pub use recipe::Recipe;
use record::Metric;
#[cfg(feature = "cli")]
pub use rehearsal::{Steps, rehearse};
use splits::Splits;
use teacher::Teacher;

/// Matrices on the host, by name.
type Matrices = BTreeMap<String, Matrix>;

/// What a model is to learn.
trait Task {
    const METRIC: Metric = Metric::F1;

    /// The tokens of each example, by which batches are grouped.
    fn lengths(&self) -> Vec<usize>;

    /// Bytes that differ whenever the examples do.
    fn fingerprint(&self) -> Vec<u8>;

    /// The mean loss on some examples.
    fn loss<B: Kernels>(
        &self,
        parameters: &Parameters<B>,
        minibatch: Minibatch,
        dropout: Dropout<B>,
    ) -> Result<Loss<B>>;

    /// Whether the base's score says anything, to be compared with the result's.
    fn scores_base(&self) -> bool;

    /// Sets what is not learnt but chosen on the dev set.
    fn tune(&self, _model: &mut Bundle, _device: &ResolvedDevice) -> Result<()> {
        Ok(())
    }

    /// How well a model does on each set of passages.
    fn assess(&self, model: Bundle, sets: &[&[Passage]], device: &ResolvedDevice) -> Result<Vec<Assessment>> {
        let predictor = pollster::block_on(Predictor::load(model, device))?;
        let bundle::Spec { task, min_score, .. } = predictor.spec;
        let assess =
            |gold: &&[Passage]| Ok(Assessment::new(task, gold, &evaluate::predict(gold, &predictor)?, min_score));
        sets.iter().map(assess).collect()
    }
}

#[derive(Clone, Copy)]
struct Minibatch<'a> {
    /// Counted from 1.
    step: usize,
    examples: &'a [usize],
}

#[derive(Default)]
struct Assessment {
    /// By the task's metric.
    score: f64,
    rows: Vec<Row>,
    /// As HTML.
    mistakes: Option<String>,
}

impl Assessment {
    fn new(task: bundle::Task, gold: &[Passage], predicted: &[Passage], min_score: f32) -> Self {
        let rows = evaluate::rows(task, gold, predicted, min_score);
        let mistakes = (task == bundle::Task::Tag).then(|| worst_mistakes(gold, predicted));
        Self { score: rows[0].figures.f1, rows, mistakes }
    }
}

/// What a run tells its user.
pub enum Event {
    Note(String),
    /// For standard output.
    Result(String),
    Step {
        done: usize,
        total: usize,
        loss: f64,
        tokens: usize,
    },
}

/// Where and how a run is carried out, none of which changes what it learns.
#[derive(Clone, Copy)]
pub struct RunContext<'a> {
    pub out: &'a Path,
    pub start: Start,
    pub device: &'a ResolvedDevice,
    /// For the results of an experiment's cell.
    pub sources_hash: Option<&'a str>,
}

/// Trains one model.
pub fn train(recipe: &Recipe, context: RunContext, report: &mut dyn FnMut(Event)) -> Result<()> {
    context.device.guard(|| train_unguarded(recipe, context, report)).map_err(|error| match error.kind() {
        ErrorKind::Device => Error::device(format_args!("{error}. To train without it, give --device cpu")),
        _ => error,
    })
}

fn train_unguarded(recipe: &Recipe, context: RunContext, report: &mut dyn FnMut(Event)) -> Result<()> {
    recipe.check()?;
    context.start.check(context.out)?;
    if recipe.bf16 && !context.device.has_bf16() {
        report(Event::Note("bf16 needs a CUDA device from Ampere on, so products keep their usual precision".into()));
    }
    let splits = Splits::read(recipe)?;
    let teacher = recipe.tag.teacher.as_deref().map(|teacher| Teacher::load(teacher, context.device)).transpose()?;
    let mut note = |note: String| report(Event::Note(note));
    let mut base = match recipe.base == Path::new(bilstm::NAME) {
        true => bilstm::new(recipe, &splits.train, &mut note)?,
        false => Bundle::find(&recipe.base)?,
    };
    if recipe.tag.side_head.is_none() && recipe.task == bundle::Task::Tag && !base.spec.side_heads.is_empty() {
        note(
            "the base's side heads fit only its own weights, so they are left out; --side-head trains new ones".into(),
        );
    }
    if recipe.tag.side_head.is_some() && base.drop_gate() && recipe.tag.side_head != Some(Side::Gate) {
        note("the base's gate knows nothing of a new head, so it is left out; --side-head gate fits a new one".into());
    }
    let mut model = if recipe.tag.side_head.is_some() { base } else { set_up(base, recipe, teacher.as_ref())? };
    let mut overview = overview::describe(&splits, &model.reader()?, recipe)?;
    note(overview.clone());
    let note = &mut |line: String| {
        overview += &format!("\n{line}");
        note(line);
    };
    macro_rules! run {
        ($task:expr) => {
            run::Run { task: &$task?, recipe, splits: &splits, overview: &overview, context }.complete(model, report)
        };
    }
    match recipe.tag.side_head {
        Some(Side::Gate) => return run!(gate::Gating::new(&mut model, &splits, recipe, context.device, note)),
        Some(side) => return run!(side::SideLearning::new(&mut model, side, &splits, recipe, context.device)),
        None => {}
    }
    match recipe.task {
        bundle::Task::Tag | bundle::Task::Keyphrases => {
            run!(tag::Tagging::new(&mut model, &splits, teacher, recipe, note))
        }
        bundle::Task::Classify => run!(classify::Classifying::new(&mut model, &splits.train, recipe, note)),
        bundle::Task::Relate => run!(relate::Relating::new(&mut model, &splits.train, recipe, note)),
        bundle::Task::Mlm => run!(masked::Masking::new(&mut model, &splits.train, recipe, note)),
    }
}

/// The base, cut and set up as the recipe says. It keeps its head if that is for the same task.
fn set_up(mut model: Bundle, recipe: &Recipe, teacher: Option<&Teacher>) -> Result<Bundle> {
    model.drop_side_heads();
    let spec = &mut model.spec;
    let layers = recipe.layers.unwrap_or(spec.encoder.layers);
    let (base, has) = (recipe.base.display(), spec.encoder.layers);
    if layers > has {
        return Err(Error::usage(format_args!("{layers} layers were asked for, but {base} has {has}")));
    }
    if let Some(frozen) = recipe.freeze_layers.filter(|&frozen| frozen > layers) {
        return Err(Error::usage(format_args!("{frozen} layers are to be frozen, but the model has {layers}")));
    }
    spec.encoder.layers = layers;
    spec.window = recipe.window.unwrap_or(spec.window);
    // A model that already tags is used to its rules.
    let usual_rules = if spec.labels.is_empty() { TextRules::Scientific } else { spec.text_rules };
    spec.text_rules = recipe.text_rules.or(teacher.map(|teacher| teacher.spec().text_rules)).unwrap_or(usual_rules);
    if recipe.task != spec.task {
        (spec.labels, spec.pairing) = (Vec::new(), None);
    }
    // A tagger's own threshold and calibration hold until they are fitted anew.
    if recipe.task != spec.task || recipe.task != bundle::Task::Tag || recipe.min_score.is_some() {
        (spec.calibration, spec.emphasis_calibration, spec.min_score) = (None, None, recipe.min_score());
    }
    spec.emphasis &= recipe.task == bundle::Task::Tag;
    spec.from_4_bits |= spec.bits == 4 && spec.encoder.kind == EncoderKind::Bert;
    (spec.task, spec.bits, model.probe) = (recipe.task, 32, None);
    (spec.thresholds, spec.at_least_one) = (BTreeMap::new(), recipe.classify.at_least_one);
    if let Some(width) = recipe.intermediate_size {
        if spec.encoder.kind != EncoderKind::Bert || width > spec.encoder.intermediate_size {
            return Err(Error::usage(format_args!("{base} has no feed-forward blocks of {width} units or more")));
        }
        cut::narrow_feed_forward(&mut model, width);
    }
    model.spec.check().map_err(|error| error.at(base))?;

    let parameters = model.spec.parameters_by_name();
    model.weights.retain(|name, _| parameters.contains_key(name));
    Ok(model)
}
