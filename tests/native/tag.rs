use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use serde_json::json;

use crate::support::{DEFINITION, Ran, Workspace, lines, rows, run};

const TWO_TERMS: &str =
    "The Betti\nposet of a 𝒜 counts the points that form a chain. A map is called étale if its edges lie in 𝒜.";

#[test]
fn text_comes_from_a_flag_standard_input_or_files() {
    let workspace = Workspace::new();
    let line = "bipartite\tTERM\t1.00\t";
    assert_eq!(
        run(workspace.command("tag --model tiny").args(["--text", DEFINITION])).succeeds(),
        format!("{line}18-27\n")
    );
    assert_eq!(workspace.pipe(DEFINITION, "tag --model tiny").succeeds(), format!("{line}18-27\n"));

    workspace.write("a.txt", format!("\u{feff}{DEFINITION}"));
    workspace.write("b.csv", format!("sentence\n\n{DEFINITION}\n"));
    workspace.write("c.JSONL", lines([json!({"id": 7, "text": DEFINITION})]));
    assert_eq!(
        workspace.run("tag --model tiny a.txt b.csv c.JSONL").succeeds(),
        format!("{line}a.txt:18-27\n{line}b.csv, line 3:18-27\n{line}7:18-27\n")
    );
}

#[test]
fn from_overrides_the_extension() {
    let workspace = Workspace::new();
    let line = lines([json!({"text": DEFINITION})]);
    workspace.write("rows.txt", &line);
    workspace.write("prose.jsonl", DEFINITION);
    assert_eq!(workspace.run("tag --model tiny --format jsonl rows.txt").json()["text"], line);
    assert_eq!(workspace.run("tag --model tiny --format jsonl rows.txt --from jsonl").json()["text"], DEFINITION);
    assert_eq!(workspace.run("tag --model tiny --format jsonl prose.jsonl --from text").json()["text"], DEFINITION);
}

