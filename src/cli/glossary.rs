use definienda_prose::export;

use super::texts::TextArguments;
use super::{ModelArguments, SearchArguments, output, print};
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
    let merged = match format {
        Format::Jsonl => None,
        Format::Text => Some(export::Format::Text),
        Format::Markdown => Some(export::Format::Markdown),
        Format::Csv => Some(export::Format::Csv),
        Format::Html => Some(export::Format::Html),
        Format::Latex => Some(export::Format::Latex),
    };
    let mut sources = Vec::new();
    input.answer(|passages| {
        let documents = passages.iter().map(Passage::document).collect::<Result<Vec<_>>>()?;
        let documents = Vec::from_iter(documents.iter().map(|document| &**document));
        let found = passages.into_iter().zip(pollster::block_on(model.predictor.glossaries(&documents))?);
        if merged.is_none() {
            return Ok(found
                .zip(documents)
                .map(|((passage, entries), own)| glossary::row(passage, own, &entries))
                .collect());
        }
        for ((passage, entries), document) in found.zip(documents) {
            let first = sources.len();
            let included = document.files[1..].iter().map(|file| passage.place_of(file));
            let names = [output::source(&passage).unwrap_or_default()].into_iter().chain(included);
            sources.extend(names.map(|name| (name, Vec::new())));
            entries.into_iter().for_each(|entry| sources[first + entry.place.0].1.push(entry));
        }
        Ok(String::new())
    })?;
    merged.map_or(Ok(()), |format| print(&export::write(&sources, format)))
}
