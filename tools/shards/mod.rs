//! Splits a command's work into shards for other machines, and merges their results. `docs/cluster.md` is the manual.
//!
//! The work is numbered, and a merge hands the results to the command in the order of their numbers. So the command
//! does with them just what it would do with its own.

mod backlog;
mod format;
mod inputs;
mod merger;

use std::fmt;
use std::io::{self, Write};
use std::ops::Range;
use std::path::PathBuf;
use std::process::ExitCode;
use std::str::FromStr;

use anyhow::{Context, Result, ensure};
use serde::Serialize;

use crate::tools::halt::INTERRUPTED;
use crate::tools::warn;
pub(crate) use format::Job;
pub(crate) use inputs::{Fingerprints, Inputs};
pub(crate) use merger::{Merger, Wanted};

/// Reads a match's results, and compares each header with the one before.
#[cfg(any(test, fuzzing))]
pub(crate) fn read_all(bytes: &[u8]) -> Result<()> {
    let mut earlier = None;
    format::read_lines::<crate::tools::records::GameRecord>("the shard", bytes, |line| {
        if let format::Line::Header(header) = line
            && let Some(difference) = earlier.replace(header.clone()).and_then(|old| header.difference(&old))
        {
            anyhow::bail!(difference);
        }
        Ok(())
    })
}

const HEADING: &str = "Many machines";
/// Keeps a shard's note short enough for a command line.
const LARGEST_SHARD: u16 = 1000;

#[derive(clap::Args)]
#[group(multiple = false)]
pub(crate) struct Sharing {
    /// Print the shards that are still to be played, of about N games each (for SPSA, rotations)
    #[arg(long, value_name = "N", help_heading = HEADING)]
    #[arg(value_parser = clap::value_parser!(u16).range(1..=i64::from(LARGEST_SHARD)))]
    list_shards: Option<u16>,
    /// Play only this shard, one game at a time, and print its results for --merge. Nothing is written to --out
    #[arg(long, value_name = "FIRST..END", help_heading = HEADING)]
    pub shard: Option<Shard>,
    /// Play nothing, and take the results from what --shard printed; - is standard input
    #[arg(long, value_name = "FILE", num_args = 1.., help_heading = HEADING)]
    merge: Vec<PathBuf>,
    /// Hand out shards to a driver and merge their results, over standard input and output
    #[arg(long, hide = true)]
    driven: bool,
}

impl Sharing {
    pub fn is_on(&self) -> bool {
        self.shard.is_some() || self.merges()
    }

    /// Whether the games are played by other processes.
    pub fn merges(&self) -> bool {
        self.list_shards.is_some() || !self.merge.is_empty() || self.driven
    }

    /// A list of shards is for scripts, so the command's own report is left out of it.
    pub fn report_to<'a>(&self, output: &'a mut dyn Write) -> Box<dyn Write + 'a> {
        if self.list_shards.is_some() { Box::new(io::sink()) } else { Box::new(output) }
    }

    pub fn warn_of_threads(&self, threads: Option<u16>) {
        if self.merges() && threads.is_some_and(|threads| threads > 1) {
            warn(format_args!(
                "--concurrency and --threads have no effect here, since each shard plays one game at a time"
            ));
        }
    }
}

/// A range of a job's work, written `FIRST..END` or `FIRST..END@NOTE`.
#[derive(Clone, Debug)]
pub(crate) struct Shard {
    numbers: Range<u64>,
    /// What the shard takes over from the work before it, in the command's own spelling.
    pub note: Option<String>,
}

impl Shard {
    /// Its part of a job's work.
    pub fn within(&self, work: Range<u64>) -> Result<Range<u64>> {
        let (Range { start, end }, first, last) = (self.numbers.clone(), work.start, work.end - 1);
        ensure!(work.contains(&start), "the shard starts at {start}, and this job's numbers are {first} to {last}");
        Ok(start..end.min(work.end))
    }
}

impl FromStr for Shard {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        let (range, note) = text.trim().split_once('@').map_or((text, None), |(range, note)| (range, Some(note)));
        let number = |text: &str| text.trim().parse().ok();
        let numbers = range.split_once("..").and_then(|(first, end)| Some(number(first)?..number(end)?));
        let numbers = numbers.filter(|numbers| !numbers.is_empty());
        Ok(Self { numbers: numbers.context("write FIRST..END, such as 0..20")?, note: note.map(str::to_owned) })
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}..{}", self.numbers.start, self.numbers.end)?;
        self.note.as_ref().map_or(Ok(()), |note| write!(formatter, "@{note}"))
    }
}

/// Prints a shard's results. `play` hands each to the function that it is given, and returns whether it finished.
pub(crate) fn print_results<T: Serialize>(
    job: &Job,
    output: &mut dyn Write,
    play: impl FnOnce(&mut dyn FnMut(u64, T) -> Result<()>) -> Result<bool>,
) -> Result<ExitCode> {
    output.write_all(job.header.to_line().as_bytes())?;
    let finished = play(&mut |number, result| Ok(output.write_all(format::result_line(number, &result).as_bytes())?))?;
    Ok(ExitCode::from(if finished { 0 } else { INTERRUPTED }))
}
