//! What Windows and macOS make of a file's name. These work on text, so they are tested on any system.

/// What canonical paths start with on Windows, on a drive and on a server.
const VERBATIM: &str = r"\\?\";
const VERBATIM_SERVER: &str = r"\\?\UNC\";

/// The same for two names that may be one file, where case and the spelling of accents don't count.
#[cfg(feature = "train")]
pub fn folded(name: &str) -> String {
    use caseless::Caseless;
    use unicode_normalization::UnicodeNormalization;

    name.nfd().default_case_fold().nfd().collect()
}

/// Whether Windows may take it for a device, whatever its extension.
#[cfg(feature = "train")]
pub fn is_reserved(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or_default().to_ascii_uppercase();
    let port = stem.strip_suffix(|last: char| last.is_ascii_digit() || "¹²³".contains(last));
    matches!(&*stem, "CON" | "PRN" | "AUX" | "NUL") || matches!(port, Some("COM" | "LPT"))
}

/// A text that starts with a canonical path, with that path as a user would write it.
pub fn familiar(text: &str) -> String {
    match text.strip_prefix(VERBATIM_SERVER) {
        Some(rest) => format!(r"\\{rest}"),
        None => text.strip_prefix(VERBATIM).unwrap_or(text).into(),
    }
}

/// The address of a canonical folder on Windows. `encode` escapes all but slashes.
#[cfg(feature = "site")]
pub fn folder_url(folder: &str, encode: impl Fn(&str) -> String) -> String {
    let folder = familiar(folder).trim_end_matches('\\').replace('\\', "/") + "/";
    match folder.split_once(':') {
        Some((drive, rest)) => format!("file:///{drive}:{}", encode(rest)),
        None => format!("file:{}", encode(&folder)),
    }
}

#[cfg(all(test, feature = "site", feature = "train"))]
mod tests {
    use super::*;

    #[test]
    fn canonical_paths_of_windows_are_shown_and_linked_without_their_prefix() {
        for (path, shown, url) in [
            (r"\\?\D:\my site\html", r"D:\my site\html", "file:///D:/my%20site/html/"),
            (r"\\?\D:\", r"D:\", "file:///D:/"),
            (r"\\?\UNC\server\share\site", r"\\server\share\site", "file://server/share/site/"),
        ] {
            assert_eq!(familiar(path), shown);
            assert_eq!(folder_url(path, |text| text.replace(' ', "%20")), url);
        }
        assert_eq!(familiar("/home/a.tex: bad"), "/home/a.tex: bad");
    }
}
