//! A flag that ends every wait for an engine.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

/// What shells report for a program that Ctrl-C ended.
pub(crate) const INTERRUPTED: u8 = 130;

#[derive(Clone, Default)]
pub(crate) struct Halt(Arc<AtomicBool>);

impl Halt {
    /// A flag that Ctrl-C raises. Should that not end the program, a later Ctrl-C does so on the spot.
    pub fn on_interrupt() -> Self {
        let halt = Self::default();
        let flag = halt.clone();
        let mut first = None;
        let handler = move || {
            flag.raise();
            // Wrappers such as `timeout` deliver one interrupt twice.
            if first.get_or_insert_with(Instant::now).elapsed() > Duration::from_secs(1) {
                std::process::exit(INTERRUPTED.into());
            }
        };
        if let Err(error) = ctrlc::set_handler(handler) {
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
}
