use serde_json::{Value, json};

use crate::support::{DEFINITION, Workspace, lines, rows, terms};

#[test]
fn the_tiny_recipe_learns_and_keeps_its_best_weights() {
    let workspace = Workspace::new();
    let scores = workspace.json("float/training.json")["scores"].as_array().unwrap().clone();
    let column = |name| Vec::from_iter(scores.iter().map(|score| score[name].as_f64().unwrap()));
    let (losses, f1) = (column("loss"), column("score"));
    assert_eq!(scores.len(), 10);
    assert!(losses[9] < losses[0] / 10.0);

    let best = f1.iter().copied().fold(0.0, f64::max);
    assert!(best > 0.95 && f1[0] < 0.9);
    assert!((workspace.f1("float") - best).abs() < 0.0006);
}

#[test]
fn later_weights_that_score_less_are_not_kept() {
    let workspace = Workspace::new();
    // The model starts out right, and is then taught to mark each passage's first letter.
    let mut wrong = rows(&workspace.read("definitions-train.jsonl"));
    wrong.iter_mut().for_each(|row| row["spans"] = json!([{"start": 0, "end": 1, "label": "TERM"}]));
    workspace.write("wrong.jsonl", lines(wrong));
    workspace.recipe("often.toml", "score_every = 2");
    let ran = workspace.run("train often.toml --base float --train wrong.jsonl --max-steps 40 --lr 1e-3 --out spoilt");
    ran.tells("spoilt holds the weights of step");
    assert!(workspace.json("spoilt/training.json")["scores"][19]["score"].as_f64().unwrap() < 0.2);
    assert!(workspace.f1("spoilt") > 0.9);
}

#[test]
fn word_labels_train_without_a_recipe_or_a_dev_set() {
    let workspace = Workspace::new();
    let row = |(thing, quality)| {
        format!("\"A {thing}, if finite, is {quality}.\",O B-THING O O O B-QUALITY\nThe proof is left.,O O O O\n")
    };
    let pairs = ["graph", "ring", "map"].into_iter().cycle().zip(["planar", "compact"].repeat(15));
    workspace.write("words.csv", "sentence,word_labels\n".to_owned() + &pairs.map(row).collect::<String>());

    let ran = workspace.run(
        "train --task tag --base tiny-bert --train words.csv --test words.csv --max-steps 60 --lr 3e-3 --out model",
    );
    ran.tells("54 passages to train on and 6 to score on");
    ran.tells("step 60 of 60");
    assert_eq!(ran.out, "dev F1 1.000\ntest F1 1.000\n");
    let row = workspace.pipe("A ring, if finite, is planar.", "tag --model model --format jsonl").json();
    assert_eq!(terms(&row), ["ring", "planar"]);
    assert_eq!([&row["spans"][0]["label"], &row["spans"][1]["label"]], ["THING", "QUALITY"]);
}

#[test]
fn flags_override_the_recipe() {
    let workspace = Workspace::new();
    workspace
        .run("train tiny.toml --layers 1 --epochs 2 --batch-size 100 --rename TERM=WORD --out model")
        .tells("step 8 of 8");
    let info = workspace.run("info --model model --json").json();
    assert_eq!([&info["layers"], &info["window"], &info["labels"]], [&json!(1), &json!(48), &json!(["WORD"])]);
}

#[test]
fn each_setting_changes_the_weights() {
    let workspace = Workspace::new();
    let weights = |lines: &str, flags: &str| -> Value {
        workspace.recipe("changed.toml", lines);
        workspace.run(&format!("train changed.toml --max-steps 4 --overwrite --out model {flags}")).succeeds();
        workspace.json("model/manifest.json")["files"].clone()
    };
    let usual = weights("", "");
    assert_eq!(weights("", ""), usual);
    for flags in ["--seed 2", "--lr 1e-3", "--batch-size 8"] {
        assert_ne!(weights("", flags), usual, "{flags}");
    }
    for line in ["head_lr = 0.1", "warmup = 0.5", "weight_decay = 0.5", "clip = 1e-3", "dropout = 0", "join = 0.5"] {
        assert_ne!(weights(line, ""), usual, "{line}");
    }
}

