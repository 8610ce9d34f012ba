//! The ways in which a run can learn: heads, frozen parts, accumulation, a teacher, masked tokens.

use serde_json::{Value, json};

use crate::support::{DEFINITION, Workspace, lines, rows, terms};

fn numbers(list: &Value) -> Vec<f64> {
    list.as_array().unwrap().iter().map(|number| number.as_f64().unwrap()).collect()
}

fn losses(workspace: &Workspace, model: &str) -> Vec<f64> {
    numbers(&workspace.json(&format!("{model}/training.json"))["losses"])
}

#[track_caller]
fn assert_close(ours: &[f64], theirs: &[f64], tolerance: f64) {
    assert_eq!(ours.len(), theirs.len());
    assert!(ours.iter().zip(theirs).all(|(a, b)| (a - b).abs() < tolerance * b), "{ours:?}\n{theirs:?}");
}

/// The names of the tensors in which two models differ.
fn changed(workspace: &Workspace, models: [&str; 2]) -> Vec<String> {
    let [before, after] = models.map(|model| {
        let shard = workspace.json(&format!("{model}/manifest.json"))["files"][1]["name"].as_str().unwrap().to_owned();
        std::fs::read(workspace.path(model).join(shard)).unwrap()
    });
    let [before, after] = [&before, &after].map(|bytes| safetensors::SafeTensors::deserialize(bytes).unwrap());
    let differs = |name: &&str| before.tensor(name).unwrap().data() != after.tensor(name).unwrap().data();
    before.names().into_iter().filter(differs).map(str::to_owned).collect()
}

#[test]
fn twenty_steps_follow_pytorchs_loss_curve() {
    let workspace = Workspace::new();
    for head in ["crf", "softmax"] {
        workspace.run(&format!("train loss-curve/recipe.toml --head {head} --out {head}")).succeeds();
        let theirs = numbers(&workspace.json("loss-curve/losses.json")[head]);
        assert!(theirs[19] < 0.8 * theirs[0]);
        assert_close(&losses(&workspace, head), &theirs, 1e-3);
    }
}

#[test]
fn accumulated_batches_learn_as_one_large_batch() {
    let workspace = Workspace::new();
    workspace.run("train loss-curve/recipe.toml --out whole").succeeds();
    workspace.run("train loss-curve/recipe.toml --batch-size 6 --accumulate 3 --out parts").succeeds();
    assert_close(&losses(&workspace, "parts"), &losses(&workspace, "whole"), 1e-3);
}

#[test]
fn a_softmax_head_learns_without_moves() {
    let workspace = Workspace::new();
    workspace.run("train tiny.toml --head softmax --out plain").succeeds();
    assert_eq!(workspace.json("plain/manifest.json")["head"], "softmax");
    assert!(workspace.f1("plain") > 0.9);
    workspace.run("train tiny.toml --base plain --max-steps 2 --out more").succeeds();
    assert!(!changed(&workspace, ["plain", "more"]).iter().any(|name| name.starts_with("crf")));
}

#[test]
fn frozen_layers_stay_as_they_are() {
    let workspace = Workspace::new();
    workspace.run("train tiny.toml --base float --freeze-layers 1 --max-steps 2 --out model").succeeds();
    let changed = changed(&workspace, ["float", "model"]);
    let has = |part: &str| changed.iter().any(|name| name.starts_with(part));
    assert_eq!(["embeddings", "encoder.layer.0", "encoder.layer.1", "classifier"].map(has), [false, false, true, true]);
    workspace.run("train tiny.toml --freeze-layers 3 --out deep").is_wrong_usage("3 layers are to be frozen");
}

#[test]
fn each_part_has_its_own_rate() {
    let workspace = Workspace::new();
    let one_step = |line: &str, out: &str| {
        workspace.recipe("rates.toml", line);
        workspace.run(&format!("train rates.toml --base float --max-steps 1 --overwrite --out {out}")).succeeds();
    };
    one_step("", "usual");
    for (line, parts) in [
        ("embedding_lr = 1e-5", &["embeddings"][..]),
        ("crf_lr = 1e-5", &["crf"]),
        ("head_lr = 1e-5", &["classifier", "crf"]),
        ("layer_decay = 0.5", &["embeddings", "encoder.layer.0"]),
    ] {
        one_step(line, "other");
        let changed = changed(&workspace, ["usual", "other"]);
        assert!(parts.iter().all(|part| changed.iter().any(|name| name.starts_with(part))), "{line}: {changed:?}");
        assert!(changed.iter().all(|name| parts.iter().any(|part| name.starts_with(part))), "{line}: {changed:?}");
    }
}

