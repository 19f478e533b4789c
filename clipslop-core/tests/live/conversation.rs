//! One composer serves many chats, under one title and one address.

use clipslop_testkit::desktop::App;

use crate::rig::*;

fn pastes_after(app: App, change: impl FnOnce(&mut App)) -> bool {
    let mut rig = Rig::generating(app);
    change(rig.world().app());
    rig.answer("OK");
    !rig.keystrokes().is_empty()
}

fn chat(name: &str, messages: &[impl AsRef<str>]) -> App {
    let mut app = App::web("https://chat.example/");
    app.open_chat(name, messages);
    app
}

fn history(topic: &str, length: usize) -> Vec<String> {
    let line = |number| format!("Point {number} of the {topic} is that we should look at it again before we ship.");
    (0..length).map(line).collect()
}

#[test]
fn a_conversation_may_grow() {
    for length in (0..70).chain([200]) {
        for arrivals in [1, 3] {
            let receive = |app: &mut App| history("news", arrivals).iter().for_each(|message| app.receive(message));
            assert!(pastes_after(chat("Priya", &history("budget", length)), receive), "{length} + {arrivals}");
        }
    }
    assert!(pastes_after(slack(), |app| app.receive("5")));
}

#[test]
fn a_long_exchange_of_the_same_few_words_may_grow() {
    let lines = ["Ann", "ok", "Tom", "ok", "Ann", "sure thing", "Tom", "thanks", "ok"];
    for length in (1..120).step_by(7) {
        for mut app in [App::native(SLACK), App::web("https://chat.example/")] {
            app.open_chat("Team", &Vec::from_iter(lines.iter().cycle().take(length)));
            assert!(pastes_after(app, |app| ["Tom", "one more"].iter().for_each(|line| app.receive(line))), "{length}");
        }
    }
}

#[test]
fn statuses_times_and_counts_may_change() {
    for (then, now) in [
        ("", "Priya is typing…"),
        ("Priya is typing", "Tom and Ann are typing"),
        ("Прия печатает", "был(а) только что"),
        ("Priya kirjoittaa", ""),
        ("Priya sta scrivendo...", ""),
        ("Delivered", "Read 10:42"),
        ("Priya · just now", "Priya · 2m"),
        ("last seen 5 minutes ago", "online"),
        ("👍 2", "👍 3"),
        ("12 claps", "13 claps"),
        ("3 unread messages", ""),
    ] {
        let mut app = slack();
        app.set_status(then);
        assert!(pastes_after(app, |app| app.set_status(now)), "{then} → {now}");
    }
}

#[test]
fn a_title_may_gain_a_count_but_not_another_name() {
    for (then, now, is_same) in [
        ("WhatsApp", "(3) WhatsApp", true),
        ("Inbox (1204) - Mail", "Inbox (1205) - Mail", true),
        ("Priya (DM) - Acme - Slack", "* Priya (DM) - Acme - 2 new items - Slack", true),
        ("Notes", "Notes — Edited", true),
        ("Messenger", "Tom messaged you", true),
        ("Priya - Slack", "Tom - Slack", false),
        ("Ticket 12", "Ticket 13", false),
        ("+358 40 123 4567", "+358 40 765 4321", false),
        ("New hires", "Random", false),
    ] {
        let mut app = slack();
        app.set_title(Some(then));
        assert_eq!(pastes_after(app, |app| app.set_title(Some(now))), is_same, "{then} → {now}");
    }
}

#[test]
fn another_chat_is_told_by_anything_that_differs() {
    let lines = |lines: &[&str]| lines.iter().map(ToString::to_string).collect::<Vec<_>>();
    let then_notice = |topic| [history(topic, 2), history("holiday", 6)].concat();
    for (case, (name, then), (other_name, now)) in [
        ("all of it", ("Priya", history("budget", 200)), ("Tom", history("launch", 200))),
        ("the name, when empty", ("Priya", vec![]), ("Tom", vec![])),
        ("a numbered name", ("Room 12", vec![]), ("Room 14", vec![])),
        ("the name above the same text", ("Priya", history("budget", 8)), ("Tom", history("budget", 8))),
        ("one short message", ("", lines(&["Hi"])), ("", lines(&["Hello"]))),
        ("a number", ("", lines(&["Your table 12 is free"])), ("", lines(&["Your table 14 is free"]))),
        ("what precedes the same last word", ("", lines(&["Lunch?", "ok"])), ("", lines(&["Call me", "ok"]))),
        ("what precedes the same notice", ("", then_notice("budget")), ("", then_notice("launch"))),
        ("an empty chat after a full one", ("Support", history("budget", 8)), ("Support", vec![])),
        ("a full chat after an empty one", ("Support", vec![]), ("Support", history("budget", 8))),
        ("any text after none", ("", vec![]), ("", lines(&["Hi"]))),
    ] {
        assert!(!pastes_after(chat(name, &then), |app| app.open_chat(other_name, &now)), "{case}");
    }
}

#[test]
fn the_address_or_the_fields_label_is_enough() {
    assert!(!pastes_after(chat("Priya", &MESSAGES), |app| app.set_url(Some("https://chat.example/#2"))));
    let mut app = App::native(SLACK);
    app.field().description = Some("Message to general".to_owned());
    assert!(pastes_after(app.clone(), |_| {}));
    assert!(!pastes_after(app, |app| app.field().description = Some("Message to random".to_owned())));
}
