use std::collections::BTreeMap;

use definienda::Model;
use serde_json::{Value, json};

use crate::support::{Workspace, lines, load, rows};

const TRAIN: &str = "train tasks/recipe.toml --task classify --out";
const CHAIN: &str = "The ideals of a ring form a chain.";

fn names(row: &Value) -> Vec<&str> {
    let mut names = Vec::from_iter(row["labels"].as_array().unwrap().iter().map(|own| own["label"].as_str().unwrap()));
    names.sort_unstable();
    names
}

#[test]
fn a_classifier_trains_quantizes_and_labels_long_text() {
    let workspace = Workspace::new();
    workspace.run(&format!("{TRAIN} labels")).tells("combinatorics");
    workspace.run("quantize labels --bits 4 --out small --check tasks/dev.jsonl --max-loss 0.05").succeeds();
    let scores = workspace.run("eval tasks/dev.jsonl --model small --json").json();
    assert!(scores["f1"].as_f64().unwrap() > 0.9, "{scores}");
    workspace.write("found.jsonl", workspace.run("classify tasks/dev.jsonl --model small --format jsonl").succeeds());
    assert_eq!(workspace.run("eval tasks/dev.jsonl --predictions found.jsonl --task classify --json").json(), scores);

    let long = "The proof is left to the reader. ".repeat(30) + CHAIN;
    assert!(workspace.pipe(long, "classify --model small").succeeds().starts_with("algebra	"));
    assert_eq!(workspace.pipe(CHAIN, "classify --model small --min-score 0").succeeds().lines().count(), 4);
    assert_eq!(workspace.pipe("", "classify --model small").succeeds(), "");
    let model = load(workspace.path("small")).unwrap();
    assert_eq!((model.task(), model.classify(CHAIN).unwrap().len()), ("classify", 2));

    workspace.run("tag --text a --model small").is_wrong_usage("small: this model is for `classify` and not for `tag`");
    workspace.run("classify --text a --model tiny").is_wrong_usage("use `definienda tag`");
    workspace.run("export small --out exported").is_wrong_usage("transformers has no class");
    assert!(model.tag("a").unwrap_err().to_string().contains("the method `classify`"));
}

#[test]
fn scores_equal_scikit_learns() {
    let workspace = Workspace::new();
    workspace.run("eval tasks/gold.jsonl --predictions tasks/predicted.jsonl --task classify --csv out.csv").succeeds();
    let (rows, reference) = (workspace.sheet("out.csv"), workspace.json("tasks/scores.json"));
    assert_eq!(rows.len(), 6);
    for (row, name) in rows.iter().zip(["micro avg", "a", "b", "c", "d", "macro avg"]) {
        for (index, column) in ["precision", "recall", "f1"].into_iter().enumerate() {
            assert_eq!(row[column], format!("{:.6}", reference[name][index].as_f64().unwrap()), "{name} {column}");
        }
    }
}

#[test]
fn thresholds_are_tuned_stored_and_obeyed() {
    let workspace = Workspace::new();
    let tuned = ["fixed", "shared", "each"].map(|how| {
        workspace.write("tasks/own.toml", workspace.read("tasks/recipe.toml") + &format!("thresholds = {how:?}"));
        workspace.run(&format!("train tasks/own.toml --task classify --max-steps 100 --out {how}")).succeeds();
        workspace.run(&format!("eval tasks/dev.jsonl --model {how} --json")).json()["f1"].as_f64().unwrap()
    });
    let at = |step: u8| {
        workspace.run(&format!("eval tasks/dev.jsonl --model shared --json --min-score {}", f32::from(step) / 20.0))
    };
    let best = (1..20).map(|step| at(step).json()["f1"].as_f64().unwrap()).fold(0.0, f64::max);
    assert!(tuned[0] <= tuned[1] && tuned[1] == best && tuned[1] <= tuned[2], "{tuned:?} {best}");
    assert_eq!(workspace.json("fixed/manifest.json")["min_score"], 0.5);
    assert_eq!(workspace.json("each/manifest.json")["thresholds"].as_object().unwrap().len(), 4);

    let given = |change: Value| {
        workspace.edit_json("fixed/manifest.json", |manifest| {
            manifest.as_object_mut().unwrap().extend(change.as_object().cloned().unwrap())
        });
        names(&workspace.pipe(CHAIN, "classify --model fixed --format jsonl").json()).join(" ")
    };
    assert_eq!(given(json!({"min_score": 1})), "");
    let best =
        workspace.pipe(CHAIN, "classify --model fixed --min-score 0 --format jsonl").json()["labels"][0]["label"]
            .clone();
    assert_eq!(given(json!({"at_least_one": true})), best);
    assert_eq!(given(json!({"thresholds": {"topology": 0}})), "topology");
}

