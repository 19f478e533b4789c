//! The walk outwards from the field: at each ancestor its other children, nearest first, as far as the field's own
//! conversation reaches.

use super::fit::{self, OPENING_TOKENS, POST_TOKENS, SLOT_TOKENS};
use super::gather::{Context, Gathered, MOST_BARREN_CHILDREN, Walk};
use super::layout::Layout;
use super::piece::{self, Kind, Within};
use super::reader::Reader;
use super::role::ARTICLE;
use super::sieve::{LEAST_CONVERSATION_TOKENS, Sieve};
use super::{Capture, Step, is_in_browser, lines};
use crate::accessibility::{Node, NodeId};
use crate::config::Config;
use crate::snapshot::WEB_AREA_ROLE;
use crate::surface::host_of;

/// More than the prompt takes, because each piece is rounded up and a half-read message is left out.
const WANTED_TOKENS: usize = SLOT_TOKENS + SLOT_TOKENS / 8;

/// How far a chat is searched for the title that would make it a post.
const TITLE_SEARCH_TOKENS: usize = 40;
/// A level that gave this much holds the thread, and whatever follows further out is the page's footer.
const THREAD_TOKENS: usize = 200;
/// A post's title and text are among this many first children.
const POST_PARTS: usize = 8;

pub fn read_surroundings(capture: &mut Capture, path: &[Step], reader: &mut Reader, config: &Config) {
    let snapshot = capture.snapshot.clone();
    let layout = Layout::of(path);
    let visited = path.iter().map(|step| step.id).collect();
    let walk = Walk { reader, config, snapshot: &snapshot, layout: &layout, field: &path[0].node, visited };
    let mut outward = Outward { walk, path, top: 0, sieve: Sieve::new(path), thread_level: None, post_level: None };
    outward.top = outward.last_level();

    let is_web = outward.context(0).is_web;
    let total_chars = config.surrounding_max_chars;
    let before_chars = if is_web { config.web_before_keep_chars.min(total_chars) } else { total_chars };
    let wanted = WANTED_TOKENS.min(before_chars.div_ceil(3));
    let body = outward.read_body(wanted);
    let mut before = outward.read_before(if outward.is_plainly_a_post() { wanted.min(POST_TOKENS) } else { wanted });
    let opening = outward.read_opening(&before);
    let after = if body.is_some() { Gathered::default() } else { outward.read_after(&mut before, wanted) };

    let snapshot = &mut capture.snapshot;
    snapshot.surrounding.before = match &opening {
        Some(opening) => fit::post(&opening.pieces, &before.pieces, before_chars),
        None => fit::chat(&before.pieces, layout.field.is_some(), before_chars),
    };
    let chars_left = total_chars.saturating_sub(snapshot.surrounding.before.chars().count());
    snapshot.surrounding.after = match (&body, &mut snapshot.field) {
        (Some(body), Some(field)) => fit::head(&fit::take_draft(body, field), usize::MAX, chars_left),
        _ => fit::head(&lines::join(&after.pieces, false), usize::MAX, chars_left.min(config.web_after_keep_chars)),
    };
    for url in [opening, Some(before), body, Some(after)].into_iter().flatten().flat_map(|part| part.frame_urls) {
        if !snapshot.frame_urls.contains(&url) {
            snapshot.frame_urls.push(url);
        }
    }
}

struct Outward<'a, 'b> {
    walk: Walk<'a, 'b>,
    path: &'a [Step],
    /// The outermost ancestor whose children belong to the field. Level 1 is the field's parent.
    top: usize,
    sieve: Sieve,
    /// The outermost level that gave a thread's worth of text.
    thread_level: Option<usize>,
    /// The level at which a Comment button came before the field, as it does under a feed's post.
    post_level: Option<usize>,
}

#[derive(Clone, Copy)]
enum Side {
    Before,
    After,
}

impl Outward<'_, '_> {
    fn last_level(&self) -> usize {
        let page = self.path.iter().rposition(|step| step.node.is(WEB_AREA_ROLE));
        // Outside a site's page lie the browser's other tabs. Outside Mail's body lie its To and Subject.
        let snapshot = self.walk.snapshot;
        let is_site = is_in_browser(snapshot) || snapshot.url.as_deref().and_then(host_of).is_some();
        let is_last = |(level, step): (usize, &Step)| {
            step.node.is_place()
                || step.node.is("AXLandmarkMain")
                || (step.node.is("AXToolbar") && page.is_none() && is_site)
                || (Some(level) == page && is_site)
        };
        self.path.iter().enumerate().position(is_last).unwrap_or(self.path.len() - 1)
    }

    /// When the focus is a mail's whole body, its text is below it, with the newest mail at the top.
    fn read_body(&mut self, wanted: usize) -> Option<Gathered> {
        let Step { node, .. } = &self.path[0];
        let has_value = self.walk.snapshot.field.as_ref().is_some_and(|field| !field.value.trim().is_empty());
        let is_whole_site = is_in_browser(self.walk.snapshot) && node.editable != Some(true);
        (node.is(WEB_AREA_ROLE) && !has_value && !is_whole_site)
            .then(|| self.walk.children(node, Context { room: wanted, column: None, ..self.context(0) }))
    }

