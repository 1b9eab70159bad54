//! The programs and files on which a job's games depend.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::Serialize;
use twox_hash::XxHash3_128;

use crate::tools::entrant::Entrant;
use crate::tools::records::Ruleset;
use crate::tools::words;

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
    /// A file that counts because it lies in a folder of tables.
    #[serde(rename = "file")]
    TableFile,
    /// An engine's working folder, which only has to exist.
    Folder,
}

#[derive(Serialize)]
struct Input {
    kind: Kind,
    /// Where it is on this machine.
    path: PathBuf,
}

/// By the names of [`Inputs`].
pub(crate) type Fingerprints = BTreeMap<String, String>;

/// By names that are the same on every machine.
#[derive(Default, Serialize)]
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
        self.add_as(Kind::File, path);
    }

    fn add_as(&mut self, kind: Kind, path: &Path) {
        self.0.insert(format!("the file {}", path.display()), Input { kind, path: path.to_owned() });
    }

    /// Any option or argument of a foreign engine may name a file, so each that does counts.
    pub fn add_entrant(&mut self, entrant: &Entrant) -> Result<()> {
        let (program, folder) = (&entrant.program, entrant.program.dir.clone().unwrap_or_default());
        if program.dir.is_some() {
            self.0
                .insert(format!("the folder {}", folder.display()), Input { kind: Kind::Folder, path: folder.clone() });
        }
        let path = program.file();
        let path =
            path.with_context(|| format!("{} cannot start: there is no {}", entrant.name, program.cmd.display()))?;
        if entrant.is_own {
            self.0.insert("the build of the engine".into(), Input { kind: Kind::Engine, path });
        } else if program.nearby().is_some() {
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
    pub fn add_player(&mut self, text: &str) -> Result<()> {
        for word in words::split(text)? {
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
                let path = entry?.path();
                if path.is_file() {
                    self.add_as(Kind::TableFile, &path);
                }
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
    pub fn fingerprints(&self) -> Result<Fingerprints> {
        let files = self.0.iter().filter(|(_, input)| !matches!(input.kind, Kind::Folder));
        let entry = |(name, Input { path, .. }): (&String, &Input)| {
            let hash = fingerprint(path).with_context(|| format!("cannot read {}", path.display()))?;
            Ok((name.clone(), format!("{hash:032x}")))
        };
        files.map(entry).collect()
    }

    /// The name of an input that is not what it was. A file that is new since then can only be one that an engine
    /// writes, such as its log, unless it is a table.
    pub fn changed<'a>(&self, stored: &'a Fingerprints, own: &'a Fingerprints) -> Option<&'a String> {
        let tables = own.keys().filter(|&name| matches!(self.0[name].kind, Kind::TableFile));
        stored.keys().chain(tables).find(|&name| stored.get(name) != own.get(name))
    }
}

/// Tells files apart that differ by accident. It is no defence against forgery.
fn fingerprint(path: &Path) -> Result<u128> {
    ensure!(path.is_file(), "it is not a file");
    let (mut file, mut hasher) = (BufReader::with_capacity(1 << 16, File::open(path)?), XxHash3_128::new());
    while let block @ [_, ..] = file.fill_buf()? {
        hasher.write(block);
        let length = block.len();
        file.consume(length);
    }
    Ok(hasher.finish_128())
}
