//! `plyforge tables`.

use std::io::Write;
use std::num::NonZero;
use std::path::PathBuf;

use anyhow::{Context, bail};
use clap::{Args, Subcommand};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::system;
use super::terminal::stdout;
use crate::games::baghchal::tables::Folder;

/// How many stored values `verify` checks against their moves.
const SAMPLES: u64 = 20_000;
/// The most memory that a build takes, in MB, besides one for each thread.
const BUILD_MEGABYTES: u64 = 1150;

#[derive(Args)]
pub(super) struct Arguments {
    #[command(subcommand)]
    action: Action,
    /// The tables' folder [default: plyforge in the user's cache folder]
    #[arg(long, global = true)]
    dir: Option<PathBuf>,
    /// How many threads to use [default: one for each core]
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=256))]
    threads: Option<u16>,
}

#[derive(Subcommand)]
enum Action {
    /// Solve Bagh-Chal, which takes a minute or two, 1.2 GB of memory and 300 MB of disk
    Build,
    /// Check every checksum, and a sample of the values against those of their moves
    Verify,
    /// Print how many positions are won, drawn and lost
    Stats,
}

pub(super) fn run(arguments: &Arguments) -> anyhow::Result<()> {
    let folder = arguments.dir.clone().map(Folder).or_else(Folder::in_cache);
    let folder = folder.context("this user has no cache folder, so name a folder with --dir")?;
    let cores = std::thread::available_parallelism().map_or(1, NonZero::get);
    let threads = arguments.threads.map_or(cores, usize::from);
    let path = folder.file();
    let path = path.display();
    let text = match arguments.action {
        Action::Build if folder.is_complete() => format!("{path} is already built, and its checksums are right\n"),
        Action::Build => {
            check_memory(system::free_memory(), threads)?;
            format!("built {path} ({})\n", megabytes(folder.build(threads, &progress_bar("solving"))?))
        }
        Action::Verify => {
            let size = megabytes(folder.verify(SAMPLES, threads, &progress_bar("checking"))?);
            format!("{path} ({size}) is sound: its checksums are right, and {SAMPLES} values follow from their moves\n")
        }
        Action::Stats => folder.counts()?.to_string(),
    };
    Ok(stdout().write_all(text.as_bytes())?)
}

/// The system would grant the memory, and kill the build halfway.
fn check_memory(free_bytes: Option<u64>, threads: usize) -> anyhow::Result<()> {
    let needed = BUILD_MEGABYTES + threads as u64;
    match free_bytes.map(|bytes| bytes / 1_000_000) {
        Some(free) if free < needed => bail!("building the tables needs {needed} MB of memory, and {free} MB are free"),
        _ => Ok(()),
    }
}

fn megabytes(bytes: u64) -> String {
    format!("{:.1} MB", bytes as f64 / 1e6)
}

/// Shows the steps done and the steps in all on standard error, if that is a terminal, until it is dropped.
fn progress_bar(activity: &'static str) -> impl Fn(u64, u64) {
    let style =
        ProgressStyle::with_template("{msg} {wide_bar} {percent}% {elapsed}").expect("the template is well formed");
    let bar = ProgressBar::no_length().with_style(style).with_message(activity).with_finish(ProgressFinish::AndClear);
    move |done, steps| {
        bar.set_length(steps);
        bar.set_position(done);
    }
}

#[cfg(test)]
mod tests {
    use super::check_memory;

    #[test]
    fn a_build_is_refused_under_a_limit_of_one_gibibyte() {
        let error = check_memory(Some(1 << 30), 2).unwrap_err().to_string();
        assert_eq!(error, "building the tables needs 1152 MB of memory, and 1073 MB are free");
        assert!(check_memory(Some(2 << 30), 256).is_ok() && check_memory(None, 2).is_ok());
    }
}
