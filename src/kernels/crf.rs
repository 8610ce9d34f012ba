//! A linear-chain CRF over BIO tags, on the host.
//!
//! Tag 0 is O, tag `2n + 1` begins a span of label `n`, and tag `2n + 2` continues one. A tag that
//! continues a span can only follow a tag of the same label: other paths have no probability.

/// The tag of words outside every span.
pub const OUTSIDE: usize = 0;

pub const fn tag_count(labels: usize) -> usize {
    2 * labels + 1
}

pub const fn beginning(label: usize) -> usize {
    2 * label + 1
}

pub const fn continuing(label: usize) -> usize {
    2 * label + 2
}

/// The label whose span a tag begins.
pub fn begun_label(tag: usize) -> Option<usize> {
    (tag % 2 == 1).then_some(tag / 2)
}

/// Whether `to` may come after `from`. A sequence starts as if after O.
pub fn is_legal(from: usize, to: usize) -> bool {
    to == OUTSIDE || to % 2 == 1 || from == to || from + 1 == to
}

fn move_index(tags: usize, word: usize, from: usize, to: usize) -> usize {
    (if word == 0 { tags } else { from }) * tags + to
}

fn end_index(tags: usize, tag: usize) -> usize {
    (tags + 1) * tags + tag
}

/// One word of a decoded path.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Decoded {
    pub tag: usize,
    /// Where a span begins, the probability of exactly that span with that label. Otherwise 0.
    pub score: f32,
}

/// One sequence with its scores. Sums run in f64: over 500 words, f32 loses the third digit.
pub struct Chain<'a> {
    /// `[words, tags]`, for at least one word.
    pub emissions: &'a [f32],
    /// `[tags + 2, tags]`: a row of transition scores from each tag, then start and end scores.
    pub transitions: &'a [f32],
    pub tags: usize,
}

/// Log-sums over all paths, by word and tag.
struct Sums {
    /// Of the paths up to a word, its own emission included.
    before: Vec<Vec<f64>>,
    /// Of the paths onward from a word.
    after: Vec<Vec<f64>>,
    total: f64,
}

impl Chain<'_> {
    /// The likeliest path and its spans' probabilities. `span_bias` is a bonus for opening a span
    /// after O: it brings out near misses and leaves every probability as it is.
    pub fn decode(&self, span_bias: f32) -> Vec<Decoded> {
        let (path, sums) = (self.viterbi(span_bias.into()), self.sums());
        let score =
            |word: usize| begun_label(path[word]).map_or(0.0, |label| self.span_probability(&path, word, label, &sums));
        (0..path.len()).map(|word| Decoded { tag: path[word], score: score(word) as f32 }).collect()
    }

    fn words(&self) -> usize {
        self.emissions.len() / self.tags
    }

    /// What it adds to a path's score to give `word` the tag `to`, after the tag `from`.
    fn step(&self, word: usize, from: usize, to: usize) -> f64 {
        if !is_legal(from, to) {
            return f64::NEG_INFINITY;
        }
        f64::from(self.transitions[move_index(self.tags, word, from, to)])
            + f64::from(self.emissions[word * self.tags + to])
    }

    fn by_tag<T>(&self, value: impl FnMut(usize) -> T) -> Vec<T> {
        (0..self.tags).map(value).collect()
    }

    /// The state before the first word.
    fn origin(&self) -> Vec<f64> {
        self.by_tag(|tag| if tag == OUTSIDE { 0.0 } else { f64::NEG_INFINITY })
    }

    fn viterbi(&self, span_bias: f64) -> Vec<usize> {
        let bonus = |from, to| if from == OUTSIDE && to != OUTSIDE { span_bias } else { 0.0 };
        let mut best = self.origin();
        let mut came_from: Vec<Vec<usize>> = Vec::with_capacity(self.words());
        for word in 0..self.words() {
            let arrivals =
                self.by_tag(|to| self.best_tag(|from| best[from] + self.step(word, from, to) + bonus(from, to)));
            let sources;
            (sources, best) = arrivals.into_iter().unzip();
            came_from.push(sources);
        }
        let (mut tag, _) = self.best_tag(|tag| best[tag] + f64::from(self.transitions[end_index(self.tags, tag)]));
        let mut path = vec![OUTSIDE; self.words()];
        for word in (0..self.words()).rev() {
            path[word] = tag;
            tag = came_from[word][tag];
        }
        path
    }

    fn sums(&self) -> Sums {
        let (words, origin) = (self.words(), self.origin());
        let mut before: Vec<Vec<f64>> = Vec::with_capacity(words);
        for word in 0..words {
            let previous = before.last().unwrap_or(&origin);
            before.push(self.by_tag(|to| self.log_sum(|from| previous[from] + self.step(word, from, to))));
        }
        let mut after = vec![self.by_tag(|tag| f64::from(self.transitions[end_index(self.tags, tag)])); words];
        for word in (1..words).rev() {
            after[word - 1] = self.by_tag(|from| self.log_sum(|to| self.step(word, from, to) + after[word][to]));
        }
        let total = self.log_sum(|tag| before[0][tag] + after[0][tag]);
        Sums { before, after, total }
    }

    fn span_probability(&self, path: &[usize], start: usize, label: usize, sums: &Sums) -> f64 {
        let inside = continuing(label);
        let end = (start + 1..path.len()).find(|&word| path[word] != inside).unwrap_or(path.len());
        let within: f64 = (start + 1..end).map(|word| self.step(word, path[word - 1], inside)).sum();
        let last = path[end - 1];
        let onward = match sums.after.get(end) {
            Some(after) => {
                self.log_sum(|to| if to == inside { f64::NEG_INFINITY } else { self.step(end, last, to) + after[to] })
            }
            None => sums.after[end - 1][last],
        };
        (sums.before[start][path[start]] + within + onward - sums.total).exp()
    }

    /// The first of the tags with the highest score, and that score.
    fn best_tag(&self, score: impl Fn(usize) -> f64) -> (usize, f64) {
        let scored = (0..self.tags).map(|tag| (tag, score(tag)));
        scored.fold((OUTSIDE, f64::NEG_INFINITY), |best, next| if next.1 > best.1 { next } else { best })
    }

    fn log_sum(&self, score: impl Fn(usize) -> f64) -> f64 {
        let (_, top) = self.best_tag(&score);
        if top == f64::NEG_INFINITY {
            return top;
        }
        top + (0..self.tags).map(|tag| (score(tag) - top).exp()).sum::<f64>().ln()
    }
}

