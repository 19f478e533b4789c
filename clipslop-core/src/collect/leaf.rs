//! The text of a single node.

use super::gather::Context;
use super::piece::{self, Kind, Piece, Within};
use super::role::{ARTICLE, LISTS, LOG, ONE_LINE_INPUTS, filled};
use super::words;
use crate::accessibility::{Frame, Node, NodeId};
use crate::snapshot::WEB_AREA_ROLE;

/// A button with a longer title, or a wider one, wraps a message.
const LONGEST_BUTTON_CHARS: usize = 40;
const WIDEST_BUTTON: f64 = 300.0;

/// The pieces of a node whose children could only repeat it, and nothing for a container. `field` is the focused one.
pub fn read(id: NodeId, node: &Node, field: &Node, context: Context) -> Option<Vec<Piece>> {
    let (value, title) = (filled([&node.value]).next(), filled([&node.title]).next());
    let is_menu = node.is_any(&["AXPopUpButton", "AXMenuButton"]);
    let header;
    let (text, kind) = if node.is_input() || is_menu {
        match (node.labels().find(|label| words::HEADERS.has(label)), value) {
            (Some(name), Some(value)) => {
                header = piece::header(name, value);
                (header.as_str(), Kind::Header)
            }
            // On the web, a sender's name that opens a profile card has this role.
            (None, None) if is_menu && context.is_web => (title.unwrap_or_default(), Kind::Button),
            (_, Some(value)) if node.is("AXTextArea") && !node.is_composer_like(field) => (value, Kind::Text),
            _ if node.is("AXTextArea") || (is_menu && value.is_none()) => return Some(Vec::new()),
            _ => (value.unwrap_or_default(), Kind::Input),
        }
    } else if node.is("AXStaticText") || (value.is_some() && (node.is("AXTextArea") || node.is_any(ONE_LINE_INPUTS))) {
        let text = value.or(node.name()).or(node.value.as_deref()).unwrap_or_default();
        (if field.labels().any(|label| label.trim() == text.trim()) { "" } else { text }, Kind::Text)
    } else if node.is("AXListMarker") {
        (value.or(title).unwrap_or_default(), Kind::Marker)
    } else if node.is("AXImage") {
        let name = node.name().unwrap_or_default();
        let is_emoji = !name.contains(char::is_alphabetic);
        (name, if is_emoji { Kind::Text } else { Kind::Picture })
    } else if node.is("AXButton") {
        match (title, node.name()) {
            (Some(title), _) if is_control(node, title) => (title, Kind::Button),
            (None, Some(name)) if is_control(node, name) && (node.children.is_empty() || node.is_icon(name)) => {
                ("", Kind::Button)
            }
            _ => return None,
        }
    } else if node.is("AXLink") && node.children.len() == 1 {
        // A name as wide as its link is the text of the child, which saves a round trip.
        (node.name().filter(|name| node.is_as_wide_as(name))?, Kind::Text)
    } else if node.children.is_empty() && node.title.as_deref() == Some("\n") {
        ("\n", Kind::Text)
    } else {
        return None;
    };
    let mut pieces = vec![new_piece(id, node, context, text, kind)];
    pieces.retain(|piece| !piece.text.is_empty() || kind == Kind::Input);
    if kind == Kind::Text && !node.is_input() {
        put_name_first(id, node, context, &mut pieces);
    }
    mark_control(node, &mut pieces);
    Some(pieces)
}

/// Adds to what a container's children gave. `context` is the one inside the container.
pub fn finish_container(id: NodeId, node: &Node, context: Context, is_cut: bool, pieces: &mut Vec<Piece>) {
    let has_text = pieces.iter().any(|piece| piece.is_text() && !piece.is_time());
    if pieces.is_empty() && !is_cut {
        pieces.extend(own_text(node, context).map(|text| new_piece(id, node, context, text, Kind::Text)));
    } else if is_captioned_input(pieces) {
        pieces.clear();
    } else if has_text {
        if !node.is_inline() {
            piece::settle(pieces);
        }
        if !is_cut && may_name_a_message(node, context) {
            put_name_first(id, node, context, pieces);
        }
    }
    mark_control(node, pieces);
    if node.is("AXList") && is_menu_of_links(pieces) {
        pieces.clear();
    }
}

