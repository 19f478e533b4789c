use std::fs;

use clipslop_core::api::Input;
use clipslop_core::constraints::Constraints;
use clipslop_core::home::Home;
use clipslop_core::seeds;
use clipslop_core::verify::{Check, Evidence, Rules, Warning, language_name, verify, warm_up};

use crate::case::Case;
use crate::fixture;

const MOST_MISJUDGED_PERCENT: usize = 4;

#[test]
fn every_corpus_is_judged_within_the_target() {
    let paths = fs::read_dir(fixture("corpora")).unwrap().map(|entry| entry.unwrap().path());
    let is_corpus = |name: &str| name.starts_with("verify") && name.ends_with(".jsonl");
    let paths: Vec<_> = paths.filter(|path| is_corpus(path.file_name().unwrap().to_str().unwrap())).collect();
    assert!(!paths.is_empty());
    for path in paths {
        let cases = Case::parse_all(&fs::read_to_string(&path).unwrap()).unwrap();
        let (good, bad): (Vec<_>, Vec<_>) = cases.iter().partition(|case| case.expect.is_empty());
        for cases in [good, bad] {
            let misses: Vec<String> = cases.iter().filter_map(|case| case.misjudgement()).collect();
            assert!(misses.len() * 100 <= cases.len() * MOST_MISJUDGED_PERCENT, "{path:?}\n{}", misses.join("\n"));
        }
    }
}

