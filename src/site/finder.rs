//! Running the model on the passages that it has not read before.

use std::collections::HashSet;
use std::path::Path;

use sha2::{Digest, Sha256};

use super::Event;
use super::cache::{Cache, Ranges};
use crate::bundle::{Bundle, Stored};
use crate::error::{Error, Result};
use crate::markup::Prose;
use crate::{Model, Span};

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
    passages: usize,
    new_passages: usize,
}

impl Finder {
    /// `bundle` is what `model` was loaded from.
    pub fn new(model: Model, bundle: &Bundle) -> Result<Self> {
        let mut fingerprint = Sha256::new_with_prefix(env!("CARGO_PKG_VERSION"));
        fingerprint.update(serde_json::to_vec(&model.predictor.spec).map_err(Error::model)?);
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
        Ok(Self { model, fingerprint, everyday, cache: Cache::default(), passages: 0, new_passages: 0 })
    }

    /// Remembers results in `folder`, in a file of this site's own.
    pub fn use_cache(&mut self, folder: &Path, site: &Path, overwrite: bool) -> Result<()> {
        let name = hex::encode(&Sha256::digest(site.as_os_str().as_encoded_bytes())[..8]);
        self.cache = Cache::open(folder.join(format!("site-{name}.jsonl")), overwrite)?;
        Ok(())
    }

    pub(super) fn is_everyday(&self, word: &str) -> bool {
        self.everyday.contains(word)
    }

    /// The terms of each passage. A heading names a topic and defines nothing.
    pub(super) fn find(&mut self, prose: &Prose) -> Result<Vec<Ranges>> {
        let mut found = vec![Ranges::new(); prose.passages.len()];
        let mut unread = Vec::new();
        for (index, passage) in prose.passages.iter().enumerate().filter(|(_, passage)| !passage.is_heading) {
            let key = hex::encode(&self.fingerprint.clone().chain_update(&passage.text).finalize()[..16]);
            let fits = |ranges: &&Ranges| ranges.iter().all(|range| passage.text.get(range.clone()).is_some());
            match self.cache.get(&key).filter(fits) {
                Some(ranges) => found[index].clone_from(ranges),
                None => unread.push((index, key)),
            }
            self.passages += 1;
        }
        self.new_passages += unread.len();

        // A model may also mark a term's definition, or other things.
        let knows_terms = self.model.labels().iter().any(|label| label == "TERM");
        let range = |span: &Span| (!knows_terms || span.label == "TERM").then_some(span.start..span.end);
        for chunk in unread.chunks(CHUNK) {
            let texts: Vec<&str> = chunk.iter().map(|&(index, _)| prose.passages[index].text.as_str()).collect();
            for ((index, key), spans) in chunk.iter().zip(self.model.tag_all(&texts)?) {
                found[*index] = spans.iter().filter_map(range).collect();
                self.cache.insert(key.clone(), found[*index].clone());
            }
        }
        Ok(found)
    }

    /// How many passages there were, and how many of them the model read.
    pub(super) fn finish(self, report: &mut impl FnMut(Event)) -> (usize, usize) {
        if let Err(error) = self.cache.close() {
            report(Event::Warning(format!("{error}; the next run may read every passage again")));
        }
        (self.passages, self.new_passages)
    }
}
