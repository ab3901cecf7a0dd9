//! Timing a move so that a busy machine does not make a program late.

use std::time::{Duration, Instant};

use super::os::Usage;

/// Most moves take less than this, and for them the system is never asked anything.
const FIRST_LOOK: Duration = Duration::from_millis(2);
/// How long to go without looking: at least, and at most.
const LOOKS: (Duration, Duration) = (Duration::from_millis(1), Duration::from_millis(100));

const MOST_UNBOOKED: Duration = Duration::from_secs(1);

/// A wall clock that stands still while the program is only waiting for a processor.
pub(super) struct Clock {
    started: Instant,
    limit: Duration,
    first_look: Option<Usage>,
}

impl Clock {
    pub(super) fn start(limit: Duration) -> Self {
        Self { started: Instant::now(), limit, first_look: None }
    }

    /// How long to wait before asking again, or `None` if the time is up.
    pub(super) fn next_look(&mut self, usage: impl FnOnce() -> Usage) -> Option<Duration> {
        let elapsed = self.started.elapsed();
        let left = match self.first_look {
            None if elapsed < FIRST_LOOK => FIRST_LOOK - elapsed,
            None => {
                // What went before may have been the referee's own delay, so it is not counted.
                (self.first_look, self.started) = (Some(usage()), Instant::now());
                self.limit
            }
            Some(_) if elapsed < self.limit => self.limit - elapsed,
            Some(before) => self.limit.checked_sub(charge(elapsed, before, usage()))?,
        };
        Some(left.clamp(LOOKS.0, LOOKS.1))
    }
}

/// The part of `elapsed` that is the program's own doing.
fn charge(elapsed: Duration, before: Usage, now: Usage) -> Duration {
    let running = now.running.saturating_sub(before.running);
    if now.runnable {
        // A wait for a processor is booked only when it ends, so at this moment the figure may be short.
        return running;
    }
    let queued = now.queued.saturating_sub(before.queued);
    // On a crowded machine it also waits for kernel locks and workers that are themselves queueing, which nothing books.
    let unbooked = (queued * 2).min(MOST_UNBOOKED);
    // Its own threads can keep a program queueing, but that earns it no more processor time than the limit.
    running.max(elapsed.saturating_sub(queued + unbooked))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn computing_and_sleeping_are_charged_but_queueing_is_not() {
        let seconds = Duration::from_secs;
        let usage = |running, queued, runnable| Usage { running: seconds(running), queued: seconds(queued), runnable };
        let charged = |now| charge(seconds(10), usage(1, 1, false), now).as_secs();
        assert_eq!(charged(usage(11, 1, true)), 10, "computing");
        assert_eq!(charged(usage(1, 1, false)), 10, "asleep");
        assert_eq!(charged(usage(3, 9, false)), 2, "crowded out");
        assert_eq!(charged(usage(1, 3, false)), 7, "asleep on a crowded machine");
        assert_eq!(charged(usage(3, 2, true)), 2, "still queueing");
        assert_eq!(charged(usage(21, 99, false)), 20, "crowded out by its own threads");
    }
}
