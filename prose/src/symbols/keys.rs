//! Which symbols a formula introduces, and which it holds.

use super::tex::{Atom, Kind, atoms, script_key};

/// The most atoms in a symbol, as in `\Delta t` or `KE`.
const MOST_ATOMS: usize = 3;
const MOST_DEPTH: usize = 3;
/// Stands in a key for any index.
const INDEX: &str = "#";
/// Ends the key of a symbol that has arguments.
const CALL: &str = "(";

/// A symbol that a formula introduces.
pub struct Declared<'a> {
    pub tex: &'a str,
    pub keys: Vec<String>,
}

/// Those of `x`, `f\colon X\to Y`, `0<p<1` or `a,b\in R`, and none of `x+y`.
pub fn declared(tex: &str) -> Vec<Declared<'_>> {
    let all = atoms(tex);
    let all = &all[..all.iter().rposition(|atom| !".,;:".contains(&*atom.base)).map_or(0, |last| last + 1)];
    let mut sides = split(all, |atom| atom.kind == Kind::Relation).into_iter();
    let Some(side) = sides.find(|side| side.is_empty() || side.iter().any(Atom::is_symbol)) else { return Vec::new() };
    let is_dots = |atom: &Atom| atom.base.ends_with("dots") || ".…⋯".contains(&*atom.base);
    let items = split(side, |atom| atom.base == "," || is_dots(atom));
    let symbols = items.into_iter().filter(|item| !item.is_empty()).map(|item| {
        let (name, arguments) = item.split_at(item.iter().take_while(|atom| atom.is_symbol()).count());
        let is_call = arguments.first().is_some_and(opens) && split(arguments, |_| true).len() == 1;
        let is_name = match name {
            [] => false,
            [_] => true,
            [first, _] if first.kind == Kind::Name || "Δδd".contains(&*first.base) => true,
            _ => name.len() <= MOST_ATOMS && name.iter().all(|atom| atom.base.starts_with(char::is_uppercase)),
        };
        let tex = balanced(tex, item[0].range.start, item[item.len() - 1].range.end);
        (is_name && (is_call || arguments.is_empty())).then(|| {
            let (last, call) = (&name[name.len() - 1], if is_call { CALL } else { "" });
            let mut keys = vec![key(name, &script_key(last.subscript), &script_key(last.superscript)) + call];
            let indices = if side.iter().any(is_dots) { "ijkmn0123456789" } else { "ij" };
            keys.extend(indexed(name, indices).map(|key| key + call));
            Declared { tex, keys }
        })
    });
    let mut symbols = symbols.collect::<Option<Vec<_>>>().unwrap_or_default();
    // `x_1,\dots,x_n` is one family.
    if let ([first, ..], Some(last), true) = (side, side.last(), side.iter().any(is_dots) && !symbols.is_empty()) {
        let keys = symbols.into_iter().flat_map(|symbol| symbol.keys).collect();
        symbols = vec![Declared { tex: balanced(tex, first.range.start, last.range.end), keys }];
    }
    symbols
}

/// Whether a formula only gives its symbol a number, as `n = 3` does.
pub fn is_assignment(tex: &str) -> bool {
    let all = atoms(tex);
    matches!(split(&all, |atom| atom.base == "=")[..], [_, value] if value.iter().all(|atom| atom.kind != Kind::Letter))
}

/// What `meaning_of` knows of the symbols in a formula, in order and each once.
pub fn held(tex: &str, meaning_of: &mut dyn FnMut(&str) -> Option<usize>) -> Vec<usize> {
    let mut found = Vec::new();
    gather(&atoms(tex), &[], 0, meaning_of, &mut found);
    found
}

fn gather(
    all: &[Atom],
    outer: &[String],
    depth: usize,
    meaning_of: &mut dyn FnMut(&str) -> Option<usize>,
    found: &mut Vec<usize>,
) {
    let bound = [outer, &bound(all)].concat();
    let has_calculus =
        all.iter().any(|atom| atom.base.ends_with("int") || atom.base.ends_with("frac") || atom.base == "∫");
    let mut rest = all;
    while let [first, after @ ..] = rest {
        let is_differential = first.base == "d"
            && first.subscript.is_empty()
            && has_calculus
            && after.first().is_some_and(Atom::is_symbol);
        let is_exponential = first.base == "e" && !first.superscript.is_empty();
        let is_free = !(is_differential || is_exponential || first.subscript.is_empty() && bound.contains(&first.base));
        let longest = rest.iter().take(MOST_ATOMS).take_while(|atom| atom.is_symbol() && is_free).count();
        let known = (1..=longest).rev().find_map(|length| {
            let (name, is_call) = (&rest[..length], rest.get(length).is_some_and(opens));
            let endings = if is_call { [CALL, ""] } else { ["", CALL] };
            let mut keys = spellings(name).into_iter();
            keys.find_map(|key| endings.iter().find_map(|ending| meaning_of(&(key.clone() + ending))))
                .map(|it| (it, length))
        });
        found.extend(known.map(|(symbol, _)| symbol).filter(|symbol| !found.contains(symbol)));
        let length = known.map_or(1, |(_, length)| length);
        // A subscript is often a label, as in `d_k` for keys, and these superscripts are operations.
        let power = rest[length - 1].superscript;
        if depth < MOST_DEPTH && !["", "T", "H", "c", "t"].contains(&power.trim()) {
            gather(&atoms(power), &bound, depth + 1, meaning_of, found);
        }
        rest = &rest[length..];
    }
}

