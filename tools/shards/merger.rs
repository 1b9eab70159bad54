//! Gives a command the results of shards in order, and cuts the work that it still lacks into shards.

use std::collections::VecDeque;
use std::fs::File;
use std::io::{self, BufReader, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use crossbeam::channel::{self, Receiver, RecvTimeoutError, Sender};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::backlog::Backlog;
use super::format::{Ask, Header, Job, Line, read_lines};
use super::{LARGEST_SHARD, Shard, Sharing};
use crate::process::terminal;
use crate::tools::halt::{Halt, INTERRUPTED};

/// The exit status of a merge whose shards ran out before the job's end.
const INCOMPLETE: u8 = 5;
/// An SPRT has no end to list shards up to.
const MOST_LISTED: usize = 1000;
/// How many shards for each of a driver's slots may be handed out beyond the oldest one that is missing.
const SHARDS_AHEAD: usize = 16;
/// How soon an interrupt is noticed.
const PATIENCE: Duration = Duration::from_millis(50);

/// What a command needs next.
pub(crate) struct Wanted<'a> {
    pub numbers: Range<u64>,
    /// Work up to this number can be played without knowing these results.
    pub horizon: u64,
    /// Shards end at multiples of this.
    pub grain: u64,
    /// Writes a shard's note.
    pub note: &'a mut dyn FnMut(Range<u64>) -> Result<Option<String>>,
}

#[derive(Clone, Copy, PartialEq)]
enum Mode {
    Listing { size: u16 },
    Merging,
    Driven,
}

pub(crate) struct Merger<T> {
    mode: Mode,
    halt: Halt,
    lines: Receiver<Result<Line<T>>>,
    backlog: Backlog<T>,
    asks: VecDeque<Ask>,
    /// The ends of the shards that were handed out and are not used up yet.
    ends: VecDeque<u64>,
    /// The first result that did not come.
    lacking: Option<u64>,
}