/// How often each score of a [`Chain`] is used: by one path, or on average by many.
#[cfg(feature = "train")]
pub struct Usage {
    pub emissions: Vec<f32>,
    pub transitions: Vec<f32>,
}

#[cfg(feature = "train")]
impl Chain<'_> {
    /// The usage that the chain expects, and the log of its partition function.
    pub fn expected(&self) -> (Usage, f64) {
        let (sums, origin, mut usage) = (self.sums(), self.origin(), Usage::none(self.words(), self.tags));
        for word in 0..self.words() {
            let before = word.checked_sub(1).map_or(&origin, |word| &sums.before[word]);
            for (from, to) in (0..self.tags).flat_map(|from| (0..self.tags).map(move |to| (from, to))) {
                let probability = (before[from] + self.step(word, from, to) + sums.after[word][to] - sums.total).exp();
                usage.count(self.tags, [word, from, to], probability as f32);
            }
        }
        (usage, sums.total)
    }

    /// The cross-entropy with the legal paths whose usage is `target`, and its derivatives. For a
    /// single path, that is its negative log-likelihood.
    pub fn loss(&self, target: &Usage) -> (f64, Usage) {
        let (mut slopes, mut loss) = self.expected();
        let scores = self.emissions.iter().chain(self.transitions);
        for ((slope, &wanted), &score) in slopes.values_mut().zip(target.values()).zip(scores) {
            *slope -= wanted;
            loss -= f64::from(wanted) * f64::from(score);
        }
        (loss, slopes)
    }
}

#[cfg(feature = "train")]
impl Usage {
    pub fn of(path: &[usize], tags: usize) -> Self {
        Self::of_doubtful(path, &vec![1.0; path.len()], tags)
    }

    /// The mean over the paths in which each span of `path` is kept with its own chance, which all its words have.
    pub fn of_doubtful(path: &[usize], chances: &[f32], tags: usize) -> Self {
        let (mut usage, mut before) = (Self::none(path.len(), tags), [(OUTSIDE, 1.0), (OUTSIDE, 0.0)]);
        for (word, (&tag, &chance)) in path.iter().zip(chances).enumerate() {
            let here = [(tag, chance), (OUTSIDE, 1.0 - chance)];
            for (index, &(to, share)) in here.iter().enumerate() {
                if is_legal(OUTSIDE, tag) {
                    before.iter().for_each(|&(from, earlier)| usage.count(tags, [word, from, to], earlier * share));
                } else {
                    // A span's words stand or fall together.
                    usage.count(tags, [word, before[index].0, to], share);
                }
            }
            before = here;
        }
        usage
    }

    fn none(words: usize, tags: usize) -> Self {
        Self { emissions: vec![0.0; words * tags], transitions: vec![0.0; (tags + 2) * tags] }
    }

    fn count(&mut self, tags: usize, [word, from, to]: [usize; 3], times: f32) {
        self.emissions[word * tags + to] += times;
        self.transitions[move_index(tags, word, from, to)] += times;
        if (word + 1) * tags == self.emissions.len() {
            self.transitions[end_index(tags, to)] += times;
        }
    }

    /// Moves a share of the way to `other`.
    pub fn blend(mut self, other: &Self, share: f32) -> Self {
        self.values_mut().zip(other.values()).for_each(|(own, other)| *own += share * (other - *own));
        self
    }

    pub fn values(&self) -> impl Iterator<Item = &f32> {
        self.emissions.iter().chain(&self.transitions)
    }

    fn values_mut(&mut self) -> impl Iterator<Item = &mut f32> {
        self.emissions.iter_mut().chain(&mut self.transitions)
    }
}
