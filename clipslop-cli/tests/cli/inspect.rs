use serde_json::json;

use crate::support::*;

#[test]
fn a_dry_run_tells_why_each_card_did_or_did_not_run() {
    let run = User::new().run(&["dry-run", &fixture("snapshots/gmail-instruction.json")]);
    insta::assert_snapshot!(run.stdout.split("\n\n────").next().unwrap());
    assert!(run.status == 0 && run.stdout.contains("──── user prompt ────\n=== WORKFLOW ==="));
}

#[test]
fn a_dry_run_takes_the_top_workflow_and_counts_a_recordings_round_trips() {
    let run = User::new().run(&["--json", "dry-run", &fixture("recordings/chatscope-thin.json")]);
    let report = run.json();
    assert_eq!([&report["grammarRow"], &report["tier"], &report["presentation"]], ["emptyField", "base", "chips"]);
    assert_eq!((run.status, &report["chosenID"]), (0, &json!("base.reply")));
    assert_eq!(report["candidateIDs"], json!(["base.reply", "base.write"]));
    assert!(report["axCalls"].as_u64().unwrap() > 0 && report["slots"].as_array().unwrap().len() == 5);
}

#[test]
fn verify_reviews_a_file_however_it_was_saved() {
    let user = User::new();
    let verify = |text: &str| {
        user.pipe(&["verify", &fixture("snapshots/mail-quote-only.json"), "--output", "-", "--json"], text)
    };
    let passed = verify("\u{FEFF}Hi Eve,\r\n\r\nI will look into it.\r\n");
    assert_eq!(
        (passed.status, passed.json()),
        (0, json!({"passed": true, "text": "Hi Eve,\n\nI will look into it.", "warnings": []}))
    );
    let held = verify("I will send the €900.");
    assert_eq!((held.status, &held.json()["warnings"][0]["check"]), (3, &json!("actionableUngrounded")));
    let empty = verify("");
    assert_eq!((empty.status, &empty.json()["passed"]), (1, &json!(false)));
}

#[test]
fn classify_names_the_class() {
    assert_eq!(User::new().run(&["classify", "decline politely"]).stdout, "instruction\n");
    let report = User::new().run(&["classify", "--json", "- Thanks, the parcel arrived this morning."]).json();
    assert_eq!((&report["class"], &report["tie"]), (&json!("material"), &json!(false)));
}

#[test]
fn bad_input_gets_one_line_with_its_place_and_cause() {
    let user = User::new();
    let too_big = vec![b' '; (64 << 20) + 1];
    let inputs: [&[u8]; 7] =
        [b"", b"[]", b"{\n\"field\": {\"value\": 5}}", b"{\"nodes\": 3}", b"{}\n\xFF", b"{\n\n,", &too_big];
    let complaints = inputs.map(|input| {
        let run = user.pipe(&["press", "-", "--json"], input);
        assert_eq!((run.status, &run.json()["outcome"]), (1, &json!("error")));
        run.stderr
    });
    let missing = user.run(&["dry-run", "gone.json"]).stderr;
    let misspelt = user.pipe(&["dry-run", "-", "--workflow", "base.rely"], slack().to_string()).stderr;
    insta::assert_snapshot!(complaints.concat() + &missing + &misspelt);
}

#[test]
fn a_usage_error_exits_with_2_and_is_json_when_asked() {
    let run = User::new().run(&["press", "--json"]);
    assert_eq!((run.status, &run.json()["outcome"]), (2, &json!("error")));
    assert_eq!(run.stderr.matches("error").count(), 1);
}
