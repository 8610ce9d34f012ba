use serde_json::{Value, json};

use crate::support::{Workspace, rows};

/// The model's own spans as a corpus, less a share of them that grows as their score falls.
fn noisy(workspace: &Workspace) -> Vec<Value> {
    let mut rows = rows(workspace.run("tag definitions-dev.jsonl --model tiny --format jsonl").succeeds());
    let mut scores = scores(&rows);
    scores.sort_by(f64::total_cmp);
    for (index, row) in rows.iter_mut().enumerate() {
        let keeps =
            |span: &Value| index % if span["score"].as_f64().unwrap() > scores[scores.len() / 2] { 10 } else { 2 } > 0;
        row["spans"].as_array_mut().unwrap().retain(keeps);
    }
    workspace.write("noisy.jsonl", String::from_iter(rows.iter().map(|row| format!("{row}\n"))));
    rows
}

fn scores(rows: &[Value]) -> Vec<f64> {
    rows.iter().flat_map(|row| row["spans"].as_array().unwrap()).map(|span| span["score"].as_f64().unwrap()).collect()
}

fn all_scores(workspace: &Workspace, model: &str) -> Vec<f64> {
    scores(&workspace.run(&format!("tag noisy.jsonl --model {model} --min-score 0 --format jsonl")).rows())
}

#[test]
fn scores_add_up_to_the_spans_that_are_right() {
    let workspace = Workspace::new();
    let right = scores(&noisy(&workspace)).len() as f64;
    workspace.run("calibrate tiny noisy.jsonl --out fitted").tells("fitted holds the model");
    let [before, after] = ["tiny", "fitted"].map(|model| all_scores(&workspace, model));
    // The fitted model also proposes less likely spans. Without those, the two can be compared span by span.
    assert!(after.len() > before.len());
    workspace.edit_json("fitted/manifest.json", |manifest| manifest["calibration"]["span_bias"] = json!(0));
    let rescored = all_scores(&workspace, "fitted");
    assert!(before.iter().sum::<f64>() > right + 20.0);
    assert!((after.iter().sum::<f64>() - right).abs() < 1.5, "{after:?} {right}");
    let pairs = Vec::from_iter(before.iter().zip(&rescored));
    assert!(pairs.iter().all(|one| pairs.iter().all(|other| one.0 <= other.0 || one.1 >= other.1)));
}

#[test]
fn a_page_of_mostly_plain_text_lowers_scores_and_raises_the_threshold() {
    let workspace = Workspace::new();
    noisy(&workspace);
    let [(dense, low), (sparse, high)] = [0.9, 0.05].map(|share| {
        workspace
            .run(&format!("calibrate tiny noisy.jsonl --marked-share {share} --out fitted --overwrite"))
            .succeeds();
        let (all, min_score) =
            (all_scores(&workspace, "fitted"), workspace.json("fitted/manifest.json")["min_score"].as_f64());
        let kept = scores(&workspace.run("tag noisy.jsonl --model fitted --format jsonl").rows());
        assert_eq!(kept.len(), all.iter().filter(|&&score| Some(score) >= min_score).count());
        (all.iter().sum::<f64>(), kept.len())
    });
    assert!(sparse < 0.7 * dense && high < low, "{dense} {sparse} {low} {high}");
}

#[test]
fn the_threshold_keeps_to_a_limit_on_false_alarms() {
    let workspace = Workspace::new();
    noisy(&workspace);
    let alarms = |options: &str| {
        workspace.run(&format!("calibrate tiny noisy.jsonl {options} --out fitted --overwrite")).succeeds();
        let tagged = workspace.run("tag noisy.jsonl --model fitted --format jsonl").rows();
        let has_spans = |row: &Value| row["spans"] != json!([]);
        let gold = rows(&workspace.read("noisy.jsonl"));
        let unmarked = Vec::from_iter(gold.iter().zip(&tagged).filter(|(gold, _)| !has_spans(gold)));
        unmarked.iter().filter(|(_, found)| has_spans(found)).count() as f64 / unmarked.len() as f64
    };
    let limit = alarms("") / 2.0;
    assert!(limit > 0.0 && alarms(&format!("--false-alarms {limit}")) <= limit);
    workspace.run("calibrate tiny noisy.jsonl --false-alarms 5 --out other").is_wrong_usage("from 0 to 1");
}

