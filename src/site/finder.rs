//! Running the model on the passages that it has not read before.

use std::collections::HashSet;
use std::path::Path;

use sha2::{Digest, Sha256};

use definienda_prose::labels::{EXPLAINED_LABELS, SYMBOL_LABELS, TERM};
use definienda_prose::read::html::PageText;
use definienda_prose::tagging::{Blocks, Findings, Span, Tagger};

use super::cache::{Cache, Scored};
use super::event::Event;
use crate::Model;
use crate::bundle::{Bundle, Spec, Stored};
use crate::error::{Error, Result};
use crate::text::Text;

/// A word-piece vocabulary is in order of frequency, and one in this many of its words count as everyday ones.
const EVERYDAY_SHARE: usize = 8;

/// The passages that are tagged at a time. Their results reach the cache together.
const CHUNK: usize = 256;

pub struct Finder {
    model: Model,
    /// Has taken in all that the model's answers depend on.
    fingerprint: Sha256,
    everyday: HashSet<String>,
    cache: Cache,
    /// The keys of what the model has read in this run, until they are counted.
    uncounted: HashSet<String>,
    passages: usize,
    new_passages: usize,
}

impl Finder {
    /// `bundle` is what `model` was loaded from.
    pub fn new(model: Model, bundle: &Bundle) -> Result<Self> {
        let mut fingerprint = Sha256::new_with_prefix(env!("CARGO_PKG_VERSION"));
        fingerprint.update(
            serde_json::to_vec(&Spec { min_score: 0.0, ..model.predictor.spec.clone() }).map_err(Error::model)?,
        );
        fingerprint.update(&bundle.vocabulary);
        for stored in bundle.weights.values() {
            match stored {
                Stored::Float(matrix) => fingerprint.update(bytemuck::cast_slice::<_, u8>(&matrix.values)),
                Stored::Packed(matrix) => {
                    fingerprint.update(&matrix.codes);
                    fingerprint.update(bytemuck::cast_slice::<_, u8>(&matrix.multipliers));
                    fingerprint.update(bytemuck::cast_slice::<_, u8>(&matrix.scales));
                }
            }
        }
        let is_word = |piece: &String| piece.chars().count() > 1 && piece.chars().all(char::is_lowercase);
        let words: Vec<String> = bundle.reader()?.tokenizer.openings().filter(is_word).collect();
        let everyday = words[..words.len() / EVERYDAY_SHARE].iter().cloned().collect();
        Ok(Self {
            model,
            fingerprint,
            everyday,
            cache: Cache::default(),
            uncounted: HashSet::new(),
            passages: 0,
            new_passages: 0,
        })
    }

    /// Remembers results in `folder`, in a file of this site's own.
    pub fn use_cache(&mut self, folder: &Path, site: &Path, overwrite: bool) -> Result<()> {
        let name = hex::encode(&Sha256::digest(site.as_os_str().as_encoded_bytes())[..8]);
        self.cache = Cache::open(folder.join(format!("site-{name}.jsonl")), overwrite)?;
        Ok(())
    }

    pub(super) fn min_score(&self) -> f32 {
        self.model.predictor.spec.min_score
    }

    pub(super) fn is_everyday(&self, word: &str) -> bool {
        self.everyday.contains(word)
    }

    /// The candidates of each passage at any score, with or without the help of its emphasis.
    pub(super) fn find(&mut self, prose: &PageText, blocks: &Blocks, is_trusted: bool) -> Result<Vec<Findings>> {
        let (indices, texts): (Vec<_>, Vec<_>) = blocks.texts(is_trusted).unzip();
        let mut found = vec![Findings::default(); prose.passages.len()];
        for (index, spans) in indices.into_iter().zip(self.spans(&texts, 0.0)?) {
            found[index].add(spans);
        }

        let passages = prose.passages.iter().filter(|passage| passage.may_define()).count();
        let keys = Vec::from_iter(texts[..passages].iter().map(|text| self.key(text)));
        self.passages += keys.len();
        self.new_passages += keys.iter().filter(|key| self.uncounted.contains(*key)).count();
        keys.iter().for_each(|key| _ = self.uncounted.remove(key));
        Ok(found)
    }

    /// From the cache, or else from the model.
    fn spans(&mut self, texts: &[Text], min_score: f32) -> Result<Vec<Vec<Span>>> {
        let labels = [&[TERM][..], &EXPLAINED_LABELS, &SYMBOL_LABELS].concat();
        let kept = |found: &Scored| {
            let kept = found.iter().filter(|(.., score)| *score >= min_score).cloned();
            let label = |number: u8| labels[usize::from(number)].to_owned();
            Vec::from_iter(kept.map(|(range, number, score)| Span {
                range,
                term: String::new(),
                label: label(number),
                score,
            }))
        };
        let (mut spans, mut unread) = (vec![Vec::new(); texts.len()], Vec::new());
        for (index, text) in texts.iter().enumerate() {
            let key = self.key(text);
            let fits = |found: &&Scored| {
                found.iter().all(|(range, number, _)| {
                    text.text.get(range.clone()).is_some() && usize::from(*number) < labels.len()
                })
            };
            match self.cache.get(&key).filter(fits) {
                Some(found) => spans[index] = kept(found),
                None => unread.push((index, key)),
            }
        }

        let mut tagger = self.model.predictor.tagger(true);
        let scored =
            |span: Span| Some((span.range, labels.iter().position(|label| *label == span.label)? as u8, span.score));
        for chunk in unread.chunks(CHUNK) {
            let texts = Vec::from_iter(chunk.iter().map(|&(index, _)| texts[index]));
            for ((index, key), found) in chunk.iter().zip(pollster::block_on(tagger.tag(&texts, 0.0))?) {
                let found = tagger.for_glossary(found).into_iter().filter_map(scored).collect();
                spans[*index] = kept(&found);
                self.cache.insert(key.clone(), found);
                self.uncounted.insert(key.clone());
            }
        }
        Ok(spans)
    }

    fn key(&self, text: &Text) -> String {
        let mut hash = self.fingerprint.clone().chain_update(text.text);
        if let Some(emphasis) = text.emphasis {
            // No text has this byte.
            hash.update([0xff]);
            hash.update(serde_json::json!(emphasis).to_string());
        }
        hex::encode(&hash.finalize()[..16])
    }

    /// How many passages there were, and how many of them the model read.
    pub(super) fn finish(self, report: &mut impl FnMut(Event)) -> (usize, usize) {
        if let Err(error) = self.cache.close() {
            report(Event::Warning(format!("{error}; the next run may read every passage again")));
        }
        (self.passages, self.new_passages)
    }
}

/// The model behind its cache, which keeps only the places, labels and scores that a glossary needs.
impl Tagger for Finder {
    type Error = Error;

    fn reads_emphasis(&self) -> bool {
        self.model.predictor.spec.emphasis
    }

    fn labels(&self) -> &[String] {
        self.model.labels()
    }

    fn is_term(&self, label: &str) -> bool {
        label == TERM
    }

    async fn tag(&mut self, texts: &[Text<'_>], min_score: f32) -> Result<Vec<Vec<Span>>> {
        self.spans(texts, min_score)
    }
}
