//! Every recording in `fixtures/recordings`, against its snapshot and its line in `expect.jsonl`.

use std::fs;

use clipslop_core::collect::{Capture, collect_recording};
use clipslop_core::config::Config;
use clipslop_core::recording::Recording;
use serde::Deserialize;

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../fixtures/recordings");

#[derive(Deserialize)]
struct Expectation {
    file: String,
    must: Vec<String>,
    must_not: Vec<String>,
}

pub fn load(file: &str) -> Recording {
    serde_json::from_str(&fs::read_to_string(format!("{FOLDER}/{file}")).unwrap()).unwrap()
}

pub fn files() -> Vec<String> {
    let names = fs::read_dir(FOLDER).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap());
    names.filter(|name| name.ends_with(".json")).collect()
}

fn shown(capture: &Capture) -> String {
    let snapshot = &capture.snapshot;
    let field = snapshot.field.clone().unwrap_or_default();
    format!(
        "calls: {}\nwindow: {:?}\nurl: {:?}\nframes: {:?}\nsecure: {}\nselection: {:?}\n\
         ── before\n{}\n── field\n{}\n── after\n{}",
        capture.calls,
        snapshot.window_title,
        snapshot.url,
        snapshot.frame_urls,
        field.secure,
        field.selection,
        snapshot.surrounding.before,
        field.value,
        snapshot.surrounding.after,
    )
}

/// What each recording misses or leaks after `change`.
fn faults(change: impl Fn(&mut Recording)) -> Vec<String> {
    let lines = fs::read_to_string(format!("{FOLDER}/expect.jsonl")).unwrap();
    let mut faults = Vec::new();
    for line in lines.lines() {
        let Expectation { file, must, must_not } = serde_json::from_str(line).unwrap();
        let mut recording = load(&file);
        change(&mut recording);
        let text = shown(&collect_recording(&recording, &Config::default()));
        faults.extend(must.iter().filter(|part| !text.contains(*part)).map(|part| format!("{file} lacks {part}")));
        faults.extend(must_not.iter().filter(|part| text.contains(*part)).map(|part| format!("{file} leaks {part}")));
    }
    faults
}

fn without_frames(recording: &mut Recording) {
    recording.nodes.iter_mut().for_each(|node| node.frame = None);
}

fn without_landmarks(recording: &mut Recording) {
    for node in &mut recording.nodes {
        node.subrole.take_if(|subrole| subrole.starts_with("AXLandmark"));
    }
}

#[test]
fn collected_text() {
    for file in files() {
        let text = shown(&collect_recording(&load(&file), &Config::default()));
        insta::assert_snapshot!(file.trim_end_matches(".json"), text);
    }
}

#[test]
fn every_recording_gives_its_conversation_and_no_other() {
    assert_eq!(faults(|_| {}), [""; 0]);
}

#[test]
fn so_do_all_but_a_widget_without_frames_or_landmarks_or_both() {
    // Only its frame sets this widget apart from the page.
    let known = ["deepchat-widget.json leaks pregnancy test", "deepchat-widget.json leaks Alder Lane"];
    assert_eq!(faults(without_frames), known);
    assert_eq!(faults(without_landmarks), [""; 0]);
    assert_eq!(
        faults(|recording| [without_frames, without_landmarks].iter().for_each(|strip| strip(recording))),
        known
    );
}

#[test]
fn a_recording_takes_175_round_trips_on_average_at_most() {
    let files = files();
    let calls: usize = files.iter().map(|file| collect_recording(&load(file), &Config::default()).calls).sum();
    assert!(calls <= 175 * files.len(), "{calls} round trips");
}
