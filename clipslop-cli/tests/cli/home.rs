use std::fs;
use std::os::unix::fs::{MetadataExt, symlink};
use std::path::Path;
use std::time::{Duration, SystemTime};

use clipslop_testkit::{Server, Wire};
use serde_json::json;

use crate::support::*;

fn copy_tree(from: &str, to: &Path) {
    for file in files_under(Path::new(from)) {
        let copy = to.join(file.strip_prefix(from).unwrap());
        fs::create_dir_all(copy.parent().unwrap()).unwrap();
        fs::write(copy, fs::read(file).unwrap()).unwrap();
    }
}

#[test]
fn a_new_home_is_seeded_and_everything_in_it_is_the_owners_alone() {
    let server = Server::start([Wire::OpenAi.answer("Will do.")]);
    let user = User::new();
    let report = user.run(&["doctor", "--json"]).json();
    assert_eq!((&report["problems"], &report["workflowsLoaded"]), (&json!([]), &json!(11)));
    user.run(&["provider", "add", "openAICompatible", "--base-url", &server.url(), "--model", "m"]);
    user.write("config.yaml", "debug_log_enabled: 1");
    assert_eq!(user.press(&slack(), &[]).status, 0);

    let files = files_under(&user.path(""));
    assert_eq!(files.len(), 17 + 4);
    for path in files.iter().flat_map(|file| [file, file.parent().unwrap()]) {
        assert_eq!(path.metadata().unwrap().mode() & 0o077, 0, "{}", path.display());
    }
}

#[test]
fn seeding_brings_back_only_what_is_gone() {
    let user = User::new();
    user.run(&["doctor"]);
    user.write("core/identity.md", "Mine.");
    fs::remove_file(user.path("workflows/base/base.write.md")).unwrap();
    fs::rename(user.path("workflows/reply.thread.md"), user.path("workflows/moved.md")).unwrap();
    assert_eq!(user.run(&["doctor"]).status, 0);
    assert_eq!(user.read("core/identity.md"), "Mine.");
    assert!(user.path("workflows/base/base.write.md").exists() && !user.path("workflows/reply.thread.md").exists());
}

#[test]
fn the_home_is_the_flag_then_the_variable() {
    let mut user = User::new();
    user.environment.push(("CLIPSLOP_HOME", "from-variable".into()));
    user.run(&["doctor", "--home", "from-flag"]);
    assert!(user.folder().join("from-flag/config.yaml").exists() && !user.folder().join("from-variable").exists());
    user.run(&["doctor"]);
    assert!(user.folder().join("from-variable/config.yaml").exists() && !user.path("").exists());
}

#[test]
fn a_broken_card_is_named_and_stops_nothing_else() {
    let server = Server::start([Wire::OpenAi.answer("Will do.")]);
    let user = User::of(Wire::OpenAi, &server);
    user.write("workflows/mine.md", "---\nid: mine\npriority: high\n---");
    let (doctor, press) = (user.run(&["doctor", "--json"]), user.press(&slack(), &[]));
    let message = "`priority` takes a whole number, not `high`";
    assert_eq!(
        doctor.json()["problems"],
        json!([{"severity": "error", "path": "workflows/mine.md", "line": 3, "message": message}])
    );
    assert_eq!((doctor.status, press.status, press.stderr), (1, 0, format!("note: workflows/mine.md:3: {message}\n")));
    assert_eq!(server.requests().len(), 1);
}

#[test]
fn a_config_that_cannot_be_read_is_not_taken_for_a_missing_one() {
    let user = User::new();
    user.providers(&["type: anthropic".into()]);
    symlink("/nonexistent/dotfiles/config.yaml", user.path("config.yaml")).unwrap();
    assert_eq!(user.pipe(&["dry-run", "-"], slack().to_string()).status, 5);
}

