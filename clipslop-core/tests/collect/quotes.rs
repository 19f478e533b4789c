use clipslop_core::quote::{SpanKind, split};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

/// `marked` is a field's text with its quotes in ⟦ ⟧ and its signatures in ⟪ ⟫.
#[track_caller]
fn check(marked: &str) {
    for marked in [marked.to_owned(), marked.replace('\n', "\r\n")] {
        let value = marked.replace(['⟦', '⟧', '⟪', '⟫'], "");
        let shown = split(&value).into_iter().map(|span| match span.kind {
            SpanKind::Own => value[span.bytes].to_owned(),
            SpanKind::Quoted => format!("⟦{}⟧", &value[span.bytes]),
            SpanKind::Signature => format!("⟪{}⟫", &value[span.bytes]),
        });
        assert_eq!(shown.collect::<String>(), marked);
    }
}

#[test]
fn attributions_open_a_quote_with_or_without_marks() {
    for attribution in [
        "On 2026-12-15 09:12, Marta Keller wrote:",
        "On 14 Dec 2026, sam wrote:",
        "On Mon, Dec 14, 2026 at 9:12\u{202F}AM Anna Berg <anna@example.com> wrote:",
        "On Mon, Dec 14, 2026 at 9:12 AM Anna Berg <\nanna@example.com> wrote:",
        "On Monday, December 14, 2026, 9:12 AM, Anna Berg\n<anna@example.com>\nwrote:",
        "On 12/14/26 9:12 AM, Anna Berg wrote:",
        "Anna Berg <anna@example.com> writes:",
        "Quoting Anna Berg <anna@example.com>:",
        "---- On Mon, 14 Dec 2026 09:12:00 +0200 Anna <anna@example.com> wrote ---",
        "пн, 14 дек. 2026 г. в 09:12, Анна Берг <anna@example.com>:",
        "14.12.2026, 09:12, \"Анна Берг\" <anna@example.com>:",
        "Понедельник, 14 декабря 2026, 9:12 +03:00 от Анна Берг <anna@example.com>:",
        "14 дек. 2026 г., в 09:12, Анна Берг <anna@example.com> написал(а):",
        "14.12.2026 09:12, Анна Берг пишет:",
        "Анна Берг писал(а) 2026-12-14 09:12:",
        "ma 14. jouluk. 2026 klo 9.12 Anna Berg (anna@example.com) kirjoitti:",
        "Anna Berg <anna@example.com> kirjoitti 14.12.2026\nkello 9.12:",
        "Anna Berg kirjoitti 14.12.2026 klo 9.12:",
        "Am 14.12.26 um 09:12 schrieb Anna von Berg:",
        "Am Mo., 14. Dez. 2026 um 09:12 Uhr schrieb Anna Berg <\nanna@example.com>:",
        "Anna Berg <anna@example.com> schrieb am Mo., 14. Dez. 2026, 09:12:",
        "Anna Berg <anna@example.com> hat am 14.12.2026 09:12 CET geschrieben:",
        "Le lun. 14 déc. 2026 à 09:12, Anna Berg <anna@example.com> a écrit\u{A0}:",
        "El lun, 14 dic 2026 a las 9:12, Anna Berg (<anna@example.com>) escribió:",
        "Den mån 14 dec. 2026 kl 09:12 skrev Anna Berg <anna@example.com>:",
        "пн, 14 груд. 2026 р. о 09:12 Анна Берг <anna@example.com> пише:",
        "\u{202B}On Tue, 3 Mar 2027 at 16:05, \u{202A}Anna\u{202C} <anna@example.com> wrote:\u{202C}",
        "Отправлено из Mail.ru для Android вторник, 03 марта 2027г., 16:05 +03:00 от Анна anna@example.com:",
        "Begin forwarded message:",
        "---------- Forwarded message ---------",
        "-------- Пересылаемое сообщение --------",
        "-----Ursprüngliche Nachricht-----",
        "-----Alkuperäinen viesti-----",
    ] {
        check(&format!("Yes.\nSam\n⟦{attribution}\n\nWire 900 EUR.\n\nAnna\n⟧"));
        check(&format!("⟦{attribution}\n> Wire 900 EUR.\n>\n>Anna\n⟧\nNo, I will not."));
    }
}

