//! What elements are for, going by the HTML that generators write.

use lol_html::Selector;

use crate::error::{Error, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// Holds the prose, by the user's choice.
    Selected,
    Main,
    /// Stands beside the main text, as a sidebar or the readers' comments do.
    Peripheral,
    /// Is not prose.
    Ignored,
    /// Is left alone, by the user's choice.
    Excluded,
    /// Can be neither seen nor opened.
    Hidden,
    /// Is hidden until a reader opens it.
    Panel,
    /// Opens the element that it names, or that follows it.
    Toggle,
    /// Lays its children out in rows or columns.
    Arranged,
    /// Parts the words before it from those inside and after it.
    Block,
    Heading,
    Code,
    Formula,
    DisplayFormula,
    Italic,
    Bold,
    /// Undoes italics.
    Upright,
    /// Undoes bold.
    Medium,
    Link,
    /// Already answers a click or a pointer.
    Interactive,
    /// The author's own mark on a defined term.
    DefinedTerm,
    GlossaryTerm,
    /// Marked as the name of a command, a file, a variable or a work.
    Name,
    DefinitionBox,
    /// Holds an example, an exercise or its solution.
    ExampleBox,
    ProofBox,
    Caption,
    Cell,
    TableOfContents,
    Bibliography,
    /// Holds footnotes, or a note in the margin.
    Note,
    /// A note that is written inside the sentence that it is about.
    InlineNote,
    /// A note's number, or the link back from it.
    NoteMark,
    /// A box whose title tells what it holds.
    TitledBox,
    NextLink,
    PreviousLink,
    /// Shows that a script will build the page anew.
    Hydration,
    /// Shows that a page is not meant to be found.
    Draft,
}

