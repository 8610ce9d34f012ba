//! What every reader gives and every writer takes.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use definienda_prose::document::{Document, SourceFile, Syntax};
use definienda_prose::read::latex;
use serde::Serialize;
use serde_json::value::RawValue;

use super::loss::Loss;
use crate::document::{Label, Relation, Span, in_code_points};
use crate::error::{Error, Result};
use crate::text::Text;

/// A row's fields, as they were written.
pub type Fields = BTreeMap<String, Box<RawValue>>;

/// The field that says what is in italics or bold. It stays among the fields, so that whatever keeps those keeps it.
pub const EMPHASIS: &str = "emphasis";

/// The field that names the markup of a row's text, so that the row is read as its file was.
pub const SYNTAX: &str = "syntax";

/// The field of a span that has its page in a PDF.
pub const PAGE: &str = "page";

/// The field with the declarations that a row of LaTeX takes from the other files of its project.
const PREAMBLE: &str = "preamble";

pub type Passages = Box<dyn Iterator<Item = Result<Passage>>>;

/// Whether a span's first tag says that it begins, and its last that it ends.
#[derive(Clone, Copy, Debug)]
pub struct Edges {
    pub begins: bool,
    pub ends: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Passage {
    /// The file and line, for messages.
    pub place: String,
    /// Whether it is one of a file's many, and not a whole file.
    pub is_row: bool,
    pub text: String,
    /// In bytes, what its reader sees in italics or bold. `None` if its typography is not known.
    pub emphasis: Option<Vec<Range<usize>>>,
    /// The markup of `text`.
    pub syntax: Syntax,
    /// Its prose, with that of the files that it includes, if that has been read already.
    pub document: Option<Arc<Document>>,
    /// Whether it is a file that was only read because another includes it.
    pub is_included: bool,
    /// `None` if the input says nothing of spans, which is not to say that there are none. They may overlap.
    pub spans: Option<Vec<Span>>,
    /// Whether `spans` are only where `terms` were found: fit to learn from, but not to score by.
    pub is_aligned: bool,
    /// Whether it is in an annotation tool's project, but nobody has got to it.
    pub is_unannotated: bool,
    /// The start of each span that was read from tags, until the file's scheme is known.
    pub edges: Vec<(usize, Edges)>,
    /// In order, the starts of the spans that break that scheme, as a stray `I-` does in IOB2.
    pub ill_formed: Vec<usize>,
    pub relations: Option<Vec<Relation>>,
    /// Of the whole passage: its labels or its keyphrases, where those are the goal.
    pub labels: Option<Vec<Label>>,
    /// Terms that are given as strings, with no position.
    pub terms: Option<Vec<String>>,
    /// The row's other fields, `id` among them.
    pub fields: Fields,
    /// The other fields of each span and each relation, by its index. Empty unless they were read from JSON Lines.
    pub span_fields: Vec<Fields>,
    pub relation_fields: Vec<Fields>,
    /// What the reader could not keep, each with its place.
    pub losses: Vec<(Loss, String)>,
}

impl Passage {
    pub(super) fn row(place: &str, text: String, fields: Fields) -> Self {
        Self { place: place.to_owned(), is_row: true, text, fields, ..Self::default() }
    }

    pub fn of_labels(labels: Vec<Label>) -> Self {
        Self { labels: Some(labels), ..Self::default() }
    }

    pub fn as_text(&self) -> Text<'_> {
        Text { text: &self.text, emphasis: self.emphasis.as_deref() }
    }

    /// What a model gets to read of it.
    pub fn document(&self) -> Result<Arc<Document>> {
        Ok(Arc::new(match (&self.document, self.syntax) {
            (Some(document), _) => return Ok(document.clone()),
            (None, Syntax::Text) => Document::plain(&self.text, self.emphasis.clone()),
            (None, syntax) => {
                let preamble = self.fields.get(PREAMBLE).and_then(|text| serde_json::from_str(text.get()).ok());
                let settings = latex::Settings { preamble: preamble.unwrap_or_default(), ..Default::default() };
                let document = Document::read_with(&self.text, syntax, &settings, None);
                document.map_err(|fault| Error::from(fault).in_file(&self.place))?
            }
        }))
    }