#[test]
fn a_run_that_gains_nothing_stops_early() {
    let workspace = Workspace::new();
    let train = "train tiny.toml --base float --lr 1e-9 --patience 2 --out model";
    workspace.run(train).tells("stopping early");
    assert_eq!(workspace.json("model/training.json")["scores"].as_array().unwrap().len(), 3);
    workspace.run(&format!("{train} --resume")).tells("this run has finished already");
}

#[test]
fn a_run_that_diverges_keeps_what_was_good() {
    let workspace = Workspace::new();
    // The rate rises for as long as the run lasts, until the weights overflow.
    workspace.recipe("wild.toml", "warmup = 0.99\nweight_decay = 0.9\ncheckpoint_seconds = 0\nscore_every = 1");
    workspace.run("train wild.toml --base float --lr 1e3 --out model").fails("training diverged at step");
    workspace.run("eval definitions-dev.jsonl --model model").succeeds();
    let bytes = std::fs::read(workspace.path("model/checkpoint.safetensors")).unwrap();
    for (name, tensor) in safetensors::SafeTensors::deserialize(&bytes).unwrap().tensors() {
        assert!(tensor.data().as_chunks().0.iter().all(|&bytes| f32::from_le_bytes(bytes).is_finite()), "{name}");
    }
}

#[test]
fn a_student_learns_from_its_teacher_on_raw_text_alone() {
    let workspace = Workspace::new();
    let texts = rows(&workspace.read("definitions-train.jsonl")).into_iter().map(|row| json!({"text": row["text"]}));
    workspace.write("raw.jsonl", lines(texts));
    workspace.write(
        "student.toml",
        workspace.read("tiny.toml").replace("train = ", "raw = ").replace("definitions-train", "raw"),
    );
    workspace.run("train student.toml --out student").is_wrong_usage("`raw` text needs a `teacher`");
    for (head, window) in [("crf", "48"), ("softmax", "32")] {
        workspace.write(
            "student.toml",
            workspace.read("student.toml").replace("window = 48", &format!("window = {window}")),
        );
        workspace.run(&format!("train student.toml --teacher tiny --layers 1 --head {head} --out {head}")).succeeds();
        assert!(workspace.f1(head) > 0.85, "{head}: {}", workspace.f1(head));
    }
}

#[test]
fn a_teacher_outvotes_wrong_labels_by_its_weight() {
    let workspace = Workspace::new();
    let mut unmarked = rows(&workspace.read("definitions-train.jsonl"));
    unmarked.iter_mut().for_each(|row| row["spans"] = json!([]));
    workspace.write("unmarked.jsonl", lines(unmarked));
    let found = |weight: f32| {
        workspace.recipe("taught.toml", &format!("teacher_weight = {weight}\nscore_every = 1000"));
        workspace.run(
            "train taught.toml --base float --teacher float --train unmarked.jsonl --epochs 2 --overwrite --out model",
        )
        .succeeds();
        terms(&workspace.pipe(DEFINITION, "tag --model model --format jsonl").json())
    };
    assert_eq!(found(0.9), ["bipartite"]);
    assert!(found(0.1).is_empty());
}

#[test]
fn feed_forward_blocks_can_be_narrowed() {
    let workspace = Workspace::new();
    let width = workspace.json("float/manifest.json")["encoder"]["intermediate_size"].as_u64().unwrap();
    let train = |units: u64| {
        workspace.recipe("narrow.toml", &format!("intermediate_size = {units}"));
        workspace.run(&format!("train narrow.toml --base float --max-steps 1 --lr 1e-9 --out m{units}"))
    };
    // With every unit kept, they only change places.
    train(width).succeeds();
    assert_eq!(workspace.f1(&format!("m{width}")), workspace.f1("float"));
    train(width / 2).succeeds();
    assert_eq!(workspace.json(&format!("m{}/manifest.json", width / 2))["encoder"]["intermediate_size"], width / 2);
    train(width + 4).is_wrong_usage("has no feed-forward blocks of");
}

