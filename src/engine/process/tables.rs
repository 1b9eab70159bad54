//! `plyforge tables`.

use std::io::Write;
use std::num::NonZero;
use std::path::PathBuf;

use anyhow::Context;
use clap::{Args, Subcommand};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::terminal::stdout;
use crate::games::baghchal::tables::Folder;

/// How many stored values `verify` checks against their moves.
const SAMPLES: u64 = 20_000;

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
        Action::Build => format!("built {path} ({})\n", megabytes(folder.build(threads, &progress_bar("solving"))?)),
        Action::Verify => {
            let size = megabytes(folder.verify(SAMPLES, threads, &progress_bar("checking"))?);
            format!("{path} ({size}) is sound: its checksums are right, and {SAMPLES} values follow from their moves\n")
        }
        Action::Stats => folder.counts()?.to_string(),
    };
    Ok(stdout().write_all(text.as_bytes())?)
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
