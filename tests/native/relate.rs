use definienda::Span;
use serde_json::json;

use crate::support::{Workspace, lines, load};

const PLAIN: &str = "The ideals of a ring form a chain.";
const TEXT: &str = "𝒜. The ideals of a ring form a chain.";

#[test]
fn relations_are_found_between_given_and_tagged_entities() {
    let workspace = Workspace::new();
    workspace.run("train tasks/recipe.toml --task relate --out relations").tells("related pairs");
    workspace.run("train tasks/recipe.toml --out entities").succeeds();
    workspace.run("quantize relations --bits 4 --out small").succeeds();
    for tagger in ["", "--tagger entities"] {
        let scores = workspace.run(&format!("eval tasks/dev.jsonl --model small --json {tagger}")).json();
        assert!(scores["f1"].as_f64().unwrap() > 0.9, "{scores}");
        workspace.write(
            "found.jsonl",
            workspace.run(&format!("relate tasks/dev.jsonl --model small --format jsonl {tagger}")).succeeds(),
        );
        assert_eq!(workspace.run("eval tasks/dev.jsonl --predictions found.jsonl --task relate --json").json(), scores);
    }
    assert!(
        workspace
            .pipe(PLAIN, "relate --model small --tagger entities")
            .succeeds()
            .starts_with("ideals\tPART-OF\tring\t")
    );
    assert!(
        workspace
            .pipe(PLAIN, "relate --model small --tagger entities --format brat")
            .succeeds()
            .ends_with("R1\tPART-OF Arg1:T1 Arg2:T2\n")
    );
    let source = format!("The ideals of <!-- {} --> a ring form a chain. `ring`", "words apart ".repeat(300));
    let span =
        |start: usize, word: &str, label: &str| json!({"start": start, "end": start + word.len(), "label": label});
    let [part, whole, code] = [source.find("ideals"), source.find("ring"), source.rfind("<!--")].map(Option::unwrap);
    let spans = [span(code, "<!--", "THING"), span(part, "ideals", "PART"), span(whole, "ring", "THING")];
    let row = json!({"text": source, "syntax": "markdown", "spans": spans}).to_string();
    assert!(
        workspace.pipe(&row, "relate --model small --from jsonl").succeeds().starts_with("ideals\tPART-OF\tring\t")
    );
    let ran = workspace.pipe(
        "{\"text\": \"a\", \"entities\": []}\n{\"text\": \"b\"}",
        "relate --model small --from jsonl --format jsonl",
    );
    ran.fails("line 2: there are no spans");
    assert_eq!(ran.out.lines().count(), 1);
    workspace
        .pipe(PLAIN, "relate --model small")
        .fails("there are no spans to relate; give them, or find them with --tagger");
    workspace
        .pipe("A ring is called compact if so.", "relate --model small --tagger tiny")
        .tells("the model relates no TERM");

    let model = load(workspace.path("small")).unwrap();
    let entities = [(22..26, "THING"), (10..16, "PART")].map(|(range, label)| Span::at(TEXT, range, label).unwrap());
    let [found] = &model.relate(TEXT, &entities).unwrap()[..] else { panic!() };
    assert_eq!((found.head, found.tail, &*found.label), (1, 0, "PART-OF"));
    assert!(Span::at(TEXT, 1..4, "PART").is_none());
    assert!(model.relate("A ring.", &entities).unwrap_err().to_string().contains("is no slice of the text"));
}

#[test]
fn a_pair_out_of_reach_is_counted_as_missed() {
    let workspace = Workspace::new();
    workspace.write("tasks/near.toml", workspace.read("tasks/recipe.toml") + "distance = 100");
    // The first two are within the distance, but only the first within the window.
    let row = |words: usize, tail: &str| {
        let text = format!("ideals {}ring", "a ".repeat(words));
        let spans = json!([{"start": 0, "end": 6, "label": "PART"}, {"start": text.len() - 4, "end": text.len(), "label": tail}]);
        json!({"text": text, "spans": spans, "relations": [{"head": 0, "tail": 1, "label": "PART-OF"}]})
    };
    workspace.write("far.jsonl", lines([row(2, "THING"), row(60, "THING"), row(101, "THING")]));
    workspace
        .run("train tasks/near.toml --task relate --train far.jsonl --max-steps 20 --out model")
        .tells("2 of 3 relations are not learnt");
    workspace.write("far.jsonl", workspace.read("far.jsonl") + &lines([row(2, "PART")]));
    let all = &workspace.run("eval far.jsonl --model model --min-score 0 --json").json()["scores"][0];
    assert_eq!([&all["gold"], &all["predicted"], &all["recall"]], [&json!(4), &json!(1), &json!(0.25)]);
}

#[test]
fn direction_and_bounds_count_and_entity_labels_count_apart() {
    let workspace = Workspace::new();
    let row = |end: usize, label: &str, [head, tail]: [usize; 2]| {
        let spans = json!([{"start": 0, "end": 1, "label": label}, {"start": 2, "end": end, "label": "X"}]);
        json!({"text": "a b c", "spans": spans, "relations": [{"head": head, "tail": tail, "label": "R"}]})
    };
    workspace.write("gold.jsonl", lines(vec![row(3, "X", [0, 1]); 4]));
    let predicted = lines([row(3, "X", [0, 1]), row(3, "Y", [0, 1]), row(3, "X", [1, 0]), row(5, "X", [0, 1])]);
    let scores = workspace.pipe(predicted, "eval gold.jsonl --predictions - --task relate --json").json();
    assert_eq!([&scores["f1"], &scores["scores"][2]["f1"]], [0.5, 0.25]);
    workspace.run("train tiny.toml --task relate --out none").fails("no passage has `relations`");
}
