//! Files that only our own programs write. Their checksums are put right first, or no change would get past them.

use std::sync::LazyLock;

use anyhow::{Context, Result};
use clap::Parser;
use tempfile::TempDir;

use crate::Registry;
use crate::tools::command::Command;
use crate::tools::training_games::checksum;

const TUNERS: [(&str, &str); 3] = [
    ("genetic", "--game filler:size=3x3 --population 4 --games 2 --generations 3"),
    ("gradient", "--data DIR/games --epochs 3"),
    ("spsa", "--game filler:size=4x4 --parameters aspiration,width --player nodes=9 --games 2 --iterations 3"),
];

static GAMES: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let folder = TempDir::new().unwrap();
    run("selfplay --game filler:size=5x4 --games 20 --player depth=1 --threads 1 --out DIR/games", &folder).unwrap();
    std::fs::read(folder.path().join("games")).unwrap()
});

static RECIPES: LazyLock<[String; 3]> = LazyLock::new(|| {
    TUNERS.map(|(name, words)| {
        let folder = TempDir::new().unwrap();
        tune(name, words, &folder).unwrap();
        let checkpoint = std::fs::read(folder.path().join("checkpoint.json")).unwrap();
        serde_json::from_slice::<serde_json::Value>(&checkpoint).unwrap()["recipe"].to_string()
    })
});

fn folder_with(name: &str, bytes: &[u8]) -> TempDir {
    let folder = TempDir::new().unwrap();
    std::fs::write(folder.path().join(name), bytes).unwrap();
    folder
}

/// Runs a command of the tools, in which `DIR` stands for the folder, and gives its output.
fn run(words: &str, folder: &TempDir) -> Result<Vec<u8>> {
    let words = words.split(' ').map(|word| word.replace("DIR", folder.path().to_str().unwrap()));
    let command = Command::try_parse_from(["tools".to_owned()].into_iter().chain(words)).unwrap();
    let mut output = Vec::new();
    command.run(&Registry::built_in(), &mut output).map(|_| output)
}

/// A file of games from `selfplay`.
pub fn training(bytes: &[u8]) -> Result<()> {
    let mut bytes = bytes.to_vec();
    let header: usize = bytes.split_inclusive(|&byte| byte == b'\n').take(2).map(<[u8]>::len).sum();
    let mut rest = &mut bytes[header..];
    while let Some((start, after)) = rest.split_first_chunk_mut::<12>()
        && let length @ 1.. = u32::from_le_bytes(start.as_chunks().0[0])
        && let Some((game, after)) = after.split_at_mut_checked(length as usize)
    {
        start[4..].copy_from_slice([!length, checksum(game)].map(u32::to_le_bytes).as_flattened());
        rest = after;
    }
    let folder = folder_with("games", &bytes);
    run("selfplay join DIR/games --out DIR/joined", &folder)?;
    let verdict = run("selfplay stats DIR/games", &folder);
    assert!(verdict.is_err() || run("selfplay stats DIR/joined", &folder).is_ok());
    verdict.map(drop)
}

/// The checkpoint of a small run, which then goes on to its third step. A recipe holds fingerprints, so a tuner's
/// name in quotes stands for the right one.
pub fn checkpoints(bytes: &[u8]) -> Result<()> {
    let text = String::from_utf8_lossy(bytes);
    let mut tuners = TUNERS.iter().zip(&*RECIPES);
    let ((name, words), recipe) = tuners.find(|((name, _), _)| text.contains(name)).context("no tuner is named")?;
    let folder = folder_with("checkpoint.json", text.replacen(&format!("\"{name}\""), recipe, 1).as_bytes());
    tune(name, words, &folder)
}

fn tune(name: &str, words: &str, folder: &TempDir) -> Result<()> {
    std::fs::write(folder.path().join("games"), &*GAMES).unwrap();
    run(&format!("tune {name} {words} --eval classic --threads 1 --resume --out DIR"), folder).map(drop)
}

/// The results of shards. After a first line `selfplay`, which stands for the right header, they are merged.
pub fn shards(bytes: &[u8]) -> Result<()> {
    const JOB: &str = "selfplay --game filler:size=3x3 --games 2 --player depth=1 --out DIR/games";
    static HEADER: LazyLock<Vec<u8>> = LazyLock::new(|| {
        let printed = run(&format!("{JOB} --shard 0..1"), &TempDir::new().unwrap()).unwrap();
        printed.split_inclusive(|&byte| byte == b'\n').next().unwrap().to_vec()
    });
    let Some(results) = bytes.strip_prefix(b"selfplay\n") else { return crate::tools::shards::read_all(bytes) };
    let folder = folder_with("results", &[&HEADER[..], results].concat());
    run(&format!("{JOB} --merge DIR/results"), &folder)?;
    assert!(run("selfplay stats DIR/games", &folder).is_ok());
    Ok(())
}

/// A file of Bagh-Chal's tables.
#[cfg(feature = "tables")]
pub fn tables(bytes: &[u8]) -> Result<()> {
    use crate::play::{TableAction, TableWork};

    let folder = folder_with("baghchal.tables", &with_table_sums(bytes).unwrap_or_else(|| bytes.to_vec()));
    for tables in Registry::built_in().definitions().iter().filter_map(|game| game.tables) {
        for action in [TableAction::Stats, TableAction::Verify] {
            let work = TableWork { action, folder: folder.path(), threads: 1, free_bytes: None, progress: &|_, _| () };
            assert!(!(tables.tend)(&work)?.is_empty());
        }
    }
    Ok(())
}

#[cfg(feature = "tables")]
fn with_table_sums(bytes: &[u8]) -> Option<Vec<u8>> {
    let (header, rest) = bytes.split_first_chunk::<32>()?;
    let body = rest.get(..u32::from_le_bytes(header.as_chunks().0[5]) as usize)?;
    let sum = |bytes: &[u8]| crc32fast::hash(bytes).to_le_bytes();
    let sums: Vec<_> = body.chunks(1024).flat_map(sum).collect();
    Some([&header[..28], &sum(&header[..28]), body, &sums].concat())
}
