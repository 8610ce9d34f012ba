//! The gate: fitted to the tiny model, and as it ships.

use serde_json::{Value, json};

use crate::support::{DEFINITION, Workspace, lines, rows, terms};

const OPTIONS: &str = "--train text.jsonl --dev dev.jsonl --epochs 6 --batch-size 8 --lr 1e-3";

/// No row that the gate sees has a label.
fn with_gate(flags: &str) -> Workspace {
    let workspace = Workspace::new();
    for (name, split) in [("text.jsonl", "train"), ("dev.jsonl", "dev")] {
        let texts = rows(&workspace.read(&format!("definitions-{split}.jsonl")));
        workspace.write(name, lines(texts.iter().map(|row| json!({"text": row["text"]}))));
    }
    let trained = workspace.run(&format!("train --base tiny --side-head gate --out gated {OPTIONS} {flags}"));
    assert!(trained.succeeds().starts_with("dev share skipped 0."));
    workspace
}

fn spans(workspace: &Workspace, flags: &str) -> Vec<(usize, Value)> {
    let rows = workspace.run(&format!("tag dev.jsonl --format jsonl {flags}")).rows();
    let of_row = |(index, row): (usize, &Value)| {
        row["spans"].as_array().unwrap().clone().into_iter().map(move |span| (index, span))
    };
    rows.iter().enumerate().flat_map(of_row).collect()
}

fn shut(workspace: &Workspace) {
    workspace
        .edit_json("gated/manifest.json", |manifest| manifest["gate"]["plain"] = json!({"terms": 99, "guesses": 99}));
}

#[test]
fn a_gate_is_one_more_file_and_keeps_nearly_all_spans_as_they_were() {
    for layer in [0, 1] {
        let workspace = with_gate(&format!("--layers {layer}"));
        let (before, after) = (workspace.json("tiny/manifest.json"), workspace.json("gated/manifest.json"));
        assert_eq!(after["files"].as_array().unwrap().split_last().unwrap().1, before["files"].as_array().unwrap());
        assert!(
            workspace.json("gated/training.json")["scores"]
                .as_array()
                .unwrap()
                .iter()
                .any(|at| at["score"].as_f64() > Some(0.1))
        );

        let (all, kept) = (spans(&workspace, "--model tiny"), spans(&workspace, "--model gated"));
        assert!(kept.iter().all(|span| all.contains(span)));
        assert!(all.len() > 50 && kept.len() * 100 >= all.len() * 95, "{} of {}", kept.len(), all.len());
        assert_eq!(spans(&workspace, "--model gated --no-gate"), all);
    }
}

#[test]
fn a_shut_gate_skips_everything_unless_it_is_turned_off() {
    let workspace = with_gate("");
    shut(&workspace);
    workspace.edit_json("gated/manifest.json", |manifest| manifest["min_score"] = json!(0.3));
    for command in ["tag", "glossary"] {
        let found = |flags: &str| {
            workspace.pipe(DEFINITION, &format!("{command} --model gated {flags}")).succeeds().contains("bipartite")
        };
        assert_eq!(["", "--min-score 0.4", "--min-score 0.2", "--no-gate"].map(found), [false, false, true, true]);
    }
}

#[test]
fn what_changes_a_models_answers_leaves_its_gate_out() {
    let workspace = with_gate("");
    shut(&workspace);
    workspace.write("symbols.jsonl", lines(crate::side_heads::symbol_rows()));
    workspace
        .run("train --base gated --side-head symbols --train symbols.jsonl --out side")
        .tells("gate knows nothing");
    workspace.run("train tiny.toml --base gated --max-steps 2 --out tuned").succeeds();
    workspace.run("quantize gated --bits 8 --out packed").succeeds();
    for (model, has_gate) in [("side", false), ("tuned", false), ("packed", true)] {
        assert_eq!(workspace.json(&format!("{model}/manifest.json"))["gate"].is_object(), has_gate);
        assert_eq!(
            terms(&workspace.pipe(DEFINITION, &format!("tag --model {model} --format jsonl")).json()).is_empty(),
            has_gate
        );
    }
}

#[test]
fn too_little_dev_text_and_the_last_layer_are_refused() {
    let workspace = Workspace::new();
    workspace.write("one.txt", DEFINITION);
    let train = |flags: &str| {
        workspace.run(&format!("train --base tiny --side-head gate --train one.txt --dev one.txt --out no {flags}"))
    };
    train("").fails("one.txt, line 1: a gate needs dev text in which the model finds terms at 20 places");
    train("--layers 2").fails("a gate reads a layer from 0 to 1");
    assert!(!workspace.path("no/manifest.json").exists());
}

#[test]
fn the_shipped_gates_skip_narrative_and_keep_definitions_and_symbols() {
    let workspace = Workspace::new();
    let narrative = "We now turn to the proof, which follows the same lines as before and takes up the next few pages.";
    let texts = [narrative, DEFINITION, narrative, "Let $n$ be the number of vertices.", narrative];
    workspace.write("text.txt", texts.join("\n\n"));
    workspace.write("narrative.jsonl", lines([json!({"text": narrative, "emphasis": []})]));
    let light = std::path::Path::new("models/light").canonicalize().unwrap();
    for model in ["default", light.to_str().unwrap()] {
        let glossary =
            |flags: &str| workspace.run(&format!("glossary text.txt --model {model} {flags}")).succeeds().to_owned();
        assert_eq!((glossary("").lines().count(), glossary("")), (2, glossary("--no-gate")));
        let attends = |flags: &str| {
            workspace.run(&format!("tag narrative.jsonl --profile --model {model} {flags}")).err.contains("attention")
        };
        assert_eq!(["", "--no-gate"].map(attends), [false, true]);
    }
}
