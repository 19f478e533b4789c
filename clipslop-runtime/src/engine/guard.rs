//! A shell's callbacks are other people's code. A panic in one becomes an ordinary error, so that every job is
//! answered and the clipboard still goes back.

use clipslop_core::accessibility::{AccessError, Accessibility, Attribute, FocusedApp, Frame, Node, NodeId};
use clipslop_core::crash::guard;
use clipslop_core::desktop::{Desktop, Keystroke, ProcessKind, Stash, TreeSwitch};
use clipslop_core::text::Utf16Range;

pub(super) struct Guarded(pub Box<dyn Desktop + Send>);

macro_rules! guarded {
    ($(fn $method:ident($($argument:ident: $type:ty),*) -> $answer:ty;)*) => {$(
        fn $method(&self, $($argument: $type),*) -> Result<$answer, AccessError> {
            guard(|| self.0.$method($($argument),*)).unwrap_or_else(|| {
                Err(AccessError::Failed { message: concat!("`", stringify!($method), "` crashed").to_owned() })
            })
        }
    )*};
}

impl Accessibility for Guarded {
    guarded! {
        fn focused_app() -> FocusedApp;
        fn focused_node(process: u64) -> Option<NodeId>;
        fn read(node: NodeId, attributes: &[Attribute]) -> Node;
        fn child_count(node: NodeId) -> u64;
        fn child_slice(node: NodeId, start: u64, length: u64) -> Vec<NodeId>;
    }
}

impl Desktop for Guarded {
    guarded! {
        fn missing_permission() -> Option<String>;
        fn process_kind(process: u64) -> ProcessKind;
        fn wake_tree(process: u64, switch: TreeSwitch) -> ();
        fn observe(process: Option<u64>) -> ();
        fn release_nodes(kept: &[NodeId]) -> ();
        fn class_names(node: NodeId) -> Vec<String>;
        fn range_frame(node: NodeId, range: Utf16Range) -> Option<Frame>;
        fn select(node: NodeId, range: Utf16Range) -> ();
        fn is_input_held() -> bool;
        fn post(keystroke: Keystroke) -> ();
        fn clipboard_version() -> u64;
        fn clipboard_text() -> Option<String>;
        fn stash_clipboard() -> Stash;
        fn restore_clipboard() -> ();
        fn write_clipboard(text: &str, is_marked: bool) -> u64;
    }
}
