use clipslop_core::output::{Site, Unusable, finish, preview};

/// The field after the paste. In `field`, `|` is the caret and `⟦…⟧` the selection.
fn pasted(field: &str, model_text: &str) -> String {
    let field = field.replace('|', "⟦⟧");
    let (before, rest) = field.split_once('⟦').unwrap();
    let (selected, after) = rest.split_once('⟧').unwrap();
    let text = finish(model_text, &Site { before, selected, after, is_pasted: true }, "").unwrap();
    format!("{before}{text}{after}")
}

#[track_caller]
fn check(rows: &[(&str, &str, &str)]) {
    for (field, model_text, expected) in rows {
        assert_eq!(pasted(field, model_text), *expected, "{field:?} + {model_text:?}");
    }
}

#[test]
fn reasoning_is_stripped() {
    check(&[
        ("|", "<think>hm</think>\n\nHello", "Hello"),
        ("|", "<THINKING>a\nb</THINKING>Hello", "Hello"),
        ("|", "so a greeting</think>\nHello", "Hello"),
        ("|", "<think>a</think><think>b</think>Hello", "Hello"),
        ("Hi,|", "<think>hm</think>\n\nhow are you?", "Hi, how are you?"),
        ("|", "Strip the `<think>` and `</think>` tags.", "Strip the `<think>` and `</think>` tags."),
        ("⟦<think>is a tag</think> ok⟧", "<think>is a tag</think>, OK?", "<think>is a tag</think>, OK?"),
        ("|", "Cut up to the </think> tag first.", "Cut up to the </think> tag first."),
        ("|", "It prints:\n```\n<think>\nhm\n</think>\n```", "It prints:\n```\n<think>\nhm\n</think>\n```"),
        ("|", "<think>a ``` b</think><think>c</think>Hello", "Hello"),
        ("⟦teh </think> tag⟧", "<think>a typo</think>The </think> tag", "The </think> tag"),
    ]);
}

#[test]
fn no_answer_is_a_failure() {
    let site = Site { before: "We agreed", is_pasted: true, ..Site::default() };
    assert_eq!(finish("<think>let me see", &site, ""), Err(Unusable::UnclosedReasoning));
    for nothing in ["", " \n", "<think>a</think>", "\"\"", "We agreed", "\u{1B}[0m"] {
        assert_eq!(finish(nothing, &site, ""), Err(Unusable::Empty), "{nothing:?}");
    }
}

#[test]
fn a_preview_never_shows_reasoning_wherever_the_stream_is_cut() {
    let stream = "<think>secret</think>\n\nHello there";
    for cut in 0..=stream.len() {
        assert!("Hello there".starts_with(&preview(&stream[..cut])), "{cut}");
    }
    assert_eq!(preview(stream), "Hello there");
}

#[test]
fn unmistakable_wrappers_go() {
    check(&[
        ("⟦helo⟧", "Here is the corrected version:\n\nHello", "Hello"),
        ("|", "Sure! Here's a polite reply: \"No, thanks.\"", "No, thanks."),
        ("|", "**Corrected text:**\nHello\n\nLet me know if you'd like any changes.", "Hello"),
        ("|", "Вот исправленный вариант:\n«Привет»", "Привет"),
        ("|", "Tässä korjattu versio:\nHei", "Hei"),
        ("⟦helo⟧", "Sure!\n\nHere is the text:\n\n\"Hello\"\n\nHope this helps!", "Hello"),
        ("⟦helo⟧", "Okay, here is the rewritten text.\n\nHello", "Hello"),
        ("⟦helo⟧", "Sure, here you go:\n\nHello", "Hello"),
        ("⟦shorter: helo there⟧", "Here is a shorter version: Hello", "Hello"),
        ("|", "Here is the corrected version:\n\nHello", "Hello"),
        ("|", "Hier ist eine Antwort:\n\nHallo\n\nMöchten Sie, dass ich den Ton ändere?", "Hallo"),
        ("|", "Aquí tienes la versión corregida:\nHola\n\nAvísame si quieres algún cambio.", "Hola"),
        ("|", "Voici la version corrigée :\nSalut\n\nSouhaitez-vous un texte plus court ?", "Salut"),
        ("|", "Här är ett svar:\nHej\n\nSäg till om du vill ha ändringar.", "Hej"),
        ("|", "Ось виправлений варіант:\nПривіт\n\nЯкщо хочете, можу зробити коротше.", "Привіт"),
        ("|", "```text\nHello\n```", "Hello"),
        ("⟦let a=1⟧", "```rust\nlet a = 1;\n```", "let a = 1;"),
        ("|", "“She said “yes” to it.”", "She said “yes” to it."),
        ("|", "a\u{1B}[31mb\u{1B}]0;title\u{7}c\u{0}\u{9B}\r\nd", "abc\nd"),
    ]);
}

