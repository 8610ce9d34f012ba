use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

fn spelled(text: &str) -> String {
    let words = words::join(notation::collapse(atoms::scan(text)));
    words.into_iter().map(|word| word.spelling).collect::<Vec<_>>().join("|")
}

fn reader(rules: TextRules, window: usize) -> Reader {
    let letters = ('a'..='z').map(|letter| format!("{letter}\n##{letter}\n"));
    let vocabulary = "[UNK]\n[CLS]\n[SEP]\n-\n[\n]\nwell\nknown\nbipartite\n".to_owned() + &letters.collect::<String>();
    let spec = TokenizerSpec { lowercase: true, strip_accents: true, ..Default::default() };
    Reader { tokenizer: Tokenizer::new(&vocabulary, spec).unwrap(), rules, window }
}

/// One for each kind of tokenizer, and each of the rules.
fn readers(window: usize) -> Vec<Reader> {
    let of_checkpoint = |name, kind, rules| {
        let json = std::fs::read_to_string(format!("tests/fixtures/{name}/tokenizer.json")).unwrap();
        Reader {
            tokenizer: Tokenizer::new(&json, TokenizerSpec { kind, ..Default::default() }).unwrap(),
            rules,
            window,
        }
    };
    let of_each_kind = |rules| {
        [
            reader(rules, window),
            of_checkpoint("tiny-roberta", TokenizerKind::Bpe, rules),
            of_checkpoint("tiny-xlm-roberta", TokenizerKind::Unigram, rules),
        ]
    };
    [TextRules::Plain, TextRules::Scientific].into_iter().flat_map(of_each_kind).collect()
}

#[test]
fn every_tokenizer_ends_words_at_spaces_and_signs() {
    let text = "  The (e\u{301}tale)  ﬁbres\r\nof H2O, 图论 😀 x.";
    for reader in readers(64).into_iter().filter(|reader| reader.rules == TextRules::Plain) {
        let words = Vec::from_iter(reader.read(text).unwrap().words.into_iter().map(|word| &text[word]));
        assert_eq!(words.join("|").replace("图|论", "图论"), "The|(|e\u{301}tale|)|ﬁbres|of|H2O|,|图论|😀|x|.");
    }
}

