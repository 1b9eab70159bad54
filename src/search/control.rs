//! Keeps a running search within its limits, on all its threads.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use crossbeam::utils::CachePadded;

use super::helpers::Helpers;
use super::limits::{Allowance, Limits};

/// The engine's only source of time. Any `Fn() -> Duration` is one.
pub trait Clock: Send + Sync {
    /// The time since some fixed moment. It must never go back.
    fn now(&self) -> Duration;
}

impl<F: Fn() -> Duration + Send + Sync> Clock for F {
    fn now(&self) -> Duration {
        self()
    }
}

/// What the outside world can tell a search while it runs.
#[derive(Default)]
pub(crate) struct Signals {
    stopped: AtomicBool,
    pondering: AtomicBool,
}

impl Signals {
    pub fn stop(&self) {
        self.stopped.store(true, Relaxed);
    }

    pub fn is_stopped(&self) -> bool {
        self.stopped.load(Relaxed)
    }

    /// Makes ready for a new search. Time limits are counted, but not enforced, while it ponders.
    pub fn reset(&self, pondering: bool) {
        self.stopped.store(false, Relaxed);
        self.pondering.store(pondering, Relaxed);
    }

    #[cfg(feature = "process")]
    pub fn end_pondering(&self) {
        self.pondering.store(false, Relaxed);
    }

    pub fn is_pondering(&self) -> bool {
        self.pondering.load(Relaxed)
    }
}

/// The limits of one search and what it has used of them.
pub struct Control<'a> {
    /// As the caller gave them, within the level's.
    pub limits: Limits,
    signals: &'a Signals,
    clock: &'a dyn Clock,
    helpers: &'a Helpers,
    started: Duration,
    soft: Option<Duration>,
    hard: Option<Duration>,
    halted: AtomicBool,
    nodes: CachePadded<AtomicU64>,
}

impl<'a> Control<'a> {
    /// `started` is when the search was asked for, and `expected_moves` how many a game clock must last for.
    pub(crate) fn new(
        limits: Limits,
        expected_moves: u32,
        signals: &'a Signals,
        clock: &'a dyn Clock,
        helpers: &'a Helpers,
        started: Duration,
    ) -> Self {
        let allowance = limits.clock.map(|clock| clock.allowance(expected_moves));
        let soft = allowance.map(|Allowance { soft, .. }| soft);
        let hard = allowance.map(|Allowance { hard, .. }| hard).into_iter().chain(limits.movetime).min();
        Self {
            limits,
            signals,
            clock,
            helpers,
            started,
            soft,
            hard,
            halted: false.into(),
            nodes: CachePadded::default(),
        }
    }

    /// The time since the search was asked for.
    pub fn elapsed(&self) -> Duration {
        self.clock.now().saturating_sub(self.started)
    }

    /// The nodes that the threads' meters have handed in.
    pub fn nodes(&self) -> u64 {
        self.nodes.load(Relaxed)
    }

    /// Adds nodes that no meter of this search has seen.
    pub(super) fn count(&self, nodes: u64) {
        self.nodes.fetch_add(nodes, Relaxed);
    }

    /// The time that this move is expected to take, if time limits it.
    pub fn planned_time(&self) -> Option<Duration> {
        self.soft.into_iter().chain(self.hard).min()
    }

    /// Whether time saved on this move can be used on a later one.
    pub fn is_on_the_clock(&self) -> bool {
        self.soft.is_some() && !self.signals.is_pondering()
    }

    /// Whether a game clock's average time for a move, times `factor`, has been used.
    pub fn is_past_soft_limit(&self, factor: f64) -> bool {
        self.is_on_the_clock() && self.soft.is_some_and(|soft| self.elapsed() >= soft.mul_f64(factor))
    }

    /// Whether a limit has been reached, or the caller has stopped the search.
    pub fn must_stop(&self) -> bool {
        self.is_out_of_nodes() || self.is_interrupted(self.elapsed())
    }

    fn is_out_of_nodes(&self) -> bool {
        self.limits.nodes.is_some_and(|limit| self.nodes() >= limit)
    }

    fn is_interrupted(&self, elapsed: Duration) -> bool {
        let late = self.hard.is_some_and(|hard| elapsed >= hard) && !self.signals.is_pondering();
        late || self.halted.load(Relaxed) || self.signals.is_stopped()
    }

