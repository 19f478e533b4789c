//! What the collector and the recorder must leave unread.

use clipslop_core::collect::{collect, collect_recording, locate};
use clipslop_core::config::Config;
use clipslop_core::recording::{RecordError, Recording, record};

use crate::recordings::{files, load};
use crate::world::*;

fn never_reading(entry: &str) -> Config {
    let mut config = Config::default();
    assert!(config.never_read.add(entry));
    config
}

fn recorded(recording: &Recording, config: &Config) -> Result<String, RecordError> {
    let app = LiveApp::new(recording.clone());
    Ok(serde_json::to_string(&record(&app, &app, config, "a test")?).unwrap())
}

fn chat() -> [Tree; 2] {
    [message("Ann", "Lunch?"), composer().with("value", "Yes")]
}

#[test]
fn a_focused_password_is_never_asked_for() {
    let secure = node("TextField/SecureTextField", []).with("value", "hunter2");
    for field in [secure, input("Your password", "hunter2"), input("Номер карты", "4111")] {
        let app = LiveApp::new(web([paragraph("Sign in"), field.focused()]));
        let snapshot = collect(&app, &app, &Config::default()).snapshot;
        assert!(snapshot.field.unwrap().secure && !app.was_asked_for_text());
        assert_eq!((app.calls.get(), snapshot.window_title), (2, None));
        assert_eq!(recorded(&app.recording, &Config::default()), Err(RecordError::SecureField));
    }
    let channel = input("Message #password", "").focused();
    assert!(!capture(&web([channel])).snapshot.field.unwrap().secure);
}

#[test]
fn a_password_beside_the_composer_is_dropped() {
    let secure = node("SecureTextField", [text("hunter2")]).with("value", "hunter2");
    let revealed = input("Password", "hunter2").with("editable", ());
    let recording = web([secure, revealed].into_iter().chain(chat()));
    assert_eq!(before(&recording), "Ann: Lunch?");
    assert!(!recorded(&recording, &Config::default()).unwrap().contains("hunter2"));
}

#[test]
fn of_other_inputs_only_headers_are_kept() {
    let inputs = [input("Subject", "Lunch"), input("Home address", "Harbour 5"), text("To:"), input("", "Ann")];
    assert_eq!(before(&web(inputs.into_iter().chain([composer()]))), "Subject: Lunch\nTo: Ann");
}

#[test]
fn locating_reads_no_text() {
    let app = LiveApp::new(web(chat()));
    let snapshot = locate(&app, &app, &Config::default()).capture.snapshot;
    assert!(snapshot.url.as_deref() == Some("https://talk.example/") && !app.was_asked_for_text());
}

#[test]
fn a_never_read_app_is_not_asked_at_all() {
    let (app, config) = (LiveApp::new(native(chat())), never_reading("org.example.talk"));
    assert!(config.never_read.find(&collect(&app, &app, &config).snapshot).is_some());
    assert!(matches!(record(&app, &app, &config, ""), Err(RecordError::NeverRead { .. })));
    assert_eq!(app.calls.get(), 0);
}

#[test]
fn a_listed_site_is_recognised_however_it_hides() {
    let bank = "https://bank.example/";
    let mut orphan = web([page("https://talk.example/inner", chat())]);
    orphan.nodes[3].parent = None;
    let mut cycle = web([group([group(chat())])]);
    cycle.nodes[3].parent = Some(4);
    for recording in [
        browser(page(bank, chat())),
        browser(page(bank, [page("about:blank", chat())])),
        browser(page(bank, [group(chat()).buried(40)])),
        browser(node("WebArea", chat())),
        web([page(bank, chat())]),
        web([node("WebArea", chat())]),
        orphan,
        cycle,
    ] {
        let (app, config) = (LiveApp::new(recording), never_reading("bank.example"));
        assert!(config.never_read.find(&capture(&app.recording).snapshot).is_some());
        let snapshot = collect(&app, &app, &config).snapshot;
        assert!(config.never_read.find(&snapshot).is_some() && snapshot.window_title.is_none());
        assert!(record(&app, &app, &config, "").is_err() && !app.was_asked_for_text());
    }
}

#[test]
fn a_frame_is_named_when_its_text_is_kept_and_skipped_under_never_read() {
    let frames = [
        page("https://bank.example/", [paragraph("Balance 900")]),
        node("WebArea", [paragraph("Unknown 900")]),
        page("https://ads.example/", []),
    ];
    let recording = web(frames.into_iter().chain(chat()));
    assert_eq!(capture(&recording).snapshot.frame_urls, ["https://bank.example/", ""]);

    let config = never_reading("bank.example");
    let snapshot = collect_recording(&recording, &config).snapshot;
    assert_eq!((snapshot.surrounding.before.as_str(), snapshot.frame_urls.len()), ("Ann: Lunch?", 0));
    assert!(!recorded(&recording, &config).unwrap().contains("900"));
}

#[test]
fn a_recording_of_a_recording_is_collected_alike() {
    for file in files() {
        let original = load(&file);
        match recorded(&original, &Config::default()) {
            Ok(copy) => {
                assert_eq!(capture(&serde_json::from_str(&copy).unwrap()).snapshot, capture(&original).snapshot)
            }
            Err(error) => assert_eq!(error, RecordError::SecureField, "{file}"),
        }
    }
}
