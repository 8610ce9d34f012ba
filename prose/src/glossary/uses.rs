//! Finding known terms in plain text.

use std::collections::HashMap;
use std::ops::Range;

use crate::machine_text::MachineText;
use crate::read::html::Inset;
use crate::terms::{self, Forms, Word};

#[derive(Debug, PartialEq, Eq)]
pub struct Use {
    /// The term's index.
    pub term: usize,
    pub range: Range<usize>,
}

pub struct Matcher {
    /// The term for each key, and none for the first words of a key.
    keys: HashMap<String, Option<usize>>,
}

impl Matcher {
    pub fn new<'a>(terms: impl Iterator<Item = &'a Forms> + Clone) -> Self {
        let terms = terms.enumerate();
        let inflected = terms.clone().map(|(term, forms)| (term, &forms.inflected));
        let mut keys = HashMap::new();
        // A term's own name comes last, and so wins over another's plural.
        for (term, forms) in inflected.chain(terms.map(|(term, forms)| (term, &forms.names))) {
            for key in forms {
                key.match_indices(' ').for_each(|(end, _)| _ = keys.entry(key[..end].to_owned()).or_default());
                keys.insert(key.clone(), Some(term));
            }
        }
        Self { keys }
    }

    /// Longest first, from left to right, and never a part of a hyphenated word or an address.
    pub fn uses(&self, text: &str, insets: &[Inset]) -> Vec<Use> {
        let words = terms::split(text, insets);
        let (mut uses, mut rest) = (Vec::new(), &words[..]);
        while let [first, ..] = rest {
            // Of two that are as long, the one as written wins.
            let found = [Word::calm_key, |word: &Word| word.key.clone()].map(|key| self.longest(rest, key));
            let found = found.into_iter().flatten().max_by_key(|&(_, length)| length).filter(|_| !first.is_tied);
            // A formula may be a part of a use, but not all of it.
            if let Some((term, length)) = found.filter(|&(_, length)| length > 1 || !first.is_inset) {
                uses.push(Use { term, range: first.range.start..rest[length - 1].range.end });
            }
            rest = &rest[found.map_or(1, |(_, length)| length)..];
        }
        if !uses.is_empty() {
            let machine_text = MachineText::in_text(text, insets);
            uses.retain(|found| !machine_text.is_cut_by(&found.range));
        }
        uses
    }

    /// The term that the words start with, and how many of them it takes.
    fn longest(&self, words: &[Word], key_of: fn(&Word) -> String) -> Option<(usize, usize)> {
        let (mut key, mut longest) = (String::new(), None);
        for (index, word) in words.iter().enumerate() {
            key.push_str(&key_of(word));
            let Some(term) = self.keys.get(&key) else { break };
            let ends_word = words.get(index + 1).is_none_or(|next| !next.is_tied);
            longest = term.filter(|_| ends_word).map(|term| (term, index + 1)).or(longest);
            key.push(' ');
        }
        longest
    }
}