#[test]
fn a_teacher_has_no_say_in_the_corpora_that_are_for_their_labels_only() {
    let workspace = Workspace::new();
    let mut unmarked = rows(&workspace.read("definitions-train.jsonl"));
    unmarked.iter_mut().for_each(|row| row["spans"] = json!([]));
    workspace.write("unmarked.jsonl", lines(unmarked.clone()));
    workspace.write("one.jsonl", lines(unmarked.into_iter().take(1)));
    workspace.recipe("taught.toml", "teacher_weight = 1\nlabels_only = 'unmarked.jsonl'\nscore_every = 1000");
    workspace.run("train taught.toml --out model").is_wrong_usage("put `labels_only` in `train`");
    workspace.run("train taught.toml --base float --teacher float --train one.jsonl --epochs 2 --out model").succeeds();
    assert!(workspace.f1("model") < 0.1);
}

#[test]
fn soft_labels_teach_their_scores() {
    let workspace = Workspace::new();
    let with_score = |score: f64| {
        let mut rows = rows(&workspace.read("definitions-train.jsonl"));
        let spans = rows.iter_mut().flat_map(|row| row["spans"].as_array_mut().unwrap());
        spans.for_each(|span| span["score"] = score.into());
        workspace.write("scored.jsonl", lines(rows));
    };
    workspace.recipe("soft.toml", "soft_labels = true\nscore_every = 1000");
    let train = |recipe: &str| {
        workspace.run(&format!("train {recipe} --base float --train scored.jsonl --epochs 2 --out model --overwrite"))
    };
    let score = || {
        let rows = workspace.run("tag definitions-dev.jsonl --format jsonl --model model").rows();
        let spans = Vec::from_iter(rows.iter().flat_map(|row| row["spans"].as_array().unwrap()));
        spans.iter().map(|span| span["score"].as_f64().unwrap()).sum::<f64>() / spans.len() as f64
    };

    with_score(0.7);
    train("soft.toml").succeeds();
    assert!((score() - 0.7).abs() < 0.1, "{}", score());
    train("tiny.toml").succeeds();
    assert!(score() > 0.9);

    with_score(70.0);
    train("soft.toml").fails("a span's score must be from 0 to 1");
}

#[test]
fn a_teacher_must_fit_its_student() {
    let workspace = Workspace::new();
    let train = |flags: &str| workspace.run(&format!("train tiny.toml --out model {flags}"));
    train("--teacher tiny-bert").fails("tiny-bert: a teacher must be a model that tags");
    train("--teacher float --rename TERM=WORD").is_wrong_usage("the teacher has no label WORD, only TERM");
    workspace.recipe("plain.toml", "text_rules = 'plain'");
    workspace.run("train plain.toml --teacher float --out model").fails("they need the same text_rules");
}

#[test]
fn masked_tokens_adapt_an_encoder_that_then_serves_as_a_base() {
    let workspace = Workspace::new();
    let texts = rows(&workspace.read("definitions-train.jsonl"));
    workspace.write("field.txt", Vec::from_iter(texts.iter().map(|row| row["text"].as_str().unwrap())).join("\n\n"));
    let adapt = |base: &str, out: &str| {
        let ran = workspace
            .run(&format!("train --task mlm --base {base} --train field.txt --epochs 6 --lr 5e-3 --out {out}"));
        let record = workspace.json(&format!("{out}/training.json"));
        let scores = record["scores"].as_array().unwrap().iter().map(|scoring| scoring["score"].as_f64().unwrap());
        let [before, after] = [record["before"].as_f64().unwrap(), scores.fold(f64::MAX, f64::min)];
        assert_eq!(ran.succeeds(), format!("dev perplexity {after:.3}, from {before:.3} before training\n"));
        [before, after]
    };
    let [before, after] = adapt("tiny-bert", "adapted");
    assert!(after < before / 3.0, "{before}, then {after}");
    assert_eq!(adapt("adapted", "further")[0], after);

    workspace.run("tag --text word --model adapted").fails("definienda train --base");
    workspace.run("train tiny.toml --base adapted --out tagger").succeeds();
    assert!(workspace.f1("tagger") > 0.9);
}
