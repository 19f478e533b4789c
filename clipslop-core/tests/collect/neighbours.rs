//! Synthetic pages on which the conversation stands beside something that resembles it.

use clipslop_core::text::CUT_MARK;

use crate::world::*;

const THREAD: &str = "Ann\nDid it arrive?\nBo\nYes, this morning.\nCy\nCan you send the report?";

fn row(name: &str, value: &str) -> Tree {
    group([paragraph(name), paragraph(value)])
}

fn messages() -> [Tree; 3] {
    [row("Ann", "Did it arrive?"), row("Bo", "Yes, this morning."), row("Cy", "Can you send the report?")]
}

fn previews() -> [Tree; 3] {
    ["Bank", "Clinic", "Mum"].map(|name| row(name, "A private matter"))
}

fn heading(level: u8, value: &str) -> Tree {
    node("Heading", [text(value)]).with("value", level)
}

fn article(children: impl IntoIterator<Item = Tree>) -> Tree {
    node("Group/DocumentArticle", children)
}

fn shown(children: impl IntoIterator<Item = Tree>) -> String {
    let surrounding = capture(&web(children)).snapshot.surrounding;
    surrounding.before + &surrounding.after
}

#[test]
fn captions_between_the_messages_and_the_field_do_not_hide_the_messages() {
    for captions in [
        vec![paragraph("Ann is typing…"), paragraph("Press Enter to send, Shift+Enter for a new line.")],
        vec![paragraph("This chat may be recorded for quality"), paragraph("Visible to the whole workspace")],
        vec![heading(2, "Your reply"), paragraph("Be kind to the other members of this forum.")],
        vec![node("List", [paragraph("report-final.pdf")])],
    ] {
        let text = shown([node("List", messages()), group(captions.into_iter().chain([composer()]))]);
        assert!(text.starts_with(THREAD), "{text}");
    }
}

#[test]
fn a_list_in_which_a_sender_returns_is_the_thread() {
    let captions = group([paragraph("House rules"), paragraph("Be kind to the other members of this forum.")]);
    let thread = group(messages().into_iter().chain([row("Ann", "Sent.")]));
    assert!(shown([thread, group([captions, composer()])]).starts_with(THREAD));
}

#[test]
fn other_conversations_stay_out_whatever_they_are_made_of() {
    let log = |rows| node("Group/ApplicationLog", rows);
    let long = "A private matter about which there is a good deal more to tell than fits here";
    for (sidebar, pane) in [
        (group(previews().map(|preview| node("Link", [preview]))), group([])),
        (group(previews()), heading(2, "Ann")),
        (group(previews()), paragraph("Ann: Can you send the report by Thursday?")),
        (group([heading(2, "All your chats"), node("List", previews())]), node("List", messages())),
        (group(["Bank", "Clinic", "Bank"].map(|name| row(name, long))), group(messages())),
        (group(previews().map(|preview| article([preview]))), log(messages())),
        (log(previews()), log(messages())),
        (node("Group/ApplicationAlert", [row("Mum", "A private matter")]), group([])),
    ] {
        let text = shown([sidebar, group([pane, composer()])]);
        assert!(!text.contains("private"), "{text}");
    }
}

#[test]
fn a_feed_without_articles_is_divided_by_its_comment_buttons() {
    let post = |value, rest: Vec<Tree>| group([row("Ann", value), group([button("Comment")])].into_iter().chain(rest));
    let other = || post("I am looking for a new job this spring.", vec![]);
    let own = post("We opened the new workshop today.", vec![composer()]);
    assert_eq!(shown([other(), own, other()]), "Ann\nWe opened the new workshop today.");

    let comments = group([group(messages()), group([composer(), button("Comment")])]);
    assert!(shown([other(), comments]).contains("a new job"));
}

#[test]
fn a_reply_to_a_comment_has_the_post_but_not_the_other_comments() {
    let post = group([heading(1, "Which centrifuge is best?"), paragraph("Our bench is narrow.")]);
    let comments =
        [article([row("Bo", "Buy a used one.")]), article([row("Cy", "We rent ours by the month."), composer()])];
    assert_eq!(
        shown([post, group(comments)]),
        format!("Which centrifuge is best?\nOur bench is narrow.\n{CUT_MARK}\nCy\nWe rent ours by the month.")
    );
}

#[test]
fn a_header_in_a_message_is_read_and_the_sites_is_not() {
    let header = |value| node("Group/LandmarkBanner", [paragraph(value)]);
    assert_eq!(shown([header("Forum"), article([header("Ann"), paragraph("Lunch?")]), composer()]), "Ann\nLunch?");
}

#[test]
fn a_long_chat_under_its_name_keeps_no_opening() {
    let rows = (1..=300).map(|number| row("Ann", &format!("Note {number} about the move to the new building.")));
    let text = shown([heading(1, "Lab chat"), group(rows), composer()]);
    assert!(text.contains("Note 300 ") && !text.contains("Note 1 "), "{text}");
}
