//! The layout of PDFs, on pages that are set here glyph by glyph.

use definienda_prose::document::BlockRole;
use definienda_prose::read::pdf::{Glyph, Layout, Pages, check_size};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const FONTS: [&str; 5] = ["ABCDEF+CMR10", "CMTI10", "Calibri,Bold", "CMMI10", "NimbusMonL-Regu"];
const FULL: &str = "these words fill a line from the left margin to the right";

/// A line's left end, its baseline, its size and its text. There, `_`, `*`, `$` and `~` turn italics, bold, mathematics
/// and code on and off, and `^` raises what follows up to a space.
type Line<'a> = (f32, f32, f32, &'a str);

fn glyphs(lines: &[Line]) -> Vec<Glyph> {
    let mut glyphs = Vec::new();
    for &(mut x, y, size, text) in lines {
        let (mut font, mut is_raised) = (0, false);
        for character in text.chars() {
            is_raised = character == '^' || is_raised && character != ' ';
            let (own, y) = if is_raised { (0.7 * size, y - 0.35 * size) } else { (size, y) };
            match ("_*$~".find(character), character) {
                (Some(index), _) => font = if font == index + 1 { 0 } else { index + 1 },
                (_, '^') => {}
                (_, ' ') => x += 0.5 * size,
                _ => {
                    glyphs.push(Glyph { character, font, matrix: [own, 0.0, 0.0, -own, x, y], advance: 0.5 });
                    x += 0.5 * own;
                }
            }
        }
    }
    glyphs
}

fn read(pages: &[Vec<Line>]) -> Pages {
    let mut read = Pages::default();
    (1..).zip(pages).for_each(|(number, lines)| read.add(number, &FONTS.map(String::from), &glyphs(lines)).unwrap());
    read
}

/// Lines of running text, one under the other.
fn column<'a>(left: f32, top: f32, lines: &[&'a str]) -> Vec<Line<'a>> {
    (0..).zip(lines).map(|(index, text)| (left, top + 12.0 * index as f32, 10.0, *text)).collect()
}

fn text(pages: &[Vec<Line>]) -> String {
    read(pages).layout().document.files[0].source.clone()
}

/// Each block's role, and its text with the emphasis in angle brackets.
fn blocks(lines: Vec<Line>) -> Vec<(BlockRole, String)> {
    let marked = read(&[lines]).layout().document.blocks.into_iter().map(|block| {
        let mut text = block.prose.text;
        for range in block.emphasis.iter().rev() {
            text.insert(range.end, '⟩');
            text.insert(range.start, '⟨');
        }
        (block.role, text)
    });
    marked.collect()
}

#[test]
fn a_sentence_goes_on_past_a_footnote_a_page_number_a_running_head_and_a_caption() {
    let furniture = |number| [(50.0, 30.0, 10.0, "_Notes on graphs_"), (200.0, 700.0, 10.0, number)];
    let first = [
        &column(50.0, 600.0, &["A sentence,^1 in which", FULL, FULL])[1..],
        &[(50.0, 670.0, 8.0, "^1 The note has words of its own.")],
        &furniture("1"),
    ];
    let second = [
        &furniture("2")[..],
        &[(150.0, 80.0, 7.0, "Time"), (50.0, 120.0, 10.0, "Figure 1: How it grows.")],
        &column(50.0, 150.0, &["and here^2 it ends.", "Another one starts."]),
    ];
    let layout = read(&[first.concat(), second.concat()]).layout();
    let text = &layout.document.files[0].source;
    let after = "The note has words of its own.\n\nTime\n\nFigure 1: How it grows.\n\nAnother one starts.";
    assert_eq!(*text, format!("{FULL} {FULL} and here it ends.\n\n{after}"));
    let pages =
        ["these", "and here", "The note", "Another"].map(|words| layout.document.page_at(text.find(words).unwrap()));
    assert_eq!(pages, [1, 2, 1, 2].map(Some));
}

