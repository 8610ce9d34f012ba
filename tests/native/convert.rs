//! `convert`: what each format keeps, what it is said to lose, and which files are written.

use proptest::prelude::*;
use serde_json::{Value, json};

use crate::support::{DEFINITION, Workspace, lines, marks, rows, seeded};

fn workspace_with(passages: impl IntoIterator<Item = Value>) -> Workspace {
    let workspace = Workspace::empty();
    workspace.write("in.jsonl", lines(passages));
    workspace
}

fn rich() -> Value {
    let span = |start, end, text, label| json!({"start": start, "end": end, "text": text, "label": label});
    json!({
        "id": "a", "labels": ["algebra"], "keyphrases": [{"text": "poset", "score": 0.5}],
        "text": "The Betti poset is anti-ﬁnite.",
        "spans": [span(10, 15, "poset", "KIND"), span(4, 15, "Betti poset", "MATH TERM"), span(24, 29, "ﬁnite", "KIND")],
        "relations": [{"head": 1, "tail": 0, "label": "IS", "score": 0.5}],
    })
}

#[test]
fn json_lines_hold_everything() {
    let ran = workspace_with([rich()]).run("convert in.jsonl -");
    assert_eq!(ran.json(), rich());
    assert_eq!(ran.err, "passages: 1\nspans: 3 (KIND 2, MATH TERM 1)\nrelations: 1 (IS 1)\n");
}

#[test]
fn the_other_fields_of_spans_and_relations_stay_with_them_or_are_counted() {
    let mut row = rich();
    row["spans"][1]["wikidata"] = json!({"id": "Q1"});
    row["spans"][2]["by"] = json!("Ada");
    row["relations"] =
        json!([{"head": 0, "tail": 2, "label": "HAS", "by": "Bo"}, {"head": 1, "tail": 0, "label": "IS"}]);
    let workspace = workspace_with([row.clone()]);
    assert_eq!(workspace.run("convert in.jsonl -").json(), row);

    let fewer = workspace.run("convert in.jsonl - --drop KIND").json();
    assert_eq!(fewer["spans"], json!([row["spans"][1]]));
    assert_eq!(workspace.run("convert in.jsonl - --drop HAS").json()["relations"], json!([row["relations"][1]]));
    for target in ["huggingface", "csv", "tsv", "conll", "brat", "html", "text"] {
        workspace
            .run(&format!("convert in.jsonl - --to {target}"))
            .tells("fields of spans and relations, left out: 3;");
    }
}

#[test]
fn other_tools_fields_of_spans_and_relations_stay_too() {
    let entity = |id, start, end| json!({"id": id, "start_offset": start, "end_offset": end, "label": "TERM"});
    let mut entities = [entity(1, 40, 50), entity(2, 0, 4), entity(3, 9, 14)];
    (entities[2]["user"], entities[2]["score"]) = (json!(7), json!(0.5));
    let relations = json!([{"id": 1, "from_id": 2, "to_id": 3, "type": "HAS", "by": "Bo"}]);
    let region = json!({"start": 0, "end": 4, "labels": ["TERM"]});
    let result = json!([{"type": "labels", "value": region, "meta": {"text": ["Unsure"]}}]);

    let workspace = workspace_with([json!({"text": "Ring has units", "entities": entities, "relations": relations})]);
    let row = workspace.run("convert in.jsonl -").json();
    assert_eq!(row["spans"][0], json!({"start": 0, "end": 4, "text": "Ring", "label": "TERM"}));
    assert_eq!([&row["spans"][1]["user"], &row["spans"][1]["score"]], [&json!(7), &json!(0.5)]);
    assert_eq!(row["relations"], json!([{"head": 0, "tail": 1, "label": "HAS", "by": "Bo"}]));
    workspace.run("convert in.jsonl - --to conll").tells("fields of spans and relations, left out: 2;");

    let workspace = workspace_with([json!({"data": {"text": "Ring"}, "annotations": [{"result": result}]})]);
    assert_eq!(workspace.run("convert in.jsonl -").json()["spans"][0]["meta"]["text"][0], "Unsure");
}

#[test]
fn a_models_spans_do_not_take_over_the_fields_of_the_inputs() {
    let row = json!({"text": DEFINITION, "spans": [{"start": 0, "end": 1, "label": "TERM", "by": "Ada"}]});
    let tagged = Workspace::new().pipe(lines([row]), "tag --model tiny --from jsonl --format jsonl").json();
    assert_eq!(marks(&tagged), ["TERM bipartite"]);
    assert_eq!(tagged["spans"][0].get("by"), None);
}

