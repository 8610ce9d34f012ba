//! `definienda glossary` and `Model::glossary`, with the model that ships.

use definienda::{Kind, Syntax};
use serde_json::{Value, json};

use crate::support::{Workspace, lines, load};

const NOTES: &str = r"# 𝒜 sample

The *girth* of a graph is the length of its shortest cycle. We sample by Markov chain Monte Carlo (MCMC).

Let $d_k$ denote the dimension of the keys.

## Later

We run MCMC until the girth is below $\sqrt{d_k}$.
";

const EXPECTED: [[&str; 3]; 3] = [
    ["term", "girth", "The girth of a graph is the length of its shortest cycle."],
    ["abbreviation", "MCMC", "Markov chain Monte Carlo"],
    ["symbol", "$d_k$", "the dimension of the keys"],
];

fn listed(row: &Value) -> Vec<[&str; 3]> {
    let entries = row["glossary"].as_array().unwrap().iter();
    entries.map(|entry| ["kind", "term", "meaning"].map(|name| entry[name].as_str().unwrap())).collect()
}

#[test]
fn a_document_gives_all_three_kinds_with_their_places_and_uses() {
    let workspace = Workspace::empty();
    workspace.write("notes.md", NOTES);
    let row = workspace.run("glossary notes.md --format jsonl").json();
    assert_eq!(listed(&row), EXPECTED);
    for entry in row["glossary"].as_array().unwrap() {
        let [start, end] = ["start", "end"].map(|edge| entry[edge].as_u64().unwrap() as usize);
        assert_eq!(String::from_iter(NOTES.chars().take(end).skip(start)), entry["term"]);
        assert_eq!(entry["uses"], 1);
    }
    assert_eq!(workspace.run("tag notes.md").succeeds().lines().count(), 1);
}

#[test]
fn the_library_gives_the_same_in_bytes() {
    let entries = load("default").unwrap().glossary(NOTES, Syntax::Markdown).unwrap();
    let found = entries.iter().map(|entry| [entry.kind.name(), &NOTES[entry.start..entry.end], &entry.meaning]);
    assert_eq!(Vec::from_iter(found), EXPECTED);
    assert_eq!(entries[2].kind, Kind::Symbol);
}

#[test]
fn a_folder_gives_each_term_once_and_the_symbols_of_each_document() {
    let workspace = Workspace::empty();
    workspace.write("book/one.md", NOTES);
    workspace.write("book/two.md", NOTES.replace("dimension of the keys", "degree of the root"));
    let ran = workspace.run("glossary book --format CSV");
    let mut sheet =
        csv::ReaderBuilder::new().comment(Some(b'#')).has_headers(false).from_reader(ran.succeeds().as_bytes());
    let cards = Vec::from_iter(sheet.records().map(Result::unwrap).map(|row| format!("{}: {}", &row[0], &row[1])));
    let symbols = [r"\(d_k\): the dimension of the keys", r"\(d_k\): the degree of the root"];
    assert_eq!(cards[..2], [0, 1].map(|at| EXPECTED[at][1..].join(": ")));
    assert_eq!(cards[2..], symbols);
}

#[test]
fn an_entry_names_the_included_file_that_has_it() {
    let workspace = Workspace::empty();
    workspace.write(
        "main.tex",
        r"\newcommand{\G}{\mathcal{G}} We sample by Markov chain Monte Carlo (MCMC). \input{groups}",
    );
    workspace.write("groups.tex", r"Let $\G$ be a finite group.");
    let lines =
        "MCMC\tabbreviation\tMarkov chain Monte Carlo\tmain.tex\n$\\mathcal{G}$\tsymbol\ta finite group\tgroups.tex\n";
    assert_eq!(workspace.run("glossary main.tex").succeeds(), lines);
}

#[test]
fn rows_keep_their_fields_and_share_no_meaning() {
    let rows = [json!({"id": 1, "text": "Let $G$ be a finite group."}), json!({"id": 2, "text": "Then $G$ acts."})];
    let rows = Workspace::empty().pipe(lines(rows), "glossary --from jsonl --format jsonl").rows();
    assert_eq!((listed(&rows[0]), listed(&rows[1])), (vec![["symbol", "$G$", "a finite group"]], vec![]));
    assert_eq!((&rows[0]["glossary"][0]["uses"], &rows[1]["id"]), (&json!(0), &json!(2)));
}

#[test]
fn a_model_without_side_heads_gives_no_symbols() {
    let workspace = Workspace::new();
    let text = "A graph is called bipartite if its edges form a chain. Let $G$ be a minimum spanning tree (MST).";
    let row = workspace.pipe(text, "glossary --model tiny --format jsonl").json();
    assert_eq!(Vec::from_iter(listed(&row).iter().map(|entry| entry[1])), ["bipartite", "MST"]);
}
