use definienda_prose::document::Document;
use definienda_prose::export;
use definienda_prose::glossary::Entry;

use super::texts::TextArguments;
use super::{ModelArguments, SearchArguments, output, print};
use crate::Model;
use crate::bundle::Task;
use crate::corpus::Passage;
use crate::corpus::write::glossary;
use crate::error::Result;

/// List the terms, abbreviations and symbols of documents, with their meanings
#[derive(clap::Args)]
#[command(after_help = "Example:\n  definienda glossary paper.tex --format markdown")]
pub struct Arguments {
    #[command(flatten)]
    input: TextArguments,
    /// How to write the glossary
    #[arg(long, default_value = "text", ignore_case = true)]
    format: Format,
    #[command(flatten)]
    search: SearchArguments,
    #[command(flatten)]
    model: ModelArguments,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    /// A line for each entry: its name, kind, meaning and source, parted by tabs
    Text,
    /// A row for each document, with its fields and `glossary`
    Jsonl,
    /// A list to read
    Markdown,
    /// For a spreadsheet, or for flashcards in Anki
    Csv,
    /// A page to read
    Html,
    /// For the package glossaries
    Latex,
}

pub fn run(Arguments { input, format, search, model }: Arguments) -> Result<()> {
    let model = model.device.load_for(Task::Tag, &model.model, search)?;
    let format = match format {
        Format::Jsonl => return input.answer(|passages| rows(passages, &model)),
        Format::Text => export::Format::Text,
        Format::Markdown => export::Format::Markdown,
        Format::Csv => export::Format::Csv,
        Format::Html => export::Format::Html,
        Format::Latex => export::Format::Latex,
    };
    let mut sources = Vec::new();
    input.answer(|passages| {
        for_each_glossary(passages, &model, |passage, document, entries| {
            let first = sources.len();
            let included = document.files[1..].iter().map(|file| passage.place_of(file));
            let names = [output::source(&passage).unwrap_or_default()].into_iter().chain(included);
            sources.extend(names.map(|name| (name, Vec::new())));
            entries.into_iter().for_each(|entry| sources[first + entry.place.0].1.push(entry));
        })?;
        Ok(String::new())
    })?;
    print(&export::write(&sources, format))
}

/// The passages with their glossaries, as JSON Lines.
pub fn rows(passages: Vec<Passage>, model: &Model) -> Result<String> {
    let mut rows = String::new();
    for_each_glossary(passages, model, |passage, document, entries| {
        rows += &glossary::row(passage, document, &entries);
    })?;
    Ok(rows)
}

fn for_each_glossary(
    passages: Vec<Passage>,
    model: &Model,
    mut take: impl FnMut(Passage, &Document, Vec<Entry>),
) -> Result<()> {
    let documents = passages.iter().map(Passage::document).collect::<Result<Vec<_>>>()?;
    let documents = Vec::from_iter(documents.iter().map(|document| &**document));
    let found = passages.into_iter().zip(pollster::block_on(model.predictor.glossaries(&documents))?);
    found.zip(documents).for_each(|((passage, entries), document)| take(passage, document, entries));
    Ok(())
}
