//! Telling what is not text. Under a one-byte encoding any file decodes, and would pass for a text with no terms.

use crate::error::{Error, Result};

const UNPACK: &str = "unpack it first";
const SAVE_AS_TEXT: &str = "save it as text, Markdown or HTML";
const SAVE_AS_TABLE: &str = "save it as CSV or JSON Lines";
const GIVE_TEXT: &str = "only text is read";

/// A format's signature with its offset, its name, and what to do about it.
const SIGNATURES: &[(usize, &[u8], &str, &str)] = &[
    (0, b"%PDF-", "a PDF file", "give it to `tag`, `glossary` or `convert`, named .pdf or with --from pdf"),
    (0, b"%!PS-", "a PostScript file", SAVE_AS_TEXT),
    (0, b"{\\rtf", "an RTF document", SAVE_AS_TEXT),
    (0, b"\xf7\x02", "a DVI file", "give its LaTeX source"),
    (0, b"AT&TFORM", "a DjVu document", SAVE_AS_TEXT),
    (0, b"\xd0\xcf\x11\xe0", "an old Word, Excel or PowerPoint file (.doc, .xls, .ppt)", "save it as text or CSV"),
    (0, b"PK\x03\x04", "a ZIP archive", UNPACK),
    (0, b"PK\x05\x06", "a ZIP archive", UNPACK),
    (0, b"\x1f\x8b", "a gzip file", UNPACK),
    (4, b"1AY&SY", "a bzip2 file", UNPACK),
    (0, b"\xfd7zXZ\0", "an xz file", UNPACK),
    (0, b"\x28\xb5\x2f\xfd", "a Zstandard (zstd) file", UNPACK),
    (0, b"\x04\x22\x4d\x18", "an LZ4 file", UNPACK),
    (0, b"7z\xbc\xaf\x27\x1c", "a 7z archive", UNPACK),
    (0, b"Rar!\x1a\x07", "a RAR archive", UNPACK),
    (257, b"ustar\0", "a tar archive", UNPACK),
    (257, b"ustar  \0", "a tar archive", UNPACK),
    (0, b"PAR1\x15", "a Parquet file", SAVE_AS_TABLE),
    (0, b"ARROW1\0", "an Arrow file", SAVE_AS_TABLE),
    (0, b"\xff\xff\xff\xff", "an Arrow stream", SAVE_AS_TABLE),
    (0, b"SQLite format 3\0", "an SQLite database", SAVE_AS_TABLE),
    (0, b"\x89HDF", "an HDF5 file", SAVE_AS_TABLE),
    (0, b"\x93NUMPY", "a NumPy array", SAVE_AS_TABLE),
    (0, b"\x80\x02", "a Python pickle", SAVE_AS_TABLE),
    (0, b"\x80\x03", "a Python pickle", SAVE_AS_TABLE),
    (0, b"\x80\x04\x95", "a Python pickle", SAVE_AS_TABLE),
    (0, b"\x80\x05\x95", "a Python pickle", SAVE_AS_TABLE),
    (0, b"\x89PNG", "a PNG image", GIVE_TEXT),
    (0, b"\xff\xd8\xff", "a JPEG image", GIVE_TEXT),
    (0, b"GIF87a", "a GIF image", GIVE_TEXT),
    (0, b"GIF89a", "a GIF image", GIVE_TEXT),
    (0, b"II*\0", "a TIFF image", GIVE_TEXT),
    (0, b"MM\0*", "a TIFF image", GIVE_TEXT),
    (8, b"WEBPVP8", "a WebP image", GIVE_TEXT),
    (0, b"\x7fELF", "an ELF program", GIVE_TEXT),
];

/// Documents that are ZIP archives, by a name among their first entries.
const ZIPPED: &[(&str, &str, &str)] = &[
    ("application/epub+zip", "an EPUB book", "unpack it, and give its HTML files"),
    ("opendocument.spreadsheet", "an OpenDocument spreadsheet (.ods)", SAVE_AS_TABLE),
    ("opendocument.", "an OpenDocument file (.odt, .odp)", SAVE_AS_TEXT),
    ("word/document", "a Word document (.docx)", SAVE_AS_TEXT),
    ("word/_rels", "a Word document (.docx)", SAVE_AS_TEXT),
    ("xl/work", "an Excel workbook (.xlsx)", SAVE_AS_TABLE),
    ("xl/_rels", "an Excel workbook (.xlsx)", SAVE_AS_TABLE),
    ("ppt/", "a PowerPoint presentation (.pptx)", SAVE_AS_TEXT),
    ("[Content_Types].xml", "a Word, Excel or PowerPoint file (.docx, .xlsx, .pptx)", "save it as text or CSV"),
];

/// Text from a PDF or a terminal has a few control characters. Of compressed bytes, one in ten is such.
const STRAY_CONTROLS: usize = 3;
const BYTES_PER_CONTROL: usize = 20;

/// Refuses a known format by its name. `head` is how the file begins, before any decoding.
pub fn check_signature(head: &[u8]) -> Result<()> {
    let is_at = |offset: usize, signature| head.get(offset..).is_some_and(|rest| rest.starts_with(signature));
    let Some(&(_, signature, name, advice)) = SIGNATURES.iter().find(|known| is_at(known.0, known.1)) else {
        return Ok(());
    };
    let holds = |entry: &str| head.windows(entry.len()).any(|window| window == entry.as_bytes());
    let document = ZIPPED.iter().find(|known| signature.starts_with(b"PK") && holds(known.0));
    let (name, advice) = document.map_or((name, advice), |&(_, name, advice)| (name, advice));
    Err(Error::input(format_args!("this is {name}; {advice}")))
}

/// Refuses all other binary data. `head` is meant to be UTF-8.
pub fn check_controls(head: &[u8]) -> Result<()> {
    let controls = head.iter().filter(|&&byte| byte < b' ' && !b"\t\n\x0b\x0c\r\x1b".contains(&byte)).count();
    if controls > STRAY_CONTROLS.max(head.len() / BYTES_PER_CONTROL) {
        let cause = "this is binary data, not text; if its encoding is UTF-16, give --encoding utf-16, or utf-16be";
        return Err(Error::input(cause));
    }
    Ok(())
}
