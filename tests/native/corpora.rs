//! Corpus files, as people save them and as they go wrong.

use proptest::prelude::*;
use serde_json::{Value, json};

use crate::support::{DEFINITION, Ran, Workspace, lines, marks, rows, seeded, terms};

const CLEAN: &str = "sentence,word_labels\n\"The Betti poset, here\",O B-TERM I-TERM O\nIt is (étale).,O O B-TERM\n";

#[test]
fn a_table_reads_the_same_however_it_was_saved() {
    let workspace = Workspace::new();
    let row = |text, start, end| json!({"text": text, "spans": [{"start": start, "end": end, "label": "TERM"}]});
    workspace.write("right.jsonl", lines([row("The Betti poset, here", 4.0, 15), row("It is (étale).", 7.0, 12)]));
    let parted_by =
        |sign| CLEAN.replace("e,w", &format!("e{sign}w")).replace("\"", "").replace(",O", &format!("{sign}O"));
    for table in [
        CLEAN.to_owned(),
        CLEAN.trim_end().to_owned(),
        format!("\u{feff}{}", CLEAN.replace('\n', "\r\n")),
        CLEAN.replace('\n', "\r"),
        parted_by(';'),
        parted_by('\t'),
        format!("sep=;\n{}", parted_by(';')),
        format!("My corpus,\n\n{CLEAN},\n"),
        CLEAN.replace('\n', "\n\n"),
        CLEAN.replace('\n', ",,\n"),
        CLEAN.replace("sentence,word_labels", "\"Text\", Word Labels "),
        CLEAN.replace("\",O", "\" ,O").replace("here\" ", "here\"").replace("O O B-TERM", "\"o,O, b-TERM\" "),
        CLEAN.replace("O B-TERM I", "O I-TERM I"),
        CLEAN.replace("sentence,word_labels", "plain_text_def,labeled_def").replace("-TERM", "_TERM"),
        CLEAN.replace("O O B-TERM", "\"['O', 'O', 'B-TERM']\""),
    ] {
        workspace.write("table.csv", &table);
        let ran = workspace.run("eval table.csv --predictions right.jsonl --json");
        assert_eq!(ran.json()["strict"]["f1"], 1.0, "{table:?}");
    }
}

#[test]
fn a_table_needs_no_labels_and_keeps_its_other_columns() {
    let workspace = Workspace::new();
    let tag = |table| workspace.pipe(table, "tag --model tiny --from tsv --format jsonl").json();
    assert_eq!(tag("ID\ttext\tPage\n007\ta, b\t3\n"), json!({"id": "007", "Page": "3", "text": "a, b", "spans": []}));
    assert_eq!(tag("text\na, b; c\n"), json!({"text": "a, b; c", "spans": []}));
}

#[test]
fn a_fault_in_a_table_is_named_with_its_line() {
    let workspace = Workspace::new();
    let eval = |table: &[u8]| {
        workspace.write("bad.csv", table);
        workspace.run("eval bad.csv --model tiny")
    };
    for (row, cause) in [
        (&b"a b c,O O,"[..], "the sentence has 3 words, but there are 2 labels"),
        (b"a,TERM,", "the label \"TERM\" is not O, B-NAME or I-NAME"),
        (b"a", "the header has 3 cells and this row 1"),
        (b"a, b,O O,note", "the header has 3 cells and this row 4"),
        (b"a,O,\"never closed", "a cell starts with a quotation mark but does not end with it"),
        (b"\"a\" b,O O,", "a cell starts with a quotation mark but does not end with it"),
        (b"caf\xe9,O,", "the text is not UTF-8"),
    ] {
        for end in ["\n", "\r\n", "\r"] {
            let before = "sentence,word_labels,note\n\"two\nlines\",O O,\n\n".replace('\n', end);
            eval(&[before.as_bytes(), row, end.as_bytes(), b"fine,O,"].concat())
                .fails(&format!("bad.csv, line 5: {cause}"));
        }
    }
    eval(b"words,tags\na,O").fails("bad.csv, line 1: there is no header row with a `sentence` or `text` column");
    eval(b"Title\nsentence,note,Note\n").fails("bad.csv, line 2: the header has two `note` columns");
    eval(b"sentence,tags\na,O").fails("bad.csv, line 2: there are no labels");
}