#[test]
fn a_table_in_the_size_of_the_text_neither_takes_a_sequel_nor_is_one() {
    let table = [(100.0, 60.0, 10.0, "Network Size and shape"), (100.0, 76.0, 10.0, "Roads      4120      3")];
    let second =
        [&table[..], &[(50.0, 110.0, 10.0, "Table 1: Networks.")], &column(50.0, 140.0, &["Euler's, as here."])];
    let read = text(&[column(50.0, 600.0, &[FULL, FULL]), second.concat()]);
    assert!(read.starts_with(&format!("{FULL} {FULL} Euler's, as here.\n\nNetwork Size")), "{read}");
}

#[test]
fn a_footnote_whose_number_rises_with_the_pages_is_kept_and_an_abbreviation_ends_no_sentence() {
    let open = FULL.replace("right", "viz.");
    let page = |last, note| [column(50.0, 600.0, &[FULL, FULL, FULL, last]), vec![(50.0, 690.0, 8.0, note)]].concat();
    let read = text(&[page(&open, "^1 A first note is here."), page("and no more.", "^2 Then comes another.")]);
    assert_eq!(
        read,
        format!(
            "{FULL} {FULL} {FULL} {open} {FULL} {FULL} {FULL} and no more.\n\nA first note is here.\n\nThen comes another."
        )
    );
}

#[test]
fn a_heading_that_starts_two_pages_is_no_running_head() {
    let headed = [column(50.0, 100.0, &["*Examples*"]), column(50.0, 130.0, &[FULL; 4])].concat();
    let plain = column(50.0, 100.0, &[FULL; 5]);
    assert_eq!(text(&[plain.clone(), headed.clone(), plain, headed]).matches("Examples").count(), 2);
}

#[test]
fn ligatures_accents_and_broken_words_are_undone_and_real_hyphens_stay() {
    for (end, start, whole) in [
        ("a graph that is con-", "nected", "connected"),
        ("one that is self-", "adjoint", "self-adjoint"),
        ("it is anti-", "Hermitian", "anti-Hermitian"),
        ("the state-of-", "the-art", "state-of-the-art"),
        ("co-author with a co-", "author", "a co-author"),
        ("we know sets and two-", "and three", "two- and three"),
        ("it is soft\u{ad}", "Ware", "softWare"),
        ("at https://www.", "example.org", "https://www.example.org"),
        ("pages 10–", "12 and", "10–12"),
        ("an e\u{fb03}cient \u{fb01}eld and", "so", "efficient field"),
    ] {
        let line = format!("{end:.>57}");
        let read = text(&[column(50.0, 100.0, &[FULL, &line.replace("..", "o "), start])]);
        assert!(read.contains(whole), "{read}");
    }
    let accented = text(&[vec![(50.0, 100.0, 10.0, "K¨"), (55.0, 100.0, 10.0, "ahler forms")]]);
    assert_eq!(accented, "Kähler forms");
}

#[test]
fn fonts_tell_emphasis_formulas_and_code() {
    for (line, expected) in [
        ("A _simple graph_, or a *tree*, has edges.", "A ⟨simple graph⟩, or a ⟨tree⟩, has edges."),
        ("Let $f$($x$) = 2$y$^2 be a $k$-form here.", r"Let \(f(x)=2y^2\) be a \(k\)-form here."),
        ("The size ($n$), or else $a$, $b$ and 12.", r"The size (\(n\)), or else \(a\), \(b\) and 12."),
        ("Such a graph is $k$-_regular_ for us.", r"Such a graph is ⟨\(k\)-regular⟩ for us."),
        ("We call ~main~ before all the others.", r"We call \(x\) before all the others."),
    ] {
        assert_eq!(blocks(column(50.0, 100.0, &[line])), [(BlockRole::Paragraph, expected.into())]);
    }
}

