//! The core's share of a press, warm, on the timing fixtures and on larger inputs made from them.
#![allow(clippy::disallowed_methods)]

use clipslop_core::binding::Availability;
use clipslop_core::home::Home;
use clipslop_core::pipeline::{self, Choice, Plan};
use clipslop_core::snapshot::Snapshot;
use clipslop_core::{classifier, collect, seeds};
use divan::Bencher;

const CASES: [&str; 3] = ["small", "ru-thread", "big-draft"];

fn main() {
    divan::main();
}

fn fixture(path: &str) -> String {
    std::fs::read_to_string(format!("{}/../fixtures/{path}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

fn seeded_home() -> Home {
    Home::from_files(seeds::FILES.iter().chain(seeds::CARDS).copied())
}

fn snapshot(case: &str) -> Snapshot {
    serde_json::from_str(&fixture(&format!("timing/{case}.json"))).unwrap()
}

fn plan_of(home: &Home, snapshot: &Snapshot) -> Plan {
    pipeline::plan(home, snapshot, &Choice::default(), &Availability::default())
}

fn bench_review(bencher: Bencher, snapshot: &Snapshot, text: &str) {
    let home = seeded_home();
    let plan = plan_of(&home, snapshot);
    let review = || pipeline::review(&home, &plan.situation, plan.brief.as_ref().unwrap(), text).unwrap();
    review();
    bencher.bench(review);
}

#[divan::bench]
fn load_the_seeded_home() -> Home {
    seeded_home()
}

#[divan::bench(args = ["lounge-long", "gitea-issue"])]
fn collect(bencher: Bencher, name: &str) {
    let recording = serde_json::from_str(&fixture(&format!("recordings/{name}.json"))).unwrap();
    bencher.bench(|| collect::collect_recording(&recording, &Default::default()));
}

#[divan::bench(args = [1, 100, 1000])]
fn classify_sentences(bencher: Bencher, count: usize) {
    let text = "Thanks for the notes, I will read them after lunch. ".repeat(count);
    classifier::classify(&text);
    bencher.bench(|| classifier::classify(&text));
}

#[divan::bench(args = CASES)]
fn plan(bencher: Bencher, case: &str) {
    let (home, snapshot) = (seeded_home(), snapshot(case));
    bencher.bench(|| plan_of(&home, &snapshot));
}

#[divan::bench(args = CASES)]
fn review(bencher: Bencher, case: &str) {
    bench_review(bencher, &snapshot(case), &fixture(&format!("timing/{case}.txt")));
}

/// No word list covers Italian, so this is the slow path through the language detector.
#[divan::bench]
fn review_ru_thread_in_italian(bencher: Bencher) {
    let text = "Grazie per il messaggio. Ho letto tutta la discussione e mi sembra che la proposta sia ragionevole. \
        Preferirei però controllare i dettagli con calma prima di decidere. Vi scrivo appena ho una risposta chiara.";
    bench_review(bencher, &snapshot("ru-thread"), text);
}

#[divan::bench(args = [10, 100])]
fn review_ru_thread_repeated(bencher: Bencher, times: usize) {
    let mut snapshot = snapshot("ru-thread");
    snapshot.surrounding.before = snapshot.surrounding.before.repeat(times);
    bench_review(bencher, &snapshot, &fixture("timing/ru-thread.txt"));
}
