//! Which pages are read with their emphasis, by a tiny model that reads it.

use std::process::Command;

use crate::support::{D, Site, assert_has, page};

/// The model takes "graph" for the term, unless it is told of this emphasis.
const TWINS: &str = "<p>𝒜 graph and a <em>group</em>.";

const STYLED: &[&str] = &["--model", "styled"];

fn train(site: &Site) {
    site.write("../twins.jsonl", include_str!("twins.jsonl").repeat(80));
    let mut command = Command::new(env!("CARGO_BIN_EXE_definienda"));
    command.args(["train", "tests/fixtures/tiny.toml", "--epochs", "6", "--device", "cpu"]);
    command.arg("--train").arg(site.path("../twins.jsonl")).args(["--train", "tests/fixtures/definitions-train.jsonl"]);
    let output = command.arg("--out").arg(site.path("../styled")).output().unwrap();
    assert!(output.status.success(), "{output:?}");
}

#[test]
fn a_page_that_shows_too_little_follows_the_site_and_the_cache_follows_both() {
    let site = Site::new(&[("a.html", page(TWINS))]);
    train(&site);
    let chapter = |definition: &str| page(&format!("<p>{definition}").repeat(12));
    let (emphasizing, plain) = (chapter(&D.replace("bipartite", "<em>bipartite</em>")), chapter(D));

    site.write("b.html", &emphasizing);
    assert_has(&site.mark(STYLED).out, "13 passages, 13 of them new");
    assert_eq!(site.terms(), ["bipartite", "group"]);
    assert_has(&site.mark(STYLED).out, "13 passages, 0 of them new");
    assert_eq!(site.terms(), ["bipartite", "group"]);

    site.write("b.html", &plain);
    site.mark(STYLED);
    assert_eq!(site.terms(), ["bipartite", "graph"]);

    // A page that shows enough goes its own way.
    site.write("c.html", &plain);
    site.write("d.html", &plain);
    site.write("e.html", &plain);
    site.write("a.html", emphasizing.replace("<body>", &format!("<body>{TWINS}")));
    site.mark(STYLED);
    assert_eq!(site.terms(), ["bipartite", "group"]);

    site.write("a.html", page(&"<p>𝒜 <em>graph</em> and a group.".repeat(12)));
    site.mark(STYLED);
    assert_eq!(site.terms(), ["bipartite", "graph"]);
}

#[test]
fn once_the_habit_is_known_a_page_is_read_once_unless_it_breaks_it() {
    let site = Site::new(&[("a.html", page(TWINS))]);
    train(&site);
    let definition = D.replace("bipartite", "<em>bipartite</em>");
    let emphasizing = page(&String::from_iter((0..8).map(|number| format!("<p>{definition} See case {number}."))));
    ["a.html", "b.html"].into_iter().for_each(|name| site.write(name, &emphasizing));
    site.write("c.html", page(TWINS));
    site.mark(STYLED);
    assert_eq!(site.terms(), ["bipartite", "group"]);
    // The cache has a row for each reading: two for each of the eight passages, and one for the last page.
    let cache = site.files("../cache").into_values().next().unwrap();
    assert_eq!(cache.iter().filter(|&&byte| byte == b'\n').count(), 17);

    site.write("c.html", page(&(format!("<p>{D}").repeat(24) + TWINS)));
    site.mark(STYLED);
    assert_eq!(site.terms(), ["bipartite", "graph"]);
}