#[test]
fn emphasis_stays_on_its_words_or_is_counted() {
    let workspace =
        workspace_with([json!({"title": "Rings", "text": "So.¶¶Étale maps", "emphasis": [[5, 10]], "spans": []})]);
    for flags in ["", "--to huggingface", "--sentence-separator ¶¶", "--text-column text --text-column title"] {
        let ran = workspace.run(&format!("convert in.jsonl - {flags}"));
        let (row, stressed) = (ran.json(), |text: &str| String::from_iter(text.chars().skip(5).take(5)));
        assert_eq!((&row["emphasis"], &*stressed(row["text"].as_str().unwrap())), (&json!([[5, 10]]), "Étale"));
        // It is read back as emphasis, and not just as a field.
        workspace.pipe(ran.succeeds(), "convert - - --to text").tells("passages whose emphasis is left out: 1;");
    }
    for target in ["csv", "tsv", "conll", "brat", "html"] {
        let ran = workspace.run(&format!("convert in.jsonl - --to {target}"));
        ran.tells("passages whose emphasis is left out: 1;");
        assert!(!ran.out.contains("emphasis"));
    }

    let ran = workspace.run("convert in.jsonl - --text-column title --text-column text");
    ran.tells("rows whose `emphasis` is of another text than the one that is read, left out: 1;");
    assert_eq!((ran.json().get("emphasis"), &ran.json()["original_emphasis"]), (None, &json!([[5, 10]])));

    let other = json!({"emphasis": "algebra", "text": "Rings"});
    assert_eq!(workspace.pipe(lines([other.clone()]), "convert - -").json(), other);
}

#[test]
fn what_a_format_has_no_room_for_is_counted() {
    let workspace = workspace_with([rich()]);
    let (overlap, relation, label) = ("can't hold: 1", "relations, left out: 1", "became _: 1");
    for (output, kept, losses) in [
        (
            "a.conll",
            &["MATH_TERM Betti poset", "KIND ﬁnite"][..],
            &[overlap, relation, label, "ids, left out: 3", "spacing changes: 1"][..],
        ),
        ("a.csv", &["MATH_TERM Betti poset", "KIND anti-ﬁnite"], &[overlap, relation, label, "between spaces: 1"]),
        (
            "a.ann",
            &["KIND poset", "MATH_TERM Betti poset", "KIND ﬁnite", "IS Betti poset > poset"],
            &[label, "ids, left out: 2", "scores, left out: 1"],
        ),
    ] {
        let ran = workspace.run(&format!("convert in.jsonl {output}"));
        losses.iter().for_each(|loss| ran.tells(&format!("{loss}; the first: in.jsonl, line 1")));
        assert_eq!(ran.err.matches("warning").count(), losses.len(), "{}", ran.err);
        assert_eq!(marks(&workspace.run(&format!("convert {output} -")).json()), kept);
    }
    workspace.run("convert in.jsonl plain.txt").tells("spans, left out: 3");
    assert_eq!(workspace.read("plain.txt"), "The Betti poset is anti-ﬁnite.\n\n");
}

#[test]
fn a_spreadsheet_runs_no_cell() {
    let passages = ["=1+1", "-x", "'@a", "'tis"].map(|text| json!({"=name": text, "text": text}));
    let workspace = workspace_with(passages.clone());
    workspace.run("convert in.jsonl a.csv").succeeds();
    let cells = workspace.read("a.csv").replace('"', "");
    assert_eq!(cells, "sentence,'=name\n'=1+1,'=1+1\n'-x,'-x\n''@a,''@a\n'tis,'tis\n");
    assert_eq!(workspace.run("convert a.csv -").rows(), passages);
}

#[test]
fn no_input_is_overwritten_and_a_failure_writes_nothing() {
    let workspace = workspace_with([rich(), rich()]);
    workspace.write("docs/a.txt", "A ring.");
    workspace.write("docs/a.ann", "T1\tTERM 2 6\tring\n");
    workspace.write("one.jsonl", lines([rich()]));
    workspace.write("bad.jsonl", lines([rich(), json!({})]));
    workspace.write("notes.txt", "Mine.");
    let before = workspace.files("");
    for arguments in ["in.jsonl docs/../in.jsonl", "docs docs/a.txt", "docs/a.ann docs/a.txt", "docs/a.txt docs/a.ann"]
    {
        workspace.run(&format!("convert {arguments}")).is_wrong_usage("this is read as input");
    }
    workspace.run("convert one.jsonl notes.ann").is_wrong_usage("notes.txt: this holds another text");
    workspace.run("convert in.jsonl docs --to brat").is_wrong_usage("docs: the folder is not empty");
    workspace.run("convert in.jsonl two.ann").is_wrong_usage("a brat file describes one text, and there are 2");
    workspace.run("convert in.jsonl out").is_wrong_usage("out: the name tells no format; give --to");
    workspace.run("convert bad.jsonl one.jsonl").fails("bad.jsonl, line 2: there is no `text` field");
    workspace.run("convert in.jsonl absent/a.csv").fails("absent/a.csv: No such file");
    assert_eq!(workspace.files(""), before);
}

