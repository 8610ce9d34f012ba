//! A clone on Windows, where git turns line ends into CRLF unless .gitattributes forbids it.

use std::fs;
use std::process::Command;

use crate::support::{Workspace, run};

#[test]
fn a_checkout_with_crlf_changes_no_file() {
    let workspace = Workspace::empty();
    let files = [
        ("models/default/vocab-0.txt", "a\nb\n"),
        ("models/light/vocab-0.txt", "a\r\nb\n"),
        ("tests/fixtures/windows.txt", "a\r\nb\r\n"),
        ("scripts/install.sh", "a\nb\n"),
    ];
    workspace.write(".gitattributes", fs::read(".gitattributes").unwrap());
    files.iter().for_each(|(path, text)| workspace.write(path, text));
    for arguments in ["init", "add .", "checkout-index --all --prefix=clone/"] {
        let mut git = Command::new("git");
        run(git.current_dir(workspace.path("")).args(["-c", "core.autocrlf=true"]).args(arguments.split(' ')))
            .succeeds();
    }
    for (path, text) in files {
        assert_eq!(workspace.read(&format!("clone/{path}")), text, "{path}");
    }
}
