//! `train --side-head`, on the tiny model.

use serde_json::{Value, json};

use crate::support::{DEFINITION, Workspace, lines};

const OPTIONS: &str = "--epochs 12 --batch-size 8 --lr 1e-3";

/// Half of its rows give a formula a meaning.
pub fn symbol_rows() -> Vec<Value> {
    let nouns = ["graph", "group", "set", "chain"];
    let rows = nouns.iter().flat_map(|noun| ["G", "H", "x", "y"].map(|letter| (noun, letter))).map(|(noun, letter)| {
        let spans = [(4, 7, "SYMBOL"), (11, 13 + noun.len(), "MEANING")];
        let spans = spans.map(|(start, end, label)| json!({"start": start, "end": end, "label": label}));
        [
            json!({"text": format!("Let ${letter}$ be a {noun}."), "spans": spans}),
            json!({"text": format!("Then ${letter}$ is called a {noun}."), "spans": []}),
        ]
    });
    rows.flatten().collect()
}

fn with_symbols() -> Workspace {
    let workspace = Workspace::new();
    workspace.write("symbols.jsonl", lines(symbol_rows()));
    workspace
        .run(&format!("train --base tiny --side-head symbols --train symbols.jsonl --out both {OPTIONS}"))
        .succeeds();
    workspace
}

#[test]
fn a_side_head_learns_and_leaves_the_taggers_files_and_terms_alone() {
    let workspace = with_symbols();
    let text = "Let $A$ be a group. Then $B$ is called a set.";
    assert_eq!(
        workspace.pipe(text, "glossary --model both --min-score 0.6").succeeds().lines().last(),
        Some("$A$\tsymbol\ta group")
    );
    assert_eq!(workspace.run("info --model both --json").json()["side_heads"], json!(["symbols"]));

    let (before, after) = (workspace.json("tiny/manifest.json"), workspace.json("both/manifest.json"));
    assert_eq!(after["files"].as_array().unwrap().split_last().unwrap().1, before["files"].as_array().unwrap());
    let tag = |model: &str| workspace.run(&format!("tag definitions-dev.jsonl --format jsonl --model {model}")).rows();
    assert_eq!(tag("both"), tag("tiny"));
}

#[test]
fn training_on_and_exporting_say_that_they_leave_it_out() {
    let workspace = with_symbols();
    workspace.run("train tiny.toml --base both --max-steps 2 --out tuned").tells("side heads fit only its own weights");
    workspace.run("export both --out exported").tells("no class for the side heads");
    for model in ["tuned", "exported"] {
        assert_eq!(workspace.run(&format!("info --model {model} --json")).json()["side_heads"], json!([]));
        assert!(workspace.pipe(DEFINITION, &format!("glossary --model {model}")).succeeds().starts_with("bipartite"));
    }
}

#[test]
fn labels_and_layers_that_do_not_fit_are_refused() {
    let workspace = Workspace::new();
    let train = |options: &str| workspace.run(&format!("train --base tiny --side-head symbols --out no {options}"));
    train("--train definitions-train.jsonl").fails("has no label TERM, only SYMBOL, MEANING, APPOSITION");
    workspace.write("symbols.jsonl", lines(symbol_rows()));
    train("--train symbols.jsonl --layers 9").fails("a side head reads a layer from 1 to");
    assert!(!workspace.path("no/manifest.json").exists());
}
