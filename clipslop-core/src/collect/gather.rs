//! The walk down one subtree, from its start or from its end, until there is no more room.

use std::collections::HashSet;
use std::rc::Rc;

use super::layout::Layout;
use super::piece::{self, Kind, Piece, Within};
use super::reader::Reader;
use super::role::{ARTICLE, BANNER, LISTS, LOG};
use super::{is_never_read_frame, leaf, words};
use crate::accessibility::{Frame, Node, NodeId};
use crate::config::Config;
use crate::snapshot::{Snapshot, WEB_AREA_ROLE};

/// The configured depths do not count wrappers with one child, so this keeps the stack small.
const DEEPEST_NESTING: usize = 120;
/// After this many children in a row without text, a container is taken for a palette of controls.
pub const MOST_BARREN_CHILDREN: usize = 60;

pub struct Walk<'a, 'b> {
    pub reader: &'a mut Reader<'b>,
    pub config: &'a Config,
    pub snapshot: &'a Snapshot,
    pub layout: &'a Layout,
    pub field: &'a Node,
    pub visited: HashSet<NodeId>,
}

/// What a node inherits from the nodes above it.
#[derive(Debug, Clone, Copy, Default)]
pub struct Context {
    pub is_backward: bool,
    /// Tokens still wanted.
    pub room: usize,
    /// With less room than this, a subtree is taken whole or not at all, so that no message lacks its sender.
    pub least_part: usize,
    pub is_web: bool,
    pub is_in_scroll_area: bool,
    /// In an article, a log or a list, where a header names a sender rather than the site.
    pub is_in_messages: bool,
    pub column: Option<Frame>,
    pub lane: Option<Frame>,
    pub parent_frame: Option<Frame>,
    pub within: Within,
    pub depth: usize,
    pub nesting: usize,
}

#[derive(Debug, Default)]
pub struct Gathered {
    /// In document order.
    pub pieces: Vec<Piece>,
    pub frame_urls: Vec<String>,
    pub signs: Signs,
    /// The walk stopped before the far end.
    pub is_cut: bool,
}

/// What a subtree holds besides its text.
#[derive(Debug, Clone, Copy, Default)]
pub struct Signs {
    pub log: bool,
    pub article: bool,
    /// Rows of the same make: messages, or the previews of other conversations.
    pub listing: bool,
    pub table: bool,
    pub search_field: bool,
    /// A field just like the focused one.
    pub composer: bool,
    /// Any other field of several lines.
    pub editor: bool,
    /// A button that opens a post's comment box.
    pub comment_button: bool,
    /// Two rows that open with the same name. A list of conversations names each one once.
    pub returning_sender: bool,
}

impl Gathered {
    /// Joins parts that were found in walking order.
    pub fn join(mut parts: Vec<Self>, is_backward: bool) -> Self {
        if is_backward {
            parts.reverse();
        }
        parts.into_iter().fold(Self::default(), |mut all, part| {
            all.pieces.extend(part.pieces);
            all.frame_urls.extend(part.frame_urls);
            all.is_cut |= part.is_cut;
            all.signs.log |= part.signs.log;
            all.signs.article |= part.signs.article;
            all.signs.listing |= part.signs.listing;
            all.signs.table |= part.signs.table;
            all.signs.search_field |= part.signs.search_field;
            all.signs.composer |= part.signs.composer;
            all.signs.editor |= part.signs.editor;
            all.signs.comment_button |= part.signs.comment_button;
            all.signs.returning_sender |= part.signs.returning_sender;
            all
        })
    }

    pub fn tokens(&self) -> usize {
        piece::tokens(&self.pieces)
    }

    /// The name that a row opens with.
    fn sender(&self) -> Option<&str> {
        let mut texts = self.pieces.iter().filter(|piece| piece.is_text() && !piece.is_time());
        let first = texts.next()?.text.trim();
        let name = if texts.next().is_some() { first } else { first.split_once(": ")?.0 };
        Some(name).filter(|name| name.contains(char::is_alphabetic) && name.split_whitespace().count() <= 3)
    }

    /// Whether this looks like a list's row rather than a paragraph: several texts, or one to click.
    fn is_row(&self) -> bool {
        let texts = self.pieces.iter().filter(|piece| piece.kind != Kind::Marker && !piece.text.trim().is_empty());
        let is_sentence = self.pieces.iter().any(|piece| piece.kind == Kind::Marker)
            || self.pieces.windows(2).any(|pair| pair[0].within.is_inline != pair[1].within.is_inline)
                && self.pieces.iter().all(|piece| piece.within.block == self.pieces[0].within.block);
        !is_sentence && (texts.clone().count() > 1 || texts.clone().any(|piece| piece.within.is_link))
    }
}

impl Walk<'_, '_> {
    pub fn gather(&mut self, id: NodeId, context: Context) -> Gathered {
        let Some(node) = self.node(id, context).filter(|_| self.visited.insert(id)) else {
            return Gathered::default();
        };
        let is_beside = node.area().zip(context.column).is_some_and(|(frame, column)| {
            context.nesting > 0 && self.layout.is_beside_within(frame, context.parent_frame, column)
        });
        let is_furniture = node.cannot_hold_conversation() || (node.is(BANNER) && !context.is_in_messages);
        if is_beside || is_furniture || is_never_read_frame(&node, self.snapshot, self.config) {
            return Gathered::default();
        }
        let mut gathered = match leaf::read(id, &node, self.field, context) {
            Some(pieces) => Gathered { pieces, ..Gathered::default() },
            None => self.container(id, &node, context),
        };
        gathered.signs.composer |= node.is_composer_like(self.field);
        gathered.signs.editor |= node.is("AXTextArea") && node.is_input();
        gathered.signs.comment_button |= node.is("AXButton") && node.labels().any(|name| words::COMMENT.has(name));
        gathered.signs.search_field |= node.is_search_field();
        if gathered.is_cut && context.room < context.least_part {
            (gathered.pieces, gathered.frame_urls) = Default::default();
        }
        gathered
    }