#[test]
fn half_of_the_votes_carry_a_label() {
    let workspace = Workspace::new();
    for (seed, labels) in [(1, ["algebra", "order"]), (2, ["algebra", "topology"]), (3, ["algebra", "order"])] {
        workspace.run(&format!("{TRAIN} {seed} --seed {seed} --max-steps 1")).succeeds();
        workspace.edit_json(&format!("{seed}/manifest.json"), |manifest| {
            (manifest["min_score"], manifest["thresholds"]) =
                (json!(1), json!(BTreeMap::from(labels.map(|label| (label, 0)))));
        });
    }
    assert_eq!(
        names(&workspace.pipe(CHAIN, "classify --model 1 --model 2 --model 3 --format jsonl").json()),
        ["algebra", "order"]
    );
    let models = ["1", "2", "3"].map(|name| load(workspace.path(name)).unwrap());
    let algebra = |labels: Vec<definienda::Label>| labels.iter().find(|own| own.label == "algebra").unwrap().score;
    let mean = models.iter().map(|model| algebra(model.classify(CHAIN).unwrap())).sum::<f32>() / 3.0;
    assert!((algebra(Model::classify_by_vote(&models.each_ref(), CHAIN).unwrap()) - mean).abs() < 1e-6);

    workspace.run(&format!("{TRAIN} other --max-steps 1 --drop order")).succeeds();
    workspace.pipe(CHAIN, "classify --model 1 --model other").is_wrong_usage("must have the same labels");
}

#[test]
fn tables_are_read_by_the_names_of_their_columns() {
    let workspace = Workspace::new();
    workspace.write("a.csv", "Id,Title,Abstract,Task 2\n7,On rings,One.$$$Two.,A B\n8,,Three.,\n");
    let row = &rows(workspace.run("convert a.csv - --to jsonl --sentence-separator $$$").succeeds())[0];
    assert_eq!(row["text"], "On rings\n\nOne. Two.");
    assert_eq!(workspace.run("convert a.csv - --to text --text-column title").succeeds(), "On rings\n\n\n\n");

    workspace.write("found.jsonl", lines([json!({"id": 7, "labels": ["A"]}), json!({"id": 8, "labels": []})]));
    let eval = |flags: &[&str]| {
        crate::support::run(
            workspace.command("eval a.csv --predictions found.jsonl --task classify --json").args(flags),
        )
    };
    eval(&[]).fails("a.csv, line 2: there is no `labels` or `label`; name one of these with --label-column");
    assert_eq!(eval(&["--label-column", "task 2", "--label-separator", " "]).json()["f1"], 0.667);
    eval(&["--text-column", "body"]).fails("there is no header row with `body`");
}

#[test]
fn a_list_from_a_data_frame_keeps_its_labels_whole() {
    let workspace = Workspace::empty();
    workspace.write("found.jsonl", lines([json!({"labels": ["rings, ideals", "Hall's theorem"]})]));
    for cell in [r#"['rings, ideals', "Hall's theorem"]"#, "['rings, ideals' 'Hall's theorem']"] {
        workspace.write("a.tsv", format!("text\tlabels\nOn rings.\t{cell}\n"));
        assert_eq!(workspace.run("eval a.tsv --predictions found.jsonl --task classify --json").json()["f1"], 1.0);
    }
}

#[test]
fn a_held_out_share_has_its_part_of_a_rare_label() {
    let workspace = Workspace::new();
    let row =
        |index| json!({"text": format!("A ring {index}."), "labels": [if index < 10 { "rare" } else { "usual" }]});
    workspace.write("uneven.jsonl", lines((0..200).map(row)));
    for seed in 0..4 {
        workspace.write(
            "own.toml",
            format!("base = 'tiny-bert'\ntrain = 'uneven.jsonl'\nmax_steps = 1\nsplit_seed = {seed}"),
        );
        workspace.run("train own.toml --task classify --out split --overwrite").succeeds();
        assert_eq!(workspace.sheet("split/scores.csv").iter().find(|row| row["label"] == "rare").unwrap()["gold"], "1");
    }
}
