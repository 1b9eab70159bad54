//! Spreads numbered jobs over threads, and hands back their results in order, so that the number of threads changes
//! nothing but the time.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use anyhow::{Context, Result};
use crossbeam::channel::{self, Receiver, RecvTimeoutError};

use super::play::Playground;
use crate::Stopper;
use crate::search::helper_thread;
use crate::tools::halt::Halt;

/// How soon an interrupt is noticed.
const PATIENCE: Duration = Duration::from_millis(50);

pub(crate) struct Pool {
    pub threads: usize,
    pub halt: Halt,
}

impl Pool {
    /// Without a number of threads it uses every core. Ctrl-C halts it.
    pub fn new(threads: Option<u16>) -> Self {
        let cores = || std::thread::available_parallelism().map_or(1, usize::from);
        Self { threads: threads.map_or_else(cores, usize::from), halt: Halt::on_interrupt() }
    }

    /// Returns `false` if it was halted before `take` had every result.
    pub fn run<T: Send>(
        &self,
        jobs: Range<u64>,
        work: impl Fn(&mut Playground, u64) -> Result<T> + Sync,
        take: impl FnMut(T) -> Result<()>,
    ) -> Result<bool> {
        self.run_some(jobs, |_| true, work, take)
    }

    /// Runs the jobs from 0 on, until `goes_on` refuses one.
    pub fn run_while<T: Send>(
        &self,
        goes_on: impl Fn(u64) -> bool + Sync,
        work: impl Fn(&mut Playground, u64) -> Result<T> + Sync,
        take: impl FnMut(T) -> Result<()>,
    ) -> Result<()> {
        self.run_some(0..u64::MAX, goes_on, work, take).map(drop)
    }

    fn run_some<T: Send>(
        &self,
        jobs: Range<u64>,
        goes_on: impl Fn(u64) -> bool + Sync,
        work: impl Fn(&mut Playground, u64) -> Result<T> + Sync,
        take: impl FnMut(T) -> Result<()>,
    ) -> Result<bool> {
        let (stopper, next) = (Stopper::default(), AtomicU64::new(jobs.start));
        std::thread::scope(|scope| {
            let (sender, receiver) = channel::bounded(4 * self.threads);
            let (stopper, next, work, goes_on) = (&stopper, &next, &work, &goes_on);
            let threads = jobs.clone().take(self.threads).count();
            for _ in 0..threads {
                let sender = sender.clone();
                let worker = move || {
                    let mut playground = Playground::new(stopper, threads);
                    let mut numbers = std::iter::repeat_with(|| next.fetch_add(1, Relaxed));
                    numbers.find(|&job| {
                        job >= jobs.end || !goes_on(job) || sender.send((job, work(&mut playground, job))).is_err()
                    });
                };
                helper_thread().spawn_scoped(scope, worker).context("cannot start a thread; lower --threads")?;
            }
            drop(sender);
            let finished = self.collect(jobs.clone(), &receiver, take);
            stopper.stop();
            finished
        })
    }

    /// Every result, unless it was halted.
    pub fn map<T: Send>(
        &self,
        jobs: Range<u64>,
        work: impl Fn(&mut Playground, u64) -> Result<T> + Sync,
    ) -> Result<Option<Vec<T>>> {
        let mut results = Vec::new();
        let finished = self.run(jobs, work, |result| {
            results.push(result);
            Ok(())
        })?;
        Ok(finished.then_some(results))
    }

    fn collect<T>(
        &self,
        mut jobs: Range<u64>,
        receiver: &Receiver<(u64, Result<T>)>,
        mut take: impl FnMut(T) -> Result<()>,
    ) -> Result<bool> {
        let mut early = BTreeMap::new();
        while !jobs.is_empty() && !self.halt.is_raised() {
            match receiver.recv_timeout(PATIENCE) {
                Ok((job, result)) => drop(early.insert(job, result?)),
                Err(RecvTimeoutError::Timeout) => {}
                // No more jobs are wanted, or a worker has panicked, which the scope passes on.
                Err(RecvTimeoutError::Disconnected) => break,
            }
            while let Some(result) = early.remove(&jobs.start) {
                take(result)?;
                jobs.start += 1;
            }
        }
        Ok(jobs.is_empty())
    }
}