    /// Runs `help(item)` on the search's other threads, an item for each, while `lead` runs on this one, and then halts
    /// them. Gives the leader's result, and those of the helpers that came in time to begin.
    pub fn with_helpers<T: Send, H: Send, R>(
        &self,
        items: impl IntoIterator<Item = T>,
        help: impl Fn(T) -> H + Sync,
        lead: impl FnOnce() -> R,
    ) -> (R, Vec<H>) {
        let help = |item| (!self.must_stop()).then(|| help(item));
        let results = self.helpers.run(items, help, || {
            let _halt = HaltOnDrop(self);
            lead()
        });
        // Another searcher may take over with what is left of the limits.
        self.halted.store(false, Relaxed);
        results
    }

    /// Runs `work` on each of the workers at once, the first on this thread, and waits until all have finished.
    pub(super) fn together<W: Send>(&self, workers: &mut [W], work: impl Fn(&mut W) + Sync) {
        let Some((first, others)) = workers.split_first_mut() else { return };
        let help = |worker| {
            work(worker);
            None::<()>
        };
        self.helpers.run(others, help, || work(first));
    }
}

/// Ends the helpers even if the leading thread panics, which would otherwise wait for them for ever.
struct HaltOnDrop<'a>(&'a Control<'a>);

impl Drop for HaltOnDrop<'_> {
    fn drop(&mut self) {
        self.0.halted.store(true, Relaxed);
    }
}

/// Counts one thread's nodes and tells it when to stop.
///
/// The cost of a node varies a hundredfold between games, so the number of nodes between looks at the clock adapts.
/// A node limit is met exactly, whatever that number is.
pub struct Meter<'a> {
    control: &'a Control<'a>,
    countdown: u64,
    flushed: u64,
    /// What `countdown` started from.
    batch: u64,
    interval: u64,
    last_look: Duration,
    stopped: bool,
    /// While set, nothing stops this thread. It is for the one look at each move that every search gets.
    pub uninterruptible: bool,
}

impl<'a> Meter<'a> {
    const PERIOD: Duration = Duration::from_micros(100);
    const LONGEST_INTERVAL: u64 = 4096;
    /// Against the clock, the interval grows by at most one in this many nodes.
    const WARM_UP: u64 = 256;

    /// One for each thread.
    pub fn new(control: &'a Control<'a>) -> Self {
        let last_look = Duration::ZERO;
        Self {
            control,
            countdown: 0,
            flushed: 0,
            batch: 0,
            interval: 1,
            last_look,
            stopped: false,
            uninterruptible: false,
        }
    }

    /// Counts a node that is about to be searched, or returns `false` if the search must stop instead.
    #[inline(always)]
    pub fn tick(&mut self) -> bool {
        if self.countdown == 0 && !self.look() {
            return false;
        }
        self.countdown -= 1;
        true
    }

    /// Whether [`Self::tick`] has said so.
    #[inline(always)]
    pub fn is_stopped(&self) -> bool {
        self.stopped
    }

    /// The nodes of this thread alone.
    #[inline(always)]
    pub fn counted(&self) -> u64 {
        self.flushed + self.batch - self.countdown
    }

    /// Hands in the nodes counted so far, and returns the total of all threads.
    pub fn flush(&mut self) -> u64 {
        let counted = self.batch - self.countdown;
        (self.batch, self.flushed) = (self.countdown, self.flushed + counted);
        self.control.nodes.fetch_add(counted, Relaxed) + counted
    }

    #[cold]
    fn look(&mut self) -> bool {
        let (nodes, now) = (self.flush(), self.control.elapsed());
        let allowed = self.control.limits.nodes.map_or(u64::MAX, |limit| limit.saturating_sub(nodes));
        self.stopped |= !self.uninterruptible && (allowed == 0 || self.control.is_interrupted(now));
        if self.stopped {
            return false;
        }
        let periods = (now.saturating_sub(self.last_look).as_nanos() / Self::PERIOD.as_nanos()) as u64;
        self.interval =
            (self.interval.checked_div(periods).unwrap_or(2 * self.interval)).clamp(1, Self::LONGEST_INTERVAL);
        if self.control.hard.is_some() {
            // Early nodes may each wait milliseconds for a page that no search has touched, however quick the last was.
            self.interval = self.interval.min(1 + nodes / Self::WARM_UP);
        }
        self.last_look = now;
        self.batch = self.interval.min(allowed).max(1);
        self.countdown = self.batch;
        true
    }
}

impl Drop for Meter<'_> {
    fn drop(&mut self) {
        self.flush();
    }
}
