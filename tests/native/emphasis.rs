//! The author's italics and bold, as an input of the model.

use serde_json::{Value, json};

use crate::support::{Workspace, lines, rows, terms};

/// Rows in which only the emphasis tells which of two words is the term.
fn twins() -> Vec<Value> {
    let row = |at: usize| {
        let [start, end] = [[2, 7], [14, 19]][at % 2];
        json!({"text": "𝒜 graph and a group.", "spans": [{"start": start, "end": end, "label": "TERM"}], "emphasis": [[start, end]]})
    };
    (0..320).map(row).collect()
}

#[test]
fn a_model_learns_to_read_it_and_keeps_that_when_packed_or_exported() {
    let workspace = Workspace::new();
    workspace.write("twins.jsonl", lines(twins()));
    workspace.write("two.jsonl", lines(twins().into_iter().take(2)));
    let train = "train tiny.toml --train twins.jsonl --train definitions-train.jsonl --dev two.jsonl --epochs 4";
    workspace.run(&format!("{train} --out styled")).tells("learnt with it, and again as plain text");
    workspace.run("quantize styled --bits 8 --out packed").succeeds();
    workspace.run("export styled --out exported").succeeds();
    for model in ["styled", "packed", "exported"] {
        let tagged = workspace.run(&format!("tag two.jsonl --model {model} --format jsonl")).rows();
        assert_eq!(Vec::from_iter(tagged.iter().map(terms)), [["graph"], ["group"]], "{model}");
        assert_eq!(tagged[1]["emphasis"], json!([[14, 19]]));
    }
    assert!(workspace.f1("styled") > 0.9);

    // Knowing that nothing is emphasized is not the same as knowing nothing.
    let text = &rows(&workspace.read("definitions-dev.jsonl"))[1]["text"];
    workspace.write("states.jsonl", lines([json!({"text": text}), json!({"text": text, "emphasis": []})]));
    let tagged = workspace.run("tag states.jsonl --model styled --format jsonl").rows();
    assert_ne!(tagged[0]["spans"], tagged[1]["spans"]);
}

#[test]
fn a_teacher_that_is_blind_to_it_does_not_blind_its_student() {
    let workspace = Workspace::new();
    workspace.write("twins.jsonl", lines(twins()));
    workspace.write("two.jsonl", lines(twins().into_iter().take(2)));
    workspace.recipe("taught.toml", "teacher_weight = 1");
    workspace
        .run("train taught.toml --teacher float --train twins.jsonl --dev two.jsonl --epochs 4 --out taught")
        .succeeds();
    let tagged = workspace.run("tag two.jsonl --model taught --format jsonl").rows();
    assert_eq!(Vec::from_iter(tagged.iter().map(terms)), [["graph"], ["group"]]);
}

#[test]
fn a_model_that_was_trained_without_it_passes_it_over() {
    let workspace = Workspace::new();
    let mut styled = rows(&workspace.read("definitions-dev.jsonl"));
    styled.iter_mut().for_each(|row| row["emphasis"] = json!([[0, 9]]));
    workspace.write("styled.jsonl", lines(styled));
    workspace.recipe("blind.toml", "emphasis = false");
    workspace.run("train blind.toml --base float --train styled.jsonl --max-steps 3 --out blind").succeeds();
    for model in ["tiny", "blind"] {
        let [with, without] = ["styled", "definitions-dev"].map(|file| {
            let tagged = workspace.run(&format!("tag {file}.jsonl --model {model} --format jsonl")).rows();
            Vec::from_iter(tagged.iter().map(|row| row["spans"].clone()))
        });
        assert_eq!(with, without);
    }
}

#[test]
fn convert_keeps_it_and_a_range_outside_the_text_is_refused() {
    let workspace = Workspace::new();
    workspace.write("one.jsonl", lines(twins().into_iter().take(1)));
    assert_eq!(workspace.run("convert one.jsonl - --to jsonl").json()["emphasis"], json!([[2, 7]]));
    workspace.write("bad.jsonl", lines([json!({"text": "A graph", "emphasis": [[2, 8]]})]));
    workspace
        .run("tag bad.jsonl --model tiny")
        .fails("bad.jsonl, line 1: the emphasis from 2 to 8 is empty, backwards or past");
}
