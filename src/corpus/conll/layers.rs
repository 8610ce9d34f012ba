//! Which cells hold tags, and the spans that they make. A file may have several layers of them, as for nested spans.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::ops::Range;

use super::columns::Columns;
use super::lines::{Line, is_chunk, lacks_tag};
use crate::corpus::input::place;
use crate::corpus::tags::{Decoder, is_explicit_tag, is_tag};
use crate::corpus::{Loss, Passage};
use crate::error::Result;

const PLACEHOLDERS: [&str; 3] = ["_", "-", "*"];

/// The keys under which CoNLL-U's last column has entities, often with none for `O`.
const KEYS: [&str; 8] = ["ner", "ne", "name", "entity", "tag", "label", "bio", "iob"];

const MANY_WORDS: usize = 20;

const ONTONOTES_ENTITIES: Layer = Layer { column: 10, key: None, depth: 0 };

/// A column, or a part of its cells: `NER=B-PER` has a key, and the second of `I-ORG|B-LOC` a depth.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Layer<'a> {
    column: usize,
    /// Not an empty string where there is none: comparing those is slow, and layers are looked up for every cell.
    key: Option<&'a str>,
    depth: usize,
}

/// How many of a layer's values are of each sort.
#[derive(Default)]
struct Counts {
    values: usize,
    tags: usize,
    explicit: usize,
    outside: usize,
    chunks: usize,
}

pub struct Layers<'a> {
    columns: Columns,
    read: BTreeSet<Layer<'a>>,
    chunks: BTreeSet<Layer<'a>>,
    /// The last of those that every line must have.
    main: Option<Layer<'a>>,
}

/// One sentence's spans, by layer.
pub struct Decoded<'a>(BTreeMap<Layer<'a>, Decoder>);

