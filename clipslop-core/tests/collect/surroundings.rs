use clipslop_core::collect::collect_recording;
use clipslop_core::config::Config;
use clipslop_core::text::{CUT_MARK, estimate_tokens};

use crate::recordings::load;
use crate::world::*;

fn thread(length: usize) -> impl Iterator<Item = Tree> {
    (1..=length)
        .map(|number| message("Ann", format!("This is message {number}, which says very little at some length.")))
}

fn previews() -> Tree {
    node("List", ["Bank", "Clinic", "Mum"].map(|name| group([paragraph(name), paragraph("A private matter")])))
}

fn title(value: &str) -> Tree {
    node("Heading", [text(value)]).with("title", value).with("value", 1)
}

#[test]
fn a_long_native_list_gives_its_newest_messages() {
    for rows in [thread(200).collect::<Vec<_>>(), (1..=5000).map(|number| text(format!("message {number},"))).collect()]
    {
        let last = rows.len();
        let text = before(&native([node("ScrollArea", [node("List", rows)]), composer()]));
        assert_eq!(text.lines().count(), Config::default().max_siblings_per_level);
        assert!(text.lines().last().unwrap().contains(&format!("message {last},")), "{text}");
    }
}

#[test]
fn a_chat_stops_at_a_full_slot_with_whole_messages_and_no_cut_mark() {
    let capture = capture(&web([node("Group/ApplicationLog", thread(900)), composer()]));
    let text = capture.snapshot.surrounding.before;
    assert!((800..1000).contains(&estimate_tokens(&text)) && capture.calls < 200, "{} calls: {text}", capture.calls);
    assert!(text.lines().all(|line| line.starts_with("Ann: This")) && text.contains("message 900,"), "{text}");
}

#[test]
fn a_long_ticket_keeps_its_opening_above_a_cut_mark() {
    for length in [50, 55, 400] {
        let opening = [paragraph("Home"), title("The printer jams"), paragraph("It began […] on Monday.\n[…]")];
        let text = before(&web([group(opening), group(thread(length)), composer()]));
        let (opening, end) = text.split_once(&format!("\n{CUT_MARK}\n")).unwrap();
        assert!(opening.starts_with("The printer jams\nIt began") && end.contains(&format!("message {length},")));
        assert!(text.matches(CUT_MARK).count() == 1 && estimate_tokens(&text) <= 800, "{text}");
    }
    assert!(!before(&web([title("The printer jams"), group(thread(5)), composer()])).contains(CUT_MARK));
}

#[test]
fn the_configured_limits_hold() {
    let config =
        Config { web_before_keep_chars: 200, web_after_keep_chars: 0, web_call_budget: 50, ..Config::default() };
    let recording = web([paragraph("слово ".repeat(9000) + "конец"), composer(), paragraph("Below")]);
    let surrounding = collect_recording(&recording, &config).snapshot.surrounding;
    assert!(surrounding.before.chars().count() <= 200 && surrounding.before.ends_with("слово конец"));
    assert_eq!(surrounding.after, "");
    let config = Config { ax_call_budget: 50, ..Config::default() };
    assert_eq!(collect_recording(&load("synthetic-table.json"), &config).calls, 50);
}

#[test]
fn a_sidebar_in_another_column_is_not_read() {
    let messages = || group([message("Ann", "Lunch?")]).at(300, 0, 900, 740);
    let sidebar = || group([paragraph("A private matter")]).at(0, 0, 300, 740);
    let field = |x| composer().at(x, 750, 1200 - x, 40);
    for children in [
        vec![sidebar(), group([messages(), field(300)]).at(300, 0, 900, 800)],
        vec![paragraph("A private matter").at(0, 700, 300, 60), messages(), field(340)],
        vec![group([sidebar(), messages()]).at(0, 0, 1200, 740), field(300)],
        vec![group([messages(), sidebar()]).at(0, 0, 1200, 740), field(0)],
        vec![messages(), field(300), sidebar()],
        vec![sidebar().at(0, 0, 300, 200), messages(), group([field(340)]).at(0, 740, 1200, 60)],
        vec![sidebar(), messages().at(400, 0, 400, 740), field(0)],
    ] {
        for recording in [web(children.clone()), native(children)] {
            let surrounding = capture(&recording).snapshot.surrounding;
            assert_eq!((surrounding.before.as_str(), surrounding.after.as_str()), ("Ann: Lunch?", ""));
        }
    }
}

#[test]
fn a_sidebar_without_frames_is_known_by_its_shape() {
    let chat = |messages: Tree| group([messages, composer()]);
    let one_message = || node("List", [message("Ann", "Lunch?")]);
    for children in [
        vec![previews(), chat(one_message())],
        vec![chat(one_message()), previews()],
        vec![previews(), one_message(), composer()],
        vec![group([input("Search", ""), previews()]), chat(message("Ann", "Lunch?"))],
        vec![group([previews()]).with("description", "Conversations"), chat(message("Ann", "Lunch?"))],
        vec![node("Outline", [paragraph("Bank")]), chat(message("Ann", "Lunch?"))],
        vec![group([button("Bank"), button("Clinic")]), chat(message("Ann", "Lunch?"))],
    ] {
        for recording in [web(children.clone()), native(children)] {
            let surrounding = capture(&recording).snapshot.surrounding;
            assert_eq!((surrounding.before.as_str(), surrounding.after.as_str()), ("Ann: Lunch?", ""));
        }
    }
}