fn is_control(button: &Node, text: &str) -> bool {
    text.chars().nth(LONGEST_BUTTON_CHARS).is_none() && button.frame.is_none_or(|frame| frame.width <= WIDEST_BUTTON)
}

fn mark_control(node: &Node, pieces: &mut [Piece]) {
    let [only] = pieces else { return };
    if !matches!(only.kind, Kind::Text | Kind::Button) {
        return;
    }
    if (node.is_any(&["AXLink", "AXButton"]) || only.kind == Kind::Button) && words::ACTIONS.has(&only.text) {
        only.kind = Kind::Action;
    } else if node.is("AXButton") && is_control(node, &only.text) {
        only.kind = Kind::Button;
    }
}

fn is_captioned_input(pieces: &[Piece]) -> bool {
    let is_caption = |text: &str| !text.trim_end().ends_with(['?', '!', '.']) && !words::HEADERS.has(text);
    let [caption, input] = pieces else { return false };
    input.kind == Kind::Input && caption.word_count() <= 4 && is_caption(&caption.text)
}

fn is_menu_of_links(pieces: &[Piece]) -> bool {
    let is_entry = |piece: &Piece| piece.within.is_link && piece.word_count() <= 3 && !piece.text.contains('.');
    pieces.len() > 1 && pieces.iter().all(is_entry)
}

/// The text of a container whose children gave none.
fn own_text(node: &Node, context: Context) -> Option<&str> {
    // The value of a heading is its level.
    let value = filled([&node.value]).next().filter(|_| node.is_any(&["AXCell", "AXRow", "AXGroup", "AXUnknown"]));
    let names_content = !node.is_any(LISTS)
        && !node.is_any(ONE_LINE_INPUTS)
        && !node.is_any(&[WEB_AREA_ROLE, "AXScrollArea", "AXSplitGroup", "AXTabGroup", LOG]);
    let is_plain = node.children.is_empty() || node.is_inline() || node.is_any(&["AXHeading", "AXCell"]);
    let is_shown = |name: &&str| !context.is_web || (is_plain && (!node.is_icon(name) || name.ends_with(':')));
    value.or(node.name().filter(|name| names_content && is_shown(name)))
}

/// Landmarks and lists are named for what they are, and a small plain group for its tooltip.
fn may_name_a_message(node: &Node, context: Context) -> bool {
    let is_tooltip = context.within.is_inline
        || context.within.heading_level.is_some()
        || (context.is_web && node.name().is_some_and(|name| node.is_icon(name)));
    let is_list = node.children.len() > 3 && node.frame.is_some_and(Frame::is_panel);
    node.is_any(&[ARTICLE, "AXApplicationGroup", "AXLandmarkRegion", "AXRow", "AXCell"])
        || (node.is("AXGroup") && node.subrole.is_none() && !is_tooltip && !is_list)
        || (node.is("AXButton") && node.description.is_some())
}

fn put_name_first(id: NodeId, node: &Node, context: Context, pieces: &mut Vec<Piece>) {
    if let Some(news) = node.name().and_then(|name| piece::news_in(name, pieces)) {
        pieces.insert(0, new_piece(id, node, context, &news, Kind::Label));
    }
}

fn new_piece(id: NodeId, node: &Node, context: Context, text: &str, kind: Kind) -> Piece {
    let frame = node.frame;
    let is_right_aligned = frame.zip(context.lane).is_some_and(|(frame, lane)| frame.hugs_right_of(lane));
    let within = Within {
        is_link: context.within.is_link || node.is_any(&["AXLink", "AXButton"]),
        is_inline: context.within.is_inline || node.is_inline(),
        ..context.within
    };
    let mut piece = Piece { node: id, text: String::new(), tokens: 0, kind, frame, within, is_right_aligned };
    piece.set_text(text);
    piece
}