impl<'a> Layers<'a> {
    pub fn find(lines: &[Line<'a>], columns: Columns) -> Self {
        if columns.is_ontonotes {
            return Self { columns, read: [ONTONOTES_ENTITIES].into(), chunks: BTreeSet::new(), main: None };
        }
        let mut counts = BTreeMap::<Layer, Counts>::new();
        for (layer, value) in lines.iter().flat_map(|line| values(line, columns.word)) {
            counts.entry(layer).or_default().add(value);
        }
        let is_last = |layer: &Layer| layer.column + 1 == columns.width && layer.is_whole_cell();
        counts.retain(|layer, counts| counts.are_tags(layer.key, is_last(layer)));

        // Chunks are what is tagged only if they stand last, with no entities beside them.
        let has_entities =
            counts.values().any(|counts| !counts.are_chunks(lines.len()) && counts.tags > counts.outside);
        let last = counts.keys().next_back().copied();
        let (chunks, read): (BTreeSet<Layer>, BTreeSet<Layer>) = counts
            .keys()
            .partition(|&layer| counts[layer].are_chunks(lines.len()) && (has_entities || Some(*layer) != last));
        let main = read.iter().rfind(|layer| layer.is_whole_cell() && layer.column < columns.width).copied();
        Self { columns, read, chunks, main }
    }

    pub fn is_empty(&self) -> bool {
        self.read.is_empty()
    }

    pub fn has_tag(&self, line: &Line<'a>) -> bool {
        values(line, self.columns.word).any(|(layer, _)| self.read.contains(&layer))
    }

    /// Whether a line has what may be a tag where none is read.
    pub fn misses_tags(&self, line: &Line<'a>) -> bool {
        let word = self.columns.word;
        let is_missed = |(layer, value): (Layer, &str)| match self.is_empty() {
            true => layer.column > word,
            // A lemma may look like a tag.
            false => {
                (value.starts_with("B-") || value.starts_with("I-"))
                    && !line.cell(word).starts_with(value)
                    && !self.read.contains(&layer)
                    && !self.chunks.contains(&layer)
            }
        };
        values(line, word).any(is_missed)
    }

    /// `words` are where the lines' words lie in the sentence's text.
    pub fn decode(&self, lines: &[Line<'a>], words: &[Range<usize>], name: &str) -> Result<Decoded<'a>> {
        let (mut decoders, mut next_words) = (BTreeMap::<Layer, Decoder>::new(), BTreeMap::new());
        let mut open = None;
        for (index, (line, word)) in lines.iter().zip(words).enumerate() {
            let here = || place(name, line.number);
            if self.main.is_some_and(|main| line.cells.len() <= main.column.max(self.columns.word)) {
                return Err(lacks_tag().at(here()));
            }
            for (layer, tag) in values(line, self.columns.word).filter(|(layer, _)| self.read.contains(layer)) {
                let decoder = decoders.entry(layer).or_default();
                let pushed = if self.columns.is_ontonotes {
                    push_bracket(decoder, &mut open, words, index, tag)
                } else {
                    if next_words.insert(layer, index + 1) != Some(index) {
                        decoder.close();
                    }
                    decoder.push(word.clone(), tag)
                };
                pushed.map_err(|error| error.at(here()))?;
            }
        }
        Ok(Decoded(decoders))
    }

    /// A column that repeats spans of the last is another's answer, as conlleval's input has the right ones beside the
    /// predicted, and is left out. Any other adds its spans.
    pub fn attach(&self, sentences: Vec<Decoded<'a>>, passages: &mut [Passage]) {
        if self.is_empty() {
            return;
        }
        let (mut main_spans, mut repeats) = (0, BTreeMap::<Layer, usize>::new());
        for Decoded(decoders) in &sentences {
            let main = self.main.and_then(|main| decoders.get(&main)).map_or(&[][..], |main| &main.spans);
            let spans: HashSet<_> = main.iter().map(|(range, label, _)| (range, label)).collect();
            main_spans += spans.len();
            for (layer, other) in decoders.iter().filter(|(layer, _)| Some(**layer) != self.main) {
                let repeated = other.spans.iter().filter(|(range, label, _)| spans.contains(&(range, label)));
                *repeats.entry(*layer).or_default() += repeated.count();
            }
        }
        // Nested annotations repeat a span now and then, by mistake.
        repeats.retain(|layer, count| layer.is_whole_cell() && 10 * *count > main_spans);
        // Without the words' numbers, nothing tells an empty inner layer from a system that found nothing.
        let is_doubtful = self.main.is_some() && main_spans == 0 && self.columns.word == 0;

        for (Decoded(decoders), passage) in sentences.into_iter().zip(passages) {
            let mut all = Decoder::default();
            for (layer, decoder) in decoders.into_iter().filter(|(_, decoder)| !decoder.spans.is_empty()) {
                match repeats.contains_key(&layer) {
                    true => passage.lose(Loss::UnreadTags),
                    false => all.spans.extend(decoder.spans),
                }
            }
            if is_doubtful && !all.spans.is_empty() {
                passage.lose(Loss::EarlierColumn);
            }
            all.spans.sort_by_key(|(range, ..)| range.start);
            all.attach(passage);
        }
    }
}

impl Layer<'_> {
    fn is_whole_cell(&self) -> bool {
        self.key.is_none() && self.depth == 0
    }
}

impl Counts {
    fn add(&mut self, value: &str) {
        let is_explicit = is_explicit_tag(value);
        self.values += 1;
        self.tags += usize::from(is_tag(value));
        self.explicit += usize::from(is_explicit);
        self.outside += usize::from(value == "O");
        self.chunks += usize::from(is_explicit && is_chunk(value));
    }

    /// The last column is taken on less, so that tags which can't be read there are an error.
    fn are_tags(&self, key: Option<&str>, is_last: bool) -> bool {
        if is_last {
            return 2 * self.tags > self.values || 10 * self.explicit > self.values;
        }
        let is_known = key.is_none_or(|key| KEYS.iter().any(|known| key.eq_ignore_ascii_case(known)));
        2 * self.explicit > self.values && (is_known || (1..self.explicit).contains(&self.outside))
    }

    /// Tags that leave no word of a long text outside are chunks or parts of speech, whatever their names.
    fn are_chunks(&self, words: usize) -> bool {
        2 * self.chunks > self.explicit - self.outside
            || self.outside == 0 && self.values == words && words >= MANY_WORDS
    }
}

/// All that a line has beside its word, but for placeholders.
fn values<'a>(line: &Line<'a>, word: usize) -> impl Iterator<Item = (Layer<'a>, &'a str)> {
    let cells = line.cells.iter().copied().enumerate().filter(move |&(column, _)| column != word);
    let values = cells.flat_map(|(column, cell)| {
        // A label may hold either sign.
        let is_list = cell.bytes().any(|byte| matches!(byte, b'|' | b'='))
            && cell.split('|').all(|part| is_explicit_tag(part) || part.contains('='));
        let mut depths = 0..;
        cell.splitn(if is_list { usize::MAX } else { 1 }, '|').map(move |part| {
            match Some(part).filter(|part| is_list && !is_tag(part)).and_then(|part| part.split_once('=')) {
                Some((key, value)) => (Layer { column, key: Some(key).filter(|key| !key.is_empty()), depth: 0 }, value),
                None => (Layer { column, key: None, depth: depths.next().unwrap_or(0) }, part),
            }
        })
    });
    values.filter(|(_, value)| !PLACEHOLDERS.contains(value))
}

/// OntoNotes opens an entity with `(PERSON*` and closes it with `*)`. `open` is its first word and its label.
fn push_bracket<'a>(
    decoder: &mut Decoder,
    open: &mut Option<(usize, &'a str)>,
    words: &[Range<usize>],
    index: usize,
    cell: &'a str,
) -> Result<()> {
    if let Some(label) = cell.strip_prefix('(') {
        *open = Some((index, label.trim_end_matches(['*', ')'])));
    }
    match open.take_if(|_| cell.ends_with(')')) {
        Some((first, label)) => decoder.push(words[first].start..words[index].end, &format!("B-{label}")),
        None => Ok(()),
    }
}
