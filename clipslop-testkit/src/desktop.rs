//! A simulated desktop: apps, a keyboard and a clipboard under a clock that moves only when someone waits.
//!
//! Give a [`Simulation`] to the code under test as its `Desktop` and its `Clock`, and play the person through
//! [`Simulation::world`].

mod app;
mod world;

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use clipslop_core::accessibility::{
    AccessError, Accessibility, Attribute, CALL_TIMEOUT, FocusedApp, Frame, Node, NodeId,
};
use clipslop_core::clock::Clock;
use clipslop_core::desktop::{Desktop, Keystroke, ProcessKind, Stash, TreeSwitch};
use clipslop_core::text::Utf16Range;

pub use self::app::{App, COMPOSER, Edit, Habits, OTHER_FIELD, PASSWORD_FIELD, UndoHabit};
pub use self::world::{Contents, Fault, Landing, MARKS, Posted, SHELL, TEXT, World, text_item};

/// A node's id is its process in the upper half and its index in the app's tree in the lower.
const INDEX_BITS: u32 = 32;
pub const PERMISSION_STEPS: &str = "Switch ClipSlop on under Accessibility.";

/// Clones share one world.
#[derive(Clone)]
pub struct Simulation(Arc<Mutex<World>>);

impl Simulation {
    /// The app is in front, as process 1.
    pub fn new(app: App) -> Self {
        Self(Arc::new(Mutex::new(World::new(app))))
    }

    pub fn world(&self) -> MutexGuard<'_, World> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn call(&self, method: &'static str) -> Result<MutexGuard<'_, World>, AccessError> {
        let mut world = self.world();
        match world.begin_call(method) {
            None => Ok(world),
            Some(Fault::Error(error)) => Err(error),
            Some(Fault::Panic) => panic!("the simulated `{method}` panics"),
        }
    }

    /// A round trip to an app, which may be hung or gone.
    fn ask(&self, method: &'static str, process: u64) -> Result<MutexGuard<'_, World>, AccessError> {
        let mut world = self.call(method)?;
        world.asked.push(process as usize);
        let app = &world.apps[process as usize];
        match () {
            _ if !world.is_permitted => Err(AccessError::NotPermitted),
            _ if app.has_quit => Err(AccessError::Gone),
            _ if app.hung_until > world.now() => {
                world.advance(CALL_TIMEOUT);
                Err(AccessError::TimedOut)
            }
            _ => Ok(world),
        }
    }

    fn with_node<T>(
        &self,
        method: &'static str,
        node: NodeId,
        act: impl FnOnce(&mut World, usize, usize) -> Result<T, AccessError>,
    ) -> Result<T, AccessError> {
        let process = node >> INDEX_BITS;
        let mut world = self.ask(method, process)?;
        // As in a shell, an id means nothing once it has been released.
        if !world.known_nodes.contains(&node) {
            return Err(AccessError::Gone);
        }
        act(&mut world, process as usize, node as u32 as usize)
    }
}

fn intern(world: &mut World, process: usize, index: u64) -> NodeId {
    let id = (process as u64) << INDEX_BITS | index;
    world.known_nodes.insert(id);
    id
}

impl Clock for Simulation {
    fn now(&self) -> Duration {
        self.world().now()
    }

    fn sleep(&self, duration: Duration) {
        self.world().advance(duration);
    }
}

impl Accessibility for Simulation {
    fn focused_app(&self) -> Result<FocusedApp, AccessError> {
        let world = self.call("focused_app")?;
        Ok(FocusedApp { app: world.apps[world.front].tree.app.clone(), process: world.front as u64 })
    }

    fn focused_node(&self, process: u64) -> Result<Option<NodeId>, AccessError> {
        let mut world = self.ask("focused_node", process)?;
        let app = &world.apps[process as usize];
        let has_tree = app.tree_from.is_some_and(|from| from <= world.now());
        let index = app.tree.focused.filter(|_| has_tree);
        Ok(index.map(|index| intern(&mut world, process as usize, index as u64)))
    }

    fn read(&self, node: NodeId, attributes: &[Attribute]) -> Result<Node, AccessError> {
        self.with_node("read", node, |world, process, index| {
            if attributes.iter().any(|attribute| matches!(attribute, Attribute::Value | Attribute::SelectedText)) {
                world.note_text_read(process, index);
            }
            let mut node = world.apps[process].read(index, attributes)?;
            for id in node.children.iter_mut().chain(&mut node.parent) {
                *id = intern(world, process, *id);
            }
            Ok(node)
        })
    }