    fn read_before(&mut self, wanted: usize) -> Gathered {
        let mut levels: Vec<Gathered> = Vec::new();
        let mut spent = 0;
        let mut level = 1;
        while level <= self.top {
            if !levels.last().is_some_and(|nearer| nearer.is_cut) {
                let room = wanted.saturating_sub(spent);
                let context = Context { is_backward: true, room, least_part: wanted / 9, ..self.context(level) };
                let siblings = self.siblings(level, Side::Before).iter().rev().copied().collect();
                let gathered = self.read_level(level, siblings, context, spent >= LEAST_CONVERSATION_TOKENS);
                spent += gathered.tokens();
                if gathered.tokens() >= THREAD_TOKENS {
                    self.thread_level = Some(level);
                }
                levels.push(gathered);
            }
            if self.holds_whole_conversation(level) && spent >= LEAST_CONVERSATION_TOKENS {
                self.top = self.top.min(level);
            }
            level += 1;
        }
        Gathered::join(levels, true)
    }

    /// A post in a feed, or a chat in a frame or a corner of its own.
    fn holds_whole_conversation(&self, level: usize) -> bool {
        let node = &self.path[level].node;
        let is_apart = node.is(WEB_AREA_ROLE) || self.walk.layout.is_widget(&self.path[level..]);
        (node.is(ARTICLE) && !self.path[level + 1..].iter().any(|step| step.node.is(ARTICLE)))
            || (is_apart && self.sieve.conversation_level.is_some())
    }

    /// A chat's composer is docked. A comment box is larger, or is part of the post.
    fn is_plainly_a_post(&self) -> bool {
        let layout = self.walk.layout;
        self.path[..=self.top].iter().any(|step| step.node.is(ARTICLE))
            || (self.context(0).is_web && layout.field.is_some() && !layout.is_docked())
    }

    /// The start of a post or ticket, which says what its comments are about. A chat has none.
    fn read_opening(&mut self, before: &Gathered) -> Option<Gathered> {
        if before.signs.log {
            return None;
        }
        let is_post = self.is_plainly_a_post();
        let has_frames = self.walk.layout.field.is_some();
        let looks_like_post = |start: &Gathered| {
            let lowest = if has_frames { 1 } else { 2 };
            (start.signs.article && !has_frames) || start.pieces.iter().any(|piece| piece.is_title(lowest))
        };
        if let Some(post) = self.read_post_above_comment() {
            return Some(post);
        }
        if !before.is_cut {
            return (is_post || looks_like_post(before)).then(Gathered::default);
        }
        (is_post || (self.context(0).is_web && looks_like_post(&self.read_from_top(TITLE_SEARCH_TOKENS))))
            .then(|| self.read_from_top(OPENING_TOKENS * 3 / 2))
    }

    /// An article around the field is a comment rather than a feed's post when the page opens with a title of its own.
    fn read_post_above_comment(&mut self) -> Option<Gathered> {
        let page_level = self.last_level();
        if !self.path[self.top].node.is(ARTICLE) {
            return None;
        }
        let mut parts: Vec<Gathered> = Vec::new();
        let mut room = OPENING_TOKENS;
        let above = (self.top + 1..=page_level)
            .rev()
            .flat_map(|level| self.siblings(level, Side::Before).iter().map(move |id| (level, *id)).take(POST_PARTS));
        for (level, id) in above.collect::<Vec<_>>() {
            let context = Context { room, ..self.context(level) };
            let Some(node) = self.walk.node(id, context) else { continue };
            let Some(part) = self.read_sibling(id, &node, context) else { continue };
            let has_title = part.pieces.iter().any(|piece| piece.is_title(1));
            let is_the_post = has_title && parts.is_empty() && node.is(ARTICLE);
            if room == 0 || (part.signs.article && !is_the_post) {
                break;
            }
            if has_title || !parts.is_empty() {
                room = room.saturating_sub(part.tokens());
                parts.push(part);
            }
        }
        (!parts.is_empty()).then(|| Gathered::join(parts, false))
    }

    fn read_from_top(&mut self, wanted: usize) -> Gathered {
        let path = self.path.iter().map(|step| step.id).collect();
        let visited = std::mem::replace(&mut self.walk.visited, path);
        let gathered = self.read_forward((1..=self.top).rev().collect(), wanted, Side::Before);
        self.walk.visited.extend(visited);
        gathered
    }

    fn read_after(&mut self, before: &mut Gathered, wanted: usize) -> Gathered {
        if self.sieve.conversation_level.is_none() {
            self.read_panel_above(before, wanted);
        }
        let wanted = self.walk.config.web_after_keep_chars.div_ceil(4).min(wanted);
        self.read_forward((1..=self.thread_level.unwrap_or(self.top)).collect(), wanted, Side::After)
    }

