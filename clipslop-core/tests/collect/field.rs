use clipslop_core::snapshot::Field;

use crate::world::*;

fn field_of(tree: Tree) -> Field {
    capture(&web([tree])).snapshot.field.unwrap()
}

#[test]
fn a_read_only_field_is_not_editable() {
    assert!(!field_of(input("Reference", "A-17").with("editable", false).focused()).is_editable());
    assert!(field_of(input("Reference", "A-17").focused()).is_editable());
}

#[test]
fn a_placeholder_given_as_the_value_is_no_draft_unless_it_was_typed() {
    let editor = || composer().with("placeholder", "Message").with("value", "Message\n");
    assert_eq!(field_of(editor()).value, "");
    assert_eq!(field_of(editor().with("selectedRange", [7, 0])).value, "Message\n");
    assert_eq!(capture(&web([editor()])).reported_value.as_deref(), Some("Message\n"));
}

#[test]
fn a_huge_draft_is_read_around_the_selection() {
    let draft = "😀 old ".repeat(10_000) + "FIX THIS" + &" new".repeat(10_000);
    for (range, selected) in [([70_000, 8], "FIX THIS"), ([110_008, 0], ""), ([0, 0], ""), ([0, 110_008], &draft)] {
        let tree = composer().with("value", &draft).with("selectedRange", range).with("selectedText", selected);
        let capture = capture(&web([tree]));
        let field = capture.snapshot.field.unwrap();
        let shifted = field.selection.unwrap().range().unwrap();
        assert_eq!(field.value.chars().count(), selected.chars().count().max(50_000));
        assert_eq!(&field.value[shifted.bytes_in(&field.value)], selected);
        assert_eq!(shifted.location + capture.value_offset, range[0]);
    }
    assert!(field_of(composer().with("value", draft + "!").with("selectedRange", ())).value.ends_with("new!"));
}

#[test]
fn a_copy_is_needed_only_when_the_app_cannot_say_what_is_selected() {
    let is_unknown = |value: &str, range: Option<[i64; 2]>, selected: Option<&str>| {
        let tree = composer().with("value", value).with("selectedRange", range).with("selectedText", selected);
        capture(&web([tree])).selection_is_unknown
    };
    assert!(is_unknown("draft", Some([0, 3]), Some("")));
    assert!(is_unknown("draft", None, None));
    assert!(is_unknown("draft", None, Some("")));
    assert!(!is_unknown("draft", Some([2, 0]), None));
    assert!(!is_unknown("draft", Some([0, 3]), Some("dra")));
    assert!(!is_unknown("draft", None, Some("dra")));
    assert!(!is_unknown("", None, None));
}
