//! A page's abbreviations, as definitions beside those of its terms.

use std::collections::HashSet;
use std::ops::Range;

use super::definition::{Definition, Evidence, Origin};
use super::excerpt::Excerpt;
use crate::abbreviations::{Pair, pairs};
use crate::document::BlockRole;
use crate::read::html::{Fragment, PageText, Typesetter};
use crate::slices::overlap;
use crate::terms;

/// A longer form is none, in bytes.
const FORM_LIMIT: usize = 200;

struct ShortForm {
    range: Range<usize>,
    long: Fragment,
    /// Unless the text does not have it.
    long_range: Option<Range<usize>>,
}

impl PageText {
    /// `definitions` are in the page's order, and stay so. A term such as "minimum spanning tree (MST)" keeps its long form.
    pub(super) fn add_abbreviations(&self, definitions: &mut Vec<Definition>, typesetter: &Typesetter) {
        let (mut added, mut seen) = (Vec::new(), HashSet::new());
        for (passage, block) in self.passages.iter().enumerate() {
            for ShortForm { range, long, long_range } in self.short_forms(passage, typesetter) {
                let name = self.phrase(passage, &range, typesetter);
                let (key, long_key) = (terms::key(&name.text), terms::key(&long.text));
                let first = definitions.partition_point(|own| (own.passage, own.range.end) <= (passage, range.start));
                let touching = definitions[first..].iter_mut().take_while(|own| own.passage == passage);
                let mut is_free = true;
                for term in touching.take_while(|own| overlap(&own.range, &range)).filter(|own| own.range != range) {
                    let is_inside =
                        |inner: &&Range<usize>| term.range.start <= inner.start && inner.end <= term.range.end;
                    if let Some(own) = long_range.as_ref().filter(is_inside) {
                        let own = if own.end <= range.start { term.range.start..own.end } else { own.clone() };
                        term.name = self.phrase(passage, &own, typesetter);
                        (term.key, term.range) = (terms::key(&term.name.text), own);
                    } else {
                        is_free = false;
                    }
                }
                let is_pair = key != long_key && !key.is_empty() && !long_key.is_empty();
                if is_free && is_pair && seen.insert((key.clone(), long_key.clone())) {
                    let evidence =
                        Evidence { origin: Origin::Abbreviation, score: 1.0, role: block.role, ..Evidence::default() };
                    let shown = long_range.unwrap_or(range.start..range.start);
                    let bounds = [(passage, shown.start), (passage, shown.end)];
                    let excerpt =
                        Excerpt { fragment: long, passages: passage..passage + 1, bounds, ..Excerpt::default() };
                    let long_key = Some(long_key);
                    added.push(Definition {
                        name,
                        key,
                        long_key,
                        passage,
                        range,
                        excerpt,
                        evidence,
                        ..Definition::default()
                    });
                }
            }
        }
        definitions.append(&mut added);
        definitions.sort_by_key(|own| (own.passage, own.range.start));
    }

    /// In order. What the author has declared comes before what the letters suggest.
    fn short_forms(&self, passage: usize, typesetter: &Typesetter) -> Vec<ShortForm> {
        let block = &self.passages[passage];
        if matches!(block.role, BlockRole::Links | BlockRole::Bibliography) || block.is_code() {
            return Vec::new();
        }
        let declared = block.abbreviations.iter().filter(|(_, long)| long.len() <= FORM_LIMIT);
        let declared = declared.map(|(range, long)| ShortForm {
            range: range.clone(),
            long: typesetter.text(long),
            long_range: None,
        });
        let found = pairs(&block.text).into_iter().filter(|pair| pair.long.len() <= FORM_LIMIT);
        let found = found.map(|Pair { short, long }| ShortForm {
            range: short,
            long: self.phrase(passage, &long, typesetter),
            long_range: Some(long),
        });
        let mut all = Vec::from_iter(declared.chain(found));
        all.retain(|own| (1..=FORM_LIMIT).contains(&own.range.len()) && block.insets_in(&own.range).is_empty());
        all.sort_by_key(|own| own.range.start);
        all.dedup_by(|next, kept| {
            let is_same = overlap(&next.range, &kept.range);
            if is_same && kept.long_range.is_none() {
                kept.long_range = next.long_range.take();
            }
            is_same
        });
        all
    }
}