#[test]
fn jsonl_keeps_the_inputs_fields_and_replaces_its_spans() {
    let kept = r#""id":12345678901234567890123,"meta":{"z": 1.50, "a": [null]}"#;
    let input = format!(r#"{{{kept},"text":"😀 {DEFINITION}","spans":[{{"start":0,"end":1,"label":"OLD"}}]}}"#);
    let ran = Workspace::new().pipe(input, "tag --model tiny --from jsonl --format jsonl");
    assert!(ran.succeeds().contains(kept), "{}", ran.out);

    let mut spans = ran.json()["spans"].take();
    assert!((0.9..=1.0).contains(&spans[0]["score"].take().as_f64().unwrap()));
    assert_eq!(
        spans,
        json!([{"start": 20, "end": 29, "text": "bipartite", "label": "TERM", "score": null, "term": "bipartite"}])
    );
}

#[test]
fn jsonl_has_a_row_for_each_passage_in_order() {
    let workspace = Workspace::new();
    // Longer than what is read at a time.
    let input = workspace.read("definitions-train.jsonl").repeat(3) + "{\"id\": \"empty\", \"text\": \"\"}\n";
    let output = workspace.pipe(&input, "tag --model tiny --from jsonl --format jsonl").rows();
    assert!(output.iter().map(|row| &row["id"]).eq(rows(&input).iter().map(|row| &row["id"])));
    assert_eq!(output[..320], output[640..960]);
    assert_eq!(output[960]["spans"], json!([]));
}

#[test]
fn html_shows_text_as_text() {
    let workspace = Workspace::new();
    workspace.edit_json("tiny/manifest.json", |manifest| manifest["labels"] = json!(["\"><script>"]));
    let text = format!("{} <img src=x onerror=alert(1)> &amp;", DEFINITION.replace("bipartite", "bi<b>par</b>tite"));
    let ran = workspace.pipe(text, "tag --model tiny --format html --min-score 0.9");
    let (head, body) = ran.succeeds().split_once("<p>").unwrap();
    assert!(head.starts_with("<!doctype html>\n<meta charset=\"utf-8\">"));
    assert!(
        body.contains("<mark title=\"&quot;&gt;&lt;script&gt; 1.00\">bi&lt;b&gt;par&lt;/b&gt;tite</mark>"),
        "{body}"
    );
    assert!(body.ends_with(" sets. &lt;img src=x onerror=alert(1)&gt; &amp;amp;</p>\n"), "{body}");
}

#[test]
fn conll_has_a_line_for_each_word() {
    let ran = Workspace::new().pipe(TWO_TERMS, "tag --model tiny --format conll");
    assert!(ran.succeeds().starts_with("The\tO\nBetti\tB-TERM\nposet\tI-TERM\nof\tO\n"), "{}", ran.out);
    assert!(ran.out.ends_with("called\tO\nétale\tB-TERM\nif\tO\nits\tO\nedges\tO\nlie\tO\nin\tO\n𝒜.\tO\n\n"));
}

#[test]
fn brat_counts_code_points_and_splits_a_span_at_a_line_break() {
    let workspace = Workspace::new();
    let ran = workspace.pipe(TWO_TERMS, "tag --model tiny --format brat");
    assert_eq!(ran.succeeds(), "T1\tTERM 4 9;10 15\tBetti poset\nT2\tTERM 76 81\tétale\n");
    workspace
        .run("tag --model tiny --format brat definitions-dev.jsonl")
        .is_wrong_usage("line 2: a brat file describes one text");
}

#[test]
fn min_score_leaves_out_only_what_scores_less() {
    let workspace = Workspace::new();
    let scores = |flags: &str| -> Vec<f64> {
        let rows = workspace.run(&format!("tag --model tiny --format jsonl definitions-dev.jsonl {flags}")).rows();
        let spans = rows.iter().flat_map(|row| row["spans"].as_array().unwrap());
        spans.map(|span| span["score"].as_f64().unwrap()).collect()
    };
    let (all, sure) = (scores(""), scores("--min-score 0.999"));
    assert!(!sure.is_empty() && sure.len() < all.len());
    assert_eq!(sure, Vec::from_iter(all.into_iter().filter(|&score| score >= 0.999)));
}

#[test]
fn empty_input_is_no_error() {
    let workspace = Workspace::new();
    assert_eq!(workspace.pipe("", "tag --model tiny").succeeds(), "");
    assert_eq!(workspace.pipe("", "tag --model tiny --format jsonl").json(), json!({"text": "", "spans": []}));
    assert_eq!(workspace.pipe("", "tag --model tiny --from jsonl --format jsonl").succeeds(), "");
}

#[test]
fn wrong_usage_and_failure_have_their_own_status() {
    let workspace = Workspace::new();
    workspace.run("tag --model tiny --format pdf").is_wrong_usage("'pdf'");
    workspace.run("tag --model tiny --text a b.txt").is_wrong_usage("cannot be used with");
    workspace.run("tag --model tiny --min-score 90").is_wrong_usage("must be from 0 to 1");
    workspace.run("tag --model tiny absent.txt").fails("absent.txt: No such file");
    workspace.run("tag --model tiny scores").fails("scores: the folder has no document");
    workspace.pipe(b"fine\ncaf\xe9", "tag --model tiny").fails("standard input, line 2: the text is not UTF-8");
    workspace.pipe(" ".repeat((16 << 20) + 1), "tag --model tiny").fails("longer than the limit of 16 MiB");
}

#[test]
fn rows_before_a_bad_one_are_written_whole() {
    let ran = Workspace::new().pipe("{\"text\": \"a\"}\n{\"text\n", "tag --model tiny --from jsonl --format jsonl");
    ran.fails("standard input, line 2: not a JSON object");
    assert_eq!(ran.out, "{\"text\":\"a\",\"spans\":[]}\n");
}

#[test]
fn a_reader_that_has_gone_ends_the_command_quietly() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let ran = run(Workspace::new().command("tag --model tiny definitions-dev.jsonl").stdout(Stdio::from(writer)));
    assert_eq!((ran.status, ran.err.as_str()), (Some(0), ""));
}

