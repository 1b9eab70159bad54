//! A tuner's folder: its checkpoint, its curve and the weights that it found.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::curve::Chart;
use crate::eval::{Network, WeightsFile};
use crate::tools::difference::difference;
use crate::tools::files;
use crate::tools::records::read_text;

const CHECKPOINT: &str = "checkpoint.json";
const CURVE: &str = "curve.svg";
const WEIGHTS: &str = "weights.txt";
const NETWORK: &str = "network.nnue";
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
    const FILE: &str;

    fn contents(&self) -> Result<Vec<u8>>;
}

impl Product for WeightsFile {
    const FILE: &str = WEIGHTS;

    fn contents(&self) -> Result<Vec<u8>> {
        let text = self.to_string();
        text.parse::<Self>().context("the weights have run out of bounds; try a lower --rate")?;
        Ok(text.into_bytes())
    }
}

impl Product for Network {
    const FILE: &str = NETWORK;

    fn contents(&self) -> Result<Vec<u8>> {
        Ok(self.to_bytes())
    }
}

pub(super) struct Folder {
    path: PathBuf,
    _lock: File,
}

impl Folder {
    pub fn open(path: &Path) -> Result<Self> {
        let lock = fs::create_dir_all(path).and_then(|()| File::create(path.join(LOCK)));
        let lock = lock.with_context(|| format!("cannot write in {}", path.display()))?;
        if let Err(TryLockError::WouldBlock) = lock.try_lock() {
            bail!("a tuner is running in {}", path.display());
        }
        Ok(Self { path: path.to_owned(), _lock: lock })
    }

    /// The checkpoint of this recipe, or none if the folder is free for a new run.
    pub fn read<State: DeserializeOwned>(&self, recipe: &Value, resume: bool) -> Result<Option<Checkpoint<State>>> {
        let (folder, path) = (self.path.display(), self.path.join(CHECKPOINT));
        if !path.exists() {
            let taken = [WEIGHTS, NETWORK, CURVE].into_iter().find(|name| self.path.join(name).exists());
            return taken
                .map_or(Ok(None), |name| bail!("{folder} holds {name} but no checkpoint; choose another folder"));
        }
        let damage = || format!("{} is damaged", path.display());
        let stored: Value =
            serde_json::from_str(&read_text(&path, LARGEST_CHECKPOINT_MEBIBYTES)?).with_context(damage)?;
        let version = &stored["version"];
        ensure!(*version == VERSION, "{} has format {version}, and this release reads {VERSION}", path.display());
        if let Some(difference) = difference("", &stored["recipe"], recipe) {
            bail!("{folder} holds another run ({difference}); choose another folder");
        }
        ensure!(resume, "{folder} already holds this run; add --resume to go on, or choose another folder");
        serde_json::from_value(stored).with_context(damage)
    }

    pub fn save<State: Serialize>(&self, checkpoint: &Checkpoint<State>, chart: &Chart) -> Result<()> {
        self.replace(CHECKPOINT, serde_json::to_string(checkpoint)? + "\n")?;
        self.replace(CURVE, chart.draw(&checkpoint.curve)).map(drop)
    }

    pub fn save_weights<Made: Product>(&self, weights: &Made) -> Result<PathBuf> {
        self.replace(Made::FILE, weights.contents()?)
    }

    fn replace(&self, name: &str, contents: impl AsRef<[u8]>) -> Result<PathBuf> {
        let path = self.path.join(name);
        files::replace(&path, contents.as_ref()).map(|()| path)
    }
}
