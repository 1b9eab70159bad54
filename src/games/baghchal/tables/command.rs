//! Bagh-Chal's part in the `tables` command.

use super::folder::Folder;
use crate::game::{InputError, refuse};
use crate::play::{TableAction, TableWork, Tables};

/// The most memory that a build takes, in MB, besides one for each thread.
const BUILD_MEGABYTES: u64 = 1150;
/// How many stored values `verify` checks against their moves.
const SAMPLES: u64 = 20_000;

pub(in super::super) const TABLES: Tables = Tables {
    about: "Solve Bagh-Chal, which takes a minute or two, 1.2 GB of memory and 300 MB of disk",
    tend: |work| tend(work).map_err(|error| InputError(error.to_string())),
};

fn tend(
    &TableWork { action, folder, threads, free_bytes, progress }: &TableWork,
) -> Result<String, Box<dyn std::error::Error>> {
    let folder = Folder(folder.to_owned());
    let (path, megabytes) = (folder.file(), |bytes: u64| format!("{:.1} MB", bytes as f64 / 1e6));
    let path = path.display();
    Ok(match action {
        TableAction::Build if folder.is_complete() => format!("{path} is already built, and its checksums are right\n"),
        TableAction::Build => {
            check_memory(free_bytes, threads)?;
            format!("built {path} ({})\n", megabytes(folder.build(threads, progress)?))
        }
        TableAction::Verify => {
            let size = megabytes(folder.verify(SAMPLES, threads, progress)?);
            format!("{path} ({size}) is sound: its checksums are right, and {SAMPLES} values follow from their moves\n")
        }
        TableAction::Stats => folder.counts()?.to_string(),
    })
}

/// The system would grant the memory, and kill the build halfway.
fn check_memory(free_bytes: Option<u64>, threads: usize) -> Result<(), InputError> {
    let needed = BUILD_MEGABYTES + threads as u64;
    match free_bytes.map(|bytes| bytes / 1_000_000) {
        Some(free) if free < needed => {
            refuse!("building the tables needs {needed} MB of memory, and {free} MB are free")
        }
        _ => Ok(()),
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
