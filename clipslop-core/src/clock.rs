//! Time, lent to the core by whoever runs it.

use std::time::Duration;

pub trait Clock {
    /// The time since any fixed moment. It never runs backwards.
    fn now(&self) -> Duration;
    fn sleep(&self, duration: Duration);
}
