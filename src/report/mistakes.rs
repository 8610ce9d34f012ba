//! A model's worst mistakes, each amid its text.

use std::collections::BTreeSet;

use html_escape::encode_text;

use crate::corpus::Passage;
use crate::document::{Span, fold};

/// Of each of the two kinds.
const SHOWN: usize = 15;

/// The bytes of text on either side.
const CONTEXT: usize = 160;

struct Mistake<'a> {
    passage: &'a Passage,
    predicted: &'a [Span],
    span: &'a Span,
}

/// The wrong spans that the model was surest of, and the longest that it missed altogether.
pub fn worst_mistakes(gold: &[Passage], predicted: &[Passage]) -> String {
    let (mut wrong, mut missed) = (Vec::new(), Vec::new());
    for (passage, predicted) in gold.iter().zip(predicted) {
        let [right, predicted] = [passage, predicted].map(|passage| passage.spans.as_deref().unwrap_or_default());
        // Where only a list of terms was given, any occurrence of one is right.
        let key = |span: &Span| {
            if passage.is_aligned { (0, 0, fold(&span.text)) } else { (span.start, span.end, span.label.clone()) }
        };
        let [wanted, found] = [right, predicted].map(|spans| BTreeSet::from_iter(spans.iter().map(key)));
        let is_touched = |span: &Span| {
            let next = predicted.get(predicted.partition_point(|found| found.end <= span.start));
            found.contains(&key(span)) || next.is_some_and(|found| found.start < span.end)
        };
        let mistake = |span| Mistake { passage, predicted, span };
        wrong.extend(predicted.iter().filter(|span| !wanted.contains(&key(span))).map(mistake));
        missed.extend(right.iter().filter(|span| !is_touched(span)).map(mistake));
    }
    wrong.sort_by(|a, b| b.span.score.total_cmp(&a.span.score));
    missed.sort_by_key(|mistake| std::cmp::Reverse(mistake.span.text.len()));

    let wrong_note = |span: &Span| format!("predicted as {}, with score {:.3}", span.label, span.score);
    format!(
        "<p>The corpus's spans are <span class=\"gold\">underlined</span>, and the model's are \
         <span class=\"predicted\">highlighted</span>.</p>\n{}{}",
        list("wrong spans, the surest first", &wrong, wrong_note),
        list("spans missed altogether, the longest first", &missed, |span| format!("a missed {}", span.label)),
    )
}

fn list(title: &str, mistakes: &[Mistake], note: impl Fn(&Span) -> String) -> String {
    let item = |mistake: &Mistake| {
        let note = format!("{:?}: {}; {}", mistake.span.text, note(mistake.span), mistake.passage.place);
        format!("<li>{}<small>{}</small></li>\n", mistake.in_context(), encode_text(&note))
    };
    let items = String::from_iter(mistakes.iter().take(SHOWN).map(item));
    format!("<h3>{} of {} {title}</h3>\n<ol>\n{items}</ol>\n", mistakes.len().min(SHOWN), mistakes.len())
}

impl Mistake<'_> {
    fn in_context(&self) -> String {
        let text = &self.passage.text;
        let start = text.floor_char_boundary(self.span.start.saturating_sub(CONTEXT));
        let end = text.ceil_char_boundary(self.span.end + CONTEXT);
        let layers = [("gold", self.passage.spans.as_deref().unwrap_or_default()), ("predicted", self.predicted)];
        let edges = layers.iter().flat_map(|(_, spans)| *spans).flat_map(|span| [span.start, span.end]);
        let edges = Vec::from_iter(BTreeSet::from_iter(edges.map(|edge| edge.clamp(start, end)).chain([start, end])));

        let covering = layers.map(|(class, spans)| (class, covering(spans, &edges)));
        let pieces = edges.windows(2).enumerate().map(|(index, edges)| {
            let over = covering
                .iter()
                .filter_map(|(class, spans)| spans[index].map(|span| (*class, format!("{class}: {}", span.label))));
            let (classes, labels): (Vec<_>, Vec<_>) = over.unzip();
            let piece = encode_text(&text[edges[0]..edges[1]]);
            if classes.is_empty() {
                return piece.into_owned();
            }
            let title = html_escape::encode_double_quoted_attribute(&labels.join(", ")).into_owned();
            format!("<span class=\"{}\" title=\"{title}\">{piece}</span>", classes.join(" "))
        });
        let dots = |is_cut| if is_cut { "…" } else { "" };
        format!("{}{}{}", dots(start > 0), String::from_iter(pieces), dots(end < text.len()))
    }
}

/// For each edge, a span that covers the text from there to the next.
fn covering<'a>(spans: &'a [Span], edges: &[usize]) -> Vec<Option<&'a Span>> {
    let mut spans = Vec::from_iter(spans);
    spans.sort_by_key(|span| span.start);
    let (mut spans, mut farthest) = (spans.into_iter().peekable(), None::<&Span>);
    let cover = |&edge: &usize| {
        while let Some(span) = spans.next_if(|span| span.start <= edge) {
            farthest = farthest.filter(|farthest| farthest.end >= span.end).or(Some(span));
        }
        farthest.filter(|span| edge < span.end)
    };
    edges.iter().map(cover).collect()
}
