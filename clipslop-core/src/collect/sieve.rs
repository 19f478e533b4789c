//! Tells the conversation from the list of other conversations where neither frames nor landmarks do. The nearest
//! messages are the conversation, and a list beyond them is suspect.

use super::gather::Gathered;
use super::piece::{Kind, Piece};
use super::{Step, lines, words};
use crate::accessibility::{Frame, Node};

/// Less text than this is a hint or a name, not a conversation.
pub const LEAST_CONVERSATION_TOKENS: usize = 8;
/// Names and previews are shorter than this.
const PROSE_WORDS: usize = 14;
/// The captions of a form come to less than this.
const LEAST_MAIL_TOKENS: usize = 40;
/// Lines whose [`weight`] comes to this much are messages.
const MESSAGES_WEIGHT: usize = 3;

pub struct Sieve {
    /// The level at which messages were first found. Level 1 is the field's parent.
    pub conversation_level: Option<usize>,
    /// A role said that they are messages. Otherwise they may be a form's captions, with the thread still to come.
    is_sure: bool,
    has_log: bool,
    form_level: Option<usize>,
    /// Everything admitted so far.
    tokens: usize,
    /// What the latest level has given so far.
    tally: Tally,
}

#[derive(Default)]
struct Tally {
    level: usize,
    weight: usize,
    tokens: usize,
}

impl Sieve {
    pub fn new(path: &[Step]) -> Self {
        let form_level = path.iter().position(|step| step.node.is("AXLandmarkForm"));
        Self {
            conversation_level: None,
            is_sure: false,
            has_log: false,
            form_level,
            tokens: 0,
            tally: Tally::default(),
        }
    }

    /// Whether `part`, the text of the sibling `node`, belongs to the field. `is_placed` says that its frame is known
    /// and puts it in the field's column.
    pub fn admit(&mut self, level: usize, node: &Node, part: &Gathered, is_placed: bool) -> bool {
        let text = lines::join(&part.pieces, false);
        if self.is_other_conversations(level, part, &text, is_placed) {
            return false;
        }
        if self.tally.level != level {
            self.tally = Tally { level, ..Tally::default() };
        }
        let is_hint = |line: &str| !part.signs.listing && words::HINTS.occur_in(line);
        let is_alone = !text.contains('\n');
        let weight: usize = text.lines().filter(|line| !is_hint(line)).map(|line| weight(line, is_alone)).sum();
        self.tally.weight += weight;
        self.tally.tokens += part.tokens();
        self.tokens += part.tokens();

        let is_outside_form = self.form_level.is_none_or(|form| form < level) || part.signs.listing;
        let is_list = is_outside_form && weight > 1 && (node.is("AXList") || part.signs.article);
        let is_dialogue = part.signs.listing && text.contains('?');
        let is_pane = node.is("AXScrollArea") && (weight > 0 || node.area().is_none_or(Frame::is_panel));
        let is_sure = part.signs.log || is_pane || is_list || (is_dialogue && !is_placed);
        self.has_log |= part.signs.log;
        let has_messages = self.tally.weight >= MESSAGES_WEIGHT && self.tally.tokens >= LEAST_CONVERSATION_TOKENS;
        // A pane opens with the name of its conversation, even when no message is above the field.
        let has_name = !is_placed && part.pieces.iter().any(|piece| is_top_heading(piece) && !is_hint(&piece.text));
        if is_sure || (is_outside_form && (has_messages || has_name)) {
            self.conversation_level.get_or_insert(level);
            self.is_sure |= is_sure;
        }
        true
    }

    fn is_other_conversations(&self, level: usize, part: &Gathered, text: &str, is_placed: bool) -> bool {
        let signs = part.signs;
        let is_further_out = self.conversation_level.is_some_and(|found| found < level);
        // A log is the whole of a chat, so more messages beyond it are someone else's.
        if is_further_out && self.has_log && !is_placed && (signs.log || signs.article || signs.listing) {
            return true;
        }
        let lowest_title = if self.is_sure && signs.listing { 1 } else { 2 };
        if signs.log || signs.article || part.pieces.iter().any(|piece| piece.is_title(lowest_title)) {
            return false;
        }
        let prose = text.lines().filter(|line| line.split_whitespace().count() >= PROSE_WORDS);
        let prose_bytes: usize = prose.map(str::len).sum();
        let headings = part.pieces.iter().filter(|piece| piece.within.heading_level.is_some()).count();
        let is_dialogue = signs.returning_sender && !signs.editor && !signs.search_field;
        let may_be_the_thread = !self.is_sure && (2 * prose_bytes > text.len() || headings > 2 || is_dialogue);
        if is_placed {
            // An inbox can also stand above the open mail.
            let has_mail = self.is_sure || self.tokens >= LEAST_MAIL_TOKENS;
            return is_further_out && has_mail && signs.table && !may_be_the_thread;
        }
        (signs.search_field && (signs.listing || is_further_out))
            || is_list_of_links(part)
            || (self.conversation_level.is_some() && signs.listing && !may_be_the_thread)
            || (is_further_out && text.lines().count() >= 3 && prose_bytes == 0 && !may_be_the_thread)
    }
}

fn is_top_heading(piece: &Piece) -> bool {
    piece.within.heading_level.is_some_and(|level| level <= 2)
}

/// How much a line looks like a message. A caption stands alone in its node, names no speaker and has no full stop.
fn weight(line: &str, is_alone: bool) -> usize {
    let is_speaker = |name: &str| name.split_whitespace().count() <= 3 && !words::HEADERS.has(name);
    if line.split_once(": ").is_some_and(|(name, _)| is_speaker(name)) {
        return MESSAGES_WEIGHT;
    }
    1 + usize::from(!is_alone || line.ends_with(['.', '?', '!']))
}

/// The rows of a sidebar lead somewhere and messages do not, unless they are bare addresses.
fn is_list_of_links(part: &Gathered) -> bool {
    let texts = part.pieces.iter().filter(|piece| piece.kind == Kind::Text && piece.within.heading_level.is_none());
    let (links, others): (Vec<&Piece>, _) = texts
        .filter(|piece| piece.is_settled() && !piece.is_time())
        .partition(|piece| piece.within.is_link && !piece.text.contains('/'));
    links.len() >= 3 && others.is_empty() && !part.signs.returning_sender
}