    /// The order of a tree need not be the order on the screen.
    fn read_panel_above(&mut self, before: &mut Gathered, wanted: usize) {
        for level in 1..=self.top {
            let context = Context { is_backward: true, room: wanted, least_part: wanted / 9, ..self.context(level) };
            let mut panels = self.siblings(level, Side::After).to_vec();
            panels.truncate(self.walk.config.max_siblings_per_level);
            panels.retain(|id| {
                let frame = self.walk.node(*id, context).and_then(|node| node.area());
                frame.is_some_and(|frame| self.walk.layout.is_above_field(frame))
            });
            let panel = self.read_level(level, panels, context, false);
            if panel.tokens() > 0 {
                *before = Gathered::join(vec![std::mem::take(before), panel], false);
                return;
            }
        }
    }

    fn read_forward(&mut self, levels: Vec<usize>, wanted: usize, side: Side) -> Gathered {
        let mut parts: Vec<Gathered> = Vec::new();
        let mut spent = 0;
        for level in levels {
            if level <= self.top && !parts.last().is_some_and(|last| last.is_cut) {
                let context = Context { room: wanted.saturating_sub(spent), ..self.context(level) };
                let siblings = self.siblings(level, side).to_vec();
                let has_own_text = self.sieve.conversation_level.is_some_and(|found| found < level);
                let gathered = self.read_level(level, siblings, context, has_own_text);
                spent += gathered.tokens();
                parts.push(gathered);
            }
        }
        Gathered::join(parts, false)
    }

    /// `has_own_text` says that the child which holds the field has given text too.
    fn read_level(&mut self, level: usize, siblings: Vec<NodeId>, context: Context, has_own_text: bool) -> Gathered {
        let mut parts = Vec::new();
        let (mut spent, mut filled, mut barren, mut is_cut) = (0, 0, 0, false);
        for id in siblings {
            is_cut |=
                spent >= context.room || filled >= self.walk.most_children(context) || self.walk.reader.is_spent();
            if is_cut || (barren >= MOST_BARREN_CHILDREN && !context.is_backward) {
                break;
            }
            barren += 1;
            let Some(node) = self.walk.node(id, context) else { continue };
            if node.is("AXSplitter") && self.sieve.conversation_level.is_some() && !self.is_placed(&node) {
                self.top = level;
                break;
            }
            let Some(part) = self.read_sibling(id, &node, Context { room: context.room - spent, ..context }) else {
                continue;
            };
            let has_same_button = part.signs.comment_button && self.post_level.is_some_and(|found| found < level);
            if (part.signs.composer || has_same_button) && has_own_text && part.tokens() >= LEAST_CONVERSATION_TOKENS {
                // Each post of a feed has a comment box of its own, or a button that opens one.
                self.top = level - 1;
                parts.clear();
                break;
            }
            if !self.sieve.admit(level, &node, &part, self.is_placed(&node)) {
                continue;
            }
            if part.signs.comment_button && context.is_backward {
                self.post_level.get_or_insert(level);
            }
            if part.tokens() > 0 {
                (spent, filled, barren) = (spent + part.tokens(), filled + 1, 0);
            }
            is_cut = part.is_cut;
            parts.push(part);
        }
        let mut gathered = Gathered::join(parts, context.is_backward);
        piece::settle(&mut gathered.pieces);
        Gathered { is_cut, ..gathered }
    }

    fn read_sibling(&mut self, id: NodeId, node: &Node, context: Context) -> Option<Gathered> {
        let layout = self.walk.layout;
        match node.area().zip(context.column) {
            Some((frame, _)) if layout.is_next_to_field(frame, context.parent_frame) => {
                let mut part = self.walk.gather(id, context);
                part.pieces.retain(|piece| piece.is_settled() && piece.text.contains(char::is_alphabetic));
                let text = lines::join(&part.pieces, false);
                part.pieces.truncate(1);
                for piece in &mut part.pieces {
                    piece.set_text(&format!("next to the field: {}", text.trim_matches(['[', ']'])));
                    piece.kind = Kind::Label;
                }
                Some(part)
            }
            Some((frame, column)) if layout.is_beside(frame, column) => None,
            _ => Some(self.walk.gather(id, context)),
        }
    }

    fn is_placed(&self, node: &Node) -> bool {
        node.area().is_some() && self.walk.layout.field.is_some()
    }

    /// The children of the ancestor at `level` on one side of the child that holds the field. An ancestor that does
    /// not list that child has them all before it.
    fn siblings(&self, level: usize, side: Side) -> &[NodeId] {
        let children = &self.path[level].node.children;
        let at = children.iter().position(|id| *id == self.path[level - 1].id).unwrap_or(children.len());
        match side {
            Side::Before => &children[..at],
            Side::After => children.get(at + 1..).unwrap_or_default(),
        }
    }

    fn context(&self, level: usize) -> Context {
        let Step { id, node } = &self.path[level];
        let layout = self.walk.layout;
        Context {
            is_web: self.path[level..].iter().any(|step| step.node.is(WEB_AREA_ROLE)),
            column: layout.column(&self.path[level.saturating_sub(1)].node),
            parent_frame: node.area(),
            within: Within { block: *id, ..Within::default() },
            ..Context::default()
        }
    }
}
