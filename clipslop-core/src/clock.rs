//! Time, lent to the core by whoever runs it.

use std::time::Duration;

pub trait Clock {
    /// The time since any fixed moment. It never runs backwards.
    fn now(&self) -> Duration;
    fn sleep(&self, duration: Duration);
}

/// Asks at once, and then less and less often, until there is an answer or `patience` has run out.
pub(crate) fn poll<T>(clock: &dyn Clock, patience: Duration, mut ask: impl FnMut() -> Option<T>) -> Option<T> {
    let started = clock.now();
    loop {
        let answer = ask();
        let waited = clock.now() - started;
        if answer.is_some() || waited >= patience {
            return answer;
        }
        let pause = (waited / 4).clamp(Duration::from_millis(5), Duration::from_millis(100));
        clock.sleep(pause.min(patience - waited));
    }
}
