//! The classifier, through `classify` alone.
#![allow(clippy::disallowed_methods)]

use clipslop_core::classifier::SelectionClass::{self, Instruction, Material, Mixed};
use clipslop_core::classifier::classify;
use clipslop_core::lexicon;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use unicode_normalization::UnicodeNormalization;

#[derive(serde::Deserialize)]
struct Case {
    text: String,
    expect: SelectionClass,
}

/// Every `classify*.jsonl`, by file name.
fn corpora() -> Vec<(String, Vec<Case>)> {
    let folder = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../fixtures/corpora")).unwrap();
    let mut corpora = Vec::new();
    for file in folder.map(Result::unwrap) {
        let name = file.file_name().into_string().unwrap();
        if name.starts_with("classify") && name.ends_with(".jsonl") {
            let text = std::fs::read_to_string(file.path()).unwrap();
            let cases = serde_json::Deserializer::from_str(&text).into_iter().map(Result::unwrap);
            corpora.push((name, cases.collect()));
        }
    }
    assert!(!corpora.is_empty());
    corpora
}

#[track_caller]
fn check(class: SelectionClass, texts: &[&str]) {
    for text in texts {
        let found = classify(text);
        assert_eq!((found.class, found.rival), (class, None), "{text:?}: {:?}", found.signals);
    }
}

#[track_caller]
fn check_ties(texts: &[&str]) {
    for text in texts {
        assert!(classify(text).is_tie(), "{text:?}: {:?}", classify(text));
    }
}

#[track_caller]
fn check_never_run_unasked(texts: &[&str]) {
    for text in texts {
        let found = classify(text);
        assert!(found.class == Material || found.is_tie(), "{text:?}: {found:?}");
    }
}

#[test]
fn each_corpus_meets_the_targets() {
    for (name, cases) in corpora() {
        let found: Vec<_> = cases.iter().map(|case| (case, classify(&case.text))).collect();
        let wrong: Vec<_> = found.iter().filter(|(case, found)| found.class != case.expect).collect();
        let decisive: Vec<_> = wrong.iter().filter(|(_, found)| !found.is_tie()).map(|(case, _)| &case.text).collect();
        let ties = found.iter().filter(|(_, found)| found.is_tie()).count();
        assert!(wrong.len() * 100 <= cases.len() * 15, "{name}: {} of {} wrong", wrong.len(), cases.len());
        assert!(decisive.len() * 100 <= cases.len() * 5, "{name}: wrong and decisive: {decisive:#?}");
        assert!(ties * 100 <= cases.len() * 25, "{name}: {ties} of {} tied", cases.len());
    }
}

#[test]
fn the_object_of_a_verb_tells_who_is_addressed() {
    check(
        Instruction,
        &["write a short reply", "tell her politely that I agree", "make it less awkward", "напиши отзыв"],
    );
    check(Material, &["Write to me when you land", "Tell us what you think!", "Make yourself at home", "Напиши мне"]);
}

#[test]
fn a_style_alone_is_a_note() {
    check(Instruction, &["less corporate", "warmer pls", "поменьше пафоса", "englanniksi", "plus court"]);
    check(Material, &["The new UI is cleaner and simpler", "Your reply was too long"]);
}

#[test]
fn a_noun_or_a_participle_is_not_an_order() {
    check(Material, &["Draft is ready for review", "Invite sent", "Translated it last night", "Corrigé, merci"]);
}

#[test]
fn a_verb_may_come_last_or_after_its_object() {
    check(Instruction, &["in Stichpunkten zusammenfassen", "kannst du die Mail übersetzen?", "ошибки исправь"]);
}

#[test]
fn typos_and_missing_accents_are_forgiven() {
    check(Instruction, &["sumarize the thread", "tranlsate to french", "kaanna englanniksi", "hazlo mas corto"]);
}

#[test]
fn any_separator_joins_a_note_to_its_material() {
    let (material, note) = ("we cannot ship before the audit is over", "make it more formal");
    for separator in [". ", ", ", "\n", "\n\n", " - ", " — ", " // ", " <- ", " → ", " | ", " + ", " ("] {
        check(Mixed, &[&format!("{material}{separator}{note}"), &format!("{note}{separator}{material}")]);
    }
    check(Mixed, &[&format!("{note}: {material}"), &format!("{note} \"{material}\"")]);
    check(Mixed, &["Hi John, thanks for reaching out. [decline politely] Best, Anna"]);
}

#[test]
fn a_note_and_its_material_may_differ_in_language() {
    check(Mixed, &["Ваш заказ готов. translate to English", "переведи: ci vediamo domani", "translate: 明天见"]);
}

#[test]
fn an_order_that_carries_facts_is_mixed() {
    check(Mixed, &["reply that the server will be down from 2 to 4", "напиши, что я опоздаю на 20 минут из-за пробок"]);
    check(Mixed, &["извинись и скажи, что курьер потерял посылку"]);
    check(Instruction, &["rewrite this so it doesn't sound like I'm blaming anyone", "shorten to 280 chars"]);
}

#[test]
fn orders_meant_for_a_person_are_not_run_unasked() {
    check_never_run_unasked(&[
        "Hi Anna, could you proofread this before I send it? Thanks!",
        "Thanks for the draft. Could you shorten the intro a bit?",
        "She told me \"make it shorter\" and hung up",
        "Hi team,\nplease summarize your week in the doc.\nThanks,\nBob",
        "Translate the contract by Friday and send it to legal",
        "I want to apologize for yesterday",
        "Переведи мне 500 рублей",
        "Please confirm that the payment arrived",
        "Would you be able to provide a short letter?",
    ]);
}

