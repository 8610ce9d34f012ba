use definienda_prose::abbreviations::pairs;

/// Each text with its pairs, as "short=long|short=long".
fn check(cases: &[(&str, &str)]) {
    let mut wrong = Vec::new();
    for &(text, expected) in cases {
        let found = pairs(text).into_iter().map(|pair| format!("{}={}", &text[pair.short], &text[pair.long]));
        let found = Vec::from_iter(found).join("|");
        if found != expected {
            wrong.push(format!("{text:?} gives {found:?}"));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

fn check_none(texts: &[&str]) {
    check(&Vec::from_iter(texts.iter().map(|&text| (text, ""))));
}

#[test]
fn brackets_hold_either_form() {
    check(&[
        ("We sample by Markov chain Monte Carlo (MCMC).", "MCMC=Markov chain Monte Carlo"),
        ("We sample by MCMC (Markov chain Monte Carlo).", "MCMC=Markov chain Monte Carlo"),
        ("Plot the probability mass function [PMF] first.", "PMF=probability mass function"),
        ("Two support vector machines (SVMs) vote.", "SVMs=support vector machines"),
        ("Ask the GPU (the graphics processing unit, if any).", "GPU=graphics processing unit"),
        ("It is a FIFO (first in, first out) queue.", "FIFO=first in, first out"),
        ("Find the probability density function (pdf).", "pdf=probability density function"),
        ("It uses a hidden Markov model(HMM).", "HMM=hidden Markov model"),
        ("A self - organizing map ( SOM ) learns.", "SOM=self - organizing map"),
        ("The “garbage collector” (“GC”) runs.", "GC=garbage collector"),
        ("The garbage collector (the \"GC\") runs.", "GC=garbage collector"),
        ("A dead letter (DL) is a dead letter (DL).", "DL=dead letter|DL=dead letter"),
    ]);
}

#[test]
fn letters_come_from_more_than_initials() {
    let cases = [
        ("BERT", "Bidirectional Encoder Representations from Transformers"),
        ("ConvNet", "convolutional neural network"),
        ("seq2seq", "sequence-to-sequence"),
        ("3D", "three-dimensional"),
        ("XSS", "cross-site scripting"),
        ("XML", "Extensible Markup Language"),
        ("ReLU", "rectified linear unit"),
        ("BiLSTM", "bidirectional long short-term memory"),
        ("t-SNE", "t-distributed stochastic neighbour embedding"),
        ("GloVe", "Global Vectors for Word Representation"),
        ("W3C", "World Wide Web Consortium"),
        ("IPv6", "Internet Protocol version 6"),
        ("I/O", "input/output"),
        ("R&D", "research and development"),
        ("i.i.d.", "independent and identically distributed"),
        ("EEG", "electroencephalogram"),
        ("TNT", "2,4,6-trinitrotoluene"),
        ("USGS", "U.S. Geological Survey"),
        ("WHO", "World Health Organization"),
        ("HSV 2", "herpes simplex virus 2"),
        ("IV", "independent variable"),
        ("Hz", "hertz"),
        ("ENS", "École normale supérieure"),
        ("TGF-β", "transforming growth factor beta"),
        ("МГУ", "Московский государственный университет"),
        ("KNN", "$k$-nearest neighbours"),
        ("KNN", r"\(k\)-nearest neighbours"),
        ("SGD", "stochastic\r\n    gradient\u{a0}descent"),
    ];
    for (short, long) in cases {
        check(&[(&format!("Now we turn to the {long} ({short}) again."), &format!("{short}={long}"))]);
    }
}

#[test]
fn a_sentence_may_say_so() {
    check(&[
        ("RAM stands for random access memory and is fast.", "RAM=random access memory"),
        ("Use TLS, which stands\n  for “Transport Layer Security”.", "TLS=Transport Layer Security"),
        ("“Modem” is short for modulator-demodulator.", "Modem=modulator-demodulator"),
        ("A DAG (short for directed acyclic graph) will do.", "DAG=directed acyclic graph"),
        (
            "LASER is an acronym for light amplification by stimulated emission of radiation.",
            "LASER=light amplification by stimulated emission of radiation",
        ),
        ("Take a context-free grammar, or CFG for short.", "CFG=context-free grammar"),
        ("Take a regular expression (\"regex\" for short).", "regex=regular expression"),
        ("Take a finite automaton, or FA, for short.", "FA=finite automaton"),
        ("The greatest common divisor, abbreviated gcd, divides both.", "gcd=greatest common divisor"),
        ("The least upper bound is often abbreviated as 'LUB'.", "LUB=least upper bound"),
        ("The Data Protection Act (hereafter DPA) applies.", "DPA=Data Protection Act"),
        ("The Data Protection Act (hereinafter referred to as the “DPA”) applies.", "DPA=Data Protection Act"),
        ("An abstract syntax tree (or AST) results.", "AST=abstract syntax tree"),
        ("An abstract syntax tree, or AST, results.", "AST=abstract syntax tree"),
    ]);
}

#[test]
fn a_bracket_may_hold_several() {
    check(&[
        (
            "Both deoxyribonucleic acid and ribonucleic acid (DNA; RNA).",
            "DNA=deoxyribonucleic acid|RNA=ribonucleic acid",
        ),
        ("It rose (odds ratio [OR], 1.2; confidence interval [CI] 1.1-1.3).", "OR=odds ratio|CI=confidence interval"),
        ("The true positives and the false alarms (TP and FA).", "TP=true positives|FA=false alarms"),
        // No stretch of the text reads "positive predictive values".
        ("The positive and negative predictive values (PPV and NPV).", "NPV=negative predictive values"),
        ("As shown by Kingma and Ba (KB15).", ""),
        ("Use Markov chain Monte Carlo (MCMC; Smith 2001).", "MCMC=Markov chain Monte Carlo"),
        ("The World Trade Organization (WTO, 2019) agrees.", "WTO=World Trade Organization"),
        ("Report the spread (standard deviation, SD).", "SD=standard deviation"),
        ("The axes (TP: true positives; FP: false positives).", "TP=true positives|FP=false positives"),
    ]);
}

#[test]
fn other_brackets_are_none() {
    check_none(&[
        "It was shown by some measurements (Smith, 2001).",
        "Wash all contaminated dishes (CDC, 2020).",
        "As a baseline comparison [ABC99] shows.",
        "Weigh the mass gain (mg), the mean speed (m/s) and the membrane voltage (mV).",
        "It has a small standard deviation (SD 4).",
        "Time it in many steps (in ms).",
        "By equation (3), lemma (2.1), the sample (S1) and condition (C2).",
        "The figure (Fig. 2) and the table (Table 1) agree.",
        "Axiom (A) gives an inverse image (ii), an index (I) and iron ions (II).",
        "Call f(x), fix(x), max(MX) or items[IT].",
        "Pick a colour (color), a tree (three) or some other (so).",
        "It is a simple thing (see Things).",
        "The CPU (a costly part of the machine) idles.",
        "The groups are A, B, or AB.",
        "Here nil stands for nothing in particular, and it stands for itself too.",
        "It lasts for short periods.",
        "We were lost. Models (LM) help.",
        "Large\n\nmodels (LM) help.",
    ]);
}

#[test]
fn formulas_and_code_are_none() {
    check_none(&[
        "A linear map $linear map (LM)$ and $$linear map (LM)$$.",
        r"A linear map \(linear map (LM)\), or a linear map \(LM\).",
        "The affine basis ($AB$) and the carbon oxide (CO$_2$).",
        r"The \(x\) server (XS) and \(x\)-server (XS).",
    ]);
    check(&[("For $5, a value added tax (VAT) of $1.", "VAT=value added tax")]);
}

#[test]
fn ranges_are_sound_in_any_text() {
    let pieces = "(|(|)|)|[|]| | | |\n|, |; |. |-|$|\\(|\\)|\"|“|”|’|—|A|B|AB|ABs|É|İ|ß|β|₂|𝒜|3|a|al|be|alpha beta |\
        \u{a0}| (AB)|AB (| and | or | stands for | for short| abbreviated ";
    let (pieces, mut seed, mut count) = (Vec::from_iter(pieces.split('|')), 16_u64, 0);
    let mut below = |limit: usize| {
        seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (seed >> 33) as usize % limit
    };
    for _ in 0..5000 {
        let text = String::from_iter((0..below(200)).map(|_| pieces[below(pieces.len())]));
        let found = pairs(&text);
        for pair in &found {
            let is_sound =
                [&pair.short, &pair.long].map(|range| text.get(range.clone()).is_some_and(|form| !form.is_empty()));
            assert_eq!(is_sound, [true; 2], "{text:?}");
            assert!(pair.short.end <= pair.long.start || pair.long.end <= pair.short.start, "{text:?}");
        }
        assert!(found.windows(2).all(|two| two[0].short.end <= two[1].short.start), "{text:?}");
        count += found.len();
    }
    assert!(count > 500, "only {count} pairs");
}
