//! Scores the classifier on labelled cases: `cargo run -p clipslop-core --example score_classifier -- FILE.jsonl…`.
//!
//! Each line of a file is an object with `text` and the class to `expect`. Misses and ties are printed.
#![allow(clippy::disallowed_methods)]

use std::error::Error;

use clipslop_core::classifier::{SelectionClass, classify};
use clipslop_core::text::normalize_lines;

#[derive(serde::Deserialize)]
struct Case {
    text: String,
    expect: SelectionClass,
}

fn main() -> Result<(), Box<dyn Error>> {
    let (mut cases, mut right, mut wrong_and_decisive, mut ties) = (0, 0, 0, 0);
    for path in std::env::args().skip(1) {
        let file = std::fs::read_to_string(&path).map_err(|error| format!("{path}: {error}"))?;
        for (index, line) in normalize_lines(&file).lines().enumerate().filter(|(_, line)| !line.trim().is_empty()) {
            let case: Case = serde_json::from_str(line).map_err(|error| format!("{path}:{}: {error}", index + 1))?;
            let found = classify(&case.text);
            let is_right = found.class == case.expect;
            cases += 1;
            right += u32::from(is_right);
            wrong_and_decisive += u32::from(!is_right && !found.is_tie());
            ties += u32::from(found.is_tie());
            if !is_right || found.is_tie() {
                let kind = match (is_right, found.is_tie()) {
                    (true, _) => "tie",
                    (false, true) => "miss",
                    (false, false) => "DECISIVE",
                };
                println!("{kind:8} {} for {}: {:?} {:?}", found.class, case.expect, case.text, found.signals);
            }
        }
    }
    if cases == 0 {
        return Err("no cases; usage: score_classifier FILE.jsonl…".into());
    }
    for (name, count) in [("top class right", right), ("wrong and decisive", wrong_and_decisive), ("ties", ties)] {
        println!("{name}: {count} of {cases} ({:.1}%)", 100.0 * f64::from(count) / f64::from(cases));
    }
    Ok(())
}