#[test]
fn brat_files_are_named_by_ids_and_stay_in_their_folder() {
    let names = |ids: [&str; 2]| {
        let workspace = workspace_with(ids.map(|id| json!({"id": id, "text": "a"})));
        workspace.run("convert in.jsonl out/ --to brat").succeeds();
        Vec::from_iter(workspace.files("").into_keys().map(|path| path.display().to_string()))
    };
    assert_eq!(names(["a/b", "v1.2"]), ["in.jsonl", "out/a_b.txt", "out/v1.2.txt"]);
    assert_eq!(names(["a", "A"]), ["in.jsonl", "out/1.txt", "out/2.txt"]);
    for unportable in [["b", "con"], ["b", "Aux.1"], ["b", "LPT2"], ["ας", "ασ"], ["\u{ac00}", "\u{1100}\u{1161}"]]
    {
        assert_eq!(names(unportable), ["in.jsonl", "out/1.txt", "out/2.txt"], "{unportable:?}");
    }
    assert_eq!(names(["cone", "com10"]), ["in.jsonl", "out/com10.txt", "out/cone.txt"]);
    assert_eq!(names(["../a", "b"]), ["in.jsonl", "out/1.txt", "out/2.txt"]);
}

/// Passages made of phrases, of which some are spans. `word` and `gap` are patterns.
fn corpora(word: &'static str, gap: &'static str) -> impl Strategy<Value = Vec<Value>> {
    let label = prop::option::of(prop::sample::select(vec!["TERM", "B-x", "ß_1"]));
    let phrase = (prop::collection::vec((word, gap), 1..3), label);
    let passage = prop::collection::vec(phrase, 1..6).prop_map(|phrases| {
        let (mut text, mut spans) = (String::new(), Vec::new());
        for (words, label) in phrases {
            let phrase = String::from_iter(words.into_iter().map(|(word, gap): (String, String)| word + &gap));
            let (start, slice) = (text.chars().count(), phrase.trim_end());
            let end = start + slice.chars().count();
            spans.extend(label.map(|label| json!({"start": start, "end": end, "text": slice, "label": label})));
            text += &phrase;
        }
        json!({"text": text.trim_end(), "spans": spans})
    });
    prop::collection::vec(passage, 1..12)
}

fn assert_round_trip(passages: &[Value], format: &str) {
    let workspace = workspace_with(passages.to_vec());
    let there = workspace.run(&format!("convert in.jsonl there --to {format}"));
    assert!(there.succeeds().is_empty() && !there.err.contains("warning"), "{}", there.err);
    workspace.run(&format!("convert there back.jsonl --from {format}")).succeeds();
    let mut back = rows(&workspace.read("back.jsonl"));
    back.iter_mut().for_each(|row| row.as_object_mut().unwrap().retain(|name, _| name != "id" && name != "tokens"));
    assert_eq!(back, passages, "{format}");
}

proptest! {
    #![proptest_config(seeded(32))]

    #[test]
    fn any_text_comes_back_with_its_spans(mut passages in corpora("[a𝒜é#=\"';,(\\\\-]{1,4}", "[ \t\r\n\u{a0}\u{2028}]{0,2}")) {
        assert_round_trip(&passages, "jsonl");
        assert_round_trip(&passages, "huggingface");
        for passage in &mut passages {
            let tails = 1..passage["spans"].as_array().unwrap().len();
            passage["relations"] = tails.map(|tail| json!({"head": tail, "tail": tail / 2, "label": "OF"})).collect();
        }
        assert_round_trip(&passages, "jsonl");
        assert_round_trip(&passages, "brat");
    }

    #[test]
    fn whole_words_come_back_from_a_table(passages in corpora("[a𝒜='@-]([,;\"|]{0,2}é)?", "[ \t\r\n\u{a0}]{1,2}")) {
        assert_round_trip(&passages, "csv");
        assert_round_trip(&passages, "tsv");
    }

    #[test]
    fn spaced_words_come_back_from_conll(passages in corpora("[aO1𝒜#=\",.-]{1,3}", " ")) {
        assert_round_trip(&passages, "conll");
    }
}
