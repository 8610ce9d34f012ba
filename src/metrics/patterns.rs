//! Searching for many patterns in one pass, after Aho and Corasick, since one passage may have all the terms of a book.

use std::collections::HashMap;
use std::hash::Hash;
use std::iter;

const ROOT: usize = 0;

/// A trie of sequences, be they of bytes or of words. An empty pattern occurs nowhere.
pub struct Patterns<'a, T> {
    edges: HashMap<(usize, &'a T), usize>,
    nodes: Vec<Node>,
    /// The node at which each pattern ends.
    ends: Vec<usize>,
}

#[derive(Default)]
struct Node {
    depth: usize,
    /// The longest proper suffix that is in the trie.
    suffix: usize,
    /// The longest suffix that is a whole pattern, this node included, or else the root.
    longest_match: usize,
}

impl<'a, T: Eq + Hash> Patterns<'a, T> {
    pub fn new(patterns: impl IntoIterator<Item = &'a [T]>) -> Self {
        let mut growing = Vec::from_iter(patterns.into_iter().enumerate());
        let mut trie = Self { edges: HashMap::new(), nodes: vec![Node::default()], ends: vec![ROOT; growing.len()] };
        // A level at a time, so that a node's suffixes are there before it.
        while !growing.is_empty() {
            growing.retain_mut(|(index, rest)| {
                let Some(symbol) = rest.split_off_first() else { return false };
                let node = trie.child(trie.ends[*index], symbol);
                trie.ends[*index] = node;
                if rest.is_empty() {
                    trie.nodes[node].longest_match = node;
                }
                true
            });
        }
        trie
    }

    pub fn any_occurs_in(&self, text: &'a [T]) -> bool {
        self.walk(text).any(|node| self.nodes[node].longest_match != ROOT)
    }

    /// For each pattern, whether one of the texts holds it.
    pub fn occur_in(&self, texts: impl IntoIterator<Item = &'a [T]>) -> Vec<bool> {
        let mut occurs = vec![false; self.nodes.len()];
        for node in texts.into_iter().flat_map(|text| self.walk(text)) {
            for end in self.matches(node) {
                // The shorter ones were marked along with it.
                if std::mem::replace(&mut occurs[end], true) {
                    break;
                }
            }
        }
        self.ends.iter().map(|&end| occurs[end]).collect()
    }

    /// For each pattern, every position at which it starts, in order.
    pub fn starts_in(&self, text: &'a [T]) -> Vec<Vec<usize>> {
        let mut starts = vec![Vec::new(); self.nodes.len()];
        for (position, node) in self.walk(text).enumerate() {
            self.matches(node).for_each(|end| starts[end].push(position + 1 - self.nodes[end].depth));
        }
        self.ends.iter().map(|&end| starts[end].clone()).collect()
    }

    fn child(&mut self, parent: usize, symbol: &'a T) -> usize {
        if let Some(&node) = self.edges.get(&(parent, symbol)) {
            return node;
        }
        let suffix = if parent == ROOT { ROOT } else { self.step(self.nodes[parent].suffix, symbol) };
        let (depth, longest_match) = (self.nodes[parent].depth + 1, self.nodes[suffix].longest_match);
        self.edges.insert((parent, symbol), self.nodes.len());
        self.nodes.push(Node { depth, suffix, longest_match });
        self.nodes.len() - 1
    }

    fn step(&self, mut node: usize, symbol: &'a T) -> usize {
        loop {
            match self.edges.get(&(node, symbol)) {
                Some(&next) => return next,
                None if node == ROOT => return ROOT,
                None => node = self.nodes[node].suffix,
            }
        }
    }

    /// The node after each symbol.
    fn walk(&self, text: &'a [T]) -> impl Iterator<Item = usize> {
        text.iter().scan(ROOT, |node, symbol| {
            *node = self.step(*node, symbol);
            Some(*node)
        })
    }

    /// The ends of the patterns that are suffixes of a node, the longest first.
    fn matches(&self, node: usize) -> impl Iterator<Item = usize> {
        let shorter = |&end: &usize| Some(self.nodes[self.nodes[end].suffix].longest_match);
        iter::successors(Some(self.nodes[node].longest_match), shorter).take_while(|&end| end != ROOT)
    }
}
