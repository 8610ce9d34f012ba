//! What format version 1 stored. Every release must open these files, so they are never made anew.

use crate::support::{Workspace, terms};

#[test]
fn a_model_gives_the_spans_that_it_gave() {
    let workspace = Workspace::new();
    let tagged = workspace.run("tag version-1/tagged.jsonl --format jsonl --model version-1/model").rows();
    let recorded = crate::support::rows(&workspace.read("version-1/tagged.jsonl"));
    assert_eq!(Vec::from_iter(tagged.iter().map(terms)), Vec::from_iter(recorded.iter().map(terms)));

    let scores = |rows: &[serde_json::Value]| {
        let spans = rows.iter().flat_map(|row| row["spans"].as_array().unwrap());
        Vec::from_iter(spans.map(|span| span["score"].as_f64().unwrap()))
    };
    assert!(!scores(&recorded).is_empty());
    assert!(scores(&tagged).iter().zip(scores(&recorded)).all(|(now, then)| (now - then).abs() < 0.02));
}

#[test]
fn a_checkpoint_is_resumed() {
    let workspace = Workspace::new();
    workspace.run("train version-1/recipe.toml --resume --out version-1/run").tells("going on after step 4");
    workspace.run("train version-1/recipe.toml --out unbroken").succeeds();

    let [resumed, unbroken] = ["version-1/run", "unbroken"].map(|run| workspace.json(&format!("{run}/training.json")));
    let [resumed, unbroken] = [resumed, unbroken].map(|run| run["losses"].as_array().unwrap().clone());
    assert_eq!((resumed.len(), unbroken.len()), (8, 8));
    for (ours, theirs) in resumed.iter().zip(&unbroken) {
        assert!((ours.as_f64().unwrap() / theirs.as_f64().unwrap() - 1.0).abs() < 0.05, "{resumed:?} {unbroken:?}");
    }
}