#[test]
fn what_the_model_reads() {
    for (text, words) in [
        // Compounds
        ("the Hahn–Banach and Cauchy--Schwarz facts", "the|Hahn-Banach|and|Cauchy-Schwarz|facts"),
        ("a C*-algebra, C^*-algebra or *-algebra", "a|x-algebra|,|x-algebra|or|x-algebra"),
        ("an (n,k)-code, (n)-space or ∞-category", "an|x-code|,|x-space|or|x-category"),
        ("the $p$-adic norm's $n$th part", "the|p-adic|norm's|n th|part"),
        ("a snake_case name—and 3.14 too", "a|snake_case|name|—|and|3.14|too"),
        // Formulas with delimiters
        (r"let $f\colon X \to Y$ be \(a\) or \[b \\[2pt] c\].", "let|x|be|x|or|x|."),
        (r"so $$\text{if and only if all of this holds}$$ and $ x + y $", "so|x|and|x"),
        (r"so \begin{align*} a &= b \end{align*} holds", "so|x|holds"),
        (r"a graph {\displaystyle G=\{V,E\}} is", "a|graph|x|is"),
        ("let <math><mi>G</mi></math> be", "let|x|be"),
        // Not formulas
        ("costs $5 and $10 today", "costs|$|5|and|$|10|today"),
        ("an unclosed $ sign and the graph $G$ is", "an|unclosed|$|sign|and|the|graph|G|is"),
        (r"an unclosed \( sign and \(y\) is", r"an|unclosed|\|(|sign|and|y|is"),
        ("(i) first * A second", "(|i|)|first|*|A|second"),
        // Formulas in Unicode
        ("Let G=(V, E) be a graph and v ∈ V a vertex.", "Let|x|be|a|graph|and|x|a|vertex|."),
        ("if 𝒜𝓑 is x_max or ⊆subsets (or not)", "if|x|is|x|or|x|subsets|(|or|not|)"),
        ("let f := g, that is: a map", "let|x|,|that|is|:|a|map"),
        ("an α-helix with G' inside", "an|x-helix|with|x|inside"),
        // Markup
        (r"\begin{definition}\label{d} is \emph{bipartite} if\end{definition}", "is|bipartite|if"),
        (r#"is {\em \'etale} or~\textbf{K\"{a}hler}"#, "is|étale|or|Kähler"),
        ("is **bold**, *slanted* or _low_ here", "is|bold|,|slanted|or|low|here"),
        ("<p>is <dfn id=\"a\">bi</dfn>partite</p><p>if", "is|bipartite|if"),
        // As pasted
        ("ﬁnite bi\u{ad}par\u{ad}\ntite\u{a0}graph\r\nhere", "finite|bipartite|graph|here"),
        ("图论😀graph", "图|论|😀|graph"),
    ] {
        assert_eq!(spelled(text), words, "{text}");
    }
}

#[test]
fn a_hyphen_at_a_lines_end_is_kept_only_where_it_belongs() {
    let ids = |text| reader(TextRules::Scientific, 64).read(text).unwrap().windows.remove(0).ids;
    assert_eq!(ids("bipar-\ntite"), ids("bipartite"));
    assert_eq!(ids("well-\r\nknown"), ids("well-known"));
}

#[test]
fn typed_special_tokens_are_ordinary_characters() {
    for reader in readers(64) {
        let ids = reader.read("well [SEP] [CLS] </s> <s> known").unwrap().windows.remove(0).ids;
        assert!(ids[1..ids.len() - 1].iter().all(|id| !reader.tokenizer.ends.contains(id)));
    }
}

#[test]
fn a_passage_past_the_limit_is_refused() {
    let error = reader(TextRules::Scientific, 64).read(&" ".repeat(PASSAGE_LIMIT + 1)).err().unwrap();
    assert!(error.to_string().contains("limit of 16 MiB"));
}

fn awkward_text() -> impl Strategy<Value = String> {
    let parts = [
        "word",
        "a",
        "12",
        " ",
        "\n",
        "-",
        "$",
        "$$",
        r"\(",
        r"\)",
        r"\",
        "{",
        "}",
        "*",
        "_",
        "(",
        ")",
        "∈",
        "𝒜",
        "\u{301}",
        "\u{ad}",
        "<math",
        "</math>",
        "<b>",
        r"\emph{",
        r"\'",
        r"{\displaystyle",
        r"\begin{math}",
        "İ",
        "ﷺ",
        "图",
    ];
    let part = prop_oneof![4 => prop::sample::select(parts.to_vec()).prop_map(String::from), 1 => any::<char>().prop_map(String::from)];
    prop::collection::vec(part, 0..120).prop_map(|parts| parts.concat())
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 2000, failure_persistence: None, ..Default::default() })]

    #[test]
    fn words_are_ordered_slices_and_windows_cover_them(text in awkward_text(), window in SMALLEST_WINDOW..40, which in 0..6usize) {
        let Reading { words, windows } = readers(window)[which].read(&text).unwrap();
        prop_assert!(words.iter().all(|word| text.get(word.clone()).is_some_and(|word| !word.is_empty())));
        prop_assert!(words.windows(2).all(|pair| pair[0].end <= pair[1].start));
        prop_assert!(windows.iter().flat_map(|window| window.core.clone()).eq(0..words.len()));
        for Window { ids, word_starts, words, core, .. } in windows {
            prop_assert!(ids.len() <= window && word_starts.len() == words.len() && !words.is_empty());
            prop_assert!(words.start <= core.start && core.end <= words.end);
        }
    }
}
