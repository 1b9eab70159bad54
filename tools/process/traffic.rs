//! The log of every line to and from the engines.

use std::fmt::Write as _;
use std::io::Write;
use std::sync::Arc;
use std::time::Instant;

use parking_lot::Mutex;

#[derive(Clone)]
pub(crate) struct TrafficLog {
    /// Unbuffered, because the log matters most when the match was killed.
    sink: Arc<Mutex<Option<Box<dyn Write + Send>>>>,
    started: Instant,
}

impl TrafficLog {
    pub fn new(sink: Box<dyn Write + Send>) -> Self {
        Self { sink: Arc::new(Mutex::new(Some(sink))), started: Instant::now() }
    }

    pub fn tap(&self, label: String) -> Tap {
        Tap { log: self.clone(), label }
    }
}

/// One process's way into the log.
pub(crate) struct Tap {
    log: TrafficLog,
    label: String,
}

impl Tap {
    pub(super) fn note(&self, direction: char, lines: &str) {
        let seconds = self.log.started.elapsed().as_secs_f64();
        let mut text = String::new();
        for line in lines.lines() {
            let _ = writeln!(text, "{seconds:.6} {} {direction} {line}", self.label);
        }
        let mut sink = self.log.sink.lock();
        if let Some(Err(error)) = sink.as_mut().map(|sink| sink.write_all(text.as_bytes())) {
            crate::tools::warn(format_args!("the traffic log stops here: {error}"));
            *sink = None;
        }
    }
}