#[test]
fn a_calibration_outlives_export() {
    let workspace = Workspace::new();
    noisy(&workspace);
    workspace.run("calibrate float noisy.jsonl --out fitted").succeeds();
    workspace.run("export fitted --out exported").succeeds();
    assert_eq!(all_scores(&workspace, "exported"), all_scores(&workspace, "fitted"));

    workspace.edit_json("fitted/manifest.json", |manifest| manifest["calibration"]["slope"] = json!(-1));
    workspace.run("tag --text a --model fitted").fails("the calibration's slope must be above 0");
}

#[test]
fn training_on_fits_the_calibration_and_threshold_anew_or_keeps_them() {
    let workspace = Workspace::new();
    let right = scores(&noisy(&workspace)).len() as f64;
    workspace.run("calibrate float noisy.jsonl --marked-share 0.05 --out base").succeeds();
    workspace.edit_json("base/manifest.json", |manifest| manifest["min_score"] = json!(0.125));
    workspace.write("one.jsonl", workspace.read("noisy.jsonl").lines().next().unwrap());
    let train = |more: &str| {
        workspace
            .run(&format!("train --base base --train noisy.jsonl --max-steps 1 --lr 1e-9 --out on --overwrite {more}"))
    };
    let settings = |model: &str| {
        let manifest = workspace.json(&format!("{model}/manifest.json"));
        [manifest["calibration"].clone(), manifest["min_score"].clone()]
    };

    train("--dev noisy.jsonl").tells("calibrated on dev");
    assert!((all_scores(&workspace, "on").iter().sum::<f64>() - right).abs() < 1.5);
    assert_ne!(settings("on")[1], 0.125);
    train("--dev one.jsonl").tells("are kept, as dev is too small");
    assert_eq!(settings("on"), settings("base"));
    train("--dev noisy.jsonl --rename TERM=WORD").tells("a new head");
    assert_eq!(settings("on"), [Value::Null, json!(0.0)]);
}

#[test]
fn too_little_evidence_is_refused() {
    let workspace = Workspace::new();
    workspace.write("one.jsonl", workspace.read("definitions-dev.jsonl").lines().next().unwrap());
    workspace.run("calibrate tiny one.jsonl --out fitted").fails("calibrating takes 10 of each");
    workspace.run("calibrate tiny one.jsonl --out fitted --marked-share 0.2").fails("one.jsonl: --marked-share needs");
    workspace.run("calibrate tiny one.jsonl --out fitted --marked-share 1").is_wrong_usage("above 0 and below 1");
    workspace.run("calibrate tiny one.jsonl --out float").fails("it holds a model already");
    assert!(!workspace.path("fitted").exists());
}

#[test]
fn a_listed_term_counts_once_however_often_it_is_found() {
    let workspace = Workspace::new();
    let listed = |row: &Value| {
        let text = row["text"].as_str().unwrap();
        json!({"text": format!("{text} {text}"), "terms": crate::support::terms(row)})
    };
    workspace.write("listed.jsonl", crate::support::lines(noisy(&workspace).iter().map(listed)));
    let ran = workspace.run("calibrate tiny listed.jsonl --out fitted");
    let scores = workspace.run("eval listed.jsonl --model fitted --min-score 0 --json").json();
    let lowest = ran.succeeds().lines().find(|line| line.trim_start().starts_with("0.00")).unwrap();
    let figures = Vec::from_iter(lowest.split_whitespace().map(|figure| figure.parse::<f64>().ok()));
    assert_eq!(figures[1..4], ["precision", "recall", "exact_f1"].map(|name| scores[name].as_f64()));
}
