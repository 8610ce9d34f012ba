//! A model of defined terms reads each paragraph as it would read it alone.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::TestRunner;

use crate::support::{DEFINITION, Workspace, load, rows, seeded};

#[test]
fn pasted_together_they_give_what_each_gives_alone() {
    let workspace = Workspace::new();
    let model = load(workspace.path("tiny")).unwrap();
    let mut texts = Vec::from_iter(
        rows(&workspace.read("definitions-dev.jsonl")).iter().map(|row| row["text"].as_str().unwrap().to_owned()),
    );
    // What one paragraph leaves open must not swallow the next.
    texts.extend(
        ["It costs $5", "<!-- a comment", "\\[ x", "an irre-", "\\begin{equation}"]
            .repeat(10)
            .into_iter()
            .map(String::from),
    );
    let breaks = vec!["\n\n", "\r\n\r\n", "\r\r", " \n \t\n\n  ", "\n\u{a0}\n", "\u{2029}"];
    let parts = prop::collection::vec((select(texts), select(breaks)), 0..8);
    let checked = TestRunner::new(seeded(60)).run(&parts, |parts| {
        let (mut whole, mut alone) = (String::new(), Vec::new());
        for (text, gap) in parts {
            alone.extend(
                model
                    .tag(&text)
                    .unwrap()
                    .iter()
                    .map(|span| (whole.len() + span.start, whole.len() + span.end, span.score)),
            );
            whole += &(text + gap);
        }
        prop_assert_eq!(
            Vec::from_iter(model.tag(&whole).unwrap().iter().map(|span| (span.start, span.end, span.score))),
            alone
        );
        Ok(())
    });
    checked.unwrap();
}

#[test]
fn a_single_line_end_parts_nothing_and_other_models_read_across_empty_lines() {
    let workspace = Workspace::new();
    let scores = |gap: &str| {
        let spans =
            load(workspace.path("tiny")).unwrap().tag(&DEFINITION.replace("called ", &format!("called{gap}"))).unwrap();
        Vec::from_iter(spans.iter().map(|span| span.score))
    };
    let whole = scores(" ");
    assert!(whole.len() == 1 && scores("\n") == whole && scores("\r\n") == whole && scores("\n\n") != whole);
    workspace.edit_json("tiny/manifest.json", |manifest| manifest["labels"][0] = "NAME".into());
    assert_eq!(scores("\n\n"), whole);
}
