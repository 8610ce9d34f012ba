//! A formula as a row of atoms, so that two spellings of a symbol compare equal.

use std::ops::Range;

use crate::slices::{leading, range_of};
use crate::unicode::nfkc;
use crate::word_rules::TEX_LETTERS;

/// A longer formula is not read, in bytes. Nested braces are scanned once for each level.
const TEX_LIMIT: usize = 5000;
const MOST_DEPTH: usize = 12;

/// These change only spaces and sizes.
const SILENT: &str = "left right big Big bigg Bigg bigl bigr Bigl Bigr quad qquad displaystyle textstyle limits nonumber \
    mathit boldmath";
/// These print nothing of their argument.
const SKIPPING: &str = "begin end label tag ref eqref cite color textcolor hspace phantom";
/// Their argument is a name or words.
const UPRIGHT: &str = "text textrm textit textbf texttt textsf textsc mbox hbox mathrm operatorname";
/// Each list has the spellings of one font or accent.
const DECORATIONS: &[&str] = &[
    "mathbf bf bm boldsymbol pmb",
    "mathcal cal mathscr",
    "mathbb Bbb mathds",
    "mathfrak frak",
    "mathsf sf",
    "hat widehat",
    "bar overline",
    "tilde widetilde",
    "vec overrightarrow",
    "dot",
    "ddot",
    "check",
    "underline",
];
/// These are no part of a name. Any other command may be, as an author's own is.
const OPERATORS: &str = "frac dfrac tfrac sqrt cdot times pm mp div circ cup cap setminus oplus otimes wedge vee land lor \
    neg sum prod int oint iint bigcup bigcap bigoplus coprod lim liminf limsup forall exists to rightarrow longrightarrow mapsto implies iff mid \
    langle rangle lbrace rbrace lvert rvert vert Vert dots ldots cdots";
const RELATIONS: &str = "= : < > ∈ ⊂ ⊆ ≤ ≥ ∼ ≈ ≡ ≔ ≜ ≠ in colon subset subseteq subsetneq le leq ge geq leqslant geqslant \
    lt gt sim simeq approx equiv coloneqq triangleq doteq ne neq";

/// A letter, a name or a sign, with its scripts.
pub struct Atom<'a> {
    pub kind: Kind,
    /// The same for all its spellings.
    pub base: String,
    pub subscript: &'a str,
    pub superscript: &'a str,
    pub primes: usize,
    /// In the TeX, with its scripts.
    pub range: Range<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Letter,
    /// Upright letters, or a command.
    Name,
    Relation,
    Sign,
}

impl Atom<'_> {
    pub fn is_symbol(&self) -> bool {
        matches!(self.kind, Kind::Letter | Kind::Name)
    }
}

pub fn atoms(tex: &str) -> Vec<Atom<'_>> {
    let mut atoms = Vec::new();
    if tex.len() <= TEX_LIMIT {
        read(tex, tex, 0, &mut atoms);
    }
    atoms
}

/// The same for all spellings of a script.
pub fn script_key(script: &str) -> String {
    let key = |atom: Atom| atom.base.replace("rm ", "") + atom.subscript + atom.superscript + &"'".repeat(atom.primes);
    atoms(script).into_iter().map(key).collect()
}

