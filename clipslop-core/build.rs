//! Lists `languages/`, so that adding a language is only adding a file.

#![allow(clippy::disallowed_methods)]

use std::path::Path;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=languages");
    let mut rows = Vec::new();
    for entry in fs::read_dir("languages")? {
        if let Some(code) = entry?.file_name().to_string_lossy().strip_suffix(".txt") {
            let path = format!("concat!(env!(\"CARGO_MANIFEST_DIR\"), \"/languages/{code}.txt\")");
            rows.push(format!("({code:?}, include_str!({path}))"));
        }
    }
    rows.sort();
    let folder = env::var_os("OUT_DIR").expect("cargo sets OUT_DIR");
    fs::write(Path::new(&folder).join("languages.rs"), format!("&[{}]", rows.join(", ")))
}
