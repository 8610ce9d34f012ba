//! Normal forms.

#[cfg(target_family = "wasm")]
#[wasm_bindgen::prelude::wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = ["String", "prototype", "normalize"], js_name = call)]
    fn normalize(text: &str, form: &str) -> String;
}

#[cfg(not(target_family = "wasm"))]
fn normalize(text: &str, form: &str) -> String {
    use unicode_normalization::UnicodeNormalization;

    match form {
        "NFC" => text.nfc().collect(),
        "NFKC" => text.nfkc().collect(),
        _ => text.nfkd().collect(),
    }
}

pub fn nfc(text: &str) -> String {
    normalize(text, "NFC")
}

pub fn nfkc(text: &str) -> String {
    normalize(text, "NFKC")
}

pub fn nfkd(text: &str) -> String {
    normalize(text, "NFKD")
}
