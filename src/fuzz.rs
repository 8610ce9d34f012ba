//! What tests/fuzz calls. Any input may be refused, but none may cause a panic or a wrong offset.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::{env, fs, process};

use clap::ValueEnum;
use definienda_prose::document::{Document, Syntax};
use definienda_prose::export::{self, Format};
use definienda_prose::glossary::entries;
use definienda_prose::read::pdf::{Layout, Pages};
use definienda_prose::tagging::Span;

use crate::bundle::{Bundle, Loader, read_shard};
use crate::corpus::harvest::{Settings, harvest};
use crate::corpus::write::{Target, brat};
use crate::corpus::{self, Options, Passage};
use crate::text::{Reader, TextRules};

/// `parser` is `words`, `glossary`, `manifest`, `shard`, or a format's extension.
pub fn run(parser: &str, bytes: &[u8]) {
    match (parser, Syntax::from_name(parser), str::from_utf8(bytes)) {
        ("manifest", ..) => drop(Loader::new(bytes).and_then(Loader::finish)),
        ("shard", ..) => drop(read_shard(bytes, |_| Some(32))),
        ("pdf", ..) => pdf(bytes),
        ("words", _, Ok(text)) => words(text),
        ("glossary", _, Ok(source)) => glossary(source),
        (_, Some(syntax), Ok(source)) => markup(parser, syntax, source),
        ("words" | "glossary", ..) | (_, Some(_), _) => {}
        _ => corpus(parser, bytes),
    }
}

fn words(text: &str) {
    static READERS: LazyLock<[Reader; 2]> = LazyLock::new(|| {
        let model = Bundle::find(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/tiny-bert")).unwrap();
        [TextRules::Plain, TextRules::Scientific].map(|rules| Reader { rules, ..model.reader().unwrap() })
    });
    for reader in &*READERS {
        let words = reader.read(text).unwrap().words;
        assert!(words.iter().all(|word| is_slice(text, word)));
        assert!(words.windows(2).all(|pair| pair[0].end <= pair[1].start));
    }
}

fn markup(extension: &str, syntax: Syntax, source: &str) {
    for block in Document::read(source, syntax).into_iter().flat_map(|document| document.blocks) {
        assert!((0..block.prose.text.len()).all(|at| block.prose.source_of(&(at..at + 1)).end <= source.len()));
    }
    if let Ok(found) = harvest(&[save(extension, source.as_bytes())], &Settings::default()) {
        check_and_write(&found.passages);
    }
}

/// In place of a model, a block's words are taken for a term, a symbol and its meaning in turn.
fn glossary(source: &str) {
    let Ok(document) = Document::read(source, Syntax::Latex) else { return };
    let found = Vec::from_iter(document.blocks.iter().map(|block| {
        let text = &block.prose.text;
        let words = text.split_whitespace().zip(["TERM", "SYMBOL", "MEANING"].into_iter().cycle());
        let mut spans = Vec::from_iter(words.map(|(word, label)| {
            let start = word.as_ptr().addr() - text.as_ptr().addr();
            Span { range: start..start + word.len(), term: word.into(), label: label.into(), score: 0.9 }
        }));
        spans.sort_by_key(|span| span.label != "TERM");
        spans
    }));
    let entries = entries(&document, &found, 0.3);
    assert!(entries.iter().all(|entry| source.get(entry.place.1.clone()).is_some()));
    let sources = [(String::new(), entries)];
    for format in [Format::Text, Format::Markdown, Format::Csv, Format::Html, Format::Latex] {
        export::write(&sources, format);
    }
}

/// The bytes are those of a page's content, since the file around it is the library's to parse.
fn pdf(content: &[u8]) {
    let fonts = ["Times-Roman", "Times-Italic", "Times-Bold", "Symbol", "Courier"].iter().zip('A'..);
    let fonts = String::from_iter(fonts.map(|(name, key)| format!("/{key}<</Subtype/Type1/BaseFont/{name}>>")));
    let page = format!("<</Type/Page/MediaBox[0 0 600 800]/Contents 3 0 R/Resources<</Font<<{fonts}>>>>>>");
    let head = format!(
        "%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n2 0 obj<</Type/Pages/Kids[{page}{page}]>>endobj\n\
        3 0 obj<</Length {}>>stream\n",
        content.len()
    );
    let file = [head.as_bytes(), content, b"\nendstream endobj\ntrailer<</Root 1 0 R>>"].concat();
    let Ok(file) = hayro_font::hayro_syntax::Pdf::new(file) else { return };
    let (mut reader, mut pages) = (corpus::pdf::glyphs::Reader::new(), Pages::default());
    for (number, drawing) in (1..).zip(file.pages().iter().filter_map(|page| reader.read(page).ok())) {
        pages.add(number, &drawing.fonts, &drawing.glyphs).unwrap();
    }
    let Layout { document, positions } = pages.layout();
    let found = vec![Vec::new(); document.blocks.len()];
    entries(&document, &found, 0.3);
    for (index, block) in document.blocks.iter().enumerate() {
        let (_, range) = document.source_of(index, &(0..block.prose.text.len()));
        assert!(is_slice(&document.files[0].source, &range) && !positions.rectangles(&range).is_empty());
    }
}

/// For brat, a form feed parts the text from its annotations.
fn corpus(extension: &str, mut bytes: &[u8]) {
    if extension == "ann" {
        let mut parts = bytes.splitn(2, |&byte| byte == b'\x0c');
        save("txt", parts.next().unwrap_or_default());
        bytes = parts.next().unwrap_or_default();
    }
    if let Ok(passages) = corpus::read_all(&save(extension, bytes), &Options::default()) {
        check_and_write(&passages);
    }
}

fn check_and_write(passages: &[Passage]) {
    for passage in passages {
        assert!(passage.spans.iter().flatten().all(|span| is_slice(&passage.text, &(span.start..span.end))));
        brat::annotations(passage);
    }
    Target::value_variants().iter().for_each(|target| drop(target.file(passages)));
}

fn is_slice(text: &str, range: &Range<usize>) -> bool {
    text.get(range.clone()).is_some_and(|slice| !slice.is_empty())
}

fn save(extension: &str, bytes: &[u8]) -> PathBuf {
    let path = env::temp_dir().join(format!("definienda-fuzz-{}.{extension}", process::id()));
    fs::write(&path, bytes).unwrap();
    path
}
