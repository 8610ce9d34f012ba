//! The entries of the packages glossaries, acronym and acro, and what the commands that use them print.

use super::tokens::{Tokens, settings, written};
use crate::error::Result;
use crate::spelling::spell;

#[derive(Default)]
pub struct Entry {
    /// An acronym, or the name of a glossary's entry.
    short: Phrase,
    long: Option<Phrase>,
}

/// As TeX.
#[derive(Default)]
struct Phrase {
    singular: String,
    /// If it is not made with an "s".
    plural: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    /// Full at the first use, and short from then on.
    Automatic,
    Short,
    Long,
    /// The long form, and the short one in parentheses.
    Full,
}

/// What a command asks for.
#[derive(Clone, Copy)]
pub struct Usage {
    pub form: Form,
    pub is_plural: bool,
    pub is_capitalized: bool,
}

impl Usage {
    pub fn of(command: &str) -> Option<Self> {
        let is_capitalized = command.starts_with(['A', 'G']);
        let command = command.to_ascii_lowercase();
        let form = |name: &str| match name {
            "gls" | "ac" => Some(Form::Automatic),
            "acrshort" | "glsxtrshort" | "glsentryshort" | "glsfmtshort" | "acs" | "acsu" | "glstext" | "glsname"
            | "glsentrytext" | "glsentryname" => Some(Form::Short),
            "acrlong" | "glsxtrlong" | "glsentrylong" | "glsfmtlong" | "acl" | "aclu" => Some(Form::Long),
            "acrfull" | "glsxtrfull" | "glsentryfull" | "glsfirst" | "acf" | "acfi" => Some(Form::Full),
            _ => None,
        };
        let plural = || match command.as_str() {
            "glsplural" | "glsentryplural" => Some(Form::Short),
            name => ["pl", "p", "plural"].iter().find_map(|ending| form(name.strip_suffix(ending)?)),
        };
        let singular = form(&command);
        Some(Self { form: singular.or_else(plural)?, is_plural: singular.is_none(), is_capitalized })
    }
}

impl Entry {
    /// The pieces of TeX that a use prints.
    pub fn printed(&self, Usage { form, is_plural, .. }: Usage, is_first: bool) -> Vec<&str> {
        let short = self.short.printed(is_plural);
        let Some(long) = self.long.as_ref().map(|long| long.printed(is_plural)) else { return short.into() };
        match form {
            Form::Long => long.into(),
            Form::Short => short.into(),
            Form::Automatic if !is_first => short.into(),
            Form::Automatic | Form::Full => [&long[..], &[" ("], &short, &[")"]].concat(),
        }
    }
}

impl Entry {
    /// The short and the long form of an acronym, as a reader would write them.
    pub fn forms(&self) -> Option<[String; 2]> {
        let as_read = |tex: &String| spell(tex, std::iter::once(0..tex.len())).concat();
        Some([&self.short.singular, &self.long.as_ref()?.singular].map(as_read))
    }
}

impl Phrase {
    fn printed(&self, is_plural: bool) -> [&str; 2] {
        match self.plural.as_ref().filter(|_| is_plural) {
            Some(plural) => [plural, ""],
            None => [&self.singular, if is_plural { "s" } else { "" }],
        }
    }
}

/// Reads the rest of an entry's declaration, if `command` starts one, and gives it with its key.
pub fn declaration(command: &str, tokens: &mut Tokens) -> Result<Option<(String, Entry)>> {
    let (key, short, long, settings) = match command {
        "newacronym" | "newabbreviation" => {
            let settings = settings(&tokens.option().unwrap_or_default());
            (tokens.name()?, Some(tokens.name()?), Some(tokens.name()?), settings)
        }
        "acro" | "acrodef" | "newacro" => {
            let (key, short) = (tokens.name()?, tokens.option().map(|short| written(&short)));
            (key, short, Some(tokens.name()?), Vec::new())
        }
        "newglossaryentry" | "provideglossaryentry" | "longnewglossaryentry" | "DeclareAcronym" => {
            let (key, settings) = (tokens.name()?, settings(&tokens.argument()?));
            if command.starts_with("long") {
                tokens.argument()?;
            }
            (key, None, None, settings)
        }
        _ => return Ok(None),
    };
    let setting = |names: &[&str]| {
        names.iter().find_map(|name| settings.iter().find(|(key, _)| key == name)).map(|(_, value)| value.clone())
    };
    let short = Phrase {
        singular: short.or_else(|| setting(&["short", "text", "name"])).unwrap_or_else(|| key.clone()),
        plural: setting(&["shortplural", "plural", "short-plural-form"]),
    };
    let long = long.or_else(|| setting(&["long"]));
    let long = long.map(|singular| Phrase { singular, plural: setting(&["longplural", "long-plural-form"]) });
    Ok(Some((key, Entry { short, long })))
}
