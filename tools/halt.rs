//! A flag that ends every wait for an engine.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

/// What shells report for a program that Ctrl-C ended.
pub(crate) const INTERRUPTED: u8 = 130;
const PULSE: Duration = Duration::from_millis(20);

#[derive(Clone, Default)]
pub(crate) struct Halt(Arc<AtomicBool>);

impl Halt {
    /// A flag that Ctrl-C and SIGTERM raise. Should that not end the program, a later one does so on the spot.
    pub fn on_interrupt() -> Self {
        let (halt, is_overdue) = (Self::default(), Arc::new(AtomicBool::new(false)));
        let listen = |signal| {
            flag::register_conditional_shutdown(signal, INTERRUPTED.into(), is_overdue.clone())?;
            flag::register(signal, halt.0.clone())
        };
        let (watched, overdue) = (halt.clone(), is_overdue.clone());
        let watch = move || {
            while !watched.is_raised() {
                std::thread::sleep(10 * PULSE);
            }
            // Wrappers such as `timeout` deliver one signal twice.
            std::thread::sleep(Duration::from_secs(1));
            overdue.store(true, Ordering::Relaxed);
        };
        if let Err(error) = std::thread::Builder::new().spawn(watch).and(listen(SIGINT)).and(listen(SIGTERM)) {
            log::warn!("Ctrl-C will end the program without a summary: {error}");
        }
        halt
    }

    pub fn raise(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    pub fn is_raised(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }

    pub fn is_raised_within(&self, time: Duration) -> bool {
        let started = Instant::now();
        while !self.is_raised() && started.elapsed() < time {
            std::thread::sleep(PULSE);
        }
        self.is_raised()
    }
}
