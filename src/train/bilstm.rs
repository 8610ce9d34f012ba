//! A new BiLSTM, with a vocabulary from its corpus and perhaps word vectors.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::io::{BufRead, BufReader, ErrorKind};
use std::path::Path;

use super::Recipe;
use super::heads::{keeping_variance, random_parameters};
use crate::bundle::{Architecture, Bundle, Spec, Stored};
use crate::corpus::{Passage, check_signature};
use crate::error::{Error, Result};
use crate::model::{Config, EncoderKind, Head, Parameter, Role, WORD_EMBEDDINGS};
use crate::text::{TextRules, TokenizerSpec};

/// What `base` is, to have one.
pub const NAME: &str = "bilstm";

const SPECIAL: [&str; 4] = ["[PAD]", "[UNK]", "[CLS]", "[SEP]"];

/// Where no file of vectors says.
const VECTOR_SIZE: usize = 128;

/// Uniform values within this make vectors about as long as GloVe's.
const VECTOR_SPREAD: f32 = 0.7;

/// Vectors that are kept from the top of a file though the corpus lacks their words. GloVe lists the most frequent first.
const COMMON_VECTORS: usize = 20_000;

type Vectors = BTreeMap<String, Vec<f32>>;

pub fn new(recipe: &Recipe, train: &[Passage], note: &mut dyn FnMut(String)) -> Result<Bundle> {
    let mut counts = BTreeMap::<String, usize>::new();
    for passage in train {
        let text = passage.text.to_lowercase();
        text.split(|sign: char| !sign.is_alphanumeric()).for_each(|word| *counts.entry(word.into()).or_default() += 1);
    }
    counts.remove("");
    let vectors =
        recipe.bilstm.word_vectors.as_deref().map(|path| read_vectors(path, &counts)).transpose()?.unwrap_or_default();
    if !vectors.is_empty() {
        let known = counts.keys().filter(|word| vectors.contains_key(*word)).count();
        note(format!("{known} of the corpus's {} words have a vector", counts.len()));
    }

    // A rarer word is read as the longest known word that it begins with, and then letter by letter.
    let signs = train.iter().flat_map(|passage| passage.text.chars()).flat_map(char::to_lowercase);
    let signs = BTreeSet::from_iter(signs.filter(|sign| !sign.is_whitespace() && !sign.is_control()));
    let words = counts.iter().filter(|&(_, &count)| count > 1).map(|(word, _)| word).chain(vectors.keys()).cloned();
    let pieces =
        BTreeSet::from_iter(words.chain(signs.iter().flat_map(|sign| [format!("{sign}"), format!("##{sign}")])));
    let pieces = Vec::from_iter(SPECIAL.into_iter().chain(pieces.iter().map(String::as_str)));

    let width = vectors.values().next().map_or(VECTOR_SIZE, Vec::len).next_multiple_of(4);
    let spec = spec(recipe, pieces.len(), width);
    spec.check()?;
    let spread = |own: &Parameter| if own.role == Role::WordTable { VECTOR_SPREAD } else { keeping_variance(own) };
    let mut weights = BTreeMap::from_iter(random_parameters(spec.encoder.parameters(), recipe.seed, spread));
    if let Some(Stored::Float(table)) = weights.get_mut(WORD_EMBEDDINGS) {
        for (row, piece) in table.values.chunks_exact_mut(width).zip(&pieces) {
            vectors.get(*piece).into_iter().for_each(|vector| row[..vector.len()].copy_from_slice(vector));
        }
    }
    Ok(Bundle { spec, vocabulary: pieces.join("\n") + "\n", weights, probe: None })
}

fn spec(recipe: &Recipe, vocab_size: usize, vector_size: usize) -> Spec {
    let window = recipe.window.unwrap_or(512);
    Spec {
        task: recipe.task,
        labels: Vec::new(),
        head: Head::default(),
        calibration: None,
        emphasis_calibration: None,
        emphasis: false,
        min_score: 0.0,
        thresholds: BTreeMap::new(),
        at_least_one: false,
        pairing: None,
        window,
        text_rules: TextRules::Scientific,
        tokenizer: TokenizerSpec { lowercase: true, ..TokenizerSpec::default() },
        architecture: Architecture::default(),
        encoder: Config {
            kind: EncoderKind::BiLstm,
            vocab_size,
            hidden_size: recipe.bilstm.hidden_size.unwrap_or(256),
            layers: recipe.layers.unwrap_or(1),
            heads: 1,
            intermediate_size: vector_size,
            positions: window,
            token_types: 1,
            layer_norm_epsilon: 1e-12,
        },
        side_heads: BTreeMap::new(),
        gate: None,
        bits: 32,
        from_4_bits: false,
    }
}

/// GloVe's text format: a word and its numbers on each line. Of a word's spellings in either case, the first counts.
fn read_vectors(path: &Path, wanted: &BTreeMap<String, usize>) -> Result<Vectors> {
    let (mut vectors, mut width) = (Vectors::new(), None);
    let mut file = BufReader::new(File::open(path).map_err(|cause| Error::io(path, cause))?);
    check_signature(file.fill_buf().map_err(|cause| Error::io(path, cause))?)
        .map_err(|error| error.at(path.display()))?;
    for (number, line) in (1..).zip(file.lines()) {
        let fault = |cause: String| Error::input(cause).at(format_args!("{}, line {number}", path.display()));
        let line = line.map_err(|cause| match cause.kind() {
            ErrorKind::InvalidData => {
                fault("this is not UTF-8 text; save binary vectors in GloVe's text format".into())
            }
            _ => fault(cause.to_string()),
        })?;
        let cells = Vec::from_iter(line.trim_start_matches('\u{feff}').split_ascii_whitespace());
        // word2vec and fastText begin with their counts of words and numbers.
        if cells.is_empty()
            || width.is_none() && cells.len() == 2 && cells.iter().all(|cell| cell.parse::<usize>().is_ok())
        {
            continue;
        }
        let width = *width.get_or_insert(cells.len() - 1);
        // Some of GloVe's words have spaces in them.
        let (word, numbers) = cells.split_at(cells.len().saturating_sub(width));
        if width == 0
            || word.is_empty()
            || word[1..].last().is_some_and(|cell| cell.contains('.') && cell.parse::<f32>().is_ok())
        {
            return Err(fault(format!(
                "a word and {} numbers were expected, and this has {} parts",
                width.max(1),
                cells.len()
            )));
        }
        let word = word.join(" ").to_lowercase();
        if wanted.contains_key(&word) || number <= COMMON_VECTORS && word.chars().all(char::is_alphanumeric) {
            let parse = |cell: &&str| {
                cell.parse()
                    .ok()
                    .filter(|value: &f32| value.is_finite())
                    .ok_or_else(|| fault(format!("{cell:?} is not a number")))
            };
            vectors.entry(word).or_insert(numbers.iter().map(parse).collect::<Result<_>>()?);
        }
    }
    if vectors.is_empty() {
        return Err(Error::input("there is no word's vector").at(path.display()));
    }
    Ok(vectors)
}
