//! Text and offsets, with the model that ships.

use std::sync::LazyLock;

use definienda::Model;
use serde::Deserialize;

use crate::support::{DEFINITION, Workspace, assert_batching_changes_nothing, assert_found_amid, found, load, terms};

const FILLER: &str =
    "We now turn to the proof, which follows the same lines as before and takes up the next few pages.";

static DEFAULT: LazyLock<Model> = LazyLock::new(|| load("default").unwrap());

#[derive(Deserialize)]
struct Case {
    name: String,
    text: String,
    terms: Vec<String>,
}

#[test]
fn every_awkward_text_gives_its_terms() {
    let cases: Vec<Case> = serde_json::from_str(include_str!("../fixtures/cases.json")).unwrap();
    let wrong = cases.iter().filter_map(|Case { name, text, terms }| {
        // Where a term occurs twice, it is first merely used.
        let expected = terms.iter().map(|term| (text.rfind(term).unwrap(), term.as_str()));
        let found = found(&DEFAULT, text);
        (!expected.eq(found.iter().copied())).then(|| format!("{name}: {found:?}"))
    });
    assert_eq!(Vec::from_iter(wrong), [""; 0]);
}

#[test]
fn a_definition_is_found_after_5000_words() {
    assert_found_amid(&DEFAULT, FILLER, [5000]);
}

#[test]
fn a_definition_is_found_once_across_a_windows_edge() {
    let window = Workspace::new().run("info --json").json()["window"].as_u64().unwrap() as usize;
    // The filler has 22 tokens to 20 words. These run from before the overlap to past the window.
    assert_found_amid(&DEFAULT, FILLER, (window - 85) * 20 / 22..=window * 20 / 22);
}

#[test]
fn offsets_are_right_after_an_enormous_word() {
    let text = format!("{} {DEFINITION}", "a".repeat(100_000));
    assert_eq!(found(&DEFAULT, &text), [(100_019, "bipartite")]);
}

#[test]
fn a_passage_gives_the_same_alone_and_in_a_batch() {
    assert_batching_changes_nothing(&DEFAULT);
}

#[test]
fn the_command_runs_it_offline_when_no_other_is_named() {
    let workspace = Workspace::new();
    assert_eq!(terms(&workspace.pipe(format!("𝒜𝓑 {DEFINITION}"), "tag --format jsonl").json()), ["bipartite"]);
    assert!(workspace.run("info --json").json()["bytes"].as_u64().unwrap() <= 30_000_000);
}
