//! The widget's copy of the rules.

use std::{env, fs};

use definienda_prose::word_rules;

#[test]
fn the_widget_has_the_current_rules() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../pkg/src/widget/word-rules.json");
    if env::var_os("UPDATE_WORD_RULES").is_some() {
        fs::write(path, word_rules::json()).unwrap();
    }
    let written = fs::read_to_string(path).unwrap().replace("\r\n", "\n");
    assert_eq!(written, word_rules::json(), "run this test again with UPDATE_WORD_RULES=1");
}
