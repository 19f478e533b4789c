//! What a node's role, subrole and labels say about it.

use super::words;
use crate::accessibility::Node;
use crate::snapshot::{SECURE_ROLE, is_role};

pub const ARTICLE: &str = "AXDocumentArticle";
pub const BANNER: &str = "AXLandmarkBanner";
pub const LOG: &str = "AXApplicationLog";
pub const LISTS: &[&str] = &["AXList", "AXTable", "AXGrid"];
pub const ONE_LINE_INPUTS: &[&str] = &["AXTextField", "AXComboBox", "AXSearchField"];

/// A field inside one of these belongs to it alone, and one beside the field is another place.
const PLACES: &[&str] = &[
    "AXApplicationAlertDialog",
    "AXApplicationDialog",
    "AXLandmarkComplementary",
    "AXLandmarkNavigation",
    "AXLandmarkSearch",
    "AXPopover",
    "AXSheet",
    "AXWindow",
];

/// Controls, notifications and page furniture. `AXColumn` repeats the cells of the rows.
const FURNITURE: &[&str] = &[
    "AXApplicationAlert",
    "AXCheckBox",
    "AXColorWell",
    "AXColumn",
    "AXDateField",
    "AXDisclosureTriangle",
    "AXIncrementor",
    "AXLandmarkContentInfo",
    "AXMenu",
    "AXMenuBar",
    "AXMenuItem",
    "AXOutline",
    "AXProgressIndicator",
    "AXRadioButton",
    "AXRadioGroup",
    "AXRuler",
    "AXScrollBar",
    "AXSlider",
    "AXSortButton",
    "AXSplitter",
    "AXToolbar",
    "AXUserInterfaceTooltip",
];

/// A password field, or a one-line field labelled as a secret: a revealed password has an ordinary role.
pub fn is_secret(node: &Node) -> bool {
    // A chat's composer is labelled with a sentence or with its channel.
    let names_a_secret = |label: &str| {
        label.split_whitespace().count() <= 4 && !label.contains(['#', '@']) && words::SECRETS.occur_in(label)
    };
    node.is(SECURE_ROLE) || (node.is_any(ONE_LINE_INPUTS) && node.labels().any(names_a_secret))
}

impl Node {
    /// Whether this is the node's role or subrole.
    pub(crate) fn is(&self, wanted: &str) -> bool {
        [&self.role, &self.subrole].into_iter().flatten().any(|role| is_role(role, wanted))
    }

    pub(crate) fn is_any(&self, wanted: &[&str]) -> bool {
        wanted.iter().any(|role| self.is(role))
    }

    pub(super) fn labels(&self) -> impl Iterator<Item = &str> {
        filled([&self.title, &self.description, &self.placeholder])
    }

    pub(super) fn name(&self) -> Option<&str> {
        filled([&self.description, &self.title]).next()
    }

    pub(super) fn is_place(&self) -> bool {
        self.is_any(PLACES)
    }

    pub(super) fn cannot_hold_conversation(&self) -> bool {
        let is_container = self.is_any(&["AXGroup", "AXScrollArea"]) || self.is_any(LISTS);
        self.is_place()
            || self.is_any(FURNITURE)
            || (is_container && !self.is(LOG) && self.name().is_some_and(|name| words::ELSEWHERE.has(name)))
    }

    pub(super) fn may_have_text_below(&self) -> bool {
        !self.cannot_hold_conversation() && !self.is("AXStaticText")
    }

    /// Whether the node is part of a line rather than a block of its own.
    pub(super) fn is_inline(&self) -> bool {
        self.is_any(&["AXLink", "AXButton", "AXTimeGroup"])
            || self.subrole.as_deref().is_some_and(|subrole| subrole.ends_with("StyleGroup"))
    }

    /// A field that says it is not editable shows text, and so do most that say nothing.
    pub(super) fn is_input(&self) -> bool {
        let is_field = self.is_any(ONE_LINE_INPUTS) || self.is("AXTextArea");
        is_field
            && self
                .editable
                .unwrap_or_else(|| self.placeholder.is_some() || self.is_any(&["AXComboBox", "AXSearchField"]))
    }

    pub(super) fn is_composer_like(&self, field: &Self) -> bool {
        let label = self.labels().next();
        self.is_input() && self.role == field.role && label.is_some() && label == field.labels().next()
    }

    pub(super) fn is_search_field(&self) -> bool {
        self.is_input() && (self.is("AXSearchField") || self.labels().any(|label| words::SEARCH.occur_in(label)))
    }
}

pub fn filled<const N: usize>(texts: [&Option<String>; N]) -> impl Iterator<Item = &str> {
    texts.into_iter().flatten().map(String::as_str).filter(|text| !text.trim().is_empty())
}
