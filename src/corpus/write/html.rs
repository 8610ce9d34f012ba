//! A page to look at the spans in.

use html_escape::{encode_double_quoted_attribute, encode_text};

use super::spans::stretches;
use crate::corpus::Passage;
use crate::document::Span;

pub const HEAD: &str = "<!doctype html>\n<meta charset=\"utf-8\">\n<title>Terms</title>\n\
    <style>p { max-width: 45rem; margin: 1.5rem auto; line-height: 1.5; white-space: pre-wrap }</style>\n";

pub fn paragraph(passage: &Passage) -> String {
    let mark = |span: &Span| {
        format!(
            "<mark title=\"{} {:.2}\">{}</mark>",
            encode_double_quoted_attribute(&span.label),
            span.score,
            encode_text(&span.text)
        )
    };
    let content: String = stretches(passage)
        .into_iter()
        .map(|(plain, span)| encode_text(plain).into_owned() + &span.map(mark).unwrap_or_default())
        .collect();
    format!("<p>{content}</p>\n")
}
