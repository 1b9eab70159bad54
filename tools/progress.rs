//! What a running job shows on standard error.

use std::io::Write;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::process::terminal;

/// Where there is no terminal for a bar, such as in a batch job's log, a line is written this often.
const LINE_PERIOD: Duration = Duration::from_secs(60);

pub(crate) struct Progress {
    bar: ProgressBar,
    last_line: Instant,
}

impl Progress {
    pub fn new(played: usize, total: Option<usize>) -> Self {
        let (bar, template) = match total {
            Some(total) => (ProgressBar::new(total as u64), "{bar:20} {pos}/{len}, {eta} left: {wide_msg}"),
            None => (ProgressBar::no_length(), "{pos} done in {elapsed}: {wide_msg}"),
        };
        let style = ProgressStyle::with_template(template).expect("the templates are valid");
        let bar = bar.with_style(style).with_position(played as u64).with_finish(ProgressFinish::AndClear);
        bar.reset_eta();
        bar.tick();
        Self { bar, last_line: Instant::now() }
    }

    /// Counts one step. The status is worked out only if it is shown.
    pub fn advance(&mut self, status: impl FnOnce() -> String) {
        self.bar.inc(1);
        if !self.bar.is_hidden() {
            self.bar.set_message(status());
        } else if self.last_line.elapsed() >= LINE_PERIOD {
            self.last_line = Instant::now();
            self.say(&format!("{} done: {}", self.bar.position(), status()));
        }
    }

    pub fn say(&self, line: &str) {
        let _ = self.bar.suspend(|| writeln!(terminal::stderr(), "{line}"));
    }
}
