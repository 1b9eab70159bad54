//! Plays the host's part of a transcript, and holds the engine to its own.

use std::time::Duration;

use super::pattern::Values;
use super::transcript::{Step, Transcript};
use crate::tools::process::{Moment, NoLine, Process, excerpt};

/// No game of a transcript's loop lasts this many moves.
const MOST_REPEATS: usize = 5000;

/// The first thing that the engine got wrong.
pub(super) struct Mistake {
    pub line: usize,
    pub last_sent: String,
    pub what: String,
    /// The engine gave no answer at all.
    pub is_mute: bool,
}

pub(super) struct Replay<'a> {
    process: Process,
    /// The user's options, which go out once the handshake is over.
    setup: &'a str,
    timeout: Duration,
    values: Values,
    last_sent: String,
    allowed: Option<&'a str>,
    within: Option<Duration>,
    /// Until the first answer, an engine may print any greeting.
    has_answered: bool,
    next: usize,
    loop_start: usize,
    repeats: usize,
}

impl<'a> Replay<'a> {
    pub fn new(process: Process, setup: &'a str, timeout: Duration) -> Self {
        let (values, last_sent) = (Values::default(), String::new());
        Self {
            process,
            setup,
            timeout,
            values,
            last_sent,
            allowed: None,
            within: None,
            has_answered: false,
            next: 0,
            loop_start: 0,
            repeats: 0,
        }
    }

    pub fn run(mut self, transcript: &Transcript<'a>) -> Result<(), Mistake> {
        while let Some(&(line, step)) = transcript.steps.get(self.next) {
            self.next += 1;
            self.take(step, transcript).map_err(|what| Mistake {
                line,
                last_sent: self.last_sent.clone(),
                what,
                is_mute: !self.has_answered,
            })?;
        }
        self.process.send("quit\n");
        self.process.finish();
        Ok(())
    }

    fn take(&mut self, step: Step<'a>, transcript: &Transcript) -> Result<(), String> {
        match step {
            Step::Send(text) => self.send(text),
            Step::Expect(pattern) => self.expect(pattern)?,
            Step::Allow(pattern) => self.allowed = Some(pattern),
            Step::Within(time) => self.within = Some(time),
            Step::Quiet(time) => self.quiet(time)?,
            Step::Repeat => self.loop_start = self.next,
            Step::Until(pattern) => {
                if self.answer(pattern)?.is_none() {
                    let rest = transcript.steps[self.next..].iter().take_while(|(_, step)| *step != Step::Again);
                    self.next += rest.count() + 1;
                }
            }
            Step::Again if self.repeats == MOST_REPEATS => return Err(format!("no end after {MOST_REPEATS} moves")),
            Step::Again => (self.next, self.repeats) = (self.loop_start, self.repeats + 1),
            Step::CloseInput => self.process.close_input(),
            Step::Exit => self.exit()?,
        }
        Ok(())
    }

    fn send(&mut self, text: &str) {
        if !matches!(text, "ugi" | "uci") {
            self.process.send(std::mem::take(&mut self.setup));
        }
        self.last_sent = self.values.fill(text);
        self.process.send(&format!("{}\n", self.last_sent));
    }

    fn expect(&mut self, pattern: &str) -> Result<(), String> {
        match self.answer(pattern)? {
            None => Ok(()),
            Some(other) => Err(format!("expected {}, got {}", excerpt(&self.values.fill(pattern)), excerpt(&other))),
        }
    }

    /// Reads up to a line that fits the pattern, or else returns the answer that came in its place.
    fn answer(&mut self, pattern: &str) -> Result<Option<String>, String> {
        let (time, allowed) = (self.within.take().unwrap_or(self.timeout), self.allowed.take());
        let (deadline, mut passed_over) = (Moment::now() + time, None);
        loop {
            let line = self.process.receive(deadline).map_err(|why| {
                let last = passed_over.as_deref().map(|line| format!("; its last line was {}", excerpt(line)));
                let (wanted, why) = (excerpt(&self.values.fill(pattern)), self.explain(why, time));
                format!("expected {wanted}, but {why}{}", last.unwrap_or_default())
            })?;
            if line.is_empty() && self.has_answered {
                return Err("it printed a blank line, on which some runners fail".to_owned());
            }
            let is_answer = is_answer(&line);
            self.has_answered |= is_answer;
            if self.values.matches(pattern, &line) {
                return Ok(None);
            }
            if is_answer && !allowed.is_some_and(|allowed| self.values.matches(allowed, &line)) {
                return Ok(Some(line));
            }
            passed_over = Some(line);
        }
    }

    fn quiet(&mut self, time: Duration) -> Result<(), String> {
        let deadline = Moment::now() + time;
        loop {
            match self.process.receive(deadline) {
                Ok(line) if is_answer(&line) => return Err(format!("expected no answer, got {}", excerpt(&line))),
                Ok(_) => {}
                Err(NoLine::Late) => return Ok(()),
                Err(why) => return Err(self.explain(why, time)),
            }
        }
    }

    fn exit(&mut self) -> Result<(), String> {
        match self.process.wait_for_exit(Moment::now() + self.timeout) {
            Some(status) if status.success() => Ok(()),
            Some(status) => Err(format!("it ended with {status}, not 0")),
            None => Err(format!("it was still running after {:?}", self.timeout)),
        }
    }

    fn explain(&mut self, why: NoLine, time: Duration) -> String {
        match why {
            NoLine::Late => format!("that did not come within {time:?}"),
            NoLine::Closed => format!("it {}", self.process.cause_of_death()),
            NoLine::Flood => "it flooded its output".to_owned(),
            NoLine::Halted => "the check was interrupted".to_owned(),
        }
    }
}

/// Whether a host would act on this line. It passes over all others.
fn is_answer(line: &str) -> bool {
    let first = line.split_whitespace().next();
    matches!(first, Some("ugiok" | "uciok" | "readyok" | "bestmove" | "response"))
        || line.starts_with("info string error")
}