#[test]
fn a_table_above_is_an_inbox_beyond_an_open_mail_and_the_thread_beyond_a_bare_form() {
    let row = |name| node("Row", [name, "In the table"].map(|value| node("Cell", [text(value)])));
    let below_table = |lines: [&str; 2]| {
        let table = node("Table", ["Ann", "Bo", "Cy"].map(row)).at(0, 0, 1200, 300);
        let field = composer().at(0, 600, 1200, 150);
        before(&web([table, group([group(lines.map(paragraph)), field]).at(0, 300, 1200, 500)]))
    };
    assert!(!below_table(["From Di", &"The hall is free in March. ".repeat(8)]).contains("In the table"));
    assert!(below_table(["Post a quick reply", "Be kind to the other members"]).contains("Cy | In the table"));
}

#[test]
fn other_posts_of_a_feed_and_the_page_behind_a_dialog_are_not_read() {
    let ours = "We opened the new workshop in the harbour today.";
    let theirs = || paragraph("Somebody else is looking for a new job this spring.");
    let post = |role, children| node(role, children);
    let comment_box = || composer().with("placeholder", "Add a comment");
    for children in [
        [post("Group/DocumentArticle", vec![theirs()]), post("Group/DocumentArticle", vec![text(ours), composer()])],
        [group([theirs(), comment_box().with("focused", false)]), group([text(ours), comment_box()])],
        [theirs(), post("Group/ApplicationDialog", vec![text(ours), composer()])],
    ] {
        let surrounding = capture(&web(children.into_iter().chain([theirs()]))).snapshot.surrounding;
        assert_eq!((surrounding.before.as_str(), surrounding.after.as_str()), (ours, ""));
    }
}

#[test]
fn text_is_found_wherever_an_app_keeps_it() {
    let rows = [
        node("Row", [node("Cell", [group([text("In a cell")])])]),
        group([]).with("description", "Bo, In a description"),
        group([button("Cy"), paragraph("5"), button("Reply"), button("Pin it")]),
        group([group([text("10:42"), button("Di")]), paragraph("👍")]),
        group([node("TextArea", []).with("editable", false).with("value", "ok")]).with("description", "Ed, ok, 10:45"),
        message("Ed", "ok"),
    ];
    let expected = "In a cell\nBo, In a description\nCy: 5\n10:42 Di\n👍\n[Ed, 10:45] ok\nEd: ok";
    assert_eq!(before(&native([node("List", rows.clone()), composer()])), expected);
    assert_eq!(before(&web([node("List", rows), composer()])), expected);
}

#[test]
fn a_split_sentence_is_one_clean_sentence_once() {
    let link = node("Link", [text("the plan")]).with("description", "the plan");
    let bold = node("Group/StrongStyleGroup", [text("Friday")]);
    let sentence = group([text("\u{F086}"), text("Read "), link, text(" by\u{A0}"), bold, text(", please.")]);
    let cells = || ["Rate", "640"].map(|value| node("Cell", [text(value)]).with("title", value));
    let table = node("Table", [node("Row", cells()), node("Column", cells())]);
    let heading = node("Heading", []).with("title", "Next steps").with("value", 3);
    let children = [group([heading, sentence, table]), composer()];
    for recording in [web(children.clone()), native(children)] {
        assert_eq!(before(&recording), "Next steps\nRead the plan by Friday, please.\nRate | 640");
    }
}

#[test]
fn what_precedes_a_buried_composer_is_read_before_the_buttons_after_it() {
    let crowd = (0..500).map(|_| button("Emoji"));
    let children = [message("Ann", "Lunch?"), group([composer()].into_iter().chain(crowd)).buried(40)];
    for recording in [web(children.clone()), native(children)] {
        let capture = capture(&recording);
        assert_eq!(capture.snapshot.surrounding.before, "Ann: Lunch?");
        assert!(capture.snapshot.surrounding.after.is_empty() && capture.calls < 120, "{} calls", capture.calls);
    }
}

#[test]
fn the_order_on_the_screen_wins_over_the_order_in_the_tree() {
    let line = |number: i32| text(format!("Line {number}")).at(0, 600 + 20 * number, 50, 18);
    let newest_first = group([3, 2, 1].map(line)).at(0, 0, 1200, 740);
    assert_eq!(before(&web([composer().at(0, 750, 1200, 40), newest_first])), "Line 1\nLine 2\nLine 3");
}

#[test]
fn bubbles_on_the_right_are_the_users_but_long_lines_are_not() {
    let lines = [("Short", 200, 50), ("A long line", 200, 990), ("Mine", 1120, 50), ("10:42", 1140, 40)];
    let bubbles =
        lines.into_iter().zip(1..).map(|((value, x, width), row)| group([text(value).at(x, 30 * row, width, 18)]));
    let recording = web([group(bubbles).at(0, 0, 1200, 740), composer().at(0, 750, 1200, 40)]);
    assert_eq!(before(&recording), "Short\nA long line\n[the user] Mine\n10:42");
}

#[test]
fn a_mail_body_with_no_sign_of_a_quote_keeps_its_top() {
    let body = page("about:blank", thread(110)).with("editable", true).focused();
    let snapshot = capture(&native([body])).snapshot;
    assert!(snapshot.surrounding.after.starts_with("Ann: This is message 1,"));
    assert_eq!(snapshot.field.unwrap().value, "");
}
