use clipslop_core::seeds;
use serde_json::json;

use crate::support::*;

const ANNOTATED: &str = r#"---
id: pitch.social          # lower case
kind: workflow            # the only kind
mode: direct
version: 1
extends: base.generation  # the parent
abstract: false
priority: 70              # 0–100
surface: public
summary: "Pitch it"       # the chip
intents: [comment, reply] # the first is primary
when:                     # all must hold
  app: [com.apple.mail]   # domain tier
  url: "linkedin\\.com/feed" # exact tier
  field.role: [AXTextArea]
  field.state: [empty, draft, selection]
  selection: [instruction, mixed]
budget: {prompt_tokens_total: 3500, ms: 0}   # no deadline
output: {lang: match_context, max_chars: 400, format: plain}
---
## Rules
- Be brief.
"#;

fn described(text: &str) -> String {
    let home = home(&[("workflows/mine.md", text)]);
    assert_eq!(problems(&home), [""; 0], "{text}");
    format!("{:?}", home.catalog.get("pitch.social").unwrap())
}

#[test]
fn a_card_means_the_same_however_it_was_saved_or_typed() {
    for variant in [
        ANNOTATED.replace('\n', "\r\n"),
        format!("\u{FEFF}{ANNOTATED}"),
        format!("\n\n{ANNOTATED}\n\n"),
        ANNOTATED.replace("\n  ", "\n\t"),
        ANNOTATED.replace("\n  ", "\n "),
        ANNOTATED.replace("\n  ", "\n\u{A0}\u{A0}"),
        ANNOTATED.replace("[com.apple.mail]", "[“com.apple.mail”]"),
        ANNOTATED.replace("[com.apple.mail]", "\n  - com.apple.mail"),
        ANNOTATED.replace("\"Pitch it\"", "“Pitch it”"),
        ANNOTATED.replace("\"Pitch it\"       # the chip", ">\n  Pitch\n  it"),
        ANNOTATED.replace("\"linkedin\\\\.com/feed\"", "\"linkedin\\.com/feed\""),
        ANNOTATED.replace("\"linkedin\\\\.com/feed\"", "'linkedin\\.com/feed'"),
        ANNOTATED.replace("[comment, reply] # the first is primary", "\n- Comment\n- reply"),
        ANNOTATED.replace("kind: workflow", "Kind: Workflow").replace("empty", "Empty"),
        ANNOTATED.replace("{lang: match_context, max_chars: 400, format: plain}", "\n  max_chars: 400"),
    ] {
        assert_eq!(described(&variant), described(ANNOTATED), "{variant}");
    }
    assert!(described(&ANNOTATED.replace("\"Pitch it\"", "'It''s'")).contains("summary: \"It's\""));
}

#[test]
fn each_fault_is_one_line_with_its_place_and_cause() {
    let routed = "summary: S\nintents: [a]\nwhen:";
    let faults = [
        "no frontmatter".to_owned(),
        "---\nid: c\n".to_owned(),
        "---\nid: c\n---".to_owned(),
        card("9 lives", "", ""),
        card("c", "summery: S", ""),
        card("c", "priority: 101", ""),
        card("c", "priority high", ""),
        card("c", "summary: [WIP] reply", ""),
        card("c", "summary: \"open", ""),
        card("c", "surface: world", ""),
        card("c", "extends: base.rely", ""),
        card("c", "extends: c", ""),
        card("c", "intents: [a]\nwhen: {}", ""),
        card("c", "summary: S\nwhen: {}", ""),
        card("c", &format!("{routed}\n  url: \"(open\""), ""),
        card("c", &format!("{routed}\n  field.state: [blank]"), ""),
        card("c", &format!("{routed}\n  apps: [x]"), ""),
        card("c", &format!("{routed}\napp: [x]"), ""),
        card("c", "uuid: 12", ""),
        card("c", "shortcut_inline: {key: 5}", ""),
        card("c", "output: {max_char: 5}", ""),
        card("c", "output: {max_chars: -5}", ""),
        card("c", "needs: [mail]", ""),
    ];
    let report = |text: &String| {
        let home = home(&[("workflows/c.md", text)]);
        let is_disabled = home.problems.iter().any(|problem| problem.is_error());
        assert_eq!(home.catalog.workflows().len(), if is_disabled { 11 } else { 12 }, "{text}");
        problems(&home).join(" | ")
    };
    insta::assert_snapshot!(faults.iter().map(report).collect::<Vec<_>>().join("\n"));
}

