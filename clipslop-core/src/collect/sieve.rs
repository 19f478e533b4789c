//! Tells the conversation from the list of other conversations where neither frames nor landmarks do. The nearest
//! messages are the conversation, and a list beyond them is suspect.

use super::gather::Gathered;
use super::piece::Piece;

use super::{Step, lines};
use crate::accessibility::Node;

/// Less text than this is a hint or a name, not a conversation.
pub const LEAST_CONVERSATION_TOKENS: usize = 8;
/// Names and previews are shorter than this.
const PROSE_WORDS: usize = 14;
/// The captions of a form come to less than this.
const LEAST_MAIL_TOKENS: usize = 40;

pub struct Sieve {
    /// The level at which messages were first found. Level 1 is the field's parent.
    pub conversation_level: Option<usize>,
    /// A role said that they are messages. Otherwise they may be a form's captions, with the thread still to come.
    is_sure: bool,
    form_level: Option<usize>,
    /// Everything admitted so far.
    tokens: usize,
    /// What the latest level has given so far.
    tally: Tally,
}

#[derive(Default)]
struct Tally {
    level: usize,
    lines: usize,
    tokens: usize,
}

impl Sieve {
    pub fn new(path: &[Step]) -> Self {
        let form_level = path.iter().position(|step| step.node.is("AXLandmarkForm"));
        Self { conversation_level: None, is_sure: false, form_level, tokens: 0, tally: Tally::default() }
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
        self.tally.lines += text.lines().count();
        self.tally.tokens += part.tokens();
        self.tokens += part.tokens();

        let is_outside_form = self.form_level.is_none_or(|form| form < level) || part.signs.listing;
        let is_list = is_outside_form && part.tokens() > 0 && (node.is("AXList") || part.signs.article);
        let is_sure = part.signs.log || node.is("AXScrollArea") || is_list;
        if is_sure || (is_outside_form && self.tally.lines > 1 && self.tally.tokens >= LEAST_CONVERSATION_TOKENS) {
            self.conversation_level.get_or_insert(level);
            self.is_sure |= is_sure;
        }
        true
    }

    fn is_other_conversations(&self, level: usize, part: &Gathered, text: &str, is_placed: bool) -> bool {
        let signs = part.signs;
        let is_title =
            |piece: &Piece| piece.within.heading_level.is_some_and(|level| level <= 2) && piece.word_count() >= 3;
        if signs.log || signs.article || part.pieces.iter().any(is_title) {
            return false;
        }
        let is_further_out = self.conversation_level.is_some_and(|found| found < level);
        let prose = text.lines().filter(|line| line.split_whitespace().count() >= PROSE_WORDS);
        let prose_bytes: usize = prose.map(str::len).sum();
        let headings = part.pieces.iter().filter(|piece| piece.within.heading_level.is_some()).count();
        let may_be_the_thread = !self.is_sure && (2 * prose_bytes > text.len() || headings > 2);
        if is_placed {
            // An inbox can also stand above the open mail.
            let has_mail = self.is_sure || self.tokens >= LEAST_MAIL_TOKENS;
            return is_further_out && has_mail && signs.table && !may_be_the_thread;
        }
        (signs.search_field && (signs.listing || is_further_out))
            || (self.conversation_level.is_some() && signs.listing && !may_be_the_thread)
            || (is_further_out && text.lines().count() >= 3 && prose_bytes == 0 && !may_be_the_thread)
    }
}
