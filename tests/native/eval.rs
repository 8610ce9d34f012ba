use proptest::prelude::*;
use serde_json::{Value, json};

use crate::support::{Workspace, lines, rows, seeded, terms};

const EVAL: &str = "eval scores/gold.jsonl --json --predictions";

/// What an independent scorer, written in Python, gives on tests/fixtures/scores.
fn assert_reference_figures(scores: &Value) {
    let reference = json!({
        "passages": 16, "precision": 0.625, "recall": 0.556, "exact_f1": 0.588, "paper_f1": 0.824, "false_alarm": 0.333
    });
    for (name, figure) in reference.as_object().unwrap() {
        assert_eq!(scores[name], *figure, "{name}");
    }
}

/// The rows with `terms` in place of `spans`.
fn as_terms(workspace: &Workspace, file: &str) -> Vec<Value> {
    rows(&workspace.read(file))
        .iter()
        .map(|row| json!({"id": row["id"], "text": row["text"], "terms": terms(row)}))
        .collect()
}

#[test]
fn a_wrong_label_or_a_word_too_few_is_an_error_under_the_strict_score() {
    let scores = Workspace::new().run(&format!("{EVAL} scores/predicted.jsonl")).json();
    assert_reference_figures(&scores);
    assert_eq!(
        scores["strict"],
        json!({
            "precision": 0.294, "recall": 0.263, "f1": 0.278, "gold": 19, "predicted": 17,
            "labels": {
                "SYMBOL": {"precision": 1.0, "recall": 0.5, "f1": 0.667, "gold": 2, "predicted": 1},
                "TERM": {"precision": 0.25, "recall": 0.235, "f1": 0.242, "gold": 17, "predicted": 16},
            },
        })
    );
}

#[test]
fn the_tables_say_which_score_is_lenient() {
    let ran = Workspace::new().run("eval scores/gold.jsonl --predictions scores/predicted.jsonl");
    let table = Vec::from_iter(ran.succeeds().split_whitespace()).join(" ");
    for row in [
        "strict SYMBOL 1.000 0.500 0.667 2 1",
        "exact all labels 0.625 0.556 0.588",
        "(lenient) all labels 0.875 0.778 0.824",
        "alarms: 0.333",
    ] {
        assert!(table.contains(row), "{table}");
    }
}

#[test]
fn lists_of_terms_are_scored_too() {
    let workspace = Workspace::new();
    let mut predicted = as_terms(&workspace, "scores/predicted.jsonl");
    predicted.iter_mut().for_each(|row| drop(row.as_object_mut().unwrap().remove("text")));
    let scores = workspace.pipe(lines(predicted), &format!("{EVAL} -")).json();
    assert_reference_figures(&scores);
    assert_eq!(scores["strict"], Value::Null);

    workspace.write("scores/gold.jsonl", lines(as_terms(&workspace, "scores/gold.jsonl")));
    assert_reference_figures(&workspace.run(&format!("{EVAL} scores/predicted.jsonl")).json());
}

#[test]
fn rows_pair_up_by_id_or_else_by_order() {
    let workspace = Workspace::new();
    let mut predicted = rows(&workspace.read("scores/predicted.jsonl"));
    let eval = |rows: &[Value]| workspace.pipe(lines(rows.to_vec()), &format!("{EVAL} -"));
    assert_reference_figures(&eval(&Vec::from_iter(predicted.iter().rev().cloned())).json());
    eval(&predicted[1..]).fails("scores/gold.jsonl, line 1: there is no prediction for this passage");
    eval(&[&predicted[..], &predicted[..1]].concat())
        .fails("line 17: the id is the same as that of standard input, line 1");

    predicted.iter_mut().for_each(|row| drop(row.as_object_mut().unwrap().remove("id")));
    assert_reference_figures(&eval(&predicted).json());
    predicted.swap(1, 2);
    eval(&predicted).fails("standard input, line 2: the text differs from that of scores/gold.jsonl, line 2");
}

#[test]
fn a_model_scores_the_same_as_its_own_output() {
    let workspace = Workspace::new();
    workspace.write("terms.jsonl", lines(as_terms(&workspace, "definitions-dev.jsonl")));
    for corpus in ["definitions-dev.jsonl", "terms.jsonl"] {
        workspace.write("found.jsonl", workspace.run(&format!("tag {corpus} --model tiny --format jsonl")).succeeds());
        let scores = workspace.run(&format!("eval {corpus} --model tiny --json")).json();
        assert_eq!(workspace.run(&format!("eval {corpus} --predictions found.jsonl --json")).json(), scores);
        // Gold labels that stayed in the output would score 1.
        assert!((0.9..1.0).contains(&scores["exact_f1"].as_f64().unwrap()));
    }
}