    fn child_count(&self, node: NodeId) -> Result<u64, AccessError> {
        self.with_node("child_count", node, |world, process, index| world.apps[process].tree.child_count(index as u64))
    }

    fn child_slice(&self, node: NodeId, start: u64, length: u64) -> Result<Vec<NodeId>, AccessError> {
        self.with_node("child_slice", node, |world, process, index| {
            let children = world.apps[process].tree.child_slice(index as u64, start, length)?;
            Ok(children.into_iter().map(|child| intern(world, process, child)).collect())
        })
    }
}

impl Desktop for Simulation {
    fn missing_permission(&self) -> Result<Option<String>, AccessError> {
        Ok((!self.call("missing_permission")?.is_permitted).then(|| PERMISSION_STEPS.to_owned()))
    }

    fn process_kind(&self, process: u64) -> Result<ProcessKind, AccessError> {
        Ok(self.call("process_kind")?.apps[process as usize].kind)
    }

    fn wake_tree(&self, process: u64, switch: TreeSwitch) -> Result<(), AccessError> {
        let mut world = self.ask("wake_tree", process)?;
        let now = world.now();
        world.wakings.push((process as usize, switch));
        let app = &mut world.apps[process as usize];
        // As in Chrome, each request starts the wait again.
        if app.tree_from.is_none_or(|from| from > now) {
            app.tree_from = Some(now + Duration::from_secs(2));
        }
        Ok(())
    }

    fn observe(&self, process: Option<u64>) -> Result<(), AccessError> {
        self.call("observe")?.observed = process.map(|process| process as usize);
        Ok(())
    }

    fn release_nodes(&self, kept: &[NodeId]) -> Result<(), AccessError> {
        self.call("release_nodes")?.known_nodes.retain(|id| kept.contains(id));
        Ok(())
    }

    fn class_names(&self, node: NodeId) -> Result<Vec<String>, AccessError> {
        self.with_node("class_names", node, |world, process, _| Ok(world.apps[process].habits.class_names.clone()))
    }

    fn range_frame(&self, node: NodeId, range: Utf16Range) -> Result<Option<Frame>, AccessError> {
        self.with_node("range_frame", node, |world, process, _| {
            Ok(world.apps[process].habits.range_frames[usize::from(range.length > 0)])
        })
    }

    fn select(&self, node: NodeId, range: Utf16Range) -> Result<(), AccessError> {
        self.with_node("select", node, |world, process, index| {
            world.apps[process].tree.nodes[index].selected_range = Some([range.location, range.length]);
            Ok(())
        })
    }

    fn is_input_held(&self) -> Result<bool, AccessError> {
        let world = self.call("is_input_held")?;
        Ok(world.input_held_until > world.now())
    }

    fn post(&self, keystroke: Keystroke) -> Result<(), AccessError> {
        self.call("post")?.post(keystroke);
        Ok(())
    }

    fn clipboard_version(&self) -> Result<u64, AccessError> {
        Ok(self.call("clipboard_version")?.clipboard_version)
    }

    fn clipboard_text(&self) -> Result<Option<String>, AccessError> {
        let world = self.call("clipboard_text")?;
        Ok(world.clipboard_text().filter(|_| !world.is_clipboard_marked()))
    }

    fn stash_clipboard(&self) -> Result<Stash, AccessError> {
        let mut world = self.call("stash_clipboard")?;
        world.stash = world.clipboard().clone();
        match world.stash_quality {
            Stash::Whole => {}
            Stash::Partial => world.stash.iter_mut().for_each(|item| item.truncate(1)),
            Stash::Refused => world.stash.clear(),
        }
        Ok(world.stash_quality)
    }

    fn restore_clipboard(&self) -> Result<(), AccessError> {
        self.write("restore_clipboard", |world| world.stash.clone()).map(drop)
    }

    fn write_clipboard(&self, text: &str, is_marked: bool) -> Result<u64, AccessError> {
        self.write("write_clipboard", |_| text_item(text, is_marked))
    }
}

impl Simulation {
    /// As on macOS, the clipboard is emptied first, so a write that fails leaves it empty.
    fn write(&self, method: &'static str, contents: impl FnOnce(&World) -> Contents) -> Result<u64, AccessError> {
        let mut world = self.call(method).inspect_err(|_| self.world().set_clipboard(Vec::new()))?;
        let contents = contents(&world);
        world.set_clipboard(contents);
        Ok(world.clipboard_version)
    }
}