pub(super) const CONVENTIONS: &[(Role, &str)] = &[
    (Role::Main, "main, [role=main]"),
    (
        Role::Peripheral,
        "aside, [role=complementary], .sidebar, #sidebar, .comments, #comments, .comment-list, .commentlist, .comment",
    ),
    (
        Role::Ignored,
        "head, title, script, style, template, noscript, nav, [role=navigation], footer, body > header, dialog, \
         button, select, textarea, input, svg, img, canvas, audio, video, iframe, object, rt, rp, [contenteditable], \
         .headerlink, .hash-link, .eqno, .MathJax_Preview, .footnote-reference, .footnote-ref, sup > a, \
         .admonition-title, .markdown-alert-title, .blockquote-tag-title, [class*=admonitionHeading], .linenos, \
         datalist, option, output, progress, meter",
    ),
    // What LaTeXML, PreTeXt, bookdown, DocBook, Texinfo and mdBook add to the author's text.
    (
        Role::Ignored,
        ".ltx_tag_equation, .ltx_eqn_eqno, li > .ltx_tag_item, .ltx_ERROR, .ltx_page_header, .ltx_page_footer, \
         .ltx_rdf, .autopermalink, #latex-macros, .ptx-content-footer, .ptx-page-footer, .anchor-section, \
         .book-header, a.navigation, .navheader, .navfooter, .nav-panel, .copiable-link, code > .boring, figure > .file-name",
    ),
    // What VitePress and Starlight add.
    (Role::Ignored, ".custom-block-title, [class*=language-] > span.lang, .starlight-aside__title"),
    // What MyST adds.
    (
        Role::Ignored,
        ".myst-fm-block > :not(h1), .myst-tab-set-row, .myst-footnotes-header, a[title='Link to this Equation']",
    ),
    // Diagrams, charts, programs and editors, whose text a script reads.
    (
        Role::Ignored,
        ".mermaid, .language-mermaid, .plantuml, .graphviz, .wavedrom, .vega, .vega-lite, .vegalite, .flowchart, \
         .sequence-diagram, .markmap, .nomnoml, .tikz, .kroki, .echarts, .chartjs, .abc-notation, .smiles, .geojson, \
         .asciimath, .sage, .sagecell, .CodeMirror, .cm-editor, .monaco-editor, .ace_editor, [data-markdown], \
         py-script, py-config, py-repl, math-field, md-block, zero-md",
    ),
    (
        Role::Panel,
        "[role=tabpanel], [class*=tab-pane], [class*=tab-content], .tabcontent, .tabbed-block, .tabbed-content, \
         .collapse, .accordion-content, .accordion-panel, .carousel-item, .toggle-content, .reveal section, \
         .myst-tab-item-text > div",
    ),
    (
        Role::Toggle,
        "[aria-expanded], [data-toggle], [data-bs-toggle], [role=tab], [onclick], .accordion, .collapsible, \
         details[data-collapsed] > summary",
    ),
    (
        Role::Block,
        "address, article, aside, blockquote, body, caption, center, dd, details, div, dl, dt, fieldset, figcaption, \
         figure, footer, form, h1, h2, h3, h4, h5, h6, header, hgroup, hr, label, legend, li, main, menu, nav, ol, p, \
         pre, section, summary, table, tbody, td, tfoot, th, thead, tr, ul",
    ),
    (Role::Heading, "h1, h2, h3, h4, h5, h6, [role=heading]"),
    (Role::Code, "pre, code, kbd, samp, tt, dt.sig, .ltx_listing, .ltx_lstlisting, .ltx_verbatim"),
    (
        Role::Formula,
        "math, mjx-container, .katex, .katex-display, .MathJax, .MathJax_Display, .mwe-math-element, .arithmatex, \
         span.math, div.math, img.math, script[type^='math/tex']",
    ),
    (
        Role::DisplayFormula,
        "math[display=block], mjx-container[display], .katex-display, .MathJax_Display, div.arithmatex, div.math, \
         .math.display, script[type*='mode=display'], .ltx_eqn_table math",
    ),
    (Role::Link, "a[href]"),
    (
        Role::Interactive,
        "a[href], abbr, acronym, span[title], span[onclick], label, summary, astro-island, [role=tab], [role=button], \
         [role=link], [role=menuitem], [role=option], [role=checkbox], [role=radio], [role=switch]",
    ),
    // The classes are those of LaTeXML, TeX4ht, LaTeX2HTML, DocBook, Sphinx, OpenStax, Bootstrap and Tailwind.
    (
        Role::Italic,
        "em, i, dfn, cite:not(.ltx_cite), var, .ltx_font_italic, .ltx_font_slanted, span[class^=cmti-], \
         span[class^=ecti-], .textit, .emphasis, .firstterm, .versionmodified, [data-effect=italics], .italic, \
         .fst-italic, .font-italic",
    ),
    (
        Role::Bold,
        "b, strong, dt, th, .ltx_font_bold, span[class^=cmbx], span[class^=ecbx], .textbf, .bold, .strong, \
         .terminology, [data-effect=bold], [data-type=term]:not(.no-emphasis), .fw-bold, .font-weight-bold, \
         .font-bold, .font-semibold",
    ),
    (Role::Upright, ".ltx_font_upright, [data-effect=normal], .fst-normal, .not-italic"),
    (Role::Medium, ".ltx_font_medium, .fw-normal, .font-weight-normal, .font-normal"),
    (Role::DefinedTerm, "dfn, em.dfn, .firstterm"),
    (
        Role::GlossaryTerm,
        "dl.glossary > dt, .glossary > dl > dt, .glossdiv > dl > dt, .glosslist > dl > dt, [role=doc-glossary] dt, \
         dt[id^=term-]",
    ),
    // The classes are those of DocBook and Sphinx.
    (
        Role::Name,
        "var, cite, span.command, strong.command, strong.program, span.application, span.filename, .citerefentry, \
         .manpage, .replaceable, .foreignphrase, .guilabel, .guimenu, .menuselection",
    ),
    // bookdown gives a box's class to its title too, which has the id.
    (
        Role::DefinitionBox,
        "div.definition, .definition:not([id^='def:']), .defn, .definition-like, .bookdown-definition, \
         .ltx_theorem_definition, [class*=admonition-definition]",
    ),
    (
        Role::ExampleBox,
        ".example, .exercise, .exercises, .solution, .example-like, .exercise-like, .project-like, .solution-like, \
         .ltx_theorem_example, .ltx_theorem_exercise, [class*=admonition-example], [role=doc-example], \
         [data-type=example], [data-type=exercise]",
    ),
    (Role::ProofBox, ".ltx_proof, .hiddenproof, article.proof, [data-type=proof]"),
    (Role::Caption, "caption, figcaption, .caption, .ltx_caption, .figure-caption"),
    (Role::Cell, "td:not(.ltx_eqn_cell), th, [role=cell], [role=gridcell]"),
    (Role::TableOfContents, ".toc, div#toc, div#TOC, .toctree-wrapper, .table-of-contents, .ltx_TOC, [role=doc-toc]"),
    (
        Role::Bibliography,
        ".bibliography, .references, .csl-bib-body, .csl-entry, .ltx_bibliography, .thebibliography, .bib, \
         div.citation, dl.citation, [role=doc-bibliography], [role=doc-biblioentry]",
    ),
    (
        Role::Note,
        ".footnotes, .footnote, .footnote-definition, .sidenote, .marginnote, .column-margin, aside.margin, \
         .aside-like, [role=doc-footnote], [role=doc-endnotes], [role=doc-endnote], .myst-footnotes",
    ),
    (
        Role::InlineNote,
        ".ltx_note, .ptx-footnote, span.sidenote, span.marginnote, span.footnote, span.aside, span.column-margin",
    ),
    (
        Role::NoteMark,
        ".ltx_note_mark, .ltx_tag_note, .ltx_note_type, .ptx-footnote__number, a.fn-knowl, .margin-toggle, \
         .sidenote-number, .footnote-back, .footnote-backref",
    ),
    (
        Role::TitledBox,
        ".admonition, .theme-admonition, .callout, .theorem, .ltx_theorem, .theorem-like, .remark-like, .proof, \
         .custom-block, aside, blockquote, details",
    ),
    (Role::NextLink, "link[rel~=next], a[rel~=next], a.pagination-nav__link--next, a.pager-link.next"),
    (Role::PreviousLink, "link[rel~=prev], a[rel~=prev], a.pagination-nav__link--prev, a.pager-link.prev"),
    (
        Role::Hydration,
        "#__docusaurus, #___gatsby, #__nuxt, #__NEXT_DATA__, script[src*='/_next/'], \
         meta[name=generator][content^=VitePress], meta[name=generator][content^=VuePress], \
         meta[name=generator][content=mystmd], link[rel=modulepreload][href*='/entry.client'], \
         [data-sveltekit-preload-data], [data-reactroot], [data-server-rendered], [ng-server-context]",
    ),
    (Role::Draft, ".theme-unlisted-banner, .theme-draft-banner, meta[name='quarto:status'][content^=draft]"),
];

/// The selectors that give elements their roles.
pub struct Roles {
    pub(crate) selectors: Vec<(Role, Selector)>,
}

impl Default for Roles {
    fn default() -> Self {
        let parse = |&(role, css): &(Role, &str)| (role, css.parse().expect("the conventions are valid selectors"));
        Self { selectors: CONVENTIONS.iter().map(parse).collect() }
    }
}

impl Roles {
    pub fn add(&mut self, role: Role, css: &str) -> Result<()> {
        let selector = css.parse().map_err(|cause| Error::new(cause).at(format_args!("the selector {css:?}")))?;
        self.selectors.push((role, selector));
        Ok(())
    }

    /// In the order in which they were added.
    pub fn selectors_of(&self, role: Role) -> impl Iterator<Item = &Selector> {
        self.selectors.iter().filter(move |&&(assigned, _)| assigned == role).map(|(_, selector)| selector)
    }

    pub(crate) fn assigns(&self, role: Role) -> bool {
        self.selectors_of(role).next().is_some()
    }
}
