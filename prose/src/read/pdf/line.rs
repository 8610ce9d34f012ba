//! Letters that follow each other on a baseline.

use std::collections::BTreeMap;

use super::letters::Letter;

/// The narrowest gutter between two columns. A wider gap ends a fragment.
pub const WIDE_GAP: f32 = 0.9;
/// TeX's thin space is wider, and kerns are narrower.
const WORD_GAP: f32 = 0.15;
/// The room after a slanted letter may look like a space.
const SLANTED_GAP: f32 = 0.27;

const BULLETS: &str = "•◦▪▸►▶‣●○■➢";
/// These may also be part of a sentence or a formula.
const DASHES: &str = "–-∗*·⋆";

/// A whole line of a column, or a fragment of one.
#[derive(Clone, Debug)]
pub struct Line {
    /// Never empty.
    pub letters: Vec<Letter>,
    pub page: usize,
    /// Counts a page's columns and the stretches that span them.
    pub column: usize,
    /// When its first fragment was drawn, among those of its page.
    pub order: usize,
    pub left: f32,
    pub right: f32,
    pub baseline: f32,
    pub size: f32,
    /// Runs of two letters or more, outside formulas.
    pub words: usize,
}

/// How the running text of a document is set.
pub struct Body {
    pub size: f32,
    /// From one baseline to the next, in ems.
    pub leading: f32,
    /// Then a typewriter's letters are no code.
    pub is_monospace: bool,
}

pub fn fragments(page: usize, letters: Vec<Letter>) -> Vec<Line> {
    let mut fragments = Vec::<Line>::new();
    for letter in letters {
        match fragments.last_mut() {
            Some(last) if last.goes_on_with(&letter) => last.push(letter),
            _ => {
                let (Letter { left, right, baseline, size, .. }, order) = (letter, fragments.len());
                fragments.push(Line {
                    letters: vec![letter],
                    page,
                    column: 0,
                    order,
                    left,
                    right,
                    baseline,
                    size,
                    words: 0,
                });
            }
        }
    }
    fragments.iter_mut().for_each(Line::measure);
    fragments
}

impl Line {
    fn goes_on_with(&self, letter: &Letter) -> bool {
        let em = self.size.max(letter.size);
        let (gap, rise) = ((letter.left - self.right) / em, (self.baseline - letter.baseline).abs() / em);
        let is_inside = letter.left > self.left + 0.3 * em;
        let is_part_of_formula = letter.is_math() || letter.size < 0.85 * self.size || self.only_hangs();
        // Scripts and fractions are stacked, so they go back.
        let back = if rise > 0.1 && is_inside && letter.size <= self.size { 6.0 } else { 1.0 };
        (-back..WIDE_GAP).contains(&gap) && (rise < 0.75 || rise < 1.5 && is_inside && is_part_of_formula && gap > -1.6)
    }

    fn only_hangs(&self) -> bool {
        self.letters.len() < 4 && self.letters.iter().all(Letter::hangs)
    }

    pub fn push(&mut self, mut letter: Letter) {
        let last = &self.letters[self.letters.len() - 1];
        let is_initial = self.letters.len() == 1 && last.size > 1.8 * letter.size && letter.is_alphabetic();
        let gap = (letter.left - self.right) / if is_initial { last.size } else { last.size.max(letter.size) };
        let may_be_kern = (last.is_math() || last.style.is_italic) && ".,;:-)’”".contains(letter.sign);
        letter.follows_space =
            gap > if may_be_kern { SLANTED_GAP } else { WORD_GAP } || letter.follows_space && gap > 0.05;
        if !letter.hangs() && (letter.size > 1.15 * self.size || self.only_hangs() || is_initial) {
            (self.baseline, self.size) = (letter.baseline, letter.size);
        }
        if is_initial {
            (self.letters[0].baseline, self.letters[0].size) = (letter.baseline, letter.size);
        }
        (self.left, self.right) = (self.left.min(letter.left), self.right.max(letter.right));
        self.letters.push(letter);
    }

    /// Takes the size and baseline of its largest letters, unless those are few.
    pub fn measure(&mut self) {
        let mut standing = Vec::from_iter(self.letters.iter().filter(|letter| !letter.hangs()));
        standing.sort_by(|one, other| other.size.total_cmp(&one.size));
        if let Some(&&Letter { size, .. }) = standing.get(standing.len() / 5) {
            standing.retain(|letter| is_alike(letter.size, size));
            standing.sort_by(|one, other| one.baseline.total_cmp(&other.baseline));
            (self.size, self.baseline) = (size, standing[standing.len() / 2].baseline);
        }
        self.words = self.word_lengths().map(|length| length.div_ceil(12)).sum();
    }

    fn word_lengths(&self) -> impl Iterator<Item = usize> {
        let is_text = |letter: &Letter| letter.is_alphabetic() && letter.size > 0.77 * self.size;
        let runs = self.letters.chunk_by(move |one, next| is_text(one) && is_text(next) && !next.follows_space);
        runs.map(<[_]>::len).filter(|&length| length > 1)
    }

    /// Whether it could be a line of running text.
    pub fn is_wordy(&self) -> bool {
        self.words >= 4
    }