#[test]
fn settings_come_from_the_nearest_card_that_names_them_and_bodies_join_root_first() {
    let root = "abstract: true\nsummary: Root\npriority: 9\nintents: [a]\noutput: {lang: fi, max_chars: 50}\nwhen: {}";
    let home = home(&[
        ("workflows/1.md", &card("root", root, "ROOT")),
        ("workflows/2.md", &card("middle", "extends: root\nsurface: team\noutput: {lang: sv}", "<!-- none -->")),
        ("workflows/3.md", &card("leaf", "extends: middle", "LEAF")),
    ]);
    let leaf = home.catalog.get("leaf").unwrap();
    assert_eq!((leaf.priority, leaf.audience.to_string(), leaf.primary_intent()), (9, "team".into(), "a"));
    assert_eq!((leaf.output.language.as_deref(), leaf.output.max_chars), (Some("sv"), None));
    assert!(leaf.when.is_none() && leaf.summary == "leaf" && home.catalog.get("root").is_none());
    assert!(user_prompt(&plan_for(&home, &screen(json!({})), "leaf")).contains("ROOT\n\nLEAF"));
}

#[test]
fn a_chain_holds_eight_cards() {
    let cards: Vec<(String, String)> = (1..=9)
        .map(|n| {
            (
                format!("workflows/{n}.md"),
                card(&format!("c{n}"), &if n > 1 { format!("extends: c{}", n - 1) } else { String::new() }, ""),
            )
        })
        .collect();
    let home = home(&cards.iter().map(|(path, text)| (&**path, &**text)).collect::<Vec<_>>());
    assert!(home.catalog.get("c8").is_some() && home.catalog.get("c9").is_none());
}

#[test]
fn a_duplicate_id_disables_both_files_and_their_children() {
    let (twin, child) = (card("twin", "", ""), card("child", "extends: twin", ""));
    let home = home(&[("workflows/a.md", &twin), ("workflows/b.md", &twin), ("workflows/c.md", &child)]);
    assert_eq!(home.catalog.workflows().len(), 11);
    insta::assert_snapshot!(problems(&home).join("\n"));
    let message = refusal(&plan_for(&home, &screen(json!({})), "child")).unwrap().to_string();
    assert!(message.starts_with("workflows/c.md:6: "), "{message}");
}

#[test]
fn the_button_works_from_the_built_in_cards_when_the_base_is_broken_or_doubled() {
    let (path, text) = seeds::CARDS[0];
    let working = plan(&home(&[]), &screen(json!({})));
    for file in [
        (path, "oops"),
        (path, &text.replace("abstract: true", "abstract true")),
        (path, &text.replace("abstract: true", "abstract: true\nextends: base.reply")),
        (path, &text.replace("abstract: true", "abstract: true\nextends: gone")),
        ("workflows/base/base.generation copy.md", text),
    ] {
        let plan = plan(&home(&[file]), &screen(json!({})));
        assert_eq!(user_prompt(&plan), user_prompt(&working));
        assert!(plan.notes.iter().any(|note| note.starts_with(&format!("{}:", file.0))), "{:?}", plan.notes);
    }
}

#[test]
fn a_broken_seeded_card_disables_only_itself() {
    let home = home(&[("workflows/reply.thread.md", "oops")]);
    assert!(home.catalog.get("reply.thread").is_none() && home.catalog.get("reply.thread.web").is_some());
    assert_eq!(home.problems.len(), 1);
}

#[test]
fn hidden_files_and_folder_notes_are_no_cards() {
    let paths = ["workflows/.draft.md", "workflows/.git/x.md", "workflows/library/_folder.md", "workflows/notes.txt"];
    assert_eq!(problems(&home(&paths.map(|path| (path, "oops")))), [""; 0]);
}