#[test]
fn a_display_stays_in_its_sentence_without_its_number() {
    let lines = [
        column(50.0, 100.0, &[FULL, "and the energy is"]),
        vec![(160.0, 132.0, 10.0, "$E$ = $mc$^2"), (320.0, 132.0, 10.0, "(3)")],
        column(50.0, 152.0, &["where $m$ is the mass."]),
    ];
    assert_eq!(text(&[lines.concat()]), format!("{FULL} and the energy is $$E=mc^2$$ where $m$ is the mass."));
}

#[test]
fn stacked_letters_are_a_fraction_or_a_matrix() {
    for (distance, middle) in [(6.85, r"\frac{a_i+1}{b}"), (6.0, r"\begin{matrix}a_i+1\\b\end{matrix}")] {
        let (above, below) = (140.0 - distance, 140.0 + distance);
        let numerator = [(186.0, above, 10.0, "$a$"), (191.0, above + 1.5, 7.0, "$i$"), (195.0, above, 10.0, "+1")];
        let rest = [(193.0, below, 10.0, "$b$"), (206.0, 140.0, 10.0, ")")];
        let lines =
            [&column(50.0, 100.0, &[FULL, "and so it is"])[..], &[(160.0, 140.0, 10.0, "$y$ = (")], &numerator, &rest];
        assert_eq!(text(&[lines.concat()]), format!("{FULL} and so it is $$y=({middle})$$"));
    }
}

#[test]
fn a_run_in_heading_is_no_part_of_its_sentence() {
    let roles = |line| Vec::from_iter(blocks(column(50.0, 100.0, &[line])).into_iter().map(|(role, _)| role));
    assert_eq!(roles("*Training data*  We use a part of it."), [BlockRole::Heading, BlockRole::Paragraph]);
    assert_eq!(roles("*Girth* The length of a cycle."), [BlockRole::Paragraph]);
    assert_eq!(roles("*Definition*  A cycle is a closed walk."), [BlockRole::Definition]);
}

#[test]
fn only_prose_may_define() {
    let lines = [
        vec![(50.0, 60.0, 14.0, "*1 Graphs*")],
        column(50.0, 90.0, &["*Definition 1.2.* _A graph is_ simple _if it has no loop:_"]),
        column(60.0, 110.0, &["(a) at any vertex."]),
        column(50.0, 130.0, &["Definition 1.2 says that a _loop_ is an edge that is bad."]),
        column(50.0, 160.0, &["_Roads_       4120       3", "_Wires_       6594       4"]),
        column(50.0, 200.0, &["~let tree = grow();~"]),
        vec![(50.0, 240.0, 14.0, "*References*")],
        column(50.0, 270.0, &["[1] A _forest_ is a graph without cycles, 2026."]),
    ];
    let document = read(&[lines.concat()]).layout().document;
    let roles = Vec::from_iter(
        document.blocks.iter().enumerate().map(|(index, block)| (block.role, document.may_define(index))),
    );
    use BlockRole::*;
    let expected = [Heading, Definition, Definition, Paragraph, Cell, Cell, Heading, Bibliography];
    assert_eq!(roles, expected.map(|role| (role, matches!(role, Definition | Paragraph))));
}

#[test]
fn a_manuscripts_line_numbers_and_a_stamp_up_the_margin_are_left_out() {
    let numbers = ["1", "2", "3", "4", "5", "6", "7", "8"];
    let mut glyphs = glyphs(&[column(20.0, 100.0, &numbers), column(50.0, 100.0, &[FULL; 8])].concat());
    glyphs.push(Glyph { character: 'X', font: 0, matrix: [0.0, -20.0, -20.0, 0.0, 40.0, 130.0], advance: 0.5 });
    let mut pages = Pages::default();
    pages.add(1, &FONTS.map(String::from), &glyphs).unwrap();
    assert_eq!(pages.layout().document.files[0].source, [FULL; 8].join(" "));
}