#[test]
fn an_order_that_a_colleague_could_carry_out_is_not_run_unasked() {
    check_never_run_unasked(&[
        "Tell them we'll send the contract tomorrow",
        "Tell them we agree. Ask about the price.",
        "Dile que ya vamos",
        "Please reply in English, I don't speak German",
        "Svara på engelska, jag kan inte svenska",
        "Keep it short, I have a train to catch",
        "Mention my name at the door",
        "I need a quick answer",
        "fix typo in readme",
        "simplify parser",
    ]);
}

#[test]
fn a_pronoun_against_a_clear_note_is_a_tie() {
    check_ties(&["ask when you can expect delivery", "cambia usted por tú"]);
    check(Instruction, &["замени ты на вы"]);
}

#[test]
fn an_arrow_or_a_last_parenthesis_sets_a_note_off() {
    check(Mixed, &["We will not renew (make it formal)"]);
    for text in ["boiler broken since monday -> email to landlord", "You never answer my calls (nicer)"] {
        assert_eq!(classify(text).class, Mixed, "{text:?}");
    }
    check(Material, &["We open at nine (closed on Sundays)"]);
    check_never_run_unasked(&["The menu is online (in German)"]);
}

#[test]
fn a_complaint_about_the_text_belongs_to_the_order() {
    check(Instruction, &["this sounds too harsh, soften it", "das klingt zu steif, mach es lockerer"]);
    check(Mixed, &["the food was cold and the wait was too long. make it polite"]);
}

#[test]
fn the_opener_of_a_message_is_not_a_note() {
    check(Material, &["To sum up, we need more time", "Kurze Info: der Aufzug ist kaputt"]);
    check_never_run_unasked(&["Briefly, the roof leaks", "Polite reminder: rent is due", "Вкратце: проект закрыли"]);
}

#[test]
fn the_name_of_a_text_may_ask_for_it() {
    for text in ["cover letter for this job", "ответ на эту жалобу", "un résumé de ce fil"] {
        assert_eq!(classify(text).class, Instruction, "{text:?}");
    }
}

#[test]
fn the_words_of_writing_force_a_tie_in_any_order() {
    check_ties(&["no clue how one would punctuate this sentence", "tähän sais keksiä paremman otsikon"]);
    check(Material, &["I lost the list yesterday", "my tutor says i need to make the essay shorter but i gave up"]);
}

#[test]
fn a_lead_in_or_a_tail_may_be_a_note_whatever_its_words() {
    check_ties(&["zhuzh: we are closed for the holidays", "\"We are the best in town\" <- yawn"]);
    check(Material, &["ps: we are closed for the holidays", "Parking: the gate is open until six"]);
}

#[test]
fn an_unlisted_style_is_known_by_its_form() {
    for text in ["zingier", "less bureaucratese", "позабористее", "fetziger"] {
        assert_eq!(classify(text).class, Instruction, "{text:?}");
    }
}

#[test]
fn thin_evidence_is_a_tie() {
    check_ties(&["fix this", "confirm the meeting", "Meeting notes", "cant make it tmrw make this polite"]);
}

#[test]
fn an_unknown_language_is_a_tie_when_short_and_material_when_long() {
    check_ties(&["rendilo più breve", "odmów grzecznie", "もっと短くして", "daha kısa yaz", "responde que não posso"]);
    check(
        Material,
        &["Dziękuję za wiadomość, niestety w przyszłym tygodniu jestem na urlopie i odpowiem po powrocie."],
    );
}

#[test]
fn text_without_words_is_material() {
    check(Material, &["", " \n", "👍", "12:30", "…"]);
}

#[test]
fn a_note_is_found_at_either_end_of_a_long_text() {
    let long = "The audit found nothing new, and we are moving on to the next site. ".repeat(2_000);
    check(Material, &[&long]);
    check(Mixed, &[&format!("summarize:\n{long}"), &format!("{long}\nsummarize"), &format!("{long}[shorten] {long}")]);
}

#[test]
fn line_ends_a_bom_curly_quotes_and_decomposed_letters_change_nothing() {
    for case in corpora().into_iter().flat_map(|(_, cases)| cases) {
        let saved: String = case.text.replace('\n', "\r\n").replace('\'', "’").nfd().collect();
        assert_eq!(classify(&format!("\u{FEFF}\n{saved} \r\n")), classify(&case.text), "{:?}", case.text);
    }
}

#[test]
fn every_language_can_give_an_order() {
    for (code, _) in lexicon::entries("classifier.letters") {
        let first = |role| lexicon::rows("classifier.words").find(|row| (row.0, row.1) == (code, role)).unwrap().2;
        check(Instruction, &[&format!("{} {}", first("edit"), first("this"))]);
    }
}

fn word_salad() -> impl Strategy<Value = String> {
    let roles = ["edit", "act", "tell", "change", "final", "style", "that", "reader", "lead", "statement"];
    let words = lexicon::rows("classifier.words").filter(|(_, role, _)| roles.contains(role));
    let word = prop::sample::select(words.map(|(.., word)| word).collect::<Vec<_>>());
    let gap = prop::sample::select(vec![" ", " ", " ", ", ", ": ", "? ", "\n", " + ", " [", "\" ", " \""]);
    prop::collection::vec((word, gap), 0..12)
        .prop_map(|parts| parts.into_iter().flat_map(|(word, gap)| [word, gap]).collect())
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(4),
        failure_persistence: None,
        ..Default::default()
    })]

    #[test]
    fn a_tie_always_offers_material_and_a_note(text in prop_oneof![word_salad(), any::<String>()]) {
        let found = classify(&text);
        prop_assert!(!found.signals.is_empty());
        if let Some(rival) = found.rival {
            prop_assert!((found.class == Material) != (rival == Material));
        }
    }
}
