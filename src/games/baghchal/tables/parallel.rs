//! Shares a list of jobs among threads.

use parking_lot::Mutex;

/// Runs `work` on every job and returns the results in the jobs' order.
pub(super) fn map<J, R: Send>(
    threads: usize,
    jobs: impl Iterator<Item = J> + Send,
    work: impl Fn(J) -> R + Sync,
) -> Vec<R> {
    let jobs = Mutex::new(jobs.enumerate());
    let results = Mutex::new(Vec::new());
    let drain = || {
        for (index, job) in std::iter::from_fn(|| jobs.lock().next()) {
            let result = work(job);
            results.lock().push((index, result));
        }
    };
    std::thread::scope(|scope| {
        for _ in 1..threads {
            // If the system has no more threads to give, those that did start do all the work.
            if std::thread::Builder::new().spawn_scoped(scope, drain).is_err() {
                break;
            }
        }
        drain();
    });
    let mut results = results.into_inner();
    results.sort_unstable_by_key(|&(index, _)| index);
    results.into_iter().map(|(_, result)| result).collect()
}
