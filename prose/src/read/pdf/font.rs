//! What a font's name says of its style. The flags of a PDF's font descriptors are too often wrong.

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Style {
    pub is_italic: bool,
    pub is_bold: bool,
    pub is_monospace: bool,
    pub math: Option<Alphabet>,
}

/// What the letters of a mathematical font look like.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Alphabet {
    Plain,
    Blackboard,
    Script,
    Fraktur,
    /// Large operators and delimiters, which hang below their baseline.
    Extension,
}

// Each list has parts of names in lower case. `^` is the start of a name, and `$` its end.

const ALPHABETS: &[(Alphabet, &str)] = &[
    (Alphabet::Extension, "cmex ^lmex mathextension ^mtex ^mt2ex txex pxex ^euex ^esint x_size"),
    (Alphabet::Blackboard, "^msbm ^dsrom ^dsss ^bbm ^bbold txsyb pxsyb katex_ams mathjax_ams"),
    (Alphabet::Script, "^cmsy ^cmbsy mathsymbols ^eusm ^eusb ^rsfs txsy pxsy ^mtsy ^mt2sy x_caligraphic x_script"),
    (Alphabet::Fraktur, "^euf x_fraktur"),
    (
        Alphabet::Plain,
        "^cmmi ^msam ^eurm ^eurb ^stmary ^wasy ^lasy ^mt2 mtmi txmi pxmi txbmi pxbmi ^symbol standardsym mnsymbol \
        katex_math mathjax_math",
    ),
];
/// KaTeX and MathJax set words in their other fonts.
const OTHER_MATH: &str = "math";
const ITALIC: &str = "ital obli slant kursiv -it$ -it- boldit semiboldit lightit mediumit bdit .i$ .bi$ -i$ -bi$ \
    ^cmti ^cmsl ^cmbxti ^cmbxsl ^cmssi ^cmitt ^sfti ^sfsl ^sfbi ^sfbl ^sfsi ^sfso ^sfit ^ecti ^ecsl ^ecbi libertinei \
    libertineti libertineoi libertinetbi libertinetzi libertineobi libertineozi biolinumti biolinumoi";
const BOLD: &str = "bold black heavy demi -medi$ -mediital -bd .b$ .bi$ -b$ -bi$ ^cmb ^cmssbx ^cmmib ^sfb ^sfsx ^sfso \
    ^sfrb ^ecb ^rtxb libertineb libertinetb libertinetz libertineob libertineoz biolinumtb biolinumob";
const MONOSPACE: &str = "mono courier consol typewriter menlo monaco nimbusmon sourcecode firacode cascadia ^cmtt \
    ^cmsltt ^cmitt ^cmvtt ^sftt ^sfit ^sfst ^ectt txtt t1xtt";

impl Style {
    pub fn of_name(name: &str) -> Self {
        // A subset's name starts with six capitals and a plus.
        let name = name.get(6..).and_then(|rest| rest.strip_prefix('+')).unwrap_or(name).to_lowercase();
        // Computer Modern Bright is not bold, nor is Monotype's font monospaced.
        let name = format!("^{}$", name.replace("cmbr", "cm").replace("monotype", "").replace("-identity-h", ""));
        let is_among = |parts: &str| parts.split_whitespace().any(|part| name.contains(part));
        let known = ALPHABETS.iter().find(|(_, parts)| is_among(parts)).map(|&(alphabet, _)| alphabet);
        let math = known.or((name.contains(OTHER_MATH) && !name.contains("mathjax")).then_some(Alphabet::Plain));
        Self {
            is_italic: math.is_none() && is_among(ITALIC),
            is_bold: is_among(BOLD) && math != Some(Alphabet::Script),
            is_monospace: math.is_none() && is_among(MONOSPACE),
            math,
        }
    }
}