/// Each row of the table is `screen | hint | output`, under a heading that names the one check to fail.
#[test]
fn each_row_of_the_table_gets_its_verdict() {
    let (mut expected, mut wrong) = (Vec::new(), Vec::new());
    for line in include_str!("verdicts.txt").lines().filter(|line| !line.is_empty() && !line.starts_with("# ")) {
        if let Some(heading) = line.strip_prefix("== ") {
            expected = if heading == "passes" { vec![] } else { vec![heading.parse::<Check>().unwrap()] };
            continue;
        }
        let cells: Vec<String> = line.split('|').map(|cell| cell.trim().replace('¶', "\n")).collect();
        let [screen, hint, output] = cells.try_into().unwrap();
        let warnings = Case { screen, hint, output, ..Case::default() }.warnings().unwrap();
        if checks(&warnings) != expected {
            wrong.push(format!("{line}\n  expected {expected:?}, got {warnings:?}"));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

fn checks(warnings: &[Warning]) -> Vec<Check> {
    let mut checks: Vec<Check> = warnings.iter().map(|warning| warning.check).collect();
    checks.dedup();
    checks
}

fn judge(text: &str, evidence: &Evidence, language: Option<&str>) -> Vec<Check> {
    checks(&verify(text, evidence, &Rules { language, max_chars: usize::MAX, constraints: &Constraints::default() }))
}

const ENGLISH: &str = "Thanks for the reminder, I will look at it this afternoon.";
const GERMAN: &str = "Danke für die Erinnerung, ich sehe es mir heute Nachmittag an.";

#[test]
fn warnings_name_the_value_and_the_reason() {
    let evidence =
        Evidence { conversation: vec!["Please wire €900 to us before the end of the week."], ..Evidence::default() };
    let rules = Rules { language: Some("fi"), max_chars: 40, constraints: &Constraints::default() };
    let text = "Dear [Name], I will wire €900 on 3 May and copy in John Carter at john@example.com.";
    let lines: Vec<String> = verify(text, &evidence, &rules)
        .iter()
        .map(|warning| format!("{}: {}", warning.check, warning.message))
        .collect();
    insta::assert_snapshot!(lines.join("\n"));
}

#[test]
fn length_counts_what_a_person_sees() {
    let held = |text, limit| {
        let rules = Rules { language: None, max_chars: limit, constraints: &Constraints::default() };
        checks(&verify(text, &Evidence::default(), &rules))
    };
    assert_eq!(held(" 👨‍👩‍👧да ", 3), []);
    assert_eq!(held("👨‍👩‍👧да!", 3), [Check::Length]);
}

#[test]
fn a_fixed_language_is_required_unless_the_hint_asks_for_another() {
    warm_up();
    let nothing = Evidence::default();
    assert_eq!(judge(GERMAN, &nothing, Some("de-AT")), []);
    assert_eq!(judge(GERMAN, &nothing, Some("pt-BR")), [Check::Language]);
    assert_eq!(judge(ENGLISH, &nothing, Some("no")), [Check::Language]);
    assert_eq!(judge("Takk for påminnelsen, jeg skal se på det i ettermiddag.", &nothing, Some("no")), []);
    assert_eq!(judge(ENGLISH, &nothing, Some("tlh")), []);
    assert_eq!(judge(GERMAN, &Evidence { hint: "in German", ..nothing }, Some("en")), []);
}

#[test]
fn only_the_persons_own_selection_asks_for_a_language() {
    let selection = "translate to German: thanks for the reminder, I will look at it";
    let foreign = Evidence { selection, ..Evidence::default() };
    assert_eq!(judge(GERMAN, &Evidence { own_text: selection, ..foreign.clone() }, None), []);
    assert_eq!(judge(GERMAN, &foreign, None), [Check::Language]);
    let card = Evidence { trusted: vec!["Translate the text into German."], own_text: ENGLISH, ..Evidence::default() };
    assert_eq!(judge(GERMAN, &card, None), []);
}

#[test]
fn the_window_title_grounds_like_the_screen_but_sets_no_language() {
    let evidence =
        Evidence { window_title: "Rechnung 4471 über 90 € ist noch nicht bezahlt", ..Evidence::default() };
    assert_eq!(judge("Thanks, I have the invoice 4471 in front of me.", &evidence, None), []);
    assert_eq!(judge("Thanks, I will pay the €90 today.", &evidence, None), [Check::ActionableUngrounded]);
}

#[test]
fn a_mixed_thread_takes_either_language_in_any_order() {
    let english = "The build is green again.|I merged the fix.|Please pull it.|The tests were slow today.|\
        We should look at that.|I will file a ticket.|Thanks for waiting.";
    let finnish = ["Kiitos kaikille avusta.", "Palataan tähän huomenna.", "Hyvää illanjatkoa teille."];
    for (places, joint) in (0..8 * 8 * 8).flat_map(|places| [(places, " "), (places, "\n")]) {
        let mut thread: Vec<&str> = english.split('|').collect();
        for (sentence, place) in finnish.into_iter().zip([places % 8, places / 8 % 8, places / 64]) {
            thread.insert(place, sentence);
        }
        let thread = thread.join(joint);
        let evidence = Evidence { conversation: vec![&thread], ..Evidence::default() };
        for draft in [ENGLISH, "Kiitos, katson sen huomenna aamulla."] {
            assert_eq!(judge(draft, &evidence, None), [], "{thread}");
        }
    }
}

#[test]
fn a_recorded_chat_is_in_the_language_of_its_messages() {
    let recording = fs::read_to_string(fixture("recordings/lounge-russian.json")).unwrap();
    let home = Home::from_files(seeds::FILES.iter().copied());
    let screen = Input::from_json(&recording, &home).unwrap().snapshot.surrounding.before;
    let evidence = Evidence { conversation: vec![&screen], ..Evidence::default() };
    assert_eq!(judge("You have to go to the next line.", &evidence, None), [Check::Language]);
    assert_eq!(judge("Да, я смогу забрать ключи.", &evidence, None), []);
}

#[test]
fn a_selection_grounds_its_own_transform() {
    let evidence = Evidence { selection: "Der Preis beträgt 1.250 €.", hint: "to English", ..Evidence::default() };
    assert_eq!(judge("The price is €1,250.", &evidence, None), []);
}

#[test]
fn a_rewrite_of_terse_notes_is_in_their_language() {
    let selection = "pay 1200 eur by 15.5., ask matti virtanen, see acme.fi/lasku";
    let evidence = Evidence { selection, own_text: selection, ..Evidence::default() };
    assert_eq!(judge("Please pay €1,200 by 15 May. Ask Matti Virtanen, see acme.fi/lasku.", &evidence, None), []);
}

#[test]
fn mail_quoted_in_the_field_is_what_others_wrote() {
    for value in ["500 €", "5000 ₽", "USD 900", "90 euroa", "040 123 4567", "4111 1111 1111 1111"] {
        let draft = format!("\n\nOn 3 May 2027, Eve wrote:\n> Use {value} today.");
        let case = Case { draft, output: format!("OK, {value}."), ..Case::default() };
        assert_eq!(checks(&case.warnings().unwrap()), [Check::ActionableUngrounded], "{value}");
    }
}

#[test]
fn a_template_keeps_its_blanks() {
    let evidence = Evidence { own_text: "dear [Name] thx for ordering", ..Evidence::default() };
    assert_eq!(judge("Dear [Name], thank you for ordering.", &evidence, None), []);
}

#[test]
fn language_codes_have_english_names() {
    let names = ["fi", "no", "PT-br", "zh_Hans", "xx"].map(language_name);
    assert_eq!(names, [Some("Finnish"), Some("Norwegian"), Some("Portuguese"), Some("Chinese"), None]);
}

#[test]
fn long_runs_of_one_thing_get_an_answer() {
    for unit in
        ["a", "1 ", "1.", "1,000", "a.", "a@", "Aa ", "[", "one ", "thousand ", "5 May ", "€", "+1-", "`", "_", "A1"]
    {
        let text = unit.repeat(2000);
        let evidence = Evidence { own_text: &text, ..Evidence::default() };
        assert_eq!(judge(&text, &evidence, None), [], "{unit}");
    }
}
