//! PDFs: one that pdfTeX made, and faulty ones that are written here.

use std::io::Write;

use flate2::Compression;
use flate2::write::ZlibEncoder;
use serde_json::{Value, json};

use crate::support::{DEFINITION, Workspace, terms};

const PAPER: &[u8] = include_bytes!("../fixtures/paper.pdf");

/// Objects count from 1, and the first is the catalogue.
fn file(objects: &[Vec<u8>], trailer: &str) -> Vec<u8> {
    let (mut bytes, count) = (b"%PDF-1.5\n".to_vec(), objects.len() + 1);
    let mut table = format!("xref\n0 {count}\n0000000000 65535 f \n");
    for (number, object) in (1..).zip(objects) {
        table += &format!("{:010} 00000 n \n", bytes.len());
        bytes.extend([format!("{number} 0 obj\n").as_bytes(), object, b"\nendobj\n"].concat());
    }
    let end = format!("{table}trailer<</Size {count}/Root 1 0 R{trailer}>>\nstartxref\n{}\n%%EOF\n", bytes.len());
    [bytes, end.into_bytes()].concat()
}

fn stream(fields: &str, data: &[u8]) -> Vec<u8> {
    [format!("<<{fields}/Length {}>>stream\n", data.len()).as_bytes(), data, b"\nendstream"].concat()
}

/// Each page is its fields. `content` is object 3, and is also the form `/X`.
fn objects(pages: &[&str], content: Vec<u8>) -> Vec<Vec<u8>> {
    let kids = String::from_iter(pages.iter().map(|fields| format!("<</Type/Page{fields}>>")));
    let resources = "<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Times-Roman>>>>/XObject<</X 3 0 R>>>>";
    let tree = format!("<</Type/Pages/Count {}/Kids[{kids}]/MediaBox[0 0 600 800]/Resources{resources}>>", pages.len());
    vec![b"<</Type/Catalog/Pages 2 0 R>>".to_vec(), tree.into_bytes(), content]
}

const PAGE: &str = "/Contents 3 0 R";

fn definition(matrix: &str) -> Vec<u8> {
    stream("", format!("BT /F 10 Tf {matrix} Tm ({DEFINITION}) Tj ET").as_bytes())
}

fn deflate(chunk: &[u8], times: usize) -> Vec<u8> {
    let mut encoder = ZlibEncoder::new(Vec::new(), Compression::fast());
    (0..times).for_each(|_| encoder.write_all(chunk).unwrap());
    encoder.finish().unwrap()
}

#[test]
fn a_paper_is_its_prose_and_each_term_has_its_page() {
    let workspace = Workspace::new();
    workspace.write("paper.pdf", PAPER);
    let row = workspace.run("tag paper.pdf --format jsonl").json();
    let text = row["text"].as_str().unwrap();
    for whole in [
        "Short Cycles in Sparse Networks\n\n1 Introduction\n\nNetworks of roads",
        "as jobs are with machines.\n\nDefinition 1.1. The girth",
        "which visits the vertices in the order of their distance from a root, and which therefore meets the shortest \
        cycle through that root before any longer one, however the edges happen to be listed in the file.",
        "so their number is $$c=nd/2-n+1,$$ where $c$ is the count of independent cycles. Rooted at a well-chosen",
        "For the roads, the girth is three",
    ] {
        assert!(text.contains(whole), "{whole} is not in {text}");
    }
    let spans = row["spans"].as_array().unwrap().iter().map(|span| json!([span["text"], span["page"]]));
    let expected = json!([["bipartite", 1], ["girth", 1], ["spanning tree", 1], ["$k$-regular", 2], ["cage", 2]]);
    assert_eq!(Value::from_iter(spans), expected);
    assert!(workspace.run("tag paper.pdf").succeeds().ends_with("\tpage 2\n"));
    assert_eq!(workspace.pipe(PAPER, "tag --format jsonl").json()["spans"], row["spans"]);

    let glossary = workspace.run("glossary paper.pdf --format jsonl").json()["glossary"].take();
    let entry = |term: &str| glossary.as_array().unwrap().iter().find(|entry| entry["term"] == term).unwrap();
    assert_eq!((&entry("girth")["uses"], &entry("cage")["page"]), (&json!(3), &json!(2)));
    assert_eq!(entry("BFS")["meaning"], "breadth-first search");
    assert!(entry("$n$")["meaning"].as_str().unwrap().contains("number of vertices"));
}

