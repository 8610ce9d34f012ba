//! Parsing a PDF in a process of its own.
//!
//! A few kilobytes of PDF can unpack to terabytes, in any of many places that only the parser sees, and the parser has
//! no limit for that. A process can be ended when it grows, and takes nothing with it if it crashes.

use std::io::{self, BufRead, BufReader, BufWriter, Read, Write};
use std::process::{self, Child, Command, Stdio};
use std::time::Duration;
use std::{env, thread};

use definienda_prose::read::pdf::{BYTE_LIMIT, Glyph, Pages, check_size};
use hayro_font::hayro_syntax::object::Dict;
use hayro_font::hayro_syntax::{DecryptionError, LoadPdfError, Pdf};

use super::glyphs::Reader;
use crate::corpus::input::Input;

/// Tells the command that it is that process.
const ROLE: &str = "DEFINIENDA_PARSES_PDF";
/// The status with which it refuses a file, after it has said why. It is not 3, which `abort` gives on Windows.
const REFUSED: i32 = 65;
/// What it may take beside the file itself. A page of a real book takes a few megabytes.
const MEMORY_LIMIT: usize = 512 << 20;
const WATCH_INTERVAL: Duration = Duration::from_millis(5);

/// One line of JSON: the names of a page's fonts, and its glyphs.
type SentPage = (Vec<String>, Vec<(char, usize, [f32; 6], f32)>);

/// An error is the cause, for a user.
pub fn read(input: &mut Input) -> Result<Pages, String> {
    let size = input.path.as_ref().and_then(|path| path.metadata().ok()).map_or(0, |file| file.len());
    check_size(size.try_into().unwrap_or(usize::MAX), 0).map_err(|cause| cause.to_string())?;
    let start = |command| {
        Command::new(command).env(ROLE, "1").stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()
    };
    let mut child =
        env::current_exe().and_then(start).map_err(|cause| format!("the PDF parser did not start: {cause}"))?;
    let pages = exchange(input, &mut child);
    if pages.is_err() {
        // It may have ended by itself.
        let _ = child.kill();
    }
    let output = child.wait_with_output().map_err(|cause| cause.to_string())?;
    match output.status.code() {
        Some(REFUSED) => Err(String::from_utf8_lossy(&output.stderr).trim().to_owned()),
        Some(0) => pages,
        _ => pages.and(Err("the PDF is broken, or needs more memory than there is".into())),
    }
}

fn exchange(input: &mut Input, child: &mut Child) -> Result<Pages, String> {
    let (mut sink, source) = child.stdin.take().zip(child.stdout.take()).expect("both are pipes");
    io::copy(&mut input.bytes.by_ref().take(BYTE_LIMIT as u64 + 1), &mut sink).map_err(|cause| cause.to_string())?;
    drop(sink);
    let mut pages = Pages::default();
    for (number, line) in (1..).zip(BufReader::new(source).lines()) {
        // A line is cut short only where the process has died, which its status tells.
        let Some((fonts, glyphs)) = line.ok().and_then(|line| serde_json::from_str::<SentPage>(&line).ok()) else {
            break;
        };
        let glyphs =
            glyphs.into_iter().map(|(character, font, matrix, advance)| Glyph { character, font, matrix, advance });
        pages.add(number, &fonts, &Vec::from_iter(glyphs)).map_err(|cause| cause.to_string())?;
    }
    Ok(pages)
}

/// The command calls this first. It returns only if this process is not there to parse a PDF.
#[cfg(feature = "cli")]
pub fn serve_if_asked() {
    if env::var_os(ROLE).is_some() {
        serve().unwrap_or_else(|cause| refuse(&cause));
        process::exit(0);
    }
}

fn refuse(cause: &str) -> ! {
    eprintln!("{cause}");
    process::exit(REFUSED)
}

fn serve() -> Result<(), String> {
    let mut bytes = Vec::new();
    io::stdin().read_to_end(&mut bytes).map_err(|cause| cause.to_string())?;
    thread::spawn(watch_memory);
    let (pdf, mut sink) = (open(bytes)?, BufWriter::new(io::stdout().lock()));
    let mut reader = Reader::new();
    for (number, page) in (1..).zip(pdf.pages().iter()) {
        let drawing = reader.read(page).map_err(|cause| format!("page {number}: {cause}"))?;
        let glyphs = drawing.glyphs.into_iter().map(|glyph| (glyph.character, glyph.font, glyph.matrix, glyph.advance));
        let page: SentPage = (drawing.fonts, glyphs.collect());
        serde_json::to_writer(&mut sink, &page)
            .map_err(io::Error::from)
            .and_then(|()| writeln!(sink))
            .map_err(|cause| cause.to_string())?;
    }
    sink.flush().map_err(|cause| cause.to_string())
}

fn watch_memory() {
    let used = || memory_stats::memory_stats().map_or(0, |memory| memory.physical_mem);
    let limit = used() + MEMORY_LIMIT;
    while used() <= limit {
        thread::sleep(WATCH_INTERVAL);
    }
    refuse(&format!("the PDF unpacks to more than {} MiB at once, which is the limit", MEMORY_LIMIT >> 20));
}

fn open(bytes: Vec<u8>) -> Result<Pdf, String> {
    let (size, last) = (bytes.len(), |word: &[u8]| bytes.windows(word.len()).rposition(|window| window == word));
    check_size(size, 0).map_err(|cause| cause.to_string())?;
    if !bytes[..size.min(1024)].windows(5).any(|window| window == b"%PDF-") {
        return Err(
            "this is no PDF, as it does not start with %PDF-; a download may have saved a web page instead".into()
        );
    }
    // The parser would give the pages that are left of a download that broke off.
    if last(b"%%EOF") <= last(b"endobj") {
        return Err("the PDF is broken: its end is missing".into());
    }
    let pdf = Pdf::new(bytes).map_err(|fault| match fault {
        LoadPdfError::Decryption(DecryptionError::PasswordProtected) => {
            "the PDF is encrypted, and needs a password; save a copy without one, as `qpdf --decrypt` does"
        }
        LoadPdfError::Decryption(_) => "the PDF is encrypted in a way that can't be read",
        LoadPdfError::Invalid => "the PDF is broken: no page was found in it",
    })?;
    let found = pdf.pages().len();
    check_size(size, found).map_err(|cause| cause.to_string())?;
    match stated_pages(&pdf) {
        Some(stated) if stated > found => {
            Err(format!("the PDF is broken: only {found} of its {stated} pages were found"))
        }
        _ => Ok(pdf),
    }
}

fn stated_pages(pdf: &Pdf) -> Option<usize> {
    pdf.xref().get::<Dict>(pdf.xref().root_id())?.get::<Dict>("Pages")?.get("Count")
}
