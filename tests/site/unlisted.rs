//! Pages that the author holds back are neither quoted, listed nor linked.

use crate::support::*;

const NOINDEX: &str = r#"<meta name="robots" content="noindex">"#;
const PRIVATE: &str = "<p>A <dfn>matroid</dfn> is embargoed.</p>";

/// Two public pages, of which one uses the term that `PRIVATE` defines.
fn public(head: &str) -> Site {
    let pages = [("index.html", "A <dfn>sheaf</dfn> glues."), ("uses.html", "A sheaf, a matroid.")];
    Site::new(&pages.map(|(name, body)| (name, page_with(head, body))))
}

#[track_caller]
fn assert_only_public(site: &Site, root: &str) {
    for (name, content) in site.files(root).iter().filter(|(name, _)| name.starts_with("definienda")) {
        let content = String::from_utf8_lossy(content);
        assert!(!content.contains("embargoed") && !content.contains("staff"), "{name}: {content}");
    }
    assert!(!site.read(&format!("{root}uses.html")).contains("staff"));
}

#[test]
fn a_page_is_unlisted_by_its_own_tags() {
    let site = public("");
    let heads = [
        NOINDEX,
        r#"<META NAME="Robots" CONTENT="NoFollow,NOINDEX">"#,
        "<meta name=robots content=none>",
        "<meta name=googlebot content=noindex>",
        r#"<meta name="quarto:status" content="draft">"#,
        r#"<meta http-equiv="refresh" content="0; url=index.html">"#,
    ];
    heads
        .iter()
        .enumerate()
        .for_each(|(index, head)| site.write(&format!("staff{index}.html"), page_with(head, PRIVATE)));
    site.write("wide.html", page_with("<meta name=robots content='max-image-preview:none'>", "Public."));
    assert_has(&site.mark(NO_MODEL).out, "Skipped (unlisted): staff0.html, staff1.html");
    assert_only_public(&site, "");
    assert_eq!(site.catalog()["pages"], serde_json::json!(["index.html", "uses.html", "wide.html"]));
    assert_eq!(site.links("uses.html"), ["sheaf > index.html#term-sheaf"]);
}

#[test]
fn a_page_is_unlisted_by_the_files_that_hosts_read() {
    let site = public("");
    site.write(
        "robots.txt",
        "User-agent: Bot\r\nDisallow: /uses\r\n\r\nUser-agent: *\r\nUser-agent: Other\r\nDisallow:\r\n\
         Disallow: /a/ # closed\r\nAllow: /a/open\r\nDisallow: /*-old.html$\r\nDisallow: /b%20c/staff$",
    );
    site.write(
        "_headers",
        "/d/:year/*\n  X-Robots-Tag: noindex\n/e/*\n  Basic-Auth: a:b\n/uses\n  X-Frame-Options: DENY",
    );
    site.write("f/.htaccess", "AuthType Basic\nRequire valid-user\n");
    site.write(
        ".htaccess",
        "<Files \"staff.html\">\nRequire all denied\n</Files>\n<FilesMatch x>\nDeny from all\n</FilesMatch>",
    );
    for name in
        ["a/staff1", "staff-old", "b c/staff/index", "d/2020/staff1", "e/staff1", "f/g/staff1", "staff", ".h/staff1"]
    {
        site.write(&format!("{name}.html"), page(PRIVATE));
    }
    ["a.html", "a/open.html"].iter().for_each(|name| site.write(name, page("Public.")));
    site.mark(NO_MODEL);
    assert_only_public(&site, "");
    assert_eq!(site.catalog()["pages"], serde_json::json!(["index.html", "a.html", "a/open.html", "uses.html"]));
}

#[test]
fn a_preview_is_marked_as_usual_but_for_what_it_sets_apart() {
    let site = public(NOINDEX);
    site.write("404.html", page("Not found."));
    site.write("verify.html", "site-verification: 1234");
    site.write("robots.txt", "User-agent: *\nDisallow: /\nDisallow: /staff");
    site.write("staff.html", page_with(NOINDEX, PRIVATE));
    site.mark(NO_MODEL);
    assert_only_public(&site, "");
    assert_eq!(site.links("uses.html"), ["sheaf > index.html#term-sheaf"]);
    assert_has(&site.read("definienda/glossary.html"), NOINDEX);

    // Skipping the public pages does not make a preview of the rest.
    let site = public("");
    site.write("staff.html", page_with(NOINDEX, PRIVATE));
    site.mark(&[NO_MODEL, &["--exclude", "index.html", "--exclude", "uses.html"]].concat());
    assert_only_public(&site, "");
}

#[test]
fn exclude_takes_a_path_as_a_shell_completes_it_and_must_match() {
    let site = public("");
    site.write("[staff]/plan.html", page(PRIVATE));
    let before = site.files("");
    for pattern in ["absent", "site/absent", "[staff]/plan", "site", "["] {
        let run = site.run(&["--exclude", "uses.html", "--exclude", pattern]);
        assert_eq!(run.status, Some(2));
        assert_has(&run.err, &format!("--exclude {pattern:?}: "));
        assert_eq!(site.files(""), before);
    }
    let absolute = site.path("[staff]").display().to_string();
    for pattern in ["[staff]", "site/[staff]/", "./site/[staff]/plan.html", "site/../site/*/plan.*", &absolute] {
        site.mark(&[NO_MODEL, &["--exclude", pattern]].concat());
        assert_eq!(site.terms(), ["sheaf"], "{pattern}");
    }
}

#[test]
fn what_an_earlier_run_published_is_taken_back() {
    let private = page(&format!("{PRIVATE}<p>A sheaf."));
    let later_runs: [(&[&str], &str); 4] = [
        (&[], ""),
        (&["--terms-only"], ""),
        (&["--out", "out"], "../out/"),
        (&["--out", "out", "--terms-only"], "../out/"),
    ];
    for (options, root) in later_runs {
        let site = public("");
        site.write("staff.html", &private);
        site.mark(NO_MODEL);
        site.mark(&[NO_MODEL, &["--out", "out"]].concat());
        assert_has(&site.read(&format!("{root}uses.html")), "staff.html#term-matroid");

        site.mark(&[NO_MODEL, &["--exclude", "staff.html"], options].concat());
        assert_only_public(&site, root);
        assert_eq!(site.read(&format!("{root}staff.html")), private);
        assert_eq!(site.links(&format!("{root}uses.html")), ["sheaf > index.html#term-sheaf"]);
    }
}

#[test]
fn a_page_that_has_left_the_site_loses_its_links_in_out() {
    let (site, options) = (public(""), [NO_MODEL, &["--out", "out"]].concat());
    site.write("old.html", page("A sheaf."));
    site.mark(&options);
    assert_eq!(site.links("../out/old.html").len(), 1);
    std::fs::remove_file(site.path("old.html")).unwrap();
    assert_has(&site.mark(&options).out, "no longer in the site: old.html\n");
    assert_eq!(site.read("../out/old.html"), page("A sheaf."));
}

#[test]
fn an_excluded_site_inside_this_one_keeps_its_own_marks() {
    let (inner, site) = (public(""), Site::of("Home."));
    inner.mark(NO_MODEL);
    inner.files("").iter().for_each(|(name, content)| site.write(&format!("v1/{name}"), content));
    site.mark(&[NO_MODEL, &["--exclude", "v1"]].concat());
    assert_eq!(site.files("v1"), inner.files(""));
}