/// The letters that a sum, a limit or a quantifier gives a meaning of its own.
fn bound(all: &[Atom]) -> Vec<String> {
    let letters = all.iter().enumerate().filter_map(|(index, atom)| {
        let name = atom.base.trim_start_matches('\\').trim_start_matches("rm ");
        match name {
            "forall" | "exists" | "∀" | "∃" => Some(all.get(index + 1)?.base.clone()),
            "sum" | "prod" | "bigcup" | "bigcap" | "lim" | "∑" | "∏" | "⋃" | "⋂" => {
                Some(atoms(atom.subscript).first()?.base.clone())
            }
            _ => None,
        }
    });
    letters.collect()
}

/// The keys under which a use may be known, the most exact first.
fn spellings(name: &[Atom]) -> Vec<String> {
    let last = &name[name.len() - 1];
    let (subscript, superscript) = (script_key(last.subscript), script_key(last.superscript));
    let mut keys = vec![key(name, &subscript, &superscript)];
    // A power of a symbol holds it, but `x^*` and `x^{(i)}` are other symbols.
    let is_power = !superscript.starts_with(['*', '(', '[']) && !["+", "-", r"\star"].contains(&&*superscript);
    let superscript = if is_power { "" } else { &superscript };
    keys.extend([key(name, &subscript, superscript), key(name, without_step(&subscript), superscript)]);
    keys.extend(indexed(name, "ijkmn0123456789"));
    keys.dedup();
    keys
}

/// The key for any index, if the symbol has one of these as its subscript, or in parentheses as its superscript.
fn indexed(name: &[Atom], indices: &str) -> Option<String> {
    let last = &name[name.len() - 1];
    let (subscript, superscript) = (script_key(last.subscript), script_key(last.superscript));
    let is_index = |script: &str| without_step(script).len() == 1 && indices.contains(without_step(script));
    match superscript.strip_prefix('(').and_then(|rest| rest.strip_suffix(')')) {
        Some(inner) => is_index(inner).then(|| key(name, &subscript, INDEX)),
        None => is_index(&subscript).then(|| key(name, INDEX, if superscript == "*" { "*" } else { "" })),
    }
}

/// `t` for `t+1`.
fn without_step(script: &str) -> &str {
    script.trim_end_matches(|sign: char| sign.is_ascii_digit()).strip_suffix(['+', '-']).unwrap_or(script)
}

/// With these scripts on its last atom.
fn key(name: &[Atom], subscript: &str, superscript: &str) -> String {
    let parts = name.iter().enumerate().map(|(index, atom)| {
        let own = if index + 1 < name.len() { atom.subscript } else { subscript };
        format!("{}{}_{own} ", atom.base, "'".repeat(atom.primes))
    });
    String::from_iter(parts) + superscript
}

fn opens(atom: &Atom) -> bool {
    matches!(&*atom.base, "(" | "[")
}

/// At each atom outside brackets that `parts`. Brackets never do.
fn split<'a, 'b>(all: &'a [Atom<'b>], parts: impl Fn(&Atom) -> bool) -> Vec<&'a [Atom<'b>]> {
    let mut depth = 0_usize;
    let pieces = all.split(|atom| {
        let was_inside = depth > 0;
        depth += usize::from(opens(atom) || atom.base == r"\{");
        depth = depth.saturating_sub(usize::from(matches!(&*atom.base, ")" | "]" | r"\}")));
        !was_inside && depth == 0 && parts(atom)
    });
    pieces.collect()
}

/// A slice of TeX, with the braces just outside it that it needs.
fn balanced(tex: &str, mut start: usize, mut end: usize) -> &str {
    let (mut open, mut unopened) = (0_usize, 0);
    for brace in tex[start..end].matches(['{', '}']) {
        match brace {
            "{" => open += 1,
            _ if open == 0 => unopened += 1,
            _ => open -= 1,
        }
    }
    // As in `{\bf x}`, a font may be on to the end of its group.
    let is_grouped = tex[..start].ends_with('{') && tex[end..].starts_with('}');
    for _ in 0..unopened + usize::from(is_grouped) {
        start = tex[..start].rfind('{').unwrap_or(start);
    }
    for _ in 0..open + usize::from(is_grouped) {
        end += tex[end..].find('}').map_or(0, |at| at + 1);
    }
    &tex[start..end]
}
