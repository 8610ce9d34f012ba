use crate::support::Workspace;

#[test]
fn fewer_bits_make_a_smaller_model_that_is_as_good() {
    let workspace = Workspace::new();
    workspace.run("quantize float --bits 8 --out eight").tells("eight holds the 8-bit model");
    let [float, eight, four] = [("float", 32), ("eight", 8), ("tiny", 4)].map(|(model, bits)| {
        assert_eq!(workspace.run(&format!("info --json --model {model}")).json()["bits"], bits);
        assert!(workspace.f1("float") - workspace.f1(model) <= 0.01);
        workspace.json(&format!("{model}/manifest.json"))["files"][1]["bytes"].as_f64().unwrap()
    });
    // In a model so small, biases and headers weigh much.
    assert!(eight < 0.4 * float && four < 0.85 * eight, "{float} {eight} {four}");
}

#[test]
fn the_same_model_quantizes_to_the_same_bytes() {
    let workspace = Workspace::new();
    workspace.run("quantize float --bits 4 --out again").succeeds();
    assert!(workspace.files("again") == workspace.files("tiny"));
}

#[test]
fn the_check_prints_the_loss() {
    let workspace = Workspace::new();
    let ran = workspace.run("quantize float --bits 4 --out checked --check definitions-dev.jsonl");
    let figures = Vec::from_iter(ran.succeeds().split([' ', ',']).filter_map(|word| word.parse::<f64>().ok()));
    let (before, after) = (workspace.f1("float"), workspace.f1("checked"));
    assert_eq!(figures.len(), 4);
    for (printed, expected) in figures.into_iter().zip([before, after, before - after, 0.01]) {
        assert!((printed - expected).abs() < 0.0011, "{}", ran.out);
    }
}

#[test]
fn a_model_that_quantizing_ruins_fails_the_check() {
    let workspace = Workspace::new();
    // Layer norm takes away a constant that is added to every embedding, but rounding doesn't.
    crate::hugging_face::export(&workspace, "fragile", |name, values| {
        if name.contains("word_embeddings") {
            values.iter_mut().for_each(|value| *value += 20.0);
        }
    });
    let quantize = "quantize fragile --bits 4 --out ruined --check definitions-dev.jsonl";
    let ran = workspace.run(quantize);
    ran.fails("quantizing costs more than is allowed");
    assert!(ran.out.starts_with("F1 0.") && ran.out.ends_with("where 0.01 is allowed\n"), "{}", ran.out);
    assert!(!workspace.path("ruined").exists());

    workspace.run(&format!("{quantize} --max-loss nan")).is_wrong_usage("--max-loss must be a number");
    workspace.run(&format!("{quantize} --max-loss 1")).succeeds();
    assert!(workspace.f1("ruined") < workspace.f1("fragile") - 0.3);
}

#[test]
fn a_check_that_could_not_fail_is_refused() {
    let workspace = Workspace::new();
    workspace.write("other.jsonl", workspace.read("definitions-dev.jsonl").replace("TERM", "OTHER"));
    workspace
        .run("quantize float --bits 4 --out model --check other.jsonl")
        .fails("other.jsonl: the model scores 0 here");
    workspace.run("quantize float --bits 4 --out model --check other.jsonl --rename OTHER=TERM").succeeds();
}

#[test]
fn a_model_is_replaced_only_on_request() {
    let workspace = Workspace::new();
    workspace.run("quantize float --bits 2 --out model").is_wrong_usage("--bits");
    workspace.run("quantize float --bits 8 --out model").succeeds();
    workspace.run("quantize float --bits 4 --out model").fails("model: it holds a model already");
    workspace.run("quantize float --bits 4 --out model --overwrite").succeeds();
    assert!(workspace.files("model") == workspace.files("tiny"));
}

/// The mean distance between the scores of two models, over the spans that both find in the dev set.
fn distance(workspace: &Workspace, models: [&str; 2]) -> f64 {
    let [ours, theirs] =
        models.map(|model| workspace.run(&format!("tag definitions-dev.jsonl --format jsonl --model {model}")).rows());
    let odds = |span: &serde_json::Value| span["score"].as_f64().map(|score| (score / (1.0001 - score)).ln()).unwrap();
    let spans = ours
        .iter()
        .zip(&theirs)
        .flat_map(|(our, their)| our["spans"].as_array().unwrap().iter().zip(their["spans"].as_array().unwrap()));
    let gaps = Vec::from_iter(spans.filter(|(a, b)| a["text"] == b["text"]).map(|(a, b)| (odds(a) - odds(b)).abs()));
    gaps.iter().sum::<f64>() / gaps.len() as f64
}

#[test]
fn fitting_to_text_keeps_scores_closer() {
    let workspace = Workspace::new();
    workspace.run("quantize float --bits 4 --fit definitions-train.jsonl --out fitted").succeeds();
    let [fitted, nearest] = ["fitted", "tiny"].map(|model| distance(&workspace, ["float", model]));
    assert!(fitted < nearest, "{fitted} {nearest}");

    workspace.write("blank.txt", "\n \n");
    workspace.run("quantize float --bits 4 --fit blank.txt --out model").fails("blank.txt: there is no text");
}

#[test]
fn pieces_that_no_text_can_have_are_dropped() {
    let workspace = Workspace::new();
    crate::hugging_face::export(&workspace, "plain", |_, _| {});
    workspace.run("quantize plain --bits 8 --out whole").succeeds();
    // A rare piece gets capitals and another becomes a spare one, so all those after them move up.
    let vocabulary = workspace.read("plain/vocab.txt");
    assert!(vocabulary.contains("\nq\n") && vocabulary.contains("\nj\n"));
    workspace.write("plain/vocab.txt", vocabulary.replace("\nq\n", "\nQ\n").replace("\nj\n", "\n[unused1]\n"));
    workspace.run("quantize plain --bits 8 --out pruned").succeeds();

    let [whole, pruned] = ["whole", "pruned"].map(|model| {
        let rows = workspace.json(&format!("{model}/manifest.json"))["encoder"]["vocab_size"].as_u64().unwrap();
        (rows, workspace.pipe(crate::support::DEFINITION, &format!("tag --format jsonl --model {model}")).json())
    });
    assert_eq!(crate::support::terms(&pruned.1), ["bipartite"]);
    assert_eq!((whole.0 - 2, whole.1), pruned);
}

#[test]
fn what_was_learnt_on_top_of_4_bits_is_not_rounded_away() {
    let workspace = Workspace::new();
    workspace.run("train tiny.toml --base tiny --max-steps 10 --lr 3e-4 --out on").succeeds();
    workspace.run("quantize on --bits 4 --out fitted").succeeds();
    workspace.edit_json("on/manifest.json", |manifest| manifest["from_4_bits"] = false.into());
    workspace.run("quantize on --bits 4 --out rounded").succeeds();
    let [fitted, nearest] = ["fitted", "rounded"].map(|model| distance(&workspace, ["on", model]));
    assert!(fitted < nearest, "{fitted} {nearest}");
}
