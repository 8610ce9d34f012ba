//! `bindgen WASM FOLDER NAME` writes `NAME.js` and `NAME_bg.wasm`, as `wasm-bindgen --target web` does.

use std::env;
use std::error::Error;

use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<(), Box<dyn Error>> {
    let [_, wasm, folder, name] = &Vec::from_iter(env::args())[..] else {
        return Err("usage: bindgen WASM FOLDER NAME".into());
    };
    let mut bindgen = Bindgen::new();
    bindgen.input_path(wasm).out_name(name).web(true)?;
    Ok(bindgen.remove_name_section(true).omit_default_module_path(true).generate(folder)?)
}
