//! Cards from the pages of LaTeXML, PreTeXt and bookdown.

use crate::support::{NO_MODEL, Site};

#[test]
fn a_card_is_the_definition_without_what_a_generator_adds() {
    let note = "<span class=ltx_note><sup class=ltx_note_mark>2</sup>A <dfn>rig</dfn> has less.</span>";
    for (body, term, card) in [
        (format!("<p>A <dfn>ring</dfn>{note} has units."), "ring", "A ring has units."),
        (format!("<p>A <dfn>ring</dfn>{note} has units."), "rig", "A rig has less."),
        (
            format!("<div class=ltx_theorem><h6>Definition 1.</h6><p>Let. A <dfn>ring</dfn>{note} adds.</div>"),
            "ring",
            "Definition 1. Let. A ring adds.",
        ),
        (
            "<div class=definition><p><span id=def:r class=definition><b>Definition 1 (<dfn>Ring</dfn>)</b></span> \
             It adds.<p>It multiplies.</div>"
                .into(),
            "Ring",
            "Definition 1 (Ring) It adds. It multiplies.",
        ),
        (
            "<div class=para>A <dfn>ring</dfn> has units and more.</div><article class=example>Integers.</article>"
                .into(),
            "ring",
            "A ring has units and more.",
        ),
    ] {
        let site = Site::of(&body);
        site.mark(NO_MODEL);
        assert_eq!(site.definition(term, "text"), card);
    }
}
