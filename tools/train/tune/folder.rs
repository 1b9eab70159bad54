//! A tuner's folder: its checkpoint, its curve and the weights that it found.

use std::fs::{self, File};
use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::Shared;
use super::curve::Chart;
use crate::eval::{Network, WeightsFile};
use crate::files::{self, FileKind};
use crate::tools::chart;
use crate::tools::difference::difference;
use crate::tools::records::read_text;

/// A name in the folder, and what lies under it.
type FolderEntry = (&'static str, FileKind);

/// Only reading it whole tells a checkpoint from other JSON, and [`Shared::inspect_folder`] does that first.
const CHECKPOINT: FolderEntry = ("checkpoint.json", FileKind { name: "a checkpoint", start: Some(b"") });
const CURVE: FolderEntry = ("curve.svg", FileKind { name: "a learning curve", start: Some(chart::START.as_bytes()) });
const WEIGHTS: FolderEntry = ("weights.txt", FileKind { name: "a weights file", start: Some(b"plyforge-weights ") });
const NETWORK: FolderEntry = ("network.nnue", FileKind { name: "a network", start: Some(b"plyforge-network ") });
const LOCK: &str = ".lock";
const VERSION: u32 = 1;
const LARGEST_CHECKPOINT_MEBIBYTES: u64 = 64;

/// Numbers are kept as `f32`, which JSON gives back exactly.
#[derive(Serialize, Deserialize)]
pub(super) struct Checkpoint<State> {
    version: u32,
    /// A run is resumed only if this is unchanged.
    recipe: Value,
    pub state: State,
    /// The chart's values after each step so far.
    pub curve: Vec<Vec<f32>>,
}

impl<State> Checkpoint<State> {
    pub fn new(recipe: Value, state: State) -> Self {
        Self { version: VERSION, recipe, state, curve: Vec::new() }
    }
}

/// What a run leaves for EvalFile.
pub(super) trait Product {
    const FILE: FolderEntry;

    fn contents(&self) -> Result<Vec<u8>>;
}

impl Product for WeightsFile {
    const FILE: FolderEntry = WEIGHTS;

    fn contents(&self) -> Result<Vec<u8>> {
        let text = self.to_string();
        text.parse::<Self>().context("the weights have run out of bounds; try a lower --rate")?;
        Ok(text.into_bytes())
    }
}

impl Product for Network {
    const FILE: FolderEntry = NETWORK;

    fn contents(&self) -> Result<Vec<u8>> {
        Ok(self.to_bytes())
    }
}

impl Shared {
    /// Refuses a folder in which a run could not write, or would replace what it has not written. It changes nothing,
    /// so it can come before long work. Gives the checkpoint, if there is one.
    pub(super) fn inspect_folder<Made: Product>(&self) -> Result<Option<Value>> {
        let (folder, path) = (self.out.display(), self.out.join(CHECKPOINT.0));
        if !self.out.exists() {
            return Ok(None);
        }
        let stored = if path.exists() {
            let text = read_text(&path, LARGEST_CHECKPOINT_MEBIBYTES)?;
            let stored = serde_json::from_str(&text).ok().filter(|stored: &Value| stored["recipe"].is_object());
            let stored = stored.with_context(|| format!("{} is damaged, or is no checkpoint", path.display()))?;
            let version = &stored["version"];
            ensure!(*version == VERSION, "{} has format {version}, and this release reads {VERSION}", path.display());
            ensure!(self.resume, "{folder} already holds a run; add --resume to go on, or choose another folder");
            Some(stored)
        } else if let Some((name, _)) = [WEIGHTS, NETWORK, CURVE].iter().find(|(name, _)| self.out.join(name).exists())
        {
            bail!("{folder} holds {name} but no checkpoint; choose another folder");
        } else {
            None
        };
        let input = self.from.as_ref().and_then(|from| fs::canonicalize(from).ok());
        for (name, kind) in [CHECKPOINT, CURVE, Made::FILE] {
            let path = self.out.join(name);
            let is_input = input.is_some() && input == path.canonicalize().ok();
            ensure!(!is_input, "the run would replace {}, which --from reads; choose another folder", path.display());
            kind.check(&path)?;
        }
        Ok(stored)
    }
}

pub(super) struct Folder {
    path: PathBuf,
    _lock: File,
}

impl Folder {
    /// With the checkpoint of this recipe, or none if the folder is free for a new run.
    pub fn open<Made: Product, State: DeserializeOwned>(
        shared: &Shared,
        recipe: &Value,
    ) -> Result<(Self, Option<Checkpoint<State>>)> {
        let (path, folder) = (&shared.out, shared.out.display());
        fs::create_dir_all(path).with_context(|| format!("cannot write in {folder}"))?;
        let lock = files::lock(&path.join(LOCK))?.with_context(|| format!("a tuner is running in {folder}"))?;
        let stored = shared.inspect_folder::<Made>()?;
        if let Some(difference) = stored.as_ref().and_then(|stored| difference("", &stored["recipe"], recipe)) {
            bail!("{folder} holds another run ({difference}); choose another folder");
        }
        let checkpoint = stored.map(serde_json::from_value).transpose();
        let checkpoint = checkpoint.with_context(|| format!("{} is damaged", path.join(CHECKPOINT.0).display()))?;
        Ok((Self { path: path.clone(), _lock: lock }, checkpoint))
    }

    pub fn save<State: Serialize>(&self, checkpoint: &Checkpoint<State>, chart: &Chart) -> Result<()> {
        self.replace(CHECKPOINT, serde_json::to_string(checkpoint)? + "\n")?;
        self.replace(CURVE, chart.draw(&checkpoint.curve)?).map(drop)
    }

    pub fn save_weights<Made: Product>(&self, weights: &Made) -> Result<PathBuf> {
        self.replace(Made::FILE, weights.contents()?)
    }

    fn replace(&self, (name, kind): FolderEntry, contents: impl AsRef<[u8]>) -> Result<PathBuf> {
        let path = self.path.join(name);
        kind.replace(&path, contents.as_ref())?;
        Ok(path)
    }
}