    /// Whether formulas take more of it than words do.
    pub fn is_mathematical(&self) -> bool {
        let in_words = self.word_lengths().filter(|&length| length > 2).sum::<usize>();
        self.letters.iter().any(Letter::is_math) && 5 * in_words < 2 * self.letters.len()
    }

    pub fn share(&self, has: impl Fn(&Letter) -> bool) -> f32 {
        let letters = || self.letters.iter().filter(|letter| letter.is_alphabetic());
        letters().filter(|letter| has(letter)).count() as f32 / letters().count().max(1) as f32
    }

    pub fn text(&self) -> String {
        let signs =
            self.letters.iter().flat_map(|letter| letter.follows_space.then_some(' ').into_iter().chain([letter.sign]));
        signs.skip_while(|&sign| sign == ' ').collect()
    }

    pub fn first_word(&self) -> &[Letter] {
        self.letters.chunk_by(|_, next| !next.follows_space).next().unwrap_or_default()
    }

    pub fn starts_in_lower_case(&self) -> bool {
        self.letters[0].is_alphabetic() && self.letters[0].sign.is_lowercase() && !self.is_item()
    }

    /// Whether it starts with a bullet, or with a label such as "2.", "(a)" or "[14]".
    pub fn is_item(&self) -> bool {
        let is_label = |letters: &[Letter]| {
            let word = String::from_iter(letters.iter().map(|letter| letter.sign));
            let label = word.trim_start_matches(['(', '[']).trim_end_matches(['.', ')', ']']);
            let is_all =
                |most: usize, has: fn(char) -> bool| (1..=most).contains(&label.len()) && label.chars().all(has);
            word.ends_with(['.', ')', ']'])
                && (is_all(1, |sign| sign.is_ascii_lowercase())
                    || is_all(4, |sign| "ivx".contains(sign))
                    || is_all(3, |sign| sign.is_ascii_digit()))
        };
        match self.first_word() {
            word if word.len() == self.letters.len() => false,
            [sign] => BULLETS.contains(sign.sign) || DASHES.contains(sign.sign),
            word => word.len() < 7 && !word.iter().any(Letter::is_math) && is_label(word),
        }
    }

    pub fn has_bullet(&self) -> bool {
        self.is_item() && BULLETS.contains(self.letters[0].sign)
    }

    /// The last sign that is no closing quote or bracket, and no mark of a footnote.
    pub fn last_sign(&self) -> char {
        let is_trailing = |letter: &&Letter| ")]”’\"'".contains(letter.sign) || self.rise_of(letter) > 0;
        self.letters.iter().rev().find(|letter| !is_trailing(letter)).map_or(' ', |letter| letter.sign)
    }

    pub fn ends_sentence(&self) -> bool {
        ".!?:。□∎■".contains(self.last_sign())
    }

    /// 1 for a superscript or a numerator, -1 for a subscript or a denominator, and else 0.
    pub fn rise_of(&self, letter: &Letter) -> i8 {
        let rise = (self.baseline - letter.baseline) / self.size;
        let (up, down) = if letter.size < 0.9 * self.size { (0.15, -0.08) } else { (0.35, -0.35) };
        if letter.hangs() { 0 } else { i8::from(rise > up) - i8::from(rise < down) }
    }

    pub fn shares_column(&self, other: &Self) -> bool {
        (self.page, self.column) == (other.page, other.column)
    }

    pub fn overlaps(&self, other: &Self) -> bool {
        self.left < other.right && other.left < self.right
    }
}

/// Whether two sizes are one to the eye. A typesetter may stretch a font by a few percent.
pub fn is_alike(one: f32, other: f32) -> bool {
    (one - other).abs() <= 0.06 * one.max(other)
}

impl Body {
    pub fn of(lines: &[&Line]) -> Self {
        let size = commonest(lines.iter().map(|line| (line.size, line.words * line.words.min(8))), 0.1).unwrap_or(10.0);
        let is_body = |line: &Line| line.is_wordy() && is_alike(line.size, size);
        let pairs = lines.windows(2).filter(|pair| pair.iter().all(|line| is_body(line)) && !pair[0].ends_sentence());
        let leadings = pairs.map(|pair| (pair[1].baseline - pair[0].baseline) / size);
        let leading = commonest(leadings.filter(|leading| (0.9..3.0).contains(leading)).map(|own| (own, 1)), 0.05);
        let (typed, all) = lines
            .iter()
            .filter(|line| is_body(line))
            .fold((0.0, 0.0), |(typed, all), line| (typed + line.share(|letter| letter.style.is_monospace), all + 1.0));
        Self { size, leading: leading.unwrap_or(1.2), is_monospace: typed > 0.8 * all }
    }
}

/// Of values with weights, rounded to a step.
fn commonest(values: impl Iterator<Item = (f32, usize)>, step: f32) -> Option<f32> {
    let mut weights = BTreeMap::<i32, usize>::new();
    values.for_each(|(value, weight)| *weights.entry((value / step).round() as i32).or_default() += weight);
    weights.into_iter().max_by_key(|&(_, weight)| weight).map(|(steps, _)| steps as f32 * step)
}