#[test]
fn bad_rows_can_be_skipped_and_counted() {
    let workspace = Workspace::new();
    workspace.write("rows.jsonl", b"{\"text\": \"a\"}\n{\"text\n\xff\n{\"text\": \"b\"}\n");
    let ran = workspace.run("tag --model tiny --format jsonl --skip-bad-rows rows.jsonl");
    assert_eq!(ran.rows().len(), 2);
    for note in ["rows.jsonl, line 2: not a JSON", "line 3: the text is not UTF-8", "skipped rows: 2"] {
        ran.tells(note);
    }
    workspace.run("tag --model tiny --skip-bad-rows absent.jsonl").fails("absent.jsonl: No such file");
}

#[test]
fn a_named_column_is_the_text_and_no_other_is_lost() {
    let workspace = Workspace::new();
    workspace.write("a.csv", format!("body,word,label,text\n{DEFINITION},so,O,mine"));
    workspace
        .write("a.jsonl", json!({"body": DEFINITION, "tokens": ["so"], "ner_tags": ["O"], "text": "mine"}).to_string());
    for file in ["a.csv", "a.jsonl"] {
        let row = workspace.run(&format!("tag --model tiny --format jsonl --text-column body {file}")).json();
        assert_eq!([&row["spans"][0]["text"], &row["original_text"]], ["bipartite", "mine"]);
    }
}

#[test]
fn a_bad_item_of_an_array_can_be_skipped() {
    let items = json!([{"text": "a"}, {"txet": "b"}, {"text": "c"}]).to_string();
    let ran = Workspace::new().pipe(items, "tag --model tiny --from jsonl --format jsonl --skip-bad-rows");
    ran.tells("skipped rows: 1");
    assert_eq!(ran.rows().len(), 2);
}

#[test]
fn a_pipe_gets_no_colour_and_no_bar() {
    let workspace = Workspace::new();
    for command in ["train tiny.toml --max-steps 9 --out new", "tag --model tiny graphs.tex", "help", "tag --bad"] {
        let Ran { out, err, .. } = workspace.run(command);
        assert!(!(out + &err).contains(['\x1b', '\r', '█']), "{command}");
    }
}

#[test]
fn each_row_from_a_pipe_is_answered_before_the_next_comes() {
    let workspace = Workspace::new();
    let mut command = workspace.command("tag --model tiny --from jsonl --format jsonl");
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let (mut input, mut output) = (child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()).lines());
    for id in 0..3 {
        writeln!(input, "{}", json!({"id": id, "text": DEFINITION})).unwrap();
        assert_eq!(rows(&output.next().unwrap().unwrap())[0]["id"], id);
    }
    drop(input);
    assert!(child.wait().unwrap().success());
}

#[test]
fn every_command_has_an_example_and_is_completed() {
    let workspace = Workspace::empty();
    let (help, script) = (workspace.run("help"), workspace.run("completions bash"));
    let listed =
        help.succeeds().lines().skip_while(|line| *line != "Commands:").skip(1).take_while(|line| !line.is_empty());
    let names = Vec::from_iter(
        listed.filter(|line| !line.starts_with("   ")).filter_map(|line| line.split_whitespace().next()),
    );
    assert!(names.len() > 10);
    for name in names.into_iter().filter(|name| *name != "help") {
        assert!(
            workspace
                .run(&format!("help {name}"))
                .succeeds()
                .split_once("Example")
                .unwrap()
                .1
                .contains(&format!("definienda {name}"))
        );
        assert!(script.succeeds().contains(&format!("definienda,{name})")));
    }
}
