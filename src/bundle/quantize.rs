//! Which weights are packed, and how tightly.

use std::collections::BTreeMap;

use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

use super::{Bundle, Stored};
use crate::kernels::{Bits, Feedback, Matrix, Packed};
use crate::model::{Role, SIDE_PREFIX, WORD_EMBEDDINGS};
use crate::text::TokenizerKind;

impl Bundle {
    /// A weight that has `moments` of its inputs is rounded to suit those. The result has no probe yet.
    pub fn quantize(mut self, bits: Bits, mut moments: BTreeMap<String, Matrix>) -> Self {
        self.drop_unreachable_pieces();
        let parameters = self.spec.parameters_by_name();
        let weights =
            Vec::from_iter(self.weights.into_iter().map(|(name, stored)| (moments.remove(&name), name, stored)));
        let pack = |(moments, name, stored): (Option<Matrix>, String, Stored)| {
            let role = parameters[&name].role;
            // Every token meets the rounding errors of these, and they are a hundredth of the model.
            let bits = if role == Role::PositionTable || name.starts_with(SIDE_PREFIX) { Bits::Eight } else { bits };
            let stored = if role.may_be_packed() {
                Stored::Packed(Packed::quantize(&stored.into_floats(), bits, moments.map(Feedback::new).as_ref()))
            } else {
                stored
            };
            (name, stored)
        };
        let mut bundle = Self { weights: weights.into_par_iter().map(pack).collect(), probe: None, ..self };
        (bundle.spec.bits, bundle.spec.from_4_bits) = (bits as u8, false);
        bundle
    }

    /// Packs a new side head, if the rest of the model is packed.
    pub fn pack_side_heads(&mut self) {
        let parameters = self.spec.parameters().into_iter().filter(|own| own.name.starts_with(SIDE_PREFIX));
        for own in parameters.filter(|own| own.role.may_be_packed() && self.spec.bits < 32) {
            if let Stored::Float(matrix) = &self.weights[&own.name] {
                self.weights.insert(own.name, Stored::Packed(Packed::quantize(matrix, Bits::Eight, None)));
            }
        }
    }

    /// Text to fit the rounding to, where the user gives none: the vocabulary's first words, well mixed.
    pub fn stand_in_text(&self) -> Vec<String> {
        let words = self.vocabulary.split(['\n', '"']).map(|piece| piece.trim_start_matches(['Ġ', '▁']));
        let is_word =
            |word: &&str| matches!(*word, "." | ",") || (word.len() > 1 && word.chars().all(char::is_alphabetic));
        let mut words = Vec::from_iter(words.filter(is_word).take(6000));
        words.shuffle(&mut ChaCha8Rng::seed_from_u64(0));
        words.chunks(60).map(|passage| passage.join(" ")).collect()
    }

    /// SPECTER lowers the case of its text, yet a fifth of its vocabulary has capitals. BERT's has a thousand spare rows.
    fn drop_unreachable_pieces(&mut self) {
        let tokenizer = self.spec.tokenizer;
        let is_reachable = |piece: &&str| match piece.strip_prefix('[') {
            Some(name) => !name.starts_with("unused"),
            None => !tokenizer.lowercase || piece.to_lowercase() == *piece,
        };
        if tokenizer.kind != TokenizerKind::WordPiece
            || self.vocabulary.lines().all(|piece| is_reachable(&piece))
            // The head that guesses tokens has an output for each piece.
            || self.spec.task == super::Task::Mlm
        {
            return;
        }
        let table = self.weights[WORD_EMBEDDINGS].clone().into_floats();
        let (pieces, rows): (Vec<_>, Vec<_>) =
            self.vocabulary.lines().zip(table.rows()).filter(|(piece, _)| is_reachable(piece)).unzip();
        let table = Matrix { shape: [rows.len(), table.shape[1]], values: rows.concat() };
        self.spec.encoder.vocab_size = pieces.len();
        self.vocabulary = pieces.join("\n") + "\n";
        self.weights.insert(WORD_EMBEDDINGS.into(), Stored::Float(table));
    }
}