    pub fn node(&mut self, id: NodeId, context: Context) -> Option<Rc<Node>> {
        // Far more than a walk takes, so that it never reaches the children that were not fetched.
        let ends = 8 * self.most_children(context) + MOST_BARREN_CHILDREN;
        self.reader.node(id, context.is_in_scroll_area.then_some(ends as u64))
    }

    pub fn most_children(&self, context: Context) -> usize {
        if context.is_web { self.config.max_web_children_per_node } else { self.config.max_siblings_per_level }
    }

    fn container(&mut self, id: NodeId, node: &Node, outer: Context) -> Gathered {
        let context = self.inside(id, node, outer);
        let deepest = if context.is_web { self.config.max_web_depth } else { self.config.max_gather_depth };
        let mut gathered = if context.depth <= deepest && context.nesting <= DEEPEST_NESTING {
            self.children(node, context)
        } else {
            Gathered::default()
        };
        gathered.signs.log |= node.is(LOG);
        gathered.signs.article |= node.is(ARTICLE);

        leaf::finish_container(id, node, context, gathered.is_cut, &mut gathered.pieces);
        if node.is(WEB_AREA_ROLE) && !gathered.pieces.is_empty() {
            gathered.frame_urls.push(node.url.clone().unwrap_or_default());
        }
        gathered
    }

    pub fn inside(&self, id: NodeId, node: &Node, outer: Context) -> Context {
        let mut within = outer.within;
        if node.is_inline() {
            within.is_inline = true;
            within.is_link |= node.is_any(&["AXLink", "AXButton"]);
        } else if !within.is_inline && within.heading_level.is_none() {
            within.block = id;
        }
        if node.is("AXHeading") {
            within.heading_level = Some(node.value.as_deref().and_then(|level| level.parse().ok()).unwrap_or(2));
        } else if node.is("AXRow") {
            within.row_and_cell = (Some(id), None);
        } else if node.is("AXCell") {
            within.row_and_cell.1 = Some(id);
        }
        let is_web = outer.is_web || node.is(WEB_AREA_ROLE);
        Context {
            is_web,
            is_in_messages: outer.is_in_messages || node.is_any(&[ARTICLE, LOG]) || node.is_any(LISTS),
            is_in_scroll_area: !is_web && node.is("AXScrollArea"),
            lane: node.area().filter(|frame| self.layout.is_lane(*frame)).or(outer.lane),
            parent_frame: node.area(),
            within,
            depth: if is_web == outer.is_web { outer.depth + usize::from(node.children.len() > 1) } else { 0 },
            nesting: outer.nesting + 1,
            ..outer
        }
    }

    pub fn children(&mut self, node: &Node, context: Context) -> Gathered {
        let mut ids = node.children.clone();
        if context.is_backward != self.is_laid_out_upwards(node, context) {
            ids.reverse();
        }
        let mut parts = Vec::new();
        let (mut spent, mut blocks, mut barren, mut is_cut) = (0, 0, 0, false);
        for id in ids {
            is_cut = spent >= context.room || blocks >= self.most_children(context) || self.reader.is_spent();
            if is_cut || barren >= MOST_BARREN_CHILDREN {
                break;
            }
            let part = self.gather(id, Context { room: context.room - spent, ..context });
            let tokens = part.tokens();
            spent += tokens;
            barren = if tokens == 0 { barren + 1 } else { 0 };
            // The spans of a web paragraph are not counted.
            let is_block = part.pieces.iter().any(|piece| piece.within.block != context.within.block);
            blocks += usize::from(tokens > 0 && (is_block || !context.is_web));
            is_cut = part.is_cut;
            parts.push(part);
            if is_cut {
                break;
            }
        }
        let rows = parts.iter().filter(|part| part.is_row()).count();
        let items =
            parts.iter().filter(|part| part.pieces.first().is_some_and(|first| first.kind != Kind::Marker)).count();
        let mut senders = HashSet::new();
        let has_returning_sender = parts.iter().filter_map(Gathered::sender).any(|sender| !senders.insert(sender));
        let mut gathered = Gathered::join(parts, context.is_backward);
        gathered.is_cut = is_cut;
        gathered.signs.returning_sender |= has_returning_sender;
        gathered.signs.listing |= rows >= 3 || (node.is_any(LISTS) && items >= 2);
        gathered.signs.table |= node.is_any(&["AXTable", "AXGrid"]) && items >= 3;
        gathered
    }

    /// Some chats list the newest message first and draw it last.
    fn is_laid_out_upwards(&mut self, node: &Node, context: Context) -> bool {
        let [first, second, .., last] = node.children[..] else { return false };
        let mut frame = |id| self.node(id, context).and_then(|child| child.area());
        node.area().is_some_and(Frame::is_panel)
            && frame(first).is_some_and(|first| {
                [last, second].into_iter().all(|id| frame(id).is_some_and(|later| first.is_below(later)))
            })
    }
}