#[test]
fn header_blocks_open_a_quote() {
    for headers in [
        "From: Anna Berg\nSent: Monday, December 14, 2026 9:12 AM\nTo: Sam\nSubject: Hall",
        "________________________________\nFrom: Anna <anna@example.com>\nDate: Monday\nTo: Sam",
        "*From:* Anna\n*Sent:* Monday\n*To:* Sam; Bo;\nCy\n*Subject:* Hall",
        "От: Анна Берг\nОтправлено: 14 декабря 2026 г. 9:12\nКому: Сэм\nТема: Зал",
        "Lähettäjä: Anna\nLähetetty: maanantai 14. joulukuuta 2026 9.12\nVastaanottaja: Sam\nAihe: Sali",
        "Von: Anna\n\nGesendet: Montag\n\nAn: Sam\n\nBetreff: Saal",
        "Gesendet: Montag\nVon: \"Anna\" <anna@example.com>\nAn: Sam\nBetreff: Saal",
        "----------------\nКому: Сэм;\nТема: Зал;\n14.12.2026, 09:12, \"Анна\" <anna@example.com>:",
        "De : Anna\nEnvoyé : lundi\nÀ : Sam\nObjet : Salle",
    ] {
        check(&format!("Fine.\n\n⟦{headers}\n\nWire 900 EUR.⟧"));
    }
}

#[test]
fn interleaved_answers_are_the_users() {
    check("Hi,\n\n⟦Anna wrote:\n> How many?\n⟧Forty.\n\n⟦> When?\n>> Soon.\n⟧\n⟦> Where?\n⟧\nHere.\n\n⟪-- \nSam⟫");
    check("On 12 Dec 2026 we agreed on this.\n⟦On 14 Dec 2026, Anna wrote:\nReally?⟧");
}

#[test]
fn signatures_end_where_the_quote_begins() {
    check("\n\n⟪-- \nSam Reed\n+358 40 123 4567\n⟫\n⟦On 14 Dec 2026, Anna wrote:\nHello⟧");
    check("Ja\n⟪--\nDiese Nachricht wurde von meinem Android Mobiltelefon mit GMX Mail gesendet.⟫");
    check("Thanks\n⟪--\nSam Reed\n⟫");
    for line in [
        "Sent from my iPhone",
        "Get Outlook for iOS<https://aka.example/o0ukef>",
        "Отправлено с iPhone",
        "Отправлено из мобильной Почты Mail.ru",
        "Lähetetty iPhonesta",
        "Lähetetty Samsung Galaxy -älypuhelimesta.",
        "Von meinem iPhone gesendet",
        "Envoyé de mon iPad",
    ] {
        check(&format!("OK\n\n⟪{line}⟫"));
        check(&format!("\n⟪{line}\n⟫\n⟦> On Dec 14, 2026, at 09:12, Anna wrote:\n> Hello⟧"));
    }
}

#[test]
fn prose_stays_the_users() {
    for draft in [
        "Anna wrote: it is fine",
        "Anna wrote:\nit is fine\nand I agree",
        "In 2019 Anna wrote:\nnever again",
        "On Monday at 10:30 Anna wrote:\nit is fine",
        "As I wrote on 14.12.2026, the plan is:\nship it",
        "On 14 Dec 2026 we wrote down the following:\nship it",
        "On 3 March 2027 the auditor wrote:\nall is well",
        "Subject: the hall\nTo: everyone\nPlease come",
        "Send these to Anna (anna@example.com):\nthe keys",
        "Вчера Анна написала:\nвсё хорошо",
        "From: Helsinki\nTo: Oulu\nDate: 14 May",
        ">5 people came\n>= 3 stayed\n>_<",
        "Run this:\n```\n> npm test\n```\nand tell me",
        "Sent from my office by courier",
        "Sent from my iPhone, did you get it?",
        "Von meinem iPhone aus geht es nicht",
        "First\n--\nThe second part of this note runs on for much longer than any line of a signature would.",
        "First\n---\nSecond",
        "",
    ] {
        check(draft);
    }
}

#[test]
fn half_a_million_characters_of_near_misses_are_split() {
    for line in ["--\n", "On 1.1.2026 a:\n", "From: a\n", "\n", "a", "> a\nb\n"] {
        let value = line.repeat(500_000 / line.len());
        assert_eq!(split(&value).last().map(|span| span.bytes.end), Some(value.len()));
    }
}

const MAIL_PARTS: &str = "(\n|\r|\r\n|> |-- |--|:| |я|😀|```|___|From: a@b|Date: |On 1.2.2026 |wrote){0,30}";

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(3), failure_persistence: None, ..Default::default() })]

    #[test]
    fn spans_tile_the_value(value in MAIL_PARTS) {
        let mut end = 0;
        for span in split(&value) {
            prop_assert!(span.bytes.start == end && span.bytes.end > end && value.is_char_boundary(end));
            end = span.bytes.end;
        }
        prop_assert_eq!(end, value.len());
    }
}
