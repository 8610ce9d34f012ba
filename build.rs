//! Lists the default model's files for `include_bytes!`, as their names change with their content, and sets the
//! command's stack size on Windows.

use std::path::PathBuf;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    let directory = |variable| PathBuf::from(env::var_os(variable).expect("cargo sets it"));
    let mut entries = String::new();
    println!("cargo::rerun-if-changed=build.rs");
    // Windows would give the main thread 1 MiB, and the command is tested with the 8 MiB of Linux.
    if env::var("CARGO_CFG_TARGET_ENV").is_ok_and(|linker| linker == "msvc") {
        println!("cargo::rustc-link-arg-bins=/STACK:{}", 8 << 20);
    }
    if env::var_os("CARGO_FEATURE_DEFAULT_MODEL").is_some() {
        println!("cargo::rerun-if-changed=models/default");
        for file in fs::read_dir(directory("CARGO_MANIFEST_DIR").join("models/default"))? {
            // Cargo keeps this output for another copy of the source, so it must hold no absolute path.
            let name = file?.file_name();
            let path = format!(r#"concat!(env!("CARGO_MANIFEST_DIR"), "/models/default/", {name:?})"#);
            entries += &format!("({name:?}, include_bytes!({path})),");
        }
    }
    fs::write(directory("OUT_DIR").join("default_model.rs"), format!("&[{entries}]"))
}
