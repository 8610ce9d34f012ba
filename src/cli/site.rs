use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};

use super::{ModelArguments, SearchArguments, inputs, print, tell};
use crate::bundle::Bundle;
use crate::bundle::Task;
use crate::error::Result;
use crate::files::{Output, peek};
use crate::site::{Event, Finder, Options, Site, Summary, is_review};

/// A log that is not a terminal gets a line after this many pages, or this long.
const LOG_PAGES: usize = 100;
const LOG_INTERVAL: Duration = Duration::from_secs(30);

/// The most names in a line of the summary.
const NAMED: usize = 8;

/// Mark the definitions in a built HTML site, link their uses and write a glossary
#[derive(clap::Args)]
#[command(after_help = "Example:\n  mdbook build && definienda site book")]
pub struct Arguments {
    /// The folder that the site's generator wrote
    #[arg(value_name = "DIR")]
    input: PathBuf,
    /// Write the marked site here [default: in place]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// The elements that hold the prose [default: main, else article, else body]
    #[arg(long, value_name = "CSS")]
    selector: Option<String>,
    /// Elements to leave alone; may be repeated
    #[arg(long, value_name = "CSS")]
    ignore: Vec<String>,
    /// Pages or folders to leave alone, by their path in DIR or from here; may be repeated
    #[arg(long, value_name = "GLOB")]
    exclude: Vec<String>,
    /// A TOML file that keeps, adds, removes and aliases terms
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// Also write a page, outside the site, on which to review the terms and save the config
    #[arg(long, value_name = "FILE")]
    review: Option<PathBuf>,
    /// Write the glossary and terms.json, and mark no page
    #[arg(long)]
    terms_only: bool,
    /// Also replace files that definienda did not write
    #[arg(long)]
    overwrite: bool,
    /// Where results are kept for the next run [default: definienda in the user's cache folder]
    #[arg(long, value_name = "DIR")]
    cache: Option<PathBuf>,
    #[command(flatten)]
    search: SearchArguments,
    #[command(flatten)]
    model: ModelArguments,
}

pub fn run(arguments: Arguments) -> Result<()> {
    let Arguments {
        input,
        out,
        selector,
        ignore,
        exclude,
        config,
        review,
        terms_only,
        overwrite,
        cache,
        search,
        model,
    } = arguments;
    let mut progress = Progress::new();
    let mut report = |event| progress.show(event);
    let mut guard = inputs::guard(&config, [&model.model], overwrite);
    let options = Options {
        input,
        output: out,
        selector,
        ignore,
        exclude,
        config,
        review: review.clone(),
        terms_only,
        overwrite,
    };
    let site = Site::open(options, &mut report)?;
    guard.check(&Vec::from_iter(site.replaced().iter().cloned().map(|(path, is_own)| Output { path, is_own })))?;
    let is_own = |path: &Path| is_review(&peek::head(path));
    review.map(|path| guard.file(&path, is_own, is_own)).transpose()?;

    let mut finder =
        Finder::new(model.device.load_for(Task::Tag, &model.model, search)?, &Bundle::find(&model.model)?)?;
    if let Some(folder) = cache.or_else(|| Some(dirs::cache_dir()?.join("definienda")))
        && let Err(error) = finder.use_cache(&folder, site.identity(), overwrite)
    {
        tell(&format!("warning: {error}; going on without a cache"));
    }
    let summary = site.mark(finder, &mut report);
    progress.bar.finish_and_clear();
    print(&describe(&summary?))
}

fn describe(summary: &Summary) -> String {
    let Summary { pages, passages, new_passages, terms, definitions, authored, links, marked_pages, .. } = *summary;
    let mut lines = vec![
        format!("Read {}: {}, {new_passages} of them new.", count(pages, "page"), count(passages, "passage")),
        format!(
            "Found {} with {}, {authored} of them the author's.",
            count(terms, "term"),
            count(definitions, "definition")
        ),
    ];
    if summary.abbreviations > 0 {
        lines.push(format!("The terms include {}.", count(summary.abbreviations, "abbreviation")));
    }
    if summary.symbols > 0 {
        lines.push(format!("Found {}.", count(summary.symbols, "symbol")));
    }
    if marked_pages > 0 {
        lines.push(format!("Linked {}.", count(links, "later use")));
    }
    if summary.widget_pages > 0 {
        lines.push(format!("The site hydrates, so the widget was added to {}.", count(summary.widget_pages, "page")));
    }
    if !summary.most_linked.is_empty() {
        let terms = summary.most_linked.iter().take(NAMED).map(|(term, links)| format!("{term} ({links})"));
        lines.push(format!("Most linked: {}", Vec::from_iter(terms).join(", ")));
    }
    if !summary.unapproved.is_empty() {
        lines.push(format!("Not published until you approve them: {}", some_of(&summary.unapproved)));
    }
    if !summary.everyday.is_empty() {
        lines.push(format!("Everyday words, linked only on their own page: {}", some_of(&summary.everyday)));
    }
    lines.extend(summary.skipped.iter().map(|(reason, pages)| format!("Skipped ({reason}): {}", some_of(pages))));
    if !summary.leftovers.is_empty() {
        lines.push(format!("Still in --out, though no longer in the site: {}", some_of(&summary.leftovers)));
    }
    if let Some((path, new_terms)) = &summary.review {
        lines.push(format!("Review: {}, with {}", path.display(), count(*new_terms, "new term")));
    }
    lines.push(format!("Glossary: {}\n", summary.glossary.display()));
    lines.join("\n")
}

fn count(number: usize, thing: &str) -> String {
    format!("{number} {thing}{}", if number == 1 { "" } else { "s" })
}

fn some_of(names: &[String]) -> String {
    match names.split_at(names.len().min(NAMED)) {
        (all, []) => all.join(", "),
        (some, others) => format!("{} and {} more", some.join(", "), others.len()),
    }
}

struct Progress {
    bar: ProgressBar,
    last_line: Instant,
}

impl Progress {
    fn new() -> Self {
        let style = ProgressStyle::with_template("{msg} {wide_bar} {pos}/{len} pages").expect("the template is valid");
        Self { bar: ProgressBar::no_length().with_style(style), last_line: Instant::now() }
    }

    fn show(&mut self, event: Event) {
        match event {
            Event::Warning(warning) => self.bar.suspend(|| tell(&format!("warning: {warning}"))),
            Event::Progress { stage, done, total } => {
                self.bar.set_length(total as u64);
                self.bar.set_position(done as u64);
                self.bar.set_message(stage);
                if self.bar.is_hidden() && (done % LOG_PAGES == 0 || self.last_line.elapsed() >= LOG_INTERVAL) {
                    tell(&format!("{stage} page {done} of {total}"));
                    self.last_line = Instant::now();
                }
            }
        }
    }
}