#[test]
fn a_page_that_is_turned_is_read() {
    let pdf = file(&objects(&["/Contents 3 0 R/Rotate 90"], definition("0 1 -1 0 100 50")), "");
    let row = Workspace::new().pipe(pdf, "tag --model tiny --from pdf --format jsonl").json();
    assert_eq!((&row["text"], terms(&row)), (&DEFINITION.into(), vec!["bipartite".into()]));
}

#[test]
fn a_pdf_that_cant_be_read_is_refused_with_the_cause() {
    let text = || definition("1 0 0 1 50 700");
    let key = "00".repeat(32);
    let encryption = format!("/ID[<01><01>]/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<{key}>/U<{key}>>>");
    let bomb = stream(
        "/Filter[/FlateDecode/FlateDecode/RunLengthDecode]",
        &deflate(&deflate(&[129, b' '].repeat(1 << 19), 32), 1),
    );
    let endless = stream("/Subtype/Form/BBox[0 0 1 1]", "/X Do ".repeat(9).as_bytes());
    let workspace = Workspace::new();
    for (bytes, cause) in [
        (
            file(&objects(&[PAGE], stream("", b"0 0 600 800 re f")), ""),
            "the PDF has no text, so it is probably scanned",
        ),
        (file(&objects(&[PAGE], text()), &encryption), "the PDF is encrypted, and needs a password"),
        (PAPER[..PAPER.len() / 2].to_vec(), "the PDF is broken: its end is missing"),
        (b"%PDF-1.4\nnothing\n%%EOF".to_vec(), "the PDF is broken: no page was found"),
        (file(&objects(&[PAGE, "/Contents 9 0 R"], text()), ""), "page 2: the PDF is broken"),
        (b"<!doctype html><title>Sign in</title>".to_vec(), "this is no PDF"),
        (Vec::new(), "this is no PDF"),
        (file(&objects(&[PAGE; 5001], text()), ""), "the PDF has more than 5000 pages"),
        (file(&objects(&[PAGE], bomb), ""), "the PDF unpacks to more than 512 MiB"),
        (file(&objects(&[PAGE], endless), ""), "page 1: the PDF draws more than the limit"),
    ] {
        workspace.write("a.pdf", bytes);
        workspace.run("tag a.pdf --model tiny").fails(&format!("a.pdf: {cause}"));
    }
    workspace.write("partly.pdf", file(&objects(&[PAGE, "", ""], text()), ""));
    workspace.run("tag partly.pdf --model tiny").tells("2 of its 3 pages have no text");
    workspace.write("a.csv", PAPER);
    workspace.run("tag a.csv --model tiny").fails("a.csv: this is a PDF file");
}

#[test]
fn a_folder_has_its_pdfs_read_but_for_figures_and_those_beside_their_source() {
    let (workspace, pdf) = (Workspace::new(), file(&objects(&[PAGE], definition("1 0 0 1 50 700")), ""));
    workspace.write("book/figure.pdf", file(&objects(&[""], Vec::new()), ""));
    workspace.write("book/main.tex", DEFINITION);
    workspace.write("book/main.pdf", &pdf);
    workspace.write("book/other.PDF", &pdf);
    let ran = workspace.run("tag book --model tiny");
    ran.tells("figure.pdf: 1 of its 1 pages have no text");
    let files = Vec::from_iter(ran.succeeds().lines().map(|line| line.split(['\t', ':']).nth(3).unwrap()));
    assert_eq!(files, ["book/main.tex", "book/other.PDF"]);
}
