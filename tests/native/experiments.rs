//! Folds, sweeps, and what a run says and leaves for people to read.

use std::collections::HashMap;

use serde_json::json;

use crate::support::{Workspace, lines, rows};

const TRAIN: &str = "train sweep.toml --out";

/// Eight cells that take a few steps each.
fn workspace() -> Workspace {
    let workspace = Workspace::new();
    let recipe = "base = 'float'\ntrain = 'definitions-train.jsonl'\ntest = 'definitions-dev.jsonl'\nepochs = 1\nlr = 3e-3\n\
        folds = 2\n[sweep]\nhead = ['crf', 'softmax']\ntrain_size = [20, 60]\n";
    workspace.write("sweep.toml", recipe);
    workspace
}

#[test]
fn a_sweep_gives_the_mean_and_spread_over_its_folds() {
    let workspace = workspace();
    let ran = workspace.run(&format!("{TRAIN} all"));
    ran.tells("cell 8 of 8: head softmax, train_size 60, fold 2");
    ran.tells("60 passages to train on and 160 to score on");

    let is_wanted = |row: &&HashMap<String, String>| {
        ["head", "train_size", "set", "measure", "label"].map(|key| &row[key])
            == ["crf", "60", "test", "strict", "all labels"]
    };
    let (scores, summary) = (workspace.sheet("all/scores.csv"), workspace.sheet("all/summary.csv"));
    let folds = Vec::from_iter(scores.iter().filter(is_wanted).map(|row| row["f1"].parse::<f64>().unwrap()));
    assert!(folds.len() == 2 && folds[0] != folds[1]);
    assert!((folds[0] - workspace.f1("all/cell-003")).abs() < 0.0006);

    let (mean, spread) = ((folds[0] + folds[1]) / 2.0, (folds[0] - folds[1]).abs() / 2_f64.sqrt());
    let row = summary.iter().find(is_wanted).unwrap();
    for (column, figure) in [("f1", mean), ("f1_sd", spread), ("runs", 2.0)] {
        assert!((row[column].parse::<f64>().unwrap() - figure).abs() < 2e-6, "{column}");
    }
    assert!(ran.out.contains(&format!("{mean:.3} ± {spread:.3}")) && ran.out.contains("token-level"));
    assert_eq!(workspace.read("all/report.html").matches("<svg").count(), 2);
}

#[test]
fn cells_run_on_their_own_give_the_same_results() {
    let workspace = workspace();
    workspace.run(&format!("{TRAIN} all")).succeeds();
    for cell in [7, 2] {
        workspace.run(&format!("{TRAIN} apart --cell {cell}")).succeeds();
    }
    assert_eq!(workspace.run(&format!("{TRAIN} apart --list")).succeeds().matches("yes").count(), 2);
    workspace.run(&format!("{TRAIN} apart --summarize")).tells("2 of 8 cells have finished");
    workspace.run(&format!("{TRAIN} apart")).fails("apart/cell-002: it holds an earlier run");
    workspace.run(&format!("{TRAIN} apart --summarize --lr 1e-3")).fails("this cell was run with other settings");
    assert!(!workspace.path("apart/cell-001").exists());

    let rest = workspace.run(&format!("{TRAIN} apart --resume"));
    assert!(rest.err.contains("cell 1 of 8") && !rest.err.contains("cell 2 of 8"));
    assert!(workspace.files("apart") == workspace.files("all"));
}

#[test]
fn cells_that_were_run_on_other_data_are_not_mixed() {
    let workspace = workspace();
    let run = |flags: &str| workspace.run(&format!("{TRAIN} out --head crf --train-size 20 {flags}"));
    run("--cell 1").succeeds();
    for corpus in ["definitions-train.jsonl", "definitions-dev.jsonl"] {
        let before = workspace.read(corpus);
        workspace.write(corpus, before.replacen("TERM", "NAME", 1));
        run("--resume").fails("out/cell-001/results.json: this cell was run on other data");
        assert!(!workspace.path("out/cell-002").exists());
        workspace.write(corpus, before);
    }
    workspace.write("moved.jsonl", workspace.read("definitions-train.jsonl").replace('\n', "\r\n"));
    run("--resume --train moved.jsonl").tells("2 of 2 cells have finished");

    run("--cell 2 --overwrite --test moved.jsonl").succeeds();
    run("--summarize").fails("out/cell-002/results.json: this cell was run on other data");
    // As the first release wrote it.
    workspace.edit_json("out/cell-002/results.json", |json| drop(json.as_object_mut().unwrap().remove("data_hash")));
    run("--resume").tells("2 of 2 cells have finished");
}

#[test]
fn cells_that_started_from_other_models_or_vectors_are_not_mixed() {
    let workspace = Workspace::new();
    let fault = "this cell was run with another base, teacher or word vectors";
    for (out, flag) in [("a", "--base own"), ("b", "--teacher own"), ("c", "--base bilstm --word-vectors own.txt")] {
        let save = |bits: usize| {
            workspace.run(&format!("quantize float --bits {bits} --out own --overwrite")).succeeds();
            workspace.write("own.txt", format!("graph 0.{bits} 0 0 0\n"));
        };
        let run = |more| workspace.run(&format!("train tiny.toml --max-steps 1 --folds 2 --out {out} {flag} {more}"));
        save(8);
        run("--cell 1").succeeds();
        save(4);
        run("--resume").fails(&format!("{out}/cell-001/results.json: {fault}"));
        run("--cell 2").succeeds();
        run("--summarize").fails(&format!("{out}/cell-002/results.json: {fault}"));
        run("--cell 1 --overwrite").succeeds();
        run("--resume").tells("2 of 2 cells have finished");
    }
}