    /// Says in a field what markup the text has, unless the row has a field of that name already.
    pub fn record_syntax(&mut self) {
        if self.syntax != Syntax::Text {
            self.fields.entry(SYNTAX.into()).or_insert_with(|| field(self.syntax.name()));
        }
    }

    /// Says in a field what its file needs to be read again without the rest of its project.
    pub fn record_preamble(&mut self, file: &SourceFile) {
        if !file.preamble.is_empty() {
            self.fields.insert(PREAMBLE.into(), field(&file.preamble));
        }
    }

    /// What messages call one of its document's files.
    pub fn place_of(&self, file: &SourceFile) -> String {
        match file.path.as_str() {
            "" => self.place.clone(),
            path => Path::new(&self.place).with_file_name(path).display().to_string(),
        }
    }

    pub fn with_spans(&self) -> (&str, &[Span]) {
        (&self.text, self.spans.as_deref().unwrap_or_default())
    }

    /// A number and the same digits as a string are one id.
    pub fn id(&self) -> Option<String> {
        self.fields.get("id").map(|id| serde_json::from_str(id.get()).unwrap_or_else(|_| id.get().to_owned()))
    }

    /// The spans that the input itself gives, which alone may be scored strictly.
    pub fn marked_spans(&self) -> Option<&[Span]> {
        self.spans.as_deref().filter(|_| !self.is_aligned)
    }

    pub fn is_well_formed(&self, span: &Span) -> bool {
        self.ill_formed.binary_search(&span.start).is_err()
    }

    /// The terms that are listed, or else those that are marked.
    pub fn term_texts(&self) -> Vec<&str> {
        match &self.terms {
            Some(terms) => terms.iter().map(String::as_str).collect(),
            None => self.spans.iter().flatten().map(|span| span.text.as_str()).collect(),
        }
    }

    /// With a model's spans for its own. Terms are replaced too: a scorer would take any that stayed for predictions.
    pub fn predicted(self, spans: Vec<Span>) -> Self {
        let terms = self.terms.map(|_| spans.iter().map(|span| span.text.clone()).collect());
        let span_fields = spans.iter().map(|span| [("term".into(), field(&span.term))].into()).collect();
        let (ill_formed, relation_fields) = Default::default();
        Self {
            spans: Some(spans),
            terms,
            relations: None,
            is_aligned: false,
            ill_formed,
            span_fields,
            relation_fields,
            ..self
        }
    }

    /// In order, the spans that one tag for each word can hold. Of two that overlap, it is the earlier or longer.
    pub(super) fn flat_spans(&self) -> Vec<&Span> {
        let mut spans = Vec::from_iter(self.spans.iter().flatten());
        spans.sort_by(|one, other| one.start.cmp(&other.start).then(other.end.cmp(&one.end)));
        spans.dedup_by(|next, kept| next.start < kept.end);
        spans
    }

    pub(super) fn lose(&mut self, loss: Loss) {
        self.losses.push((loss, self.place.clone()));
    }
}

pub fn listed(passages: Vec<Passage>) -> Passages {
    Box::new(passages.into_iter().map(Ok))
}

/// The text of each passage, or the prose of one that has markup.
pub fn prose(passages: &[Passage]) -> Result<Vec<String>> {
    passages.iter().map(|passage| Ok(passage.document()?.prose())).collect()
}

pub fn field(value: &(impl Serialize + ?Sized)) -> Box<RawValue> {
    serde_json::value::to_raw_value(value).expect("strings, numbers and lists of them can be written as JSON")
}

/// The field for these ranges of bytes.
pub fn emphasis_field(text: &str, emphasis: &[Range<usize>]) -> (String, Box<RawValue>) {
    let ranges = in_code_points(text, emphasis.iter().cloned()).into_iter().map(|range| [range.start, range.end]);
    (EMPHASIS.into(), field(&Vec::from_iter(ranges)))
}