#[test]
fn a_broken_word_has_a_rectangle_on_each_line() {
    let Layout { document, positions } =
        read(&[column(50.0, 100.0, &[&format!("{FULL} con-"), "nected ones."])]).layout();
    let start = document.files[0].source.find("connected").unwrap();
    let found =
        positions.rectangles(&(start..start + 9)).into_iter().map(|own| (own.page, own.left, own.right, own.top));
    assert_eq!(Vec::from_iter(found), [(1, 340.0, 355.0, 92.0), (1, 50.0, 80.0, 104.0)]);
}

#[test]
fn a_page_on_its_side_is_read_and_its_rectangles_lie_on_their_side_too() {
    let turned = |glyph: Glyph| {
        let [a, b, c, d, x, y] = glyph.matrix;
        Glyph { matrix: [-b, a, -d, c, 800.0 - y, x], ..glyph }
    };
    let mut pages = Pages::default();
    let glyphs = Vec::from_iter(glyphs(&column(50.0, 100.0, &[FULL, "and so on."])).into_iter().map(turned));
    pages.add(1, &FONTS.map(String::from), &glyphs).unwrap();
    let Layout { document, positions } = pages.layout();
    assert_eq!(document.files[0].source, format!("{FULL} and so on."));
    let [first] = positions.rectangles(&(0..5))[..] else { panic!("a word is on one line") };
    assert_eq!([first.left, first.top, first.right, first.bottom], [697.5, 50.0, 708.0, 75.0]);
}

#[test]
fn what_has_no_text_to_read_or_is_too_large_is_refused() {
    let stamp = vec![(50.0, 780.0, 8.0, "Downloaded from a library")];
    let unknown = column(50.0, 100.0, &["\u{e001}\u{e002}\u{e003} \u{e004}a"]);
    for (pages, cause) in [(vec![vec![]], "scanned"), (vec![stamp; 3], "scanned"), (vec![unknown], "fonts don't tell")]
    {
        assert!(read(&pages).check_text().unwrap_err().to_string().contains(cause));
    }
    assert!(check_size(100 << 20, 2500).is_ok());
    assert!(check_size(0, 5001).unwrap_err().to_string().contains("5000 pages"));
    assert!(check_size(513 << 20, 1).unwrap_err().to_string().contains("512 MiB"));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn columns_are_read_in_order_however_they_are_drawn(
        lines in prop::collection::vec("([a-z]{5} ){4}[a-z]{4}", 36),
        columns in 1..=3usize,
        order in Just(Vec::from_iter(0..36usize)).prop_shuffle(),
    ) {
        let rows = lines.len() / columns;
        let place = |index: usize| (50.0 + 152.0 * (index / rows) as f32, 100.0 + 12.0 * (index % rows) as f32, 10.0, &*lines[index]);
        let page = order.into_iter().map(place).chain([(50.0, 60.0, 16.0, "A Title That Is Wide Enough to Span Them All")]);
        let expected = format!("A Title That Is Wide Enough to Span Them All\n\n{}", lines.join(" "));
        prop_assert_eq!(text(&[page.collect()]), expected);
    }

    #[test]
    fn every_block_has_a_place_whatever_is_drawn(
        lines in prop::collection::vec((0..40u8, 0..60u8, 6..14u8, "[a-cA1-3(). _*$~^¨é•\u{ad}\u{fb01}-]{0,24}"), 0..40),
    ) {
        let lines = Vec::from_iter(lines.iter().map(|(x, y, size, text)| (5.0 * f32::from(*x), 4.0 * f32::from(*y), f32::from(*size), &**text)));
        let Layout { document, positions } = read(&[lines.clone(), lines.into_iter().rev().step_by(2).collect()]).layout();
        for (index, block) in document.blocks.iter().enumerate() {
            let (_, range) = document.source_of(index, &(0..block.prose.text.len()));
            prop_assert!(!positions.rectangles(&range).is_empty());
            prop_assert!(block.emphasis.iter().all(|range| block.prose.text.get(range.clone()).is_some()));
        }
    }
}
