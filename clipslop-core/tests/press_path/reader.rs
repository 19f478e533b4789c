use clipslop_core::frontmatter::{self, Entry, Value};
use clipslop_core::home::Home;
use clipslop_core::problem::Report;
use proptest::prelude::*;
use serde_json::{Value as Json, json};

use crate::support::seeded_cases;

fn as_json(value: &Value) -> Json {
    match value {
        Value::Text(text) | Value::Blank(text) => json!(text),
        Value::List(items) => items.iter().map(|item| as_json(&item.value)).collect(),
        Value::Map(entries) => map_as_json(entries),
    }
}

fn map_as_json(entries: &[Entry]) -> Json {
    Json::Object(entries.iter().map(|entry| (entry.key.clone(), as_json(&entry.value))).collect())
}

fn read(text: &str) -> Json {
    let mut report = Report::new("test.yaml");
    let entries = frontmatter::read_yaml(text, &mut report);
    assert_eq!(report.finish(), [], "{text}");
    map_as_json(&entries)
}

#[test]
fn the_dialect_of_existing_homes_keeps_its_meaning() {
    for (text, expected) in [
        ("a: Review: be kind", json!({"a": "Review: be kind"})),
        (r#"a: "\bx\.com\\.\d+\u00e9\t\"""#, json!({"a": "\\bx\\.com\\.\\d+\\u00e9\t\""})),
        ("a: #12\nb: fix #12\nc: C# tips", json!({"a": "#12", "b": "fix", "c": "C# tips"})),
        ("a:70\nb: {ms:1}", json!({"a": "70", "b": {"ms": "1"}})),
        ("a: no\nb: 1.10\nc: @x\nd: |-", json!({"a": "no", "b": "1.10", "c": "@x", "d": "|-"})),
        ("a: 1\na: 2", json!({"a": "2"})),
        ("a:\n  b: 1\n\tc: 2", json!({"a": {"b": "1"}, "c": "2"})),
        ("a:\n  b: 1\n      c: 2\n  \td: 3", json!({"a": {"b": "1", "c": "2", "d": "3"}})),
        ("a:\n  - x\n      - y", json!({"a": ["x", "y"]})),
        ("```yaml\na:\n  - b: 1\n\tc: 2\n```", json!({"a": [{"b": "1", "c": "2"}]})),
        ("a: [x,,y, \"\",]", json!({"a": ["x", "y"]})),
        ("a:\n  - id:1\n    b: [x]\n  - id: 2", json!({"a": [{"id": "1", "b": ["x"]}, {"id": "2"}]})),
    ] {
        assert_eq!(read(text), expected, "{text}");
    }
}

#[test]
fn everyday_yaml_is_read_as_a_yaml_library_reads_it() {
    for text in [
        "a: [x, y] # note\nb: {k: v} # note\nc: # note\n  d: e",
        "a:\n- x\n- y\nb:\n -  id: p\n    c:\n    - q\n -\n    id: r",
        "a: 'it''s'\n\"b\": [it's, \"x, y\"]",
        "a: {b: [c, d], e: {f: g}}\nh:\n  - {id: x}\n  - [y, z]",
        "a: [\n  x, # one\n  y\n]\nb: \"two\n  lines\"",
        "a: |-\n  one\n\n  # two\nb: >-\n  three\n  four",
        "summary: a long sentence that\n  wraps onto this line\nb: c",
    ] {
        assert_eq!(read(text), serde_yaml::from_str::<Json>(text).unwrap(), "{text}");
    }
}

fn tree() -> impl Strategy<Value = Json> {
    let map = |inner| prop::collection::btree_map("k[a-z_.]{1,6}", inner, 1..4).prop_map(|map| json!(map));
    let text = "[a-zA-Zа-я0-9:#,'\\[\\]{}*&!-][a-zA-Zа-я0-9 :#,'\\[\\]{}*&!-]{0,12}".prop_map(|text| json!(text));
    let value = text.prop_recursive(3, 16, 3, move |inner| {
        let record = map(inner.clone());
        prop_oneof![record.clone(), prop::collection::vec(record, 1..3).prop_map(Json::from), inner]
    });
    map(value.boxed())
}

proptest! {
    #![proptest_config(seeded_cases(512))]

    #[test]
    fn what_a_yaml_library_writes_is_read_back(tree in tree(), is_windows in any::<bool>()) {
        let text = serde_yaml::to_string(&tree).unwrap();
        let text = if is_windows { format!("\u{FEFF}{}", text.replace('\n', "\r\n")) } else { text };
        prop_assert_eq!(read(&text), tree);
    }

    #[test]
    fn quoted_text_comes_back_whole_from_both_readers(text in "[\\PC\n\t\"\\\\“”#]{0,40}") {
        let text = text.replace(['\u{2028}', '\u{2029}'], "");
        let line = format!("a: {}", frontmatter::quoted(&text));
        prop_assert_eq!(read(&line), json!({"a": text}));
        prop_assert_eq!(serde_yaml::from_str::<Json>(&line).unwrap(), json!({"a": text}));
    }

    #[test]
    fn any_text_loads_and_each_problem_points_at_one_of_its_lines(
        text in "(---\n)?((id|when|url|roles|providers|no_cloud|é)?[ \t\u{A0}:\\-\\[\\]{},#\"'“|>\\\\]{0,4}[\n\r]?){0,30}(\n---)?",
    ) {
        let paths = ["config.yaml", "providers.yaml", "roles.yaml", "workflows/a.md", "core/identity.md"];
        let lines = text.split(['\n', '\r']).count();
        for problem in Home::from_files(paths.map(|path| (path, &text))).problems {
            prop_assert!(problem.line.is_some_and(|line| (1..=lines).contains(&line)), "{problem}");
            prop_assert!(!problem.message.contains('\n'));
        }
    }
}
