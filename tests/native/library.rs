//! The Rust API.

use std::sync::LazyLock;

use definienda::{Device, ErrorKind, Model, Options};
use proptest::{prop_assert, proptest};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::support::{DEFINITION, Workspace, assert_batching_changes_nothing, assert_found_amid, found, load, seeded};

const FILLER: &str = "The proof is left to the reader.";

/// Knows two terms in any context, unlike the tiny model, so that only offsets and windows can fail.
/// Being in a static that tests share, it is `Send` and `Sync`.
static SPOTTERS: LazyLock<[Model; 3]> = LazyLock::new(|| {
    let prose = format!("{DEFINITION} {FILLER} 😀");
    let words = Vec::from_iter(prose.split(' ').chain(["Betti poset"]));
    let mut generator = ChaCha8Rng::seed_from_u64(1);
    let passages = (0..400).map(|_| {
        let words = Vec::from_iter((0..generator.random_range(5..50)).map(|_| *words.choose(&mut generator).unwrap()));
        let labels = words.iter().map(|&word| match word {
            "bipartite" => "B-TERM ",
            "Betti poset" => "B-TERM I-TERM ",
            _ => "O ",
        });
        format!("{},{}\n", words.join(" "), labels.collect::<String>())
    });
    let workspace = Workspace::new();
    workspace.write("jumble.csv", "sentence,word_labels\n".to_owned() + &passages.collect::<String>());
    workspace.run("train tiny.toml --train jumble.csv --dev jumble.csv --epochs 3 --out spotter").succeeds();
    [48, 64, 24].map(|window| {
        workspace.edit_json("spotter/manifest.json", |manifest| manifest["window"] = window.into());
        load(workspace.path("spotter")).unwrap()
    })
});

/// With the window that it was trained with.
static SPOTTER: LazyLock<&Model> = LazyLock::new(|| &SPOTTERS[0]);

#[test]
fn offsets_are_bytes() {
    let spans = SPOTTER.tag(&format!("😀 {DEFINITION}")).unwrap();
    assert_eq!(Vec::from_iter(spans.iter().map(|span| (span.start, span.end, &*span.label))), [(23, 32, "TERM")]);
    assert_eq!(SPOTTER.labels(), ["TERM"]);
}

#[test]
fn a_definition_is_found_once_at_every_place_in_a_window() {
    assert_found_amid(&SPOTTER, FILLER, (0..100).chain([5000]));
}

#[test]
fn a_term_across_a_windows_edge_stays_whole() {
    for count in 0..100 {
        let text = format!("{}Betti poset{}", "the ".repeat(count), " the".repeat(60));
        assert_eq!(found(&SPOTTER, &text), [(4 * count, "Betti poset")]);
    }
}

#[test]
fn a_passage_gives_the_same_alone_and_in_a_batch() {
    assert_batching_changes_nothing(&load(Workspace::new().path("tiny")).unwrap());
}

#[test]
fn offsets_are_right_after_an_enormous_word() {
    let text = format!("{}. {DEFINITION}", "é".repeat(100_000));
    assert_eq!(found(&SPOTTER, &text).last(), Some(&(200_020, "bipartite")));
}

#[test]
fn errors_have_a_kind() {
    let workspace = Workspace::new();
    let kind = |device, min_score| {
        let mut options = Options::default();
        (options.device, options.min_score) = (device, min_score);
        Model::load(workspace.path("tiny"), options).unwrap_err().kind()
    };
    assert_eq!(kind(Device::Cuda(99), None), ErrorKind::Device);
    assert_eq!(kind(Device::Cpu, Some(f32::NAN)), ErrorKind::Usage);
    assert_eq!(load(workspace.path("absent")).unwrap_err().kind(), ErrorKind::Model);
    assert_eq!(SPOTTER.tag(&" ".repeat(17 << 20)).unwrap_err().kind(), ErrorKind::Input);
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn the_size_of_the_window_moves_no_offset(text in "((the|proof|is|left|graph|😀|bipartite|Betti poset) ){0,120}") {
        let [usual, wide, narrow] = SPOTTERS.each_ref().map(|model| found(model, &text));
        prop_assert!(usual.len() == text.matches("bipartite").count() + text.matches("Betti").count());
        prop_assert!(usual == wide && usual == narrow);
    }

    #[test]
    fn spans_are_sorted_apart_and_on_word_boundaries(
        text in r"((planar|Betti|poset|étale|bipartite|ring|is|called|[-$*{}.]|\\emph\{|\PC)[ \n]?){0,150}",
    ) {
        let spans = SPOTTER.tag(&text).unwrap();
        prop_assert!(spans.windows(2).all(|pair| pair[0].end <= pair[1].start));
        let is_letter = |letter: char| letter.is_ascii_alphabetic();
        for span in spans {
            prop_assert!(!span.text.is_empty() && span.text == text[span.start..span.end]);
            prop_assert!(span.score > 0.0 && span.score <= 1.0);
            for (before, after) in [span.start, span.end].map(|edge| text.split_at(edge)) {
                prop_assert!(!(before.ends_with(is_letter) && after.starts_with(is_letter)));
            }
        }
    }
}
