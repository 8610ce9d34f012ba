//! Finding a page's style sheets: its own, and those of the site that it links or imports.

use std::cell::RefCell;
use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use definienda_prose::read::html::{Media, Style, StyleSheet, Tree};

use super::folder::Folder;
use super::urls;
use crate::error::Result;

/// Each file is parsed once for the whole site.
#[derive(Default)]
pub struct Styles {
    parsed: RefCell<HashMap<(String, Media), Rc<StyleSheet>>>,
}

/// A page's sheets in the order in which they apply, and the files that they came from.
#[derive(Default)]
struct Found {
    sheets: Vec<Rc<StyleSheet>>,
    names: HashSet<String>,
}

impl Styles {
    pub fn apply(&self, tree: &mut Tree, page: &str, folder: &Folder) -> Result<()> {
        let mut found = Found::default();
        for style in tree.styles() {
            match style {
                Style::Own(sheet) => self.add(Rc::new(sheet), page, folder, &mut found)?,
                Style::Linked { href, media } => self.follow(&href, media, page, folder, &mut found)?,
            }
        }
        tree.apply_styles(found.sheets.iter().map(Rc::as_ref));
        Ok(())
    }

    fn add(&self, sheet: Rc<StyleSheet>, name: &str, folder: &Folder, found: &mut Found) -> Result<()> {
        sheet.imports.iter().try_for_each(|(href, media)| self.follow(href, *media, name, folder, found))?;
        found.sheets.push(sheet);
        Ok(())
    }

    fn follow(&self, href: &str, media: Media, from: &str, folder: &Folder, found: &mut Found) -> Result<()> {
        let name = urls::targets(from, href).into_iter().find(|name| folder.input().join(name).is_file());
        let Some(name) = name.filter(|name| media != Media::Never && found.names.insert(name.clone())) else {
            return Ok(());
        };
        let key = (name, media);
        let known = self.parsed.borrow().get(&key).cloned();
        let sheet = match known {
            Some(sheet) => sheet,
            None => Rc::new(StyleSheet::parse(&folder.read_text(key.0.as_ref())?, media)),
        };
        self.parsed.borrow_mut().insert(key.clone(), Rc::clone(&sheet));
        self.add(sheet, &key.0, folder, found)
    }
}
