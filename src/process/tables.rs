//! `plyforge tables`.

use std::io::Write;
use std::num::NonZero;
use std::path::PathBuf;

use anyhow::Context;
use clap::Args;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::terminal::stdout;
use crate::play::{Host, Registry, TableAction, TableWork};

#[derive(Args)]
pub(super) struct Arguments {
    #[command(subcommand)]
    action: TableAction,
    /// The tables' folder [default: plyforge in the user's cache folder]
    #[arg(long, global = true)]
    dir: Option<PathBuf>,
    /// How many threads to use [default: one for each core]
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=256))]
    threads: Option<u16>,
}

/// Where tables are kept unless the user says otherwise.
pub(super) fn usual_folder() -> Option<PathBuf> {
    dirs::cache_dir().map(|cache| cache.join("plyforge"))
}

pub(super) fn run(arguments: &Arguments, registry: &Registry, host: &Host) -> anyhow::Result<()> {
    let folder = arguments.dir.clone().or_else(usual_folder);
    let folder = &folder.context("this user has no cache folder, so name a folder with --dir")?;
    let cores = std::thread::available_parallelism().map_or(1, NonZero::get);
    let (action, threads) = (arguments.action, arguments.threads.map_or(cores, usize::from));
    let mut games = registry.definitions().iter().filter_map(|game| game.tables).peekable();
    games.peek().context("no game of this program has tables")?;
    for tables in games {
        let progress = progress_bar(if action == TableAction::Build { "solving" } else { "checking" });
        let text = (tables.tend)(&TableWork {
            action,
            folder,
            threads,
            free_bytes: (host.free_memory)(),
            progress: &progress,
        })?;
        drop(progress);
        stdout().write_all(text.as_bytes())?;
    }
    Ok(())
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