#[test]
fn parts_of_the_message_stay() {
    for text in [
        "Here are the three options:\n\n- a\n\n\n- b",
        "Here is the updated version:\n\n- faster\n\nLet me know if you need any changes!",
        "Here's the draft I promised:\n\nWe ship first.",
        "Вот новый вариант:\n\nВыпускаем завтра.",
        "Hier ist die neue Version:\n\nWir liefern zuerst.",
        "Tässä uusi versio:\n\nJulkaisemme ensin.",
        "Here is my answer: no.",
        "Here's the error message I got: timeout",
        "\"Yes\" beats \"no\"",
        "```rust\nlet a = 1;\n```",
        "Thanks.\n\nLet me know if you'd like any changes.",
    ] {
        assert_eq!(pasted("|", text), text);
    }
    check(&[
        ("⟦\"helo\"⟧", "\"Hello\"", "\"Hello\""),
        ("Click on|", "\"Save as\"", "Click on \"Save as\""),
        ("Run this:|", "```\nmake\n```", "Run this:\n```\nmake\n```"),
        ("|", "Here's a reply:\n\nRestart it.\n\nHope this helps!", "Restart it.\n\nHope this helps!"),
        ("⟦Вот исправленный вариант:\nДа.⟧", "Here is the fixed text:\nYes.", "Here is the fixed text:\nYes."),
        ("⟦draft attached pls read⟧", "Here is the draft.\nPlease read it.", "Here is the draft.\nPlease read it."),
        ("He said|", "\"Never.\"", "He said \"Never.\""),
        ("⟦heres the new verison: v2⟧", "Here's the new version: v2", "Here's the new version: v2"),
    ]);
}

#[test]
fn an_echo_of_the_field_is_removed() {
    check(&[
        ("Thanks for the|", "Thanks for the update.", "Thanks for the update."),
        ("Hi Ann,\n\nI’ll send |", "I'll send it today.", "Hi Ann,\n\nI’ll send it today."),
        ("Hi Ann,|", "Hi Ann,\n\nThanks.", "Hi Ann,\n\nThanks."),
        ("I will sen|", "I will send it.", "I will send it."),
        ("I think that|", "...I think that it works.", "I think that it works."),
        ("- buy milk\n|", "- buy milk powder", "- buy milk\n- buy milk powder"),
        ("我们看|", "看吧", "我们看看吧"),
        ("I will |tomorrow.", "send it tomorrow.", "I will send it tomorrow."),
        ("I saw ⟦teh cat⟧ today.", "I saw the cat today.", "I saw the cat today."),
        ("⟦go on now.⟧ Go on now.", "Go on now.", "Go on now. Go on now."),
        ("I like the|", "theory behind it.", "I like the theory behind it."),
        ("Thanks.|", "Thanks again.", "Thanks. Thanks again."),
        ("Hello. | See you next week.", "All is well. See you next week.", "Hello. All is well. See you next week."),
        (
            "We all know that ⟦teh⟧ end is near.",
            "We all know that the end is near.",
            "We all know that the end is near.",
        ),
    ]);
}

#[test]
fn the_seam_is_judged_on_both_sides() {
    check(&[
        ("He said \"|", "hello\"", "He said \"hello\""),
        ("He said \"no\"|", "and left.", "He said \"no\" and left."),
        ("I don'|", "t know", "I don't know"),
        ("the kids'|", "toys", "the kids' toys"),
        ("c'est l'|", "heure", "c'est l'heure"),
        ("👍|", "See you", "👍 See you"),
        ("50%|", "of them", "50% of them"),
        ("Hi Ann,|", "\n\nThanks.\n", "Hi Ann,\n\nThanks."),
        ("Hi Ann,\n|", "\n\nThanks.", "Hi Ann,\n\nThanks."),
        ("Well |", " yes", "Well yes"),
        ("Well|", ", yes", "Well, yes"),
        ("我们|", "明天见", "我们明天见"),
        ("One.|Three.", "Two.", "One. Two. Three."),
        ("Take (|) now", "this", "Take (this) now"),
        ("I agree|.", "with you.", "I agree with you."),
        ("a⟦ teh\n⟧b", "the", "a the\nb"),
        ("I will | tomorrow.", "send it.", "I will send it tomorrow."),
        ("I saw ⟦teh cat⟧ today.", "the cat.", "I saw the cat today."),
        ("Bring ⟦pens ect⟧ and ink", "pens etc.", "Bring pens etc. and ink"),
        ("Bring ⟦pens ect⟧, too", "pens etc.", "Bring pens etc., too"),
        ("He said \"|\" to me", "\"hi\"", "He said \"hi\" to me"),
        ("Tu viens|", " ?", "Tu viens ?"),
        ("Il a dit «|", " oui »", "Il a dit « oui »"),
        ("- a|", "- b\n- c", "- a\n- b\n- c"),
        ("- a|", "\n  - b", "- a\n  - b"),
        ("if x:\n|", "    return y", "if x:\n    return y"),
        ("Hi Ann\n|", "Hi Ann,\nThanks.", "Hi Ann\nThanks."),
        ("1. one|", "2. two", "1. one\n2. two"),
        ("1. Treffen am|", "3. Mai", "1. Treffen am 3. Mai"),
        ("```py\nif x:\n    |\n```", "```py\ny()\n```", "```py\nif x:\n    y()\n```"),
        ("un⟦beleiv⟧able", "believ", "unbelievable"),
    ]);
}

#[test]
fn a_result_that_is_only_shown_gets_no_seam() {
    let site = Site { before: "word", selected: " text ", after: "word", is_pasted: false };
    assert_eq!(finish("\nword for word\n", &site, "").unwrap(), "word for word");
}
