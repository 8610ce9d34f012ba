//! The rules about words that are data: patterns and tables.
//!
//! A pattern must mean the same to the `regex` crate and to JavaScript, which runs it in the browser. Where no
//! WebAssembly is loaded, the widget looks words up by pkg/src/widget/word-rules.json, which tests/word_rules.rs keeps
//! equal to [`json`].

use serde_json::json;

/// A letter with signs that make it a name, as in `C++`; a word; or any other sign.
pub const WORD: &str = "\\p{L}[+*#∗]+(?-u:\\B)|[\\p{Lu}\\p{Ll}\\p{Lt}\\p{Lo}\\p{M}\\p{N}\u{ad}]+|[^\\s\u{200b}]";
/// These part words as a space does, but a use may not start or end at one.
pub const HYPHENS: &str = "-\u{2010}\u{2011}\u{2012}\u{2013}";
/// A word that is another word in lower case: BLAST, mW, Σ and A*.
pub const CASED: &str = r".\p{Lu}|^[Α-Ω]$|[+*#]$";
/// Too long to be taken for an acronym, unless a term is spelt so.
pub const SHOUTED: &str = r"^\p{Lu}{5,}$";

/// Other ways to write a sign.
pub const SIGNS: &[(&str, &str)] =
    &[("\u{ad}", ""), ("’", "'"), ("‘", "'"), ("ʼ", "'"), ("′", "'"), ("´", "'"), ("∗", "*")];

/// TeX for what may also be written as text. Replaced in this order.
#[rustfmt::skip]
pub const TEX_LETTERS: &[(&str, &str)] = &[
    (r"\var", r"\"), (r"\alpha", "α"), (r"\beta", "β"), (r"\gamma", "γ"), (r"\delta", "δ"), (r"\epsilon", "ε"),
    (r"\zeta", "ζ"), (r"\eta", "η"), (r"\theta", "θ"), (r"\iota", "ι"), (r"\kappa", "κ"), (r"\lambda", "λ"),
    (r"\mu", "μ"), (r"\nu", "ν"), (r"\xi", "ξ"), (r"\pi", "π"), (r"\rho", "ρ"), (r"\sigma", "σ"), (r"\tau", "τ"),
    (r"\upsilon", "υ"), (r"\phi", "φ"), (r"\chi", "χ"), (r"\psi", "ψ"), (r"\omega", "ω"), (r"\Gamma", "Γ"),
    (r"\Delta", "Δ"), (r"\Theta", "Θ"), (r"\Lambda", "Λ"), (r"\Xi", "Ξ"), (r"\Pi", "Π"), (r"\Sigma", "Σ"),
    (r"\Upsilon", "Υ"), (r"\Phi", "Φ"), (r"\Psi", "Ψ"), (r"\Omega", "Ω"), (r"\ell", "ℓ"), (r"\infty", "∞"),
    (r"\ast", "*"), ("^{*}", "*"), ("^*", "*"),
];

/// Endings in the singular and the plural. A form that is no word matches nothing, so these can be generous.
#[rustfmt::skip]
pub const ENDINGS: &[(&str, &str)] = &[
    ("", "s"), ("s", "ses"), ("x", "xes"), ("z", "zes"), ("o", "oes"), ("ch", "ches"), ("sh", "shes"), ("y", "ies"),
    ("f", "ves"), ("fe", "ves"), ("ex", "ices"), ("ix", "ices"), ("is", "es"), ("us", "i"), ("um", "a"), ("on", "a"),
    ("a", "ae"), ("ma", "mata"), ("eau", "eaux"), ("child", "children"), ("genus", "genera"),
];

/// A word that ends so is no plural, in spite of its s.
pub const NOT_PLURAL: &[&str] = &["ss", "us", "is", "ics"];

/// The word before one of these takes the plural, as in "degrees of freedom".
pub const PREPOSITIONS: &[&str] = &[" of ", " at ", " by ", " with "];

/// Signs of source code, in a text that does not end as a sentence does.
pub const CODE_SIGNS: &[&str] = &["->", "=>", "{", "@start", ";\n", "()"];

/// The title of a box or a paragraph that is one definition.
pub const DEFINITION_TITLE: &str = "^[\\s\u{200b}]*(?:[Dd]efinitions?|DEFINITIONS?)(?:\\P{L}|$)";

/// A full stop in TeX after which nothing is printed.
pub const TEX_STOP: &str =
    r"\.(?:[\s}~]|\\[\\,;:! ]|\\(?:q?quad|qedhere|nonumber|notag)|\\(?:end|label|tag)\{[^{}]*\})*$";
/// What makes the dot after it no full stop.
pub const TEX_NO_STOP: &str = r"(?:\.|\\right|\\[Bb]igg?r?)$";

/// Text that a program reads. `RUN` is a run of the signs in a name, and `START` the start of a word.
const MACHINE_TEXT: [&str; 4] = [
    // A template's expression, AsciiMath, and TeX outside a formula.
    r"\{\{[^{}]*\}\}|\{%[^{}]*%\}|\$\{[^{}]*\}|`[^`'\s][^`']*`|\\[a-z]+\{[^{}]*\}",
    r"START(?:[a-z]+://|www\.|mailto:|doi:|urn:)\S*[WORD/]",
    // A mail address, a file's name, a path, an identifier or a setting.
    r"STARTRUN(?:[WORD][_=\\][WORD]|(?:@|::)[WORD]|\.[a-z]{2}|/RUN/|[WORD]\(\))(?:RUN[WORD])?",
    // An option, a tag, or a path from the root.
    r"(?-u:\B)(?:--|[#/_])[WORD](?:RUN[WORD])?",
];

/// An engine that backtracks needs bounds, or a long run of such signs would take quadratic time.
pub(crate) fn machine_text(backtracks: bool) -> String {
    let (start, repeat) = if backtracks { (r"(?<!\w)", "{0,200}") } else { ("", "*") };
    let run = format!(r"[WORD@./\\:=+~#\-]{repeat}");
    MACHINE_TEXT.join("|").replace("START", start).replace("RUN", &run).replace("WORD", "0-9A-Za-z_")
}

pub(crate) fn for_javascript(pattern: &str) -> String {
    pattern.replace(r"(?-u:\B)", r"\B")
}

pub fn json() -> String {
    let pattern = |pattern: &str| json!(for_javascript(pattern));
    let fields = [
        ("word", pattern(WORD)),
        ("hyphens", json!(HYPHENS)),
        ("cased", pattern(CASED)),
        ("shouted", pattern(SHOUTED)),
        ("signs", json!(SIGNS)),
        ("texLetters", json!(TEX_LETTERS)),
        ("endings", json!(ENDINGS)),
        ("notPlural", json!(NOT_PLURAL)),
        ("prepositions", json!(PREPOSITIONS)),
        ("codeSigns", json!(CODE_SIGNS)),
        ("machineText", pattern(&machine_text(true))),
    ];
    let json = fields.map(|(name, value)| format!("  \"{name}\": {value}")).join(",\n");
    // Some of the signs are invisible.
    let escape = |unit: u16| if unit < 128 { char::from(unit as u8).into() } else { format!("\\u{unit:04x}") };
    format!("{{\n{}\n}}\n", String::from_iter(json.encode_utf16().map(escape)))
}