#[test]
fn a_home_from_clipslop_for_swift_opens_with_no_byte_changed() {
    let (user, original) = (User::new(), fixture("homes/swift-home"));
    copy_tree(&original, &user.path(""));
    let run = user.run(&["doctor", "--json"]);
    assert_eq!((run.status, &run.json()["workflowsLoaded"]), (0, &json!(18)));
    assert_eq!(run.json()["roles"]["generation.magic"]["provider"], "Claude (work)");
    assert!(run.stdout.contains("reached over http://"));
    // Its traces are pruned once they are 30 days old.
    for file in files_under(Path::new(&original)).iter().filter(|file| !file.ends_with("traces-2026-12-30.jsonl")) {
        assert_eq!(
            fs::read(user.path("").join(file.strip_prefix(&original).unwrap())).unwrap(),
            fs::read(file).unwrap()
        );
    }
}

#[test]
fn legacy_files_migrate_into_the_default_home_only_and_keep_a_backup() {
    let user = User::new();
    let support = user.folder().join("Library/Application Support/ClipSlop");
    copy_tree(&fixture("homes/swift-legacy"), &support);
    assert_eq!(user.run(&["provider", "list", "--json", "--home", "other"]).json()["providers"], json!([]));

    let report = user.run(&["doctor", "--json"]).json();
    assert_eq!(report["providers"].as_array().unwrap().len(), 6);
    assert_eq!(report["roles"]["chat.assistant"]["provider"], "OpenAI: personal");
    for name in ["providers.json", "roles.json"] {
        let original = fs::read(fixture(&format!("homes/swift-legacy/{name}"))).unwrap();
        assert!(fs::read(support.join(format!("{name}.bak"))).unwrap() == original && !support.join(name).exists());
    }
}

#[test]
fn a_legacy_file_that_does_not_convert_stays_and_is_reported() {
    let mut user = User::new();
    user.environment.push(("CLIPSLOP_APP_SUPPORT", ".".into()));
    fs::write(user.folder().join("roles.json"), "{ oops").unwrap();
    let run = user.run(&["doctor"]);
    assert!(run.status == 1 && run.stdout.contains("roles.json: key must be a string at line 1"), "{}", run.stdout);
    assert!(user.folder().join("roles.json").exists() && !user.path("roles.yaml").exists());
}

#[test]
fn old_traces_and_debug_pages_are_pruned_and_spend_never() {
    let user = User::new();
    let days_ago = |days: u64| SystemTime::now() - Duration::from_secs(days * 86_400);
    let trace =
        |days| format!("logs/traces-{}.jsonl", jiff::Timestamp::try_from(days_ago(days)).unwrap().strftime("%F"));
    let files = [
        (trace(29), 99, true),
        (trace(31), 0, false),
        ("logs/spend-2020-01.jsonl".into(), 99, true),
        ("logs/debug/press-new.md".into(), 6, true),
        ("logs/debug/press-old.md".into(), 8, false),
    ];
    for (path, age, _) in &files {
        user.write(path, "");
        fs::File::open(user.path(path)).unwrap().set_modified(days_ago(*age)).unwrap();
    }
    user.run(&["doctor"]);
    for (path, _, is_kept) in files {
        assert_eq!(user.path(&path).exists(), is_kept, "{path}");
    }
}

#[test]
fn init_fills_in_the_identity_and_keeps_the_rest_and_the_link() {
    let user = User::new();
    user.write(
        "real.md",
        "# Me\n<!-- - Name: nobody -->\n- name: Old <!-- legal -->\n- Work: a\n  long story\nI like ferries.\n",
    );
    fs::create_dir(user.path("core")).unwrap();
    symlink(user.path("real.md"), user.path("core/identity.md")).unwrap();
    assert_eq!(user.run(&["init", "--json"]).json()["written"], false);
    assert_eq!(user.run(&["init", "--name", "Sam\nRivera", "--work", "pilot"]).status, 0);
    assert_eq!(
        user.read("real.md"),
        "# Me\n<!-- - Name: nobody -->\n- Name: Sam Rivera <!-- legal -->\n- Work: pilot\nI like ferries.\n"
    );
}
