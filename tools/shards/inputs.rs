//! The programs and files on which a job's games depend.

use std::collections::BTreeMap;
use std::env::consts::EXE_SUFFIX;
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::Serialize;

use crate::game::mix;
use crate::tools::entrant::Entrant;
use crate::tools::records::Ruleset;

/// How another machine finds an input.
#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "lowercase")]
enum Kind {
    /// This program.
    Tools,
    /// The engine beside it.
    Engine,
    /// A program on the search path.
    Program,
    File,
    /// An engine's working folder, which only has to exist.
    Folder,
}

#[derive(Serialize)]
struct Input {
    kind: Kind,
    /// Where it is on this machine.
    path: PathBuf,
}

/// By names that are the same on every machine.
#[derive(Serialize)]
pub(crate) struct Inputs(BTreeMap<String, Input>);

impl Inputs {
    /// This program, and the files that the game's spec names.
    pub fn new(rules: &Ruleset) -> Result<Self> {
        let path = std::env::current_exe().context("cannot find this program's own file")?;
        let mut inputs = Self(BTreeMap::from([("the build of the tools".into(), Input { kind: Kind::Tools, path })]));
        rules.files.keys().for_each(|path| inputs.add_file(Path::new(path)));
        Ok(inputs)
    }

    pub fn add_file(&mut self, path: &Path) {
        self.0.insert(format!("the file {}", path.display()), Input { kind: Kind::File, path: path.to_owned() });
    }

    /// Any option or argument of a foreign engine may name a file, so each that does counts.
    pub fn add_entrant(&mut self, entrant: &Entrant) -> Result<()> {
        let (program, folder) = (&entrant.program, entrant.program.dir.clone().unwrap_or_default());
        if program.dir.is_some() {
            self.0
                .insert(format!("the folder {}", folder.display()), Input { kind: Kind::Folder, path: folder.clone() });
        }
        let is_bare = program.cmd.parent() == Some(Path::new(""));
        let nearby = [folder.join(&program.cmd), program.cmd.clone()].into_iter().find(|path| path.is_file());
        let nearby = nearby.filter(|_| !is_bare || program.dir.is_some());
        let path = nearby.clone().or_else(|| on_search_path(&program.cmd).filter(|_| is_bare));
        let path =
            path.with_context(|| format!("{} cannot start: there is no {}", entrant.name, program.cmd.display()))?;
        if entrant.is_own {
            self.0.insert("the build of the engine".into(), Input { kind: Kind::Engine, path });
        } else if nearby.is_some() {
            self.add_file(&path);
        } else {
            self.0.insert(format!("the program {}", program.cmd.display()), Input { kind: Kind::Program, path });
        }
        for argument in &program.args {
            self.add_if_file(&folder.join(argument));
            if let Some((_, value)) = argument.split_once('=') {
                self.add_if_file(&folder.join(value));
            }
        }
        entrant.options.iter().try_for_each(|(name, value)| self.add_option(&folder, name, value))
    }

    /// The files in the words of a player, such as `option.EvalFile=weights.txt`.
    pub fn add_player(&mut self, words: &str) -> Result<()> {
        for word in shlex::split(words).unwrap_or_default() {
            if let Some((key, value)) = word.split_once('=')
                && let Some(name) = key.to_ascii_lowercase().strip_prefix("option.")
            {
                self.add_option(Path::new(""), name, value)?;
            }
        }
        Ok(())
    }

    pub fn add_option(&mut self, folder: &Path, name: &str, value: &str) -> Result<()> {
        let path = folder.join(value.trim().trim_matches('"'));
        if name.eq_ignore_ascii_case("TablePath") && path != folder && path.is_dir() {
            for entry in fs::read_dir(&path).with_context(|| format!("cannot read {}", path.display()))? {
                self.add_if_file(&entry?.path());
            }
        }
        self.add_if_file(&path);
        Ok(())
    }

    fn add_if_file(&mut self, path: &Path) {
        if path.is_file() {
            self.add_file(path);
        }
    }

    /// A version number or a benchmark would miss a change that shows in few positions, so every byte counts.
    pub(super) fn fingerprints(&self) -> Result<BTreeMap<String, String>> {
        let files = self.0.iter().filter(|(_, input)| !matches!(input.kind, Kind::Folder));
        let entry = |(name, Input { path, .. }): (&String, &Input)| {
            let hash = fingerprint(path).with_context(|| format!("cannot share {}", path.display()))?;
            Ok((name.clone(), format!("{hash:016x}")))
        };
        files.map(entry).collect()
    }
}

fn on_search_path(name: &Path) -> Option<PathBuf> {
    let names = [name.to_owned(), format!("{}{EXE_SUFFIX}", name.display()).into()];
    std::env::split_paths(&std::env::var_os("PATH")?)
        .flat_map(|folder| names.clone().map(|name| folder.join(name)))
        .find(|path| path.is_file())
}

/// Tells files apart that differ by accident. It is no defence against forgery.
fn fingerprint(path: &Path) -> Result<u64> {
    const BLOCK_BYTES: usize = 1 << 16;
    ensure!(path.is_file(), "it is not a file");
    let (file, mut block) = (File::open(path)?, Vec::with_capacity(BLOCK_BYTES));
    let mut hash = mix(file.metadata()?.len());
    while (&file).take(BLOCK_BYTES as u64).read_to_end(&mut block)? > 0 {
        block.resize(block.len().next_multiple_of(8), 0);
        hash = block.as_chunks().0.iter().fold(hash, |hash, &word| mix(hash ^ u64::from_le_bytes(word)));
        block.clear();
    }
    Ok(hash)
}
