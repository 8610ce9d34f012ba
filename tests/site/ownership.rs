//! A run replaces only what it wrote itself.

use std::fs;
use std::io::{Read, Write};

use crate::support::*;

const DEFINING: &str = "<p>A <dfn>sheaf</dfn> glues.<p>Take a sheaf.";
const OUT: &[&str] = &["--min-score", "1", "--out", "out"];

/// A run fails before it loads a model, names `file`, and changes nothing.
#[track_caller]
fn assert_refused(site: &Site, options: &[&str], file: &str) {
    let before = site.files("..");
    let run = site.run(&[options, &["--model", "./absent"]].concat());
    assert_ne!(run.status, Some(0));
    assert_has(&run.err, &format!("{file}: "));
    assert_eq!(site.files(".."), before);
}

#[test]
fn the_authors_files_in_our_folder_need_overwrite() {
    for name in ["glossary.html", "glossary.css", "glossary.js", "terms.json", "terms.js", "cards.js", "written.txt"] {
        let (site, name) = (Site::of(DEFINING), format!("definienda/{name}"));
        site.write(&name, r#"{"version":1,"pages":[],"terms":[]}"#);
        assert_refused(&site, &[], &name);
        assert_refused(&site, OUT, &name);
    }
    let site = Site::of(DEFINING);
    site.mark(NO_MODEL);
    let written = site.files("");
    site.write("definienda/glossary.css", site.read("definienda/glossary.css") + "h1 { color: teal }");
    assert_refused(&site, &[], "glossary.css");
    site.mark(&[NO_MODEL, &["--overwrite"]].concat());
    assert_eq!(site.files(""), written);
}

#[test]
fn the_glossary_replaces_an_empty_page_that_keeps_its_place() {
    let themed = |main| page(&format!("<nav><a href=a.html>One</a></nav><main>{main}</main><footer>By me</footer>"));
    let sphinx = r##"<section id="a"><span id="b"></span><h1>Terms<a href="#a">¶</a></h1></section>"##;
    let quarto = "<header><nav><a href=a.html>Appendices</a></nav><h1>Glossary</h1><div> </div></header>";
    for empty in [String::new(), "# Glossary\n".into(), themed("<h1>Glossary</h1>\n"), themed(sphinx), themed(quarto)] {
        let site = Site::of(DEFINING);
        site.write("definienda/glossary.html", empty);
        site.mark(OUT);
        site.mark(NO_MODEL);
        assert_has(&site.read("definienda/glossary.html"), "sheaf");
        assert_eq!(site.read("definienda/glossary.html"), site.read("../out/definienda/glossary.html"));
    }
    for own in [
        "<h1>Glossary</h1><p>Mine.",
        "<h1>Glossary</h1><img src=a.png>",
        "<h1>Terms</h1><div id=app></div>",
        "<header><h1>Terms</h1><div>Mine.</div></header>",
        "",
    ] {
        let site = Site::of(DEFINING);
        site.write("definienda/glossary.html", themed(own));
        assert_refused(&site, &[], "glossary.html");
    }
}

#[test]
fn out_keeps_the_files_that_no_run_wrote() {
    let site = Site::of(DEFINING);
    site.write("../out/index.html", page("Mine."));
    assert_refused(&site, OUT, "out/index.html");
    site.mark(&[OUT, &["--overwrite"]].concat());

    site.write("a.css", "one");
    site.write("../out/a.css", "mine");
    assert_refused(&site, OUT, "out/a.css");
    fs::remove_file(site.path("../out/a.css")).unwrap();
    site.mark(OUT);
    site.write("a.css", "two");
    site.mark(OUT);
    assert_eq!(site.read("../out/a.css"), "two");
    site.write("../out/a.css", "edited");
    assert_refused(&site, OUT, "out/a.css");
}

#[test]
fn a_site_that_was_marked_in_place_is_not_an_earlier_output() {
    let (site, other) = (Site::of(DEFINING), Site::of("Another book."));
    other.mark(NO_MODEL);
    other.files("").iter().for_each(|(name, content)| site.write(&format!("../out/{name}"), content));
    assert_refused(&site, OUT, "out/index.html");
}

#[test]
fn output_with_no_record_or_that_was_minified_is_still_ours() {
    for (options, root) in [(NO_MODEL, ""), (OUT, "../out/")] {
        let site = Site::of(DEFINING);
        site.write("a.css", "one");
        site.mark(options);
        fs::remove_file(site.path(&format!("{root}definienda/written.txt"))).unwrap();
        site.write("a.css", "two");
        site.mark(options);
        assert_eq!(site.read(&format!("{root}a.css")), "two");

        for name in
            ["index.html", "definienda/glossary.html", "definienda/glossary.css"].map(|name| [root, name].concat())
        {
            site.write(&name, site.read(&name).replace('\n', ""));
        }
        site.mark(options);
        assert_has(&site.read(&format!("{root}definienda/glossary.css")), "\n");
    }
}

#[test]
fn an_input_is_never_replaced() {
    let site = Site::of(DEFINING);
    site.write("terms.toml", "remove = ['a']");
    site.write("../out/terms.toml", "remove = ['b']");
    assert_refused(&site, &["--out", "out", "--config", "out/terms.toml", "--overwrite"], "out/terms.toml");
}

#[test]
fn a_file_with_the_name_of_the_cache_stays() {
    let site = Site::of(DEFINING);
    site.mark(NO_MODEL);
    let name = format!("../cache/{}", site.files("../cache").keys().next().unwrap());
    site.write(&name, "{\"mine\": 1}\n");
    assert_has(&site.mark(NO_MODEL).err, "going on without a cache");
    assert_eq!(site.read(&name), "{\"mine\": 1}\n");
}

#[test]
fn a_folder_that_another_run_holds_is_refused() {
    let site = Site::of(DEFINING);
    for (options, folder) in [(NO_MODEL, "site"), (OUT, "out")] {
        site.write(&format!("../{folder}/.definienda.lock"), "");
        let lock = fs::File::open(site.path(&format!("../{folder}/.definienda.lock"))).unwrap();
        lock.lock().unwrap();
        assert_has(&site.run(options).err, &format!("{folder}: another run is writing"));
    }
    site.mark(OUT);
    assert!(!site.path("../out/.definienda.lock").exists());
}

#[cfg(unix)]
#[test]
fn no_link_is_written_through() {
    let links = [("definienda", "../elsewhere", NO_MODEL), ("../out/a", "../site/a", OUT), ("b", "../out", OUT)];
    for (link, target, options) in links {
        let site = Site::of(DEFINING);
        ["a/b.html", "../elsewhere/c", "../out/c"].iter().for_each(|name| site.write(name, page(DEFINING)));
        std::os::unix::fs::symlink(target, site.path(link)).unwrap();
        let named = if link == "b" { "out" } else { link.trim_start_matches("../") };
        assert_refused(&site, &[options, &["--overwrite"]].concat(), named);
    }
}

#[cfg(unix)]
#[test]
fn a_file_in_out_keeps_its_mode() {
    use std::os::unix::fs::PermissionsExt;

    let site = Site::of(DEFINING);
    let mode = || fs::metadata(site.path("../out/index.html")).unwrap().permissions().mode() & 0o777;
    fs::set_permissions(site.path("index.html"), PermissionsExt::from_mode(0o640)).unwrap();
    site.mark(OUT);
    assert_eq!(mode(), 0o640);
    fs::set_permissions(site.path("../out/index.html"), PermissionsExt::from_mode(0o600)).unwrap();
    site.write("index.html", page("Changed."));
    site.mark(OUT);
    assert_eq!(mode(), 0o600);
}

fn compress(extension: &str, text: &str) -> Vec<u8> {
    let mut bytes = Vec::new();
    match extension {
        "gz" => {
            flate2::write::GzEncoder::new(&mut bytes, flate2::Compression::fast()).write_all(text.as_bytes()).unwrap()
        }
        "br" => brotli::CompressorWriter::new(&mut bytes, 4096, 1, 22).write_all(text.as_bytes()).unwrap(),
        _ => ruzstd::encoding::compress(text.as_bytes(), &mut bytes, ruzstd::encoding::CompressionLevel::Fastest),
    }
    bytes
}

fn expand(site: &Site, name: &str, extension: &str) -> String {
    let (file, mut text) = (fs::File::open(site.path(&format!("{name}.{extension}"))).unwrap(), String::new());
    let mut decoder: Box<dyn Read> = match extension {
        "gz" => Box::new(flate2::read::GzDecoder::new(file)),
        "br" => Box::new(brotli::Decompressor::new(file, 4096)),
        _ => Box::new(ruzstd::decoding::StreamingDecoder::new(file).unwrap()),
    };
    decoder.read_to_string(&mut text).unwrap();
    text
}

#[test]
fn compressed_copies_agree_with_their_files() {
    const EXTENSIONS: [&str; 3] = ["gz", "br", "zst"];
    for (options, root) in [(NO_MODEL, ""), (OUT, "../out/")] {
        let site = Site::of(DEFINING);
        site.write("other.html", page("Other."));
        let precompress = |name: &str| {
            EXTENSIONS.iter().for_each(|extension| {
                site.write(&format!("{name}.{extension}"), compress(extension, &site.read(name)))
            });
        };
        let assert_agree = |name: &str| {
            assert_eq!(EXTENSIONS.map(|extension| expand(&site, name, extension)), [(); 3].map(|()| site.read(name)));
        };
        let [index, script] = ["index.html", "definienda/terms.js"].map(|name| [root, name].concat());
        precompress("index.html");
        assert_eq!(site.mark(options).err, "");
        assert_eq!(site.links(&index).len(), 1);
        assert_agree(&index);

        precompress(&script);
        site.mark(&[options, &["--exclude", "index.html"]].concat());
        assert!(!site.read(&script).contains("sheaf"));
        assert_agree(&index);
        assert_agree(&script);
    }
}

#[test]
fn an_archive_that_is_no_copy_of_its_page_stays() {
    let (site, archive) = (Site::of(DEFINING), compress("gz", "The first edition."));
    site.write("index.html.gz", &archive);
    assert_has(&site.mark(NO_MODEL).err, "index.html.gz: this is no copy of index.html");
    assert_eq!(site.files("")["index.html.gz"], archive);
}