#[test]
fn a_fault_in_json_lines_is_named_with_its_line() {
    let workspace = Workspace::new();
    let with_span = |span| format!(r#"{{"text": "𝒜 map", "spans": [{{{span}}}]}}"#);
    for (row, cause) in [
        (r#"{"text": "cut"#.into(), "not a JSON object: EOF while parsing a string at column 13"),
        ("[".into(), "this is a JSON array"),
        (r#"{"sentence": "a"}"#.into(), "there is no `text` field"),
        (r#"{"text": 1}"#.into(), "in `text`: invalid type: integer"),
        (r#"{"text": "\ud83d"}"#.into(), "in `text`:"),
        (with_span(r#""start": -1, "end": 5, "label": "T""#), "in `spans`: -1 is not an offset"),
        (with_span(r#""start": 2, "end": 4.5, "label": "T""#), "in `spans`: 4.5 is not an offset"),
        (with_span(r#""start": 2, "end": 5"#), "in `spans`: missing field `label`"),
        (with_span(r#""start": 2, "end": 5, "label": """#), "the label \"\" is blank"),
        (with_span(r#""start": 2, "end": 2, "label": "T""#), "the span from 2 to 2 is empty or backwards"),
        (with_span(r#""start": 3, "end": 6, "label": "T""#), "the span from 3 to 6 ends past the text, which has 5"),
        (with_span(r#""start": 3, "end": 5, "label": "T", "text": "map""#), "the span from 3 to 5 says \"map\""),
    ] {
        workspace.write("bad.jsonl", format!("\u{feff}{{\"text\": \"a\", \"spans\": []}}\r\n\r\n{row}\r\n"));
        for command in ["eval bad.jsonl --model tiny", "train tiny.toml --train bad.jsonl --out model"] {
            workspace.run(command).fails(&format!("bad.jsonl, line 3: {cause}"));
        }
    }
    assert!(!workspace.path("model").exists());
}

#[test]
fn a_label_in_two_spellings_is_refused() {
    let workspace = Workspace::new();
    let row = |label| json!({"text": "a", "spans": [{"start": 0, "end": 1, "label": label}]});
    for other in ["Term", "TERM ", "TERM.", "ＴＥＲＭ"] {
        workspace.write("two.jsonl", lines([row("TERM"), row(other)]));
        let message = format!("two.jsonl, line 2: the label {other:?} is spelt \"TERM\" in two.jsonl, line 1");
        workspace.run("eval two.jsonl --model tiny").fails(&message);
    }
    workspace.write("lower.jsonl", lines([row("term")]));
    let train = "train tiny.toml --dev lower.jsonl --max-steps 1 --out model";
    workspace.run(train).fails("lower.jsonl, line 1: the label \"term\" is spelt \"TERM\" in definitions-train.jsonl");
    workspace.run(&format!("{train} --rename term=TERM")).succeeds();
}

/// Reads a file as a corpus, and writes it as JSON Lines.
fn read(name: &str, content: impl AsRef<[u8]>, flags: &str) -> Ran {
    let workspace = Workspace::empty();
    workspace.write(name, content);
    workspace.run(&format!("convert {name} - {flags}"))
}

fn all_marks(ran: &Ran) -> Vec<Vec<String>> {
    ran.rows().iter().map(marks).collect()
}

const IOB2: &str = "New B-LOC\nYork I-LOC\nParis B-LOC\nAda B-PER\n. O\n\n# O\nÉcole B-ORG\n";

#[track_caller]
fn assert_cities(ran: &Ran) {
    assert_eq!(all_marks(ran), [vec!["LOC New York", "LOC Paris", "PER Ada"], vec!["ORG École"]], "{ran:?}");
    assert_eq!(ran.rows()[0]["text"], "New York Paris Ada .");
}

#[test]
fn conll_reads_the_same_in_every_scheme_and_layout() {
    for file in [
        IOB2.to_owned(),
        "New I-LOC\nYork I-LOC\nParis B-LOC\nAda I-PER\n. O\n\n# O\nÉcole I-ORG".into(),
        "New B-LOC\nYork E-LOC\nParis S-LOC\nAda S-PER\n. O\n\n# O\nÉcole S-ORG".into(),
        "New B-LOC\nYork L-LOC\nParis U-LOC\nAda U-PER\n. O\n\n# O\nÉcole U-ORG".into(),
        "1 New B-LOC\n2 York I-LOC\n3 Paris B-LOC\n4 Ada B-PER\n5 . O\n\n1 # O\n2 École B-ORG".into(),
        format!("-DOCSTART- -X- O O\n\n{}", IOB2.replace(' ', " NN B-NP ")),
        format!("# My corpus\n# text = New York O\n{IOB2}\n \n\n"),
        format!("\u{feff}{}", IOB2.replace(' ', "\t").replace('\n', "\t\r\n")),
        IOB2.replace('\n', "\r"),
    ] {
        for name in ["a.conll", "a.txt", "a.tsv", "a"] {
            assert_cities(&read(name, &file, ""));
        }
    }
    read("a.txt", IOB2.replace("Ada B-PER", "Ada"), "").fails("a.txt, line 4: the line must have a word and its tag");
    read("a.txt", IOB2.replace("B-PER", "PER"), "").fails("a.txt, line 4: the label \"PER\" is not O");
    assert_eq!(read("a.conll", "New\nYork\n", "").json(), json!({"text": "New York"}));
    assert_eq!(read("a.txt", IOB2, "--from text").json()["text"], IOB2);
}

/// `IOB2`, with each word's line made of its sentence's number, its own, the word and the tag.
fn laid_out(line: impl Fn(usize, usize, &str, &str) -> String) -> String {
    let sentences = (1..).zip(IOB2.split("\n\n")).map(|(sentence, words)| {
        let words = (1..).zip(words.lines().map(|line| line.split_once(' ').unwrap()));
        String::from_iter(words.map(|(number, (word, tag))| line(sentence, number, word, tag) + "\n"))
    });
    Vec::from_iter(sentences).join("\n")
}

#[test]
fn conll_columns_are_told_by_what_they_hold() {
    let treebank = |number, word: &str, last: &str| format!("{number}\t{word}\t_\tX\tS\tCase=I\t0\tdep\t_\t{last}");
    let as_sentences = |file: String| file.replace('\n', " ").replace("  ", "\n");
    for file in [
        laid_out(|_, number, word, tag| format!("{number}\t{word}\t{tag}\tO")).replacen(
            "1\t",
            "#\tpaper\t[2001]\n1\t",
            1,
        ),
        laid_out(|_, number, word, tag| format!("{number}\t{word}\t{tag}\t-\treader")),
        laid_out(|_, number, word, tag| format!("{} {word} N {tag}", number - 1)),
        laid_out(|sentence, number, word, tag| format!("doc{sentence}\t{number}\t{word}\t{tag}")),
        laid_out(|sentence, _, word, tag| format!("{sentence}\t{word}\t{tag}")).replace("\n\n", "\n"),
        laid_out(|_, number, word, tag| format!("{number}\t{word}\t{tag}")).replace("\n\n", "\n"),
        laid_out(|_, number, word, tag| format!("{number}\t{word}\t{tag}")).replace('5', "five"),
        laid_out(|_, _, word, tag| format!("{tag}\t{word}")),
        laid_out(|_, _, word, tag| format!("{word}\t{tag}\tI-NP")),
        laid_out(|_, _, word, tag| format!("{word} NN {tag}")).replace("York NN", "York"),
        laid_out(|_, number, word, tag| treebank(number, word, &format!("NER={tag}|Translit=I"))),
        laid_out(|_, number, word, tag| treebank(number, word, &format!("name={tag}"))).replace("name=O", "_"),
        laid_out(|_, number, word, tag| treebank(number, word, &format!("{tag}|SpaceAfter=No"))),
        laid_out(|_, _, word, tag| format!("{word}|N|{tag}")),
        as_sentences(laid_out(|_, _, word, tag| format!("{word}|N|{tag}"))),
        as_sentences(laid_out(|_, _, word, tag| format!("{word}/{tag}"))),
    ] {
        for name in ["a.conll", "a.txt"] {
            let ran = read(name, &file, "");
            assert_cities(&ran);
            assert!(!ran.err.contains("warning"), "{file}{}", ran.err);
        }
    }
    read("a.iob", "a|O b|O c\n", "").fails("a.iob, line 1: \"c\" has no tag");
    assert_eq!(read("a.iob", "a|X|O ||X|B-BAR", "").json()["text"], "a |");
    assert_eq!(read("a.txt", "A B-tree has I/O costs", "").json()["text"], "A B-tree has I/O costs");
}

#[test]
fn a_conll_word_may_have_spaces() {
    for file in ["in O\nRio de Janeiro B-LOC\nSan Juan B-LOC\n", "in P O\nRio de Janeiro N B-LOC\nSan Juan N B-LOC\n"] {
        assert_eq!(marks(&read("a.conll", file, "").json()), ["LOC Rio de Janeiro", "LOC San Juan"]);
    }
    assert_eq!(read("a.conll", "a -X- O\n  -X- O\nb -X- O\n", "").json()["text"], "a  b");
}

#[test]
fn nested_conll_tags_give_every_span() {
    for file in [
        "1\tBank\tB-ORG\tO\n2\tof\tI-ORG\tO\n3\tJapan\tI-ORG\tB-LOC\n4\tand\tO\tO\n",
        "Bank B-ORG\nof I-ORG\nJapan I-ORG|B-LOC\nand O\n",
        "Bank B-ORG\nof I-ORG\nJapan I-ORG B-LOC\nand O\n",
        "Bank B-ORG _\nof I-ORG _\nJapan I-ORG B-LOC\nand _ _\n",
    ] {
        assert_eq!(marks(&read("a.conll", file, "").json()), ["ORG Bank of Japan", "LOC Japan"], "{file}");
    }
    // The right tags beside the predicted, as conlleval takes them.
    let ran = read("a.conll", "Oslo N B-LOC B-LOC\nand C O O\nKim N B-PER O\n", "");
    assert_eq!(marks(&ran.json()), ["LOC Oslo"]);
    ran.tells("tags in a further column that is left out: 1; the first: a.conll, line 1");
    read("a.conll", "Kim B-PER O\n", "").tells("spans come from an earlier column");
    read("a.conll", "Kim\tPERSON\nwon\tnone\n", "").tells("none holds tags like O and B-NAME, read as unlabelled: 1");
}

#[test]
fn treebanks_give_their_words_once() {
    let line = |(id, word, last): (&str, &str, &str)| format!("{id}\t{word}\t_\tX\t_\t_\t0\tdep\t_\t{last}\n");
    let words = [
        ("1-2", "Zum", "_"),
        ("1", "Zu", "ner=O"),
        ("2", "dem", "ner=O"),
        ("2.1", "gone", "_"),
        ("3-4", "Kim's", "ner=S-PER"),
        ("3", "Kim", "_"),
        ("4", "'s", "_"),
        ("5", "Haus", "ner=O"),
    ];
    let row = read("a.conllu", format!("# text = Zum Kim's Haus\n{}", String::from_iter(words.map(line))), "").json();
    assert_eq!((&row["text"], marks(&row)), (&json!("Zu dem Kim's Haus"), vec!["PER Kim's".to_owned()]));

    let line =
        |(number, word, entity)| format!("nw/a  0  {number}  {word}  NN  (NP*)  -  -  -  -  {entity}  (ARG0*)  -\n");
    let words = [(0, "Kim", "(PERSON)"), (1, "left", "*"), (2, "The", "(GPE*"), (3, "Hague", "*)")].map(line).concat();
    let ran = read("a.gold_conll", format!("#begin document (nw/a); part 000\n{words}\n#end document\n"), "");
    assert_eq!(marks(&ran.json()), ["PERSON Kim", "GPE The Hague"]);
}

#[test]
fn a_bare_quotation_mark_swallows_no_rows() {
    let words = "Token,POS,Tag\n\",\",O\nLake,N,B-LOC\nChad,N,I-LOC\n\",\",O\n\n\"Kim,N,B-PER\n\"\",X,O\n";
    for (name, table) in [("a.csv", words.into()), ("a.tsv", words.replace(',', "\t").replace('\n', "\r\n"))] {
        let ran = read(name, &table as &String, "");
        assert_eq!(all_marks(&ran), [["LOC Lake Chad"], ["PER \"Kim"]]);
        assert_eq!([&ran.rows()[0]["text"], &ran.rows()[1]["text"]], ["\" Lake Chad \"", "\"Kim \"\""]);
    }
    let text = |table| read("a.csv", table, "").json()["text"].clone();
    assert_eq!(text("word,tag\n\",O\n\",\",O\n\",O\n"), "\" , \"");
    assert_eq!(text("word,tag\n\"\"\"\",O\n\"\n\",O\n\"a\",O\n"), "\"  a");
    read("a.csv", "word,tag\n\",O\nKim\n\",O\n", "").fails("a.csv, line 3: the header has 2 cells and this row 1");
    read("a.csv", "word,tag\n\"Kim\nLee\",O\n", "").fails("a.csv, line 2: the word runs over several lines");

    let texts = |table| Vec::from_iter(read("a.tsv", table, "").rows().iter().map(|row| row["text"].clone()));
    assert_eq!(texts("text\tid\n\"Open\t1\nshut\"\t2\n\"Hi\" all\t3\n"), ["\"Open", "shut\"", "\"Hi\" all"]);
    assert_eq!(texts("id\ttext\n1\t\"two\nlines\"\n"), ["two\nlines"]);

    let table = "text,id\n\"never closed,1\nsecond,2\nthird,3\n";
    let ran = Workspace::new().pipe(table, "tag --model tiny --from csv --format jsonl --skip-bad-rows");
    assert_eq!(Vec::from_iter(ran.rows().iter().map(|row| row["id"].clone())), ["2", "3"]);
    ran.tells("skipped rows: 1");
}

#[test]
fn what_is_not_text_is_refused_by_the_name_of_its_format() {
    let workspace = Workspace::new();
    let wide = Vec::from_iter(DEFINITION.encode_utf16().flat_map(u16::to_le_bytes));
    for (bytes, cause) in [
        (&b"%!PS-Adobe-3.0\n"[..], "this is a PostScript file"),
        (b"\x1f\x8b\x08\0\xe9", "this is a gzip file; unpack it first"),
        (b"BZh91AY&SY\xe9", "this is a bzip2 file"),
        (b"PK\x03\x04\x14\0notes.txt", "this is a ZIP archive"),
        (b"PK\x03\x04\x14\0[Content_Types].xml\xe9word/document.xml", "this is a Word document (.docx)"),
        (b"PK\x03\x04\x14\0xl/workbook.xml", "this is an Excel workbook (.xlsx); save it as CSV"),
        (b"PAR1\x15\x04", "this is a Parquet file"),
        (b"\x89PNG\r\n", "this is a PNG image"),
        (&[&[b'a'; 257][..], b"ustar\0"].concat(), "this is a tar archive"),
        (&Vec::from_iter(0..=255), "this is binary data, not text"),
        (&wide, "this is binary data, not text; if its encoding is UTF-16"),
    ] {
        for (name, command) in [
            ("a.txt", "tag a.txt --model tiny"),
            ("a.jsonl", "tag a.jsonl --model tiny --skip-bad-rows --encoding windows-1252"),
            ("a.csv", "eval a.csv --model tiny"),
            ("a", "convert a - --encoding latin1"),
            ("a.tex", "harvest a.tex --out found.jsonl"),
            ("a.md", "train tiny.toml --task mlm --train a.md --out model"),
        ] {
            workspace.write(name, bytes);
            workspace.run(command).fails(&format!("{name}: {cause}"));
        }
        workspace.pipe(bytes, "tag --model tiny").fails(&format!("standard input: {cause}"));
    }
    assert_eq!(terms(&workspace.pipe(wide, "tag --model tiny --format jsonl --encoding utf-16").json()), ["bipartite"]);
    for text in ["PK is short for pharmacokinetics.", "PAR1 is a receptor.", "A page\x0c with\0 strays\x02."] {
        assert_eq!(read("a.txt", text, "").json()["text"], text);
    }
}

#[test]
fn a_sentence_separator_moves_no_offset() {
    let workspace = Workspace::new();
    for separator in ["<s>", "¶", "。𝒜"] {
        let text = format!("Één.{separator}Two.{separator}{DEFINITION}");
        let start = text[..text.find("bipartite").unwrap()].chars().count();
        let flags = format!("--sentence-separator {separator}");
        let spans = json!([{"start": start, "end": start + 9, "label": "TERM"}]);
        workspace.write("a.txt", &text);
        workspace.write("spans.jsonl", lines([json!({"text": text, "spans": spans})]));
        workspace.write("terms.jsonl", lines([json!({"text": text, "terms": ["bipartite"]})]));
        workspace.write("docs/a.txt", &text);
        workspace.write("docs/a.ann", format!("T1\tTERM {start} {}\tbipartite\n", start + 9));
        for corpus in ["spans.jsonl", "terms.jsonl", "docs"] {
            let row = workspace.run(&format!("convert {corpus} - {flags}")).json();
            assert_eq!((&row["spans"][0]["start"], terms(&row)), (&json!(start), vec!["bipartite".to_owned()]));
            assert!(!row["text"].as_str().unwrap().contains(separator));
        }
        let row = workspace.run(&format!("tag a.txt --model tiny --format jsonl {flags}")).json();
        assert!(row["spans"].as_array().unwrap().iter().any(|span| span["start"] == start), "{row}");
        workspace.write("found.jsonl", lines([row]));
        assert_eq!(
            workspace.run(&format!("eval terms.jsonl --predictions found.jsonl --json {flags}")).json()["recall"],
            1.0
        );
    }
}

#[test]
fn a_text_that_nobody_has_annotated_is_left_out_or_else_counted() {
    let row = |spans: Value, name: &str, value: Value| json!({"text": "A ring.", "label": spans, name: value});
    let ring = || json!([[2, 6, "TERM"]]);
    for (name, done, waiting) in
        [("is_confirmed", json!(true), json!(false)), ("annotation_approver", json!("kim"), json!(null))]
    {
        let rows = [row(ring(), name, waiting.clone()), row(json!([]), name, done), row(json!([]), name, waiting)];
        let ran = read("a.jsonl", lines(rows.clone()), "");
        assert_eq!(all_marks(&ran), [&["TERM ring"][..], &[]]);
        ran.tells("nobody has annotated, left out: 1; the first: a.jsonl, line 3");
        assert!(!ran.err.contains("does not say"));
        read("a.jsonl", lines([rows[0].clone(), rows[2].clone()]), "").tells("does not say if anyone read them: 1");
    }
    let ran = read("a.jsonl", lines([ring(), json!([]), json!([])].map(|spans| row(spans, "Comments", json!([])))), "");
    assert_eq!(ran.rows().len(), 3);
    ran.tells("does not say if anyone read them: 2; the first: a.jsonl, line 2");
    assert!(!read("a.jsonl", &ran.out, "").err.contains("warning"));

    let region = |start, end, label| json!([{"start": start, "end": end, "labels": [label]}]);
    let minimal = json!([
        {"id": 1, "text": "A ring R.", "annotation_id": 8, "term": region(2, 6, "TERM"), "sign": region(7, 8, "SIGN")},
        {"id": 1, "text": "A ring R.", "annotation_id": 7},
        {"id": 2, "text": "Not yet.", "annotation_id": null},
        {"id": 3, "text": "Nor this.", "annotation_id": ""},
    ]);
    let ran = read("a.json", minimal.to_string(), "");
    assert_eq!(all_marks(&ran), [["SIGN R", "TERM ring"]]);
    ran.tells("nobody has annotated, left out: 2");
    ran.tells("further annotations of the same text, left out: 1; the first: a.json, line 1, item 2");

    let task = |annotation| json!({"data": {"text": "a"}, "completions": [annotation]});
    let tasks = [json!({"result": null}), json!({"result": [], "skipped": true})].map(task);
    read("a.jsonl", lines(tasks), "").tells("nobody has annotated, left out: 1; the first: a.jsonl, line 2");

    let workspace = Workspace::empty();
    workspace.write("docs/a.txt", "Opened, or not.");
    workspace.write("docs/a.ann", "");
    workspace.run("convert docs -").tells("does not say if anyone read them: 1; the first: docs/a.ann");
}

const WORD_ROWS: &str = "Sentence #,Word,POS,Tag\nSentence: 1,New,N,B-LOC\n,York,N,I-LOC\n,Paris,N,B-LOC\n\
    ,Ada,N,B-PER\n,.,.,O\nSentence: 2,None,N,O\n,École,N,B-ORG\n";

#[test]
fn a_table_may_have_a_word_a_row() {
    for table in [
        WORD_ROWS.to_owned(),
        WORD_ROWS.replace('\n', "\r\n\r\n"),
        format!("Cities\n{}", WORD_ROWS.replace(',', ";")),
        WORD_ROWS.replace("\n,", "\nSentence: 1,").replace("1,École", "2,École").replace("Sentence #", "sentence_id"),
        format!("word,tag\n{}", IOB2.replace(' ', ",")),
        format!("Token\tLabel\r\n{}", IOB2.replace(' ', "\t").replace('\n', "\r\n")),
    ] {
        assert_cities(&read("a.csv", &table, ""));
        assert_cities(&read("a.txt", &table, ""));
    }
    let last = read("a.csv", WORD_ROWS, "").rows().remove(1);
    assert_eq!(
        (&last["id"], &last["text"], &last["POS"]),
        (&json!("Sentence: 2"), &json!("None École"), &json!(["N", "N"]))
    );
    read("a.csv", WORD_ROWS.replace(",.,.", ",,,,"), "").fails("a.csv, line 6: the header has 4 cells and this row 6");
}

#[test]
fn an_encoding_is_named_and_never_guessed() {
    let latin = Vec::from_iter(WORD_ROWS.chars().map(|sign| sign as u8));
    read("a.csv", &latin, "").fails("a.csv, line 8: the text is not UTF-8; name its encoding, as in --encoding");
    assert_cities(&read("a.csv", &latin, "--encoding windows-1252"));
    let wide = Vec::from_iter(format!("\u{feff}{IOB2}").encode_utf16().flat_map(u16::to_le_bytes));
    assert_cities(&read("a.txt", wide, "--encoding utf-16"));
    read("a.csv", &latin, "--encoding utf-8").fails("a.csv, line 8: the text is not UTF-8; is --encoding right?");
    read("a.csv", &latin, "--encoding ansi").is_wrong_usage("\"ansi\" is not an encoding's name");
}

const STORY: &str = "𝒜 map\nsends left and right\nideals to Ada\tLovelace.";
const ANNOTATIONS: &str = "T1\tMAP 0 5\t𝒜 map\nR1\tBY Arg1:T1 Arg2:T7\nT7\tPER 37 49\tAda\tLovelace\n\
    T3\tSET 21 26;27 33\tright ideals\n";
const STORY_MARKS: [&str; 4] = ["MAP 𝒜 map", "PER Ada\tLovelace", "SET right\nideals", "BY 𝒜 map > Ada\tLovelace"];

#[test]
fn brat_is_a_folder_or_either_file_of_a_pair() {
    let workspace = Workspace::empty();
    workspace.write("docs/part/a.txt", STORY);
    workspace.write("docs/part/a.ann", ANNOTATIONS);
    workspace.write("docs/annotation.conf", "[entities]");
    for (path, id) in [("docs", "part/a"), ("docs/part/a.ann", "a"), ("docs/part/a.txt", "a")] {
        let ran = workspace.run(&format!("convert {path} -"));
        assert_eq!((marks(&ran.json()), &ran.json()["id"]), (STORY_MARKS.map(String::from).into(), &json!(id)));
        assert!(!ran.err.contains("warning"), "{}", ran.err);
    }

    workspace.write("docs/part/a.txt", format!("\u{feff}{}", STORY.replace('\n', "\r\n")));
    workspace.write("docs/part/a.ann", format!("\u{feff}{}", ANNOTATIONS.replace('\n', "\r\n")));
    assert_eq!(marks(&workspace.run("convert docs -").json()), STORY_MARKS.map(|mark| mark.replace('\n', "\r\n")));

    workspace.write("docs/b.ann", "");
    workspace.run("convert docs -").fails("b.txt: No such file");
}

#[test]
fn what_brat_has_and_a_passage_cannot_is_counted() {
    let workspace = Workspace::empty();
    workspace.write("docs/a.txt", STORY);
    workspace.write("docs/new.txt", "Nobody has read this.");
    let more = "T4\tSET 12 16;27 33\tleft ideals\nT5\tPER 0 3\tAda\nT6\tPER 90 99\tpast\nR2\tBY Arg1:T1 Arg2:T5\n\
        A1\tNegated T1\n#1\tAnnotatorNotes T1\tsure?\n";
    workspace.write("docs/a.ann", format!("{ANNOTATIONS}{more}"));
    let ran = workspace.run("convert docs - --to conll");
    for line in [
        "nobody has annotated, left out: 1; the first: docs/new.txt",
        "read from their first part to their last: 1; the first: docs/a.ann, line 5",
        "disagree with the text or hold none, left out: 2; the first: docs/a.ann, line 6",
        "lack a span at one end, left out: 1; the first: docs/a.ann, line 8",
        "neither spans nor relations, left out: 2; the first: docs/a.ann, line 9",
        "overlap another, which one tag for each word can't hold: 1; the first: docs/a.ann",
    ] {
        ran.tells(line);
    }
    for (line, cause) in [
        ("T2 MAP 0 5 map", "an id and a tab must start the line"),
        ("T2\tMAP five\tmap", "a span must have LABEL START END"),
        ("T1\tMAP 2 5\tmap", "there is a T1 already"),
        ("R2\tBY T1 T7", "a relation must have"),
    ] {
        workspace.write("docs/a.ann", format!("{ANNOTATIONS}{line}"));
        workspace.run("convert docs -").fails(&format!("docs/a.ann, line 5: {cause}"));
    }
}

fn paper() -> Value {
    json!({
        "doc_key": "P1", "sentences": [["We", "use", "neural", "nets", "."], ["They", "parse", "text"]],
        "ner": [[[2, 3, "Method"], [3, 3, "Generic"]], [[6, 7, "Task"]]],
        "relations": [[], [[2, 3, 6, 7, "USED-FOR"], [3, 3, 6, 7, "PART-OF"]]], "clusters": [[[2, 3], [5, 5]]],
    })
}

#[test]
fn scierc_counts_tokens_through_the_document() {
    let row = read("a.json", lines([paper()]), "--from scierc").json();
    assert_eq!((&row["id"], &row["text"]), (&json!("P1"), &json!("We use neural nets . They parse text")));
    assert_eq!(row["clusters"], paper()["clusters"]);
    let relations = ["USED-FOR neural nets > parse text", "PART-OF nets > parse text"];
    assert_eq!(marks(&row), [&["Method neural nets", "Generic nets", "Task parse text"][..], &relations].concat());
    assert_eq!(read("a.txt", format!("{:#}", json!([paper()])), "").json(), row);
    assert_eq!(read("a.json", format!("{:#}\n{:#}", paper(), paper()), "").rows(), [row.clone(), row]);
}

#[test]
fn a_dropped_span_takes_its_relations_along() {
    let with = |flags| marks(&read("a.json", lines([paper()]), flags).json());
    assert_eq!(with("--drop Method --rename PART-OF=IN"), ["Generic nets", "Task parse text", "IN nets > parse text"]);
    assert_eq!(with("--rename Method=X --rename Generic=X --drop X"), ["Task parse text"]);
    assert_eq!(with("--drop USED-FOR --drop Generic"), ["Method neural nets", "Task parse text"]);
}

#[test]
fn numbers_in_ner_tags_get_their_names() {
    let names = ["O", "B-LOC", "I-LOC", "B-PER", "B-ORG"];
    let file = lines([
        json!({"tokens": ["New", "York", "Paris", "Ada", "."], "ner_tags": [1, 2, 1, 3, 0], "spans": ["LOC: Paris"]}),
        json!({"tokens": ["#", "École"], "ner_tags": ["O", "B-ORG"], "text": "#École"}),
    ]);
    assert_cities(&read("a.jsonl", &file, &format!("--tag-names {}", names.join(","))));
    read("a.jsonl", &file, "").fails("a.jsonl, line 1: `ner_tags` has numbers; say what they stand for");
    read("a.jsonl", &file, "--tag-names O,B-LOC").fails("`ner_tags` has 2, but only 2 tags are named");
    read("a.jsonl", r#"{"tokens": ["a"], "ner_tags": []}"#, "").fails("there are 1 `tokens`, but 0 `ner_tags`");

    let workspace = Workspace::new();
    workspace.write("set/a.jsonl", file);
    assert_eq!(workspace.run("tag --model tiny --format jsonl set/a.jsonl").rows()[1]["text"], "#École");
    workspace
        .write("set/dataset_info.json", json!({"features": {"ner_tags": {"feature": {"names": names}}}}).to_string());
    assert_cities(&workspace.run("convert set/a.jsonl -"));
}

#[test]
fn doccano_is_read_with_and_without_relations() {
    let entity = |id, start, end, label| json!({"id": id, "start_offset": start, "end_offset": end, "label": label});
    let ran = read(
        "a.jsonl",
        lines([
            json!({"text": "Nothing.", "label": []}),
            json!({"text": "𝒜 is a ring map", "label": [[8, 13, "TERM"]], "Comments": []}),
            json!({"data": "𝒜 is a ring map", "labels": [[7, 11, "TERM"]]}),
            json!({
                "text": "Ada wrote notes", "entities": [entity(8, 0, 3, "PER"), entity(5, 10, 15, "DOC")],
                "relations": [{"id": 1, "from_id": 5, "to_id": 8, "type": "BY"}],
            }),
        ]),
        "",
    );
    assert_eq!(all_marks(&ran), [&[][..], &["TERM ring"], &["TERM ring"], &["PER Ada", "DOC notes", "BY notes > Ada"]]);

    let classified = [json!({"labels": [], "text": "a"}), json!({"labels": ["X"], "keyphrases": ["b"], "text": "b"})];
    assert_eq!(read("a.jsonl", lines(classified.clone()), "").rows(), classified);
}

#[test]
fn label_studio_gives_one_annotation_of_each_task() {
    let value = |start, end, text, label| json!({"start": start, "end": end, "text": text, "labels": [label]});
    let region = |id, value| json!({"id": id, "type": "labels", "to_name": "body", "value": value});
    let result = json!([
        region("a", value(2, 5, "Ada", "PER")),
        region("b", value(12, 21, "the\\nnotes", "DOC")),
        {"type": "relation", "from_id": "a", "to_id": "b", "direction": "left", "labels": ["BY"]},
        {"type": "choices", "value": {"choices": ["old"]}},
    ]);
    let tasks = json!([
        {"id": 1, "data": {"body": "😀 Ada wrote the\nnotes", "source": "letter"},
         "annotations": [{"result": [], "was_cancelled": true}, {"result": []}, {"result": result, "ground_truth": true}]},
        {"id": 2, "data": {"text": "Not yet."}, "annotations": []},
        {"id": 3, "data": {"text": "Nothing."}, "annotations": [{"result": []}]},
    ]);
    let ran = read("a.json", tasks.to_string(), "");
    assert_eq!(all_marks(&ran), [&["PER Ada", "DOC the\nnotes", "BY the\nnotes > Ada"][..], &[]]);
    assert_eq!(ran.rows()[0]["source"], "letter");
    ran.tells("nobody has annotated, left out: 1; the first: a.json, line 1, item 2");
    ran.tells("further annotations of the same text, left out: 1");
    ran.tells("neither spans nor relations, left out: 1");

    let minimal = json!([
        {"text": "😀 Ada", "annotation_id": 1, "label": [value(3, 6, "Ada", "PER")]},
        {"text": "Nothing.", "annotation_id": 2},
    ]);
    assert_eq!(all_marks(&read("a.json", minimal.to_string(), "")), [&["PER Ada"][..], &[]]);
    read("a.json", "[\n{\"text\": \"a\"},\n{\"text\" 1}]", "").fails("a.json, line 3: not JSON: expected `:`");
}

#[test]
fn listed_terms_are_found_as_whole_words() {
    let text = "A subring of a Cohen–Macaulay\nring is a ring, or an ideal.";
    let table = format!("plain_text_def,plain_text_term\n\"{text}\",Ring; cohen-macaulay ring;field;ring\nNothing.,\n");
    let ran = read("a.csv", table, "--rename TERM=MATH");
    assert_eq!(all_marks(&ran), [&["MATH Cohen–Macaulay\nring", "MATH ring"][..], &[]]);
    assert_eq!(ran.rows()[0]["spans"][1]["start"], 40);
    ran.tells("listed terms that are not found in their text: 1; the first: a.csv, line 2");
}

#[test]
fn listed_terms_train_a_model_but_give_no_strict_score() {
    let workspace = Workspace::new();
    let listed = |row: &Value| json!({"text": row["text"], "terms": terms(row)});
    workspace.write("terms.jsonl", lines(rows(&workspace.read("definitions-train.jsonl")).iter().map(listed)));
    workspace.run("train tiny.toml --train terms.jsonl --out model").succeeds();
    assert_eq!(terms(&workspace.pipe(DEFINITION, "tag --model model --format jsonl").json()), ["bipartite"]);

    workspace.run("convert terms.jsonl aligned.jsonl").succeeds();
    for corpus in ["terms.jsonl", "aligned.jsonl"] {
        let scores = workspace.run(&format!("eval {corpus} --model tiny --json")).json();
        assert!(scores["strict"].is_null() && scores["exact_f1"].as_f64().unwrap() > 0.9, "{scores}");
    }
}

#[test]
fn every_format_can_be_tagged_and_scored() {
    let workspace = Workspace::new();
    for (name, format) in [("a.conll", "conll"), ("a.tsv", "tsv"), ("a.json", "huggingface"), ("docs", "brat")] {
        workspace.run(&format!("convert definitions-dev.jsonl {name} --to {format}")).succeeds();
        workspace.write("found.jsonl", workspace.run(&format!("tag {name} --model tiny --format jsonl")).succeeds());
        let f1 = |flags: &str| {
            workspace.run(&format!("eval {name} --json {flags}")).json()["strict"]["f1"].as_f64().unwrap()
        };
        assert!((0.9..1.0).contains(&f1("--model tiny")), "{name}");
        assert_eq!((f1("--predictions found.jsonl"), f1(&format!("--predictions {name}"))), (f1("--model tiny"), 1.0));
    }
    let tagged = workspace.pipe(lines([paper()]), "tag --model tiny --from json --format jsonl").json();
    assert!(tagged["relations"].is_null() && tagged["ner"].is_null(), "{tagged}");
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn what_a_csv_writer_writes_is_read_back(
        cells in prop::collection::vec(("[ \t,;|\"\r\n𝒜é]{0,6}a[ ,\"\n]{0,3}", "[ ,;\"\nb]{0,4}"), 1..20),
        separator in prop::sample::select(b",;\t".to_vec()),
    ) {
        let mut writer = csv::WriterBuilder::new().delimiter(separator).from_writer(Vec::new());
        writer.write_record(["text", "note"]).unwrap();
        cells.iter().for_each(|(text, note)| writer.write_record([text, note]).unwrap());
        let rows = Workspace::new().pipe(writer.into_inner().unwrap(), "tag --model tiny --from csv --format jsonl").rows();
        let read = rows.iter().map(|row| ["text", "note"].map(|name| row[name].as_str().unwrap().to_owned()).into());
        prop_assert_eq!(read.collect::<Vec<(String, String)>>(), cells);
    }
}

#[test]
fn a_folder_is_read_without_the_models_in_it() {
    let (workspace, notes) =
        (Workspace::new(), String::from_iter((0..12).map(|number| format!("{DEFINITION} {number}\n\n"))));
    workspace.write("notes/graphs.txt", notes);
    let train =
        |flags: &str| workspace.run(&format!("train --task mlm --base old-bert --train notes --max-steps 1 {flags}"));
    train("--out notes/model").tells("10 passages to train on and 2 to score on");
    train("--out notes/model --resume").tells("this run has finished already");
    workspace.run("train tiny.toml --folds 2 --max-steps 1 --out notes/folds").succeeds();
    workspace.run("export tiny --out notes/exported").succeeds();
    for _ in 0..2 {
        train("--out notes --overwrite").tells("10 passages to train on and 2 to score on");
    }
}

#[test]
fn a_chunk_does_not_stand_in_for_a_missing_entity_tag() {
    let conll = "Ada NNP B-NP B-PER\nwrote VBD B-VP O\n\nAlan NNP B-NP\nread VBD B-VP O\n";
    Workspace::empty().pipe(conll, "convert - - --from conll").fails("line 4: the line must have a word and its tag");
}

#[test]
fn spans_that_may_belong_to_a_displaced_text_are_counted() {
    let row = lines([json!({"title": "Rings", "text": "Ideals", "spans": [{"start": 0, "end": 5, "label": "TERM"}]})]);
    let convert = |columns: &str| Workspace::empty().pipe(&row, &format!("convert - - {columns}"));
    convert("--text-column title").tells("and not in their `text`: 1;");
    assert!(!convert("--text-column text --text-column title").err.contains("warning"));
}