impl<T: Serialize + DeserializeOwned + Send + 'static> Merger<T> {
    /// `backlog` is the file for early results. The caller holds the lock on the output that it belongs to.
    pub fn open(sharing: &Sharing, job: Job, backlog: Option<PathBuf>, resume: bool, halt: &Halt) -> Result<Self> {
        let backlog = Backlog::open(job.header.clone(), backlog, resume)?;
        let (mode, files) = match sharing.list_shards {
            Some(size) => (Mode::Listing { size }, Vec::new()),
            None if sharing.driven => (Mode::Driven, vec!["-".into()]),
            None => (Mode::Merging, sharing.merge.clone()),
        };
        if mode == Mode::Driven {
            tell_driver(&json!({ "version": 1, "inputs": serde_json::to_value(&job.inputs)? }))?;
        }
        let (sender, lines) = channel::bounded(64);
        // It is never joined, since a read of standard input cannot be broken off.
        std::thread::Builder::new().spawn(move || {
            if let Err(error) = files.iter().try_for_each(|path| read_shards(path, &job.header, &sender)) {
                let _ = sender.send(Err(error));
            }
        })?;
        Ok(Self {
            mode,
            halt: halt.clone(),
            lines,
            backlog,
            asks: VecDeque::new(),
            ends: VecDeque::new(),
            lacking: None,
        })
    }

    /// Waits for results. None means that they will not come, and that the command should keep its work and end.
    pub fn take(&mut self, mut wanted: Wanted) -> Result<Option<Vec<T>>> {
        let first = wanted.numbers.start;
        self.backlog.forget_below(first);
        self.ends.retain(|&end| end > first);
        while !self.halt.is_raised() {
            if let Some(results) = self.backlog.take(wanted.numbers.clone()) {
                return Ok(Some(results));
            }
            self.hand_out(&mut wanted)?;
            match self.lines.recv_timeout(PATIENCE) {
                Ok(line) => match line? {
                    Line::Result(number, result) if number >= first => self.backlog.add(number, result)?,
                    Line::Ask(ask) if self.mode == Mode::Driven => self.asks.push_back(ask),
                    _ => {}
                },
                Err(RecvTimeoutError::Timeout) => {}
                // A driver closes its end to stop the job, and so does its death.
                Err(RecvTimeoutError::Disconnected) if self.mode == Mode::Driven => self.halt.raise(),
                Err(RecvTimeoutError::Disconnected) => break,
            }
        }
        self.lacking = wanted.numbers.find(|&number| !self.backlog.has(number)).or(Some(first));
        Ok(None)
    }

    fn hand_out(&mut self, wanted: &mut Wanted) -> Result<()> {
        if let Mode::Listing { size } = self.mode {
            while self.ends.len() < MOST_LISTED
                && let Some(shard) = self.cut(wanted, size.into())?
            {
                writeln!(terminal::stdout(), "{shard}")?;
            }
        }
        while let Some(&Ask { size, slots }) = self.asks.front()
            && self.ends.len() < SHARDS_AHEAD * slots as usize
        {
            // Near the horizon, shards shrink so that every slot has one.
            let even_share = (wanted.horizon - wanted.numbers.start).div_ceil(slots.into());
            let Some(shard) = self.cut(wanted, even_share.min(size.clamp(1, LARGEST_SHARD).into()))? else { break };
            tell_driver(&json!({ "shard": shard.to_string(), "size": shard.numbers.end - shard.numbers.start }))?;
            self.asks.pop_front();
        }
        Ok(())
    }

    /// The next stretch of work that is neither handed out nor here.
    fn cut(&mut self, wanted: &mut Wanted, size: u64) -> Result<Option<Shard>> {
        let from = self.ends.back().copied().unwrap_or(wanted.numbers.start);
        let Some(first) = (from..wanted.horizon).find(|&number| !self.backlog.has(number)) else { return Ok(None) };
        let end = (first + size).next_multiple_of(wanted.grain).min(wanted.horizon);
        let end = (first..end).find(|&number| self.backlog.has(number)).unwrap_or(end);
        self.ends.push_back(end);
        Ok(Some(Shard { numbers: first..end, note: (wanted.note)(first..end)? }))
    }

    pub fn fell_short(&self) -> bool {
        self.lacking.is_some()
    }

    /// Takes how the command ended, and gives its exit status.
    pub fn finish(mut self, ending: Result<ExitCode>) -> Result<ExitCode> {
        let is_done = ending.is_ok() && !self.fell_short() && !self.halt.is_raised();
        let kept = if is_done { self.backlog.discard() } else { self.backlog.tidy() };
        let status = ending?;
        kept?;
        Ok(match (self.mode, self.lacking) {
            _ if self.halt.is_raised() => INTERRUPTED.into(),
            (Mode::Listing { .. }, _) => ExitCode::SUCCESS,
            (_, Some(number)) => {
                let _ = writeln!(terminal::stderr(), "the job is not finished: the next shard starts at {number}");
                INCOMPLETE.into()
            }
            (_, None) => status,
        })
    }
}

/// The mark tells these lines from the command's own report.
fn tell_driver(message: &Value) -> Result<()> {
    Ok(writeln!(terminal::stdout(), "@driver {message}")?)
}

fn read_shards<T: DeserializeOwned>(path: &Path, own: &Header, sender: &Sender<Result<Line<T>>>) -> Result<()> {
    let pass_on = |line| {
        if let Line::Header(stored) = &line
            && let Some(difference) = own.difference(stored)
        {
            bail!("the shard is from another job ({difference})");
        }
        sender.send(Ok(line)).ok().context("the merge is over")
    };
    if path == Path::new("-") {
        return read_lines("standard input", io::stdin().lock(), pass_on);
    }
    let file = File::open(path).with_context(|| format!("cannot read {}", path.display()))?;
    read_lines(&path.display().to_string(), BufReader::new(file), pass_on)
}