#[test]
fn a_quantized_model_trains_on_with_its_head() {
    let workspace = Workspace::new();
    workspace.run("train --base tiny --train definitions-train.jsonl --max-steps 1 --out model").succeeds();
    assert_eq!(terms(&workspace.pipe(DEFINITION, "tag --model model --format jsonl").json()), ["bipartite"]);
}

#[test]
fn a_model_is_replaced_only_on_request() {
    let workspace = Workspace::new();
    workspace.write("float/weights-of-mine.safetensors", "not the model's");
    let before = workspace.files("float");
    workspace.run("train tiny.toml --out float").fails("float: it holds an earlier run or model");
    workspace.run("train tiny.toml --out tiny --resume").fails("tiny: it holds a model, but no run to resume");
    assert!(workspace.files("float") == before);

    workspace.run("train tiny.toml --out float --overwrite --max-steps 1").succeeds();
    assert!(workspace.files("float") != before && workspace.files("float").len() == before.len());
}

#[test]
fn a_fault_in_a_recipe_is_named_with_its_line() {
    let workspace = Workspace::new();
    for (line, cause) in [
        ("epoch = 3", "unknown field `epoch`"),
        ("epochs = \"three\"", "invalid type: string"),
        ("epochs = 0", "epochs must be at least 1"),
        ("lr = -1e-4", "lr must be a number above 0"),
        ("dropout = 10", "dropout must be at least 0 and below 1"),
        ("min_score = 50", "min_score must be"),
        ("train = 1", "expected a path or a list of paths"),
        ("train = terms.jsonl", ""),
    ] {
        workspace.write("bad.toml", format!("# A comment\n\n{line}\n"));
        workspace.run("train bad.toml --out model").fails(&format!("bad.toml, line 3: {cause}"));
    }
    workspace.run("train absent.toml --out model").fails("absent.toml: No such file");
    assert!(!workspace.path("model").exists());
}

#[test]
fn a_recipes_paths_are_relative_to_it() {
    let workspace = Workspace::new();
    workspace
        .write("recipes/mine.toml", "base = '../tiny-bert'\ntrain = ['../definitions-train.jsonl']\nmax_steps = 1");
    workspace.run("train recipes/mine.toml --out model").tells("288 passages to train on");
}

#[test]
fn impossible_requests_are_wrong_usage() {
    let workspace = Workspace::new();
    workspace.run("train --out model").is_wrong_usage("there is nothing to train on");
    workspace.run("train tiny.toml").is_wrong_usage("--out");
    workspace.run("train tiny.toml --out model --batch-size 0").is_wrong_usage("batch_size must be at least 1");
    workspace
        .run("train tiny.toml --out model --layers 3")
        .is_wrong_usage("3 layers were asked for, but tiny-bert has 2");
    assert!(!workspace.path("model").exists());
}

#[test]
fn a_corpus_that_cannot_teach_is_refused() {
    let workspace = Workspace::new();
    for (corpus, message) in [
        ("", "few.jsonl: there are no passages"),
        (r#"{"text": "a"}"#, "few.jsonl, line 1: there are no labels"),
        (r#"{"text": "a", "spans": []}"#, "few.jsonl, line 1: no passage to train on has a span"),
    ] {
        workspace.write("few.jsonl", corpus);
        workspace.run("train tiny.toml --train few.jsonl --out model").fails(message);
    }
}

#[test]
fn spans_that_cannot_be_learnt_are_counted() {
    let workspace = Workspace::new();
    let span = |start, end| json!({"start": start, "end": end, "label": "TERM"});
    workspace.write("nested.jsonl", lines([json!({"text": "The Betti poset", "spans": [span(4, 15), span(10, 15)]})]));
    workspace
        .run("train tiny.toml --train nested.jsonl --max-steps 1 --out model")
        .tells("the first: nested.jsonl, line 1");
}
