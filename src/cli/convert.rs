use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use super::{CorpusArguments, inputs, print, tell};
use crate::corpus::write::{Target, brat, html};
use crate::corpus::{self, Losses, Passage};
use crate::error::{Error, Result};
use crate::files::{self, Guard};

const STANDARD_OUTPUT: &str = "-";

/// Write a corpus in another format, and count what that can't hold
#[derive(clap::Args)]
#[command(after_help = "Example:\n  definienda convert train.conll train.jsonl --drop MISC")]
pub struct Arguments {
    /// A corpus: a file, a brat folder, or - for standard input
    #[arg(value_name = "IN")]
    input: PathBuf,
    /// The file to write, for brat a new folder, or - for standard output
    #[arg(value_name = "OUT")]
    output: PathBuf,
    /// The output's format [default: by its extension]
    #[arg(long, value_name = "FORMAT", ignore_case = true)]
    to: Option<Target>,
    /// Replace OUT even if it is a file of another kind
    #[arg(long)]
    overwrite: bool,
    #[command(flatten)]
    corpus: CorpusArguments,
}

pub fn run(Arguments { input, output, to, overwrite, corpus }: Arguments) -> Result<()> {
    let is_stream = output.as_path() == STANDARD_OUTPUT || files::is_stream(&output);
    let target = to.or_else(|| Target::of_name(&output)).or(is_stream.then_some(Target::Jsonl));
    let target = target.ok_or_else(|| Error::usage("the name tells no format; give --to").at(output.display()))?;
    let options = corpus.options();
    // A brat folder's text that has no annotations may be this command's earlier output.
    let is_described = |file: &PathBuf| file.with_extension("ann").exists();
    let sources = Vec::from_iter(corpus::sources(&input)?.into_iter().filter(is_described));
    let mut guard = inputs::guard(sources.iter().chain([&input]), [], overwrite);

    let is_pair = target == Target::Brat && output.extension().is_some_and(|extension| extension == "ann");
    let passages = if target == Target::Brat && !is_pair && !is_stream {
        files::check_new_folder(&output)?;
        let passages = corpus::read_all(&input, &options)?;
        files::create_folder(&output, passages.iter().zip(brat::names(&passages)).flat_map(brat_files))?;
        passages
    } else {
        let is_own = |earlier: &Path| is_made_from(earlier, &input, &options);
        let destination = Destination::new(&mut guard, &output, target, is_own)?;
        let passages = corpus::read_all(&input, &options)?;
        let content = match (target.file(&passages), &passages[..]) {
            (Some(content), _) => content,
            (None, [passage]) if is_stream => brat::annotations(passage),
            (None, [passage]) => {
                save_brat_text(&mut guard, &output.with_extension("txt"), &passage.text, overwrite)?;
                brat::annotations(passage)
            }
            (None, _) => {
                return Err(Error::usage(format_args!(
                    "a brat file describes one text, and there are {}; name a folder, with --to brat",
                    passages.len()
                )));
            }
        };
        destination.write(&content)?;
        passages
    };

    let mut losses = Losses::in_reading(&passages);
    target.count_losses(&passages, &mut losses);
    tell(&summary(&passages));
    losses.lines().iter().for_each(|line| tell(&format!("warning: {line}")));
    Ok(())
}

/// Where a corpus may be written: a file, or else standard output.
pub struct Destination(Option<PathBuf>);

impl Destination {
    pub fn new(guard: &mut Guard, path: &Path, target: Target, is_own: impl FnOnce(&Path) -> bool) -> Result<Self> {
        let file = (path != STANDARD_OUTPUT).then(|| guard.file(path, |earlier| target.is_kind_of(earlier), is_own));
        file.transpose().map(Self)
    }

    pub fn write(self, content: &str) -> Result<()> {
        self.0.map_or_else(|| print(content), |path| files::write(&path, content.as_bytes()))
    }
}

/// Whether a file holds no text but that of the corpus's other files, as an earlier conversion does. Some formats
/// change spacing, and plain text runs the passages together.
fn is_made_from(file: &Path, input: &Path, options: &corpus::Options) -> bool {
    if files::peek::head(file).starts_with(html::HEAD) {
        return true;
    }
    let Ok((earlier, now)) = corpus::read_all(file, &Default::default())
        .and_then(|earlier| Ok((earlier, corpus::read_all(input, options)?)))
    else {
        return false;
    };
    let squeezed = |text: &str| String::from_iter(text.split_whitespace());
    let others = now.iter().filter(|passage| !passage.is_unannotated);
    let known =
        HashSet::<_>::from_iter(others.flat_map(|passage| passage.text.lines().chain([&*passage.text])).map(squeezed));
    let is_known = |text: &str| text.trim().is_empty() || known.contains(&squeezed(text));
    earlier.iter().all(|passage| is_known(&passage.text) || passage.text.lines().all(is_known))
}

/// The user did not name this file, so it isn't replaced unasked.
fn save_brat_text(guard: &mut Guard, path: &Path, text: &str, overwrite: bool) -> Result<()> {
    if path.is_file() && std::fs::read(path).is_ok_and(|there| there == text.as_bytes()) {
        return Ok(());
    }
    if path.is_file() && !overwrite {
        let cause = "this holds another text; choose another name, or replace it with --overwrite";
        return Err(Error::usage(cause).at(path.display()));
    }
    files::write(&guard.file(path, |_| true, |_| false)?, text.as_bytes())
}

fn brat_files((passage, name): (&Passage, String)) -> impl Iterator<Item = (String, String)> {
    let annotations = passage.spans.as_ref().map(|_| (format!("{name}.ann"), brat::annotations(passage)));
    annotations.into_iter().chain([(format!("{name}.txt"), passage.text.clone())])
}

/// With each label's count, by which a slip in --drop or --rename shows.
fn summary(passages: &[Passage]) -> String {
    let counted = |kind: &str, labels: Vec<&String>| {
        let mut counts = BTreeMap::<_, usize>::new();
        labels.iter().for_each(|label| *counts.entry(label).or_default() += 1);
        let counts = Vec::from_iter(counts.iter().map(|(label, count)| format!("{label} {count}")));
        (!labels.is_empty()).then(|| format!("{kind}: {} ({})", labels.len(), counts.join(", ")))
    };
    let spans = passages.iter().flat_map(|passage| passage.spans.iter().flatten().map(|span| &span.label));
    let relations =
        passages.iter().flat_map(|passage| passage.relations.iter().flatten().map(|relation| &relation.label));
    let lines = [
        Some(format!("passages: {}", passages.len())),
        counted("spans", spans.collect()).or(Some("spans: 0".into())),
        counted("relations", relations.collect()),
    ];
    Vec::from_iter(lines.into_iter().flatten()).join("\n")
}