fn read<'a>(whole: &'a str, mut rest: &'a str, depth: usize, atoms: &mut Vec<Atom<'a>>) {
    let is_among = |list: &str, name: &str| list.split(' ').any(|own| own == name);
    while let Some(token) = take_token(&mut rest) {
        let (start, name) = (range_of(token, whole).start, token.strip_prefix('\\').unwrap_or(token));
        let is_command = name.len() < token.len();
        let decoration = DECORATIONS.iter().find(|spellings| is_command && is_among(spellings, name));
        let (kind, base) = match (token, atoms.last_mut()) {
            ("_" | "^" | "'" | "′", Some(last)) => {
                match (token, if matches!(token, "_" | "^") { take_argument(&mut rest) } else { "" }) {
                    ("_", script) => last.subscript = script,
                    ("^", script) if !matches!(script.trim(), r"\prime" | "′") => last.superscript = script,
                    _ => last.primes += 1,
                }
                last.range.end = whole_end(rest, whole);
                continue;
            }
            ("{" | "}" | "~" | r"\," | r"\;" | r"\:" | r"\!" | r"\ " | "\u{2061}" | "\u{2062}" | "\u{2063}", _) => {
                continue;
            }
            _ if is_command && is_among(SILENT, name) => continue,
            _ if is_command && is_among(SKIPPING, name) => {
                if take_argument(&mut rest) == "array" && name == "begin" {
                    take_argument(&mut rest);
                }
                continue;
            }
            (r"\rm", _) => {
                let words = leading(rest, |sign| sign.is_alphabetic() || sign == ' ');
                rest = &rest[words.len()..];
                (Kind::Name, upright(words))
            }
            _ if is_command && is_among(UPRIGHT, name) => (Kind::Name, upright(take_argument(&mut rest))),
            _ if decoration.is_some() && depth < MOST_DEPTH => {
                let first = atoms.len();
                read(whole, take_argument(&mut rest), depth + 1, atoms);
                for atom in atoms[first..].iter_mut().filter(|atom| atom.is_symbol()) {
                    atom.base = format!("{} {}", leading(decoration.unwrap_or(&""), char::is_alphabetic), atom.base);
                    atom.range = start..whole_end(rest, whole);
                }
                continue;
            }
            _ if is_among(RELATIONS, name) && (is_command || !name.starts_with(char::is_alphabetic)) => {
                (Kind::Relation, name.into())
            }
            _ if is_command && (is_among(OPERATORS, name) || !name.starts_with(char::is_alphabetic)) => {
                (Kind::Sign, token.into())
            }
            _ => letter(token),
        };
        let range = start..whole_end(rest, whole);
        atoms.push(Atom { kind, base, subscript: "", superscript: "", primes: 0, range });
    }
}

/// Where in the whole the unread rest begins.
fn whole_end(rest: &str, whole: &str) -> usize {
    range_of(rest, whole).start
}

fn upright(words: &str) -> String {
    format!("rm {}", String::from_iter(words.split_whitespace()))
}

fn letter(token: &str) -> (Kind, String) {
    let plain = token.replace(r"\var", r"\");
    let known = TEX_LETTERS.iter().find(|&&(command, _)| command == plain).map_or(token, |&(_, letter)| letter);
    match known.chars().next().unwrap_or_default() {
        '\\' => (Kind::Name, known.into()),
        // Italic letters, and the other forms of Greek ones.
        '\u{1d434}'..='\u{1d467}' | '\u{1d6e2}'..='\u{1d71b}' | 'ℎ' | 'ϵ' | 'ϕ' | 'ϑ' | 'µ' => {
            (Kind::Letter, nfkc(known))
        }
        '∗' => (Kind::Sign, "*".into()),
        '−' => (Kind::Sign, "-".into()),
        first => (if first.is_alphabetic() { Kind::Letter } else { Kind::Sign }, known.into()),
    }
}

/// A command or a character.
fn take_token<'a>(rest: &mut &'a str) -> Option<&'a str> {
    let text = rest.trim_start();
    let first = text.chars().next()?;
    let after = &text[first.len_utf8()..];
    let name = match leading(after, |sign| sign.is_ascii_alphabetic()) {
        _ if first != '\\' => 0,
        "" => after.chars().next().map_or(0, char::len_utf8),
        name => name.len(),
    };
    let token;
    (token, *rest) = text.split_at(first.len_utf8() + name);
    Some(token)
}

/// What is between the next braces, or else the next token with any braces that follow a command.
fn take_argument<'a>(rest: &mut &'a str) -> &'a str {
    let text = rest.trim_start();
    let Some(first) = take_token(rest) else { return &text[..0] };
    let is_call = first.starts_with('\\') && rest.starts_with('{') && letter(first).0 == Kind::Name;
    let (mut depth, mut end) = (usize::from(first == "{"), text.len());
    if depth == 0 && !is_call {
        return first;
    }
    while let Some(token) = take_token(rest) {
        depth = depth + usize::from(token == "{") - usize::from(token == "}");
        if depth == 0 {
            end = range_of(token, text).start + usize::from(is_call);
            break;
        }
    }
    &text[usize::from(!is_call)..end]
}