#[test]
fn a_label_under_another_name_is_pointed_out() {
    let workspace = Workspace::new();
    workspace.write("other.jsonl", workspace.read("definitions-dev.jsonl").replace("TERM", "MATH_TERM"));
    workspace.run("eval other.jsonl --model tiny").tells("add --rename MATH_TERM=TERM");
    let scores = workspace.run("eval other.jsonl --model tiny --json --rename MATH_TERM=TERM").json();
    assert_eq!(scores["strict"]["f1"], workspace.f1("tiny"));
}

#[test]
fn strict_scores_equal_seqevals() {
    let workspace = Workspace::new();
    workspace
        .run("eval scores/seqeval/gold.conll --predictions scores/seqeval/predicted.conll --csv out.csv")
        .succeeds();
    let (rows, reference) = (workspace.sheet("out.csv"), workspace.json("scores/seqeval/scores.json"));
    for (measure, label, name) in [
        ("strict", "LOC", "LOC"),
        ("strict", "ORG", "ORG"),
        ("strict", "PER", "PER"),
        ("strict", "all labels", "micro avg"),
        ("strict, macro", "all labels", "macro avg"),
        ("token-level (lenient)", "all labels", "tokens"),
    ] {
        let row = rows.iter().find(|row| row["measure"] == measure && row["label"] == label).unwrap();
        for (index, column) in ["precision", "recall", "f1"].into_iter().enumerate() {
            assert_eq!(row[column], format!("{:.6}", reference[name][index].as_f64().unwrap()), "{name} {column}");
        }
    }
}

#[test]
fn each_term_has_one_kind_and_cells_stay_text() {
    let workspace = Workspace::new();
    let gold = ["Graph", "Betti poset", "ring", "left ideal", "girth"];
    workspace.write("gold.jsonl", lines([json!({"id": "@a", "text": "=1+1", "terms": gold})]));
    let predicted = json!({"id": "@a", "terms": ["graph", "poset", "local ring", "left", "ideal", "-x"]});
    let scores = workspace.pipe(lines([predicted]), "eval gold.jsonl --predictions - --json --errors kinds.csv").json();
    let row = &workspace.sheet("kinds.csv")[0];
    for (kind, term) in
        ["found", "cut_off", "too_long", "split", "missed"].into_iter().zip(gold).chain([("spurious", "'-x")])
    {
        assert_eq!((&scores["kinds"][kind], &*row[kind], &*row[&format!("{kind}_terms")]), (&json!(1), "1", term));
    }
    assert_eq!([&row["id"], &row["text"]], ["'@a", "'=1+1"]);
    workspace.run("eval gold.jsonl --csv ./gold.jsonl").is_wrong_usage("would be written over");
}

#[test]
fn a_passage_may_have_all_the_terms_of_a_book() {
    let workspace = Workspace::empty();
    let phrases = |range: std::ops::Range<usize>| Vec::from_iter(range.map(|number| format!("ring r{number}x")));
    let (gold, predicted) = (phrases(0..20_000), phrases(10_000..30_000));
    workspace.write("gold.jsonl", lines([json!({"text": gold.join(" and "), "terms": gold, "keywords": gold})]));
    workspace.write("found.jsonl", lines([json!({"terms": predicted, "keywords": predicted})]));
    let kinds = &workspace.run("eval gold.jsonl --predictions found.jsonl --json").json()["kinds"];
    assert_eq!([&kinds["found"], &kinds["missed"], &kinds["spurious"]], [10_000; 3]);
    // Half of those that occur are found, and no other that occurs.
    assert_eq!(workspace.run("eval gold.jsonl --predictions found.jsonl --json --task keyphrases").json()["f1"], 0.667);
}

proptest! {
    #![proptest_config(seeded(8))]

    #[test]
    fn kinds_are_those_that_comparing_every_pair_gives(
        passages in prop::collection::vec([(); 2].map(|()| prop::collection::btree_set("[abé]{1,5}", 0..6)), 50),
    ) {
        let workspace = Workspace::empty();
        for (side, name) in ["gold.jsonl", "found.jsonl"].into_iter().enumerate() {
            workspace.write(name, lines(passages.iter().map(|terms| json!({"text": "", "terms": terms[side]}))));
        }
        workspace.run("eval gold.jsonl --predictions found.jsonl --errors kinds.csv").succeeds();
        for ([gold, found], row) in passages.iter().zip(workspace.sheet("kinds.csv")) {
            let is_listed = |kind: &str, term: &str| row[&format!("{kind}_terms")].split("; ").any(|own| own == term);
            for term in gold {
                let kind = match () {
                    () if found.contains(term) => "found",
                    () if found.iter().any(|other| other.contains(term)) => "too_long",
                    () if String::from_iter(found.iter().cloned()).contains(term) => "split",
                    () if found.iter().any(|other| term.contains(other)) => "cut_off",
                    () => "missed",
                };
                prop_assert!(is_listed(kind, term), "{term} is {kind}: {row:?}");
            }
            for term in found {
                let is_near = gold.iter().any(|other| other.contains(term) || term.contains(other));
                prop_assert_eq!(is_listed("spurious", term), !is_near);
            }
        }
    }
}