#[test]
fn every_passage_is_held_out_by_one_fold() {
    let workspace = Workspace::new();
    // A label for each passage tells from the scores which fold had it.
    let passage = |number| json!({"text": format!("Word {number}"), "spans": [{"start": 0, "end": 4, "label": format!("L{number}")}]});
    workspace.write("ten.jsonl", lines((0..10).map(passage)));
    let ran = workspace.run("train --base tiny-bert --train ten.jsonl --folds 3 --max-steps 1 --out folds");
    assert_eq!(ran.err.matches("but not in the training set").count(), 10, "{}", ran.err);
    let scores = workspace.sheet("folds/scores.csv");
    let held_out =
        scores.iter().filter(|row| row["measure"] == "strict" && row["gold"] == "1").map(|row| &row["label"]);
    let mut labels = Vec::from_iter(held_out.cloned());
    labels.sort();
    assert_eq!(labels, Vec::from_iter((0..10).map(|number| format!("L{number}"))));
}

#[test]
fn a_flag_takes_the_place_of_a_swept_list() {
    let listed = workspace().run(&format!("{TRAIN} few --list --head crf --folds 3"));
    assert_eq!(listed.succeeds().lines().count(), 1 + 2 * 3);
}

#[test]
fn impossible_experiments_are_refused() {
    let workspace = workspace();
    workspace.run(&format!("{TRAIN} out --cell 9")).is_wrong_usage("there is no cell 9: they are 1 to 8");
    workspace.run(&format!("{TRAIN} out --patience 1")).is_wrong_usage("`patience` needs a `dev` set");
    workspace
        .run(&format!("{TRAIN} out --train-size 161"))
        .fails("320 passages are too few to train on 161: 160 are left");
    workspace.run(&format!("{TRAIN} out --summarize")).fails("no cell has finished");
    workspace.run("train tiny.toml --out out --cell 1").is_wrong_usage("there are no cells");
    workspace.recipe("typo.toml", "[sweep]\nsize = [1]");
    workspace.run("train typo.toml --out out").fails("unknown field `size`");
    assert!(!workspace.path("out").exists());
}

#[test]
fn a_run_begins_with_its_device_and_its_data() {
    let workspace = Workspace::new();
    let train = rows(&workspace.read("definitions-train.jsonl"));
    workspace.write("leaky.jsonl", lines([json!({"text": "Quite new.", "spans": []}), train[4].clone()]));
    let ran = workspace.run("train tiny.toml --dev leaky.jsonl --max-steps 1 --bf16 --out model");
    assert!(ran.err.starts_with("device: cpu and not CUDA, since --device cpu was given\nbf16 needs a CUDA device"));
    ran.tells("1 of the 2 dev passages are also in the training set:\n  leaky.jsonl, line 2 = definitions-train.jsonl, line 5");

    let spans =
        |rows: &[serde_json::Value]| rows.iter().map(|row| row["spans"].as_array().unwrap().len()).sum::<usize>();
    let told = Vec::from_iter(ran.err.split_whitespace()).join(" ");
    assert!(told.contains("train dev passages 320 2 tokens"), "{told}");
    assert!(told.contains(&format!("spans of TERM {} {}", spans(&train), spans(&train[4..5]))), "{told}");
}

#[test]
fn repeats_are_dropped_before_a_test_set_is_held_out() {
    let workspace = Workspace::new();
    let row = |number: usize| json!({"text": format!("Word {}", number % 20), "spans": [{"start": 0, "end": 4, "label": "A"}]});
    workspace.write("twice.jsonl", lines((0..40).map(row)));
    workspace.write(
        "held.toml",
        "base = 'tiny-bert'\ntrain = 'twice.jsonl'\ndrop_repeats = true\ntest_share = 0.1\nmax_steps = 1",
    );
    let ran = workspace.run("train held.toml --out model");
    ran.tells("16 passages to train on and 2 to score on");
    ran.tells("20 passages are left out, as they repeat");
    assert!(ran.out.contains("test F1") && !ran.err.contains("also in the training set"));
}

#[test]
fn the_report_stands_alone_and_shows_mistakes_as_text() {
    let workspace = Workspace::new();
    let text = "<script>alert(1)</script> A graph is called bipartite if its vertices split into two independent sets.";
    let start = text.find("vertices").unwrap();
    workspace.write(
        "odd.jsonl",
        lines([json!({"text": text, "spans": [{"start": start, "end": start + 8, "label": "TERM"}]})]),
    );
    workspace.run("train tiny.toml --base float --dev odd.jsonl --max-steps 2 --lr 1e-9 --out model").succeeds();
    let report = workspace.read("model/report.html");
    assert_eq!(report.matches("<svg").count(), 3);
    for absent in ["<script", " src=", " href=", "url("] {
        assert!(!report.contains(absent), "{absent}");
    }
    for present in
        ["&lt;script&gt;", "title=\"predicted: TERM\">bipartite<", "title=\"gold: TERM\">vertices<", "a missed TERM"]
    {
        assert!(report.contains(present), "{present}: {report}");
    }
}
