//! The threads that help a searcher. They sleep between searches, since starting them would cost a short one dearly.

use parking_lot::Mutex;
use rayon_core::{ThreadPool, ThreadPoolBuilder};

use crate::game::InputError;

/// Enough for the deepest search.
const STACK_BYTES: usize = 8 << 20;

/// A thread with stack enough for the deepest search.
pub fn helper_thread() -> std::thread::Builder {
    std::thread::Builder::new().stack_size(STACK_BYTES)
}

/// All threads of a search but the one that leads it.
#[derive(Default)]
pub(crate) struct Helpers(Option<ThreadPool>);

impl Helpers {
    /// For searches on so many threads. With one, no thread is started.
    pub fn for_threads(threads: usize) -> Result<Self, InputError> {
        let pool =
            (threads > 1).then(|| ThreadPoolBuilder::new().num_threads(threads - 1).stack_size(STACK_BYTES).build());
        pool.transpose().map(Self).map_err(|error| InputError(format!("{threads} threads cannot be had: {error}")))
    }

    /// Runs `help` on the items, one for each helper, while `lead` runs on this thread. It waits for all, and gives
    /// the helpers' results in no order.
    pub fn run<T: Send, H: Send, R>(
        &self,
        items: impl IntoIterator<Item = T>,
        help: impl Fn(T) -> Option<H> + Sync,
        lead: impl FnOnce() -> R,
    ) -> (R, Vec<H>) {
        let Some(pool) = &self.0 else { return (lead(), Vec::new()) };
        let results = Mutex::new(Vec::new());
        let led = pool.in_place_scope(|scope| {
            for item in items.into_iter().take(pool.current_num_threads()) {
                scope.spawn(|_| {
                    let result = help(item);
                    results.lock().extend(result);
                });
            }
            lead()
        });
        (led, results.into_inner())
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;
    use std::sync::Barrier;

    use super::*;

    #[test]
    fn the_same_threads_serve_every_search_at_once() {
        let (helpers, all_there) = (Helpers::for_threads(3).unwrap(), Barrier::new(3));
        let meet = || (all_there.wait(), std::thread::current().id()).1;
        let searches = [(); 2].map(|()| helpers.run(0.., |_| Some(meet()), meet));
        let [first, second] =
            searches.map(|(leader, others)| others.into_iter().chain([leader]).collect::<HashSet<_>>());
        assert!(first.len() == 3 && first == second);
    }
}
