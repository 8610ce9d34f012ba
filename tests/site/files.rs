//! What is written where, and what never is.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::Stdio;

use crate::support::*;

#[test]
fn out_gets_the_whole_site_and_the_input_stays() {
    let site = Site::of(D);
    site.write("img/.hidden.png", b"\x89PNG");
    let before = site.files("");
    site.mark(&["--out", "new/out"]);
    assert_eq!(site.files(""), before);
    site.mark(&[]);
    let [mut out, mut in_place] = ["../new/out", ""].map(|folder| site.files(folder));
    assert_ne!(out.remove("definienda/written.txt"), in_place.remove("definienda/written.txt"));
    assert_eq!(out, in_place);
    assert_eq!(out["img/.hidden.png"], b"\x89PNG");
}

#[test]
fn terms_only_changes_no_page() {
    let site = Site::of(D);
    site.mark(&["--terms-only"]);
    assert_eq!(site.read("index.html"), page(D));
    assert_eq!(site.terms(), ["bipartite"]);
}

#[test]
fn a_page_that_cannot_be_decoded_or_parsed_is_copied_and_named() {
    let faulty = [
        ("latin1.html", b"<p>\n\xe9tale".to_vec(), "line 2: not UTF-8"),
        ("utf16.html", D.encode_utf16().flat_map(u16::to_le_bytes).collect(), "line 1: not UTF-8"),
        ("ambiguous.html", b"<select><xmp><script>a</script></select>".to_vec(), "line 1: "),
        ("deep.html", "<div>".repeat(100_000).into(), "line 1: elements are nested more than 512 deep"),
        ("huge.html", vec![b' '; 13 << 20], "larger than the limit of 12 MiB"),
    ];
    let site = Site::of(D);
    faulty.iter().for_each(|(name, bytes, _)| site.write(name, bytes));
    let run = site.mark(&["--out", "out"]);
    let out = site.files("../out");
    for (name, bytes, cause) in faulty {
        assert!(out[name] == bytes, "{name}");
        assert_has(&run.err, &format!("warning: site/{name}: {cause}"));
    }
    assert_has(&run.out, "Found 1 term");
}

#[test]
fn a_rerun_reads_only_changed_passages() {
    let body = format!("<p>{D}</p><p>One.</p><p>Two.</p>");
    let site = Site::of(&body);
    assert_has(&site.mark(&[]).out, "3 passages, 3 of them new");
    assert_has(&site.mark(&[]).out, "3 passages, 0 of them new");

    // A generator empties its output folder.
    fs::remove_dir_all(site.path("")).unwrap();
    site.write("renamed.html", page(&body.replace("Two", "Three")));
    assert_has(&site.mark(&[]).out, "3 passages, 1 of them new");
    assert_eq!(site.terms(), ["bipartite"]);

    assert_has(&site.mark(&["--min-score", "0.6"]).out, "3 passages, 0 of them new");
    // Below the model's threshold, what its gate has skipped may count.
    assert_has(&site.mark(&["--min-score", "0.01"]).out, "3 passages, 3 of them new");
    for name in site.files("../cache").keys() {
        site.write(&format!("../cache/{name}"), b"[\"damaged\xff");
    }
    assert_has(&site.mark(&["--min-score", "0.01"]).out, "3 passages, 3 of them new");
}

#[test]
fn a_killed_run_leaves_whole_pages_and_the_next_one_finishes() {
    let content = page(&format!("<p>{D}</p><p>Trees are bipartite.</p>"));
    let [killed, whole] = [(); 2].map(|()| Site::of(D));
    for index in 0..400 {
        [&killed, &whole].iter().for_each(|site| site.write(&format!("{index}.html"), &content));
    }
    let mut child = killed.command(&[]).stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    let mut progress = BufReader::new(child.stderr.take().unwrap()).lines().map(Result::unwrap);
    assert_eq!(progress.next().unwrap(), "Reading page 100 of 401");
    assert!(progress.any(|line| line == "Writing page 100 of 401"));
    child.kill().unwrap();
    child.wait().unwrap();
    for index in 0..400 {
        assert_eq!(unmarked(&killed.read(&format!("{index}.html"))), content);
    }
    killed.mark(&[]);
    whole.mark(&[]);
    assert!(killed.files("") == whole.files(""));
}

#[test]
fn folders_that_would_come_to_harm_are_refused() {
    let site = Site::of(D);
    for out in ["site/out", ".", "absent/../site/out"] {
        let run = site.run(&["--out", out]);
        assert_eq!(run.status, Some(2));
        assert_has(&run.err, "--out must lie apart from site");
    }
    assert_has(&Site::new(&[("index.md", D)]).run(&[]).err, "site: there is no HTML page here");
}

#[cfg(unix)]
#[test]
fn permissions_are_kept_and_links_are_not_written_through() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let site = Site::of(D);
    site.write("../elsewhere/a.html", page(D));
    symlink("../elsewhere", site.path("latest")).unwrap();
    fs::set_permissions(site.path("index.html"), PermissionsExt::from_mode(0o440)).unwrap();
    assert_has(&site.mark(&[]).err, "site/latest: a symbolic link is left alone");
    assert_eq!(fs::metadata(site.path("index.html")).unwrap().permissions().mode() & 0o777, 0o440);
    site.mark(&["--out", "out"]);
    assert_has(&site.read("../out/latest/a.html"), "<dfn");
    assert_eq!(site.read("latest/a.html"), page(D));
}
