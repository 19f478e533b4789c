//! A panic must end one step of a press, and not the thread that every later press needs.

use std::panic::{AssertUnwindSafe, catch_unwind};

/// Why a step that panicked has no result, as a clause.
pub const CAUSE: &str = "ClipSlop ran into a fault of its own";

/// None if `step` panicked.
pub fn guard<T>(step: impl FnOnce() -> T) -> Option<T> {
    catch_unwind(AssertUnwindSafe(step)).ok()
}
