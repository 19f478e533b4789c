//! Scores the verifier on corpus files: `cargo run -p clipslop-core --example score_verifier -- FILE…`

#![allow(clippy::disallowed_methods)]

#[path = "../tests/verify/case.rs"]
mod case;

use case::Case;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let paths: Vec<String> = std::env::args().skip(1).collect();
    if paths.is_empty() {
        return Err("name one or more verify*.jsonl files".into());
    }
    for path in paths {
        let cases = Case::parse_all(&std::fs::read_to_string(&path)?)?;
        let (good, bad): (Vec<_>, Vec<_>) = cases.iter().partition(|case| case.expect.is_empty());
        println!("{path}");
        for (label, cases) in [("bad drafts missed", bad), ("good drafts held", good)] {
            let misses: Vec<String> = cases.iter().filter_map(|case| case.misjudgement()).collect();
            misses.iter().for_each(|miss| println!("{miss}"));
            let percent = 100.0 * misses.len() as f64 / cases.len().max(1) as f64;
            println!("{label}: {} of {} ({percent:.1}%)", misses.len(), cases.len());
        }
    }
    Ok(())
}
