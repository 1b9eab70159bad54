//! The real machine: its clock, files, memory, log and terminal.

mod cgroup;

use std::io::{self, Read};
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};
use log::LevelFilter;

use crate::game::cpu;
use crate::play::{Host, MOST_FILE_BYTES};

/// Applies the environment. Both programs call this first.
pub(super) fn prepare() {
    // A write past a limit on the size of files then fails as on a full disk, where it would kill without a word.
    #[cfg(unix)]
    // SAFETY: ignoring a signal installs no handler.
    unsafe {
        libc::signal(libc::SIGXFSZ, libc::SIG_IGN);
    }
    let _ = env_logger::Builder::from_env(env_logger::Env::default().default_filter_or("debug")).try_init();
    set_debug(false);
    if let Ok(level) = std::env::var("PLYFORGE_CPU") {
        cpu::use_at_most(&level);
    }
}

/// Once glibc has seen a block of up to 32 MiB freed, it keeps such blocks, and a smaller Hash would free nothing.
pub(super) fn give_freed_tables_back() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: this changes only where later blocks come from.
    unsafe {
        libc::mallopt(libc::M_MMAP_THRESHOLD, 2 << 20);
    }
}

/// `RUST_LOG`, where it is set, decides alone what is logged.
pub(super) fn set_debug(on: bool) {
    if std::env::var_os("RUST_LOG").is_none() {
        log::set_max_level(if on { LevelFilter::Debug } else { LevelFilter::Warn });
    }
}

/// This machine's clock, files and memory, and the tables in the user's cache folder.
pub fn host() -> Host {
    let start = Instant::now();
    Host {
        files: Some(Arc::new(read_file)),
        free_memory,
        #[cfg(feature = "tables")]
        table_path: super::tables::usual_folder().and_then(|folder| folder.into_os_string().into_string().ok()),
        ..Host::new(move || start.elapsed())
    }
}

/// Reads one byte past the limit at most, and never waits on a pipe or a device.
fn read_file(path: &str) -> io::Result<Vec<u8>> {
    if !std::fs::metadata(path)?.is_file() {
        return Err(io::Error::other("it is not a file"));
    }
    let mut bytes = Vec::new();
    std::fs::File::open(path)?.take(MOST_FILE_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}

pub(super) fn free_memory() -> Option<u64> {
    available_memory().into_iter().chain(cgroup::free_memory(Path::new("/"))).min()
}

#[cfg(not(target_os = "ios"))]
fn available_memory() -> Option<u64> {
    let mut system = sysinfo::System::new();
    system.refresh_memory_specifics(sysinfo::MemoryRefreshKind::nothing().with_ram());
    Some(system.available_memory()).filter(|&bytes| bytes > 0)
}

#[cfg(target_os = "ios")]
fn available_memory() -> Option<u64> {
    None
}

/// A line of progress on standard error, shown only on a terminal and cleared when it is dropped.
pub fn spinner() -> ProgressBar {
    let style = ProgressStyle::with_template("{spinner} {elapsed} {msg}").expect("the template is well formed");
    let spinner = ProgressBar::new_spinner().with_style(style);
    if !spinner.is_hidden() {
        spinner.enable_steady_tick(Duration::from_millis(200));
    }
    spinner
}
